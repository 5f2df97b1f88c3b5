//! Handing out a profile's trees, each with what should be known about it.

use std::sync::Arc;

use super::{
    code::Code,
    gaps, peak,
    profile::Profile,
    tree::{Role, Tree},
};
use crate::{
    Error, Result, Selection, Warning,
    profile::{About, Chosen, Measured, Series},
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
        self.trees_in(0, selection)
    }

    /// [`Self::trees`] for any metric that was kept, by its place in `measured`.
    pub(crate) fn trees_in(&mut self, metric: usize, selection: &Selection) -> Result<Vec<Tree>> {
        let about = self.about_in(metric);
        let all_chosen = self.measured[metric].resolve(selection, &about, &self.metrics)?;
        let positions: Option<Vec<usize>> =
            all_chosen.iter().map(|chosen| chosen.position()).collect();
        let count = self.measured[metric].snapshots.len();
        let code = self.parse(metric, &positions.unwrap_or_else(|| (0..count).collect()));
        let (measured, tables) = (&self.measured[metric], &self.tables);
        let depths = tables
            .stacks()
            .scan(0, |depth, _, location| depth + u16::from(!tables.is_process(location)));
        let (peak, mut trees) = (measured.peak().map(Chosen::Snapshot), vec![]);
        for chosen in all_chosen {
            let mut tree = self.plain_tree(metric, chosen, &about, &code)?;
            if self.strict {
                tree.content.warnings.refuse_damage()?;
            }
            about.all_caveats().filter(Warning::is_note).for_each(|note| tree.warn(note));
            if Some(chosen) == peak {
                tree.role = Role::Peak;
                if selection.asks_for_peak() {
                    peak::explain(&mut tree, &measured.snapshots);
                }
            }
            gaps::missing_callers(&tree, &depths).into_iter().for_each(|note| tree.warn(note));
            trees.push(tree);
        }
        Ok(trees)
    }

    /// The tables, once every tree that can be read is in them.
    #[cfg(all(feature = "cli", feature = "symbols"))]
    pub(crate) fn whole_tables(&mut self) -> Arc<crate::profile::Tables> {
        self.parse(0, &Vec::from_iter(0..self.snapshots().len()));
        self.tables.clone()
    }

    /// The trees at these positions, without notes. Nobody asked for them, so one that cannot be
    /// read is left out.
    pub(crate) fn background_trees(&mut self, positions: &[usize]) -> Vec<Tree> {
        let code = self.parse(0, positions);
        let tree =
            |&index: &usize| self.plain_tree(0, Chosen::Snapshot(index), &self.about, &code).ok();
        positions.iter().filter_map(tree).collect()
    }

    /// The same moment in each metric that goes with the tree's, such as the count of its blocks.
    pub(crate) fn companions_of(&mut self, tree: &Tree) -> Vec<Tree> {
        let companion = |metric: usize| {
            let Measured { metric: other, snapshots, .. } = &self.measured[metric];
            other.goes_with(&tree.about.metric).then_some(())?;
            let index =
                snapshots.iter().position(|snapshot| snapshot.number == tree.snapshot.number)?;
            Some((metric, index))
        };
        let places: Vec<(usize, usize)> = (0..self.measured.len()).filter_map(companion).collect();
        let tree_at = |(metric, index)| {
            let code = self.parse(metric, &[index]);
            self.plain_tree(metric, Chosen::Snapshot(index), &self.about_in(metric), &code).ok()
        };
        places.into_iter().filter_map(tree_at).collect()
    }

    /// Parses these trees and the peak, and gives the code that they share. With every tree parsed
    /// first, they all have one table, and the binaries are read once.
    fn parse(&mut self, metric: usize, positions: &[usize]) -> Arc<Code> {
        let peak = self.peak_index();
        self.measured[metric].parse(positions, &mut self.tables);
        self.measured[0].parse(peak.as_slice(), &mut self.tables);
        if self.code.is_none() {
            let small = self.measured[0].small_trees();
            self.measured[0].parse(&small, &mut self.tables);
        }
        self.code.take_if(|code| code.location_count < self.tables.location_count());
        let code = self.code.get_or_insert_with(|| {
            // A fault in the peak's tree is reported only if that tree is asked for.
            let peak = peak.and_then(|index| self.measured[0].samples(index).ok());
            Arc::new(Code::new(&self.tables, peak.map(|peak| peak.samples.as_slice().into())))
        });
        code.clone()
    }

    fn plain_tree(
        &self,
        metric: usize,
        chosen: Chosen,
        about: &Arc<About>,
        code: &Arc<Code>,
    ) -> Result<Tree> {
        let measured = &self.measured[metric];
        let ((snapshot, content), role) = match chosen {
            Chosen::Snapshot(index) => {
                ((measured.snapshots[index], measured.samples(index)?.clone()), Role::Snapshot)
            }
            Chosen::Sum => (measured.sum()?, Role::Sum { intervals: measured.snapshots.len() }),
        };
        let (about, tables, code) = (about.clone(), self.tables.clone(), code.clone());
        let tree = Tree { about, tables, code, snapshot, role, content };
        Ok(if self.symbolizes { tree.symbolized() } else { tree })
    }

    fn about_in(&self, metric: usize) -> Arc<About> {
        let measured = &self.measured[metric];
        let series = match measured.snapshots[..] {
            _ if metric == 0 => return self.about.clone(),
            [only] if only.undated => Series::Single,
            _ => Series::Moments,
        };
        Arc::new(About { metric: measured.metric.clone(), series, ..About::clone(&self.about) })
    }
}
