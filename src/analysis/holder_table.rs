//! The holders of several snapshots, lined up. A diff, a trend, the timeline and the report all
//! follow a holder from one snapshot to another through this table.
//!
//! ```text
//! row               snapshot 1    snapshot 2
//! load              1st, 900 B    2nd, 900 B
//! init in db.c                    1st, 2 KiB
//! init in net.c     2nd, 100 B    3rd, 100 B
//! ```
//!
//! Each column is a snapshot's own ranking, so it has just the sizes that `why` gives for it.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::ranking::Identity;
use crate::{
    Stacks,
    attribute::{HolderKey, Namesakes, Owner},
    text::base_name,
};

#[derive(Debug)]
pub(crate) struct HolderTable {
    /// In the order that breaks ties between their sizes.
    pub rows: Vec<TableRow>,
    columns: Vec<Column>,
}

#[derive(Debug)]
pub(crate) struct TableRow {
    pub key: HolderKey,
    pub owner: Owner,
    /// What tells it from other rows of its name, such as `db.cpp` or `db.cpp:6`. Empty if there is none.
    pub place: String,
}

#[derive(Debug)]
struct Column {
    row_of_rank: Vec<u32>,
    /// The row and the size of each holder, in the order of the rows.
    sizes: Vec<(u32, u64)>,
}

/// A holder as a snapshot knows it, and whether that snapshot is of another profile than the first.
type Sighting<'a> = (Identity<'a>, bool);
/// Among the sightings of one name, those with the same file, line's file and number share a row.
type RowKey<'a> = (&'a str, &'a str, Option<u32>);

impl HolderTable {
    /// The snapshots share one call tree, and are of at most two profiles.
    pub fn new(snapshots: &[&Stacks]) -> Self {
        let (mut numbers, mut seen) = (HashMap::default(), vec![]);
        let mut sighted: Vec<Vec<u32>> = vec![];
        for stacks in snapshots {
            let is_other = stacks.about.id != snapshots[0].about.id;
            let numbered = stacks.ranking().holders.iter().map(|holder| {
                let sighting = (stacks.tree.identity(holder.key), is_other);
                *numbers.entry(sighting).or_insert_with(|| {
                    seen.push((sighting, holder));
                    seen.len() as u32 - 1
                })
            });
            sighted.push(numbered.collect());
        }
        let is_one_profile = seen.iter().all(|((_, is_other), _)| !is_other);
        let mut order: Vec<usize> = (0..seen.len()).collect();
        order.sort_unstable_by_key(|&number| seen[number].0);
        let (mut rows, mut row_of) = (vec![], vec![0; seen.len()]);
        for same_name in order.chunk_by(|&a, &b| seen[a].0.0.name == seen[b].0.0.name) {
            let sightings: Vec<Sighting<'_>> =
                same_name.iter().map(|&number| seen[number].0).collect();
            let keys = if is_one_profile {
                in_one_profile(&sightings)
            } else {
                across_profiles(&sightings)
            };
            let mut known = BTreeMap::new();
            for (&number, key) in same_name.iter().zip(keys) {
                let ((identity, _), holder) = seen[number];
                let line = identity.place.and_then(|(_, line)| line);
                row_of[number] = *known.entry((key, line)).or_insert_with(|| {
                    rows.push(TableRow {
                        key: holder.key,
                        owner: holder.owner,
                        place: place(identity, key),
                    });
                    rows.len() as u32 - 1
                });
            }
        }
        let column = |(stacks, numbers): (&&Stacks, Vec<u32>)| {
            let row_of_rank: Vec<u32> =
                numbers.into_iter().map(|number| row_of[number as usize]).collect();
            let sizes = stacks.ranking().holders.iter().map(|holder| holder.size);
            let mut sizes: Vec<(u32, u64)> = row_of_rank.iter().copied().zip(sizes).collect();
            sizes.sort_unstable();
            Column { row_of_rank, sizes }
        };
        Self { rows, columns: snapshots.iter().zip(sighted).map(column).collect() }
    }

    /// The row of each of a snapshot's holders, largest first.
    pub fn rows_of(&self, column: usize) -> &[u32] {
        &self.columns[column].row_of_rank
    }

    pub fn size(&self, column: usize, row: u32) -> u64 {
        let sizes = &self.columns[column].sizes;
        let own = sizes[sizes.partition_point(|&(other, _)| other < row)..].iter();
        own.take_while(|&&(other, _)| other == row).map(|&(_, size)| size).sum()
    }
}

/// Files and lines stay where they are through a run. No two holders of a snapshot share a row.
fn in_one_profile<'a>(sightings: &[Sighting<'a>]) -> Vec<RowKey<'a>> {
    let identities = || sightings.iter().map(|&(identity, _)| identity);
    let last_file = sightings[sightings.len() - 1].0.file;
    let is_one_function = identities().all(|holder| {
        holder.namesakes == Namesakes::Nowhere && ["", last_file].contains(&holder.file)
    });
    let mut keys = vec![];
    for same_file in sightings.chunk_by(|a, b| a.0.file == b.0.file) {
        let holders = || same_file.iter().map(|&(identity, _)| identity);
        let has_methods = holders().any(|holder| holder.namesakes == Namesakes::InItsFile);
        // Snapshots see different parts of a method, so it is known by one line that they share.
        let mut spans: Vec<(u32, u32)> = holders().filter_map(|holder| holder.span).collect();
        spans.sort_unstable_by_key(|&(_, last)| last);
        spans.dedup_by(|later, kept| later.0 <= kept.1);
        keys.extend(holders().map(|holder| {
            let shared_line =
                |(first, _): (u32, u32)| spans[spans.partition_point(|span| span.1 < first)].1;
            let file = if is_one_function { "" } else { holder.file };
            (
                file,
                holder.place.unwrap_or_default().0,
                holder.span.filter(|_| has_methods).map(shared_line),
            )
        }));
    }
    keys
}

/// Between two builds, files are renamed and lines move. A function that is alone with its name
/// lines up wherever it is. The namesakes of one file keep their order, so they line up where both
/// sides have as many, and otherwise count as one.
fn across_profiles<'a>(sightings: &[Sighting<'a>]) -> Vec<RowKey<'a>> {
    let line = |holder: &Identity<'_>| holder.place.and_then(|(_, line)| line);
    let file =
        |holder: &Identity<'a>| base_name(holder.place.map_or(holder.file, |(file, _)| file));
    let (mut in_all, mut in_file) =
        (HashMap::<_, [u32; 2]>::default(), HashMap::<_, [u32; 2]>::default());
    let mut positions = vec![];
    for (holder, is_other) in sightings {
        let side = usize::from(*is_other);
        in_all.entry(line(holder)).or_default()[side] += 1;
        let count = &mut in_file.entry((line(holder), file(holder))).or_default()[side];
        positions.push(*count);
        *count += 1;
    }
    let key = |((holder, _), position): (&Sighting<'a>, u32)| {
        let [before, after] = in_file[&(line(holder), file(holder))];
        match in_all[&line(holder)] {
            [0 | 1, 0 | 1] => ("", "", None),
            _ => {
                (file(holder), "", (before == after || before.min(after) == 0).then_some(position))
            }
        }
    };
    sightings.iter().zip(positions).map(key).collect()
}

fn place(holder: Identity<'_>, (file, _, method): RowKey<'_>) -> String {
    let first_line = holder.span.filter(|_| method.is_some()).map(|(first, _)| first);
    match holder.place.unwrap_or((file, first_line)) {
        (file, Some(line)) => format!("{}:{line}", base_name(file)),
        (file, None) => base_name(file).to_owned(),
    }
}
