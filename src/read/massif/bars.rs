//! The shape of a report's tree whose indentation is gone.
//!
//! A line has one bar for each ancestor with a later sibling, and a separator follows each leaf.
//! Together they give the shape exactly: a node that follows a node is its first child, and one
//! that follows a separator is the sibling of the deepest node that was promised one.
//!
//! ```text
//! ->a              ->a
//! | ->b            | ->b
//! |   ->c    from  | ->c
//! |                |
//! ->d              ->d
//! ```
//!
//! Where either clue is lost too, a node goes to the nearest ancestor that still has its bytes
//! unclaimed, and a choice between two such ancestors is reported as a guess.

use super::{
    node::{Break, Node, Separator},
    shape::{Doubt, Shape},
    text::TreeText,
};
use crate::{Error, Result};

struct Open {
    left: u64,
    /// The most that any ancestor has left, which ends the search early.
    most_left_above: u64,
    bars: u32,
    is_leaf: bool,
    has_later_sibling: Option<bool>,
}

#[derive(Clone, Copy)]
struct Clues {
    bars: bool,
    separators: bool,
}

pub(super) fn find(nodes: &[Node], text: &TreeText, has_separators: bool) -> Result<Shape> {
    let bars = has_separators || nodes[1..].iter().any(|node| node.count > 0);
    // With the bars gone, blank lines are the separators, unless the text is double-spaced.
    let inner = &nodes[..nodes.len() - 1];
    let blanks = inner.iter().filter(|node| node.after == Separator::Blank).count();
    let blanks_separate = !bars && blanks > 0 && nodes[0].after == Separator::None;
    let clues = Clues { bars, separators: has_separators || blanks_separate };

    let mut shape = Shape::with_root(nodes);
    let root = Open {
        left: nodes[0].bytes,
        most_left_above: 0,
        bars: 0,
        is_leaf: false,
        has_later_sibling: None,
    };
    let mut open = vec![root];
    for (index, node) in nodes.iter().enumerate().skip(1) {
        let after_gap = node.before >= Break::Prose;
        let (parent, is_sure) = choose_parent(&open, node, clues, after_gap).ok_or_else(|| {
            let message = format!(
                "the tree's shape cannot be recovered: no frame above has the {} bytes of this node \
                 left, so it is larger than its parent or lines are missing",
                node.bytes
            );
            Error::malformed(text.line_of(node), message)
        })?;
        if after_gap {
            shape.orphans.push(index);
        } else if !is_sure && node.bytes > 0 {
            shape.doubt.get_or_insert((index, Doubt::Guessed));
        }
        let is_first_child = parent + 1 == open.len();
        open.truncate(parent + 1);
        shape.push(open.len(), node, text)?;
        let parent = &mut open[parent];
        parent.left -= node.bytes;
        if is_first_child && !after_gap {
            parent.has_later_sibling = Some(node.count > parent.bars);
        }
        let has_later_sibling = match node.after {
            Separator::MoreSiblings => Some(true),
            Separator::LastSibling => Some(false),
            Separator::None | Separator::Blank => None,
        };
        let most_left_above = parent.most_left_above.max(parent.left);
        open.push(Open {
            left: if node.is_threshold() { 0 } else { node.bytes },
            most_left_above,
            bars: node.count,
            is_leaf: node.is_threshold()
                || has_later_sibling.is_some()
                || (blanks_separate && node.after == Separator::Blank),
            has_later_sibling,
        });
    }
    // Given its leaves, only one tree adds up exactly.
    if blanks_separate && shape.is_exact(nodes) == Some(true) {
        shape.doubt = None;
    }
    Ok(shape)
}

/// The parent's place among the open nodes, and whether no other would do.
fn choose_parent(
    open: &[Open],
    node: &Node,
    clues: Clues,
    after_gap: bool,
) -> Option<(usize, bool)> {
    let previous = open.len() - 1;
    let with_room = || {
        let within_reach = |&at: &usize| open[at].left.max(open[at].most_left_above) >= node.bytes;
        (0..open.len()).rev().take_while(within_reach).filter(|&at| open[at].left >= node.bytes)
    };
    let agrees = |&at: &usize| match open.get(at + 1) {
        None => !open[at].is_leaf && matches!(node.count.checked_sub(open[at].bars), Some(0 | 1)),
        Some(sibling) => {
            !clues.bars || (sibling.bars == node.count && sibling.has_later_sibling != Some(false))
        }
    };
    let is_first_child = clues.separators && !open[previous].is_leaf;
    let considered = if after_gap {
        0
    } else if is_first_child {
        1
    } else {
        usize::MAX
    };
    let mut agreeing =
        with_room().take(considered).filter(|&at| !is_first_child || at == previous).filter(agrees);
    match (agreeing.next(), agreeing.next()) {
        (Some(only), None) => return Some((only, true)),
        // A last child leaves its parent nothing, so with bytes left there this is a sibling.
        (Some(first), Some(second))
            if first == previous && clues.bars && node.count == open[first].bars =>
        {
            return Some((second, false));
        }
        (Some(first), Some(_)) => return Some((first, false)),
        (None, _) => {}
    }
    let mut any = with_room().filter(|&at| !clues.bars || open[at].bars <= node.count);
    Some((any.next()?, any.next().is_none() && !clues.bars))
}
