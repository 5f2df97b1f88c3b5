//! What was still allocated when the run ended, which is the first thing to ask of a leak.

use crate::{Holder, Metric, Profile, Stacks, Transform, attribute::Owner};

#[derive(Clone, Debug)]
pub(crate) struct AtExit {
    /// Its total is of everything, whatever the filters.
    pub metric: Metric,
    /// `None` if that is nothing, or the filters leave nothing of it.
    stacks: Option<Stacks>,
}

impl AtExit {
    /// The profile's other trees have been named already, together with this one.
    pub fn of(profile: &mut Profile, transform: &Transform) -> Option<Self> {
        let mut tree = profile.tree_at_exit()?;
        tree.reference = profile.reference();
        Some(Self { metric: profile.at_exit()?.clone(), stacks: transform.apply(&tree).ok() })
    }

    pub fn largest(&self) -> Option<&Holder> {
        self.stacks.as_ref()?.holders().first()
    }

    /// What a holder of other stacks held. `None` if that may be among the bytes without a stack.
    pub fn held_by(&self, holder: &Holder) -> Option<u64> {
        let Some(stacks) = &self.stacks else { return Some(0) };
        let all = stacks.holders();
        let held = all
            .iter()
            .filter(|other| holder.is_same(other, &stacks.tree))
            .map(|other| other.size)
            .sum();
        (held > 0 || all.iter().all(|other| other.owner != Owner::Unknown)).then_some(held)
    }
}
