//! The heap over time, split among its largest holders.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    holder_table::{HolderTable, TableRow},
    holders::MOST_KEYED,
};
use crate::{
    Error, Holder, InputFormat, Profile, Result, Stacks, Warning, load::Role, message::advice,
    profile::Series, transform::Label,
};

pub(crate) const MOST_BANDS: usize = 6;

/// One holder's part of the heap.
pub(crate) struct Band {
    pub label: Label,
    /// The most that it holds in any tree.
    pub most: u64,
    /// As it is at the peak if the key names it, and else where it is largest.
    pub holder: Holder,
}

pub(crate) struct History<'a> {
    pub profile: &'a Profile,
    /// Those that the peak's key names come first, and then the largest others.
    pub bands: Vec<Band>,
    /// How many of the bands the peak's key names.
    pub keyed: usize,
    /// By the number of each snapshot with a tree, what each band holds.
    pub sizes: HashMap<u64, [f64; MOST_BANDS]>,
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
            keyed: 0,
            sizes: HashMap::default(),
            is_filtered: trees.iter().any(|stacks| stacks.total < stacks.unfiltered),
            is_incomplete: about.is_damaged()
                || trees.iter().flat_map(Stacks::warnings).any(Warning::is_damage),
        };
        if !trees.is_empty() {
            history.split(trees);
        }
        Ok(history)
    }

    /// Chooses the holders that get a band, and notes their sizes in each tree.
    fn split(&mut self, trees: &[Stacks]) {
        let tree = &*trees[0].tree;
        let table = HolderTable::new(&trees.iter().collect::<Vec<_>>());
        let (mut most, mut largest) = (vec![0; table.rows.len()], vec![(0, 0); table.rows.len()]);
        for (column, stacks) in trees.iter().enumerate() {
            let holders = table.rows_of(column).iter().zip(&stacks.ranking().holders);
            for (rank, (&row, holder)) in holders.enumerate() {
                if holder.size > most[row as usize] {
                    (most[row as usize], largest[row as usize]) = (holder.size, (column, rank));
                }
            }
        }
        let peak = (0..trees.len())
            .max_by_key(|&column| (trees[column].role == Role::Peak, trees[column].total))
            .unwrap_or(0);
        let keyed: Vec<usize> = trees[peak].leaders().take(MOST_KEYED).collect();
        let mut rows: Vec<usize> =
            keyed.iter().map(|&rank| table.rows_of(peak)[rank] as usize).collect();
        rows.iter().zip(&keyed).for_each(|(&row, &rank)| largest[row] = (peak, rank));
        let is_other = |&row: &usize| {
            let (column, rank) = largest[row];
            most[row] > trees[peak].total / 200
                && !trees[column].is_marker(rank)
                && !rows.contains(&row)
        };
        let mut others: Vec<usize> = (0..most.len()).filter(is_other).collect();
        others.sort_by_key(|&row| std::cmp::Reverse(most[row]));
        self.keyed = rows.len();
        rows.extend(others.into_iter().take(MOST_BANDS - self.keyed));
        for (column, Stacks { snapshot, .. }) in trees.iter().enumerate() {
            let size = |band: usize| {
                rows.get(band).map_or(0, |&row| table.size(column, row as u32)) as f64
            };
            self.sizes.insert(snapshot.number, std::array::from_fn(size));
        }
        let band = |row: usize| {
            let TableRow { key, place, .. } = &table.rows[row];
            let (label, (column, rank)) =
                (Label::of_function(tree.function(key.function), place, false), largest[row]);
            Band { label, most: most[row], holder: trees[column].holder(rank) }
        };
        self.bands = rows.into_iter().map(band).collect();
    }
}
