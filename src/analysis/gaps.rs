//! The weight whose callers a tree does not know.

use crate::{
    Tree,
    profile::{Finding, Lack, Marker, SiteId, SiteTable},
    symbol::is_entry_point,
};

/// Finds something when over a tenth of the weight starts from a false root or from none.
pub(super) fn missing_callers(tree: &Tree) -> Vec<Finding> {
    let mut causes = vec![];
    if let Some(depth) = tree.about.depth_limit {
        causes.push((Lack::OuterFrames { depth }, weight_cut_at(depth, tree)));
    }
    let threshold = tree.folded.threshold;
    causes.push((Lack::SmallCallers { threshold }, tree.weight_under(Marker::BelowThreshold)));
    causes.push((Lack::Stack, tree.weight_under(Marker::NoStack)));

    let is_large = |weight: u64| u128::from(weight) * 10 > u128::from(tree.snapshot.heap);
    if !is_large(causes.iter().map(|&(_, weight)| weight).sum()) {
        return vec![];
    }
    let one_stands_out = causes.iter().any(|&(_, weight)| is_large(weight));
    causes.retain(|&(_, weight)| is_large(weight) || (!one_stands_out && weight > 0));
    let finding = |(lack, weight)| Finding::MissingCallers {
        snapshot: tree.snapshot,
        weight,
        lack,
        remedy: tree.about.remedy(lack),
    };
    causes.into_iter().map(finding).collect()
}

fn weight_cut_at(limit: usize, tree: &Tree) -> u64 {
    let reaches = |stack: &[SiteId], depth: usize| {
        stack.len() >= depth
            && stack[0] != Marker::BelowThreshold.site()
            && physical_depth(&tree.table, stack) >= depth
    };
    // A deeper stack shows that the limit was raised in a way that the file does not record.
    if tree.weight_where(|stack| reaches(stack, limit.saturating_add(2))) > 0 {
        return 0;
    }
    tree.weight_where(|stack| {
        reaches(stack, limit) && !is_entry_point(&tree.table.site(stack[0]).symbol)
    })
}

/// Counts return addresses. Inlined frames share their caller's address; so does direct
/// recursion, which shows as the same site coming round again.
fn physical_depth(table: &SiteTable, stack: &[SiteId]) -> usize {
    let mut depth = 0;
    let mut outermost: Option<(SiteId, u64)> = None;
    for &id in stack {
        let address = table.site(id).address;
        if !outermost.is_some_and(|(first, shared)| first != id && Some(shared) == address) {
            depth += 1;
            outermost = address.map(|address| (id, address));
        }
    }
    depth
}
