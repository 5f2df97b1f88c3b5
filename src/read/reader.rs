//! What a reader is, and what it gives back.

use super::ReadOptions;
pub(super) use crate::profile::Measured;
use crate::{
    Error, InputFormat, Metric, Result, Snapshot,
    input::{Bytes, Lines, Signature},
    message::Warnings,
    profile::{About, Sample, StackId, Tables, TreeSamples, TreeSlot, TreeState, merge_samples},
};

/// How one format, or a family of them, is recognised and read.
pub(crate) struct Reader {
    pub formats: &'static [InputFormat],
    pub syntax: Syntax,
}

pub(crate) enum Syntax {
    /// Lines, which may have been pasted among other text.
    Text {
        /// Knows a line that shows that the text is in this format.
        proof: Signature,
        /// Knows any line that shows where the margin ends. Without it, the margin is the proof's.
        signature: Option<Signature>,
        read: fn(&mut Lines<'_>, &ReadOptions) -> Result<Reading>,
    },
    /// Bytes, which are decompressed and otherwise left as they are.
    Binary {
        /// Knows the format by its first few thousand bytes.
        is_start: fn(&[u8]) -> bool,
        read: fn(&mut Bytes<'_>, &ReadOptions) -> Result<Reading>,
    },
}

impl Measured {
    pub fn new(metric: Metric) -> Self {
        Self { metric, snapshots: vec![], slots: vec![] }
    }

    /// Adds a snapshot that weighs what the tally does.
    pub(crate) fn push(&mut self, snapshot: Snapshot, mut tally: Tally) -> Result<()> {
        crate::message::limits::SNAPSHOTS.check(self.snapshots.len() + 1)?;
        self.metric.total =
            self.metric.total.checked_add(tally.total).ok_or_else(Error::overflow)?;
        merge_samples(&mut tally.samples);
        self.snapshots.push(Snapshot { heap: tally.total, tree: TreeState::Whole, ..snapshot });
        self.slots.push(TreeSlot::Parsed(Box::new(Ok(TreeSamples {
            samples: tally.samples,
            warnings: tally.warnings,
            ..TreeSamples::default()
        }))));
        Ok(())
    }

    /// A metric that has one value for the whole run.
    pub(crate) fn whole_run(metric: Metric, tally: Tally) -> Result<Self> {
        let mut measured = Self::new(metric);
        measured.push(Snapshot { undated: true, ..Snapshot::default() }, tally)?;
        Ok(measured)
    }
}

/// Weights by stack, with a total that is known to fit.
#[derive(Default)]
pub(crate) struct Tally {
    pub samples: Vec<Sample>,
    pub total: u64,
    /// What holds for this tree alone.
    pub warnings: Warnings,
}

impl Tally {
    pub fn add(&mut self, stack: StackId, weight: u64) -> Result<()> {
        self.total = self.total.checked_add(weight).ok_or_else(Error::overflow)?;
        // Merging before each growth keeps memory in step with the distinct stacks.
        if self.samples.len() == self.samples.capacity() {
            merge_samples(&mut self.samples);
            self.samples.reserve(self.samples.len());
        }
        if weight > 0 {
            self.samples.push(Sample { stack, weight });
        }
        Ok(())
    }

    /// Adds one weight to each tally, for a record that has a figure for each of several metrics.
    pub fn add_to_each(tallies: &mut [Self], stack: StackId, weights: &[u64]) -> Result<()> {
        tallies.iter_mut().zip(weights).try_for_each(|(tally, &weight)| tally.add(stack, weight))
    }
}

/// What a reader found.
pub(crate) struct Reading {
    pub about: About,
    /// The default comes first.
    pub metrics: Vec<Measured>,
    /// Counts of blocks that go with those, and that are not offered by themselves.
    pub unlisted: Vec<Measured>,
    pub tables: Tables,
    pub warnings: Warnings,
}

impl Reading {
    pub fn new(format: InputFormat) -> Self {
        Self {
            about: About::new(format),
            metrics: vec![],
            unlisted: vec![],
            tables: Tables::default(),
            warnings: Warnings::default(),
        }
    }
}
