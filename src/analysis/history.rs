//! The heap over time, split among the few functions that hold the most.

use std::sync::Arc;

use foldhash::HashMap;

use crate::{
    Error, Profile, Result, Stacks, Warning,
    profile::{FrameKind, Marker, Series},
    symbol::{Owner, ShortName, Wrapping, wrapping_by_name},
    transform::{CallTree, Label, Name, NameId},
};

pub(crate) const MOST_BANDS: usize = 6;

/// One function's part of the heap.
pub(crate) struct Band {
    pub label: Label,
    /// In any tree.
    pub most: u64,
}

pub(crate) struct History<'a> {
    pub profile: &'a Profile,
    /// Largest first.
    pub bands: Vec<Band>,
    /// By the number of each snapshot with a tree, the share of its heap that each band holds.
    pub shares: HashMap<u64, [f64; MOST_BANDS]>,
    /// Whether filters dropped any stack.
    pub is_filtered: bool,
    pub is_incomplete: bool,
}

impl<'a> History<'a> {
    pub fn new(profile: &'a Profile, trees: &[Stacks]) -> Result<Self> {
        let about = &profile.about;
        if about.series == Series::Single {
            return Err(Error::no_data(format!(
                "{} input has totals but no time axis; use `heapflame top` or a flame graph",
                about.format
            )));
        }
        if trees
            .iter()
            .any(|stacks| !Arc::ptr_eq(&stacks.tree, &trees[0].tree) || stacks.about.id != about.id)
        {
            return Err(Error::invalid_option(
                "a timeline's stacks must come from its profile, through one call of Transform::apply_all",
            ));
        }
        let mut history = Self {
            profile,
            bands: vec![],
            shares: HashMap::default(),
            is_filtered: trees.iter().any(|stacks| stacks.total < stacks.unfiltered),
            is_incomplete: about.damaged
                || trees.iter().flat_map(Stacks::warnings).any(Warning::is_damage),
        };
        if let Some(first) = trees.first() {
            history.split(&first.tree, trees);
        }
        Ok(history)
    }

    fn split(&mut self, tree: &CallTree, trees: &[Stacks]) {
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

        let tallest = trees.iter().map(|stacks| stacks.snapshot.heap).max().unwrap_or(0);
        let mut ranking: Vec<(NameId, u64)> =
            most.into_iter().filter(|&(_, weight)| weight >= tallest / 200).collect();
        ranking.sort_unstable_by_key(|&(id, weight)| {
            let name = tree.names.get(id);
            (std::cmp::Reverse(weight), &name.text, &name.file)
        });
        ranking.truncate(MOST_BANDS);
        for (stacks, held) in trees.iter().zip(held_by_tree) {
            let weight = |band: usize| {
                ranking.get(band).and_then(|(id, _)| held.get(id)).copied().unwrap_or(0)
            };
            let heap = stacks.snapshot.heap.max(1) as f64;
            self.shares.insert(
                stacks.snapshot.number,
                std::array::from_fn(|band| weight(band) as f64 / heap),
            );
        }
        let band = |(id, most)| Band { label: Label::of(tree.names.get(id)), most };
        self.bands = ranking.into_iter().map(band).collect();
    }
}

/// For each stack, the innermost frame that is neither the runtime's nor an allocator's wrapper.
fn holders(tree: &CallTree) -> Vec<Option<NameId>> {
    let can_hold = |name: &Name| {
        name.text != "[unknown]"
            && !(name.kind == FrameKind::Code
                && wrapping_by_name(ShortName::new(&name.text).last()) != Wrapping::No)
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
