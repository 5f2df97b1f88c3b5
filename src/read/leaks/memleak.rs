//! The reports of BCC's `memleak`, in its Python and libbpf versions.
//!
//! ```text
//! [10:15:05] Top 10 stacks with outstanding allocations:
//!     8192 bytes in 2 allocations from stack
//!         remember+0x34 [relay]
//! ```
//!
//! Each report has the blocks that are live at that moment, in the largest stacks only.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    log::{Log, is_escaped},
    search::{Amount, Kind, Record},
};
use crate::{
    InputFormat, ReadOptions, Result,
    input::{Lines, Margin, may_be_cut_record},
    message::{Advice, Topic},
    profile::{About, FrameLabel, FrameSource, KERNEL, Module, Time},
    read::{
        reader::{Reader, Reading, Syntax},
        remedy,
    },
    text::{is_digits, parse_digits, parse_hex, pattern},
};

/// Without `-T`.
const DEFAULT_TOP: usize = 10;
const FIRST_KERNEL_ADDRESS: u64 = 0xffff_0000_0000_0000;

pub(in crate::read) const READER: Reader = Reader {
    formats: &[InputFormat::Memleak],
    syntax: Syntax::Text { proof: is_proof, signature: Some(is_own), read },
};

static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    let address = r"(?:[0-9]+ \[<(?<listed>[0-9a-f]+)>\] ?|0x(?<bare>[0-9a-f]+)\s+)?";
    let name =
        r"(?:(?<name>.+?)[+@]0x[0-9a-f]+|(?<unknown>\[unknown\]|<null sym>|\([0-9]+ entries\)))?";
    let place =
        r"\s*(?:\[(?<module>[^\[\]]+)\](?: \([0-9a-f]+\))?|(?<file>[^\s\[].*):(?<line>[0-9]+))?";
    pattern(&format!("^{address}{name}{place}$"))
});

fn is_proof(line: &str) -> bool {
    heading(line).is_some() || record(line).is_some()
}

/// A frame may be just a name, so it shows where the margin ends only if it starts as no margin does.
fn is_own(line: &str) -> bool {
    let is_listed = || line.split_once(" [<").is_some_and(|(number, _)| is_digits(number));
    let is_named = || {
        line.contains("+0x") && line.starts_with(char::is_alphanumeric) && !Margin::may_start(line)
    };
    is_proof(line) || ((is_listed() || is_named()) && !is_escaped(line))
}

/// The clock, and the number of stacks.
fn heading(line: &str) -> Option<(Option<u64>, &str)> {
    let start =
        line.strip_suffix(" stacks with outstanding allocations:")?.trim_start_matches("^C");
    let (clock, top) = start.split_once("Top ").filter(|(_, top)| is_digits(top))?;
    match clock.trim_end() {
        "" => Some((None, top)),
        clock => Some((Some(Time::parse_clock(clock.strip_prefix('[')?.strip_suffix(']')?)?), top)),
    }
}

/// The digits of the bytes and the blocks.
fn record(line: &str) -> Option<(&str, &str)> {
    let amounts = line.strip_suffix(" allocations from stack")?.split_once(" bytes in ");
    amounts.filter(|(bytes, blocks)| is_digits(bytes) && is_digits(blocks))
}

#[derive(Default)]
struct Parser {
    /// The number in the latest heading.
    top: Option<usize>,
    /// The Python version gives the number of stacks that was asked for, and libbpf's the true one.
    is_libbpf: bool,
    /// Of the latest line that gave one. Its inlined frames follow without it.
    address: Option<u64>,
    /// The latest line, if it is not the report's.
    stray: String,
}

fn read(lines: &mut Lines<'_>, options: &ReadOptions) -> Result<Reading> {
    let (mut log, mut parser) = (Log::new(InputFormat::Memleak, options), Parser::default());
    log.read_lines(lines, |log, line, _| {
        let is_own = parser.take(log, line)?;
        if is_own { "" } else { line }.clone_into(&mut parser.stray);
        Ok(is_own)
    })?;
    let stray = parser.stray.trim_start_matches("^C");
    let is_words =
        ["", "done"].contains(&stray) || stray.ends_with(['?', '!']) || !may_be_cut_record(stray);
    if !lines.terminated() && !is_words {
        log.reading
            .warnings
            .damage("cut", "the last report is cut short, so its total may be too low");
    }
    parser.end_report(&mut log)?;
    // Reports from before the first heading with a clock take that heading's time.
    let searches = &mut log.process().searches;
    let start = searches.iter().find_map(|search| search.clock);
    searches.iter_mut().for_each(|search| search.clock = search.clock.or(start));
    let about = &mut log.reading.about;
    (about.frame_source, about.remedies) = (FrameSource::Profiler, remedy);
    log.into_reading()
}

impl Parser {
    fn take(&mut self, log: &mut Log<'_>, line: &str) -> Result<bool> {
        if let Some((clock, top)) = heading(line) {
            self.end_report(log)?;
            let before = log.process().searches.last().and_then(|last| last.clock);
            let later = before.zip(clock).map(|(before, now)| Time::next_on_clock(before, now));
            log.start_search()?.clock = later.or(clock).or(before);
            self.top = usize::try_from(parse_digits(top)?).ok();
        } else if let Some((bytes, blocks)) = record(line) {
            let amount = Amount::parse(bytes, blocks)?;
            log.open_record(Record { kind: Kind::Direct, amount, behind: 0 })?;
        } else if line.starts_with("addr = ") || line == "stack information lost" {
            // The blocks that `-a` lists are in the records too.
        } else {
            return self.take_frame(log, line);
        }
        Ok(true)
    }

    fn take_frame(&mut self, log: &mut Log<'_>, line: &str) -> Result<bool> {
        let is_listed = line.contains(" [<");
        let is_inlined = self.is_libbpf && !is_listed && line.contains("@0x");
        let may_be_one =
            is_listed || is_inlined || line.contains("+0x") || line.contains("[unknown]");
        if !may_be_one || log.record().is_none() || !FRAME.is_match(line) {
            return Ok(false);
        }
        self.is_libbpf |= is_listed;
        if line.ends_with(" entries)") {
            self.address = parse(line).address;
            return Ok(true);
        }
        let label = match self.address.filter(|_| is_inlined) {
            Some(call) => format!("0x{:x} {line}", call + 1),
            None => line.replace('\t', " "),
        };
        let frame = log.reading.tables.intern_label(label.as_bytes(), parse)?;
        log.push_frame(Some(frame)).map(|()| true)
    }

    fn end_report(&mut self, log: &mut Log<'_>) -> Result<()> {
        log.close_record()?;
        let Some(top) = self.top else { return Ok(()) };
        let search = log.search();
        let (listed, number) = (search.record_count, search.number);
        search.is_full = listed > 0 && listed == top && (!self.is_libbpf || top >= DEFAULT_TOP);
        if listed > top || (listed < top && self.is_libbpf) {
            let words =
                format!("report {number} has {listed} stacks, where its heading says {top}");
            log.reading.warnings.damage("stacks", words);
        }
        Ok(())
    }
}

fn parse(line: &str) -> FrameLabel {
    let mut label = FrameLabel::default();
    let Some(found) = FRAME.captures(line) else { return label };
    let group = |name: &str| found.name(name).map(|text| text.as_str());
    let address = group("listed").or(group("bare")).and_then(parse_hex);
    // It is a return address, and the call comes just before it.
    label.address = address.and_then(|address| address.checked_sub(1));
    label.frame.symbol = group("name").unwrap_or_default().into();
    let line = group("line").and_then(|line| line.parse().ok()).filter(|&line| line > 0);
    // libbpf writes `module:0` where it has no line.
    let module = group("module").or(group("file").filter(|_| line.is_none()));
    let is_kernels = address.is_some_and(|address| address >= FIRST_KERNEL_ADDRESS);
    label.module = module
        .filter(|&name| name != "unknown")
        .or(is_kernels.then_some(KERNEL))
        .and_then(Module::at);
    if line.is_some() {
        (label.frame.file, label.frame.line) = (group("file").unwrap_or_default().into(), line);
    }
    label
}

fn remedy(about: &About, topic: &Topic) -> Option<Advice> {
    match topic {
        Topic::LargestStacksOnly(_) => Some("run memleak with -T 1000".into()),
        // Only some versions of memleak print lines, however the program was built.
        Topic::NoLines => Some(crate::message::advice::LINES_FROM_BINARY),
        _ => remedy::of_build(about, topic),
    }
}
