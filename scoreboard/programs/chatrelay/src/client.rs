use tokio::sync::mpsc::Sender;

/// Relays what one client says, and hands back its socket buffer for reuse.
pub async fn serve(id: u8, room: Sender<String>) -> Vec<u8> {
    let mut buffer = vec![0; 12_288];
    for turn in 0..50 {
        buffer[turn] = id;
        let text = format!("<{id}> {turn}: {}", "is the build green yet? ".repeat(10));
        if room.send(text).await.is_err() {
            break;
        }
    }
    buffer
}
