//! Many snapshots' stacks as one small tree, with each stack's holder, for a page to explore.

use foldhash::HashMap;

use super::{holder_table::TableRow, outline::Outline, packed_outline::PackedOutline};
use crate::{
    Stacks,
    attribute::{Owner, SiteId},
    profile::{Sample, StackId, StackInterner, StackTable},
    transform::{CallTree, NameId},
};

/// With these a page stays a few megabytes, and goes through one snapshot in a few milliseconds.
const MOST_FRAMES: usize = 500_000;
const MOST_WEIGHTS: usize = 600_000;

/// A site's place in [`Packed::sites`], from 1. 0 stands for the frames that are left out.
pub(crate) type Line = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PackedStack {
    pub frames: StackId,
    /// Its holder's place, and the line that this holds it at.
    pub holder: u32,
    pub held_at: Line,
    /// The holder's caller and what it calls there, or 0 if it has none or the stack is not whole.
    pub caller: Line,
    pub via: Line,
    /// Its path in the outline: by itself, and in a comparison with another profile.
    pub paths: [StackId; 2],
}

#[derive(Default)]
pub(crate) struct Packed {
    /// One for each distinct name, line and owner.
    pub sites: Vec<SiteId>,
    pub frames: StackTable<Line>,
    pub stacks: Vec<PackedStack>,
    pub outline: PackedOutline,
    /// For each part of the outline, the lines of the frames that it stands for.
    pub members: Vec<Vec<Line>>,
    /// In the order that breaks ties between their sizes.
    pub holders: Vec<TableRow>,
    /// For each tree, the places of its stacks, in order, with their weights.
    pub weights: Vec<Vec<(u32, u64)>>,
    /// For each tree, the place of each of its holders, largest first.
    pub places: Vec<Vec<u32>>,
    /// The largest share of any tree that is in stacks which have only their holder and innermost frame.
    pub shortened_share: f64,
}

impl Packed {
    /// The trees share one call tree.
    pub fn new(trees: &[&Stacks]) -> Self {
        let tree = &*trees[0].tree;
        let (used, is_whole) = choose_whole(trees);
        let (found, shared) = (tree.holdings(), Outline::new(trees));
        // Two builds are matched to be compared, but each has its own lines and callers when it is shown alone.
        let is_one_profile = trees.iter().all(|stacks| stacks.about.id == trees[0].about.id);
        let own: Vec<Outline<'_>> =
            trees.chunks(1).filter(|_| !is_one_profile).map(Outline::new).collect();
        let mut packer = Packer {
            tree,
            packed: Self::default(),
            line_of: vec![0; tree.sites.len()],
            lines: HashMap::default(),
            frames: StackInterner::default(),
        };
        let innermost =
            tree.stacks.scan(None, |inner: Option<SiteId>, _, site| inner.or(Some(site)));
        let mut frames_of = vec![StackId::EMPTY; tree.stacks.len()];
        for stack in used {
            frames_of[stack.index()] = match (is_whole[stack.index()], innermost[stack.index()]) {
                (false, Some(site)) => packer.shortened(site, found.of(stack).line),
                _ => packer.whole(stack),
            };
        }
        let mut places = HashMap::default();
        for (column, stacks) in trees.iter().enumerate() {
            let ranks = stacks.ranking().ranks();
            let outlines =
                [own.get(column).map_or((0, &shared), |own| (column + 1, own)), (0, &shared)];
            let (mut weights, mut shortened) = (vec![0; packer.packed.stacks.len()], 0);
            for &Sample { stack, weight } in &stacks.samples {
                let holding = found.of(stack);
                let mut beside = |site: Option<SiteId>| {
                    site.filter(|_| is_whole[stack.index()]).map_or(0, |site| packer.line(site))
                };
                let packed = PackedStack {
                    caller: beside(holding.caller),
                    via: beside(holding.via),
                    frames: frames_of[stack.index()],
                    holder: shared.table.rows_of(column)[ranks[&holding]],
                    paths: outlines.map(|outline| {
                        packer.packed.outline.path(outline, stack, is_whole[stack.index()], tree)
                    }),
                    held_at: packer.line(holding.line),
                };
                let place = *places.entry(packed).or_insert_with(|| {
                    packer.packed.stacks.push(packed);
                    weights.push(0);
                    weights.len() - 1
                });
                weights[place] += weight;
                shortened += if is_whole[stack.index()] { 0 } else { weight };
            }
            let packed = &mut packer.packed;
            packed.places.push(shared.table.rows_of(column).to_vec());
            packed.weights.push((0..).zip(weights).filter(|&(_, weight)| weight > 0).collect());
            packed.shortened_share =
                packed.shortened_share.max(shortened as f64 / stacks.total.max(1) as f64);
        }
        let outline = std::mem::take(&mut packer.packed.outline);
        let members = outline
            .parts
            .iter()
            .map(|(_, sites)| sites.iter().map(|&site| packer.line(site)).collect())
            .collect();
        Self {
            frames: packer.frames.table,
            holders: shared.table.rows,
            outline,
            members,
            ..packer.packed
        }
    }
}

/// The stacks that any tree has, and for each stack whether there is room for all its frames. Those
/// with the largest share of any tree come first.
fn choose_whole(trees: &[&Stacks]) -> (Vec<StackId>, Vec<bool>) {
    let table = &trees[0].tree.stacks;
    // With the number of trees in which its weight changes.
    let mut shares = vec![(0f32, 0u32); table.len()];
    let mut latest = vec![0; table.len()];
    for stacks in trees {
        for sample in &stacks.samples {
            let (share, changes) = &mut shares[sample.stack.index()];
            *share = share.max(sample.weight as f32 / stacks.total as f32);
            *changes += u32::from(
                std::mem::replace(&mut latest[sample.stack.index()], sample.weight)
                    != sample.weight,
            );
        }
    }
    let used: Vec<StackId> =
        table.iter().map(|(stack, ..)| stack).filter(|stack| shares[stack.index()].1 > 0).collect();
    let mut ranked = used.clone();
    ranked.sort_by(|a, b| shares[b.index()].0.total_cmp(&shares[a.index()].0));
    let depths = table.scan(0u32, |depth, _, _| depth + 1);
    let (mut is_whole, mut frames, mut weights) = (vec![false; table.len()], 0, 0);
    for stack in ranked {
        frames += depths[stack.index()] as usize;
        weights += shares[stack.index()].1 as usize;
        // Shortening saves nothing on a stack of two frames.
        is_whole[stack.index()] =
            (frames <= MOST_FRAMES && weights <= MOST_WEIGHTS) || depths[stack.index()] <= 2;
    }
    (used, is_whole)
}

struct Packer<'a> {
    tree: &'a CallTree,
    packed: Packed,
    /// For each site, or 0 until it is needed.
    line_of: Vec<Line>,
    lines: HashMap<(NameId, &'a str, Option<u32>, Owner), Line>,
    frames: StackInterner<Line>,
}

impl Packer<'_> {
    fn line(&mut self, id: SiteId) -> Line {
        if self.line_of[id.index()] == 0 {
            let site = self.tree.site(id);
            let key = (self.tree.name_id(id), &*site.frame.file, site.frame.line, site.owner());
            self.line_of[id.index()] = *self.lines.entry(key).or_insert_with(|| {
                self.packed.sites.push(id);
                self.packed.sites.len() as Line
            });
        }
        self.line_of[id.index()]
    }

    fn stack_of(&mut self, innermost_first: impl Iterator<Item = SiteId>) -> StackId {
        innermost_first.fold(StackId::EMPTY, |callee, site| {
            let line = self.line(site);
            self.frames.intern(callee, line)
        })
    }

    fn whole(&mut self, stack: StackId) -> StackId {
        let sites: Vec<SiteId> = self.tree.stacks.frames(stack).collect();
        self.stack_of(sites.into_iter().rev())
    }

    /// These two frames keep every holder's size and every function's own size exact.
    fn shortened(&mut self, innermost: SiteId, held_at: SiteId) -> StackId {
        let inner = self.stack_of(
            [innermost].into_iter().chain(Some(held_at).filter(|&site| site != innermost)),
        );
        self.frames.intern(inner, 0)
    }
}
