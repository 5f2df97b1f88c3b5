//! Leak reports of 1 GB beside `wc -l`, and beside a tenth of themselves.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, BufWriter, Write as _},
};

use crate::measure::{HEAPFLAME, Job, side_by_side};

const STACKS: usize = 1000;
const DEPTH: usize = 10;

/// Gives one search, in which every stack has a record.
type Printer = fn() -> String;

pub fn run() -> io::Result<()> {
    println!(
        "\n| `why` of 1 GB from | Time | Memory | `wc -l` | Time over a tenth's | Memory over a tenth's |\n|---|--:|--:|--:|--:|--:|"
    );
    let tools: [(&str, Printer); 4] = [
        ("Memcheck", memcheck),
        ("Memcheck, as XML", memcheck_xml),
        ("LeakSanitizer", sanitizer),
        ("memleak", memleak),
    ];
    for (tool, print) in tools {
        let search = print();
        for (name, bytes) in [("leaks", 1_000_000_000), ("leaks-tenth", 100_000_000)] {
            let mut file = BufWriter::new(File::create(name)?);
            (0..bytes / search.len()).try_for_each(|_| file.write_all(search.as_bytes()))?;
            file.flush()?;
        }
        let [whole, tenth] =
            ["leaks", "leaks-tenth"].map(|file| Job::new(HEAPFLAME, &format!("why {file} -q")));
        let [seconds, counting] = side_by_side([&whole, &Job::new("wc", "-l leaks")], 3)?;
        let [again, tenths] = side_by_side([&whole, &tenth], 3)?;
        let memory = whole.peak_bytes()?;
        println!(
            "| {tool} | {seconds:.1} s | {:.0} MB | {counting:.2} s | {:.1}× | {:.1}× |",
            memory / 1e6,
            again / tenths,
            memory / tenth.peak_bytes()?
        );
    }
    Ok(())
}

/// `heading` takes a record's number, and `frame` a depth and a function's number.
fn records(heading: fn(usize) -> String, frame: fn(usize, usize) -> String, end: &str) -> String {
    let mut text = String::new();
    for stack in 1..=STACKS {
        let frames: String =
            (0..DEPTH).map(|depth| frame(depth, (stack >> depth) * DEPTH + depth)).collect();
        let _ = write!(text, "{}{frames}{end}", heading(stack));
    }
    text
}

fn loss(number: usize) -> String {
    format!("64 bytes in 2 blocks are definitely lost in loss record {number} of {STACKS}")
}

fn memcheck() -> String {
    let frame = |depth, function| {
        let word = if depth == 0 { "at" } else { "by" };
        format!(
            "==4242==    {word} 0x10{function:04X}: shop::Basket::step_{function}(unsigned long) (basket.cpp:{function})\n"
        )
    };
    records(|number| format!("==4242== {}\n", loss(number)), frame, "==4242== \n")
}

fn memcheck_xml() -> String {
    let heading = |number| {
        format!(
            "<error>\n  <kind>Leak_DefinitelyLost</kind>\n  <xwhat>\n    <text>{}</text>\n  </xwhat>\n  <stack>\n",
            loss(number)
        )
    };
    let frame = |_, function| {
        format!(
            "    <frame>\n      <ip>0x10{function:04X}</ip>\n      <obj>/opt/shop</obj>\n      <fn>shop::Basket::step_{function}(unsigned long)</fn>\n      \
             <dir>/src/shop</dir>\n      <file>basket.cpp</file>\n      <line>{function}</line>\n    </frame>\n"
        )
    };
    records(heading, frame, "  </stack>\n</error>\n")
}

fn sanitizer() -> String {
    let frame = |depth, function| {
        format!(
            "    #{depth} 0x55e82e95{function:04x} in shop::Basket::step_{function}(unsigned long) /src/shop/basket.cpp:{function}:9\n"
        )
    };
    let all = records(
        |_| "Direct leak of 64 byte(s) in 2 object(s) allocated from:\n".to_owned(),
        frame,
        "\n",
    );
    format!(
        "==4242==ERROR: LeakSanitizer: detected memory leaks\n\n{all}SUMMARY: AddressSanitizer: {} byte(s) leaked in {} allocation(s).\n",
        64 * STACKS,
        2 * STACKS
    )
}

fn memleak() -> String {
    let frame = |_, function| {
        format!(
            "\t\t0x000055e82e95{function:04x}\tshop::Basket::step_{function}(unsigned long)+0x34 [shop]\n"
        )
    };
    let all = records(|_| "\t64 bytes in 2 allocations from stack\n".to_owned(), frame, "");
    format!("[10:15:05] Top {STACKS} stacks with outstanding allocations:\n{all}")
}
