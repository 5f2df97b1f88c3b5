//! Handing out a profile's trees, each with what should be known about it.

use std::sync::Arc;

use super::gaps;
use crate::{
    Error, Profile, Result, Selection, Snapshot, Tree, Unit, Warning,
    message::{Topic, advice},
    profile::{Chosen, Role, Sample, TreeState, exceeds_by_a_percent},
};

impl Profile {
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
        let all_chosen = self.resolve(selection)?;
        // With every tree parsed first, they all share one table.
        let positions: Vec<usize> =
            all_chosen.iter().filter_map(|chosen| chosen.position()).collect();
        self.parse_together(&positions);
        for index in positions {
            self.parse(index)?;
        }
        let reference = self.reference();
        let naming = self.symbolize();
        let peak = self.peak_index().map(Chosen::Snapshot);
        let depths = self.tables.stacks().scan(0, |depth, _, _| depth + 1);
        let mut trees = vec![];
        for chosen in all_chosen {
            let mut tree = self.tree_of(chosen)?;
            tree.reference.clone_from(&reference);
            if self.strict {
                tree.content.warnings.refuse_damage()?;
            }
            tree.content.warnings.extend(naming.iter().flat_map(|naming| &naming.warnings.0));
            self.about.all_caveats().filter(Warning::is_note).for_each(|note| tree.warn(note));
            if Some(chosen) == peak {
                tree.role = Role::Peak;
                if selection.asks_for_peak() {
                    self.explain_peak(&mut tree);
                }
            }
            gaps::missing_callers(&tree, &depths).into_iter().for_each(|note| tree.warn(note));
            trees.push(tree);
        }
        Ok(trees)
    }

    pub(super) fn bare_tree(&mut self, index: usize) -> Result<Tree> {
        let reference = self.reference();
        Ok(Tree { reference, ..self.tree_of(Chosen::Snapshot(index))? })
    }

    /// A fault in the peak's tree is reported only if that is asked for.
    pub(super) fn reference(&mut self) -> Option<Arc<[Sample]>> {
        Some(self.parse(self.peak_index()?).ok()?.samples.as_slice().into())
    }

    /// Says when the peak that was chosen is not the marked one, or not the largest snapshot.
    fn explain_peak(&self, tree: &mut Tree) {
        let (chosen, unit) = (tree.snapshot, self.metric().unit);
        if !self.about.traits().marks_peak || chosen.undated {
            return;
        }
        if !chosen.marked_peak {
            let marked = self.snapshots.iter().rfind(|snapshot| snapshot.marked_peak).copied();
            tree.warn(match (marked, self.about.marked_peak) {
                (None, Some(number)) => Topic::PeakLeftOut { number, shown: chosen.number }.into(),
                _ => Warning::note("peak", other_peak(&chosen, marked, unit)),
            });
        }
        if let Some(&larger) = self.snapshots.iter().rev().max_by_key(|snapshot| snapshot.heap)
            && exceeds_by_a_percent(larger.heap, chosen.heap)
        {
            let (number, is_cut) = (larger.number, larger.tree == TreeState::Cut);
            let warning = self
                .about
                .warning(Topic::LargerSnapshot { number, heap: larger.heap, is_cut }, None);
            tree.warn(if is_cut { warning.advise(advice::draw_cut_tree(number)) } else { warning });
        }
    }
}

fn other_peak(chosen: &Snapshot, marked: Option<Snapshot>, unit: Unit) -> String {
    let choice = format!(
        "using the largest tree, snapshot {} ({})",
        chosen.number,
        unit.format(chosen.heap)
    );
    let Some(marked) = marked else { return format!("no peak is marked; {choice}") };
    let heap = unit.format(marked.heap);
    let flaw = match marked.tree {
        TreeState::Whole => format!("holds only {heap}"),
        TreeState::Cut => format!("({heap}) is cut short"),
        TreeState::Absent => format!("({heap}) has lost its tree"),
    };
    format!("Massif's marked peak, snapshot {}, {flaw}; {choice}", marked.number)
}
