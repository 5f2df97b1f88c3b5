//! Adding up by holder the metrics that go with a tree's bytes: its blocks, and how they were lost.

use std::ops::Range;

use crate::{
    Metric, Profile, Result, Stacks, Transform, Tree, profile::LossPart, transform::Losses,
};

/// The stacks of the trees. Those of the `counted` ones know their holders' blocks and losses.
pub(super) fn apply_with_companions(
    transform: &Transform,
    mut trees: Vec<Tree>,
    counted: Range<usize>,
    profile: &mut Profile,
) -> Result<Vec<Stacks>> {
    let (count, mut owners) = (trees.len(), vec![]);
    for index in counted {
        let companions = profile.companions_of(&trees[index]);
        owners.push((index, companions.len()));
        trees.extend(companions);
    }
    let mut all = transform.apply_all(&trees)?;
    let mut rest = all.split_off(count).into_iter();
    for (index, companion_count) in owners {
        let (stacks, companions): (_, Vec<Stacks>) =
            (&all[index], rest.by_ref().take(companion_count).collect());
        let find =
            |is_it: &dyn Fn(&Metric) -> bool| companions.iter().find(|other| is_it(&other.metric));
        if let Some(blocks) = find(&|metric| metric.counts_blocks_of(&stacks.about.metric)) {
            stacks.memo.blocks.get_or_init(|| stacks.by_holder(blocks));
        }
        if let [Some(direct), Some(indirect), Some(behind)] =
            LossPart::ALL.map(|part| find(&|metric| metric.name == part.name()))
        {
            stacks.memo.losses.get_or_init(|| Losses {
                direct: stacks.by_holder(direct),
                indirect: stacks.by_holder(indirect),
                behind_direct: direct.by_holder(behind),
                direct_stacks: direct.clone(),
            });
        }
    }
    Ok(all)
}
