use std::collections::BTreeMap;
use tokio::sync::mpsc::Receiver;

#[derive(Default)]
pub struct Room {
    scrollback: Vec<Box<str>>,
    undelivered: BTreeMap<u32, Vec<Vec<u8>>>,
}

impl Room {
    pub async fn run(mut self, mut inbox: Receiver<String>) -> Self {
        while let Some(text) = inbox.recv().await {
            self.fan_out(&text).await;
            if self.scrollback.len() < 1000 {
                self.scrollback.push(text.as_str().into());
            }
        }
        self
    }

    async fn fan_out(&mut self, text: &str) {
        for member in 0..6 {
            let frame = text.as_bytes().to_vec(); // HOLDER: Room::fan_out
            self.undelivered.entry(member).or_default().push(frame);
        }
        tokio::task::yield_now().await;
    }
}
