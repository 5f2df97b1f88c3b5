//! The weight whose callers a tree does not know.

use std::ops::RangeBounds;

use foldhash::HashSet;

use crate::{
    Tree, Warning,
    attribute::is_entry_point,
    message::{Advice, Share, Topic},
    profile::{DepthLimit, Marker, Sample},
    symbol::demangle,
};

/// Before Go 1.23, and since.
const GO_DEPTHS: [usize; 2] = [32, 128];
/// Go hides its runtime's innermost frames, and may add a few inlined ones at the other end.
const GO_LEEWAY: usize = 4;
/// The default of 30 counts the allocator's own frame.
const SANITIZER_DEPTH: usize = 29;

/// Finds something when over a tenth of the weight starts from a false root or from none.
/// `depths` has the number of locations in each of its stacks.
pub(super) fn missing_callers(tree: &Tree, depths: &[u16]) -> Vec<Warning> {
    let mut causes = vec![];
    let deepest = depths.iter().max().map_or(0, |&deepest| usize::from(deepest));
    match tree.about.depth_limit {
        Some(DepthLimit::Recorded(depth)) => {
            causes.push((Topic::CutStacks { depth }, weight_cut_at(depth, tree, depths)));
        }
        Some(DepthLimit::Unrecorded { default, hidden }) => {
            let depth = deepest.max(default);
            let weight =
                weight_with_false_root(depth - hidden.., depth > default + 1, tree, depths);
            causes.push((Topic::CutStacks { depth }, weight));
        }
        Some(DepthLimit::Go) => {
            let frames = |location| tree.tables.frames_at(location).count() as u16;
            let depths = tree
                .tables
                .stacks()
                .scan(0, |depth: u16, _, location| depth.saturating_add(frames(location)));
            let deepest = depths.iter().max().map_or(0, |&deepest| usize::from(deepest));
            if let Some(depth) = GO_DEPTHS.into_iter().find(|depth| deepest <= depth + GO_LEEWAY) {
                let weight = weight_with_false_root(depth - GO_LEEWAY.., false, tree, &depths);
                causes.push((Topic::CutStacks { depth }, weight));
            }
        }
        Some(DepthLimit::Sanitizer) => {
            let depth = deepest.max(SANITIZER_DEPTH);
            let cut = weight_with_false_root(depth.., depth > SANITIZER_DEPTH, tree, depths);
            causes.push((Topic::CutStacks { depth: depth + 1 }, cut));
            causes
                .push((Topic::NoFramePointers, weight_with_false_root(1..=2, false, tree, depths)));
        }
        None => {}
    }
    let threshold = tree.content.threshold;
    causes.push((Topic::BelowThreshold { threshold }, tree.weight_under(Marker::BelowThreshold)));
    causes.push((Topic::NoStack, tree.weight_under(Marker::NoStack)));

    let is_large = |weight: u64| u128::from(weight) * 10 > u128::from(tree.snapshot.heap);
    if !is_large(causes.iter().map(|&(_, weight)| weight).sum()) {
        return vec![];
    }
    let one_stands_out = causes.iter().any(|&(_, weight)| is_large(weight));
    causes.retain(|&(_, weight)| is_large(weight) || (!one_stands_out && weight > 0));
    let is_incomplete = tree.warnings().iter().any(Warning::is_damage);
    let (total, snapshot) =
        (tree.snapshot.heap, (!tree.snapshot.undated).then_some(tree.snapshot.number));
    let warning = |(topic, weight)| {
        let is_lost = topic == Topic::NoStack && is_incomplete;
        let warning = tree.about.warning(topic, Some(Share { weight, total, snapshot }));
        if is_lost { warning.advise(Advice::from("get the whole of the profile")) } else { warning }
    };
    causes.into_iter().map(warning).collect()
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

/// The weight of the stacks, of one of these depths, that do not start where the program does.
/// `is_raised` if the limit is only a guess, so that a root without a name proves nothing.
fn weight_with_false_root(
    suspect: impl RangeBounds<usize>,
    is_raised: bool,
    tree: &Tree,
    depths: &[u16],
) -> u64 {
    let outermost = |sample: &Sample| tree.outermost(sample.stack);
    let root = |sample: &Sample| {
        &*tree.tables.frame(tree.tables.outermost_frame(outermost(sample))).symbol
    };
    let known = tree
        .content
        .samples
        .iter()
        .filter(|sample| !Marker::ALL.map(Marker::location).contains(&outermost(sample)));
    // The dhat crate counts frames that it then hides, so a short stack may be cut too.
    let is_in_rust_library = |name: &str| {
        let name = name.trim_start_matches('<');
        name.starts_with("alloc::")
            || name.starts_with("hashbrown::")
            || name.starts_with("std::collections::")
    };
    let (deep, shallow): (Vec<&Sample>, Vec<&Sample>) = known.partition(|sample| {
        suspect.contains(&usize::from(depths[sample.stack.index()]))
            || is_in_rust_library(root(sample))
    });
    // The dhat crate leaves out the callers of the function that starts it.
    let true_roots: HashSet<&str> =
        shallow.into_iter().map(root).filter(|name| !name.is_empty()).collect();
    let is_true = |name: &str| {
        is_entry_point(name)
            || demangle(name).ends_with("::main")
            || name == "runtime.main"
            || true_roots.contains(name)
            || (is_raised && name.is_empty())
    };
    deep.into_iter().filter(|sample| !is_true(root(sample))).map(|sample| sample.weight).sum()
}
