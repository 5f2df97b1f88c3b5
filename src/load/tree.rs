//! The stacks of one snapshot, as the file has them.

use std::sync::Arc;

use super::code::Code;
use crate::{
    Snapshot, Warning,
    message::Topic,
    profile::{
        About, LocationId, Marker, Naming, Sample, Series, StackId, Tables, TimeUnit, TreeSamples,
    },
};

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

/// One snapshot's call stacks, before any filtering. A
/// [`Transform`](crate::Transform) turns it into [`Stacks`](crate::Stacks).
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) about: Arc<About>,
    pub(crate) tables: Arc<Tables>,
    pub(crate) code: Arc<Code>,
    pub(crate) snapshot: Snapshot,
    pub(crate) role: Role,
    pub(crate) content: TreeSamples,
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

    /// The same trees with names from the binaries, for showing holders beside data that is to
    /// keep the profile's own names. `None` if that would change nothing, and leave nothing to say.
    pub fn symbolize_all(trees: &[Self]) -> Option<Vec<Self>> {
        let named: Vec<Self> = trees.iter().cloned().map(Self::symbolized).collect();
        let adds_any = |naming: &Naming| {
            !naming.warnings.0.is_empty() || naming.locations.iter().any(Option::is_some)
        };
        let differs = |(old, new): (&Self, &Self)| {
            old.code.naming.is_none() && new.code.naming.as_ref().is_some_and(adds_any)
        };
        trees.iter().zip(&named).any(differs).then_some(named)
    }

    /// The same tree without the names from the binaries, and with a warning of that.
    pub(crate) fn with_own_names(&self) -> Self {
        let mut tree = Self { code: self.code.with_naming(None), ..self.clone() };
        let words =
            "the filters match only the profile's own names, so none are taken from the binaries";
        tree.warn(Warning::caution("own names", words));
        tree
    }

    pub(super) fn symbolized(mut self) -> Self {
        if let Some(code) = self.code.symbolized(&self.about, &self.tables).cloned() {
            self.content.warnings.extend(code.naming.iter().flat_map(|naming| &naming.warnings.0));
            self.code = code;
        }
        self
    }

    /// Which snapshot this is, in words; empty where the file has only the one.
    pub(crate) fn moment(&self) -> String {
        let may_lack_peak = self.about.is_damaged() && self.about.traits().marks_peak;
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

    /// Where a stack starts, past the frame that stands for its process.
    pub(crate) fn outermost(&self, stack: StackId) -> LocationId {
        let stacks = self.tables.stacks();
        let is_process =
            self.tables.is_process(stacks.frame(stack)) && stacks.callee(stack) != StackId::EMPTY;
        stacks.frame(if is_process { stacks.callee(stack) } else { stack })
    }

    /// The weight of the stacks that start with the marker.
    pub(crate) fn weight_under(&self, marker: Marker) -> u64 {
        let is_under = |sample: &&Sample| self.outermost(sample.stack) == marker.location();
        self.content.samples.iter().filter(is_under).map(|sample| sample.weight).sum()
    }

    pub(crate) fn warn(&mut self, warning: impl Into<Warning>) {
        self.content.warnings.push(warning);
    }

    /// What a picture of it has to say.
    pub(crate) fn caveats(&self) -> Vec<Warning> {
        let is_incomplete =
            self.about.is_damaged() || self.warnings().iter().any(Warning::is_damage);
        let mut caveats = Vec::from_iter(is_incomplete.then(|| Topic::Incomplete.into()));
        // The notes among these are the tree's own too.
        caveats.extend(self.about.all_caveats().filter(|caveat| !caveat.is_note()));
        caveats.extend(self.warnings().iter().filter(|warning| warning.is_caveat()).cloned());
        caveats
    }
}
