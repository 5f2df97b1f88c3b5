//! Merging the call tree by name into the boxes that are wide enough to draw.
//!
//! A box is a set of rows, each a place in the call tree. Its children are the next frames of
//! those rows, grouped by name. The widest box is always the next to be opened, so the work
//! follows what is drawn, and not the size of the tree.

use std::{cmp::Reverse, collections::BinaryHeap, ops::AddAssign};

use crate::{
    Result, Stacks,
    attribute::{Owner, SiteId},
    message::limits,
    profile::{StackId, StackTable},
    transform::{CallTree, NameId},
};

/// What one box costs in an SVG, besides its name.
const BOX_BYTES: usize = 260;

/// Before and after; a plain graph has only the second.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weights {
    pub before: u64,
    pub after: u64,
    /// The sum over the stacks of how much each shrank.
    shrinkage: u64,
}

impl Weights {
    /// Of one stack.
    pub fn new(before: u64, after: u64) -> Self {
        Self { before, after, shrinkage: before.saturating_sub(after) }
    }

    /// The sum of the stacks' larger sides, which can pass 64 bits.
    pub fn width(self) -> u128 {
        u128::from(self.after) + u128::from(self.shrinkage)
    }
}

/// As search.js reads them: the later size, and then the earlier unless it is 0.
impl std::fmt::Display for Weights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.before {
            0 => write!(f, "{}", self.after),
            before => write!(f, "{} {before}", self.after),
        }
    }
}

impl AddAssign for Weights {
    fn add_assign(&mut self, other: Self) {
        self.before += other.before;
        self.after += other.after;
        self.shrinkage += other.shrinkage;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// `None` for the root.
    pub name: Option<NameId>,
    /// The call site with the most weight, and whether all the others are on its line.
    pub site: SiteId,
    pub has_one_line: bool,
    /// A wrapper counts as the runtime's, since it is plumbing too.
    pub owner: Owner,
    pub depth: usize,
    pub weights: Weights,
}

#[derive(Clone, Copy)]
struct Row {
    name: NameId,
    site: SiteId,
    /// Where its next frame is found.
    rest: StackId,
    weights: Weights,
}

/// Gives the rows that follow a row.
enum Walk<'a> {
    /// From the outermost frame, a row has one next frame: its callee's.
    Inwards(&'a StackTable<SiteId>),
    /// From the allocation sites, it has all its callers.
    Outwards { stacks: StackTable<SiteId>, sizes: Vec<u32>, totals: Vec<Weights> },
}

impl Walk<'_> {
    fn add_next(&self, rest: StackId, weights: Weights, tree: &CallTree, rows: &mut Vec<Row>) {
        let mut add =
            |site, rest, weights| rows.push(Row { name: tree.name_id(site), site, rest, weights });
        match self {
            Self::Inwards(_) if rest == StackId::EMPTY => {}
            Self::Inwards(stacks) => add(stacks.frame(rest), stacks.callee(rest), weights),
            Self::Outwards { stacks, sizes, totals } => {
                let mut caller = rest.plus(1);
                while caller < rest.plus(sizes[rest.index()]) {
                    add(stacks.frame(caller), caller, totals[caller.index()]);
                    caller = caller.plus(sizes[caller.index()]);
                }
            }
        }
    }
}

/// A box that has been found.
struct Found {
    block: Block,

    /// The next frames of its stacks, until it is opened.
    next: Vec<Row>,
    /// Positions among the found boxes, once it has been opened.
    children: std::ops::Range<usize>,
}

pub(super) struct Boxes {
    /// The root and its descendants in preorder, widest sibling first.
    pub blocks: Vec<Block>,
    /// Whether any box was too thin to draw. Its weight stays in its parent.
    pub is_partial: bool,
}

/// Without a `min_width`, boxes go down to `usual_width` as long as the SVG stays within `budget` bytes.
///
/// `samples` are in the order of their stacks, which are those of `stacks`.
pub(super) fn build(
    stacks: &Stacks,
    samples: &[(StackId, Weights)],
    (min_width, usual_width): (Option<f64>, f64),
    budget: usize,
) -> Result<Boxes> {
    let tree = &*stacks.tree;
    let (walk, root) = start(tree, samples, stacks.reversed);
    let whole = root.block.weights.width();
    let least = whole as f64 * min_width.unwrap_or(usual_width) / 100.0;
    let (mut found, mut unopened) = (vec![root], BinaryHeap::from([(whole, 0)]));
    // Once the budget is spent, only the boxes that are wider than this are kept.
    let (mut spent, mut too_narrow) = (0, None);
    let mut is_partial = false;
    let mut name_bytes = vec![None; tree.names.list().len()];
    while let Some((width, index)) = unopened.pop() {
        let cost = |id: NameId| {
            *name_bytes[id.0 as usize].get_or_insert_with(|| svg_bytes(&tree.names.get(id).text))
        };
        spent += BOX_BYTES + found[index].block.name.map_or(0, cost) as usize;
        if min_width.is_none() && spent > budget {
            // No box that is wide enough to read is dropped.
            too_narrow.get_or_insert(width.min(whole / 50));
        }
        if too_narrow.is_some_and(|too_narrow| width <= too_narrow) {
            break;
        }
        let (mut rows, depth) =
            (std::mem::take(&mut found[index].next), found[index].block.depth + 1);
        rows.sort_unstable_by_key(|row| (row.name, row.site.0));
        let first_child = found.len();
        for same in rows.chunk_by(|a, b| a.name == b.name) {
            let mut weights = Weights::default();
            same.iter().for_each(|row| weights += row.weights);
            if weights.width() as f64 >= least && weights.width() > 0 {
                let block = merge(same, weights, depth, tree);
                let mut next = Vec::with_capacity(same.len());
                same.iter().for_each(|row| walk.add_next(row.rest, row.weights, tree, &mut next));
                unopened.push((block.weights.width(), found.len()));
                found.push(Found { block, next, children: 0..0 });
            } else {
                is_partial |= weights.width() > 0;
            }
        }
        found[index].children = first_child..found.len();
        limits::BOXES.check(found.len())?;
    }
    let blocks = in_preorder(&found, too_narrow, tree);
    Ok(Boxes { is_partial: is_partial || blocks.len() < found.len(), blocks })
}

fn start<'a>(
    tree: &'a CallTree,
    samples: &[(StackId, Weights)],
    reversed: bool,
) -> (Walk<'a>, Found) {
    let (mut weights, mut next) = (Weights::default(), vec![]);
    samples.iter().for_each(|&(_, own)| weights += own);
    let walk = if reversed {
        let (stacks, ids) = tree.stacks.extract(samples.iter().map(|&(stack, _)| stack));
        let mut own = vec![Weights::default(); stacks.len()];
        ids.into_iter().zip(samples).for_each(|(id, &(_, weights))| own[id.index()] += weights);
        let (sizes, totals) = (stacks.totals(vec![1; stacks.len()]), stacks.totals(own));
        let walk = Walk::Outwards { stacks, sizes, totals };
        walk.add_next(StackId::EMPTY, weights, tree, &mut next);
        walk
    } else {
        let walk = Walk::Inwards(&tree.stacks);
        samples.iter().for_each(|&(stack, own)| walk.add_next(stack, own, tree, &mut next));
        walk
    };
    let block = Block {
        name: None,
        site: SiteId::default(),
        has_one_line: true,
        owner: Owner::Unknown,
        depth: 0,
        weights,
    };
    (walk, Found { block, next, children: 0..0 })
}

/// The box of rows that have one name, and are in the order of their sites.
fn merge(rows: &[Row], weights: Weights, depth: usize, tree: &CallTree) -> Block {
    let (name, site) = (Some(rows[0].name), rows[0].site);
    let mut block = Block { name, site, has_one_line: true, owner: Owner::Unknown, depth, weights };
    let place = |site: SiteId| (&tree.site(site).frame.file, tree.site(site).frame.line);
    let mut most = 0;
    for same in rows.chunk_by(|a, b| a.site == b.site) {
        let (id, width): (_, u128) =
            (same[0].site, same.iter().map(|row| row.weights.width()).sum());
        let site = tree.site(id);
        block.owner =
            block.owner.min(if site.is_wrapper() { Owner::Runtime } else { site.owner() });
        block.has_one_line &= id == block.site || place(id) == place(block.site);
        if width > most || (width == most && place(id) < place(block.site)) {
            (block.site, most) = (id, width);
        }
    }
    block
}

fn in_preorder(found: &[Found], too_narrow: Option<u128>, tree: &CallTree) -> Vec<Block> {
    let (mut blocks, mut pending) = (vec![], vec![&found[0]]);
    while let Some(Found { block, children, .. }) = pending.pop() {
        blocks.push(*block);
        let first_child = pending.len();
        let is_kept =
            |child: &&Found| too_narrow.is_none_or(|width| child.block.weights.width() > width);
        pending.extend(found[children.clone()].iter().filter(is_kept));
        pending[first_child..].sort_unstable_by_key(|Found { block, .. }| {
            let name = block.name.map(|id| tree.names.get(id));
            (
                block.owner != Owner::Unknown,
                block.weights.width(),
                Reverse(name.map(|name| (&name.text, &name.file))),
            )
        });
    }
    blocks
}

/// What a name costs in an SVG: whole in the tooltip, escaped, and in part as the label.
fn svg_bytes(name: &str) -> u32 {
    let escaped = memchr::memchr3_iter(b'<', b'>', b'&', name.as_bytes()).count();
    (name.len() + name.len().min(100) + 4 * escaped) as u32
}
