//! The tables (`-C`) and histograms (`-H`) of BCC's `argdist`.
//!
//! There are no call stacks, so a stack is `probe;value`. The output does not say whether it is
//! cumulative, nor whether `--top` dropped rows.

use foldhash::{HashMap, HashSet};

use super::{
    ReadOptions,
    reader::{Measured, Reader, Reading, Syntax, Tally},
};
use crate::{
    Error, InputFormat, Metric, Result, Snapshot, Unit, Warning,
    input::{Aside, Lines, Margin, may_be_cut_record},
    message::advice,
    profile::{FrameId, FrameKind, Series, StackId, Time, TimeUnit, merge_samples},
    text::{decode, is_digits, parse_digits},
};

const UNKNOWN_PROBE: &str = "[unknown probe]";

pub(super) const READER: Reader = Reader {
    formats: &[InputFormat::Argdist],
    syntax: Syntax::Text { proof: is_proof, signature: Some(is_proof), read },
};

fn is_proof(line: &str) -> bool {
    is_table_heading(line) || histogram_label(line).is_some_and(|label| !Margin::may_start(label))
}

fn is_table_heading(line: &str) -> bool {
    line.strip_prefix("COUNT").is_some_and(|rest| rest.trim_start() == "EVENT")
}

fn histogram_label(line: &str) -> Option<&str> {
    let label = line
        .strip_suffix("distribution")?
        .trim_end()
        .strip_suffix("count")?
        .trim_end()
        .strip_suffix(':')?;
    Some(label.trim_end())
}

/// The count's digits and the frames of `12  size = 16, name = b'x'`.
fn table_row(line: &str) -> Option<(&str, Vec<String>)> {
    let (count, key) = line.split_once([' ', '\t']).filter(|(count, _)| is_digits(count))?;
    match key.trim_start() {
        "total calls" => Some((count, vec!["total calls".to_owned()])),
        key => Some((count, values(key)?)),
    }
}

fn values(mut key: &str) -> Option<Vec<String>> {
    let mut values = vec![];
    loop {
        // An empty string from Python 2 leaves nothing after the sign.
        let rest = key
            .split_once(" = ")
            .map(|(_, rest)| rest)
            .or_else(|| key.ends_with(" =").then_some(""))?;
        let (value, rest) = if rest.starts_with("b'") || rest.starts_with("b\"") {
            bytes_literal(&rest[1..])?
        } else {
            // A bare string may hold a comma, so a field ends only where another starts.
            let end =
                rest.find(" = ").and_then(|sign| rest[..sign].rfind(", ")).unwrap_or(rest.len());
            (rest[..end].to_owned(), &rest[end..])
        };
        values.push(if value.is_empty() { "''".to_owned() } else { value });
        match rest.strip_prefix(", ") {
            Some(next) => key = next,
            None => return rest.is_empty().then_some(values),
        }
    }
}

/// The value of the quoted Python literal that starts the text, and the rest.
fn bytes_literal(text: &str) -> Option<(String, &str)> {
    let (source, mut value, mut at) = (text.as_bytes(), vec![], 1);
    while *source.get(at)? != source[0] {
        let (byte, length) = match source[at..] {
            [b'\\', b'x', ..] => (u8::from_str_radix(text.get(at + 2..at + 4)?, 16).ok()?, 4),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', escaped, ..] => (escaped, 2),
            _ => (source[at], 1),
        };
        value.push(byte);
        at += length;
    }
    Some((decode(&value).into_owned(), &text[at + 1..]))
}

/// The count's digits and the frame of `8 -> 15 : 6 |****|`.
fn histogram_row(line: &str) -> Option<(&str, Vec<String>)> {
    let (bucket, rest) = line.split_once(':')?;
    let (low, high) = bucket.split_once("->")?;
    let (low, high, count) = (low.trim(), high.trim(), rest.split_once('|')?.0.trim());
    [low, high, count].into_iter().all(is_digits).then(|| (count, vec![format!("{low} -> {high}")]))
}

/// If this is a pasted command line of argdist's, whether it has `-c`.
fn asks_for_cumulative(line: &str) -> Option<bool> {
    let arguments = line.split_whitespace().skip_while(|word| !word.contains("argdist"));
    let arguments: Vec<&str> =
        arguments.skip(1).take_while(|word| !matches!(*word, "|" | ";" | "&&")).collect();
    // Prose may mention -c too, but only a command names a probe.
    let has_probe = arguments.iter().any(|word| word.starts_with("-C") || word.starts_with("-H"));
    has_probe.then(|| arguments.iter().any(|word| matches!(*word, "-c" | "--cumulative")))
}

/// One run of argdist. A paste may have several.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Run {
    /// The line of its command.
    line: u64,
    is_cumulative: bool,
}

#[derive(Default)]
struct Interval {
    run: Run,
    line: u64,
    clock: Option<u64>,
    probes: HashSet<FrameId>,
    tally: Tally,
}

struct Parser {
    reading: Reading,
    intervals: Vec<Interval>,
    current: Interval,
    probe: Option<FrameId>,
    labels: HashSet<String>,
    /// Since the last record, the line of other text that is most likely a table's label.
    label: Option<String>,
    /// Whether the caller says that every run is cumulative.
    cumulative: bool,
}

fn read(lines: &mut Lines<'_>, options: &ReadOptions) -> Result<Reading> {
    let mut parser = Parser {
        reading: Reading::new(InputFormat::Argdist),
        intervals: vec![],
        current: Interval {
            run: Run { line: 0, is_cumulative: options.cumulative },
            ..Interval::default()
        },
        probe: None,
        labels: HashSet::default(),
        label: None,
        cumulative: options.cumulative,
    };
    lines.start_mending()?;
    while lines.advance()? {
        let (number, may_be_cut) = (lines.number(), !lines.terminated());
        if !parser.take(content(lines), number, may_be_cut).map_err(|error| error.at(number))? {
            let aside = lines.set_aside();
            parser.take_aside(content(lines), aside, number, may_be_cut);
        }
    }
    parser.start_interval(0, None);
    add_intervals(&mut parser.reading, parser.intervals)?;
    Ok(parser.reading)
}

/// The current line, without what the terminal echoes for Ctrl-C.
fn content<'a>(lines: &'a Lines<'_>) -> &'a str {
    lines.text().trim().trim_start_matches("^C")
}

impl Parser {
    /// False if the line is not argdist's.
    fn take(&mut self, line: &str, number: u64, may_be_cut: bool) -> Result<bool> {
        let clock =
            line.strip_prefix('[').and_then(|rest| Time::parse_clock(rest.strip_suffix(']')?));
        let is_cut = may_be_cut && (line.ends_with([',', '=']) || line.ends_with("= b"));
        let row = table_row(line).or_else(|| histogram_row(line)).filter(|_| !is_cut);
        if clock.is_some() {
            self.start_interval(number, clock);
        } else if let Some(label) = histogram_label(line) {
            self.start_table(Some(label.to_owned()), number)?;
        } else if is_table_heading(line) {
            let label = self.label.take();
            self.start_table(label, number)?;
        } else if let (Some(_), Some((count, values))) = (self.probe, row) {
            // Other text just above a row may be what is left of another table's heading.
            if self.label.is_some() {
                self.start_table(None, number)?;
            }
            let tables = &mut self.reading.tables;
            let values = values.iter().map(|value| tables.intern_named(FrameKind::Event, value));
            let stack = self.probe.map(Ok).into_iter().chain(values).collect::<Result<Vec<_>>>()?;
            self.current.tally.add(tables.intern_stack(&stack)?, parse_digits(count)?)?;
        } else {
            return Ok(false);
        }
        self.label = None;
        Ok(true)
    }

    fn take_aside(&mut self, line: &str, aside: Aside, number: u64, may_be_cut: bool) {
        let has_started = self.current.clock.is_some() || !self.labels.is_empty();
        let warnings = &mut self.reading.warnings;
        let starts_with_count = line.split_whitespace().next().is_some_and(is_digits);
        let is_row = starts_with_count && (line.contains(" =") || line.contains("->"));
        if is_row
            || (has_started
                && (aside == Aside::Ellipsis
                    || (may_be_cut && !line.is_empty() && may_be_cut_record(line))))
        {
            warnings.damage(
                "row",
                format!("line {number} is cut short or stands for rows that are left out"),
            );
        } else if let Some(has_flag) = asks_for_cumulative(line) {
            if has_flag && !self.cumulative {
                warnings.note(
                    "-c",
                    format!(
                        "line {number} runs argdist with -c, so the tables are read as cumulative"
                    ),
                );
            }
            self.start_interval(number, None);
            self.current.run = Run { line: number, is_cumulative: has_flag || self.cumulative };
        } else if !line.is_empty() && !matches!(aside, Aside::Fence | Aside::BetweenFences) {
            // A reply may have come between a label and its table.
            if !self.label.as_ref().is_some_and(|label| self.labels.contains(label))
                || self.labels.contains(line)
            {
                self.label = Some(line.to_owned());
            }
        }
    }

    fn start_interval(&mut self, line: u64, clock: Option<u64>) {
        let next = Interval { run: self.current.run, line, clock, ..Interval::default() };
        let ended = std::mem::replace(&mut self.current, next);
        if ended.clock.is_some() || !ended.probes.is_empty() {
            self.intervals.push(ended);
        }
        self.probe = None;
    }

    fn start_table(&mut self, label: Option<String>, number: u64) -> Result<()> {
        let label = label.filter(|label| !label.is_empty());
        if label.is_none() {
            let message = format!(
                "line {number}: these rows have no heading, so they are under {UNKNOWN_PROBE}"
            );
            self.reading.warnings.damage("heading", message);
        }
        let probe = self
            .reading
            .tables
            .intern_named(FrameKind::Group, label.as_deref().unwrap_or(UNKNOWN_PROBE))?;
        // Without timestamps, a probe that comes round again starts the next interval.
        if self.current.clock.is_none() && self.current.probes.contains(&probe) {
            self.start_interval(number, None);
        }
        self.current.probes.insert(probe);
        self.labels.extend(label);
        self.probe = Some(probe);
        Ok(())
    }
}

fn add_intervals(reading: &mut Reading, intervals: Vec<Interval>) -> Result<()> {
    let has_clock = intervals.iter().any(|interval| interval.clock.is_some());
    let mut time = intervals.iter().find_map(|interval| interval.clock).unwrap_or(0);
    let mut measured = Measured::new(Metric::new("calls", Unit::Calls, ""));
    let mut latest: HashMap<StackId, u64> = HashMap::default();
    let (mut filled, mut ever_falls, mut run) = (0, false, Run::default());
    for (number, mut interval) in (0..).zip(intervals) {
        if std::mem::replace(&mut run, interval.run) != run {
            latest.clear();
        }
        let cumulative = run.is_cumulative;
        merge_samples(&mut interval.tally.samples);
        let mut tally = Tally::default();
        for sample in &interval.tally.samples {
            let before = latest.insert(sample.stack, sample.weight).unwrap_or(0);
            ever_falls |= sample.weight < before;
            let weight = sample
                .weight
                .checked_sub(if cumulative { before } else { 0 })
                .ok_or_else(|| {
                    Error::malformed(
                        interval.line,
                        "a count falls in this interval, so the tables are not cumulative",
                    )
                    .advise(advice::NOT_CUMULATIVE)
                })?;
            tally.add(sample.stack, weight)?;
        }
        ever_falls |= interval.tally.samples.len() < latest.len();
        filled += usize::from(interval.tally.total > 0 && !cumulative);
        time = interval.clock.map_or(time, |clock| Time::next_on_clock(time, clock));
        let time = Time::Whole(if has_clock { time } else { number });
        measured.push(Snapshot { number, time, ..Snapshot::default() }, tally)?;
    }
    if filled >= 3 && !ever_falls {
        reading
            .warnings
            .push(Warning::note("-c", "no count ever falls").advise(advice::CUMULATIVE));
    }
    reading.about.series = Series::Intervals;
    reading.about.time_unit = if has_clock { TimeUnit::Clock } else { TimeUnit::Intervals };
    reading.metrics.push(measured);
    Ok(())
}
