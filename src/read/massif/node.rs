//! One line of a tree, with every clue to its place.

use super::labels::THRESHOLD;
use crate::input::Aside;

/// What stood between a node and the one before it, from harmless to certain loss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Break {
    #[default]
    None,
    /// Other text, outside the code fence.
    Fenced,
    Prose,
    Ellipsis,
}

impl Break {
    /// The break after one more line of other text.
    pub fn and(self, line: &str) -> Self {
        match (self, Aside::of(line)) {
            (_, Aside::Ellipsis) => Self::Ellipsis,
            (Self::None, Aside::Fence) => Self::Fenced,
            (Self::None, _) => Self::Prose,
            (known, _) => known,
        }
    }
}

/// What follows a node in a report. ms_print puts a separator after each leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Separator {
    #[default]
    None,
    Blank,
    /// With as many bars as the node has.
    LastSibling,
    /// With one more: the node has a later sibling.
    MoreSiblings,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub bytes: u64,
    /// Its number among the tree's labels.
    pub label: u32,
    /// Counted from the tree's first line.
    pub line: u32,
    /// Children in a raw file; bars in a report.
    pub count: u32,
    pub indent: u16,
    pub before: Break,
    pub after: Separator,
}

impl Node {
    pub fn is_threshold(&self) -> bool {
        self.label == THRESHOLD
    }
}
