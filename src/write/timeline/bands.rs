//! Splitting each snapshot's heap among the few functions that hold the most.

use foldhash::HashMap;

use crate::{
    Snapshot, Stacks,
    profile::{FrameKind, Marker},
    symbol::{Owner, ShortName, is_allocator_wrapper},
    transform::{CallTree, NameId},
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
        let Some(tree) = trees.first().map(|stacks| &*stacks.tree) else {
            return Self { names: vec![], shares: HashMap::default() };
        };
        let holders = holders(tree);
        let mut bands: HashMap<NameId, NameId> = HashMap::default();
        // A template's instances have one label, so the first that is met stands for them all.
        let mut by_label: HashMap<String, NameId> = HashMap::default();
        let mut most: HashMap<NameId, u64> = HashMap::default();
        let mut held_by_tree = vec![];
        for stacks in trees {
            let mut held: HashMap<NameId, u64> = HashMap::default();
            for sample in &stacks.samples {
                let Some(id) = holders[sample.stack.index()] else { continue };
                let band = bands.entry(id).or_insert_with(|| {
                    *by_label.entry(Label::of(tree.names.get(id)).fit(usize::MAX)).or_insert(id)
                });
                *held.entry(*band).or_default() += sample.weight;
            }
            for (&id, &weight) in &held {
                most.entry(id).and_modify(|most| *most = weight.max(*most)).or_insert(weight);
            }
            held_by_tree.push(held);
        }

        let frame = |id: NameId| tree.names.get(id);
        let tallest = trees.iter().map(|stacks| stacks.snapshot.heap).max().unwrap_or(0);
        let mut ranking: Vec<(NameId, u64)> =
            most.into_iter().filter(|&(_, weight)| weight >= tallest / 200).collect();
        ranking.sort_unstable_by_key(|&(id, weight)| {
            (std::cmp::Reverse(weight), &frame(id).text, &frame(id).file)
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

/// For each stack, the innermost frame that is neither the runtime's nor an allocator's wrapper.
fn holders(tree: &CallTree) -> Vec<Option<NameId>> {
    let can_hold = |name: &crate::transform::Name| {
        name.text != "[unknown]"
            && !(name.kind == FrameKind::Code
                && is_allocator_wrapper(ShortName::new(&name.text).last()))
    };
    let can_hold: Vec<bool> = tree.names.list().iter().map(can_hold).collect();
    let found = tree.stacks.scan(
        (None, None),
        |(holder, leaf): (Option<NameId>, Option<NameId>), _, site| {
            let name = tree.name_id(site);
            let holds = can_hold[name.0 as usize] && tree.site(site).owner != Owner::Runtime;
            (holder.or(holds.then_some(name)), leaf.or(Some(name)))
        },
    );
    let is_heap = |id: &NameId| {
        ![Marker::Overhead, Marker::ThreadStacks]
            .iter()
            .any(|marker| marker.name() == tree.names.get(*id).text)
    };
    found.into_iter().map(|(holder, leaf)| holder.or(leaf).filter(is_heap)).collect()
}
