//! The header of one snapshot in a raw file.

use super::line::Field;
use crate::{Error, Result, Snapshot, message::Warnings, profile::Time, text::parse_count};

/// As far as it has been read. A field is `None` until its line has come, or if that is unreadable.
pub(super) struct Header {
    pub line: u64,
    number: Option<u64>,
    pub time: Option<Time>,
    heap: Option<u64>,
    overhead: Option<u64>,
    stacks: Option<u64>,
}

impl Header {
    pub fn new(line: u64, number: Option<u64>) -> Self {
        Self { line, number, time: None, heap: None, overhead: None, stacks: None }
    }

    pub fn set(&mut self, field: Field, value: &str) -> Result<()> {
        let size = match field {
            Field::Time => {
                self.time = Time::parse(value);
                return Ok(());
            }
            Field::Heap => &mut self.heap,
            Field::Overhead => &mut self.overhead,
            Field::Stacks => &mut self.stacks,
        };
        // A second value is the next snapshot's, whose number was lost; neither can be trusted.
        if size.is_some() {
            self.number = None;
        }
        *size = parse_count(value.as_bytes()).transpose()?;
        Ok(())
    }

    /// The snapshot, unless too little of it is known. `kind` is the value of `heap_tree=`.
    pub fn finish(
        &self,
        kind: &str,
        previous: Option<&Snapshot>,
        warnings: &mut Warnings,
    ) -> Result<Option<Snapshot>> {
        let (Some(number), Some(heap), "empty" | "detailed" | "peak") =
            (self.number, self.heap, kind)
        else {
            return Ok(None);
        };
        if self.time.is_none() || self.overhead.is_none() || self.stacks.is_none() {
            let message = format!(
                "line {}: the time, overhead or stack size of snapshot {number} is unreadable",
                self.line
            );
            warnings.damage("fields", message);
        }
        let time = self.time.or(previous.map(|snapshot| snapshot.time)).unwrap_or_default();
        let (overhead, stacks) = (self.overhead.unwrap_or(0), self.stacks.unwrap_or(0));
        heap.checked_add(overhead)
            .and_then(|sum| sum.checked_add(stacks))
            .ok_or_else(Error::overflow)?;
        let marked_peak = kind == "peak";
        Ok(Some(Snapshot {
            number,
            time,
            heap,
            overhead,
            stacks,
            marked_peak,
            ..Snapshot::default()
        }))
    }
}

/// Whether the text has a `time_unit:` that belongs to the command before it. A paste may have lost
/// that line, and an argument may hold one, though the true one has a `#` line after it.
pub(super) fn is_time_unit_ahead(text: &[u8], follows_one: bool) -> bool {
    let find = |words: &str| memchr::memmem::find(text, words.as_bytes());
    let first_line =
        text.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_next =
        find("time_unit: ").is_some_and(|unit| find("cmd: ").is_none_or(|command| unit < command));
    is_next && !(follows_one && first_line.contains(&b'#'))
}
