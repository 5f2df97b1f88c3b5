//! The input's bytes, decompressed and buffered. A binary format is read from here.

use std::{
    io::{self, BufRead, Read},
    sync::atomic::Ordering,
};

use super::{
    PlainFile, Source,
    indented::{IndentMap, find_unindented},
};
use crate::Result;

/// A pipe is locked while it is read, so larger reads only keep its writer waiting.
const STREAM_READ_BYTES: usize = 64 << 10;
/// Below this, starting threads costs more than it saves.
const MAPPED_BYTES: u64 = 8 << 20;

pub(crate) struct Bytes<'a> {
    source: Source<'a>,
    /// Made when indented lines are first passed over in a large file.
    indent_map: Option<IndentMap>,
    /// `buffer[start..end]` has been read from the source, and not yet consumed.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The place in the input of the byte that would come at `buffer[end]`.
    end_offset: u64,
}

/// What [`Bytes::pass_indented`] went over.
pub(super) struct Passed {
    pub lines: u64,
    /// Whether the last of them ended in a newline.
    pub terminated: bool,
}

impl<'a> Bytes<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { source, indent_map: None, buffer: vec![], start: 0, end: 0, end_offset: 0 }
    }

    /// Whether compressed data ended early.
    pub fn was_cut(&self) -> bool {
        matches!(&self.source, Source::Stream { cut, .. } if cut.load(Ordering::Relaxed))
    }

    /// The bytes that come next: more than `size` of them, unless the input ends first.
    pub fn peek(&mut self, size: usize) -> Result<&[u8]> {
        while self.unread().len() <= size && self.fill()? {}
        Ok(self.unread())
    }

    pub(super) fn file(&self) -> Option<&PlainFile> {
        match &self.source {
            Source::File(file, _) => Some(file),
            Source::Stream { .. } => None,
        }
    }

    /// The place in the input of the first unread byte.
    pub(super) fn offset(&self) -> u64 {
        self.end_offset - self.unread().len() as u64
    }

    pub(super) fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Consumes `count` unread bytes, and gives them.
    pub(super) fn split_off(&mut self, count: usize) -> &[u8] {
        self.start += count;
        &self.buffer[self.start - count..self.start]
    }

    /// Passes over the indented lines that come next, if any do. `keep` gets their bytes, except
    /// in a file, where most are never read.
    pub(super) fn pass_indented(
        &mut self,
        mut keep: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<Option<Passed>> {
        if self.fill_buf()?.first() != Some(&b' ') {
            return Ok(None);
        }
        if let (Source::File(file, progress), None) = (&self.source, &self.indent_map)
            && file.len >= MAPPED_BYTES
        {
            self.indent_map = Some(IndentMap::of(file, progress)?);
        }
        let mut lines = 0;
        loop {
            let unread = self.unread();
            let (newlines, found) = find_unindented(unread);
            // A final newline waits for the byte after it.
            let waits = unread.ends_with(b"\n");
            let passed = found.unwrap_or(unread.len() - usize::from(waits));
            keep(self.split_off(passed))?;
            lines += newlines;
            if found.is_some() {
                return Ok(Some(Passed { lines, terminated: true }));
            }
            if let (Some(map), false) = (&self.indent_map, waits) {
                let (bytes, newlines) = map.indented_from(self.end_offset);
                self.end_offset += bytes;
                lines += newlines;
            }
            if !self.fill()? {
                keep(self.split_off(self.end - self.start))?;
                return Ok(Some(Passed { lines: lines + 1, terminated: waits }));
            }
        }
    }

    /// Reads more after what is unread. False at the end of the input.
    pub(super) fn fill(&mut self) -> io::Result<bool> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let size = match self.source {
            // Reads end on the indent map's cell boundaries.
            Source::File(..) => IndentMap::CELL_BYTES,
            Source::Stream { .. } => STREAM_READ_BYTES,
        };
        if self.buffer.len() < self.end + size {
            self.buffer.resize(self.end + size, 0);
        }
        let space = &mut self.buffer[self.end..][..size];
        let count = match &mut self.source {
            Source::File(file, progress) => {
                let count = file.read_at(self.end_offset, space)?;
                progress.add(if self.indent_map.is_none() { count } else { 0 });
                count
            }
            Source::Stream { text, .. } => loop {
                match text.read(space) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    count => break count?,
                }
            },
        };
        self.end += count;
        self.end_offset += count as u64;
        Ok(count > 0)
    }
}

impl Read for Bytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Bytes<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            self.fill()?;
        }
        Ok(self.unread())
    }

    fn consume(&mut self, count: usize) {
        self.start += count;
    }
}
