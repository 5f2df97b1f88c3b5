//! One search for leaks: its records by stack, and what its summary says.

use foldhash::HashMap;

use crate::{Error, Result, profile::StackId, text::parse_digits};

/// Memcheck's kinds of block. LeakSanitizer has the first two, and memleak's all count as the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Nothing points to it.
    Direct,
    /// Only lost blocks point to it.
    Indirect,
    /// Pointers lead only to its middle.
    Possible,
    Reachable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Amount {
    pub bytes: u64,
    pub blocks: u64,
}

impl Amount {
    /// Of digits that a pattern has matched.
    pub fn parse(bytes: &str, blocks: &str) -> Result<Self> {
        Ok(Self { bytes: parse_digits(bytes)?, blocks: parse_digits(blocks)? })
    }

    pub fn plus(self, other: Self) -> Result<Self> {
        Ok(Self { bytes: add(self.bytes, other.bytes)?, blocks: add(self.blocks, other.blocks)? })
    }

    pub fn less(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_sub(other.bytes),
            blocks: self.blocks.saturating_sub(other.blocks),
        }
    }
}

fn add(a: u64, b: u64) -> Result<u64> {
    a.checked_add(b).ok_or_else(Error::overflow)
}

/// The first line of a record.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    pub kind: Kind,
    pub amount: Amount,
    /// The indirectly lost bytes that its blocks lead to, which only Memcheck gives.
    pub behind: u64,
}

/// Some records, added up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Losses {
    /// In the order of [`Kind`].
    by_kind: [Amount; 4],
    pub behind: u64,
}

impl Losses {
    pub fn of(&self, kind: Kind) -> Amount {
        self.by_kind[kind as usize]
    }

    fn add(&mut self, record: Record) -> Result<()> {
        self.by_kind[record.kind as usize] = self.of(record.kind).plus(record.amount)?;
        self.behind = add(self.behind, record.behind)?;
        Ok(())
    }
}

#[derive(Debug, Default)]
pub(super) struct Search {
    /// Its place among its process's searches, from 0.
    pub number: u64,
    /// Seconds since the midnight before the first search, where the report has a clock.
    pub clock: Option<u64>,
    pub by_stack: HashMap<StackId, Losses>,
    pub recorded: Losses,
    pub record_count: usize,
    /// The summary's lines, in the order of [`Kind`].
    pub summary: [Option<Amount>; 4],
    /// Whether the tool itself left records out, so that their lack is no damage.
    pub is_abridged: bool,
    /// Whether the records are as many as the tool prints at most.
    pub is_full: bool,
}

impl Search {
    pub fn add(&mut self, stack: StackId, record: Record) -> Result<()> {
        self.recorded.add(record)?;
        self.record_count += 1;
        self.by_stack.entry(stack).or_default().add(record)
    }

    pub fn has_summary(&self) -> bool {
        self.summary.iter().any(Option::is_some)
    }

    /// What the summary has of a kind, or else what the records show.
    pub fn total(&self, kind: Kind) -> Amount {
        let recorded = self.recorded.of(kind);
        let implied = Amount {
            bytes: if kind == Kind::Indirect { self.recorded.behind } else { 0 },
            blocks: 0,
        };
        // Suppressed blocks stay in the count behind a record, so that yields to the summary.
        let stated = self.summary[kind as usize].unwrap_or(implied);
        Amount {
            bytes: stated.bytes.max(recorded.bytes),
            blocks: stated.blocks.max(recorded.blocks),
        }
    }

    pub fn bytes_of(&self, kinds: &[Kind]) -> u64 {
        kinds.iter().fold(0, |sum: u64, &kind| sum.saturating_add(self.total(kind).bytes))
    }
}
