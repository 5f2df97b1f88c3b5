//! What a profile has, short of its trees.

use std::sync::Arc;

use super::code::Code;
use crate::{
    InputFormat, Metric, Snapshot, TimeUnit, Warning,
    message::Warnings,
    profile::{About, Measured, Series, Tables},
};

/// A profile that has been indexed. Its trees are parsed when they are asked for.
#[derive(Debug)]
pub struct Profile {
    pub(crate) about: Arc<About>,
    pub(super) metrics: Vec<Metric>,
    /// The chosen metric comes first. Then come `at-exit`, the count of blocks and, if they were to be kept, the others.
    pub(crate) measured: Vec<Measured>,
    /// Only grows, so a later tree's table has the stacks of every earlier one, under the same ids.
    pub(super) tables: Arc<Tables>,
    pub(super) warnings: Warnings,
    pub(super) strict: bool,
    /// Whether its trees take names from the binaries.
    pub(super) symbolizes: bool,
    /// What the trees share, once any has been asked for.
    pub(super) code: Option<Arc<Code>>,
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
        &self.measured[0].snapshots
    }

    /// What the snapshots' times count.
    pub fn time_unit(&self) -> TimeUnit {
        self.about.time_unit
    }

    /// The snapshot that [`Selection::peak`](crate::Selection::peak) chooses, if any has a tree.
    pub fn peak(&self) -> Option<&Snapshot> {
        self.peak_index().map(|index| &self.snapshots()[index])
    }

    /// What is missing from the file as a whole. Each [`Tree`](crate::Tree) has warnings of its own.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings.0
    }

    /// The places of the listed metrics that were kept beside the chosen one.
    pub(crate) fn other_metrics(&self) -> Vec<usize> {
        let is_listed = |&index: &usize| {
            self.metrics.iter().any(|listed| listed.name == self.measured[index].metric.name)
        };
        (1..self.measured.len()).filter(is_listed).collect()
    }

    pub(crate) fn peak_index(&self) -> Option<usize> {
        self.measured[0].peak()
    }

    /// The place of the metric `at-exit`, in a run whose snapshots are in another.
    pub(crate) fn at_exit_index(&self) -> Option<usize> {
        let index = self.measured.iter().position(|measured| measured.metric.is_at_exit());
        index.filter(|&index| index > 0 && self.about.series == Series::Moments)
    }

    pub(crate) fn at_exit(&self) -> Option<&Metric> {
        Some(&self.measured[self.at_exit_index()?].metric)
    }
}
