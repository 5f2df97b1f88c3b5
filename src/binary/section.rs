//! A section's bytes, read a page at a time, so that cost follows what is looked up.

use std::{
    borrow::Cow,
    cell::{Cell, OnceCell, RefCell},
    fmt,
    io::{self, Read},
    rc::Rc,
};

use gimli::{Error, LittleEndian, ReaderOffsetId};

use crate::input::PlainFile;

const PAGE_BYTES: usize = 16 << 10;
const MOST_STRING_BYTES: usize = 16 << 20;
/// addr2line recurses once for each level of inlining, and one page can describe thousands.
const STACK_FOR_A_PAGE: usize = 32 << 20;

/// The bytes that may still be read from one file.
pub(super) type Budget = Rc<Cell<usize>>;

pub(super) enum Content {
    /// A file, and the place of the first byte in it.
    Plain(PlainFile, u64),
    /// A decompressor, and the number of pages that it has given.
    Packed(RefCell<(Box<dyn Read>, usize)>),
}

impl Content {
    pub fn packed(decoder: impl Read + 'static) -> Self {
        Self::Packed(RefCell::new((Box::new(decoder), 0)))
    }
}

pub(super) struct Section {
    content: Content,
    size: usize,
    pages: Box<[OnceCell<Box<[u8]>>]>,
    budget: Budget,
    /// Whether to stop when the stack runs low, which needs [`with_deep_stack`].
    pub guards_stack: bool,
    /// Whether address 0 reads as DWARF's mark for code that the linker dropped. GNU's linkers leave
    /// such code's debug information at 0, where it can cover live code.
    hides_dead_code: Cell<bool>,
}

pub(super) fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK_FOR_A_PAGE * 3 / 2, work)
}

impl Section {
    pub fn new(content: Content, size: usize, budget: Budget) -> Self {
        let pages = (0..size.div_ceil(PAGE_BYTES)).map(|_| OnceCell::new()).collect();
        Self {
            content,
            size,
            pages,
            budget,
            guards_stack: false,
            hides_dead_code: Cell::new(false),
        }
    }

    pub fn of(bytes: Vec<u8>) -> Self {
        let size = bytes.len();
        Self::new(Content::packed(io::Cursor::new(bytes)), size, Rc::new(size.into()))
    }

    pub fn empty() -> Self {
        Self::of(vec![])
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { section: self, at: 0, end: self.size, window: &[] }
    }

    /// The text that starts there, up to its zero byte.
    pub fn string_at(&self, offset: usize) -> Option<String> {
        use gimli::Reader;
        let mut cursor = self.cursor();
        cursor.skip(offset).ok()?;
        Some(cursor.read_null_terminated_slice().ok()?.to_string_lossy().ok()?.into_owned())
    }

    /// The bytes from there to the end of their page.
    #[inline(never)]
    fn window(&self, at: usize) -> gimli::Result<&[u8]> {
        let is_low = |left: usize| left < STACK_FOR_A_PAGE;
        if self.guards_stack && stacker::remaining_stack().is_some_and(is_low) {
            return Err(Error::Io);
        }
        let index = at / PAGE_BYTES;
        let page = self.pages.get(index).ok_or(Error::Io)?;
        if page.get().is_none() {
            self.load(index).map_err(|_| Error::Io)?;
        }
        page.get().and_then(|page| page.get(at % PAGE_BYTES..)).ok_or(Error::Io)
    }

    fn load(&self, index: usize) -> io::Result<()> {
        match &self.content {
            Content::Plain(file, start) => self.fill(index, |page| {
                let is_whole =
                    file.read_at(start + (index * PAGE_BYTES) as u64, page)? == page.len();
                if is_whole { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
            }),
            Content::Packed(state) => {
                let (stream, next) = &mut *state.borrow_mut();
                while *next <= index {
                    self.fill(*next, |page| stream.read_exact(page))
                        .inspect_err(|_| *stream = Box::new(io::empty()))?;
                    *next += 1;
                }
                Ok(())
            }
        }
    }

    fn fill(&self, index: usize, read: impl FnOnce(&mut [u8]) -> io::Result<()>) -> io::Result<()> {
        let size = PAGE_BYTES.min(self.size - index * PAGE_BYTES);
        self.budget.set(self.budget.get().checked_sub(size).ok_or(io::ErrorKind::OutOfMemory)?);
        let mut page = vec![0; size];
        read(&mut page)?;
        let _ = self.pages[index].set(page.into());
        Ok(())
    }
}

/// A part of a section, as gimli reads it.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    section: &'a Section,
    at: usize,
    end: usize,
    /// Some of the bytes from `at`: maybe none, and maybe some past `end`.
    window: &'a [u8],
}

impl fmt::Debug for Cursor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}..{:#x}", self.at, self.end)
    }
}

impl Cursor<'_> {
    pub fn hide_dead_code(&self) {
        self.section.hides_dead_code.set(true);
    }

    #[inline]
    fn check(&self, length: usize) -> gimli::Result<()> {
        match length <= self.end - self.at {
            true => Ok(()),
            false => Err(Error::UnexpectedEof(ReaderOffsetId(self.at as u64))),
        }
    }

    #[inline]
    fn advance(&mut self, length: usize) {
        self.at += length;
        self.window = self.window.get(length..).unwrap_or_default();
    }

    #[inline(never)]
    fn read_across_pages(&mut self, mut buffer: &mut [u8]) -> gimli::Result<()> {
        while !buffer.is_empty() {
            self.window = self.section.window(self.at)?;
            let length = buffer.len().min(self.window.len());
            buffer[..length].copy_from_slice(&self.window[..length]);
            self.advance(length);
            buffer = &mut buffer[length..];
        }
        Ok(())
    }
}

impl gimli::Reader for Cursor<'_> {
    type Endian = LittleEndian;
    type Offset = usize;

    fn endian(&self) -> LittleEndian {
        LittleEndian
    }

    #[inline]
    fn len(&self) -> usize {
        self.end - self.at
    }

    fn empty(&mut self) {
        self.end = self.at;
    }

    #[inline]
    fn truncate(&mut self, length: usize) -> gimli::Result<()> {
        self.check(length).map(|()| self.end = self.at + length)
    }

    #[inline]
    fn offset_from(&self, base: &Self) -> usize {
        self.at - base.at
    }

    fn offset_id(&self) -> ReaderOffsetId {
        ReaderOffsetId(self.at as u64)
    }

    /// Errors are not reported by their place.
    fn lookup_offset_id(&self, _: ReaderOffsetId) -> Option<usize> {
        None
    }

    fn find(&self, byte: u8) -> gimli::Result<usize> {
        let (mut passed, mut window) = (0, self.window);
        loop {
            if let Some(position) = memchr::memchr(byte, window) {
                return self.check(passed + position + 1).map(|()| passed + position);
            }
            passed += window.len();
            self.check(passed + 1)?;
            if passed > MOST_STRING_BYTES {
                return Err(Error::Io);
            }
            window = self.section.window(self.at + passed)?;
        }
    }

    #[inline]
    fn skip(&mut self, length: usize) -> gimli::Result<()> {
        self.check(length).map(|()| self.advance(length))
    }

    #[inline]
    fn split(&mut self, length: usize) -> gimli::Result<Self> {
        let start = *self;
        self.skip(length).map(|()| Self { end: self.at, ..start })
    }

    fn read_address(&mut self, size: u8) -> gimli::Result<u64> {
        if size != 8 {
            return Err(Error::UnsupportedAddressSize(size));
        }
        let address = self.read_u64()?;
        Ok(if address == 0 && self.section.hides_dead_code.get() { u64::MAX } else { address })
    }

    fn to_slice(&self) -> gimli::Result<Cow<'_, [u8]>> {
        if let Some(bytes) = self.window.get(..self.len()) {
            return Ok(Cow::Borrowed(bytes));
        }
        // Only names and paths are read whole.
        let mut bytes = vec![0; self.len().min(crate::message::limits::DEMANGLED_BYTES)];
        { *self }.read_across_pages(&mut bytes)?;
        Ok(Cow::Owned(bytes))
    }

    fn to_string(&self) -> gimli::Result<Cow<'_, str>> {
        self.to_string_lossy()
    }

    fn to_string_lossy(&self) -> gimli::Result<Cow<'_, str>> {
        Ok(crate::text::decode(&self.to_slice()?).into_owned().into())
    }

    #[inline]
    fn read_slice(&mut self, buffer: &mut [u8]) -> gimli::Result<()> {
        self.check(buffer.len())?;
        let Some(bytes) = self.window.get(..buffer.len()) else {
            return self.read_across_pages(buffer);
        };
        buffer.copy_from_slice(bytes);
        self.advance(buffer.len());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use gimli::Reader;

    use super::*;

    fn packed(bytes: Vec<u8>, budget: usize) -> Section {
        Section { budget: Rc::new(budget.into()), ..Section::of(bytes) }
    }

    #[test]
    fn numbers_and_names_may_cross_a_page() {
        let mut bytes = vec![0; 3 * PAGE_BYTES];
        bytes[PAGE_BYTES - 2..][..4].copy_from_slice(&0x0102_0304u32.to_le_bytes());
        bytes[2 * PAGE_BYTES - 2..][..4].copy_from_slice(b"main");
        let section = packed(bytes, usize::MAX);
        assert_eq!(section.string_at(2 * PAGE_BYTES - 2).as_deref(), Some("main"));
        let mut cursor = section.cursor();
        cursor.skip(PAGE_BYTES - 2).unwrap();
        let mut word = cursor.split(4).unwrap();
        assert_eq!(word.read_u32(), Ok(0x0102_0304));
        assert!(word.read_u8().is_err());
    }

    #[test]
    fn no_more_is_read_than_the_budget() {
        let section = packed(vec![0; 3 * PAGE_BYTES], 2 * PAGE_BYTES);
        assert!(section.string_at(PAGE_BYTES).is_some());
        assert!(section.string_at(2 * PAGE_BYTES).is_none());
    }
}
