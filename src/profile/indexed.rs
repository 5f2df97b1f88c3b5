//! A profile's snapshots, with their trees parsed on demand.

use std::{mem, sync::Arc};

use super::{
    About, InputFormat, Metric, Naming, Role, Series, Snapshot, Tables, Tree, TreeSamples,
    TreeSlot,
    selection::{self, Choice, Chosen},
};
use crate::{Error, Result, Warning, message::Warnings, parallel, profile::merge_samples};

/// A smaller tree is not worth passing between threads, and several larger ones take too much memory.
const SHARED_TREE_BYTES: std::ops::Range<u64> = 64 << 10..128 << 20;

/// A profile that has been indexed. Its trees are parsed when they are asked for.
#[derive(Debug)]
pub struct Profile {
    pub(crate) about: Arc<About>,
    pub(crate) metrics: Vec<Metric>,
    pub(crate) snapshots: Vec<Snapshot>,
    /// One for each snapshot.
    pub(crate) slots: Vec<TreeSlot>,
    /// Only grows, so a later tree's table has the stacks of every earlier one, under the same ids.
    pub(crate) tables: Arc<Tables>,
    pub(crate) warnings: Warnings,
    pub(crate) strict: bool,
    /// Whether names are to be taken from the binaries, and those that have been.
    pub(crate) symbolizes: bool,
    pub(crate) naming: Option<Arc<Naming>>,
    /// The metric `at-exit` and, if they were to be kept, all the others that were not chosen.
    pub(crate) others: Vec<Measured>,
}

/// One metric's snapshots, and the tree of each.
#[derive(Debug)]
pub(crate) struct Measured {
    pub metric: Metric,
    pub snapshots: Vec<Snapshot>,
    pub slots: Vec<TreeSlot>,
}

impl Profile {
    /// The format that it was read as.
    pub fn format(&self) -> InputFormat {
        self.about.format
    }

    /// The command line that was profiled, if the file says.
    pub fn command(&self) -> Option<&str> {
        Some(self.about.command.as_str()).filter(|command| !command.is_empty())
    }

    /// The metric that the snapshots and trees are in.
    pub fn metric(&self) -> &Metric {
        &self.about.metric
    }

    /// Every metric that the file has.
    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    /// The snapshots, in the file's order. A format without any has one, for the whole run.
    pub fn snapshots(&self) -> &[Snapshot] {
        &self.snapshots
    }

    /// The snapshot that [`Selection::peak`](crate::Selection::peak) chooses, if any has a tree.
    pub fn peak(&self) -> Option<&Snapshot> {
        self.peak_index().map(|index| &self.snapshots[index])
    }

    /// What is missing from the file as a whole. Each [`Tree`] has warnings of its own.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings.0
    }

    pub(crate) fn peak_index(&self) -> Option<usize> {
        selection::pick(Choice::Peak, &self.snapshots)
    }

    /// Parses the trees at these positions side by side, where that pays. Any error waits in its slot.
    pub(crate) fn parse_together(&mut self, positions: &[usize]) {
        let unparsed = |&index: &usize| match &self.slots[index] {
            TreeSlot::Unparsed(text) if SHARED_TREE_BYTES.contains(&text.size()) => {
                Some((index, text))
            }
            _ => None,
        };
        let jobs: Vec<_> = positions.iter().filter_map(unparsed).collect();
        if jobs.len() < 2 {
            return;
        }
        let (tables, mut parsed) = (Arc::make_mut(&mut self.tables), vec![]);
        parallel::in_order(
            &jobs,
            |&(index, text)| text.start(self.snapshots[index], 1),
            |&(index, _), parsing| parsed.push((index, parsing.and_then(|finish| finish(tables)))),
        );
        for (index, content) in parsed {
            self.slots[index] = TreeSlot::Parsed(Box::new(content));
        }
    }

    pub(crate) fn parse(&mut self, index: usize) -> Result<&TreeSamples> {
        let snapshot = &self.snapshots[index];
        self.slots[index].parse(snapshot, &mut self.tables).unwrap_or_else(|| {
            Err(Error::invalid_option(format!(
                "the tree of snapshot {} was not kept: include it in ReadOptions::keep",
                snapshot.number
            )))
        })
    }

    /// Parses the tree, unless that has been done.
    pub(crate) fn tree_of(&mut self, chosen: Chosen) -> Result<Tree> {
        let (snapshot, content, intervals) = match chosen {
            Chosen::Snapshot(index) => (self.snapshots[index], self.parse(index)?.clone(), None),
            Chosen::Sum => {
                let (snapshot, content) = self.sum()?;
                (snapshot, content, Some(self.snapshots.len()))
            }
        };
        Ok(self.tree_with(
            snapshot,
            content,
            intervals.map_or(Role::Snapshot, |intervals| Role::Sum { intervals }),
        ))
    }

    /// Does the work with one of [`Self::others`] as the chosen metric.
    pub(crate) fn with_metric<T>(&mut self, index: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let swap = |profile: &mut Self, series: Series| {
            let (about, other) = (Arc::make_mut(&mut profile.about), &mut profile.others[index]);
            mem::swap(&mut about.metric, &mut other.metric);
            mem::swap(&mut profile.snapshots, &mut other.snapshots);
            mem::swap(&mut profile.slots, &mut other.slots);
            mem::replace(&mut about.series, series)
        };
        let is_single = matches!(self.others[index].snapshots[..], [only] if only.undated);
        let own_series = swap(self, if is_single { Series::Single } else { Series::Moments });
        let result = work(self);
        swap(self, own_series);
        result
    }

    /// The metric `at-exit`, of a run whose snapshots are in another.
    pub(crate) fn at_exit(&self) -> Option<&Metric> {
        self.others
            .iter()
            .map(|other| &other.metric)
            .find(|metric| metric.is_at_exit() && self.about.series == Series::Moments)
    }

    /// What was live at exit, if that is known and can be read.
    pub(crate) fn parse_at_exit(&mut self) -> Option<(Snapshot, &TreeSamples)> {
        self.at_exit()?;
        let Measured { snapshots, slots, .. } =
            self.others.iter_mut().find(|other| other.metric.is_at_exit())?;
        let snapshot = *snapshots.first()?;
        Some((snapshot, slots.first_mut()?.parse(&snapshot, &mut self.tables)?.ok()?))
    }

    pub(crate) fn tree_at_exit(&mut self) -> Option<Tree> {
        let (snapshot, content) =
            self.parse_at_exit().map(|(snapshot, content)| (snapshot, content.clone()))?;
        Some(self.tree_with(snapshot, content, Role::Snapshot))
    }

    fn tree_with(&self, snapshot: Snapshot, content: TreeSamples, role: Role) -> Tree {
        Tree {
            about: self.about.clone(),
            tables: self.tables.clone(),
            naming: self.naming.clone(),
            snapshot,
            role,
            content,
            reference: None,
        }
    }

    fn sum(&mut self) -> Result<(Snapshot, TreeSamples)> {
        let mut snapshot = Snapshot { undated: true, ..self.snapshots[0] };
        let mut sum = self.parse(0)?.clone();
        for index in 1..self.snapshots.len() {
            let heap = snapshot.heap.checked_add(self.snapshots[index].heap);
            snapshot.heap = heap.ok_or_else(Error::overflow)?;
            sum.samples.extend(&self.parse(index)?.samples);
        }
        merge_samples(&mut sum.samples);
        Ok((snapshot, sum))
    }
}
