//! From a file's trees to the stacks that are shown: naming, filtering, tidying and comparing.

mod diff;
mod filter;
mod naming;
mod options;
mod stacks;
mod threshold;
mod tidy;
mod top;

use std::sync::Arc;

pub use diff::Diff;
use filter::Matches;
use naming::{Names, Step};
pub use options::{Granularity, Pattern, Transform};
pub use stacks::Stacks;
pub(crate) use stacks::{Frame, FrameId, Frames};
pub use top::Function;

use crate::{
    Error, Result, Tree,
    profile::{Marker, Sample, StackId, merge_samples},
    warning::Warnings,
};

impl Transform {
    /// The stacks of one tree.
    pub fn apply(&self, tree: &Tree) -> Result<Stacks> {
        Ok(self.apply_all(std::slice::from_ref(tree))?.remove(0))
    }

    /// The stacks of each tree, from one profile or several. A function is the same frame in all.
    pub fn apply_all(&self, trees: &[Tree]) -> Result<Vec<Stacks>> {
        let (all, unmatched) = self.apply_even_to_empty(trees);
        if all.is_empty() || all.iter().any(|stacks| stacks.total > 0) {
            return Ok(all);
        }
        let first = &all[0];
        let causes: Vec<String> = unmatched.0.iter().map(ToString::to_string).collect();
        Err(Error::no_data(match first.unfiltered {
            0 => format!(
                "the tree of snapshot {} is empty; choose another with --snapshot",
                first.snapshot.number
            ),
            _ if causes.is_empty() => "the filters leave no stack to show".to_owned(),
            _ => format!("the filters leave no stack to show: {}", causes.join("; ")),
        }))
    }

    /// Also gives the warnings about patterns that match nothing.
    fn apply_even_to_empty(&self, trees: &[Tree]) -> (Vec<Stacks>, Warnings) {
        let profiles: Vec<&[Tree]> =
            trees.chunk_by(|a, b| Arc::ptr_eq(&a.table, &b.table)).collect();
        let (mut frames, mut matches) = (Frames::default(), Matches::default());
        let mut all_samples = vec![];
        for (mut names, trees) in Names::of_profiles(&profiles, self).into_iter().zip(profiles) {
            // Snapshots share most of their stacks, so each is transformed once.
            let mut done: Vec<Option<Option<StackId>>> = vec![None; trees[0].table.stack_count()];
            let (mut steps, mut scratch) = (vec![], (vec![], vec![]));
            for tree in trees {
                let mut samples = Vec::with_capacity(tree.folded.samples.len());
                for sample in &tree.folded.samples {
                    let stack = *done[sample.stack.0 as usize].get_or_insert_with(|| {
                        names.judge(tree.table.stack(sample.stack), &mut steps);
                        self.edit(&mut steps, &names, &mut matches)
                            .then(|| names.intern(&steps, &mut frames, &mut scratch))
                    });
                    samples.extend(stack.map(|stack| Sample { stack, weight: sample.weight }));
                }
                let extras = [
                    (Marker::Overhead, tree.snapshot.overhead),
                    (Marker::ThreadStacks, tree.snapshot.stacks),
                ];
                for (marker, weight) in
                    extras.into_iter().filter(|&(_, weight)| self.overhead && weight > 0)
                {
                    names.judge(&[marker.site()], &mut steps);
                    if self.edit(&mut steps, &names, &mut matches) {
                        samples.push(Sample {
                            stack: names.intern(&steps, &mut frames, &mut scratch),
                            weight,
                        });
                    }
                }
                merge_samples(&mut samples);
                all_samples.push(samples);
            }
            matches.seen |= names.patterns_seen();
        }
        let (frames, unmatched) = (Arc::new(frames), matches.warnings(self));
        let describe = |(tree, samples)| self.describe(tree, frames.clone(), samples, &unmatched);
        (trees.iter().zip(all_samples).map(describe).collect(), unmatched)
    }

    /// Applies the stages that choose frames, in their stated order. False drops the stack.
    fn edit(&self, steps: &mut Vec<Step>, names: &Names<'_>, matches: &mut Matches) -> bool {
        let is_kept = filter::apply(steps, names, self, matches);
        if is_kept && self.tidy {
            tidy::apply(steps, names);
        }
        is_kept
    }

    fn describe(
        &self,
        tree: &Tree,
        frames: Arc<Frames>,
        samples: Vec<Sample>,
        unmatched: &Warnings,
    ) -> Stacks {
        let total = samples.iter().map(|sample| sample.weight).sum();
        let unfiltered = if self.overhead { tree.snapshot.total() } else { tree.snapshot.heap };
        let mut metric = tree.about.metric.clone();
        if unfiltered > tree.snapshot.heap {
            metric.meaning += ", overhead and stacks";
        }
        let mut warnings = tree.folded.warnings.clone();
        unmatched.0.iter().for_each(|warning| warnings.push(warning.clone()));
        Stacks {
            frames,
            samples,
            total,
            unfiltered,
            metric,
            caption: tree.caption(),
            about: tree.about.clone(),
            snapshot: tree.snapshot,
            role: tree.role,
            reversed: self.reverse,
            filters: filter::describe(self),
            findings: tree.findings.clone(),
            warnings,
        }
    }
}
