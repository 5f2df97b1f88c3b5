//! The stacks of some trees, while the stages of a transform work on them.

use std::{ops::Range, sync::Arc};

use foldhash::HashMap;

use crate::{
    attribute::{Program, Site, SiteId},
    profile::{Sample, StackId, StackTable, merge_samples},
};

/// What one profile adds to a draft.
pub(super) struct Part {
    /// Those of one location are adjacent, innermost first.
    pub sites: Range<usize>,
    pub program: Arc<Program>,
    /// What the executable is called as a module.
    pub module_name: String,
}

pub(super) struct Draft {
    /// The markers, and then the sites of each part.
    pub sites: Vec<Site>,
    pub parts: Vec<Part>,
    /// May hold stacks that no sample has any more.
    pub stacks: StackTable<SiteId>,
    /// For each tree. Equal stacks need not be merged.
    pub samples: Vec<Vec<Sample>>,
    /// Whether there are two trees, whose frames are to be matched.
    pub is_diff: bool,
    /// In a diff, how a source file is spelt for matching, where that is not its whole path.
    pub spellings: HashMap<Arc<str>, Arc<str>>,
}

impl Draft {
    /// The site's source file, as names are to spell it.
    pub fn file<'a>(&'a self, site: &'a Site) -> &'a str {
        self.spellings.get(&site.frame.file).unwrap_or(&site.frame.file)
    }

    /// Builds every stack anew, from its innermost frame outwards. `step` takes what has been made
    /// of the frames so far, and the next; `finish` turns that into a sample's stack.
    pub fn rewrite<S: Copy>(
        &mut self,
        start: S,
        mut step: impl FnMut(&mut StackTable<SiteId>, S, SiteId, &[Site]) -> S,
        mut finish: impl FnMut(&mut StackTable<SiteId>, S) -> StackId,
    ) {
        let mut stacks = StackTable::default();
        let states =
            self.stacks.scan(start, |state, _, site| step(&mut stacks, state, site, &self.sites));
        let mut finished = vec![None; states.len()];
        for sample in self.samples.iter_mut().flatten() {
            let index = sample.stack.index();
            sample.stack =
                *finished[index].get_or_insert_with(|| finish(&mut stacks, states[index]));
        }
        self.stacks = stacks;
    }

    /// Drops a frame wherever `is_dropped` says so of the caller that follows it.
    pub fn drop_frames(&mut self, is_dropped: impl Fn(Step<'_>) -> bool) {
        let step = |stacks: &mut StackTable<SiteId>,
                    mut callee: StackId,
                    caller,
                    sites: &[Site]| {
            let (frame, inner) = (stacks.frame(callee), stacks.callee(callee));
            let is_innermost = inner == StackId::EMPTY;
            if callee != StackId::EMPTY && is_dropped(Step { caller, frame, is_innermost, sites }) {
                callee = inner;
            }
            stacks.push(callee, caller)
        };
        self.rewrite(StackId::EMPTY, step, |_, stack| stack);
    }

    /// Forgets the stacks that no sample has, and puts the rest, and the samples, in preorder.
    pub fn put_in_preorder(&mut self) {
        let used = self.samples.iter().flatten().map(|sample| sample.stack);
        if !self.stacks.is_preorder_of(used.clone()) {
            let (stacks, new_ids) = self.stacks.in_preorder(used);
            self.stacks = stacks;
            for sample in self.samples.iter_mut().flatten() {
                sample.stack = new_ids[sample.stack.index()];
            }
        }
        self.samples.iter_mut().for_each(merge_samples);
    }
}

/// A frame and its caller.
pub(super) struct Step<'a> {
    pub caller: SiteId,
    pub frame: SiteId,
    /// Whether nothing is left that the frame calls.
    pub is_innermost: bool,
    pub sites: &'a [Site],
}
