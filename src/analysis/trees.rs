//! Handing out a profile's trees, each with what should be known about it.

use std::sync::Arc;

use super::gaps;
use crate::{
    Error, Profile, Result, Selection, Tree, Warning,
    profile::{Chosen, Finding, Lack, Role, Sample, exceeds_by_a_percent},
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
            for warning in naming.iter().flat_map(|naming| &naming.warnings.0) {
                tree.content.warnings.push(warning.clone());
            }
            if self.about.damaged || tree.warnings().iter().any(Warning::is_damage) {
                tree.add_finding(Finding::Incomplete);
            }
            self.about.all_findings().for_each(|finding| tree.add_finding(finding));
            if Some(chosen) == peak {
                tree.role = Role::Peak;
                if selection.asks_for_peak() {
                    self.explain_peak(&mut tree);
                }
            }
            for finding in gaps::missing_callers(&tree, &depths) {
                tree.add_finding(finding);
            }
            trees.push(tree);
        }
        Ok(trees)
    }

    /// A fault in the peak's tree is reported only if that is asked for.
    pub(super) fn reference(&mut self) -> Option<Arc<[Sample]>> {
        Some(self.parse(self.peak_index()?).ok()?.samples.as_slice().into())
    }

    /// Says when the peak that was chosen is not the marked one, or not the largest snapshot.
    fn explain_peak(&self, tree: &mut Tree) {
        let (chosen, unit) = (tree.snapshot, self.metric().unit);
        if !self.about.is_massif() || chosen.undated {
            return;
        }
        if !chosen.marked_peak {
            let marked = self.snapshots.iter().rfind(|snapshot| snapshot.marked_peak).copied();
            tree.add_finding(match (marked, self.about.marked_peak) {
                (None, Some(number)) => Finding::PeakLeftOut { number, shown: chosen.number },
                _ => Finding::OtherPeak { chosen, marked, unit },
            });
        }
        if let Some(&larger) = self.snapshots.iter().rev().max_by_key(|snapshot| snapshot.heap)
            && exceeds_by_a_percent(larger.heap, chosen.heap)
        {
            let remedy = self.about.remedy(Lack::LargestTree);
            tree.add_finding(Finding::LargerSnapshot { larger, unit, remedy });
        }
    }
}
