//! Bounds on the input, listed for users in `docs/input.md`.

use super::{Advice, Error, ErrorKind, Result, advice};

/// An upper bound, and the words for what it counts.
pub(crate) struct Limit {
    pub most: usize,
    counted: &'static str,
    advice: Option<&'static Advice>,
}

impl Limit {
    #[inline]
    pub fn check(&self, count: usize) -> Result<()> {
        if count <= self.most { Ok(()) } else { Err(self.exceeded()) }
    }

    #[cold]
    pub fn exceeded(&self) -> Error {
        let most = crate::text::with_commas(self.most as u64);
        Error::new(ErrorKind::TooLarge, format!("past the limit of {most} {}", self.counted))
            .advise(self.advice.cloned())
    }
}

const fn limit(most: usize, counted: &'static str) -> Limit {
    Limit { most, counted, advice: None }
}

const MIB: usize = 1 << 20;

pub(crate) const LINE_BYTES: Limit = limit(32 * MIB, "bytes in one line");
pub(crate) const DEPTH: Limit = limit(20_000, "frames in one stack (its depth)");
pub(crate) const TREE_LINES: Limit =
    limit(16_000_000, "nodes or lines in one tree; record with a higher --threshold");
pub(crate) const HELD_BYTES: Limit = limit(
    640 * MIB,
    "bytes in one tree of a piped, compressed or pasted profile; read it from a plain file",
);
pub(crate) const SNAPSHOTS: Limit = limit(2_000_000, "snapshots");
pub(crate) const RECORDS: Limit =
    limit(16_000_000, "stacks, strings or kinds of allocation in one file");
pub(crate) const PROCESSES: Limit = limit(1_000_000, "processes in one log");
pub(crate) const MODULES: Limit = limit(100_000, "mappings of code");
pub(crate) const METRICS: Limit = limit(64, "sample types");
pub(crate) const FRAMES: Limit = limit(2_000_000, "distinct frames");
pub(crate) const NAME_BYTES: Limit = limit(128 * MIB, "bytes of distinct frame names");
pub(crate) const STACK_FRAMES: Limit = limit(64_000_000, "frames in all distinct stacks together");
/// A recording shares its callers, so a small file can stand for a great many frames.
pub(crate) const DEEP_FRAMES: Limit =
    limit(16_000_000, "frames in a recording's stacks that are over 1,000 deep");
pub(crate) const DEEP: usize = 1000;
pub(crate) const WRITTEN_FRAMES: Limit = Limit {
    most: 64_000_000,
    counted: "frames in stacks that are written out whole",
    advice: Some(&advice::FEWER_FRAMES),
};
pub(crate) const BOXES: Limit =
    Limit { most: 4_000_000, counted: "boxes in one picture", advice: Some(&advice::FEWER_BOXES) };
pub(crate) const WINDOW_BYTES: Limit =
    limit(256 * MIB, "bytes in a decompressor's window; decompress the file first");
pub(crate) const PREAMBLE_BYTES: usize = 64 * MIB;
pub(crate) const DEMANGLED_BYTES: usize = 64 << 10;
/// Read from one executable or debug file.
#[cfg(feature = "symbols")]
pub(crate) const BINARY_BYTES: usize = 2048 * MIB;
