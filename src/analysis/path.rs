//! The way that most of a holder's bytes go: out through its callers, and in through a library.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::{
    Stacks,
    attribute::{Owner, SiteId},
    profile::{Sample, StackId},
    transform::CallTree,
};

/// A library is followed no further in than this.
const MOST_LIBRARY_FRAMES: usize = 200;

/// So many of the innermost functions name a place deep in a library.
const DEEP_STEPS: usize = 3;

/// One function on the way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub function: SiteId,
    /// Its heaviest call.
    pub line: SiteId,
    /// How much of the holder's size has come this way.
    pub size: u64,
}

impl Stacks {
    /// The samples that a holder holds, heaviest first.
    pub(crate) fn samples_of(&self, rank: usize) -> &[Sample] {
        let (samples, starts) = self.memo.samples.get_or_init(|| {
            let (ranking, ranks) = (self.ranking(), self.ranking().ranks());
            let rank_of = |sample: &Sample| ranks[&self.tree.holdings().of(sample.stack)];
            let mut ranked: Vec<_> =
                self.samples.iter().map(|sample| (rank_of(sample), *sample)).collect();
            ranked.sort_by_key(|&(rank, sample)| (rank, Reverse(sample.weight)));
            let start = |rank| ranked.partition_point(|&(other, _)| other < rank);
            let starts = (0..=ranking.holders.len()).map(start).collect();
            (ranked.into_iter().map(|(_, sample)| sample).collect(), starts)
        });
        &samples[starts[rank]..starts[rank + 1]]
    }

    /// The holder's callers in the program, innermost first. Recursion counts once.
    pub(crate) fn path(&self, rank: usize) -> Vec<Step> {
        let tree = &*self.tree;
        self.follow(rank, |stack| {
            let holder = tree.holdings().of(stack).function;
            let mut seen = vec![tree.function(holder)];
            let mut closure = None;
            tree.trails().own_frames(stack).into_iter().filter_map(move |id| {
                let (site, line) = (tree.site(id), *closure.get_or_insert(id));
                let function = site.is_named().then_some(id).or(site.written_in)?;
                closure = None;
                let name = tree.function(function);
                let is_holder = tree.site(function).is_typeless_form_of(tree.site(holder));
                (!is_holder && !seen.contains(&name))
                    .then(|| seen.push(name))
                    .map(|()| (function, line))
            })
        })
    }

    /// The last few functions of the way that most of the holder's bytes go into a library, outermost
    /// first. There are none if that way is short. Wrappers and inlined functions do not count.
    pub(crate) fn deep_place(&self, rank: usize) -> Vec<Step> {
        let tree = &*self.tree;
        let is_shown = |id: &SiteId| {
            let site = tree.site(*id);
            site.owner() == Owner::Library
                && !site.is_inlined
                && !site.is_wrapper()
                && !site.frame.symbol.is_empty()
        };
        let mut path = self.follow(rank, |stack| {
            let called = tree.stacks.frames(tree.trails().held(stack)).skip(1);
            called.take(MOST_LIBRARY_FRAMES).filter(is_shown).map(|site| (site, site))
        });
        let mut seen = foldhash::HashSet::default();
        path.retain(|step| seen.insert(tree.function(step.function)));
        path.split_off(if path.len() > DEEP_STEPS { path.len() - DEEP_STEPS } else { path.len() })
    }

    /// Takes each stack's functions and lines together, as far as over half of the size goes one way.
    fn follow<I>(&self, rank: usize, way: impl Fn(StackId) -> I) -> Vec<Step>
    where
        I: Iterator<Item = (SiteId, SiteId)>,
    {
        let (tree, half) = (&*self.tree, self.ranking().holders[rank].size / 2);
        let mut ways: Vec<_> =
            self.samples_of(rank).iter().map(|sample| (way(sample.stack), sample.weight)).collect();
        let mut path = vec![];
        loop {
            let step = |(mut way, size): (I, u64)| {
                way.next().map(|(function, line)| (Step { function, line, size }, way))
            };
            let mut next: Vec<(Step, I)> = ways.into_iter().filter_map(step).collect();
            let Some((name, size)) = heaviest(&next, |step| tree.function(step.function))
                .filter(|&(_, size)| size > half)
            else {
                return path;
            };
            next.retain(|(step, _)| tree.function(step.function) == name);
            path.extend(heaviest_call(tree, &next).map(|step| Step { size, ..step }));
            ways = next.into_iter().map(|(step, way)| (way, step.size)).collect();
        }
    }
}

fn heaviest_call<I>(tree: &CallTree, steps: &[(Step, I)]) -> Option<Step> {
    let (place, _) = heaviest(steps, |step| tree.place(step.line))?;
    steps.iter().map(|&(step, _)| step).find(|step| tree.place(step.line) == place)
}

/// The key with the most weight, and that weight.
fn heaviest<I, K: Copy + Ord + std::hash::Hash>(
    steps: &[(Step, I)],
    key: impl Fn(&Step) -> K,
) -> Option<(K, u64)> {
    let mut sums = HashMap::default();
    steps.iter().for_each(|(step, _)| *sums.entry(key(step)).or_default() += step.size);
    sums.into_iter().min_by_key(|&(key, size): &(K, u64)| (Reverse(size), key))
}
