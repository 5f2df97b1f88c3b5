//! The classic flame graph, with a box for every frame.

use foldhash::HashMap;

use super::{
    boxes::{self, Block, Boxes},
    chart::{Chart, Words, place, weights},
};
use crate::{
    Result, Stacks, Style,
    attribute::{Owner, SiteId},
    transform::Label,
    write::key::Keyed,
};

/// In percent of the whole.
const USUAL_MIN_WIDTH: f64 = 0.01;

pub(super) fn chart(
    sides: &[&Stacks],
    keyed: &[Keyed],
    style: &Style,
    budget: usize,
) -> Result<Chart> {
    let (stacks, tree) = (sides[sides.len() - 1], &sides[0].tree);
    let Boxes { blocks, is_partial } =
        boxes::build(stacks, &weights(sides), (style.min_width, USUAL_MIN_WIDTH), budget)?;
    let (held_at, mut labels) = (holding_sites(sides, keyed), HashMap::default());
    let mut has_program = vec![];
    let describe = |block: &Block| {
        has_program.truncate(block.depth);
        has_program.push(has_program.last() == Some(&true) || block.owner == Owner::Program);
        let Some(id) = block.name else { return Words::of_root() };
        // A library's function holds only the stacks that have none of the program's code.
        let is_its_own =
            |&rank: &usize| keyed[rank].holder.owner == Owner::Program || !has_program[block.depth];
        let (name, rank) =
            (tree.names.get(id), held_at.get(&block.site).copied().filter(is_its_own));
        Words {
            label: labels.entry(id).or_insert_with(|| Label::of(name)).clone(),
            name: name.text.clone(),
            rest: place(tree, block.site, if block.has_one_line { "at" } else { "chiefly at" }),
            rank,
            is_line: false,
            is_guess: rank.is_some_and(|rank| !keyed[rank].holder.certain),
            searchable: format!(r#" data-name="{}""#, name.text.encode_utf16().count()),
        }
    };
    let words = blocks.iter().map(describe).collect();
    Ok(Chart {
        tree: tree.clone(),
        blocks,
        words,
        is_partial,
        is_outline: false,
        has_renames: false,
        frames: String::new(),
    })
}

/// The calls at which the key's holders hold anything, each with its holder's place in the key.
fn holding_sites(sides: &[&Stacks], keyed: &[Keyed]) -> HashMap<SiteId, usize> {
    let mut sites = HashMap::default();
    for (place, keyed) in keyed.iter().enumerate() {
        let holdings =
            keyed.ranks.iter().flat_map(|&(side, rank)| sides[side].ranking().holdings_of(rank));
        holdings.for_each(|(holding, _)| _ = sites.entry(holding.line).or_insert(place));
    }
    sites
}
