//! A table of jobs beside their peers.

use std::io;

use crate::measure::{Job, side_by_side};

pub enum Target {
    /// Of the peer's time.
    AtMost(f64),
    TimesFaster(f64),
}

/// The work, our job, the peer's, the target, and how many times to run each.
pub type Row = (String, Job, Job, Target, usize);

pub fn print(rows: Vec<Row>) -> io::Result<()> {
    use Target::{AtMost, TimesFaster};
    println!(
        "| Work | heapflame | Memory | Peer | Its time | Result | Target |\n|---|--:|--:|---|--:|--:|---|"
    );
    for (work, job, peer, target, runs) in rows {
        let [seconds, peer_seconds] = side_by_side([&job, &peer], runs)?;
        let ratio = seconds / peer_seconds;
        let (result, target, is_met) = match target {
            AtMost(most) => (format!("{ratio:.2}×"), format!("at most {most}×"), ratio <= most),
            TimesFaster(least) => (
                format!("{:.0}× faster", 1.0 / ratio),
                format!("{least}× faster"),
                ratio * least <= 1.0,
            ),
        };
        let (megabytes, verdict) =
            (job.peak_bytes()? / 1e6, if is_met { "" } else { ", **missed**" });
        println!(
            "| {work} | {seconds:.3} s | {megabytes:.0} MB | `{}` | {peer_seconds:.3} s | {result} | {target}{verdict} |",
            peer.name()
        );
    }
    Ok(())
}
