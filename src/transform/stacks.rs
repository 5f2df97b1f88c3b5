//! Named stacks with their weights: what every writer takes.

use std::sync::{Arc, OnceLock};

use super::call_tree::CallTree;
use crate::{
    Error, Metric, Result, Snapshot, Unit, Warning,
    attribute::{Holder, Ranking},
    load::Role,
    message::{Warnings, advice},
    profile::{About, Sample},
    text::percent,
};

/// One snapshot's call stacks, named and merged, ready to be drawn or written.
#[derive(Clone, Debug)]
pub struct Stacks {
    pub(crate) tree: Arc<CallTree>,
    /// In the order of their stacks, none of them zero, adding up to `total`.
    pub(crate) samples: Vec<Sample>,
    pub(crate) total: u64,
    /// The total before any filter dropped a stack.
    pub(crate) unfiltered: u64,
    pub(crate) metric: Metric,
    pub(crate) caption: String,
    /// Which snapshot it is, in words; empty where the file has only the one.
    pub(crate) moment: String,
    pub(crate) about: Arc<About>,
    pub(crate) snapshot: Snapshot,
    pub(crate) role: Role,
    /// The most that a call site below the threshold can weigh.
    pub(crate) threshold_weight: u64,
    /// Whether stacks are shown from the allocation site outwards.
    pub(crate) reversed: bool,
    /// The filters in use, as they were typed.
    pub(crate) filters: Option<String>,
    /// Whether names were looked for in the binaries.
    pub(crate) was_symbolized: bool,
    /// What a picture of them has to say.
    pub(crate) caveats: Vec<Warning>,
    pub(crate) warnings: Warnings,
    pub(crate) memo: Arc<Memo>,
}

/// What `analysis` has found of the holders. Clones share it, so stacks with other samples need a new one.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    pub ranking: OnceLock<Ranking>,
    pub holders: OnceLock<Vec<Holder>>,
    /// How many blocks each holder has, if they were counted.
    pub blocks: OnceLock<Vec<u64>>,
    pub losses: OnceLock<Losses>,
    /// The samples of each holder in turn, and where each holder's start.
    pub samples: OnceLock<(Vec<Sample>, Vec<usize>)>,
}

/// How the bytes of a leak report were lost.
#[derive(Debug)]
pub(crate) struct Losses {
    /// What each holder has in records of these two kinds.
    pub direct: Vec<u64>,
    pub indirect: Vec<u64>,
    /// The direct leaks alone, and for each of their holders the bytes that it is known to lead to.
    pub direct_stacks: Stacks,
    pub behind_direct: Vec<u64>,
}

impl Stacks {
    /// The sum of the weights.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// What the weights count.
    pub fn unit(&self) -> Unit {
        self.metric.unit
    }

    /// The snapshot that the stacks come from.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The tree's warnings, and any from the transform.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings.0
    }

    /// Each stack's names, from the root, and its own weight. The order is unspecified.
    pub fn iter(&self) -> impl Iterator<Item = (Vec<&str>, u64)> {
        let mut ids = vec![];
        self.tree.merge_by_name(&self.samples).into_iter().map(move |sample| {
            self.tree.spell(sample.stack, self.reversed, &mut ids);
            (ids.iter().map(|&id| self.tree.names.get(id).text.as_str()).collect(), sample.weight)
        })
    }

    /// Whether the answer is that there is nothing, as when nothing leaked.
    pub(crate) fn is_zero(&self) -> bool {
        self.snapshot.may_be_zero && self.unfiltered == 0
    }

    pub(crate) fn check_comparable(&self, other: &Stacks) -> Result<()> {
        if self.unit() == other.unit() {
            return Ok(());
        }
        let (ours, theirs) = (self.unit(), other.unit());
        let words = |unit: Unit| {
            if unit == Unit::Count { "in no known unit".to_owned() } else { unit.to_string() }
        };
        let (ours, theirs) = (words(ours), words(theirs));
        Err(Error::no_data(format!("one input counts {ours} and another {theirs}"))
            .advise(advice::COMMON_UNIT))
    }

    /// The program and its file.
    pub(crate) fn process_name(&self) -> String {
        match (self.about.program(), self.about.name.as_str()) {
            (Some(program), name) if !name.is_empty() => format!("{program} ({name})"),
            _ => self.about.subject(),
        }
    }

    /// What the stacks are of, and how much they weigh before any filter.
    pub(crate) fn title(&self) -> String {
        format!("{}: {}", self.caption, self.metric.describe(self.unfiltered))
    }

    /// What share the filters leave, if any are in use.
    pub(crate) fn filter_note(&self) -> Option<String> {
        let (shown, share) = (self.unit().format(self.total), percent(self.total, self.unfiltered));
        self.filters
            .as_ref()
            .map(|filters| format!("Filtered to {shown}, {share:.2}% of the whole, by {filters}"))
    }
}
