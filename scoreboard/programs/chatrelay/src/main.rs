// A chat relay whose rooms keep every message for members who never come back.
// Shape: tokio tasks and async functions.
mod client;
mod room;

use tokio::sync::mpsc;

fn load_accounts() -> Vec<String> {
    (0..5000).map(|n| format!("member{n}@chat.example.test:offline")).collect()
}

fn main() {
    let accounts = load_accounts();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(async {
        let (sender, inbox) = mpsc::channel(16);
        let room = tokio::spawn(room::Room::default().run(inbox));
        let clients: Vec<_> =
            (0..40).map(|id| tokio::spawn(client::serve(id, sender.clone()))).collect();
        drop(sender);
        let room = room.await.unwrap();
        for client in clients {
            std::hint::black_box(client.await.unwrap());
        }
        std::hint::black_box(&room);
    });
    println!("{} accounts", accounts.len());
}
