//! Keeping Massif's threshold from passing for growth.
//!
//! A caller that one tree shows may be merged into a threshold node in the other. Where at least
//! half of its weight could have been in that node, it is moved below the threshold on the side
//! that shows it, so that both sides say the same about it. No weight is moved between sides.
//! The report's `crossings.js` follows the same rule.

use super::draft::Draft;
use crate::{
    attribute::SiteId,
    profile::{Interner, Marker, StackId, StackInterner, StackTable},
};

/// Both trees laid over each other, with their stacks merged by function.
struct Overlay {
    functions: Interner<u8>,
    stacks: StackTable<u32>,
    /// What each of the draft's stacks is here.
    of_draft: Vec<StackId>,
    /// For each side and stack, the weight of it and its callers.
    totals: [Vec<u64>; 2],
    /// For each side and stack, the weight of its callers that are below the threshold.
    below: [Vec<u64>; 2],
}

/// A sample that may only have crossed the threshold.
pub(super) struct Crossing {
    pub side: usize,
    /// Its place among that side's samples.
    pub sample: usize,
    /// The stack that the other side would have it under.
    pub below: StackId,
}

/// The draft has two trees. `limits` are the most that one hidden call site can weigh in each.
pub(super) fn find_crossings(draft: &mut Draft, limits: [u64; 2]) -> Vec<Crossing> {
    let mut crossings = vec![];
    if below_threshold(draft, &[]) == [0, 0] {
        return crossings;
    }
    let overlay = Overlay::of(draft);
    for (shown, hidden) in [(0, 1), (1, 0)] {
        let hideable = overlay.hideable(draft, shown, limits[hidden]);
        let is_crossed = overlay.find_crossed(shown, limits[hidden], &hideable);
        // For each stack that only crossed the threshold, its inner part that the other side knows.
        let known = draft.stacks.scan(None, |known: Option<StackId>, stack, _| {
            let crosses_here =
                overlay.of_draft.get(stack.index()).is_some_and(|at| is_crossed[at.index()]);
            known.or(crosses_here.then(|| draft.stacks.callee(stack)))
        });
        for (index, sample) in draft.samples[shown].iter().enumerate() {
            if let Some(known) = known[sample.stack.index()] {
                let below = draft.stacks.push(known, SiteId::of(Marker::BelowThreshold));
                crossings.push(Crossing { side: shown, sample: index, below });
            }
        }
    }
    crossings
}

/// The weight of each of the two trees whose callers are below the threshold, or only crossed it.
pub(super) fn below_threshold(draft: &Draft, crossings: &[Crossing]) -> [u64; 2] {
    let mut weights = [0, 1].map(|side| {
        let samples = draft.samples[side].iter();
        let below = samples.filter(|sample| is_below(draft, sample.stack));
        below.map(|sample| sample.weight).sum()
    });
    for crossing in crossings {
        let sample = draft.samples[crossing.side][crossing.sample];
        if !is_below(draft, sample.stack) {
            weights[crossing.side] += sample.weight;
        }
    }
    weights
}

fn is_below(draft: &Draft, stack: StackId) -> bool {
    draft.stacks.frame(stack) == SiteId::of(Marker::BelowThreshold)
}

impl Overlay {
    fn of(draft: &Draft) -> Self {
        let mut functions = Interner::default();
        let function_of: Vec<u32> = draft
            .sites
            .iter()
            .map(|site| functions.intern(site.symbol.name.as_bytes()).0)
            .collect();
        let mut merged = StackInterner::default();
        let of_draft = draft.stacks.scan(StackId::EMPTY, |callee, _, site| {
            merged.intern(callee, function_of[site.index()])
        });
        let stacks = merged.table;
        let mut own = [vec![0; stacks.len()], vec![0; stacks.len()]];
        let mut below = own.clone();
        for (side, samples) in draft.samples.iter().enumerate() {
            for sample in samples {
                let mut stack = of_draft[sample.stack.index()];
                if is_below(draft, sample.stack) {
                    stack = stacks.callee(stack);
                    below[side][stack.index()] += sample.weight;
                }
                own[side][stack.index()] += sample.weight;
            }
        }
        let totals = own.map(|own| stacks.totals(own));
        Self { functions, stacks, of_draft, totals, below }
    }

    /// For each stack, the most of its weight that a threshold could hide: `limit` for each call site.
    fn hideable(&self, draft: &Draft, shown: usize, limit: u64) -> Vec<u64> {
        let mut own = vec![0; draft.stacks.len()];
        draft.samples[shown].iter().for_each(|sample| own[sample.stack.index()] += sample.weight);
        let mut hideable = vec![0; self.stacks.len()];
        for (stack, total) in self.of_draft.iter().zip(draft.stacks.totals(own)) {
            hideable[stack.index()] += total.min(limit);
        }
        hideable
    }

    /// For each stack, whether its outermost frame is one that only crossed the threshold.
    fn find_crossed(&self, shown: usize, limit: u64, hideable: &[u64]) -> Vec<bool> {
        let hidden = 1 - shown;
        let weight = |stack: StackId| self.totals[shown][stack.index()];
        let is_new = |&(stack, callee, _): &(StackId, StackId, u32)| {
            self.totals[hidden][stack.index()] == 0 && self.below[hidden][callee.index()] > 0
        };
        let mut candidates: Vec<_> = self.stacks.iter().filter(is_new).collect();
        candidates
            .sort_by_key(|&(stack, _, function)| (weight(stack), self.functions.get(function)));
        let mut is_crossed = vec![false; self.stacks.len()];
        let mut unclaimed = self.below[hidden].clone();
        for (stack, callee, _) in candidates {
            let (half, unclaimed) = (weight(stack).div_ceil(2), &mut unclaimed[callee.index()]);
            // What has left the threshold node is evidence too: a function can have many call sites.
            let has_left = unclaimed.saturating_sub(self.below[shown][callee.index()]);
            if half <= limit.min(*unclaimed).max(has_left.min(hideable[stack.index()])) {
                is_crossed[stack.index()] = true;
                *unclaimed -= half;
            }
        }
        is_crossed
    }
}
