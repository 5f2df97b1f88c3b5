//! The heap dumps of jemalloc and gperftools, and Go's text form, which share one layout.
//!
//! A dump has no clock and no names: only return addresses, and at its end the process's memory map.
//! `jeprof --raw` puts names in front, and Go puts them under each stack.

mod header;
mod line;
mod maps;
mod sampling;
mod stacks;

use foldhash::HashMap;
use header::Totals;
use line::{Amount, Counts, Line};
use maps::Maps;
use sampling::Sampling;
use stacks::{RawCall, RawStacks};

use super::{
    ReadOptions,
    reader::{Measured, Reader, Reading, Syntax},
    remedy,
};
use crate::{
    Error, InputFormat, Metric, Result, Unit, Warning,
    input::{Aside, Lines},
    message::{Advice, Topic, limits},
    profile::{DepthLimit, FrameSource, LocationId, SourceFrame},
};

pub(super) const READER: Reader = Reader {
    formats: &[InputFormat::Jemalloc, InputFormat::Gperftools],
    syntax: Syntax::Text { proof: is_proof, signature: Some(is_signature), read },
};

/// An idle Go program has up to about half of this.
const LEAST_GOROUTINE_STACKS: u64 = 2 << 20;

fn is_proof(line: &str) -> bool {
    matches!(Line::parse(line), Line::Header(..) | Line::SymbolsStart)
}

fn is_signature(line: &str) -> bool {
    !matches!(Line::parse(line), Line::Other | Line::Comment)
}

/// One stack of the dump.
struct Row {
    line: u64,
    /// Innermost first.
    addresses: Vec<u64>,
    counts: Option<Counts>,
    /// Go's own frames, which stand in for the addresses.
    named: Vec<LocationId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Before,
    Symbols,
    Stacks,
    Maps,
    /// Go's statistics, or another dump.
    After,
}

struct Parser {
    reading: Reading,
    part: Part,
    sampling: Option<Sampling>,
    /// What the header says that the stacks add up to.
    promised: Option<Counts>,
    /// The latest stack, which the next lines may add to.
    row: Option<Row>,
    stacks: RawStacks,
    /// From `jeprof --raw`, innermost first.
    symbols: HashMap<u64, Vec<SourceFrame>>,
    symbol_bytes: usize,
    maps: Maps,
    goroutine_stacks: Option<u64>,
}

fn read(lines: &mut Lines<'_>, options: &ReadOptions) -> Result<Reading> {
    let mut parser = Parser {
        reading: Reading::new(InputFormat::Jemalloc),
        part: Part::Before,
        sampling: None,
        promised: None,
        row: None,
        stacks: RawStacks::default(),
        symbols: HashMap::default(),
        symbol_bytes: 0,
        maps: Maps::default(),
        goroutine_stacks: None,
    };
    while lines.advance()? {
        if parser.part == Part::Stacks && matches!(Line::parse(lines.text()), Line::Other) {
            lines.start_mending()?;
        }
        let (number, may_be_cut) = (lines.number(), !lines.terminated());
        if !parser.take(lines.text(), number, may_be_cut).map_err(|error| error.at(number))? {
            let aside = lines.set_aside();
            let is_record =
                lines.text().trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '@')
                    || lines.text().trim_start().starts_with("t*");
            if parser.part == Part::Stacks && (is_record || aside == Aside::Ellipsis) {
                parser.reading.warnings.damage(
                    "line",
                    format!("line {number} is cut short or unreadable, so it is left out"),
                );
                // The counts that follow are not the previous stack's.
                parser.row.take_if(|row| row.counts.is_none());
            }
        }
    }
    parser.finish(options)
}

impl Parser {
    /// False if the line is not the dump's.
    fn take(&mut self, text: &str, number: u64, may_be_cut: bool) -> Result<bool> {
        match (self.part, Line::parse(text)) {
            (Part::Before, Line::SymbolsStart) => self.part = Part::Symbols,
            (Part::Before | Part::Symbols, Line::Header(format, kind, promised)) => {
                self.sampling = Some(Sampling::of(format, kind)?);
                (self.reading.about.format, self.promised, self.part) =
                    (format, promised, Part::Stacks);
            }
            (_, Line::Header(..)) => {
                self.reading.warnings.damage(
                    "profiles",
                    "this text has several dumps; using the first. Pass each as a file of its own",
                );
                self.part = Part::After;
            }
            (Part::Symbols, _) => return self.take_symbol(text.trim()),
            (Part::Stacks, Line::Stack(counts, addresses)) => {
                if may_be_cut {
                    self.reading.warnings.damage(
                        "cut",
                        format!("line {number} has no newline, so its stack may be cut short"),
                    );
                }
                let addresses = line::addresses(addresses).collect::<Option<Vec<u64>>>();
                let Some(addresses) = addresses else { return Ok(false) };
                limits::DEPTH.check(addresses.len())?;
                self.end_row()?;
                self.row = Some(Row { line: number, addresses, counts, named: vec![] });
            }
            // The first, before any stack, is the header's own.
            (Part::Stacks, Line::Total(counts)) => match &mut self.row {
                Some(row) => _ = row.counts.get_or_insert(counts),
                None => _ = self.promised.get_or_insert(counts),
            },
            (Part::Stacks, Line::GoFrame(address, frame)) => {
                let Some(row) = &mut self.row else { return Ok(false) };
                row.named.push(self.reading.tables.intern_place(
                    Some(address),
                    None,
                    frame.into_iter().collect(),
                )?);
                limits::DEPTH.check(row.named.len())?;
            }
            (Part::Stacks, Line::MapsStart) => self.part = Part::Maps,
            (Part::Stacks, Line::GoStatistics) => self.part = Part::After,
            (Part::After, Line::GoStacks(bytes)) => _ = self.goroutine_stacks.get_or_insert(bytes),
            (Part::Stacks, Line::Thread | Line::Comment | Line::GoStacks(_)) | (Part::After, _) => {
            }
            // A path that is cut short would pass for another file's.
            (Part::Maps, _) if may_be_cut && self.maps.is_cut() => {}
            (Part::Maps, _) => return self.maps.take(text.trim()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn take_symbol(&mut self, text: &str) -> Result<bool> {
        if let Some(path) = text.strip_prefix("binary=") {
            path.clone_into(&mut self.reading.about.command);
        } else if let Some((address, frames)) = line::symbol(text) {
            self.symbol_bytes += text.len();
            limits::NAME_BYTES.check(self.symbol_bytes)?;
            self.symbols.insert(address, frames);
            limits::FRAMES.check(self.symbols.len())?;
        }
        Ok(true)
    }

    fn end_row(&mut self) -> Result<()> {
        let (Some(row), Some(sampling)) = (self.row.take(), self.sampling) else { return Ok(()) };
        let Some(counts) = row.counts else {
            let message = format!("the stack on line {} has no sizes, so it is left out", row.line);
            self.reading.warnings.damage("counts", message);
            return Ok(());
        };
        // jeprof lists an address differently where it is the first of its stack.
        let is_first = |position: usize| position == 0 && !self.symbols.is_empty();
        let addresses = row
            .addresses
            .iter()
            .enumerate()
            .map(|(position, &address)| RawCall::Address(address, is_first(position)));
        let added = match row.named.is_empty() {
            true => self.stacks.add(addresses, counts, sampling),
            false => {
                self.stacks.add(row.named.iter().copied().map(RawCall::Named), counts, sampling)
            }
        };
        added.map_err(|error| error.at(row.line))
    }

    fn location(&mut self, return_address: u64, is_innermost: bool) -> Result<LocationId> {
        let address = return_address.saturating_sub(1);
        // jeprof lists each stack's first address as it is, and the others less one.
        let listed =
            if is_innermost { [return_address, address] } else { [address, return_address] };
        let frames = listed.iter().find_map(|address| self.symbols.get(address)).cloned();
        self.reading.tables.intern_place(
            Some(address),
            self.maps.module_at(address),
            frames.unwrap_or_default(),
        )
    }

    fn finish(mut self, options: &ReadOptions) -> Result<Reading> {
        let sampling = self.sampling.ok_or_else(|| {
            Error::no_data(
                "there are symbols here, but no heap dump as text after them; pass the dump itself",
            )
        })?;
        self.end_row()?;
        self.maps.sort();
        if self.check_header(sampling, options)? {
            self.check_map(sampling);
        }
        let (is_go, stacks) = (self.stacks.has_names, std::mem::take(&mut self.stacks));
        let location = |&call: &RawCall| match call {
            RawCall::Named(location) => Ok(Some(location)),
            RawCall::Address(..) if is_go => Ok(None),
            RawCall::Address(address, is_first) => self.location(address, is_first).map(Some),
        };
        let locations = stacks.calls.iter().map(location).collect::<Result<Vec<_>>>()?;
        let tallies = stacks.finish(&locations, &mut self.reading.tables)?;
        let metrics = [
            ("inuse_space", Unit::Bytes, sampling.meaning),
            ("inuse_objects", Unit::Blocks, sampling.meaning),
            ("alloc_space", Unit::Bytes, "allocated in all"),
            ("alloc_objects", Unit::Blocks, "allocated in all"),
        ];
        let count = if sampling.has_totals && tallies[2].total > 0 { 4 } else { 2 };
        for ((name, unit, meaning), tally) in metrics.into_iter().zip(tallies).take(count) {
            self.reading
                .metrics
                .push(Measured::whole_run(Metric::new(name, unit, meaning), tally)?);
        }
        let (about, heap) = (&mut self.reading.about, self.reading.metrics[0].metric.total);
        if let Some(bytes) =
            self.goroutine_stacks.filter(|&bytes| bytes > heap.max(LEAST_GOROUTINE_STACKS))
        {
            let advice =
                Advice::from("a goroutine profile shows how many there are, and where they wait");
            about.caveats.push(Warning::from(Topic::GoroutineStacks { bytes }).advise(advice));
        }
        if let Some(executable) = self.maps.executable().filter(|_| about.command.is_empty()) {
            about.command = executable.path.to_string();
        }
        about.frame_source = if is_go { FrameSource::Text } else { FrameSource::Addresses };
        (about.has_allocator_frames, about.remedies) = (true, remedy::of_dump);
        about.sample_period = Some(sampling.period).filter(|&period| period > 1);
        about.depth_limit =
            if is_go { Some(DepthLimit::Go) } else { sampling.depth.map(DepthLimit::Recorded) };
        about.origin = Some(self.maps.origin());
        Ok(self.reading)
    }

    /// Puts what the header counts and no stack has under `[not listed]`. True if the metric that was
    /// asked for lacks nothing.
    fn check_header(&mut self, sampling: Sampling, options: &ReadOptions) -> Result<bool> {
        let Some(promised) = self.promised else { return Ok(true) };
        let (written, scaled) = (self.stacks.written, self.stacks.scaled());
        let (is_jemalloc, has_end) =
            (self.reading.about.format == InputFormat::Jemalloc, self.part != Part::Stacks);
        let not_listed = |totals: Totals| match is_jemalloc {
            true => totals.not_listed_by_jemalloc(sampling, has_end),
            false => totals.not_listed(sampling),
        };
        let live = not_listed(Totals {
            promised: promised.live,
            written: written.live,
            scaled: scaled.live,
        })?;
        let ever = not_listed(Totals {
            promised: promised.ever,
            written: written.ever,
            scaled: scaled.ever,
        })?;
        // With no live sample among the lost ones, nothing says that the header is of these stacks.
        let is_ever_counted = sampling.period == 0 || live.bytes > 0;
        self.stacks.add_not_listed(Counts {
            live,
            ever: if is_ever_counted { ever } else { Amount::default() },
        })?;

        let wants_ever = options.metric.as_ref().is_some_and(|name| name.starts_with("alloc"));
        let bytes = if wants_ever { ever.bytes } else { live.bytes };
        if bytes == 0 {
            return Ok(true);
        }
        let cause = match (has_end, sampling.is_capped) {
            (false, _) => "the dump is cut short",
            (true, true) => "gperftools leaves out the smallest stacks once a dump reaches 1 MiB",
            (true, false) => "the dump lacks some of its stacks",
        };
        let size = format!(
            "{}{}",
            if sampling.period > 0 { "about " } else { "" },
            Unit::Bytes.format(bytes)
        );
        let fate =
            if wants_ever && !is_ever_counted { "left out" } else { "shown as [not listed]" };
        self.reading.warnings.damage(
            "not listed",
            format!("{cause}: its header counts {size} that no stack has, which is {fate}"),
        );
        Ok(false)
    }

    /// The map comes last, so a dump without one may have lost stacks too.
    fn check_map(&mut self, sampling: Sampling) {
        if self.maps.is_cut() || (self.part == Part::Maps && self.maps.is_empty()) {
            let message = "the dump's memory map is cut short, so some addresses may lack names; its stacks are whole";
            self.reading.warnings.push(Warning::caution("maps", message));
        }
        let has_names = !self.symbols.is_empty() || self.stacks.has_names;
        if self.part == Part::Stacks && !has_names && sampling.has_map {
            let message = "the dump has no memory map, so its addresses cannot be named. On Linux that means that it is cut short";
            self.reading.warnings.push(Warning::caution("maps", message));
        }
    }
}
