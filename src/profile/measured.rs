//! One metric's snapshots. The peak is known only at the end of a file, so a reader may leave their
//! trees to be parsed when they are asked for.

use std::sync::Arc;

use super::{
    Metric, Sample, Snapshot, Tables,
    selection::{self, Choice},
};
use crate::{Error, Result, message::Warnings, parallel};

/// A smaller tree is not worth passing between threads, and several larger ones take too much memory.
const SHARED_TREE_BYTES: std::ops::Range<u64> = 64 << 10..128 << 20;

/// Whether a tree is parsed even if nobody asks for it. `so_far` adds up the bytes of those that are.
///
/// One small tree may have too few addresses to show which binary ran. Without the others, `top`
/// would lack the names that `why` finds.
pub(crate) fn is_small_tree(bytes: u64, so_far: &mut u64) -> bool {
    let is_small = (1..=16 << 10).contains(&bytes) && *so_far < 256 << 10;
    *so_far += if is_small { bytes } else { 0 };
    is_small
}

#[derive(Debug)]
pub(crate) struct Measured {
    pub metric: Metric,
    pub snapshots: Vec<Snapshot>,
    /// One for each snapshot.
    pub slots: Vec<TreeSlot>,
}

impl Measured {
    pub fn peak(&self) -> Option<usize> {
        selection::pick(Choice::Peak, &self.snapshots)
    }

    /// Parses the trees at these positions, side by side where that pays. Any error waits in its slot.
    pub fn parse(&mut self, positions: &[usize], tables: &mut Arc<Tables>) {
        let unparsed = |&index: &usize| match &self.slots[index] {
            TreeSlot::Unparsed(text) if SHARED_TREE_BYTES.contains(&text.size()) => {
                Some((index, text))
            }
            _ => None,
        };
        let (jobs, mut parsed) =
            (positions.iter().filter_map(unparsed).collect::<Vec<_>>(), vec![]);
        if jobs.len() > 1 {
            let tables = Arc::make_mut(tables);
            parallel::in_order(
                &jobs,
                |&(index, text)| text.start(self.snapshots[index], 1),
                |&(index, _), parsing| {
                    parsed.push((index, parsing.and_then(|finish| finish(tables))))
                },
            );
        }
        for (index, content) in parsed {
            self.slots[index] = TreeSlot::Parsed(Box::new(content));
        }
        for &index in positions {
            if let TreeSlot::Unparsed(text) = &self.slots[index] {
                let content = text.parse(&self.snapshots[index], Arc::make_mut(tables));
                self.slots[index] = TreeSlot::Parsed(Box::new(content));
            }
        }
    }

    /// The positions of the small trees that are yet to be parsed.
    pub fn small_trees(&self) -> Vec<usize> {
        let mut so_far = 0;
        let is_small = |&index: &usize| matches!(&self.slots[index], TreeSlot::Unparsed(text) if is_small_tree(text.size(), &mut so_far));
        (0..self.slots.len()).filter(is_small).collect()
    }

    /// Of a tree that has been through [`Self::parse`].
    pub fn samples(&self, index: usize) -> Result<&TreeSamples> {
        match &self.slots[index] {
            TreeSlot::Parsed(content) => (**content).as_ref().map_err(Clone::clone),
            _ => Err(Error::invalid_option(format!(
                "the tree of snapshot {} was not kept: include it in ReadOptions::keep",
                self.snapshots[index].number
            ))),
        }
    }

    /// All the intervals, added up.
    pub fn sum(&self) -> Result<(Snapshot, TreeSamples)> {
        let mut snapshot = Snapshot { undated: true, ..self.snapshots[0] };
        let mut sum = self.samples(0)?.clone();
        for (index, next) in self.snapshots.iter().enumerate().skip(1) {
            snapshot.heap = snapshot.heap.checked_add(next.heap).ok_or_else(Error::overflow)?;
            sum.samples.extend(&self.samples(index)?.samples);
        }
        super::merge_samples(&mut sum.samples);
        Ok((snapshot, sum))
    }
}

/// What a reader makes of one tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct TreeSamples {
    /// One for each stack, none of them zero, adding up to the snapshot's heap.
    pub samples: Vec<Sample>,
    /// The share of the snapshot's total, in percent, under which the file gives no callers.
    pub threshold: f64,
    pub warnings: Warnings,
}

/// The rest of a tree's parsing, which needs the profile's tables and so cannot run beside another's.
pub(crate) type Parsing<'a> = Box<dyn FnOnce(&mut Tables) -> Result<TreeSamples> + Send + 'a>;

/// A tree that a reader has found but not yet parsed.
pub(crate) trait Unparsed: std::fmt::Debug + Send + Sync {
    /// The bytes that are to be read.
    fn size(&self) -> u64;

    /// Does as much as needs no tables, on at most so many threads.
    fn start(&self, snapshot: Snapshot, threads: usize) -> Result<Parsing<'_>>;

    fn parse(&self, snapshot: &Snapshot, tables: &mut Tables) -> Result<TreeSamples> {
        self.start(*snapshot, parallel::threads())?(tables)
    }
}

#[derive(Debug, Default)]
pub(crate) enum TreeSlot {
    /// The snapshot has no tree, or it went by in a stream and was not wanted.
    #[default]
    Empty,
    Unparsed(Box<dyn Unparsed>),
    /// An error waits here until the tree is asked for.
    Parsed(Box<Result<TreeSamples>>),
}
