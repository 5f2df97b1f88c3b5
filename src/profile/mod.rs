//! The model that every reader fills: snapshots, metrics, sites and stacks.

mod about;
mod advice;
mod selection;
mod site;
mod snapshot;
mod tree;

use std::sync::Arc;

pub use about::InputFormat;
pub(crate) use about::{About, DepthLimit, Series};
use selection::Choice;
pub use selection::Selection;
pub(crate) use site::{Marker, Sample, Site, SiteId, SiteKind, SiteTable, StackId, merge_samples};
pub use snapshot::{Metric, Snapshot};
pub(crate) use snapshot::{Time, TimeUnit, TreeState};
pub use tree::Tree;
pub(crate) use tree::{Folded, TreeSlot, Unfolded};

use crate::{Error, Result, Warning, warning::Warnings};

/// A profile that has been indexed. Its trees are parsed when they are asked for.
#[derive(Debug)]
pub struct Profile {
    pub(crate) about: Arc<About>,
    pub(crate) metrics: Vec<Metric>,
    pub(crate) snapshots: Vec<Snapshot>,
    /// One for each snapshot.
    pub(crate) slots: Vec<TreeSlot>,
    pub(crate) table: Arc<SiteTable>,
    pub(crate) warnings: Warnings,
    pub(crate) strict: bool,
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

    /// The snapshot that [`Selection::peak`] chooses, if any has a tree.
    pub fn peak(&self) -> Option<&Snapshot> {
        self.peak_index().map(|index| &self.snapshots[index])
    }

    /// What is missing from the file as a whole. Each [`Tree`] has warnings of its own.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings.0
    }

    /// Parses the one tree that the selection means.
    pub fn tree(&mut self, selection: &Selection) -> Result<Tree> {
        let [tree] = self.trees(selection)?.try_into().map_err(|trees: Vec<Tree>| {
            let count = trees.len();
            Error::invalid_option(format!("{count} snapshots are selected where one is needed"))
        })?;
        Ok(tree)
    }

    /// Parses the selected trees, each once, in the selection's order.
    pub fn trees(&mut self, selection: &Selection) -> Result<Vec<Tree>> {
        let chosen = self.resolve(selection)?;
        for &index in chosen.iter().flatten() {
            self.fold(index)?;
        }
        let peak = self.peak_index();
        let asked_for_peak =
            [Choice::Default, Choice::Peak].iter().any(|c| selection.0.contains(c));
        let mut trees = vec![];
        for index in chosen {
            let mut tree = match index {
                Some(index) => self.tree_at(index)?,
                None => self.sum()?,
            };
            if self.strict {
                tree.folded.warnings.refuse_damage()?;
            }
            if self.about.damaged || tree.warnings().iter().any(Warning::is_damage) {
                tree.caveats.push("The input is incomplete: see heapflame's warnings".to_owned());
            }
            tree.is_peak = index.is_some() && index == peak;
            if tree.is_peak && asked_for_peak {
                advice::explain_peak(self, &mut tree);
            }
            tree.note_missing_callers();
            trees.push(tree);
        }
        Ok(trees)
    }

    pub(crate) fn peak_index(&self) -> Option<usize> {
        selection::pick(Choice::Peak, &self.snapshots)
    }

    /// Positions of the selected snapshots. `None` stands for the sum of them all.
    fn resolve(&self, selection: &Selection) -> Result<Vec<Option<usize>>> {
        let nothing = || advice::nothing_to_draw(self);
        let mut chosen = vec![];
        for &choice in &selection.0 {
            match (self.interpret(choice), self.about.series) {
                (Choice::Sum, Series::Moments) => {
                    return Err(Error::no_data(
                        "`sum` is for files of intervals: these snapshots are moments, and \
                         adding them would count the same bytes many times",
                    ));
                }
                (Choice::Sum, _) => {
                    chosen.push(self.peak_index().map(|_| None).ok_or_else(nothing)?)
                }
                (Choice::All, _) => {
                    self.peak_index().ok_or_else(nothing)?;
                    chosen.extend(selection::drawable(&self.snapshots).map(Some));
                }
                (choice @ Choice::Number(number), _) => {
                    match selection::pick(choice, &self.snapshots) {
                        Some(index) if self.snapshots[index].has_tree() => chosen.push(Some(index)),
                        found => return Err(advice::no_such_tree(self, number, found.is_some())),
                    }
                }
                (choice, _) => {
                    chosen
                        .push(Some(selection::pick(choice, &self.snapshots).ok_or_else(nothing)?));
                }
            }
        }
        let mut seen = foldhash::HashSet::default();
        chosen.retain(|&index| seen.insert(index));
        Ok(chosen)
    }

    fn interpret(&self, choice: Choice) -> Choice {
        const DAY: f64 = 86_400.0;
        let start = self.snapshots.first().map_or(0.0, Snapshot::time);
        match (choice, self.about.series, self.about.time_unit) {
            (Choice::Default, Series::Intervals, _) => Choice::Sum,
            (Choice::Sum, Series::Single, _) => Choice::Peak,
            // The run went past midnight.
            (Choice::Near(time), _, TimeUnit::Clock) if time < start - DAY / 2.0 => {
                Choice::Near(time + DAY)
            }
            _ => choice,
        }
    }

    fn fold(&mut self, index: usize) -> Result<&Folded> {
        if let TreeSlot::Unfolded(text) = &self.slots[index] {
            let folded = text.fold(&self.snapshots[index], Arc::make_mut(&mut self.table));
            self.slots[index] = TreeSlot::Folded(Box::new(folded));
        }
        match &self.slots[index] {
            TreeSlot::Folded(folded) => folded.as_ref().as_ref().map_err(Error::clone),
            _ => Err(Error::invalid_option(format!(
                "the tree of snapshot {} was not kept: include it in ReadOptions::keep",
                self.snapshots[index].number
            ))),
        }
    }

    fn tree_at(&mut self, index: usize) -> Result<Tree> {
        let folded = self.fold(index)?.clone();
        Ok(Tree {
            about: self.about.clone(),
            table: self.table.clone(),
            snapshot: self.snapshots[index],
            module_name: self.about.subject(),
            is_peak: false,
            summed: None,
            folded,
            caveats: vec![],
        })
    }

    fn sum(&mut self) -> Result<Tree> {
        let mut sum = self.tree_at(0)?;
        for index in 1..self.snapshots.len() {
            let heap = sum.snapshot.heap.checked_add(self.snapshots[index].heap);
            sum.snapshot.heap = heap.ok_or_else(Error::overflow)?;
            sum.folded.samples.extend(&self.fold(index)?.samples);
        }
        merge_samples(&mut sum.folded.samples);
        sum.summed = Some(self.snapshots.len());
        sum.snapshot.undated = true;
        Ok(sum)
    }
}
