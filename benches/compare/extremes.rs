//! Inputs that are extreme in one way: each at a tenth of its size, and whole.

use std::{fs, io};

use crate::{
    crowds, generated,
    measure::{HEAPFLAME, Job, side_by_side},
};

const MOST_BYTES: f64 = (1u64 << 30) as f64;

/// Writes an input of some size under a name, and gives the arguments that stand for it.
type Make = fn(&str, usize) -> io::Result<String>;

fn one_file(name: &str, text: String) -> io::Result<String> {
    fs::write(name, text).map(|()| name.to_owned())
}

pub fn run() -> io::Result<()> {
    let cases: [(&str, &str, usize, Make); 15] = [
        (
            "a chain 20,000 deep, with bytes at each level",
            "--reverse --all-frames -o out.svg",
            20_000,
            |name, depth| one_file(name, generated::chain(depth)),
        ),
        ("10,000 files", "top -o out.txt", 10_000, crowds::massif_files),
        ("the dumps of 10,000 processes", "why", 10_000, crowds::jemalloc_processes),
        ("40 trees of 10,000 holders", "why -n 0", 10_000, crowds::holders),
        ("40 trees of 50,000 holders", "report", 50_000, crowds::holders),
        ("10,000 holders in one source file", "why -n 0", 10_000, crowds::holders_in_one_source),
        ("10,000 source files of one name", "why -n 0", 10_000, crowds::sources_of_one_name),
        ("10,000 source files of one name", "report", 10_000, crowds::sources_of_one_name),
        ("1,500 sites under 10,000 callers", "why", 1_500, crowds::sites_under_a_chain),
        ("a dump of 3 million stacks", "top", 3_000_000, crowds::distinct_stacks),
        ("a binary with 1.2 GiB of packed strings", "why", 1_200, crowds::packed_strings),
        ("2 million snapshots", "list", 2_000_000, |name, count| {
            one_file(name, generated::bare_snapshots(count))
        }),
        ("2 million snapshots", "list -f json", 2_000_000, |name, count| {
            one_file(name, generated::bare_snapshots(count))
        }),
        ("40,000 tiny trees", "report", 40_000, |name, count| {
            one_file(name, generated::tiny_trees(count))
        }),
        ("a name of 200 KB, full of blanks", "top", 200_000, |name, bytes| {
            one_file(name, generated::spaced_name(bytes))
        }),
    ];
    println!("\n| Input | Command | Time | Memory | Time over a tenth's |\n|---|---|--:|--:|--:|");
    for (input, command, size, make) in cases {
        let tenth = Job::new(HEAPFLAME, &format!("{command} -q {}", make("once", size / 10)?));
        let whole = Job::new(HEAPFLAME, &format!("{command} -q {}", make("tenfold", size)?));
        let [short, long] = side_by_side([&tenth, &whole], 3)?;
        let (bytes, ratio) = (whole.peak_bytes()?, long / short);
        let verdict = if bytes > MOST_BYTES || ratio > 12.0 { ", **missed**" } else { "" };
        println!(
            "| {input} | `{command}` | {long:.3} s | {:.0} MB | {ratio:.1}×{verdict} |",
            bytes / 1e6
        );
    }

    let start = generated::tiny_trees(1);
    let line = format!(" n0: 0 0x1: {} (app.c:1)\n", "f".repeat(1000));
    fs::write("tenfold", start + &line.repeat(700_000))?;
    refuse("a piped tree past the limit", Job::new(HEAPFLAME, "-q").piped("tenfold"))?;
    let deep = crowds::sites_under_a_chain("tenfold", 5_000)?;
    refuse("5,000 sites under 10,000 callers", Job::new(HEAPFLAME, &format!("why {deep}")))
}

fn refuse(input: &str, job: Job) -> io::Result<()> {
    let job = job.failing();
    println!(
        "| {input} | refused | {:.3} s | {:.0} MB | |",
        job.seconds()?,
        job.peak_bytes()? / 1e6
    );
    Ok(())
}
