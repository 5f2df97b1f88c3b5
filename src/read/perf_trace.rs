//! The events and summaries that `perf trace` prints.
//!
//! Time is wall time inside system calls, sleep included. `--max-stack` drops outer frames
//! without a mark. Events and summaries may describe the same calls, so they are never added.

use std::{borrow::Cow, sync::LazyLock};

use foldhash::HashMap;
use regex::Regex;

use super::{
    ReadOptions,
    label::split_last_group,
    reader::{Measured, Reader, Reading, Syntax, Tally},
};
use crate::{
    Error, InputFormat, Metric, Result, Unit,
    input::{Aside, Lines, Margin, may_be_cut_record},
    message::limits,
    profile::{FrameId, FrameKind, FrameLabel, Module, Sample, SourceFrame},
    text::{is_digits, parse_digits, pattern},
};

fn ascii_pattern(source: &str) -> Regex {
    pattern(&source.replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]"))
}

const TIMING: &str = r"(?:\d+\.\d{3}|\?) +\( *(?:(?<duration>\d+\.\d{3}) ms)? *\): ";
const ROW: &str =
    r"(?<name>[a-z_]\w*) +(?<calls>\d+)(?<fields>(?: +\d+(?:\.\d{3})?){3,5}) +\d+\.\d\d%";
const HEADING_END: &str = r", \d+ events(?:, \d+\.\d+%)?(?:, \d+ m..faults)*(?:, \d+\.\d+ msec)?";

/// A thread's name has at most 14 bytes, which stops a path among the arguments passing for one.
static EVENT: LazyLock<Regex> = LazyLock::new(|| {
    let who = r"(?:(?:(?<comm>.{1,14}?)/)?(?<tid>\d+) +)?";
    let call = r"(?:\.\.\. \[continued\]: )?(?<call>[a-z_]\w*)\(";
    let other = r"(?<fault>m(?:in|aj)fault) |(?<tracepoint>\w+:\w+)[:(]";
    ascii_pattern(&format!(r"^(?<timing>{TIMING}|\d+\.\d{{3}} +)? *{who}(?:{call}|{other})"))
});
static SUMMARY_ROW: LazyLock<Regex> = LazyLock::new(|| ascii_pattern(&format!("^{ROW}$")));
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    ascii_pattern(&format!(
        r"^(?:(?<comm>.*) \((?<tid>\d+)\)|(?<group>total|cgroup .*)){HEADING_END}$"
    ))
});

/// What ends a record, in text that has lost its line ends.
static RECORD_END: LazyLock<Regex> = LazyLock::new(|| {
    let result = r"\) *= (?:-1 [A-Z]\w+ \([^)]*\)|-?\w+(?: Timeout| \([^)/\[]*\))?|\?)|\) +\.\.\.";
    let object = r" \((?:inlined|/[^)]*|\[[^)]*\])\)";
    ascii_pattern(&format!(r"{result}|{object}|Summary of events:|{HEADING_END}|\d%|-{{6}} "))
});
static EVENT_START: LazyLock<Regex> = LazyLock::new(|| ascii_pattern(TIMING));

fn with_spaces(line: &str) -> Cow<'_, str> {
    if line.contains('\t') { line.replace('\t', " ").into() } else { line.into() }
}

pub(super) const READER: Reader = Reader {
    formats: &[InputFormat::PerfTrace],
    syntax: Syntax::Text { proof: is_proof, signature: Some(is_signature), read },
};

fn is_proof(line: &str) -> bool {
    is_signature(line) || (!Margin::may_start(line) && after_other_output(line).is_some())
}

/// The event that ends a line which the traced program had begun.
fn after_other_output(line: &str) -> Option<&str> {
    let start = line.contains("): ").then(|| EVENT_START.find(line))??.start();
    Some(&line[start..]).filter(|event| start > 0 && EVENT.is_match(event))
}

fn is_signature(line: &str) -> bool {
    let line = &*with_spaces(line);
    let is_event = || {
        line.contains(['(', ':'])
            && line.contains(|c: char| c.is_ascii_digit())
            && EVENT.captures(line).is_some_and(|event| {
                // Without its timing, an event could be any line of code, or have a margin in its name.
                let is_named = event.name("tid").is_some() && result(line).is_some();
                event.name("timing").is_some()
                    || (is_named
                        && !line.starts_with(|c: char| c.is_ascii_digit() || "[>".contains(c)))
            })
    };
    line == "Summary of events:"
        || (line.ends_with('%') && SUMMARY_ROW.is_match(line))
        || is_flattened(line)
        || (line.contains(['.', '/', '?']) && is_event())
}

fn is_flattened(line: &str) -> bool {
    let summary =
        || line.split_once("Summary of events:").is_some_and(|(_, rest)| rest.contains(" events"));
    let events =
        || line.matches("): ").nth(1).is_some() && EVENT_START.find_iter(line).nth(1).is_some();
    let frames = || {
        line.contains(" ms): ")
            && line.contains(") = ")
            && line.ends_with(')')
            && line.matches(" (/").nth(1).is_some()
    };
    line.len() > 100 && (summary() || events() || frames())
}

/// Splits text whose line ends were lost back into records.
fn unflatten(text: &str) -> Vec<&str> {
    let ends = RECORD_END.find_iter(text).map(|found| found.end());
    let mut cuts: Vec<usize> = ends
        .chain(EVENT_START.find_iter(text).map(|found| found.start()))
        .chain([0, text.len()])
        .collect();
    cuts.sort_unstable();
    cuts.windows(2).map(|cut| text[cut[0]..cut[1]].trim()).collect()
}

/// What follows the last `) =`.
fn result(line: &str) -> Option<&str> {
    let is_end = |&(at, _): &(usize, &str)| {
        line[..at].ends_with(' ') && line[..at].trim_end().ends_with(')')
    };
    line.rmatch_indices('=').find(is_end).map(|(at, _)| line[at + 1..].trim_start())
}

/// Milliseconds with three decimals, as whole microseconds.
fn microseconds(milliseconds: &str) -> Result<u64> {
    parse_digits(&milliseconds.replace('.', ""))
}

fn frame(line: &str) -> Option<FrameLabel> {
    let (symbol, object) = split_last_group(line).filter(|(symbol, _)| !symbol.is_empty())?;
    let is_object = object == "inlined" || object.starts_with(['/', '[']);
    let is_inlined = object == "inlined";
    let object = if is_inlined || object == "[unknown]" { "" } else { object };
    let frame = SourceFrame {
        is_marked_inlined: is_inlined,
        ..SourceFrame::named(FrameKind::Code, symbol)
    };
    is_object.then(|| FrameLabel { frame, address: None, module: Module::at(object) })
}

const METRICS: [(&str, Unit, &str); 7] = [
    ("time", Unit::Microseconds, "in system calls"),
    ("calls", Unit::Calls, ""),
    ("failed-calls", Unit::Calls, "that failed"),
    ("events", Unit::Events, "(page faults and tracepoints)"),
    ("summary-time", Unit::Microseconds, "in system calls, by the summary"),
    ("summary-calls", Unit::Calls, "by the summary"),
    ("summary-failed-calls", Unit::Calls, "that failed, by the summary"),
];
const EVENT_METRICS: usize = 4;

/// What one event adds to each of the first [`EVENT_METRICS`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct EventWeights {
    time: u64,
    calls: u64,
    failed_calls: u64,
    events: u64,
}

struct Parser {
    reading: Reading,
    tallies: [Tally; METRICS.len()],
    /// The weights of the last event, whose call chain may still grow.
    weights: EventWeights,
    /// The event and its frames so far, innermost first.
    chain: Vec<FrameId>,
    event_thread: Option<FrameId>,
    summary_thread: Option<FrameId>,
    /// A thread can be renamed, so its id stands in for it until its last name is known.
    names: HashMap<FrameId, String>,
    has_calls: bool,
    has_summary: bool,
}

fn read(lines: &mut Lines<'_>, _: &ReadOptions) -> Result<Reading> {
    let mut parser = Parser {
        reading: Reading::new(InputFormat::PerfTrace),
        tallies: Default::default(),
        weights: EventWeights::default(),
        chain: vec![],
        event_thread: None,
        summary_thread: None,
        names: HashMap::default(),
        has_calls: false,
        has_summary: false,
    };
    lines.start_mending()?;
    while lines.advance()? {
        let (line, number) = (with_spaces(lines.text().trim()), lines.number());
        let line = line.as_ref();
        if line.is_empty() && !lines.terminated() && parser.chain.len() > 1 {
            parser.reading.warnings.damage(
                "line",
                format!("line {number} is cut short, so a call chain may lack its outer frames"),
            );
        }
        let records = if is_flattened(line) { unflatten(line) } else { vec![line] };
        let mut is_known = false;
        for (index, record) in records.iter().enumerate().filter(|(_, record)| !record.is_empty()) {
            let is_last = !lines.terminated() && index + 1 == records.len();
            is_known |= parser.take(record, number, is_last).map_err(|error| error.at(number))?;
        }
        if !is_known {
            lines.set_aside();
        }
    }
    parser.finish()
}

impl Parser {
    /// False if the line is not perf's.
    fn take(&mut self, line: &str, number: u64, may_be_cut: bool) -> Result<bool> {
        let line = after_other_output(line).unwrap_or(line);
        let starts_like_event = line.starts_with(|c: char| c.is_ascii_digit() || c == '?');
        if !starts_like_event && !line.contains(") = ") && frame(line).is_some() {
            if !self.chain.is_empty() {
                limits::DEPTH.check(self.chain.len())?;
                self.chain.push(
                    self.reading
                        .tables
                        .intern_label(line.as_bytes(), |line| frame(line).unwrap_or_default())?,
                );
            }
        } else if let Some(event) = EVENT
            .captures(line)
            .filter(|event| event.name("timing").is_some() || result(line).is_some())
        {
            self.take_event(&event, line, number)?;
        } else if let Some(row) = SUMMARY_ROW.captures(line) {
            self.take_row(&row, number)?;
        } else if let Some(heading) = HEADING.captures(line) {
            self.end_event()?;
            self.has_summary = true;
            let group = heading.name("group").map(|group| group.as_str().to_owned());
            let name = group.unwrap_or_else(|| format!("{}/{}", &heading["comm"], &heading["tid"]));
            self.summary_thread = Some(self.reading.tables.intern_named(FrameKind::Group, &name)?);
        } else if line == "Summary of events:" {
            self.end_event()?;
            (self.summary_thread, self.has_summary) = (None, true);
        } else {
            // The frames that follow an unreadable event are not the previous one's.
            if EVENT_START.is_match(line) {
                self.end_event()?;
            }
            self.take_other(line, number, may_be_cut);
            return Ok(false);
        }
        Ok(true)
    }

    /// The traced program's own output is mixed in, so only what looks like loss is reported.
    fn take_other(&mut self, line: &str, number: u64, may_be_cut: bool) {
        let warnings = &mut self.reading.warnings;
        let words: Vec<&str> = line.split_whitespace().take(8).collect();
        let is_row_start = self.has_summary
            && words.len() > 2
            && is_digits(words[1])
            && words[2].starts_with(|c: char| c.is_ascii_digit());
        if matches!(words[..], ["LOST", _, "events!"]) {
            warnings.damage(
                "lost",
                format!("line {number}: perf says `{line}`, so the totals are too low"),
            );
        } else if Aside::of(line) == Aside::Ellipsis && (self.has_calls || self.has_summary) {
            warnings.damage(
                "elided",
                format!("line {number}: lines are left out here, so the totals are too low"),
            );
        } else if is_row_start
            || (may_be_cut && may_be_cut_record(line))
            || EVENT_START.is_match(line)
        {
            warnings.damage(
                "line",
                format!("line {number} is cut short or unreadable, so it is left out"),
            );
        }
    }

    fn take_event(&mut self, event: &regex::Captures<'_>, line: &str, number: u64) -> Result<()> {
        self.end_event()?;
        let field = |name: &str| event.name(name).map(|found| found.as_str());
        let nothing = EventWeights::default();
        self.weights = match (field("call"), result(line)) {
            (None, _) => EventWeights { events: 1, ..nothing },
            // The `[continued]` line has the whole duration, and a call that never returns has none.
            _ if line.strip_suffix("...").is_some_and(|rest| rest.trim_end().ends_with(')')) => {
                nothing
            }
            (_, Some("?")) => nothing,
            (_, Some(result)) => EventWeights {
                time: self.unless_wrapped(microseconds(field("duration").unwrap_or("0"))?, number),
                calls: 1,
                failed_calls: u64::from(result.starts_with("-1 ")),
                events: 0,
            },
            (_, None) => {
                let message = format!(
                    "line {number}: this call is cut short before its result, so it is left out"
                );
                self.reading.warnings.damage("line", message);
                nothing
            }
        };
        self.has_calls |= field("call").is_some();
        let name = field("call").or(field("fault")).or(field("tracepoint")).unwrap_or_default();
        self.chain.push(self.reading.tables.intern_named(FrameKind::Event, name)?);
        self.event_thread = field("tid")
            .map(|tid| self.reading.tables.intern_named(FrameKind::Group, tid))
            .transpose()?;
        if let (Some(thread), Some(comm), Some(tid)) =
            (self.event_thread, field("comm"), field("tid"))
        {
            self.names.insert(thread, format!("{comm}/{tid}"));
        }
        Ok(())
    }

    /// When its events arrive out of order, perf prints a negative duration as an unsigned number.
    fn unless_wrapped(&mut self, microseconds: u64, number: u64) -> u64 {
        if microseconds < i64::MAX as u64 / 1000 {
            return microseconds;
        }
        let message = format!(
            "line {number}: this duration is a negative one that wrapped around, so it is left out of the time"
        );
        self.reading.warnings.damage("wrapped", message);
        0
    }

    fn end_event(&mut self) -> Result<()> {
        if !self.chain.is_empty() && self.weights != EventWeights::default() {
            self.chain.extend(self.event_thread);
            self.chain.reverse();
            let stack = self.reading.tables.intern_stack(&self.chain)?;
            let EventWeights { time, calls, failed_calls, events } = self.weights;
            Tally::add_to_each(&mut self.tallies, stack, &[time, calls, failed_calls, events])?;
        }
        self.chain.clear();
        Ok(())
    }

    /// The number of fields tells the three layouts apart.
    fn take_row(&mut self, row: &regex::Captures<'_>, number: u64) -> Result<()> {
        self.end_event()?;
        self.has_summary = true;
        let calls = parse_digits(&row["calls"])?;
        let fields =
            row["fields"].split_whitespace().map(microseconds).collect::<Result<Vec<u64>>>()?;
        let weights = match fields[..] {
            [errors, total, _, _, _] => [self.unless_wrapped(total, number), calls, errors],
            [total, _, _, _] => [self.unless_wrapped(total, number), calls, 0],
            _ => {
                let message = "this summary has no `total` column, so summary-time is an estimate: calls times the average";
                self.reading.warnings.note("estimate", message);
                [calls.checked_mul(fields[1]).ok_or_else(Error::overflow)?, calls, 0]
            }
        };
        let call = self.reading.tables.intern_named(FrameKind::Event, &row["name"])?;
        let stack = self
            .reading
            .tables
            .intern_stack(&self.summary_thread.into_iter().chain([call]).collect::<Vec<_>>())?;
        Tally::add_to_each(&mut self.tallies[EVENT_METRICS..], stack, &weights)
    }

    fn finish(mut self) -> Result<Reading> {
        self.end_event()?;
        let tables = &mut self.reading.tables;
        for Sample { stack, .. } in
            self.tallies[..EVENT_METRICS].iter_mut().flat_map(|tally| &mut tally.samples)
        {
            let thread = tables.outermost_frame(tables.stacks().frame(*stack));
            if let Some(name) = self.names.get(&thread) {
                let named = tables.intern_named(FrameKind::Group, name)?;
                *stack = tables.intern_call(tables.stacks().callee(*stack), &[named])?;
            }
        }
        for ((name, unit, meaning), tally) in METRICS.into_iter().zip(self.tallies) {
            self.reading
                .metrics
                .push(Measured::whole_run(Metric::new(name, unit, meaning), tally)?);
        }
        if self.has_summary && !self.has_calls {
            self.reading.metrics.rotate_left(EVENT_METRICS);
        }
        Ok(self.reading)
    }
}
