//! The default flame graph, which draws the outline.

use std::fmt::Write;

use super::{
    boxes::{self, Block, Boxes},
    chart::{Chart, Words, place, weights},
    members::Members,
};
use crate::{
    Result, Stacks, Style,
    analysis::{Outline, Part, Role},
    attribute::SiteId,
    transform::CallTree,
    write::key::Keyed,
};

/// A tooltip lists this many frames.
const MOST_LISTED: usize = 40;

/// Half of the budget is for the boxes, a quarter for their lists of frames, and a quarter for the search.
pub(super) fn chart(
    sides: &[&Stacks],
    keyed: &[Keyed],
    style: &Style,
    budget: usize,
) -> Result<Chart> {
    let mut outline = Outline::new(sides);
    outline.shorten();
    let outlined = outline.stacks();
    let (stacks, tree) = (&outlined[outlined.len() - 1], &*sides[0].tree);
    let weights = weights(&outlined.iter().collect::<Vec<_>>());
    let Boxes { blocks, is_partial } =
        boxes::build(stacks, &weights, (style.min_width, 0.0), budget / 2)?;
    let members = Members::find(&outline, sides, &blocks, budget / 4);
    let row = |&(side, rank): &(usize, usize)| outline.table.rows_of(side)[rank];
    let rows: Vec<u32> = keyed.iter().map(|keyed| row(&keyed.ranks[0])).collect();
    let describe = |(index, block): (usize, &Block)| {
        let mut words = match block.name {
            Some(_) => of_part(&outline.parts()[block.site.index()], &rows, &outline, tree),
            None => Words::of_root(),
        };
        words.searchable = members.attributes(index);
        words
    };
    let mut words: Vec<Words> = blocks.iter().enumerate().map(describe).collect();

    let mut widest_first: Vec<usize> = (0..blocks.len()).collect();
    widest_first.sort_by_key(|&index| std::cmp::Reverse(blocks[index].weights.width()));
    let mut spent = 0;
    for index in widest_first {
        let is_function = blocks[index].name.is_some()
            && outline.parts()[blocks[index].site.index()].role == Role::Function;
        list_frames(&mut words[index], members.sites(index), is_function, tree);
        spent += words[index].rest.len();
        if spent > budget / 4 {
            break;
        }
    }
    Ok(Chart {
        tree: stacks.tree.clone(),
        blocks,
        words,
        is_partial: is_partial || members.is_partial,
        is_outline: true,
        has_renames: outline.has_renames,
        frames: members.json(),
    })
}

/// `rows` are those of the key's holders in the table of holders, in the key's order.
fn of_part(part: &Part, rows: &[u32], outline: &Outline<'_>, tree: &CallTree) -> Words {
    let mut words =
        Words { label: part.label.clone(), name: part.text.clone(), ..Words::default() };
    if let Some((row, is_guess)) = part.holder {
        let holder = tree.function(outline.table.rows[row as usize].key.function);
        (words.is_line, words.is_guess) = (true, is_guess);
        words.rank = rows.iter().position(|&keyed| keyed == row);
        if holder != part.text {
            words.rest = format!(" in {holder}{}", if is_guess { ", as a guess" } else { "" });
        }
    }
    words
}

/// Adds the frames' full names to the tooltip. A function that is one frame just gets that frame's name.
fn list_frames(
    words: &mut Words,
    (sites, has_more_lines): (&[SiteId], bool),
    is_function: bool,
    tree: &CallTree,
) {
    match *sites {
        [] => {}
        [site]
            if tree.name(site).text == words.name
                || (is_function && tree.function(site) == words.name) =>
        {
            words.name.clone_from(&tree.name(site).text);
            words.rest += &place(tree, site, "at");
            words.rest.extend(has_more_lines.then_some(" and other lines"));
        }
        _ => {
            words.rest.push(':');
            for &site in sites.iter().take(MOST_LISTED) {
                words.rest.extend(["\n", &tree.name(site).text, &place(tree, site, "at")]);
            }
            if let more @ 1.. = sites.len().saturating_sub(MOST_LISTED) {
                let _ = write!(words.rest, "\n… and {more} more");
            }
        }
    }
}
