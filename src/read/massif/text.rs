//! The text of one tree: a place in the file, or a copy where the input cannot be read again.

use std::ops::{Range, RangeInclusive};

use super::line::{Dialect, NodeLine, implied_total};
use crate::{
    Result,
    input::{Lines, PlainFile, hold},
    message::limits,
    parallel,
};

/// Small, so that the labels stay in the cache beside it.
const READ_BYTES: usize = 32 << 10;
/// Below this, starting threads costs more than it saves.
const SHARED_BYTES: u64 = 2 << 20;

#[derive(Debug)]
enum Store {
    File(PlainFile, Range<u64>),
    Memory(Vec<u8>),
}

#[derive(Debug)]
pub(super) struct TreeText {
    pub dialect: Dialect,
    pub first_line: u64,
    pub last_line: u64,
    /// False for an excerpt that starts in the middle of a tree.
    pub has_root: bool,
    /// heaptrack counts children that it does not write.
    pub loose_counts: bool,
    /// Nothing after it shows that it is complete.
    pub may_be_cut: bool,
    /// It came on one line, so where its lines ended is partly a guess.
    pub was_flattened: bool,
    /// A margin began inside it, so its later lines may stand further to the right.
    pub may_gain_margin: bool,
    began_clean: bool,
    /// For a report's excerpt, the snapshot's total as its first line has it.
    pub implied_total: Option<RangeInclusive<f64>>,
    /// The bytes of the latest node at the first line's indentation.
    latest_site: u64,
    root_indent: usize,
    store: Store,
}

impl TreeText {
    /// Starts at the current line. A copy goes into `buffer`, whose old content is dropped.
    pub fn start(
        lines: &Lines<'_>,
        node: &NodeLine<'_>,
        has_root: bool,
        loose_counts: bool,
        mut buffer: Vec<u8>,
    ) -> Result<Self> {
        buffer.clear();
        let bytes = node.bytes.unwrap_or(0);
        let store = match lines.place() {
            Some((file, place)) => Store::File(file.clone(), place.start..place.start),
            None => Store::Memory(buffer),
        };
        let mut text = Self {
            dialect: node.dialect,
            first_line: lines.number(),
            last_line: lines.number() - 1,
            has_root,
            loose_counts,
            may_be_cut: false,
            was_flattened: lines.is_split(),
            may_gain_margin: false,
            began_clean: !lines.has_margin(),
            implied_total: implied_total(lines.text().as_bytes(), bytes)
                .filter(|_| !has_root && node.dialect == Dialect::Report),
            latest_site: bytes,
            root_indent: node.indent,
            store,
        };
        text.push_line(lines)?;
        Ok(text)
    }

    /// Whether every indented line that follows is part of it.
    pub fn is_flush_left(&self) -> bool {
        self.dialect == Dialect::Raw && self.root_indent == 0 && self.has_root
    }

    /// Whether the node starts another snapshot's allocation sites, as `grep '^->'` lists them: it
    /// is larger than the one before, and a share of another total.
    pub fn is_ended_by(&mut self, node: &NodeLine<'_>, line: &str) -> bool {
        let Some(total) = self.implied_total.as_ref().filter(|_| node.indent == self.root_indent)
        else {
            return false;
        };
        let bytes = node.bytes.unwrap_or(0);
        bytes > std::mem::replace(&mut self.latest_site, bytes)
            && implied_total(line.as_bytes(), bytes)
                .is_some_and(|other| other.end() < total.start() || total.end() < other.start())
    }

    pub fn is_in_file(&self) -> bool {
        matches!(self.store, Store::File(..))
    }

    /// Where it is in its file or its copy.
    pub fn range(&self) -> Range<u64> {
        match &self.store {
            Store::File(_, range) => range.clone(),
            Store::Memory(copy) => 0..copy.len() as u64,
        }
    }

    pub fn into_buffer(self) -> Vec<u8> {
        match self.store {
            Store::File(..) => vec![],
            Store::Memory(buffer) => buffer,
        }
    }

    pub fn push_line(&mut self, lines: &Lines<'_>) -> Result<()> {
        if let (Store::File(file, range), None) = (&self.store, lines.place()) {
            // Mending has begun, so the file no longer has the lines as they are read.
            let size = usize::try_from(range.end - range.start).unwrap_or(usize::MAX);
            limits::HELD_BYTES.check(size)?;
            let mut copy = vec![0; size];
            file.read_at(range.start, &mut copy)?;
            self.store = Store::Memory(copy);
        }
        match (&mut self.store, lines.place()) {
            (Store::File(_, range), place) => {
                range.end = place.map_or(range.end, |(_, place)| place.end)
            }
            (Store::Memory(copy), _) => {
                // Comments stand for the lines that were joined or passed by, to keep the count.
                for _ in self.last_line + 1..lines.number() {
                    hold(copy, b"#\n")?;
                }
                hold(copy, lines.text().as_bytes())?;
                if lines.terminated() {
                    hold(copy, b"\n")?;
                }
            }
        }
        self.was_flattened |= lines.is_split();
        self.may_gain_margin = self.began_clean && lines.has_margin();
        self.last_line = lines.number();
        Ok(())
    }

    /// Takes in the indented lines that come next.
    pub fn push_indented(&mut self, lines: &mut Lines<'_>) -> Result<()> {
        let first_line = self.first_line;
        lines.pass_indented(|passed| {
            if let Store::Memory(copy) = &mut self.store {
                hold(copy, passed).map_err(|error| error.at(first_line))?;
            }
            Ok(())
        })?;
        if let (Store::File(_, range), Some((_, place))) = (&mut self.store, lines.place()) {
            range.end = place.end;
        }
        self.last_line = lines.number();
        Ok(())
    }

    /// Gives every line, and whether it has its newline, to a state of its own for each part of
    /// the text. A raw tree's lines stand alone, so a large one is shared among the cores.
    pub fn scan<S: Send>(
        &self,
        threads: usize,
        start: impl Fn() -> S + Sync,
        take: impl Fn(&mut S, &[u8], bool) -> bool + Sync,
    ) -> Result<Vec<S>> {
        let whole = self.range();
        let size = whole.end - whole.start;
        let shares =
            if self.dialect == Dialect::Raw && size >= SHARED_BYTES { threads as u64 } else { 1 };
        let mut cuts = vec![whole.start];
        for share in 1..shares {
            cuts.extend(self.line_start_after(whole.start + size * share / shares, whole.end)?);
        }
        cuts.push(whole.end);
        let parts = parallel::map(cuts.windows(2), |cut| {
            let mut state = start();
            self.each_line(cut[0]..cut[1], |line, terminated| take(&mut state, line, terminated))?;
            Ok(state)
        });
        parts.into_iter().collect()
    }

    fn line_start_after(&self, offset: u64, end: u64) -> Result<Option<u64>> {
        let mut window = vec![0; (end - offset).min(16 << 10) as usize];
        match &self.store {
            Store::File(file, _) => _ = file.read_at(offset, &mut window)?,
            Store::Memory(copy) => {
                let size = window.len();
                window.copy_from_slice(&copy[offset as usize..][..size]);
            }
        }
        Ok(memchr::memchr(b'\n', &window).map(|newline| offset + newline as u64 + 1))
    }

    /// Stops early if `take` returns false.
    fn each_line(
        &self,
        range: Range<u64>,
        mut take: impl FnMut(&[u8], bool) -> bool,
    ) -> Result<()> {
        // Gives the length of the whole lines in the block.
        let mut split = |block: &[u8], is_last: bool| {
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', block) {
                take(&block[start..end], true).then_some(())?;
                start = end + 1;
            }
            if start < block.len() && (is_last || block.len() - start > limits::LINE_BYTES.most) {
                take(&block[start..], false);
                return None;
            }
            Some(start)
        };
        let file = match &self.store {
            Store::File(file, _) => file,
            Store::Memory(copy) => {
                split(&copy[range.start as usize..range.end as usize], true);
                return Ok(());
            }
        };
        let (mut buffer, mut offset, mut size) = (vec![], range.start, READ_BYTES);
        while offset < range.end {
            buffer.resize((range.end - offset).min(size as u64) as usize, 0);
            file.read_at(offset, &mut buffer)?;
            match split(&buffer, offset + buffer.len() as u64 == range.end) {
                None => break,
                Some(0) => size *= 2,
                Some(length) => offset += length as u64,
            }
        }
        Ok(())
    }
}
