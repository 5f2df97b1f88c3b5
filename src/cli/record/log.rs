//! Valgrind's verbose log of one process: what it says of the run, and the lines worth passing on.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use heapflame::record::{Mapping, decode, mappings};

/// The start of a log tells it from the one that replaces it after an `exec`.
const HEAD_BYTES: u64 = 600;

/// The messages that only verbosity brings.
#[rustfmt::skip]
const ROUTINE: &[&str] = &[
    "Adding active redirection", "Ignoring duplicate redirection", "WARNING: new redirection conflicts",
    "embedded gdbserver", "xtree memory report", "Remote side has terminated connection", "Reset valgrind output to log",
    "could not unlink",
];

/// Each starts a paragraph of them. The signals are the ones that a person sends.
#[rustfmt::skip]
const ROUTINE_PARAGRAPHS: &[&str] = &[
    "Massif, a heap profiler", "TO CONTROL THIS PROCESS", "TO DEBUG THIS PROCESS",
    "Process terminating with default action of signal 1 ", "Process terminating with default action of signal 2 ",
    "Process terminating with default action of signal 13 ", "Process terminating with default action of signal 15 ",
];

/// Among its debugging lines, the warning about a system call that it does not know.
const WARNINGS: &[&str] =
    &["WARNING", "You may be able", "Read the file", "Nevertheless", "it at http"];

#[derive(Default)]
pub struct Log {
    head: Vec<u8>,
    /// The bytes of whole lines that have been taken.
    offset: u64,
    pub parent: Option<u32>,
    /// From `.valgrindrc` and `VALGRIND_OPTS` too, in the order in which they apply.
    options: Vec<String>,
    pub mappings: Vec<Mapping>,
    /// The paths of what was loaded, the executable first. A fork's log has only what came later.
    pub objects: Vec<String>,
    is_in_routine_paragraph: bool,
    /// Valgrind itself is failing, so all that follows matters.
    pub has_failed: bool,
    /// Valgrind could not open a file for its results.
    pub could_not_write: bool,
}

impl Log {
    /// Takes the lines that are new, and passes Valgrind's warnings on, or with `is_verbose` everything.
    /// If the process has replaced itself with another program, this gives the log of the one before.
    pub fn follow(&mut self, path: &Path, is_verbose: bool) -> io::Result<Option<Self>> {
        let (mut file, mut head, mut text) = (File::open(path)?, vec![], vec![]);
        (&file).take(HEAD_BYTES).read_to_end(&mut head)?;
        let replaced = (!head.starts_with(&self.head)).then(|| std::mem::take(self));
        self.head = head;
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_to_end(&mut text)?;
        for line in
            text.split_inclusive(|&byte| byte == b'\n').take_while(|line| line.ends_with(b"\n"))
        {
            self.offset += line.len() as u64;
            if self.take(decode(line).trim_end_matches('\n')) || is_verbose {
                let _ = io::stderr().write_all(line);
            }
        }
        Ok(replaced)
    }

    /// True if a quiet Valgrind would have printed the line too.
    fn take(&mut self, line: &str) -> bool {
        let starts_with_any =
            |text: &str, starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
        let after = |mark: &str| Some(line.strip_prefix(mark)?.split_once(mark)?.1.trim_start());
        if let Some(text) = after("==") {
            if let Some(pid) = text.strip_prefix("Parent PID: ") {
                self.parent = pid.parse().ok();
            }
            self.has_failed |= text.starts_with("valgrind: fatal error");
            self.could_not_write |= text.contains("open") && text.contains("output file");
            self.is_in_routine_paragraph |= starts_with_any(text, ROUTINE_PARAGRAPHS);
            self.is_in_routine_paragraph &= !text.is_empty();
            !text.is_empty() && !self.is_in_routine_paragraph && !starts_with_any(text, ROUTINE)
        } else if let Some(text) = after("--") {
            self.take_debugging(text);
            self.has_failed
                || starts_with_any(text, WARNINGS)
                || text.starts_with("VALGRIND INTERNAL ERROR")
        } else {
            self.has_failed |= starts_with_any(line, &["valgrind:", "Massif:", "vex"]);
            self.has_failed || line.starts_with("**")
        }
    }

    fn take_debugging(&mut self, text: &str) {
        let number = |text: &str| u64::from_str_radix(text.trim().strip_prefix("0x")?, 16).ok();
        if text.starts_with("--") && self.objects.is_empty() {
            self.options.push(text.to_owned());
        } else if let Some(path) = text.strip_prefix("Reading syms from ") {
            self.objects.push(path.to_owned());
        } else if let Some((linked, loaded)) =
            text.strip_prefix("svma ").and_then(|rest| rest.split_once(", avma "))
            && let (Some(linked), Some(loaded), Some(path)) =
                (number(linked), number(loaded), self.objects.last())
            && !is_valgrinds(path)
        {
            // Now, since the file may be rebuilt while the program runs.
            self.mappings.extend(mappings(path, loaded.wrapping_sub(linked)).unwrap_or_default());
        }
    }

    /// Whether the last of Valgrind's options with this name, such as `--stacks=`, says yes.
    pub fn is_set(&self, name: &str) -> bool {
        self.options.iter().rev().find_map(|option| option.strip_prefix(name)) == Some("yes")
    }

    /// Whether it is the log of a program from its start, and not of a fork.
    pub fn has_start(&self) -> bool {
        self.objects.iter().any(|path| is_valgrinds(path) && !path.contains("/vgpreload_"))
    }

    /// Valgrind's `malloc` is a library, which only the dynamic linker loads.
    pub fn is_static(&self) -> bool {
        self.has_start() && self.objects.iter().filter(|path| !is_valgrinds(path)).count() == 1
    }
}

fn is_valgrinds(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.starts_with("vgpreload_") || (name.starts_with("massif-") && path.contains("valgrind"))
}
