//! The leak report of Valgrind's Memcheck.
//!
//! ```text
//! ==42== 1,016 (16 direct, 1,000 indirect) bytes in 1 blocks are definitely lost in loss record 5 of 6
//! ==42==    at 0x4841F2F: malloc (vg_replace_malloc.c:381)
//! ==42==    by 0x1094D2: open_queue (queue.c:28)
//! ```
//!
//! The program's own output often runs into these lines, so they are known wherever they start.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::{
    log::{Log, is_escaped},
    memcheck_xml::{self, Xml},
    process::{LOST, Process},
    search::{Amount, Kind, Record, Search},
};
use crate::{
    Error, InputFormat, ReadOptions, Result, Selection, Unit,
    input::{Aside, Lines},
    message::{Advice, Topic},
    profile::{About, FrameSource},
    read::{
        label,
        reader::{Reader, Reading, Syntax},
        valgrind,
    },
    text::{is_digits, parse_digits, pattern},
};

pub(super) const SHOW_ALL: &str = "rerun Valgrind with --leak-check=full --show-leak-kinds=all";
const BANNER: &str = "Memcheck, a memory error detector";
const ALL_FREED: &str = "All heap blocks were freed";

pub(in crate::read) const READER: Reader = Reader {
    formats: &[InputFormat::Memcheck],
    syntax: Syntax::Text { proof: is_proof, signature: Some(is_own), read },
};

/// A search that a program asks for may give each number's change too: `1,000 (+16)`.
const NUMBER: &str = r"([0-9][0-9,]*)(?: \([-+][0-9,]+\))?";
const KINDS: &str = "(definitely lost|indirectly lost|possibly lost|still reachable)";

static RECORD: LazyLock<Regex> = LazyLock::new(|| {
    let parts = format!(r"(?:\({NUMBER} direct, {NUMBER} indirect\) )?");
    let place = r"(?: in (?:new )?loss record ([0-9][0-9,]*) of ([0-9][0-9,]*))?";
    let source = format!("{NUMBER} {parts}bytes in {NUMBER} blocks are {KINDS}{place}");
    pattern(&source.replace(' ', " +"))
});
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    let source = format!(r"{KINDS}: {NUMBER} bytes in {NUMBER} blocks\.?$");
    pattern(&source.replace(' ', " +"))
});

fn is_proof(line: &str) -> bool {
    memcheck_xml::is_proof(line)
        || line.trim_end_matches('.').ends_with(BANNER)
        || line.ends_with("HEAP SUMMARY:")
        || line.ends_with("LEAK SUMMARY:")
        || line.contains(ALL_FREED)
        || (line.contains(" blocks") && (RECORD.is_match(line) || SUMMARY.is_match(line)))
}

fn is_own(line: &str) -> bool {
    (is_proof(line) || frame_of(line).is_some()) && !is_escaped(line)
}

/// The id and the rest of `==42== text`, or of `==00:00:00:01.500 42== text`.
fn split_pid(line: &str) -> Option<(&str, &str)> {
    memchr::memchr_iter(b'=', line.as_bytes()).find_map(|at| {
        let inside = line[at..].strip_prefix("==")?;
        let length = inside.bytes().take_while(|byte| b"0123456789:. ".contains(byte)).count();
        let pid = inside[..length].rsplit(' ').next().filter(|pid| is_digits(pid))?;
        Some((pid, inside[length..].strip_prefix("==")?.trim_start()))
    })
}

/// Whether a frame is the first of its stack, and its label.
fn frame_of(text: &str) -> Option<(bool, &str)> {
    let start = text.find(" 0x")?;
    let (before, label) = (text[..start].trim_end(), &text[start + 1..]);
    let address = label[2..].bytes().take_while(|byte| byte.is_ascii_hexdigit() || *byte == b'.');
    let is_label = label[2 + address.count()..].starts_with(':');
    (is_label && (before.ends_with("at") || before.ends_with("by")))
        .then(|| (before.ends_with("at"), label))
}

/// Whether a frame is in Valgrind's stand-in for the allocator.
pub(super) fn is_valgrinds(label: &str) -> bool {
    label.contains("vg_replace_malloc.c") || label.contains("vgpreload_")
}

fn kind_of(words: &str) -> Kind {
    match words.as_bytes()[0] {
        b'd' => Kind::Direct,
        b'i' => Kind::Indirect,
        b'p' => Kind::Possible,
        _ => Kind::Reachable,
    }
}

/// The `X` so far and the `Y` of `loss record X of Y`.
#[derive(Default)]
struct Numbering {
    seen: HashSet<u64>,
    count: u64,
}

/// What the text and the XML have in common.
#[derive(Default)]
pub(super) struct Memcheck {
    /// Of each process's latest search, by the place of the process.
    numberings: HashMap<usize, Numbering>,
    /// Whether Memcheck has said that it lists no records.
    lacks_full_check: bool,
}

fn read(lines: &mut Lines<'_>, options: &ReadOptions) -> Result<Reading> {
    let mut log = Log::new(InputFormat::Memcheck, options);
    let about = &mut log.reading.about;
    (about.frame_source, about.remedies) = (FrameSource::Valgrind, remedy);
    about.depth_limit = Some(valgrind::DEPTH_LIMIT);
    let (mut memcheck, mut xml) = (Memcheck::default(), Xml::default());
    log.read_lines(lines, |log, line, number| match split_pid(line) {
        // With the XML on the same stream, these would say everything twice.
        Some(_) if xml.is_open() => Ok(true),
        Some((pid, text)) => memcheck.take(log, pid, text, number).map(|_| true),
        None => Ok(xml.take(&mut memcheck, log, line)? || memcheck.take(log, "", line, number)?),
    })?;
    log.close_all()?;
    xml.finish(&mut log);
    memcheck.check_searches(&mut log, !xml.was_seen())?;
    log.into_reading()
}

impl Memcheck {
    /// False if the line says nothing that is needed.
    fn take(&mut self, log: &mut Log<'_>, pid: &str, text: &str, number: u64) -> Result<bool> {
        if text.is_empty() && pid.is_empty() {
            return Ok(false);
        }
        log.turn_to(pid)?;
        if let Some((is_first, label)) = frame_of(text) {
            take_frame(log, is_first, label)?;
        } else if text.contains(" blocks") && self.take_amounts(log, text, number)? {
            return Ok(true);
        } else if text.trim_end_matches('.').ends_with(BANNER) {
            start_run(log, pid)?;
        } else if text.contains(ALL_FREED) {
            self.start_search(log)?.summary = [Some(Amount::default()); 4];
        } else if let Some((before, command)) = text.split_once("Command: ")
            && (before.is_empty() || pid.is_empty())
            && log.process().has_start
            && log.process().searches.is_empty()
        {
            command.clone_into(&mut log.process().command);
        } else if let Some((_, rest)) =
            text.split_once("terminating with default action of signal ")
        {
            take_signal(log, rest.split(' ').next().unwrap_or(rest))?;
        } else if Aside::of(text) == Aside::Ellipsis && !pid.is_empty() {
            log.pass_ellipsis(number);
        } else {
            self.lacks_full_check |= text.contains("erun with --leak-check=full");
            log.process().has_start |= text.ends_with("HEAP SUMMARY:");
            // Without an id, the line may be the program's or a reply, in the middle of a stack.
            let is_other_error = log.record().is_some_and(|open| open.frames_seen == 0)
                && text.starts_with(char::is_uppercase);
            if (!pid.is_empty() && !text.is_empty()) || is_other_error {
                log.close_record()?;
            }
            return Ok(false);
        }
        Ok(true)
    }

    /// Takes the first line of a record, or a line of a summary.
    fn take_amounts(&mut self, log: &mut Log<'_>, text: &str, number: u64) -> Result<bool> {
        if self.take_record(log, text)? {
            return Ok(true);
        }
        if let Some(line) = SUMMARY.captures(text) {
            self.take_total(log, kind_of(&line[1]), Amount::parse(&line[2], &line[3])?)?;
            log.search().is_abridged |= has_changes(text);
            return Ok(true);
        }
        if text.contains("in loss record") {
            log.reading
                .warnings
                .damage("record", format!("the record at line {number} cannot be read"));
        }
        Ok(false)
    }

    /// False if the text is not the first line of a record.
    pub fn take_record(&mut self, log: &mut Log<'_>, text: &str) -> Result<bool> {
        let Some(line) = RECORD.captures(text) else { return Ok(false) };
        let group = |index: usize| line.get(index).map(|digits| digits.as_str());
        // Mail may have wrapped the line. Anything else after it is prose that quotes it.
        let rest = text[line.get(0).map_or(0, |whole| whole.end())..].trim_start();
        let is_wrapped =
            || "in loss record".starts_with(rest) || rest.starts_with("in loss record");
        if group(6).is_none() && !is_wrapped() || rest.starts_with(['`', '"', ',', '?']) {
            return Ok(false);
        }
        let record = Record {
            kind: kind_of(&line[5]),
            amount: Amount::parse(group(2).unwrap_or(&line[1]), &line[4])?,
            behind: parse_digits(group(3).unwrap_or_default())?,
        };
        let place = group(6).zip(group(7));
        let place =
            place.map(|(x, y)| Ok::<_, Error>((parse_digits(x)?, parse_digits(y)?))).transpose()?;
        log.close_record()?;
        let is_new = self.numberings.get(&log.current).zip(place).is_some_and(
            |(known, (position, count))| known.count != count || known.seen.contains(&position),
        );
        if is_new || log.process().searches.last().is_none_or(Search::has_summary) {
            self.start_search(log)?;
        }
        if let Some((position, count)) = place {
            let numbering = self.numberings.entry(log.current).or_default();
            numbering.seen.insert(position);
            numbering.count = count;
        }
        log.search().is_abridged |= has_changes(text);
        log.open_record(record).map(|()| true)
    }

    /// Takes a line of a summary.
    pub fn take_total(&mut self, log: &mut Log<'_>, kind: Kind, amount: Amount) -> Result<()> {
        log.close_record()?;
        self.numberings.remove(&log.current);
        if log.process().searches.last().is_none_or(|last| last.summary[kind as usize].is_some()) {
            self.start_search(log)?;
        }
        log.search().summary[kind as usize] = Some(amount);
        Ok(())
    }

    pub fn start_search<'a>(&mut self, log: &'a mut Log<'_>) -> Result<&'a mut Search> {
        self.numberings.remove(&log.current);
        log.start_search()
    }

    /// Leaves only the processes that have a search, and refuses a log that can show nothing.
    fn check_searches(&self, log: &mut Log<'_>, is_text: bool) -> Result<()> {
        log.processes.iter_mut().for_each(join_summary_and_records);
        let Log { processes, reading: Reading { warnings, .. }, options, .. } = log;
        for process in processes.iter() {
            let name = process.name();
            match process.searches.last() {
                None if process.has_start => {
                    warnings.damage("no search", format!("{name} has no leak search, and is left out"))
                }
                Some(last) if is_text && process.has_start && last.summary[Kind::Reachable as usize].is_none() => {
                    warnings.damage("cut", format!("the report of {name} ends before its summary does, so the total may be too low"))
                }
                Some(last) if last.is_abridged && !last.has_summary() => warnings
                    .damage("changes", "the last search lists only what changed, so the total may be too low"),
                Some(last) if is_text && !last.has_summary() => warnings
                    .note("no summary", "there is no summary, so the total is that of the records"),
                _ => {}
            }
        }
        processes.retain(|process| !process.searches.is_empty());
        if processes.is_empty() {
            return Err(Error::no_data(
                "this Memcheck log has no leak search, so it does not show that nothing leaked; \
                 run Valgrind with --leak-check=full until the program exits, and keep the whole log",
            ));
        }
        let searches = || processes.iter().flat_map(|process| &process.searches);
        let lost = searches().map(|search| search.bytes_of(LOST)).max().unwrap_or(0);
        let shows_lost = options.metric.as_ref().is_none_or(|name| name == "lost")
            && options.keep != Selection::none();
        if lost > 0 && shows_lost && searches().all(|search| search.record_count == 0) {
            let cause = match self.lacks_full_check {
                true => "rerun Valgrind with --leak-check=full",
                false => {
                    "they were left out or suppressed, and stand above the summary in a whole log"
                }
            };
            let lost = Unit::Bytes.format(lost);
            return Err(Error::no_data(format!(
                "Memcheck's summary counts {lost} as lost, but no record says where: {cause}"
            )));
        }
        if self.lacks_full_check {
            let quick = processes.iter_mut().flat_map(|process| &mut process.searches);
            quick.for_each(|search| search.is_abridged |= search.record_count == 0);
        }
        Ok(())
    }
}

fn take_frame(log: &mut Log<'_>, is_first: bool, label: &str) -> Result<()> {
    let Some(open) = log.record() else { return Ok(()) };
    // Another error's stack has begun.
    if is_first && open.frames_seen > 0 {
        return log.close_record();
    }
    if open.frames.is_empty() && is_valgrinds(label) {
        return log.push_frame(None);
    }
    let frame = log.reading.tables.intern_label(label.as_bytes(), label::parse)?;
    log.push_frame(Some(frame))
}

/// Memcheck searches a program that has crashed too, and finds little that is lost so far.
pub(super) fn take_signal(log: &mut Log<'_>, number: &str) -> Result<()> {
    let caveats = &mut log.reading.about.caveats;
    if caveats.is_empty() {
        caveats.extend(number.parse().ok().and_then(Topic::crash).map(Into::into));
    }
    log.close_record()
}

/// After an `exec` the same process starts again. After a search, it is another with the same id.
pub(super) fn start_run(log: &mut Log<'_>, pid: &str) -> Result<()> {
    log.turn_to(pid)?;
    log.close_record()?;
    if !log.process().searches.is_empty() {
        log.start_process(pid)?;
    }
    log.process().has_start = true;
    Ok(())
}

/// Such a search leaves out the records that have not changed.
pub(super) fn has_changes(text: &str) -> bool {
    text.contains("(+") || text.contains("(-")
}

/// People often paste the summary first, and then the records that they care about.
fn join_summary_and_records(process: &mut Process) {
    if let [first, second] = &mut process.searches[..]
        && first.record_count == 0
        && !second.has_summary()
    {
        (second.summary, second.number) = (first.summary, 0);
        process.searches.remove(0);
    }
}

fn remedy(about: &About, topic: &Topic) -> Option<Advice> {
    match topic {
        Topic::NotListed | Topic::NotCounted => Some(SHOW_ALL.into()),
        _ => valgrind::remedy(about, topic),
    }
}
