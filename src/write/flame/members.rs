//! The frames that an outline's boxes stand for, for their tooltips and for the search.
//!
//! A box has only some of a frame's bytes, so an exact search needs the stacks themselves. The SVG
//! has the heaviest ones, as many as its budget allows.

use std::{cmp::Reverse, fmt::Write};

use foldhash::HashMap;

use super::boxes::{Block, Weights};
use crate::{
    Stacks,
    analysis::Outline,
    attribute::SiteId,
    profile::{StackId, StackInterner},
    transform::NameId,
};

/// What a node of the search's call tree, a stack, or a box's frame costs in the SVG.
const ENTRY_BYTES: usize = 10;

#[derive(Default)]
pub(super) struct Members {
    /// One for each block.
    boxes: Vec<OfBox>,
    /// Each has its full name, and the one that `why` uses if that is not in the full one.
    names: Vec<[String; 2]>,
    /// The stacks, as places among the names.
    stacks: StackInterner<u32>,
    /// Whether some stacks are left out.
    pub is_partial: bool,
}

#[derive(Clone, Default)]
struct OfBox {
    /// One site for each name in the box, and in step with those, each name's index in the whole list.
    sites: Vec<SiteId>,
    names: Vec<u32>,
    /// Whether any of those names is there at several lines.
    has_more_lines: bool,
    /// The stacks that go no higher in the picture.
    ending: Vec<(StackId, Weights)>,
}

impl Members {
    pub fn find(outline: &Outline<'_>, sides: &[&Stacks], blocks: &[Block], budget: usize) -> Self {
        let (tree, children) = (&*sides[0].tree, children(blocks));
        let mut members = Self { boxes: vec![OfBox::default(); blocks.len()], ..Self::default() };
        let mut samples = vec![];
        for (stacks, is_later) in sides.iter().rev().zip([true, false]) {
            let weights =
                |weight| if is_later { Weights::new(0, weight) } else { Weights::new(weight, 0) };
            samples
                .extend(stacks.samples.iter().map(|sample| (sample.stack, weights(sample.weight))));
        }
        samples.sort_by_key(|(_, weights)| Reverse(weights.width()));
        let (mut places, mut seen) = (HashMap::<NameId, u32>::default(), HashMap::default());
        let (mut name_bytes, mut frames) = (0, 0);
        for (count, (stack, weights)) in samples.into_iter().enumerate() {
            let entries = count + seen.len() + members.stacks.table.len();
            // Stacks that share their frames cost few bytes, but they still take time.
            if name_bytes + entries * ENTRY_BYTES > budget || frames > budget {
                members.is_partial = true;
                break;
            }
            let drawn = drawn(outline, stack, &children, sides[0].reversed);
            let mut names = vec![];
            for (site, place) in outline.members(stack) {
                let name = *places.entry(tree.name_id(site)).or_insert_with(|| {
                    let (full, short) = (&tree.name(site).text, tree.function(site));
                    let short = if full.contains(short) { "" } else { short };
                    name_bytes += 2 * full.len() + short.len();
                    members.names.push([full.clone(), short.to_owned()]);
                    members.names.len() as u32 - 1
                });
                names.push(name);
                let Some(block) = place.map_or(Some(0), |place| drawn[place]) else { continue };
                let of_box = &mut members.boxes[block];
                let first = *seen.entry((block, name)).or_insert_with(|| {
                    of_box.sites.push(site);
                    of_box.names.push(name);
                    site
                });
                of_box.has_more_lines |= first != site && tree.place(first) != tree.place(site);
            }
            frames += names.len();
            let stack = names
                .into_iter()
                .fold(StackId::EMPTY, |outer, name| members.stacks.intern(outer, name));
            // Blocks are in preorder, so the highest has the largest index.
            members.boxes[drawn.into_iter().flatten().max().unwrap_or(0)]
                .ending
                .push((stack, weights));
        }
        members
    }

    /// A site for each name in the box, and whether the box has others at other lines.
    pub fn sites(&self, block: usize) -> (&[SiteId], bool) {
        (&self.boxes[block].sites, self.boxes[block].has_more_lines)
    }

    /// As `search.js` reads them.
    pub fn attributes(&self, block: usize) -> String {
        let (OfBox { names, ending, .. }, mut text) = (&self.boxes[block], String::new());
        if !names.is_empty() {
            let names: Vec<String> = names.iter().map(u32::to_string).collect();
            let _ = write!(text, r#" data-frames="{}""#, names.join(" "));
        }
        if !ending.is_empty() {
            let stacks: Vec<String> = ending
                .iter()
                .map(|(stack, weights)| format!("{} {weights}", stack.index()))
                .collect();
            let _ = write!(text, r#" data-stacks="{}""#, stacks.join(","));
        }
        text
    }

    /// For each node of the call tree from 1, `nodes` has its caller and then its name.
    pub fn json(&self) -> String {
        let nodes: Vec<u32> = self
            .stacks
            .table
            .iter()
            .flat_map(|(_, outer, name)| [outer.index() as u32, name])
            .collect();
        serde_json::json!({ "names": self.names, "nodes": nodes }).to_string()
    }
}

/// Each block's index, by its parent's index and its own part's number.
fn children(blocks: &[Block]) -> HashMap<(usize, u32), usize> {
    let (mut children, mut path) = (HashMap::default(), vec![0]);
    for (index, block) in blocks.iter().enumerate().skip(1) {
        path.truncate(block.depth);
        children.insert((path[block.depth - 1], block.site.0), index);
        path.push(index);
    }
    children
}

/// For each of the stack's boxes, outermost first, its block if it is drawn.
fn drawn(
    outline: &Outline<'_>,
    stack: StackId,
    children: &HashMap<(usize, u32), usize>,
    reversed: bool,
) -> Vec<Option<usize>> {
    let boxes = outline.boxes(stack);
    let (mut blocks, mut parent) = (vec![None; boxes.len()], Some(0));
    for step in 0..boxes.len() {
        let place = if reversed { boxes.len() - 1 - step } else { step };
        parent = parent.and_then(|parent| children.get(&(parent, boxes[place].0)).copied());
        blocks[place] = parent;
    }
    blocks
}
