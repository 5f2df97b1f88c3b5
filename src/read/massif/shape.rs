//! The shape of a tree whose nodes are in preorder.

use super::{node::Node, text::TreeText};
use crate::{Result, message::limits};

/// Each node's depth, which in preorder settles its parent.
#[derive(Default)]
pub(super) struct Shape {
    pub depths: Vec<u16>,
    /// The nodes with unknown frames between them and the parent that they were given, in order.
    pub orphans: Vec<usize>,
    /// The first node whose place is in doubt, and why.
    pub doubt: Option<(usize, Doubt)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    /// The tree ends before the node has all its children.
    Unfinished,
    WrongCount,
    /// A report has lost lines above the node, with no jump to show it.
    LinesLost,
    Guessed,
}

impl TreeText {
    pub fn line_of(&self, node: &Node) -> u64 {
        (self.first_line + u64::from(node.line)).min(self.last_line)
    }
}

impl Shape {
    pub fn with_root(nodes: &[Node]) -> Self {
        let mut depths = Vec::with_capacity(nodes.len());
        depths.push(0);
        Self { depths, ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, depth: usize, node: &Node, text: &TreeText) -> Result<()> {
        limits::DEPTH.check(depth).map_err(|error| error.at(text.line_of(node)))?;
        self.depths.push(depth as u16);
        Ok(())
    }

    /// How many nodes have children that fall short of them, or `None` if any outweigh their parent.
    /// `root_is_known` unless the root only bounds its children.
    pub fn count_short(&self, nodes: &[Node], root_is_known: bool) -> Option<usize> {
        let mut left: Vec<u64> = vec![];
        // The deepest open node, if it closes here, is a leaf.
        let short =
            |closed: &[u64]| closed.iter().rev().skip(1).filter(|&&bytes| bytes > 0).count();
        let mut count = 0;
        for (node, &depth) in nodes.iter().zip(&self.depths) {
            count += short(left.drain(usize::from(depth)..).as_slice());
            if let Some(parent) = left.last_mut() {
                *parent = parent.checked_sub(node.bytes)?;
            }
            left.push(node.bytes);
        }
        Some(count + short(&left[usize::from(!root_is_known)..]))
    }

    /// `None` if some children outweigh their parent; else whether all add up to it exactly.
    pub fn is_exact(&self, nodes: &[Node]) -> Option<bool> {
        self.count_short(nodes, true).map(|count| count == 0)
    }
}
