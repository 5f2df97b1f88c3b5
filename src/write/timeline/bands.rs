//! Splitting each snapshot's heap among the few functions that hold the most.

use foldhash::HashMap;

use crate::{
    Snapshot, Stacks,
    profile::{Marker, SiteKind, StackId},
    symbol::{Owner, ShortName, is_allocator_wrapper},
    transform::FrameId,
    write::flame::Label,
};

pub(super) const MOST_BANDS: usize = 6;
const LEGEND_CELLS: usize = 44;

pub(super) struct Bands {
    pub names: Vec<String>,
    /// By snapshot number, the share of the heap that each band holds.
    pub shares: HashMap<u64, [f64; MOST_BANDS]>,
}

impl Bands {
    /// The stacks must come from one call of `Transform::apply_all`.
    pub fn new(trees: &[Stacks]) -> Self {
        let mut holders: HashMap<StackId, Option<FrameId>> = HashMap::default();
        let mut is_wrapper: HashMap<FrameId, bool> = HashMap::default();
        // A template's instances have one label, so the first that is met stands for them all.
        let mut by_label: HashMap<String, FrameId> = HashMap::default();
        let mut most: HashMap<FrameId, u64> = HashMap::default();
        let mut held_by_tree = vec![];
        for stacks in trees {
            let mut held: HashMap<FrameId, u64> = HashMap::default();
            for sample in &stacks.samples {
                let holder = holders.entry(sample.stack).or_insert_with(|| {
                    let id = holder(stacks, sample.stack, &mut is_wrapper)?;
                    Some(
                        *by_label
                            .entry(Label::of(stacks.frames.frame(id)).fit(usize::MAX))
                            .or_insert(id),
                    )
                });
                holder.inspect(|&id| *held.entry(id).or_default() += sample.weight);
            }
            for (&id, &weight) in &held {
                most.entry(id).and_modify(|most| *most = weight.max(*most)).or_insert(weight);
            }
            held_by_tree.push(held);
        }

        let frame = |id: FrameId| trees[0].frames.frame(id);
        let tallest = trees.iter().map(|stacks| stacks.snapshot.heap).max().unwrap_or(0);
        let mut ranking: Vec<(FrameId, u64)> =
            most.into_iter().filter(|&(_, weight)| weight >= tallest / 200).collect();
        ranking.sort_unstable_by_key(|&(id, weight)| {
            (std::cmp::Reverse(weight), &frame(id).name, &frame(id).file)
        });
        ranking.truncate(MOST_BANDS);
        let shares = trees.iter().zip(held_by_tree).map(|(stacks, held)| {
            let Snapshot { number, heap, .. } = stacks.snapshot;
            let weight = |band: usize| {
                ranking.get(band).and_then(|(id, _)| held.get(id)).copied().unwrap_or(0)
            };
            (number, std::array::from_fn(|band| weight(band) as f64 / heap.max(1) as f64))
        });
        let names = ranking.iter().map(|&(id, most)| {
            format!(
                "{} (up to {})",
                Label::of(frame(id)).fit(LEGEND_CELLS),
                trees[0].unit().format(most)
            )
        });
        Self { names: names.collect(), shares: shares.collect() }
    }
}

/// The innermost frame that is neither the runtime's nor an allocator's wrapper.
fn holder(
    stacks: &Stacks,
    stack: StackId,
    is_wrapper: &mut HashMap<FrameId, bool>,
) -> Option<FrameId> {
    let frame = |id: FrameId| stacks.frames.frame(id);
    let mut frames = stacks.innermost_first(stack);
    let (leaf, _) = frames.clone().next()?;
    if [Marker::Overhead, Marker::ThreadStacks]
        .iter()
        .any(|marker| marker.name() == frame(leaf).name)
    {
        return None;
    }
    let named = frames.find(|&(id, owner)| {
        let wraps = || {
            frame(id).kind == SiteKind::Code
                && is_allocator_wrapper(ShortName::new(&frame(id).name).last())
        };
        owner != Owner::Runtime
            && frame(id).name != "[unknown]"
            && !*is_wrapper.entry(id).or_insert_with(wraps)
    });
    Some(named.map_or(leaf, |(id, _)| id))
}
