//! The comments that `record` adds to Massif's file. This is a stored format: see `docs/recording.md`.

use std::{
    collections::BTreeSet,
    fmt::Write as _,
    io::{self, BufRead, Write},
};

use super::{
    exit_tree::ExitNode,
    mapping::{Mapping, overlapped},
};
use crate::{
    printable,
    profile::{Crate, STORED_PREFIX, STORED_VERSION},
    text::hex,
};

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
    pub crates: Vec<Crate>,
    pub mappings: Vec<Mapping>,
    /// The lines that hold what was taken from the binaries.
    pub names: Vec<String>,
    /// Whether it is known that no stack passes through addresses that several libraries had in turn.
    pub is_overlap_harmless: bool,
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
            |line: String| _ = writeln!(text, "{STORED_PREFIX}{}", printable(line.trim_end()));
        add(format!("format {STORED_VERSION}"));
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
        for Crate { name, folder, is_own } in &self.crates {
            add(format!("crate {} {name} {folder}", if *is_own { "own" } else { "dependency" }));
        }
        let overlapped = overlapped(&self.mappings);
        for Mapping(module) in &self.mappings {
            let Some(addresses) = module.range.as_ref().filter(|_| !overlapped.contains(module))
            else {
                continue;
            };
            let (start, end, offset) = (addresses.start, addresses.end, module.offset);
            let build_id = module.build_id.as_deref().map_or("-".to_owned(), hex);
            add(format!("module {start:x} {end:x} {offset:x} {build_id} {}", module.path));
        }
        if !self.is_overlap_harmless {
            let paths: BTreeSet<&str> = overlapped.iter().map(|module| &*module.path).collect();
            paths.iter().for_each(|path| add(format!("overlapped {path}")));
        }
        self.names.iter().cloned().for_each(&mut add);
        if self.has_lost_exit_tree {
            add("exit-lost".to_owned());
        }
        for ExitNode { depth, bytes, label, blocks } in &self.exit_tree {
            add(format!("exit {depth} {bytes} {label}"));
            blocks.iter().for_each(|blocks| add(format!("exit-blocks {blocks}")));
        }
        text
    }
}
