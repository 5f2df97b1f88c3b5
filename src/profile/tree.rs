//! The stacks of one snapshot, as the file has them.

use std::sync::Arc;

use super::{About, Marker, Naming, Series, Snapshot, Tables, TimeUnit};
use crate::{
    Result, Warning,
    message::{Topic, Warnings},
    profile::Sample,
};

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
        self.start(*snapshot, crate::parallel::threads())?(tables)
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

impl TreeSlot {
    /// `None` if the slot is empty.
    pub fn parse(
        &mut self,
        snapshot: &Snapshot,
        tables: &mut Arc<Tables>,
    ) -> Option<Result<&TreeSamples>> {
        if let Self::Unparsed(text) = self {
            *self = Self::Parsed(Box::new(text.parse(snapshot, Arc::make_mut(tables))));
        }
        match self {
            Self::Parsed(content) => Some((**content).as_ref().map_err(Clone::clone)),
            _ => None,
        }
    }
}

/// What a tree is to its profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Snapshot,
    /// The snapshot that [`Profile::peak`](crate::Profile::peak) gives.
    Peak,
    /// No snapshot, but all of them added up.
    Sum {
        intervals: usize,
    },
}

impl Role {
    pub fn is_sum(self) -> bool {
        matches!(self, Self::Sum { .. })
    }
}

/// One snapshot's call stacks, before any naming or filtering. A
/// [`Transform`](crate::Transform) turns it into [`Stacks`](crate::Stacks).
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) about: Arc<About>,
    pub(crate) tables: Arc<Tables>,
    pub(crate) naming: Option<Arc<Naming>>,
    pub(crate) snapshot: Snapshot,
    pub(crate) role: Role,
    pub(crate) content: TreeSamples,
    /// The samples that owners are decided by, whichever snapshot this is: the peak's, if it can be read.
    pub(crate) reference: Option<Arc<[Sample]>>,
}

impl Tree {
    /// The snapshot that it belongs to.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// What is missing from this tree, and why it was chosen if that is not plain.
    pub fn warnings(&self) -> &[Warning] {
        &self.content.warnings.0
    }

    /// Which snapshot this is, in words; empty where the file has only the one.
    pub(crate) fn moment(&self) -> String {
        let may_lack_peak = self.about.damaged && self.about.traits().marks_peak;
        let peak = match self.role {
            Role::Peak if may_lack_peak && !self.snapshot.marked_peak => " (largest tree)",
            Role::Peak => " (peak)",
            _ => "",
        };
        let number = self.snapshot.number;
        match (self.role, self.about.series, self.about.time_unit) {
            (Role::Sum { intervals: count }, ..) => {
                format!("sum of {count} interval{}", if count == 1 { "" } else { "s" })
            }
            _ if self.snapshot.undated => String::new(),
            (_, Series::Intervals, unit @ TimeUnit::Clock) => {
                format!("interval {number} at {}{peak}", unit.format(self.snapshot.time))
            }
            (_, Series::Intervals, _) => format!("interval {number}{peak}"),
            (_, _, TimeUnit::Milliseconds) if !self.about.traits().goes_by_number => {
                format!("snapshot {number} at {:.2} s{peak}", self.snapshot.time() / 1000.0)
            }
            _ => format!("snapshot {number}{peak}"),
        }
    }

    /// The program and the snapshot.
    pub(crate) fn caption(&self) -> String {
        match self.moment().as_str() {
            "" => self.about.subject(),
            moment => format!("{}, {moment}", self.about.subject()),
        }
    }

    /// The most that one call site can weigh and still be left out, as below the threshold.
    pub(crate) fn threshold_weight(&self) -> u64 {
        (self.snapshot.total() as f64 * self.content.threshold / 100.0) as u64
    }

    /// The weight of the stacks that start with the marker.
    pub(crate) fn weight_under(&self, marker: Marker) -> u64 {
        let is_under =
            |sample: &&Sample| self.tables.stacks().frame(sample.stack) == marker.location();
        self.content.samples.iter().filter(is_under).map(|sample| sample.weight).sum()
    }

    pub(crate) fn warn(&mut self, warning: impl Into<Warning>) {
        self.content.warnings.push(warning);
    }

    /// What a picture of it has to say.
    pub(crate) fn caveats(&self) -> Vec<Warning> {
        let is_incomplete = self.about.damaged || self.warnings().iter().any(Warning::is_damage);
        let mut caveats = Vec::from_iter(is_incomplete.then(|| Topic::Incomplete.into()));
        // The notes among these are the tree's own too.
        caveats.extend(self.about.all_caveats().filter(|caveat| !caveat.is_note()));
        caveats.extend(self.warnings().iter().filter(|warning| warning.is_caveat()).cloned());
        caveats
    }
}
