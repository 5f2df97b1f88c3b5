//! The heap over time, split among its largest holders.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::holder_keys;
use crate::{
    Error, InputFormat, Profile, Result, Stacks, Warning,
    attribute::Holding,
    message::advice,
    profile::{FrameKind, Marker, Series},
    transform::{CallTree, HolderKey, Label},
};

pub(crate) const MOST_BANDS: usize = 6;

/// One holder's part of the heap.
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
            return Err(match about.format {
                _ if profile.is_dump() => {
                    Error::no_data("one dump has no time axis; name several dumps of one process")
                }
                InputFormat::Heaptrack => Error::no_data(format!(
                    "`{}` is a total for the run; only `live` has a time axis",
                    about.metric.name
                )),
                format => Error::no_data(format!("{format} input has totals but no time axis"))
                    .advise(advice::TOP_INSTEAD),
            });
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
        // The chart has layers of its own for what is not heap.
        let is_heap = |(holding, _): &(Holding, u64)| {
            let kind = tree.site(holding.function).frame.kind;
            !matches!(kind, FrameKind::Marker(Marker::Overhead | Marker::ThreadStacks))
        };
        let by_holding: Vec<Vec<(Holding, u64)>> = trees
            .iter()
            .map(|stacks| stacks.holdings().into_iter().filter(is_heap).collect())
            .collect();
        let keys = holder_keys::of(tree, by_holding.iter().flatten().map(|&(holding, _)| holding));
        // Numbering the keys spares comparing their names for each tree.
        let mut numbers: HashMap<&HolderKey, usize> = HashMap::with_capacity(keys.0.len());
        let (mut most, mut number_of) = (vec![], vec![0; tree.sites.len()]);
        for (function, key) in &keys.0 {
            number_of[function.index()] = *numbers.entry(key).or_insert_with(|| {
                most.push((key, 0));
                most.len() - 1
            });
        }
        let mut by_holder = vec![];
        for holdings in by_holding {
            let mut held: HashMap<usize, u64> = HashMap::default();
            for (holding, weight) in holdings {
                *held.entry(number_of[holding.function.index()]).or_default() += weight;
            }
            held.iter().for_each(|(&number, &weight)| most[number].1 = weight.max(most[number].1));
            by_holder.push(held);
        }
        let tallest = trees.iter().map(|stacks| stacks.snapshot.heap).max().unwrap_or(0);
        let mut ranking: Vec<_> =
            most.into_iter().filter(|&(_, weight)| weight >= tallest / 200).collect();
        ranking.sort_unstable_by_key(|&(key, weight)| (std::cmp::Reverse(weight), key));
        ranking.truncate(MOST_BANDS);
        for (stacks, held) in trees.iter().zip(by_holder) {
            let weight = |band: usize| {
                ranking.get(band).and_then(|(key, _)| held.get(&numbers[key])).copied().unwrap_or(0)
            };
            let heap = stacks.snapshot.heap.max(1) as f64;
            self.shares.insert(
                stacks.snapshot.number,
                std::array::from_fn(|band| weight(band) as f64 / heap),
            );
        }
        let band = |(key, most): (&HolderKey, u64)| Band {
            label: Label::of_function(&key.name, &key.place()),
            most,
        };
        self.bands = ranking.into_iter().map(band).collect();
    }
}
