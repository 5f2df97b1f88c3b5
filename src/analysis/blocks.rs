//! Counting each holder's blocks, where the profile has them beside its bytes.

use std::ops::Range;

use crate::{Profile, Result, Stacks, Transform, Tree};

/// The stacks of the trees. Those of the `counted` ones know their holders' blocks.
pub(super) fn apply_with_blocks(
    transform: &Transform,
    mut trees: Vec<Tree>,
    counted: Range<usize>,
    profile: &mut Profile,
) -> Result<Vec<Stacks>> {
    let (count, blocks_of) =
        (trees.len(), |index: usize| Some((index, profile.blocks_of(&trees[index])?)));
    let (places, blocks): (Vec<usize>, Vec<Tree>) = counted.filter_map(blocks_of).unzip();
    trees.extend(blocks);
    let mut all = transform.apply_all(&trees)?;
    for (index, blocks) in places.into_iter().zip(all.split_off(count)) {
        all[index].memo.blocks.get_or_init(|| all[index].by_holder(&blocks));
    }
    Ok(all)
}
