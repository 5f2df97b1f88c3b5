//! From blocks that were lost indirectly to the direct leaks that may have taken them along.

use std::cmp::Reverse;

use crate::{Holder, Stacks, attribute::SiteId};

/// A holder of blocks that nothing points to.
pub(crate) struct DirectLeak {
    pub holder: Holder,
    /// The indirectly lost bytes that they lead to, or 0 where the report does not say.
    pub behind: u64,
}

impl Stacks {
    /// The bytes that a holder has lost directly, and the rest, if this is a leak report.
    pub(crate) fn direct_and_indirect(&self, rank: usize) -> Option<(u64, u64)> {
        let direct = self.memo.losses.get().filter(|_| !self.is_marker(rank))?.direct[rank];
        Some((direct, self.ranking().holders[rank].size - direct))
    }

    /// What a holder is charged for blocks that others may have allocated, and that have no record.
    pub(crate) fn carried(&self, rank: usize) -> u64 {
        let recorded = self.memo.losses.get().map_or(0, |losses| losses.indirect[rank]);
        self.direct_and_indirect(rank).map_or(0, |(_, indirect)| indirect - recorded)
    }

    /// The `most` direct leaks that are likeliest to lead to a holder's blocks, and how many there are.
    ///
    /// No report links the two. But a list and its items are mostly allocated under the same call,
    /// so those that share the most callers with the holder come first.
    pub(crate) fn direct_leaks_near(&self, rank: usize, most: usize) -> (Vec<DirectLeak>, usize) {
        let Some(losses) = self.memo.losses.get() else { return (vec![], 0) };
        let (direct, behind) = (&losses.direct_stacks, &losses.behind_direct);
        let says_behind = behind.iter().any(|&bytes| bytes > 0);
        let mut ranks: Vec<usize> =
            direct.known_holders().filter(|&rank| !says_behind || behind[rank] > 0).collect();
        let own = self.outermost_calls(rank);
        ranks.sort_by_cached_key(|&other| {
            let pairs = own.iter().copied().zip(direct.outermost_calls(other));
            let shared = pairs.take_while(|&(a, b)| self.tree.function(a) == self.tree.function(b));
            let nearness: usize = shared
                .map(|(a, b)| 1 + usize::from(self.tree.place(a) == self.tree.place(b)))
                .sum();
            Reverse((nearness, behind[other]))
        });
        let leak = |&rank: &usize| DirectLeak { holder: direct.holder(rank), behind: behind[rank] };
        (ranks.iter().take(most).map(leak).collect(), ranks.len())
    }

    /// The program's frames in a holder's heaviest stack, outermost first.
    fn outermost_calls(&self, rank: usize) -> Vec<SiteId> {
        let mut calls = self.tree.trails().own_frames(self.samples_of(rank)[0].stack);
        calls.reverse();
        calls
    }
}
