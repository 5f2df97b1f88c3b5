//! The lines of the input, mended if they need it. A text format is read from here.

use std::ops::Range;

use super::{
    Aside, Bytes, Mender, OtherFormat, PlainFile,
    aside::{Asides, FindOtherFormat},
};
use crate::{Result, message::limits, text::decode};

pub(crate) struct Lines<'a> {
    /// Stands just after the current line.
    bytes: Bytes<'a>,
    mender: Mender,
    /// Whether lines go through the mender. Once set, it stays set.
    is_mending: bool,
    asides: Asides,
    current: Line,
    /// What is left of a line that was split, last first.
    pieces: Vec<String>,
}

#[derive(Default)]
struct Line {
    /// Without its end.
    text: String,
    /// Where it starts in the input.
    offset: u64,
    /// From 1, counting the input's own lines. 0 before the first.
    number: u64,
    /// Only the last line can lack its newline.
    lacks_newline: bool,
    /// Whether the reader has said that it is not part of the profile.
    is_aside: bool,
    /// Whether it is a piece of a longer line.
    is_split: bool,
}

impl<'a> Lines<'a> {
    pub fn new(bytes: Bytes<'a>) -> Self {
        Self {
            bytes,
            mender: Mender::default(),
            is_mending: false,
            asides: Asides::default(),
            current: Line::default(),
            pieces: vec![],
        }
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        if !self.current.is_aside && !self.current.text.trim_ascii_start().is_empty() {
            self.asides.pass_own_line();
        }
        self.current.is_aside = false;
        self.current.is_split = !self.pieces.is_empty();
        if let Some(piece) = self.pieces.pop() {
            self.current.text = piece;
            return Ok(true);
        }
        self.current.text.clear();
        self.current.offset = self.bytes.offset();
        while let Some(length) = self.find_line_end()? {
            let line = &mut self.current;
            let raw = &self.bytes.split_off(length + usize::from(!line.lacks_newline))[..length];
            line.number += 1;
            if !self.is_mending {
                line.text.push_str(&decode(raw));
                return Ok(true);
            }
            if self.mender.push(raw, &mut line.text).map_err(|error| error.at(line.number))? {
                return Ok(true);
            }
        }
        self.current.lacks_newline |= self.mender.is_mid_line();
        Ok(self.is_mending && self.mender.flush(&mut self.current.text))
    }

    /// The current line, without its end.
    pub fn text(&self) -> &str {
        &self.current.text
    }

    /// The current line's number, from 1.
    pub fn number(&self) -> u64 {
        self.current.number
    }

    /// Whether the current line ended in a newline. If not, it is the last, and may be cut.
    pub fn terminated(&self) -> bool {
        !self.current.lacks_newline || !self.pieces.is_empty()
    }

    /// Replaces the current line with the pieces that `split` makes of it. They share its number.
    pub fn split(&mut self, split: fn(&str) -> Vec<String>) -> Result<()> {
        self.start_mending()?;
        self.pieces.extend(split(&self.current.text).into_iter().rev());
        (self.current.text, self.current.is_split) = (self.pieces.pop().unwrap_or_default(), true);
        Ok(())
    }

    /// Whether something in front of the lines is being removed.
    pub fn has_margin(&self) -> bool {
        self.is_mending && self.mender.has_margin()
    }

    /// Whether the current line is such a piece.
    pub fn is_split(&self) -> bool {
        self.current.is_split
    }

    /// Says that the current line is not part of the profile, and learns what it is instead.
    pub fn set_aside(&mut self) -> Aside {
        self.current.is_aside = true;
        self.asides.take(&self.current.text, self.current.number)
    }

    /// Whether a code fence has closed the profile, for a reader that cannot tell its own lines.
    pub fn is_between_fences(&self) -> bool {
        self.asides.is_between_fences()
    }

    /// Has each aside from here on checked for the start of another profile.
    pub fn watch_for_other_formats(&mut self, find: FindOtherFormat) {
        self.asides.find_other_format = Some(find);
    }

    pub fn other_format(&self) -> Option<&OtherFormat> {
        self.asides.other_format.as_ref()
    }

    /// Whether compressed data ended early.
    pub fn was_cut(&self) -> bool {
        self.bytes.was_cut()
    }

    /// The file, and the current line's place in it, if the lines are just as the file has them.
    pub fn place(&self) -> Option<(&PlainFile, Range<u64>)> {
        let file = self.bytes.file().filter(|_| !self.is_mending)?;
        Some((file, self.current.offset..self.bytes.offset()))
    }

    /// Sets how lines are mended, and whether that starts now or waits for [`Self::start_mending`].
    pub fn set_mender(&mut self, mender: Mender, starts_now: bool) {
        (self.mender, self.is_mending) = (mender, starts_now);
    }

    /// Mends the current line and all later ones. Input that began clean comes here when a
    /// reader meets a line that it does not know.
    pub fn start_mending(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.is_mending, true) {
            let line = std::mem::take(&mut self.current.text);
            self.mender.push(line.as_bytes(), &mut self.current.text)?;
        }
        Ok(())
    }

    /// Up to `size` unread bytes, in whole lines where there are any, and whether more follow.
    pub fn peek(&mut self, size: usize) -> Result<(&[u8], bool)> {
        let unread = self.bytes.peek(size)?;
        if unread.len() <= size {
            return Ok((unread, false));
        }
        let end = memchr::memrchr(b'\n', &unread[..size]).map_or(size, |newline| newline + 1);
        Ok((&unread[..end], true))
    }

    /// Passes over the indented lines that come next, at the speed of reading. Their bytes go to
    /// `keep`, unless [`Self::place`] tells where they are.
    pub fn pass_indented(&mut self, keep: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        if !self.is_mending
            && let Some(passed) = self.bytes.pass_indented(keep)?
        {
            self.current.number += passed.lines;
            self.current.lacks_newline = !passed.terminated;
        }
        Ok(())
    }

    /// Has the whole of the next line read, and gives its length without the newline.
    fn find_line_end(&mut self) -> Result<Option<usize>> {
        let mut length = 0;
        loop {
            let unread = self.bytes.unread();
            let newline = memchr::memchr(b'\n', &unread[length..]);
            length = newline.map_or(unread.len(), |position| length + position);
            limits::LINE_BYTES.check(length).map_err(|error| error.at(self.number() + 1))?;
            if newline.is_none() && self.bytes.fill()? {
                continue;
            }
            if newline.is_none() && length == 0 {
                return Ok(None);
            }
            self.current.lacks_newline = newline.is_none();
            return Ok(Some(length));
        }
    }
}
