//! In a diff of two builds, keeping a holder's box in one piece when its callers have changed.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::{HashMap, HashSet};

use super::{Outline, PartId, Role, Route};
use crate::profile::StackId;

/// Of the ways to one line that only one side has, the heaviest so many are matched.
const MOST_MATCHED: usize = 16;

impl Outline<'_> {
    /// Moves the earlier side's stacks to the later side's callers, where a caller was renamed or inlined.
    pub(super) fn follow_renames(&mut self) {
        let [before, after] = self.trees else { return };
        if before.about.id == after.about.id {
            return;
        }
        let mut sizes = HashMap::<Route, [u64; 2]>::default();
        for (side, stacks) in [before, after].into_iter().enumerate() {
            stacks.samples.iter().for_each(|sample| {
                sizes.entry(self.routes[&sample.stack]).or_default()[side] += sample.weight
            });
        }
        let later = sizes.iter().filter(|(_, sizes)| sizes[1] > 0);
        let remaining: HashSet<PartId> =
            later.flat_map(|(route, _)| self.paths.frames(route.function)).collect();
        let mut by_line = BTreeMap::<StackId, [Vec<(Reverse<u64>, StackId)>; 2]>::new();
        for (route, [before, after]) in sizes
            .into_iter()
            .filter(|(route, sizes)| sizes.contains(&0) && route.top != StackId::EMPTY)
        {
            by_line.entry(route.top).or_default()[usize::from(after > 0)]
                .push((Reverse(before + after), route.function));
        }
        let mut moves = HashMap::default();
        for (top, mut sides) in by_line {
            for side in &mut sides {
                side.sort_unstable();
                side.truncate(MOST_MATCHED);
            }
            let [gone, mut new] = sides;
            for (_, old) in gone {
                let likeness =
                    |(at, &(_, new))| Some((self.likeness(old, new, &remaining)?, Reverse(at)));
                if let Some((_, Reverse(at))) = new.iter().enumerate().filter_map(likeness).max() {
                    moves.insert(
                        Route { function: old, top },
                        Route { function: new.remove(at).1, top },
                    );
                }
            }
        }
        self.has_renames = !moves.is_empty();
        self.routes
            .values_mut()
            .for_each(|route| *route = moves.get(route).copied().unwrap_or(*route));
    }

    /// How many boxes the two paths share, or `None` if they are different ways that both still exist.
    fn likeness(&self, old: StackId, new: StackId, remaining: &HashSet<PartId>) -> Option<usize> {
        let [old, new] = [old, new].map(|path| self.paths.frames(path).collect::<Vec<_>>());
        let mut lost = old.iter().filter(|part| !new.contains(part));
        let shared = old.len() - lost.clone().count();
        let is_marked = |path: &[PartId]| {
            path.iter().any(|part| self.parts()[part.index()].role == Role::NotCode)
        };
        let is_gone = |part: &PartId| {
            !remaining.contains(part) || self.parts()[part.index()].role == Role::Library
        };
        (!is_marked(&old) && !is_marked(&new) && (shared == new.len() || lost.all(is_gone)))
            .then_some(shared)
    }
}
