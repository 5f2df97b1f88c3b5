//! The shape of a tree by its indentation, with the gaps that deleted lines have left.

use super::{
    line::Dialect,
    node::{Break, Node, Separator},
    shape::{Doubt, Shape},
    text::TreeText,
};
use crate::Result;

/// `shows_ends` if the counts, or the separators, can be trusted to say which nodes are leaves.
pub(super) fn by_indentation(
    nodes: &[Node],
    text: &TreeText,
    step: u16,
    shows_ends: bool,
) -> Result<Shape> {
    struct Open {
        indent: i32,
        left: u64,
        /// Whether its count, or the bars under it, promise another child.
        expects_child: bool,
        children: u32,
        node: usize,
    }
    // The root's own indentation is the first thing that a paste loses.
    let base = nodes[1..].iter().map(|node| node.indent).min().unwrap_or(0);
    let (is_raw, step) = (text.dialect == Dialect::Raw, i32::from(step));
    let mut shape = Shape::with_root(nodes);
    let root = Open {
        indent: i32::from(base) - step,
        left: nodes[0].bytes,
        expects_child: true,
        children: 0,
        node: 0,
    };
    let (mut open, mut after_gap) = (vec![root], false);
    for (index, node) in nodes.iter().enumerate().skip(1) {
        let (indent, before) = (i32::from(node.indent), &nodes[index - 1]);
        let follows_leaf = index > 1
            && if is_raw { shows_ends && before.count == 0 } else { has_bars_after(before) };
        let most = i32::from(before.indent) + if follows_leaf { 0 } else { step };
        after_gap |=
            node.before != Break::None || (index > 1 && indent > most && (shows_ends || !is_raw));
        open.pop_if(|_| follows_leaf);
        // Lines are missing where the bytes say so, and the counts or the bars agree.
        let is_full =
            |top: &Open| top.left < node.bytes && (after_gap || (shows_ends && !top.expects_child));
        while open.len() > 1
            && let Some(done) = open.pop_if(|top| top.indent >= indent || is_full(top))
        {
            if !is_raw && shows_ends && done.expects_child && done.children > 0 && done.left > 0 {
                shape.doubt.get_or_insert((index, Doubt::LinesLost));
            }
        }
        shape.push(open.len(), node, text)?;
        if let Some(parent) = open.last_mut() {
            parent.left = parent.left.saturating_sub(node.bytes);
            parent.children += 1;
            parent.expects_child = match is_raw {
                true => parent.children < nodes[parent.node].count,
                false => match node.after {
                    Separator::None => {
                        nodes.get(index + 1).is_some_and(|child| child.count > node.count)
                    }
                    after => after == Separator::MoreSiblings,
                },
            };
            if indent - parent.indent > step {
                shape.orphans.push(index);
            }
        }
        let left = if node.is_threshold() { 0 } else { node.bytes };
        open.push(Open { indent, left, expects_child: true, children: 0, node: index });
    }
    Ok(shape)
}

pub(super) fn has_bars_after(node: &Node) -> bool {
    matches!(node.after, Separator::LastSibling | Separator::MoreSiblings)
}
