//! Telling a holder's growth from bytes that only changed their name.
//!
//! A stack's *place* is its path through the program's functions that both sides have. Here `load`
//! is only on one side and `read` on the other, so all three stacks have the place `main;serve`:
//!
//! ```text
//! before    main;serve;load   900 B
//! renamed   main;serve;read   900 B
//! inlined   main;serve        900 B
//! ```

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use foldhash::HashSet;

use super::{diff::Diff, holder_changes::ChangedRow};
use crate::{Stacks, attribute::Owner, profile::StackId};

pub(super) struct HolderGrowth {
    pub row: ChangedRow,
    /// The part of its growth that other holders lost at the same places.
    pub taken_over: u64,
    /// The name of the first of those other holders.
    pub formerly: Option<String>,
}

type Place<'a> = Vec<&'a str>;

impl Diff {
    /// The holders that are larger on the later side.
    pub(super) fn holder_growth(&self) -> Vec<HolderGrowth> {
        let [earlier, later] = [&self.before, &self.after].map(Stacks::function_names);
        let common: HashSet<&str> = earlier.intersection(&later).copied().collect();
        let (mut grown, shrunk): (Vec<ChangedRow>, Vec<ChangedRow>) =
            self.changed_rows().into_iter().partition(|row| row.after > row.before);

        // A holder that lost bytes at one place and gained them at another has none to pass on.
        let mut left: Vec<u64> = shrunk.iter().map(|row| row.before - row.after).collect();
        let mut losses = BTreeMap::<Place<'_>, BTreeSet<(u64, usize)>>::new();
        // Nothing is renamed within one run.
        for (index, row) in shrunk.iter().enumerate().filter(|_| !self.is_of_one_profile()) {
            for (place, [before, after]) in self.sizes_by_place(row, &common) {
                losses.entry(place).or_default().insert((before.saturating_sub(after), index));
            }
        }
        // A holder that gained just what another lost is the likeliest renaming, so it chooses first.
        let lost_sizes: HashSet<u64> = left.iter().copied().collect();
        grown.sort_by_key(|row| {
            let gain = row.after - row.before;
            (!lost_sizes.contains(&gain), Reverse(gain))
        });
        let growth = |row: ChangedRow| {
            let (mut taken_over, mut formerly) = (0, None);
            for (place, [before, after]) in self.sizes_by_place(&row, &common) {
                let mut gained =
                    after.saturating_sub(before).min(row.after - row.before - taken_over);
                let Some(lost) = losses.get_mut(&place) else { continue };
                // The smallest loss that covers the gain, or else the largest.
                while gained > 0
                    && let Some(&(bytes, index)) = lost.range((gained, 0)..).next().or(lost.last())
                {
                    lost.remove(&(bytes, index));
                    let moved = gained.min(bytes).min(left[index]);
                    (gained, left[index], taken_over) =
                        (gained - moved, left[index] - moved, taken_over + moved);
                    if moved > 0 {
                        formerly.get_or_insert_with(|| self.describe(&shrunk[index]).holder.name);
                    }
                    if bytes > moved && left[index] > 0 {
                        lost.insert((bytes - moved, index));
                    }
                }
            }
            HolderGrowth { row, taken_over, formerly }
        };
        grown.into_iter().map(growth).collect()
    }

    fn sizes_by_place(
        &self,
        row: &ChangedRow,
        common: &HashSet<&str>,
    ) -> BTreeMap<Place<'_>, [u64; 2]> {
        let mut sizes = BTreeMap::<Place<'_>, [u64; 2]>::new();
        for (side, stacks) in [&self.before, &self.after].into_iter().enumerate() {
            // A marker stands for unknown functions, so it has no place.
            let ranks = row.ranks[side].iter().filter(|&&rank| !stacks.is_marker(rank));
            for sample in ranks.flat_map(|&rank| stacks.samples_of(rank)) {
                sizes.entry(stacks.place_of(sample.stack, common)).or_default()[side] +=
                    sample.weight;
            }
        }
        sizes
    }
}

impl Stacks {
    /// The name of every function in its stacks.
    fn function_names(&self) -> HashSet<&str> {
        let is_used = self.tree.stacks.reach(self.samples.iter().map(|sample| sample.stack));
        let used = self.tree.stacks.iter().filter(|(stack, ..)| is_used[stack.index()]);
        used.map(|(.., site)| self.tree.function(site)).collect()
    }

    fn place_of(&self, stack: StackId, common: &HashSet<&str>) -> Place<'_> {
        let tree = &*self.tree;
        let holder = tree.holdings().of(stack).function;
        let in_library = (tree.site(holder).owner() != Owner::Program).then_some(holder);
        let frames = in_library.into_iter().chain(tree.trails().own_frames(stack));
        let mut place: Place<'_> =
            frames.map(|site| tree.function(site)).filter(|name| common.contains(name)).collect();
        place.dedup();
        place
    }
}
