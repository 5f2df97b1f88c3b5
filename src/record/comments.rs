//! The comments that `record` adds to Massif's file. This is a stored format: see `docs/recording.md`.

use std::{
    fmt::Write as _,
    io::{self, BufRead, Write},
    ops::Range,
};

use super::exit_tree::ExitNode;
use crate::printable;

const VERSION: u32 = 1;

/// Where one segment of code was loaded.
#[derive(Clone, PartialEq, Eq)]
pub struct Mapping {
    addresses: Range<u64>,
    offset: u64,
    /// In hexadecimal, or `-` if there is none.
    build_id: String,
    pub path: String,
}

impl Mapping {
    /// As when a library is loaded where another was unloaded.
    pub fn collides_with(&self, other: &Self) -> bool {
        self != other
            && self.addresses.start < other.addresses.end
            && other.addresses.start < self.addresses.end
    }
}

/// The code of an ELF file that was loaded `bias` bytes from where it was linked.
#[cfg(feature = "symbols")]
pub fn mappings(path: &str, bias: u64) -> Option<Vec<Mapping>> {
    let file = crate::binary::Elf::open(path.as_ref()).ok()?;
    let mapping = |segment: &crate::binary::CodeSegment| {
        let Range { start, end } = segment.addresses;
        let loaded = start.wrapping_add(bias);
        Mapping {
            addresses: loaded..loaded.saturating_add(end - start),
            offset: segment.offset,
            build_id: file.build_id.as_deref().map_or("-".to_owned(), crate::text::hex),
            path: path.to_owned(),
        }
    };
    Some(file.code.iter().map(mapping).collect())
}

#[cfg(not(feature = "symbols"))]
pub fn mappings(_: &str, _: u64) -> Option<Vec<Mapping>> {
    None
}

#[derive(Default)]
pub struct Comments {
    pub options: String,
    pub is_static: bool,
    pub signal: Option<i32>,
    /// The seconds into the run, and whether it was then killed.
    pub checkpoint: Option<(u64, bool)>,
    /// The bytes outside malloc, and a word for the likely cause.
    pub outside: Option<(u64, &'static str)>,
    /// The peak of a fork whose heap was far larger than this process's.
    pub larger_fork: Option<u64>,
    pub mappings: Vec<Mapping>,
    pub exit_tree: Vec<ExitNode>,
    pub has_lost_exit_tree: bool,
}

impl Comments {
    /// Copies Massif's file, with the comments between its header and its first snapshot.
    pub fn insert(&self, mut massif: impl BufRead, out: &mut impl Write) -> io::Result<()> {
        let mut line = vec![];
        while massif.read_until(b'\n', &mut line)? > 0 {
            out.write_all(&line)?;
            // The command comes before it, and an argument may hold any line.
            if line.starts_with(b"time_unit: ") && massif.fill_buf()?.starts_with(b"#") {
                break;
            }
            line.clear();
        }
        out.write_all(self.text().as_bytes())?;
        io::copy(&mut massif, out).map(drop)
    }

    fn text(&self) -> String {
        let mut text = String::new();
        let mut add =
            |line: String| _ = writeln!(text, "#heapflame {}", printable(line.trim_end()));
        add(format!("format {VERSION}"));
        if !self.options.is_empty() {
            add(format!("options {}", self.options));
        }
        if self.is_static {
            add("static".to_owned());
        }
        if let Some(signal) = self.signal {
            add(format!("signal {signal}"));
        }
        if let Some((seconds, was_killed)) = self.checkpoint {
            add(format!("checkpoint {seconds} {}", if was_killed { "killed" } else { "running" }));
        }
        if let Some((bytes, cause)) = self.outside {
            add(format!("outside {bytes} {cause}"));
        }
        if let Some(bytes) = self.larger_fork {
            add(format!("fork {bytes}"));
        }
        for Mapping { addresses: Range { start, end }, offset, build_id, path } in &self.mappings {
            add(format!("module {start:x} {end:x} {offset:x} {build_id} {path}"));
        }
        if self.has_lost_exit_tree {
            add("exit-lost".to_owned());
        }
        for ExitNode { depth, bytes, label } in &self.exit_tree {
            add(format!("exit {depth} {bytes} {label}"));
        }
        text
    }
}
