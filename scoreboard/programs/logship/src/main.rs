// A log shipper that never seals its search segment.
// Shape: a member crate named like a well-known family, which allocates through a little-known crate.
use log_index::Segment;
use std::collections::VecDeque;

fn load_hosts() -> Vec<String> {
    (0..4000).map(|n| format!("web-{n:04}.rack-{:02}.example.test", n % 40)).collect()
}

fn spool(outbox: &mut VecDeque<String>, line: &str) {
    if outbox.len() == 2048 {
        outbox.pop_front();
    }
    outbox.push_back(line.to_owned());
}

fn main() {
    let hosts = load_hosts();
    let mut outbox = VecDeque::new();
    let mut segment = Segment::default();
    let agent = "catalogue-client/4.2 (linux; x86_64) retry=0 cache=miss region=north tier=free";
    for n in 0..20_000_u32 {
        let host = n % 300;
        let line = format!("{} GET /items/{n} 200 {agent}", hosts[host as usize]);
        spool(&mut outbox, &line);
        segment.append(host, &line);
    }
    println!("{} hits, {} unsent", segment.search(7, "/items/1"), outbox.len());
}
