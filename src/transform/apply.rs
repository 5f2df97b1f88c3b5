//! Running a transform's stages, in their order.

use std::sync::Arc;

use super::{
    align,
    call_tree::CallTree,
    draft::{Draft, Part},
    filter, granularity,
    options::{Granularity, Transform},
    patterns::{self, Matches},
    stacks::Stacks,
    threshold::{self, Crossing},
    tidy,
};
use crate::{
    Error, InputFormat, Result, Tree,
    attribute::{SiteId, find_closures},
    message::{Warnings, advice},
    profile::{FrameSource, Marker, Sample, StackId},
};

impl Transform {
    /// The stacks of one tree.
    pub fn apply(&self, tree: &Tree) -> Result<Stacks> {
        Ok(self.apply_all(std::slice::from_ref(tree))?.remove(0))
    }

    /// The stacks of each tree, from one profile or several. A function is the same frame in all.
    pub fn apply_all(&self, trees: &[Tree]) -> Result<Vec<Stacks>> {
        self.with_either_names(trees, |trees| self.apply_as_named(trees))
    }

    fn apply_as_named(&self, trees: &[Tree]) -> Result<Vec<Stacks>> {
        let mut draft = Draft::new(trees);
        let matches = self.find_matches(&mut draft, trees);
        self.finish(draft, trees, &matches, vec![])
    }

    /// Does the work with these trees or, if `focus` or `show_from` then keeps nothing, with the
    /// profile's own names. `^allocate` may be meant for the bare name that Valgrind gives.
    pub(crate) fn with_either_names<T>(
        &self,
        trees: &[Tree],
        work: impl Fn(&[Tree]) -> Result<T>,
    ) -> Result<T> {
        work(trees).or_else(|error| {
            let is_named = trees.iter().any(|tree| tree.code.naming.is_some());
            // Stacks that `ignore` drops were meant to go, whatever they are called.
            if !is_named || (Self { ignore: vec![], ..self.clone() }).apply_as_named(trees).is_ok()
            {
                return Err(error);
            }
            work(&trees.iter().map(Tree::with_own_names).collect::<Vec<_>>()).map_err(|_| error)
        })
    }

    /// The two sides of a diff, and the weight of each that is below the threshold.
    pub(crate) fn apply_to_pair(&self, trees: &[Tree]) -> Result<(Vec<Stacks>, [u64; 2])> {
        let mut draft = Draft::new(trees);
        draft.is_diff = true;
        draft.parts[0].module_name = trees[1].about.subject();
        if let [before, after] = draft.parts.as_mut_slice() {
            Arc::make_mut(&mut before.program).learn_from(&after.program);
            Arc::make_mut(&mut after.program).learn_from(&before.program);
        }
        // Before any name changes, so that the filters see what they see in one file.
        let matches = self.find_matches(&mut draft, trees);
        align::align_offsets(&mut draft);
        if draft.parts.len() > 1 && self.granularity != Granularity::Address {
            let has_folded = trees.iter().any(|tree| tree.about.format == InputFormat::Folded);
            align::align_names(&mut draft, has_folded);
        }
        align::align_paths(&mut draft);
        let crossings = threshold::find_crossings(
            &mut draft,
            [0, 1].map(|side| trees[side].threshold_weight()),
        );
        let below_threshold = threshold::below_threshold(&draft, &crossings);
        Ok((self.finish(draft, trees, &matches, crossings)?, below_threshold))
    }

    fn find_matches(&self, draft: &mut Draft, trees: &[Tree]) -> Matches {
        if self.overhead {
            add_overhead(draft, trees);
        }
        Matches::find(self, &draft.sites)
    }

    fn finish(
        &self,
        mut draft: Draft,
        trees: &[Tree],
        matches: &Matches,
        crossings: Vec<Crossing>,
    ) -> Result<Vec<Stacks>> {
        let sides = match draft.parts.as_slice() {
            [before, after] if draft.is_diff => Some([&before.sites, &after.sites]),
            _ => None,
        };
        let could_be_named = |tree: &Tree| {
            tree.code.naming.is_none() && tree.about.frame_source != FrameSource::Text
        };
        let charged_any = filter::charges_any(&draft.stacks, matches);
        let unmatched =
            matches.warnings(self, charged_any, trees.iter().any(could_be_named), sides);
        for Part { sites, program, .. } in &draft.parts {
            let told = |offset: usize| matches.told(SiteId((sites.start + offset) as u32));
            program.judge(&mut draft.sites[sites.clone()], told);
            if self.granularity != Granularity::Module {
                find_closures(&mut draft.sites, sites.clone(), program);
            }
        }
        let is_kept = filter::kept(&draft.stacks, self, matches);
        for Crossing { side, sample, below } in crossings {
            // The move must not carry weight into what the filters keep, or out of it.
            let stack = &mut draft.samples[side][sample].stack;
            if is_kept[stack.index()] && is_kept[below.index()] {
                *stack = below;
            }
        }
        for samples in &mut draft.samples {
            samples.retain(|sample| is_kept[sample.stack.index()]);
        }
        let is_zero = |tree: &&Tree| tree.snapshot.may_be_zero && self.unfiltered(tree) == 0;
        if let Some(first) = trees.iter().find(|tree| !is_zero(tree))
            && draft.samples.iter().all(Vec::is_empty)
        {
            return Err(self.nothing_left(first, &unmatched));
        }
        filter::cut_frames(&mut draft, self, matches);
        if self.tidy {
            tidy::apply(&mut draft);
        }
        let (names, name_of) = granularity::apply(&mut draft, self);

        let call_tree = Arc::new(CallTree::new(
            draft.stacks,
            draft.sites,
            names,
            name_of,
            (self.granularity, self.no_demangle),
        ));
        let describe =
            |(tree, samples)| self.describe(tree, call_tree.clone(), samples, &unmatched);
        Ok(trees.iter().zip(draft.samples).map(describe).collect())
    }

    fn unfiltered(&self, tree: &Tree) -> u64 {
        if self.overhead { tree.snapshot.total() } else { tree.snapshot.heap }
    }

    fn nothing_left(&self, first: &Tree, unmatched: &Warnings) -> Error {
        let causes: Vec<String> = unmatched.0.iter().map(ToString::to_string).collect();
        match self.unfiltered(first) {
            0 => Error::no_data(format!("the tree of snapshot {} is empty", first.snapshot.number))
                .advise(advice::OTHER_SNAPSHOT),
            _ if causes.is_empty() => Error::no_data("the filters leave no stack to show"),
            _ => {
                Error::no_data(format!("the filters leave no stack to show: {}", causes.join("; ")))
            }
        }
    }

    fn describe(
        &self,
        tree: &Tree,
        call_tree: Arc<CallTree>,
        samples: Vec<Sample>,
        unmatched: &Warnings,
    ) -> Stacks {
        let unfiltered = self.unfiltered(tree);
        let mut metric = tree.about.metric.clone();
        if unfiltered > tree.snapshot.heap {
            metric.meaning += ", overhead and stacks";
        }
        let mut warnings = tree.content.warnings.clone();
        warnings.extend(&unmatched.0);
        Stacks {
            tree: call_tree,
            total: samples.iter().map(|sample| sample.weight).sum(),
            samples,
            unfiltered,
            metric,
            caption: tree.caption(),
            moment: tree.moment(),
            about: tree.about.clone(),
            snapshot: tree.snapshot,
            role: tree.role,
            threshold_weight: tree.threshold_weight(),
            reversed: self.reverse,
            filters: patterns::describe(self),
            was_symbolized: tree.code.naming.is_some(),
            caveats: tree.caveats(),
            warnings,
            memo: Default::default(),
        }
    }
}

fn add_overhead(draft: &mut Draft, trees: &[Tree]) {
    let [overhead, thread_stacks] = [Marker::Overhead, Marker::ThreadStacks]
        .map(|marker| draft.stacks.push(StackId::EMPTY, SiteId::of(marker)));
    for (samples, Tree { snapshot, .. }) in draft.samples.iter_mut().zip(trees) {
        for (stack, weight) in [(overhead, snapshot.overhead), (thread_stacks, snapshot.stacks)] {
            if weight > 0 {
                samples.push(Sample { stack, weight });
            }
        }
    }
}
