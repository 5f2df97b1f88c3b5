//! Stacks as (callee, frame) pairs, so that depth costs no more than breadth.
//!
//! A stack is its outermost frame, and the shorter stack of what that frame calls. The stacks
//! form a tree that grows from the allocation sites outwards, as Massif's does:
//!
//! ```text
//! stack  callee  frame   stands for
//! 1      0       alloc   alloc
//! 2      1       load    load;alloc
//! 3      2       main    main;load;alloc
//! 4      1       main    main;alloc
//! ```
//!
//! A callee comes before its callers. So one pass forwards sees each stack after its inner
//! frames, one pass backwards adds up totals, and nothing recurses.

use std::{collections::hash_map::Entry, hash::Hash, ops::AddAssign};

use foldhash::HashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StackId(u32);

impl StackId {
    /// The stack of no frames, which every table has.
    pub const EMPTY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The stack that is so many places later in its table.
    pub fn plus(self, count: u32) -> Self {
        Self(self.0 + count)
    }
}

/// The weight that belongs to exactly this stack.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub stack: StackId,
    pub weight: u64,
}

/// Leaves one sample for each id, in their order. The weights' sum must fit in 64 bits.
pub(crate) fn merge_samples(samples: &mut Vec<Sample>) {
    samples.sort_unstable_by_key(|sample| sample.stack);
    samples.dedup_by(|later, kept| {
        let same = later.stack == kept.stack;
        if same {
            kept.weight += later.weight;
        }
        same
    });
}

/// Stacks of frames of type `F`. Two ids may stand for equal stacks.
#[derive(Clone, Debug)]
pub(crate) struct StackTable<F> {
    /// Each stack's callee and frame. The first stands for the empty stack, and means nothing.
    entries: Vec<(StackId, F)>,
}

impl<F: Default> Default for StackTable<F> {
    fn default() -> Self {
        Self { entries: vec![Default::default()] }
    }
}

impl<F: Copy + Default> StackTable<F> {
    /// Adds the stack in which `frame` calls `callee`.
    pub fn push(&mut self, callee: StackId, frame: F) -> StackId {
        self.entries.push((callee, frame));
        StackId(self.entries.len() as u32 - 1)
    }

    /// Makes room for so many stacks in all, which spares copying the table as it grows.
    pub fn make_room(&mut self, count: usize) {
        self.entries.reserve(count.saturating_sub(self.len()));
    }

    /// The number of stacks, the empty one included.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The stack without its outermost frame.
    pub fn callee(&self, stack: StackId) -> StackId {
        self.entries[stack.index()].0
    }

    /// The outermost frame of a stack that is not empty.
    pub fn frame(&self, stack: StackId) -> F {
        self.entries[stack.index()].1
    }

    /// A stack's frames, outermost first.
    pub fn frames(&self, mut stack: StackId) -> impl Iterator<Item = F> {
        std::iter::from_fn(move || {
            let (callee, frame) = self.entries[stack.index()];
            (std::mem::replace(&mut stack, callee) != StackId::EMPTY).then_some(frame)
        })
    }

    /// Every stack but the empty one, callees first, with its callee and its frame.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (StackId, StackId, F)> {
        let numbered = self.entries.iter().enumerate().skip(1);
        numbered.map(|(index, &(callee, frame))| (StackId(index as u32), callee, frame))
    }

    /// A value for each stack, which `step` makes from its callee's value and its own frame.
    pub fn scan<V: Copy>(&self, of_empty: V, mut step: impl FnMut(V, StackId, F) -> V) -> Vec<V> {
        let mut values = Vec::with_capacity(self.len());
        values.push(of_empty);
        for (stack, callee, frame) in self.iter() {
            values.push(step(values[callee.index()], stack, frame));
        }
        values
    }

    /// Turns each stack's own value into the sum over it and all that call it.
    pub fn totals<V: Copy + AddAssign>(&self, mut values: Vec<V>) -> Vec<V> {
        for (stack, callee, _) in self.iter().rev() {
            let value = values[stack.index()];
            values[callee.index()] += value;
        }
        values
    }

    /// For each stack, whether it is one of these or the inner part of one.
    pub fn reach(&self, stacks: impl IntoIterator<Item = StackId>) -> Vec<bool> {
        let mut is_reached = vec![false; self.len()];
        is_reached[0] = true;
        for mut stack in stacks {
            while !std::mem::replace(&mut is_reached[stack.index()], true) {
                stack = self.callee(stack);
            }
        }
        is_reached
    }

    /// Whether [`Self::in_preorder`] would change nothing, as is usual for one of Massif's trees.
    pub fn is_preorder_of(&self, stacks: impl IntoIterator<Item = StackId>) -> bool {
        let mut is_given = vec![false; self.len()];
        stacks.into_iter().for_each(|stack| is_given[stack.index()] = true);
        let mut previous = StackId::EMPTY;
        for (stack, callee, _) in self.iter() {
            if callee != previous && !is_given[previous.index()] {
                return false;
            }
            while previous > callee {
                previous = self.callee(previous);
            }
            if std::mem::replace(&mut previous, stack) != callee {
                return false;
            }
        }
        is_given[previous.index()]
    }

    /// A table of only the stacks that these reach, in preorder: each is directly followed by all
    /// that call it. Also gives each old stack's new id.
    pub fn in_preorder(&self, stacks: impl IntoIterator<Item = StackId>) -> (Self, Vec<StackId>) {
        let sizes = self.totals(self.reach(stacks).into_iter().map(u32::from).collect());
        let mut entries = vec![Default::default(); sizes[0] as usize];
        let mut new_ids = vec![StackId::EMPTY; self.len()];
        // By new id, the place for the stack's next caller.
        let mut next_free: Vec<u32> = (1..=sizes[0]).collect();
        for (stack, callee, frame) in self.iter().filter(|(stack, ..)| sizes[stack.index()] > 0) {
            let callee = new_ids[callee.index()];
            let id = StackId(next_free[callee.index()]);
            next_free[callee.index()] += sizes[stack.index()];
            (new_ids[stack.index()], entries[id.index()]) = (id, (callee, frame));
        }
        (Self { entries }, new_ids)
    }

    /// Of a table in preorder, the part that these stacks reach, and their ids in it. They must
    /// come in rising order. The cost follows that part, however large the whole.
    pub fn extract(&self, stacks: impl IntoIterator<Item = StackId>) -> (Self, Vec<StackId>) {
        let (mut part, mut new_ids) = (Self::default(), vec![]);
        // The latest stack and its inner parts, by old and new id.
        let mut path = vec![(StackId::EMPTY, StackId::EMPTY)];
        let (mut latest, mut missing) = (StackId::EMPTY, vec![]);
        for stack in stacks {
            // In preorder, an inner part that is no later than the latest stack is its part too.
            let mut shared = stack;
            while shared > latest {
                missing.push(shared);
                shared = self.callee(shared);
            }
            while path.pop_if(|(old, _)| *old != shared).is_some() {}
            let mut new = path[path.len() - 1].1;
            while let Some(old) = missing.pop() {
                new = part.push(new, self.frame(old));
                path.push((old, new));
            }
            new_ids.push(new);
            latest = stack;
        }
        (part, new_ids)
    }
}

/// A table in which equal stacks have one id.
#[derive(Clone, Debug, Default)]
pub(crate) struct StackInterner<F> {
    pub table: StackTable<F>,
    /// The stacks that do not directly follow their callee. Most do, and need no hashing.
    branches: HashMap<(StackId, F), StackId>,
}

impl<F: Copy + Default + Eq + Hash> StackInterner<F> {
    /// Frees what only interning needs.
    pub fn into_table(self) -> StackTable<F> {
        self.table
    }

    /// The stack in which `frame` calls `callee`.
    #[inline]
    pub fn intern(&mut self, callee: StackId, frame: F) -> StackId {
        match self.table.entries.get(callee.index() + 1) {
            None => self.table.push(callee, frame),
            Some(&next) if next == (callee, frame) => callee.plus(1),
            Some(_) => match self.branches.entry((callee, frame)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(place) => *place.insert(self.table.push(callee, frame)),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn spell(table: &StackTable<u8>, stacks: &[StackId]) -> Vec<Vec<u8>> {
        stacks.iter().map(|&stack| table.frames(stack).collect()).collect()
    }

    proptest! {
        #[test]
        fn stacks_keep_their_frames_through_every_table(
            stacks in prop::collection::vec(prop::collection::vec(0..3u8, 0..6), 1..30),
        ) {
            let mut interner = StackInterner::default();
            let ids: Vec<StackId> = stacks
                .iter()
                .map(|frames| frames.iter().rfold(StackId::EMPTY, |callee, &frame| interner.intern(callee, frame)))
                .collect();
            prop_assert_eq!(&spell(&interner.table, &ids), &stacks);
            let inner_parts: std::collections::HashSet<&[u8]> =
                stacks.iter().flat_map(|frames| (0..=frames.len()).map(|at| &frames[at..])).collect();
            prop_assert_eq!(interner.table.len(), inner_parts.len());

            let (ordered, new_ids) = interner.table.in_preorder(ids.iter().copied());
            let is_same = new_ids.iter().enumerate().all(|(old, new)| old == new.index());
            prop_assert_eq!(interner.table.is_preorder_of(ids.iter().copied()), is_same);
            let mut ids: Vec<StackId> = ids.iter().map(|id| new_ids[id.index()]).collect();
            prop_assert_eq!(&spell(&ordered, &ids), &stacks);

            ids.truncate(ids.len() / 2);
            ids.sort();
            let reaches_all = !ordered.reach(ids.iter().copied()).contains(&false) && !ids.is_empty();
            prop_assert_eq!(ordered.is_preorder_of(ids.iter().copied()), reaches_all);
            let (part, part_ids) = ordered.extract(ids.iter().copied());
            prop_assert_eq!(spell(&part, &part_ids), spell(&ordered, &ids));
            prop_assert_eq!(part.len(), ordered.reach(ids).iter().filter(|&&is| is).count());
        }
    }
}
