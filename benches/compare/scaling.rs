//! What ten times the input costs, for each reader, command and way of growing.

use std::{fmt::Write, fs, io};

use crate::{
    generated,
    measure::{HEAPFLAME, Job},
};

/// Each snapshot has `stacks` stacks that share no frame, `depth` frames each.
#[derive(Clone, Copy)]
struct Shape {
    snapshots: usize,
    stacks: usize,
    depth: usize,
}

type Printer = fn(Shape) -> String;

const READERS: [(&str, Printer); 6] = [
    ("massif", massif),
    ("ms_print", ms_print),
    ("dhat", dhat),
    ("perf-trace", perf_trace),
    ("argdist", argdist),
    ("folded", folded),
];
const COMMANDS: [&str; 7] = [
    "export",
    "export -s all -f speedscope",
    "list",
    "top --tidy",
    "diff --to last",
    "timeline",
    "report",
];

pub fn run() -> io::Result<()> {
    let shapes = |by: usize| {
        [
            ("snapshots", Shape { snapshots: 200 * by, stacks: 20, depth: 5 }),
            ("nodes", Shape { snapshots: 2, stacks: 1000 * by, depth: 10 }),
            ("siblings", Shape { snapshots: 2, stacks: 10_000 * by, depth: 1 }),
            ("depth", Shape { snapshots: 2, stacks: 10, depth: 1000 * by }),
        ]
    };
    println!("\n| Ten times the | Worst time | in | Worst memory | in |\n|---|--:|---|--:|---|");
    for ((way, small), (_, large)) in shapes(1).into_iter().zip(shapes(10)) {
        let mut worst = [(0.0, String::new()), (0.0, String::new())];
        for (reader, print) in READERS {
            fs::write("once", print(small))?;
            fs::write("tenfold", print(large))?;
            // Every reader feeds the same commands, so only one goes through them all.
            for command in &COMMANDS[..if reader == "massif" { COMMANDS.len() } else { 1 }] {
                let [once, tenfold] = ["once", "tenfold"]
                    .map(|file| Job::new(HEAPFLAME, &format!("{command} {file} -q")));

                for (ratio, worst) in
                    [time_ratio(&once, &tenfold)?, tenfold.peak_bytes()? / once.peak_bytes()?]
                        .into_iter()
                        .zip(&mut worst)
                {
                    if ratio > worst.0 {
                        *worst = (ratio, format!("`{command}`, {reader}"));
                    }
                }
            }
        }
        let cells = worst.map(|(ratio, case)| {
            format!("{ratio:.1}×{} | {case}", if ratio > 12.0 { ", **missed**" } else { "" })
        });
        println!("| {way} | {} |", cells.join(" | "));
    }
    Ok(())
}

/// Each run of the large job stands between ten of the small one. Both then take about as long, and
/// so meet the same changes in the machine's speed.
fn time_ratio(once: &Job, tenfold: &Job) -> io::Result<f64> {
    let five_times = || (0..5).map(|_| once.seconds()).sum::<io::Result<f64>>();
    let mut ratios = vec![];
    for _ in 0..3 {
        let (before, long, after) = (five_times()?, tenfold.seconds()?, five_times()?);
        ratios.push(long * 10.0 / (before + after));
    }
    ratios.sort_by(f64::total_cmp);
    Ok(ratios[1])
}

impl Shape {
    /// Prints every stack of every snapshot, each after what `start` prints for its snapshot.
    fn print(
        self,
        start: impl Fn(usize) -> String,
        stack: impl Fn(&[String], usize) -> String,
    ) -> String {
        let mut text = String::new();
        for snapshot in 0..self.snapshots {
            text += &start(snapshot);
            for number in 0..self.stacks {
                let frames: Vec<String> =
                    (0..self.depth).map(|level| format!("app::f{number:06}_{level:05}")).collect();
                text += &stack(&frames, weight(snapshot));
            }
        }
        text
    }
}

fn weight(snapshot: usize) -> usize {
    10_000 + snapshot
}

/// Indentation is collapsed, or the bytes would grow with the square of the depth.
fn massif(shape: Shape) -> String {
    let start = |number| generated::snapshot(number, shape.stacks * weight(number), shape.stacks);
    let stack = |frames: &[String], bytes| {
        let line = |(level, frame)| {
            format!(
                " n{}: {bytes} 0x{level:X}: {frame} (app.rs:1)\n",
                usize::from(level + 1 < frames.len())
            )
        };
        frames.iter().enumerate().map(line).collect()
    };
    generated::file([shape.print(start, stack)])
}

fn ms_print(shape: Shape) -> String {
    let start = |snapshot| {
        let heap = shape.stacks * weight(snapshot) + 1;
        format!(
            "{snapshot} {snapshot} {heap} {heap} 0 0\n100.00% ({heap}B) (heap allocation functions)\n"
        )
    };
    let stack = |frames: &[String], bytes| {
        let line = |(level, frame)| {
            format!(
                "{}->00.01% ({bytes}B) 0x{level:X}: {frame} (app.rs:1)\n",
                if level == 0 { "" } else { "| " }
            )
        };
        frames.iter().enumerate().map(line).collect::<String>() + "|\n"
    };
    "n time(i) total(B) useful-heap(B) extra-heap(B) stacks(B)\n".to_owned()
        + &shape.print(start, stack)
        + "->00.00% (1B) in 1+ places, all below ms_print's threshold (01.00%)\n"
}

fn dhat(shape: Shape) -> String {
    let (mut records, mut frames) = (String::new(), String::new());
    for number in 0..shape.snapshots * shape.stacks {
        let first = number % shape.stacks * shape.depth + 1;
        let _ = writeln!(
            records,
            r#",{{"tb":7,"tbk":1,"fs":{:?}}}"#,
            (first..first + shape.depth).collect::<Vec<_>>()
        );
    }
    for frame in 0..shape.stacks * shape.depth {
        let _ = writeln!(frames, r#","0x1: app::f{frame:08} (app.rs:1)""#);
    }
    format!(
        "{{\"dhatFileVersion\":2,\"bklt\":false\n,\"pps\":[{}],\"ftbl\":[\"[root]\"{frames}]}}\n",
        &records[1..]
    )
}

fn perf_trace(shape: Shape) -> String {
    let chain = |frames: &[String]| {
        frames.iter().map(|frame| format!("    {frame} (/usr/bin/app)\n")).collect::<String>()
    };
    shape.print(
        |_| String::new(),
        |frames, _| format!("1.000 ( 0.007 ms): app/7 read(fd: 3) = 1\n{}", chain(frames)),
    )
}

fn argdist(shape: Shape) -> String {
    let start = |second: usize| {
        format!("[00:{:02}:{:02}]\nprobe\n\tCOUNT      EVENT\n", second / 60 % 60, second % 60)
    };
    shape.print(start, |frames, count| {
        format!("\t{count}      key = b'{}'\n", frames.join("', key = b'"))
    })
}

fn folded(shape: Shape) -> String {
    shape.print(|_| String::new(), |frames, weight| format!("main;{} {weight}\n", frames.join(";")))
}
