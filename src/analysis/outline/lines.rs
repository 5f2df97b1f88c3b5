//! The boxes on top of the holders: one for each line at which a holder holds anything.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::HashMap;

use super::parts::{Part, PartId, Parts, Role};
use crate::{
    Stacks,
    analysis::{holder_table::HolderTable, holders::short_call},
    attribute::{Holding, SiteId},
    profile::FrameKind,
    text::base_name,
    transform::{CallTree, Label},
};

/// For a function that calls the allocator itself, at a line that is not known.
const NO_LINE: &str = "[line unknown]";
/// Of a holder's lines in two builds, the heaviest so many are matched.
const MOST_MATCHED: usize = 64;

/// Without a line, each function that the holder calls has a box.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a> {
    row: u32,
    /// Lines move between builds, so those of a second profile are matched afterwards.
    is_of_other: bool,
    place: (&'a str, Option<u32>),
    call: Option<&'a str>,
}

#[derive(Default)]
struct Line<'a> {
    size: u64,
    is_guess: bool,
    /// With the tree that has each.
    holdings: Vec<(usize, Holding)>,
    /// The size under each function that is called there, and a site of that function.
    calls: BTreeMap<Option<&'a str>, (u64, Option<SiteId>)>,
}

impl<'a> Line<'a> {
    fn heaviest_call(&self) -> (Option<&'a str>, Option<SiteId>) {
        let heaviest = self.calls.iter().max_by_key(|(_, (size, _))| size);
        heaviest.map_or((None, None), |(&name, &(_, site))| (name, site))
    }
}

/// For each tree, the box of each of its holdings. A marker has none.
pub(super) fn find(
    trees: &[&Stacks],
    table: &HolderTable,
    parts: &mut Parts<'_>,
) -> Vec<HashMap<Holding, PartId>> {
    let lines: Vec<(Key<'_>, Line<'_>)> = collect(trees, table).into_iter().collect();
    let mut boxes = vec![HashMap::default(); trees.len()];
    for of_holder in lines.chunk_by(|a, b| a.0.row == b.0.row) {
        let mut ids = vec![None; of_holder.len()];
        for (index, twin) in twins(of_holder).into_iter().enumerate() {
            let (key, line) = &of_holder[twin];
            let id = *ids[twin].get_or_insert_with(|| parts.add(part(&trees[0].tree, key, line)));
            of_holder[index]
                .1
                .holdings
                .iter()
                .for_each(|&(tree, holding)| _ = boxes[tree].insert(holding, id));
        }
    }
    boxes
}

fn collect<'a>(trees: &[&'a Stacks], table: &HolderTable) -> BTreeMap<Key<'a>, Line<'a>> {
    let mut lines = BTreeMap::<Key<'_>, Line<'_>>::new();
    for (column, stacks) in trees.iter().enumerate() {
        let (tree, ranking) = (&*stacks.tree, stacks.ranking());
        for rank in stacks.known_holders() {
            for &(holding, size) in ranking.holdings_of(rank) {
                let ((file, line), call) =
                    (tree.place(holding.line), holding.via.map(|via| tree.function(via)));
                let key = Key {
                    row: table.rows_of(column)[rank],
                    is_of_other: stacks.about.id != trees[0].about.id,
                    place: (file, line),
                    call: call.filter(|_| line.is_none()),
                };
                let line = lines.entry(key).or_default();
                line.size = line.size.saturating_add(size);
                line.is_guess |= ranking.holders[rank].doubt.is_some();
                line.holdings.push((column, holding));
                let (sum, _) = line.calls.entry(call).or_insert((0, holding.via));
                *sum = sum.saturating_add(size);
            }
        }
    }
    lines
}

/// For each of one holder's lines, the one whose box it has. That is itself, unless it is on the
/// holder's smaller side of a diff, and the other side has the same line.
fn twins(lines: &[(Key<'_>, Line<'_>)]) -> Vec<usize> {
    let mut twins: Vec<usize> = (0..lines.len()).collect();
    let (mut smaller, mut larger): (Vec<usize>, Vec<usize>) =
        twins.iter().partition(|&&index| !lines[index].0.is_of_other);
    let size =
        |side: &[usize]| side.iter().map(|&index| lines[index].1.size).fold(0, u64::saturating_add);
    if size(&smaller) > size(&larger) {
        std::mem::swap(&mut smaller, &mut larger);
    }
    for side in [&mut smaller, &mut larger] {
        side.sort_by_key(|&index| Reverse(lines[index].1.size));
        side.truncate(MOST_MATCHED);
    }
    // An edit moves a function's lines together, so lines that make one call are matched in their order.
    let traits = |index: usize| (lines[index].1.heaviest_call().0, lines[index].0.place.1);
    for side in [&mut smaller, &mut larger] {
        side.sort_by_key(|&index| traits(index));
    }
    let count =
        |side: &[usize], call| side.iter().filter(|&&index| traits(index).0 == call).count();
    let mut unmatched = vec![];
    for (position, &index) in smaller.iter().enumerate() {
        let (call, line) = traits(index);
        let is_alike = count(&smaller[position..], call) == count(&larger, call);
        let distance = |&(_, &other): &(usize, &usize)| {
            if is_alike { 0 } else { traits(other).1.unwrap_or(0).abs_diff(line.unwrap_or(0)) }
        };
        let same_call = larger.iter().enumerate().filter(|&(_, &other)| traits(other).0 == call);
        match same_call.min_by_key(distance) {
            Some((at, _)) => twins[index] = larger.remove(at),
            None => unmatched.push(index),
        }
    }
    if let ([index], [other]) = (&unmatched[..], &larger[..]) {
        twins[*index] = *other;
    }
    twins
}

fn part(tree: &CallTree, key: &Key<'_>, line: &Line<'_>) -> Part {
    let site = line.holdings[0].1.line;
    let call = line.heaviest_call().1.map(|via| short_call(via, tree));
    let label = match (key.place, call) {
        _ if tree.site(site).frame.kind != FrameKind::Code => Label::whole(tree.function(site)),
        ((file, Some(number)), call) => Label::of_line(base_name(file), number, call.as_deref()),
        (_, Some(call)) => Label::of_detail(&format!("[inside {call}]")),
        (_, None) => Label::of_detail(NO_LINE),
    };
    let holder = Some((key.row, line.is_guess));
    Part {
        role: Role::Line,
        text: label.text(),
        label,
        owner: tree.site(site).owner(),
        site,
        holder,
    }
}
