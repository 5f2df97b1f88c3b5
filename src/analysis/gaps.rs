//! The weight whose callers a tree does not know.

use crate::{
    Tree, Warning,
    profile::{Finding, Lack, Marker},
    symbol::is_entry_point,
};

/// Finds something when over a tenth of the weight starts from a false root or from none.
/// `depths` has the number of locations in each of its stacks.
pub(super) fn missing_callers(tree: &Tree, depths: &[u16]) -> Vec<Finding> {
    let mut causes = vec![];
    if let Some(depth) = tree.about.depth_limit {
        causes.push((Lack::OuterFrames { depth }, weight_cut_at(depth, tree, depths)));
    }
    let threshold = tree.content.threshold;
    causes.push((Lack::SmallCallers { threshold }, tree.weight_under(Marker::BelowThreshold)));
    causes.push((Lack::Stack, tree.weight_under(Marker::NoStack)));

    let is_large = |weight: u64| u128::from(weight) * 10 > u128::from(tree.snapshot.heap);
    if !is_large(causes.iter().map(|&(_, weight)| weight).sum()) {
        return vec![];
    }
    let one_stands_out = causes.iter().any(|&(_, weight)| is_large(weight));
    causes.retain(|&(_, weight)| is_large(weight) || (!one_stands_out && weight > 0));
    let is_incomplete = tree.warnings().iter().any(Warning::is_damage);
    let finding = |(lack, weight)| Finding::MissingCallers {
        snapshot: tree.snapshot,
        weight,
        lack,
        remedy: match lack {
            Lack::Stack if is_incomplete => Some("get the whole of the profile".to_owned()),
            _ => tree.about.remedy(lack),
        },
    };
    causes.into_iter().map(finding).collect()
}

fn weight_cut_at(limit: usize, tree: &Tree, depths: &[u16]) -> u64 {
    let mut weight = 0;
    for sample in &tree.content.samples {
        let depth = usize::from(depths[sample.stack.index()]);
        let outermost = tree.tables.stacks().frame(sample.stack);
        if depth < limit || outermost == Marker::BelowThreshold.location() {
            continue;
        }
        // A deeper stack shows that the limit was raised in a way that the file does not record.
        if depth - limit >= 2 {
            return 0;
        }
        if !is_entry_point(&tree.tables.frame(tree.tables.outermost_frame(outermost)).symbol) {
            weight += sample.weight;
        }
    }
    weight
}
