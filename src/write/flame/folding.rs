//! Keeping a flame graph within its height, by folding runs of boxes into one.
//!
//! A fold is as wide as its first box, and the boxes that are left stand on it, so no width
//! changes. The least telling frames go first, and most only on the stacks that are still too deep.

use crate::attribute::Owner;
use foldhash::HashMap;

use super::boxes::Block;

/// A box under this share of the whole is a few pixels wide.
const HAIRLINE_SHARE: u128 = 300;
/// Hairlines may go this far above the other boxes, or up to `LEAST_HAIRLINE_ROWS`.
const ROWS_FOR_HAIRLINES: usize = 3;
const LEAST_HAIRLINE_ROWS: usize = 12;

/// A box of the picture.
pub(super) struct Shown {
    /// For a fold, its first, with the owner and the mark of the most notable.
    pub block: Block,
    /// The blocks that are folded into it, in preorder and with their old depths. Empty for one alone.
    pub members: Vec<Block>,
    /// If it stands on a fold, the place of its own parent among that one's members.
    pub under: usize,
}

/// `blocks` are in preorder. With `rows`, no box is further than that from the root.
pub(super) fn fold(blocks: Vec<Block>, rows: Option<usize>, reversed: bool) -> Vec<Shown> {
    let Some(rows) = rows.filter(|&rows| blocks.iter().any(|block| block.depth > rows)) else {
        return blocks
            .into_iter()
            .map(|block| Shown { block, members: vec![], under: 0 })
            .collect();
    };
    let mut folding = Folding::new(&blocks);
    let traits = Traits::of(&blocks, &folding.parents, reversed);
    let has_hairlines = traits.iter().any(|traits| traits.is_hairline);
    let wide_rows =
        if has_hairlines { rows.saturating_sub(ROWS_FOR_HAIRLINES).max(1) } else { rows };
    let used = folding.fold_wide(&traits, wide_rows);

    let rows = rows.min((used + ROWS_FOR_HAIRLINES).max(LEAST_HAIRLINE_ROWS));
    let is_hairline = |index: usize| traits[index].is_hairline;
    let pass = Pass { rows, counts: &|_| true, takes_whole_runs: true };
    folding.join(&pass, |parent, child, folding| {
        is_hairline(parent) && !folding.holds[parent] && !folding.holds[child]
    });
    folding.join(&pass, |parent, _, _| is_hairline(parent));
    folding.finish()
}

/// What decides how soon a block is folded.
#[derive(Clone, Copy, Default)]
struct Traits {
    is_hairline: bool,
    /// Whether its name is also on a block nearer the root.
    is_repeat: bool,
    /// Whether the program's code is on the side towards the allocation.
    leads_to_program: bool,
    /// How many blocks of its kind, the program's or others', come in a row on its shorter side.
    inset: usize,
}

impl Traits {
    fn of(blocks: &[Block], parents: &[usize], reversed: bool) -> Vec<Self> {
        let is_own = |index: usize| blocks[index].owner == Owner::Program;
        let mut traits = vec![Self::default(); blocks.len()];
        let (mut own_before, mut run_before) = (vec![false; blocks.len()], vec![0; blocks.len()]);
        let (mut path, mut on_path) = (vec![0], HashMap::<_, usize>::default());
        for (index, block) in blocks.iter().enumerate().skip(1) {
            for done in path.drain(block.depth..) {
                on_path.entry(blocks[done].name).and_modify(|count| *count -= 1);
            }
            path.push(index);
            let (parent, count) = (parents[index], on_path.entry(block.name).or_default());
            traits[index].is_repeat = *count > 0;
            *count += 1;
            traits[index].is_hairline =
                block.weights.width() * HAIRLINE_SHARE < blocks[0].weights.width();
            own_before[index] = own_before[parent] || is_own(parent);
            run_before[index] = if parent > 0 && is_own(parent) == is_own(index) {
                run_before[parent] + 1
            } else {
                0
            };
        }
        let (mut own_after, mut run_after) = (vec![false; blocks.len()], vec![0; blocks.len()]);
        for index in (1..blocks.len()).rev() {
            let parent = parents[index];
            own_after[parent] |= own_after[index] || is_own(index);
            if is_own(parent) == is_own(index) && !traits[index].is_hairline {
                run_after[parent] = run_after[parent].max(run_after[index] + 1);
            }
            traits[index].leads_to_program =
                if reversed { own_before[index] } else { own_after[index] };
            traits[index].inset = run_before[index].min(run_after[index]);
        }
        traits
    }
}

struct Pass<'a> {
    rows: usize,
    /// Whether a block has to fit yet.
    counts: &'a dyn Fn(usize) -> bool,
    /// Whether a fold goes on to the end of its run, rather than stopping once the stack fits.
    takes_whole_runs: bool,
}

/// Each list has an entry for each block.
struct Folding<'a> {
    blocks: &'a [Block],
    parents: Vec<usize>,
    /// Whether the block is in its parent's box.
    is_joined: Vec<bool>,
    /// Whether the block, or one that it is joined to, is a holder.
    holds: Vec<bool>,
}

impl<'a> Folding<'a> {
    fn new(blocks: &'a [Block]) -> Self {
        let (mut path, mut parents) = (vec![], vec![]);
        for (index, block) in blocks.iter().enumerate() {
            path.truncate(block.depth);
            parents.push(path.last().copied().unwrap_or(0));
            path.push(index);
        }
        // A process's box says whose all above it is.
        let is_kept = |block: &Block| {
            block.mark.holds || block.mark.rank.is_some() || block.owner == Owner::Group
        };
        Self {
            blocks,
            parents,
            is_joined: vec![false; blocks.len()],
            holds: blocks.iter().map(is_kept).collect(),
        }
    }

    /// Fits the boxes that are not hairlines into the rows, and says how many they take.
    fn fold_wide(&mut self, traits: &[Traits], rows: usize) -> usize {
        let blocks = self.blocks;
        let counts = |index: usize| !traits[index].is_hairline;
        let (whole, part) = (
            Pass { rows, counts: &counts, takes_whole_runs: true },
            Pass { rows, counts: &counts, takes_whole_runs: false },
        );
        // The plumbing goes on every stack, so that they all look alike.
        let everywhere = Pass { rows: 0, ..whole };
        // A narrow branch starts a fold of its own, and leaves its parent's box readable.
        let follows = |parent: usize, child: usize| {
            blocks[child].weights.width() * 2 >= blocks[parent].weights.width()
        };
        let plain = |parent, child, folding: &Self| {
            follows(parent, child) && !folding.holds[parent] && !folding.holds[child]
        };
        let is_runtime = |index: usize| blocks[index].owner == Owner::Runtime;
        let is_own = |index: usize| blocks[index].owner == Owner::Program;
        let is_foreign = |index: usize| is_runtime(index) || blocks[index].owner == Owner::Library;
        let is_marker = |index: usize| blocks[index].owner == Owner::Unknown;
        // The first frame of the runtime above other code is the one that the code called.
        let parents = self.parents.clone();
        let is_called = |index: usize| {
            parents[index] > 0 && !is_runtime(parents[index]) && !traits[index].leads_to_program
        };

        // Start-up and the runtime's insides.
        self.join(&everywhere, |a, b, folding| {
            plain(a, b, folding) && is_runtime(a) && is_runtime(b) && !is_called(a)
        });
        // Direct recursion, and runs of one module without symbols.
        self.join(&whole, |a, b, _| {
            follows(a, b)
                && blocks[a].name == blocks[b].name
                && blocks[a].mark.rank == blocks[b].mark.rank
        });
        // The libraries that call the program.
        self.join(&everywhere, |a, b, folding| {
            plain(a, b, folding) && is_foreign(a) && is_foreign(b) && traits[b].leads_to_program
        });
        // Indirect recursion, after its first round.
        self.join(&whole, |a, b, folding| {
            plain(a, b, folding) && traits[a].is_repeat && traits[b].is_repeat
        });
        // Any other run, from its middle outwards.
        for inset in [12, 8, 6, 4, 3, 2, 1, 0] {
            for is_kind in [&is_own as &dyn Fn(usize) -> bool, &is_foreign] {
                let is_inner = |index: usize| is_kind(index) && traits[index].inset >= inset;
                self.join(&part, |a, b, folding| {
                    plain(a, b, folding) && is_inner(a) && is_inner(b)
                });
            }
        }
        self.join(&whole, |a, b, _| follows(a, b) && traits[a].is_repeat && traits[b].is_repeat);
        self.join(&part, |a, b, folding| !folding.holds[a] && !folding.holds[b] && !is_marker(a));
        // Only a stack with more holders than there are rows gets this far.
        self.join(&part, |a, b, _| {
            blocks[a].mark.rank.is_none()
                && blocks[b].mark.rank.is_none()
                && blocks[a].owner < Owner::Group
        });
        self.join(&part, |a, _, _| blocks[a].depth > 1)
    }

    /// Joins blocks to their parents where `may_join` allows it and a stack through them is too
    /// deep. Gives the rows that are then in use.
    fn join(&mut self, pass: &Pass<'_>, may_join: impl Fn(usize, usize, &Self) -> bool) -> usize {
        let count = self.blocks.len();
        let mut rows_above = vec![0; count];
        for index in (1..count).rev().filter(|&index| (pass.counts)(index)) {
            let (parent, own_row) = (self.parents[index], usize::from(!self.is_joined[index]));
            rows_above[parent] = rows_above[parent].max(rows_above[index] + own_row);
        }
        if rows_above[0] <= pass.rows {
            return rows_above[0];
        }
        let (mut rows, mut is_new) = (vec![0; count], vec![false; count]);
        for index in (1..count).filter(|&index| (pass.counts)(index)) {
            let parent = self.parents[index];
            let is_needed = rows[parent] + 1 + rows_above[index] > pass.rows
                || (pass.takes_whole_runs && is_new[parent]);
            if parent > 0 && !self.is_joined[index] && is_needed && may_join(parent, index, self) {
                (self.is_joined[index], is_new[index]) = (true, true);
            }
            is_new[index] |= self.is_joined[index] && is_new[parent];
            self.holds[index] |= self.is_joined[index] && self.holds[parent];
            rows[index] = rows[parent] + usize::from(!self.is_joined[index]);
        }
        rows.into_iter().max().unwrap_or(0)
    }

    /// The boxes, in preorder.
    fn finish(self) -> Vec<Shown> {
        let mut shown: Vec<Shown> = vec![];
        let (mut box_of, mut member_of) = (Vec::<usize>::new(), vec![0; self.blocks.len()]);
        for (index, &block) in self.blocks.iter().enumerate() {
            let parent = box_of.get(self.parents[index]).copied();
            match parent.filter(|_| self.is_joined[index]) {
                Some(fold) => {
                    let Shown { block: first, members, .. } = &mut shown[fold];
                    if members.is_empty() {
                        members.push(self.blocks[self.parents[index]]);
                    }
                    member_of[index] = members.len();
                    members.push(block);
                    first.owner = first.owner.min(block.owner);
                    first.mark.add(block.mark);
                    box_of.push(fold);
                }
                None => {
                    let depth = parent.map_or(0, |parent| shown[parent].block.depth + 1);
                    box_of.push(shown.len());
                    shown.push(Shown {
                        block: Block { depth, ..block },
                        members: vec![],
                        under: member_of[self.parents[index]],
                    });
                }
            }
        }
        shown
    }
}
