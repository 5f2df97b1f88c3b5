//! The lines of the input, mended if they need it.

use std::{
    io::{self, Read},
    sync::atomic::Ordering,
};

use super::{
    Mender, PlainFile, Source,
    indented::{Survey, find_unindented},
};
use crate::{Result, limits, text::decode};

/// A pipe is locked while it is read, so larger reads only keep its writer waiting.
const STREAM_READ_BYTES: usize = 64 << 10;
/// Below this, starting threads costs more than it saves.
const SURVEYED_BYTES: u64 = 8 << 20;

pub(crate) struct Lines<'a> {
    source: Source<'a>,
    survey: Option<Survey>,
    /// `buffer[start..end]` is unread, and `buffer[end]` would be the byte at `end_offset`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    end_offset: u64,
    mender: Mender,
    mending: bool,
    text: String,
    text_offset: u64,
    number: u64,
    terminated: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self {
            source,
            survey: None,
            buffer: vec![],
            start: 0,
            end: 0,
            end_offset: 0,
            mender: Mender::default(),
            mending: false,
            text: String::new(),
            text_offset: 0,
            number: 0,
            terminated: true,
        }
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        self.text.clear();
        self.text_offset = self.offset();
        if !self.mending {
            let Some(line) = self.next_raw()? else { return Ok(false) };
            self.text.push_str(&decode(&self.buffer[line]));
            return Ok(true);
        }
        loop {
            let Some(line) = self.next_raw()? else {
                self.terminated &= !self.mender.is_mid_line();
                return Ok(self.mender.flush(&mut self.text));
            };
            if self
                .mender
                .push(&self.buffer[line], &mut self.text)
                .map_err(|error| error.at(self.number))?
            {
                return Ok(true);
            }
        }
    }

    /// The current line, without its end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The current line's number, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the current line ended in a newline. If not, it is the last, and may be cut.
    pub fn terminated(&self) -> bool {
        self.terminated
    }

    /// Whether compressed data ended early.
    pub fn source_was_cut(&self) -> bool {
        matches!(&self.source, Source::Stream { cut, .. } if cut.load(Ordering::Relaxed))
    }

    /// The file, and the current line's place in it, if the lines are just as the file has them.
    pub fn place(&self) -> Option<(&PlainFile, std::ops::Range<u64>)> {
        match &self.source {
            Source::File(file, _) if !self.mending => Some((file, self.text_offset..self.offset())),
            _ => None,
        }
    }

    /// Sets how lines are mended, and whether that starts now or waits for [`Self::start_mending`].
    pub fn set_mender(&mut self, mender: Mender, mending: bool) {
        (self.mender, self.mending) = (mender, mending);
    }

    /// Mends the current line and all later ones. Input that began clean comes here when a
    /// reader meets a line that it does not know. False if nothing changes.
    pub fn start_mending(&mut self) -> Result<bool> {
        if std::mem::replace(&mut self.mending, true) {
            return Ok(false);
        }
        let line = std::mem::take(&mut self.text);
        self.mender.push(line.as_bytes(), &mut self.text)
    }

    /// Up to `size` unread bytes, in whole lines where there are any, and whether more follow.
    pub fn peek(&mut self, size: usize) -> Result<(&[u8], bool)> {
        while self.end - self.start <= size && self.fill()? {}
        let unread = &self.buffer[self.start..self.end];
        Ok(match unread.len() > size {
            true => (
                &unread[..memchr::memrchr(b'\n', &unread[..size]).map_or(size, |end| end + 1)],
                true,
            ),
            false => (unread, false),
        })
    }

    /// Passes over the indented lines that come next, at the speed of reading. Their bytes go to
    /// `keep`, unless [`Self::place`] tells where they are.
    pub fn pass_indented(&mut self, mut keep: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        if self.mending
            || (self.start == self.end && !self.fill()?)
            || self.buffer[self.start] != b' '
        {
            return Ok(());
        }
        if let (Source::File(file, progress), None) = (&self.source, &self.survey)
            && file.len >= SURVEYED_BYTES
        {
            self.survey = Some(Survey::of(file, progress)?);
        }
        loop {
            let unread = &self.buffer[self.start..self.end];
            let (newlines, found) = find_unindented(unread);
            // A final newline waits for the byte after it.
            let waits = unread.ends_with(b"\n");
            let passed = found.unwrap_or(unread.len() - usize::from(waits));
            keep(&unread[..passed])?;
            self.number += newlines;
            self.start += passed;
            if found.is_some() {
                return Ok(());
            }
            if let (Some(survey), false) = (&self.survey, waits) {
                let (bytes, newlines) = survey.indented_from(self.end_offset);
                self.end_offset += bytes;
                self.number += newlines;
            }
            if !self.fill()? {
                keep(&self.buffer[self.start..self.end])?;
                self.start = self.end;
                self.number += 1;
                self.terminated = waits;
                return Ok(());
            }
        }
    }

    fn offset(&self) -> u64 {
        self.end_offset - (self.end - self.start) as u64
    }

    fn next_raw(&mut self) -> Result<Option<std::ops::Range<usize>>> {
        let mut searched = 0;
        loop {
            let newline = memchr::memchr(b'\n', &self.buffer[self.start + searched..self.end]);
            searched = newline.map_or(self.end - self.start, |position| searched + position);
            limits::LINE_BYTES.check(searched).map_err(|error| error.at(self.number + 1))?;
            if newline.is_none() && self.fill()? {
                continue;
            }
            if newline.is_none() && searched == 0 {
                return Ok(None);
            }
            let line = self.start..self.start + searched;
            self.terminated = newline.is_some();
            self.start = line.end + usize::from(self.terminated);
            self.number += 1;
            return Ok(Some(line));
        }
    }

    /// Reads more after what is unread. False at the end of the input.
    fn fill(&mut self) -> io::Result<bool> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let size = match self.source {
            // Reads end on the survey's cell boundaries.
            Source::File(..) => Survey::CELL_BYTES,
            Source::Stream { .. } => STREAM_READ_BYTES,
        };
        if self.buffer.len() < self.end + size {
            self.buffer.resize(self.end + size, 0);
        }
        let space = &mut self.buffer[self.end..][..size];
        let count = match &mut self.source {
            Source::File(file, progress) => {
                let count = file.read_at(self.end_offset, space)?;
                progress.add(if self.survey.is_none() { count } else { 0 });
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
