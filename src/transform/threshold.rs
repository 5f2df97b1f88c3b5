//! Keeping Massif's threshold from passing for growth.
//!
//! A caller that one tree shows may be folded into a threshold node in the other. Where at least
//! half of its weight could have been in that node, it is moved below the threshold on the side
//! that shows it, so that both sides say the same about it. No weight is moved between sides.

use std::sync::Arc;

use foldhash::HashMap;

use super::naming::function_name;
use crate::{
    Result, Tree,
    interner::Interner,
    profile::{Marker, SiteId, merge_samples},
};

/// A node of both trees laid over each other, in Massif's direction and merged by function.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: usize,
    weight: [u64; 2],
    /// The weight of its threshold child.
    folded: [u64; 2],
}

pub(super) fn reconcile(before: &Tree, after: &Tree) -> Result<[Tree; 2]> {
    let mut trees = [before.clone(), after.clone()];
    if trees.iter().all(|tree| tree.weight_under(Marker::BelowThreshold) == 0) {
        return Ok(trees);
    }
    let (nodes, ends) = overlay(&trees);
    for (shown, hidden) in [(0, 1), (1, 0)] {
        let limit =
            (trees[hidden].snapshot.total() as f64 * trees[hidden].folded.threshold / 100.0) as u64;
        let crossed = find_crossed(&nodes, shown, limit);
        let tree = &mut trees[shown];
        for (sample, &end) in tree.folded.samples.iter_mut().zip(&ends[shown]) {
            if let Some(known) = crossed[end] {
                let sites = tree.table.stack(sample.stack);
                let sites =
                    [&[Marker::BelowThreshold.site()], &sites[sites.len() - known..]].concat();
                sample.stack = Arc::make_mut(&mut tree.table).intern_stack(&sites)?;
            }
        }
        merge_samples(&mut tree.folded.samples);
    }
    Ok(trees)
}

/// The nodes, parents first, and for each side the node at which each sample ends.
fn overlay(trees: &[Tree; 2]) -> (Vec<Node>, [Vec<usize>; 2]) {
    let mut functions = Interner::default();
    let mut children: HashMap<(usize, u32), usize> = HashMap::default();
    let (mut nodes, mut ends) = (vec![Node::default()], [vec![], vec![]]);
    for (side, tree) in trees.iter().enumerate() {
        let mut function_of: HashMap<SiteId, u32> = HashMap::default();
        for sample in &tree.folded.samples {
            let mut at = 0;
            nodes[at].weight[side] += sample.weight;
            for &site in tree.table.stack(sample.stack).iter().rev() {
                if site == Marker::BelowThreshold.site() {
                    nodes[at].folded[side] += sample.weight;
                    break;
                }
                let name =
                    || functions.intern(function_name(tree.table.site(site), false).as_bytes()).0;
                let parent = at;
                at = *children
                    .entry((parent, *function_of.entry(site).or_insert_with(name)))
                    .or_insert(nodes.len());
                if at == nodes.len() {
                    nodes.push(Node { parent, ..Node::default() });
                }
                nodes[at].weight[side] += sample.weight;
            }
            ends[side].push(at);
        }
    }
    (nodes, ends)
}

/// For each node in a subtree that only crossed the threshold, how many frames the other side
/// knows above it. `limit` is the most that one hidden caller can weigh.
fn find_crossed(nodes: &[Node], shown: usize, limit: u64) -> Vec<Option<usize>> {
    let hidden = 1 - shown;
    let is_new = |node: &Node| node.weight[hidden] == 0 && nodes[node.parent].folded[hidden] > 0;
    let mut candidates: Vec<usize> =
        (1..nodes.len()).filter(|&index| is_new(&nodes[index])).collect();
    candidates.sort_by_key(|&index| nodes[index].weight[shown]);
    let mut is_crossed = vec![false; nodes.len()];
    let mut claimed = vec![0; nodes.len()];
    for index in candidates {
        let (weight, parent) = (nodes[index].weight[shown], nodes[index].parent);
        let unclaimed = nodes[parent].folded[hidden] - claimed[parent];
        // What has left the threshold node is evidence too: a function can have many call sites.
        let could_hide =
            unclaimed.min(limit).max(unclaimed.saturating_sub(nodes[parent].folded[shown]));
        if weight.div_ceil(2) <= could_hide {
            is_crossed[index] = true;
            claimed[parent] += weight.div_ceil(2);
        }
    }
    let (mut depths, mut crossed) = (vec![0; nodes.len()], vec![None; nodes.len()]);
    for (index, node) in nodes.iter().enumerate().skip(1) {
        depths[index] = depths[node.parent] + 1;
        crossed[index] = crossed[node.parent].or(is_crossed[index].then_some(depths[node.parent]));
    }
    crossed
}
