//! Merging stacks into the boxes that are wide enough to draw.

use std::ops::Range;

use crate::{
    profile::StackId,
    symbol::Owner,
    transform::{FrameId, Frames},
};

/// In percent of the whole.
const DEFAULT_MIN_WIDTH: f64 = 0.01;
/// What one box costs in an SVG, besides its name.
const BOX_BYTES: usize = 260;

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub stack: StackId,
    /// Before and after; a plain graph has only the second.
    pub weights: [u64; 2],
}

pub(super) struct Block {
    /// `None` for the root.
    pub frame: Option<FrameId>,
    pub owner: Owner,
    pub depth: usize,
    pub weights: [u64; 2],
    /// The sum of its stacks' larger sides, which can pass 64 bits.
    pub width: u128,
}

impl Block {
    fn of(rows: &[Row], depth: usize, frames: &Frames) -> Self {
        let mut block =
            Self { frame: None, owner: Owner::Unknown, depth, weights: [0; 2], width: 0 };
        for &Row { stack, weights: [before, after] } in rows {
            block.weights = [block.weights[0] + before, block.weights[1] + after];
            block.width += u128::from(before.max(after));
            if let Some(at) = depth.checked_sub(1) {
                block.frame = Some(frames.stack(stack)[at]);
                block.owner = block.owner.min(frames.owners(stack)[at]);
            }
        }
        block
    }
}

/// The root and its descendants in preorder, widest sibling first. The weight of a box that is
/// left out stays in its parent. Without a `min_width`, the SVG is kept within `budget` bytes.
pub(super) fn build(
    frames: &Frames,
    mut rows: Vec<Row>,
    min_width: Option<f64>,
    budget: usize,
) -> Vec<Block> {
    let root = Block::of(&rows, 0, frames);
    let least = root.width as f64 * min_width.unwrap_or(DEFAULT_MIN_WIDTH) / 100.0;
    let mut blocks = vec![];
    let mut pending: Vec<(Block, Range<usize>)> = vec![(root, 0..rows.len())];
    while let Some((block, range)) = pending.pop() {
        let (depth, first_child, mut start) = (block.depth, pending.len(), range.start);
        let next = |row: &Row| frames.stack(row.stack).get(depth).copied();
        rows[range.clone()].sort_unstable_by_key(next);
        for same in rows[range].chunk_by(|a, b| next(a) == next(b)) {
            let child = next(&same[0]).map(|_| Block::of(same, depth + 1, frames));
            pending.extend(
                child
                    .filter(|child| child.width as f64 >= least)
                    .map(|child| (child, start..start + same.len())),
            );
            start += same.len();
        }
        pending[first_child..].sort_unstable_by_key(|(child, _)| {
            let frame = child.frame.map(|id| frames.frame(id));
            (
                child.owner != Owner::Unknown,
                child.width,
                std::cmp::Reverse(frame.map(|frame| (&frame.name, &frame.file))),
            )
        });
        blocks.push(block);
    }
    if min_width.is_none() {
        keep_within(&mut blocks, frames, budget);
    }
    blocks
}

/// Drops the narrowest boxes, but none that is wide enough to read.
fn keep_within(blocks: &mut Vec<Block>, frames: &Frames, budget: usize) {
    let name_bytes = |id: FrameId| {
        let name = &frames.frame(id).name;
        name.len()
            + name.len().min(100)
            + 4 * name.bytes().filter(|byte| b"<>&".contains(byte)).count()
    };
    let mut costs: Vec<(u128, usize)> = blocks
        .iter()
        .map(|block| (block.width, BOX_BYTES + block.frame.map_or(0, name_bytes)))
        .collect();
    costs.sort_unstable_by_key(|&(width, _)| std::cmp::Reverse(width));
    let mut spent = 0;
    let first_dropped = costs.iter().find(|(_, cost)| {
        spent += cost;
        spent > budget
    });
    if let Some(&(width, _)) = first_dropped {
        let width = width.min(blocks[0].width / 50);
        blocks.retain(|block| block.width > width);
    }
}
