//! LeakSanitizer's report, from gcc, clang and rustc.
//!
//! ```text
//! ==42==ERROR: LeakSanitizer: detected memory leaks
//! Direct leak of 16 byte(s) in 1 object(s) allocated from:
//!     #0 0x55e82e95ef2d in malloc (/srv/app+0xdef2d) (BuildId: fbeb0a65)
//!     #1 0x55e82e9617d4 in open_queue(int) /src/queue.cpp:28:20
//! SUMMARY: AddressSanitizer: 16 byte(s) leaked in 1 allocation(s).
//! ```

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::{Captures, Regex};

use super::{
    log::{Log, is_escaped},
    search::{Amount, Kind, Record, Search},
};
use crate::{
    Error, InputFormat, ReadOptions, Result,
    input::Lines,
    message::{Advice, Topic},
    profile::{About, DepthLimit, FrameLabel, FrameSource, Module, is_executable},
    read::{
        label::split_last_group,
        reader::{Reader, Reading, Syntax},
        remedy,
    },
    text::{excerpt, from_hex, is_digits, parse_address, pattern},
};

pub(in crate::read) const READER: Reader = Reader {
    formats: &[InputFormat::LeakSanitizer],
    syntax: Syntax::Text { proof: is_proof, signature: Some(is_own), read },
};

static RECORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(Direct|Indirect) leak of ([0-9]+) byte\(s\) in ([0-9]+) object\(s\)(?: allocated from:(?:$| )| allocated$|$)",
    )
});
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"SUMMARY: \w+Sanitizer: ([0-9]+) byte\(s\) leaked in ([0-9]+) allocation\(s\)")
});
/// The first line of a report, or of an error that ends the run before its leak check.
static START: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"ERROR: (?:Leak|Address|HWAddress)Sanitizer: [\w -]+|LeakSanitizer has encountered a fatal error";
    pattern(&format!(r"(?:==(?:([^=\s]+)==)?([0-9]+)== ?)?({words})"))
});

fn is_proof(line: &str) -> bool {
    (line.contains("byte(s)") && (RECORD.is_match(line) || SUMMARY.is_match(line)))
        || (line.contains("Sanitizer") && START.is_match(line))
}

fn is_own(line: &str) -> bool {
    (is_proof(line) || FrameLine::of(line).is_some()) && !is_escaped(line)
}

struct FrameLine<'a> {
    /// What a log has put before it.
    margin: &'a str,
    number: &'a str,
    address: &'a str,
    /// From the address on.
    label: &'a str,
}

impl<'a> FrameLine<'a> {
    fn of(line: &'a str) -> Option<Self> {
        line.match_indices('#').find_map(|(at, _)| {
            let (number, rest) =
                line[at + 1..].split_once(' ').filter(|(number, _)| is_digits(number))?;
            let label = rest.trim_start();
            let address = label.strip_prefix("0x")?.split(' ').next()?;
            Some(Self { margin: &line[..at], number, address, label })
        })
    }
}

#[derive(Default)]
struct Parser {
    /// Only a report's first line has its process's id. Tests that run side by side mix their
    /// lines, so these are the places of the processes by the last word in front of that line.
    by_tag: HashMap<String, usize>,
    /// The address in the sanitizer's own allocator at which the latest stack began.
    allocator: String,
    has_nameless: bool,
    /// The first error that ended a run early.
    crash: Option<String>,
}

fn read(lines: &mut Lines<'_>, options: &ReadOptions) -> Result<Reading> {
    let (mut log, mut parser) = (Log::new(InputFormat::LeakSanitizer, options), Parser::default());
    log.read_lines(lines, |log, line, number| parser.take(log, line, number))?;
    log.close_all()?;
    let about = &mut log.reading.about;
    about.frame_source =
        if parser.has_nameless { FrameSource::Addresses } else { FrameSource::Profiler };
    (about.depth_limit, about.remedies) = (Some(DepthLimit::Sanitizer), remedy);
    check_searches(&mut log, parser.crash)?;
    log.into_reading()
}

fn margin<'a>(line: &'a str, found: &Captures<'_>) -> &'a str {
    &line[..found.get(0).map_or(0, |whole| whole.start())]
}

/// `7` of `12:00:01 7:`, as ctest writes it, or the name that grep or Docker gives.
fn tag(margin: &str) -> &str {
    let margin = margin.trim_end_matches(|c: char| !c.is_alphanumeric());
    margin.rsplit(char::is_whitespace).next().unwrap_or(margin)
}

impl Parser {
    fn take(&mut self, log: &mut Log<'_>, line: &str, number: u64) -> Result<bool> {
        if let Some(frame) = FrameLine::of(line) {
            self.turn_to(log, frame.margin);
            self.take_frame(log, &frame)?;
        } else if let Some(found) = line.contains("irect leak of").then(|| RECORD.captures(line)) {
            let Some(record) = found else {
                if line.ends_with("from:") {
                    log.reading
                        .warnings
                        .damage("record", format!("the record at line {number} cannot be read"));
                }
                return Ok(false);
            };
            self.turn_to(log, margin(line, &record));
            if log.process().searches.last().is_some_and(Search::has_summary) {
                log.start_search()?;
            }
            let kind = if &record[1] == "Direct" { Kind::Direct } else { Kind::Indirect };
            log.open_record(Record {
                kind,
                amount: Amount::parse(&record[2], &record[3])?,
                behind: 0,
            })?;
        } else if line.contains("Sanitizer") {
            return self.take_start_or_summary(log, line);
        } else if line.contains("Omitting ") && line.ends_with("more leak(s).") {
            log.search().is_abridged = true;
        } else if line.contains("Too many leaks! Only the first") {
            let words = "LeakSanitizer stopped counting at 5,000 leaks, so the total is too low";
            log.reading.warnings.damage("too many", words);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn turn_to(&self, log: &mut Log<'_>, margin: &str) {
        if let Some(&place) = self.by_tag.get(tag(margin)) {
            log.current = place;
        }
    }

    fn take_start_or_summary(&mut self, log: &mut Log<'_>, line: &str) -> Result<bool> {
        if let Some(summary) = SUMMARY.captures(line) {
            self.turn_to(log, margin(line, &summary));
            log.close_record()?;
            let search =
                if log.search().has_summary() { log.start_search()? } else { log.search() };
            // The summary has one total for both kinds.
            let total = Amount::parse(&summary[1], &summary[2])?;
            let indirect = search.recorded.of(Kind::Indirect);
            search.summary[Kind::Direct as usize] = Some(total.less(indirect));
            search.summary[Kind::Indirect as usize] = Some(total.less(total.less(indirect)));
        } else if let Some(start) = START.captures(line) {
            let [name, pid] =
                [1, 2].map(|group| start.get(group).map_or("", |found| found.as_str()));
            if !start[3].contains("detected memory leaks") {
                let words = start[3].trim_start_matches("ERROR: ").split(" on ").next();
                self.crash.get_or_insert_with(|| excerpt(words.unwrap_or_default().trim(), 80));
                self.turn_to(log, margin(line, &start));
                return log.close_record().map(|()| true);
            }
            let known = log.processes.len();
            log.turn_to(pid)?;
            // A title that quotes this line is no search of its own.
            if log
                .process()
                .searches
                .last()
                .is_none_or(|last| last.record_count > 0 || last.has_summary())
                || log.record().is_some()
            {
                log.start_search()?;
            }
            if log.processes.len() > known || !name.is_empty() {
                name.clone_into(&mut log.process().command);
            }
            log.process().has_start = true;
            self.by_tag.insert(tag(margin(line, &start)).to_owned(), log.current);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn take_frame(&mut self, log: &mut Log<'_>, line: &FrameLine<'_>) -> Result<()> {
        let Some(open) = log.record() else { return Ok(()) };
        if line.number == "0" {
            // Another error's stack has begun.
            if open.frames_seen > 0 {
                return log.close_record();
            }
            line.address.clone_into(&mut self.allocator);
        }
        // With clang this frame is in the program's own file, and without names it would pass for the holder.
        let is_allocator = open.frames.is_empty() && line.address == self.allocator;
        if log.process().command.is_empty() && line.label.ends_with(')') {
            let program = parse(line.label).module.map(|module| module.path);
            let is_program = |path: &str| is_executable(path) && !path.contains(' ');
            log.process().command =
                program.filter(|path| is_program(path)).unwrap_or_default().into();
        }
        if is_allocator {
            return log.push_frame(None);
        }
        let frame = log.reading.tables.intern_label(line.label.as_bytes(), |label| {
            let label = parse(label);
            self.has_nameless |= label.frame.symbol.is_empty()
                && label
                    .module
                    .as_ref()
                    .is_some_and(|module| !crate::attribute::is_runtime_object(module.name()));
            label
        })?;
        log.push_frame(Some(frame))
    }
}

fn check_searches(log: &mut Log<'_>, crash: Option<String>) -> Result<()> {
    log.processes.retain(|process| !process.searches.is_empty());
    let searches = || log.processes.iter().flat_map(|process| &process.searches);
    let (is_empty, has_records) =
        (log.processes.is_empty(), searches().any(|search| search.record_count > 0));
    match crash {
        Some(crash) if is_empty => {
            return Err(Error::no_data(format!(
                "this is no leak report: the run ended before its leak check, with `{crash}`; fix that, and run it again"
            )));
        }
        Some(crash) => {
            let words = format!("a process ended before its leak check, with `{crash}`");
            log.reading.warnings.damage("crash", words);
        }
        None if is_empty => {
            log.reading.about.caveats.push(Topic::NoLeakReport.into());
            log.current = 0;
            log.search().summary = [Some(Amount::default()); 4];
        }
        None => {}
    }
    if !is_empty && !has_records {
        return Err(Error::no_data(
            "LeakSanitizer found leaks, but no record says where: they were left out, and start with `Direct leak of` in a whole log",
        ));
    }
    for process in &log.processes {
        let warnings = &mut log.reading.warnings;
        if process.searches.iter().all(Search::has_summary) {
            continue;
        }
        if process.has_start {
            let words = format!(
                "the report of {} ends before its summary, so the total may be too low",
                process.name()
            );
            warnings.damage("cut", words);
        } else {
            warnings.note("no summary", "there is no summary, so the total is that of the records");
        }
    }
    Ok(())
}

/// `0x55e8 in NAME FILE:LINE:COLUMN`, or `0x55e8 in NAME (MODULE+0xOFFSET) (BuildId: HEX)`.
fn parse(label: &str) -> FrameLabel {
    let (address, mut rest) = label.split_once(' ').unwrap_or((label, ""));
    let mut parsed = FrameLabel { address: parse_address(address), ..FrameLabel::default() };
    let mut build_id = None;
    if let Some((before, id)) =
        rest.strip_suffix(')').and_then(|rest| rest.rsplit_once("(BuildId: "))
    {
        (rest, build_id) = (before, from_hex(id));
    }
    let rest = rest.trim();
    let rest = rest.strip_prefix("in ").unwrap_or(rest);
    let in_module = split_last_group(rest).and_then(|(name, place)| match place.rsplit_once('+') {
        Some((path, offset)) => Some((name, path, Some(parse_address(offset)?))),
        None => (place == "<unknown module>").then_some((name, "", None)),
    });
    let name = if let Some((name, path, offset)) = in_module {
        // The offset is the address in the file as linked, which is the same in every run.
        parsed.address = offset.or(parsed.address);
        parsed.frame.offset = offset.filter(|_| name.is_empty());
        // macOS adds the architecture.
        let path = path
            .rsplit_once(':')
            .filter(|(_, end)| !end.contains(['/', '\\']))
            .map_or(path, |(path, _)| path);
        parsed.module =
            Module::at(path).map(|module| Module { range: Some(0..u64::MAX), build_id, ..module });
        name
    } else {
        let (name, mut file) = split_file(rest);
        for _line_or_column in 0..2 {
            if let Some((start, number)) =
                file.rsplit_once(':').filter(|(_, number)| is_digits(number))
            {
                (file, parsed.frame.line) = (start, number.parse().ok().filter(|&line| line > 0));
            }
        }
        parsed.frame.file = file.into();
        name
    };
    let bare = name.rsplit_once('+').filter(|(_, offset)| parse_address(offset).is_some());
    parsed.frame.symbol = bare.map_or(name, |(name, _)| name).trim_start_matches("<null>").into();
    parsed
}

/// Only a blank parts the name from the file, and both can have blanks.
fn split_file(text: &str) -> (&str, &str) {
    let starts_path = |&(at, _): &(usize, &str)| {
        let (name, path) = (&text[..at], &text[at + 1..]);
        (["/", "./", "../"].iter().any(|start| path.starts_with(start))
            || path.get(1..3) == Some(":\\"))
            && name.matches('(').count() == name.matches(')').count()
    };
    let is_file =
        |&at: &usize| text[at..].contains(['.', '/', ':']) && !text.ends_with([')', '>', ']']);
    match text
        .match_indices(' ')
        .find(starts_path)
        .map(|(at, _)| at)
        .or(text.rfind(' ').filter(is_file))
    {
        Some(at) => (text[..at].trim_end(), &text[at + 1..]),
        None => (text.trim_end_matches(" <null>"), ""),
    }
}

fn remedy(about: &About, topic: &Topic) -> Option<Advice> {
    match topic {
        Topic::CutStacks { .. } => {
            Some("run again with LSAN_OPTIONS=malloc_context_size=200".into())
        }
        Topic::NoFramePointers => Some(
            "build with -fno-omit-frame-pointer, or run with LSAN_OPTIONS=fast_unwind_on_malloc=0"
                .into(),
        ),
        Topic::NotListed => Some("use the whole report, made without max_leaks".into()),
        _ => remedy::of_build(about, topic),
    }
}
