//! heaptrack's interpreted recordings, of file versions 2 and 3.
//!
//! One letter starts each line, and every number is hexadecimal. Nearly all lines are one allocation
//! or one free, so they are replayed as they go by and never kept. The clock ticks every 10 ms, and
//! the file does not say when between two ticks an event came.

mod calls;
mod replay;

use std::{io::BufRead, sync::Arc};

use calls::{Calls, Tree};
use replay::{Blocks, Replay};

use super::{
    ReadOptions,
    reader::{Measured, Reader, Reading, Syntax},
    remedy,
};
use crate::{
    Error, ErrorKind, InputFormat, Metric, Result, Snapshot, Unit, Warning,
    input::Bytes,
    message::{Advice, Topic, Warnings, limits},
    profile::{DepthLimit, FrameSource, Series, TimeUnit, TreeSlot, TreeState},
    text::{decode, excerpt, parse_hex},
};

/// heaptrack keeps 64 frames, of which the first two are its own.
const DEPTH: usize = 62;

/// heaptrack keeps 4 KiB of the arguments.
const MOST_COMMAND_BYTES: usize = 8 << 10;

pub(super) const READER: Reader =
    Reader { formats: &[InputFormat::Heaptrack], syntax: Syntax::Binary { is_start, read } };

fn is_start(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n');
    let versions = lines.next().and_then(|line| line.strip_prefix(b"v ")).and_then(numbers);
    let is_record = |line: &[u8]| matches!(line, [] | [_] | [_, b' ', ..]);
    versions.is_some_and(|versions| versions.len() == 2)
        && lines.next().map(<[u8]>::trim_ascii_end).is_some_and(is_record)
}

fn number(digits: &[u8]) -> Option<u64> {
    parse_hex(str::from_utf8(digits).ok()?)
}

fn numbers(text: &[u8]) -> Option<Vec<u64>> {
    text.trim_ascii_end().split(|&byte| byte == b' ').map(number).collect()
}

/// An argument may hold newlines, so the command goes on until the `I` line that follows it.
fn command_end(text: &[u8]) -> Option<usize> {
    let text = &text[..text.len().min(MOST_COMMAND_BYTES)];
    memchr::memmem::find_iter(text, b"\nI ").find(|&at| {
        let fields = text[at + 3..].split(|&byte| byte == b'\n').next().and_then(numbers);
        fields.is_some_and(|fields| fields.len() == 2)
    })
}

/// The kind of the `+ KIND` or `- KIND` line that starts the text, and the line's length.
#[inline]
fn event(text: &[u8]) -> Option<(usize, usize)> {
    let (mut kind, line) = (0, text.first_chunk::<10>()?);
    for (at, &byte) in line.iter().enumerate().skip(2) {
        match DIGITS[usize::from(byte)] {
            digit @ ..16 => kind = kind << 4 | usize::from(digit),
            _ => return (byte == b'\n' && at > 2 && line[1] == b' ').then_some((kind, at + 1)),
        }
    }
    None
}

/// Each byte's value as a digit, or more than any.
static DIGITS: [u8; 256] = {
    let (mut table, mut value) = ([u8::MAX; 256], 0);
    while value < 16 {
        table[b"0123456789abcdef"[value] as usize] = value as u8;
        value += 1;
    }
    table
};

struct Parser {
    calls: Calls,
    replay: Replay,
    line: u64,
    tool_version: u64,
    file_version: u64,
    page_bytes: u64,
    command: String,
    has_trailer: bool,
    warnings: Warnings,
}

fn read(bytes: &mut Bytes<'_>, options: &ReadOptions) -> Result<Reading> {
    let mut parser = Parser {
        calls: Calls::default(),
        replay: Replay::new(options.keep.times()),
        line: 0,
        tool_version: 0,
        file_version: 0,
        page_bytes: 0,
        command: String::new(),
        has_trailer: false,
        warnings: Warnings::default(),
    };
    let mut unread = 0;
    loop {
        // The first look has to take in the whole command.
        let text =
            bytes.peek(if parser.line == 0 { unread.max(MOST_COMMAND_BYTES) } else { unread })?;
        if text.len() == unread {
            break;
        }
        let taken = parser.take_lines(text).map_err(|error| error.at(parser.line))?;
        unread = text.len() - taken;
        limits::LINE_BYTES.check(unread).map_err(|error| error.at(parser.line + 1))?;
        bytes.consume(taken);
    }
    if !parser.has_trailer && !bytes.peek(unread)?.starts_with(b"# ips:") {
        let message =
            "the recording ends early, as when the run is killed; what came before the end is used";
        parser.warnings.damage("cut", message);
    }
    parser.finish(options)
}

impl Parser {
    /// Takes the whole lines, and says how many bytes they had.
    fn take_lines(&mut self, text: &[u8]) -> Result<usize> {
        let mut rest = text;
        while let Some(&letter) = rest.first() {
            if matches!(letter, b'+' | b'-')
                && let Some((kind, length)) = event(rest)
            {
                self.line += 1;
                self.replay.take_event(letter == b'+', kind)?;
                rest = &rest[length..];
                continue;
            }
            let Some(end) = memchr::memchr(b'\n', rest) else { break };
            let end = if letter == b'X' && self.command.is_empty() {
                command_end(rest).unwrap_or(end)
            } else {
                end
            };
            self.line += 1;
            self.take_line(rest[..end].trim_ascii_end())?;
            self.line += memchr::memchr_iter(b'\n', &rest[..end]).count() as u64;
            rest = &rest[end + 1..];
        }
        Ok(text.len() - rest.len())
    }

    fn take_line(&mut self, line: &[u8]) -> Result<()> {
        let (letter, rest) = match *line {
            [letter, b' ', ref rest @ ..] => (letter, rest),
            [letter @ (b's' | b'X')] => (letter, &[][..]),
            [b'A'] => (b'A', &[][..]),
            [] | [b'#', ..] => return Ok(()),
            _ => return Err(unreadable(line)),
        };
        match letter {
            b's' if self.file_version >= 3 => {
                self.calls.add_string(rest.splitn(2, |&byte| byte == b' ').nth(1).unwrap_or_default())?
            }
            b's' => self.calls.add_string(rest)?,
            b'X' => self.command = decode(rest).into_owned(),
            b'#' => self.has_trailer |= rest.starts_with(b"ips:"),
            b'S' => {}
            b'A' => self.warnings.note("attached", "heaptrack was attached to a running process, so what that had allocated before is not counted"),
            b'x' | b'm' => {
                let message = "this is a raw heaptrack recording, which has no names yet. On the machine that made it, run \
                    `zstd -dcf FILE | /usr/lib/heaptrack/libexec/heaptrack_interpret > heaptrack.txt`, or with a recent \
                    heaptrack `heaptrack --interpret FILE`, and pass the result";
                return Err(Error::new(ErrorKind::UnknownFormat, message));
            }
            _ => return self.take_numbers(letter, &numbers(rest).ok_or_else(|| unreadable(line))?, line),
        }
        Ok(())
    }

    fn take_numbers(&mut self, letter: u8, numbers: &[u64], line: &[u8]) -> Result<()> {
        match (letter, numbers) {
            (b'+' | b'-', &[kind]) => {
                self.replay.take_event(letter == b'+', kind.try_into().unwrap_or(usize::MAX))?
            }
            (b'i', &[address, module, ref frames @ ..]) => {
                // Before 1.3 it is the return address, and not the last byte of the call.
                let address = address.saturating_sub(u64::from(self.tool_version < 0x1_03_00));
                self.calls.add_address(address, module, frames)?
            }
            (b't', &[address, parent]) => self.calls.add_trace(address, parent)?,
            (b'a', &[size, trace]) => self.replay.add_kind(size, self.calls.trace(trace)?)?,
            (b'c', &[milliseconds]) => self.replay.tick(milliseconds),
            (b'R', &[pages]) => self.replay.set_resident(pages.saturating_mul(self.page_bytes)),
            (b'I', &[page_bytes, _]) => self.page_bytes = page_bytes,
            (b'v', &[tool, file @ 1..=3]) if self.line == 1 => {
                (self.tool_version, self.file_version) = (tool, file)
            }
            (b'v', &[_, version]) if self.line == 1 => {
                let message = format!(
                    "this heaptrack file is of version {version}; versions 2 and 3 are read"
                );
                return Err(Error::new(ErrorKind::UnknownFormat, message));
            }
            (b'v', _) => {
                return Err(Error::new(
                    ErrorKind::Malformed,
                    "a second recording starts here; pass each as a file of its own, or if a script ran the program, run heaptrack on the program itself",
                ));
            }
            _ => return Err(unreadable(line)),
        }
        Ok(())
    }

    fn finish(mut self, options: &ReadOptions) -> Result<Reading> {
        if self.replay.stray_frees > 0 {
            let message = format!(
                "{} frees have no allocation before them, and are left out",
                self.replay.stray_frees
            );
            self.warnings.damage("frees", message);
        }
        let mut reading =
            Reading { warnings: self.warnings, ..Reading::new(InputFormat::Heaptrack) };
        let (calls, run) = (Arc::new(self.calls), self.replay.finish());
        let slot = |blocks: Blocks, counts_bytes| {
            TreeSlot::Unparsed(Box::new(Tree {
                calls: calls.clone(),
                kinds: run.kinds.clone(),
                blocks,
                counts_bytes,
            }))
        };
        let mut live = Measured::new(Metric::new("live", Unit::Bytes, "of heap"));
        // Only its trees are used, so its snapshots keep their totals in bytes.
        let mut live_blocks = Measured::new(Metric::new("live-blocks", Unit::Blocks, "of heap"));
        for (snapshot, blocks) in run.snapshots {
            live_blocks.snapshots.push(snapshot);
            live_blocks.slots.push(slot(blocks.clone(), false));
            live.metric.total = live.metric.total.max(snapshot.heap);
            live.snapshots.push(snapshot);
            live.slots.push(slot(blocks, true));
        }
        reading.about.caveats.extend(resident_caveat(&live));
        reading.metrics.push(live);
        for (name, unit, meaning, blocks) in [
            ("at-exit", Unit::Bytes, "at exit", run.at_exit.clone()),
            ("allocated", Unit::Bytes, "allocated in all", run.allocated.clone()),
            ("allocated-blocks", Unit::Blocks, "allocated in all", run.allocated),
            ("temporary-blocks", Unit::Blocks, "freed at once", run.temporary),
            ("at-exit-blocks", Unit::Blocks, "at exit", run.at_exit),
        ] {
            let heap = blocks.weights(&run.kinds, unit == Unit::Bytes)?.1;
            let mut measured =
                Measured::new(Metric { total: heap, ..Metric::new(name, unit, meaning) });
            measured.snapshots.push(Snapshot {
                heap,
                tree: TreeState::Whole,
                undated: true,
                ..Snapshot::default()
            });
            measured.slots.push(slot(blocks, unit == Unit::Bytes));
            reading.metrics.push(measured);
        }
        // The last metric, `at-exit-blocks`, only goes with `at-exit`, and is not offered by itself.
        reading.unlisted = reading.metrics.pop().into_iter().chain([live_blocks]).collect();

        let about = &mut reading.about;
        about.time_unit = TimeUnit::Milliseconds;
        if options.metric.as_deref().is_none_or(|name| name == "live") {
            (about.series, about.moments) = (Series::Moments, run.moments);
        }
        (about.command, about.frame_source, about.has_allocator_frames) =
            (self.command, FrameSource::Profiler, true);
        (about.remedies, about.depth_limit) = (remedy::of_build, Some(DepthLimit::Recorded(DEPTH)));
        Ok(reading)
    }
}

/// Code, libraries and heaptrack itself take some tens of megabytes in any process.
fn resident_caveat(live: &Measured) -> Option<Warning> {
    let bytes = live.snapshots.iter().map(|snapshot| snapshot.resident).max()?;
    let heap = live.metric.total;
    let causes = "it may be in mapped files, threads' stacks or an allocator that heaptrack cannot see, \
             such as a built-in mimalloc; Valgrind's Massif sees those with --pages-as-heap=yes";
    (bytes / 4 >= heap && bytes - heap > 32 << 20)
        .then(|| Warning::from(Topic::Resident { bytes, heap }).advise(Advice::from(causes)))
}

fn unreadable(line: &[u8]) -> Error {
    Error::new(
        ErrorKind::Malformed,
        format!("`{}` is not a line of heaptrack's", excerpt(&decode(line), 60)),
    )
}
