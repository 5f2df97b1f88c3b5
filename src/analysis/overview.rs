//! Everything that a report says about one profile.

use super::{Diff, Explanation, at_exit::AtExit};
use crate::{
    Error, ErrorKind, Profile, Result, Selection, Stacks, Transform, Tree, Warning, profile::Role,
};

pub(crate) struct Overview {
    /// The tree that was asked for.
    pub opening: Stacks,
    pub explanation: Explanation,
    /// Which snapshot that is, in words.
    pub moment: String,
    /// Every snapshot with a tree, in order. A sum of intervals is not among them.
    pub snapshots: Vec<Stacks>,
    /// From the first tree to the peak, unless they are the same.
    pub growth: Option<Diff>,
    pub warnings: Vec<Warning>,
}

impl Overview {
    pub fn new(profile: &mut Profile, opening: &Selection, transform: &Transform) -> Result<Self> {
        profile.parse_at_exit();
        let trees = profile.trees(&opening.clone().and(&Selection::all()))?;
        let mut all = transform.apply_all(&trees)?;
        let opening = all[0].clone();
        if opening.total == 0 {
            return Err(Error::no_data(format!(
                "nothing is left to show of {}; choose another with --snapshot",
                opening.caption
            )));
        }
        let damage = all.iter().flat_map(Stacks::warnings).filter(|warning| warning.is_damage());
        let warnings =
            Warning::summarise(profile.warnings().iter().chain(opening.warnings()).chain(damage));
        all.retain(|stacks| !stacks.role.is_sum());
        let positions: foldhash::HashMap<u64, usize> =
            profile.snapshots.iter().map(|snapshot| snapshot.number).zip(0..).collect();
        all.sort_by_key(|stacks| positions[&stacks.snapshot.number]);
        let growth = growth(&trees, transform)?;
        let mut explanation = Explanation::with_history(opening.clone(), &all);
        explanation.at_exit = AtExit::of(profile, transform);
        Ok(Self {
            opening,
            explanation,
            moment: trees[0].moment(),
            snapshots: all,
            growth,
            warnings,
        })
    }
}

fn growth(trees: &[Tree], transform: &Transform) -> Result<Option<Diff>> {
    let first =
        trees.iter().filter(|tree| !tree.role.is_sum()).min_by_key(|tree| tree.snapshot.number);
    let peak = trees.iter().find(|tree| tree.role == Role::Peak);
    let (Some(first), Some(peak)) = (first.filter(|first| first.role != Role::Peak), peak) else {
        return Ok(None);
    };
    match Diff::new(first, peak, transform) {
        // The filters may leave nothing of these two trees.
        Err(error) if error.kind() == ErrorKind::NoData => Ok(None),
        diff => diff.map(Some),
    }
}
