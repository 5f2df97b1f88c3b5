//! A tree's lines as a list of nodes, in preorder, with every clue to its shape.

use super::{
    labels::{Labels, UNNAMED},
    line::{Dialect, NodeLine, is_filler, split_bars},
    marks,
    node::{Break, Node, Separator},
    text::TreeText,
};
use crate::{Error, Result, input::Aside, message::limits, read::label, text::decode};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Root {
    #[default]
    Given,
    /// The text has none. This one has room for any number of children, of any size.
    MadeUp,
}

#[derive(Default)]
pub(super) struct Nodes {
    /// The first is the root.
    pub list: Vec<Node>,
    pub root: Root,
    pub labels: Labels,
    /// What follows the last node.
    pub trailing: Break,
    /// The last line was cut, and is left out.
    pub lost_last_line: bool,
    /// Tabs have no one width, nor have marks in a raw file, so uneven indentation then proves nothing.
    pub has_tabs: bool,
}

/// A share of the lines. Its nodes number its own labels until the parts are joined.
#[derive(Default)]
struct Part {
    nodes: Vec<Node>,
    labels: Labels,
    lines: u32,
    pending: Break,
    lost_last_line: bool,
    has_tabs: bool,
    /// The line and the width of each mark in the margin.
    marks: Vec<(u32, usize)>,
    error: Option<Error>,
}

impl Part {
    #[inline(always)]
    fn take(&mut self, line: &[u8], terminated: bool, dialect: Dialect) -> Result<()> {
        limits::LINE_BYTES.check(line.len())?;
        let node = NodeLine::parse(line, dialect).or_else(|| {
            let (node, width) =
                marks::parse(line, dialect).filter(|_| self.pending == Break::None)?;
            self.marks.push((self.lines, width));
            Some(node)
        });
        if !terminated && is_cut_line(line, node.as_ref()) {
            self.lost_last_line = true;
        } else if let Some(node) = node {
            let bytes = node.bytes.ok_or_else(Error::overflow)?;
            let label = if bytes == 0 && dialect == Dialect::Raw {
                UNNAMED
            } else {
                self.labels.intern(node.label)?
            };
            self.has_tabs |= match dialect {
                Dialect::Raw => line.get(node.indent) != Some(&b'n') || line[0] == b'\t',
                Dialect::Report => line.iter().take(node.indent).any(|&byte| byte == b'\t'),
            };
            let (line, before) = (self.lines, std::mem::take(&mut self.pending));
            let indent = u16::try_from(node.indent).unwrap_or(u16::MAX);
            self.nodes.push(Node {
                bytes,
                label,
                line,
                count: node.count,
                indent,
                before,
                after: Separator::None,
            });
            if label == UNNAMED && node.count == 0 {
                self.drop_empty_leaves();
            }
        } else if !is_filler(line) {
            self.pending = self.pending.and(&decode(line));
        } else if let (Some(last), (_, bars, [])) =
            (self.nodes.last_mut(), split_bars(line.trim_ascii()))
        {
            last.after = match bars {
                // Blanks at the very end may as well be the start of a line that was cut.
                0 if terminated && last.after == Separator::None && self.pending == Break::None => {
                    Separator::Blank
                }
                0 => last.after,
                _ if bars > last.count => Separator::MoreSiblings,
                _ => Separator::LastSibling,
            };
        }
        self.lines += 1;
        Ok(())
    }

    /// Without a threshold, most of a raw tree is empty. An empty leaf under an empty node is
    /// forgotten, provided that the count and the indentation agree on where it belongs.
    #[inline]
    fn drop_empty_leaves(&mut self) {
        while let [.., parent, leaf] = self.nodes.as_mut_slice()
            && (leaf.count, leaf.before) == (0, Break::None)
            && parent.label == UNNAMED
            && parent.count > 0
            && parent.indent.checked_add(1) == Some(leaf.indent)
        {
            parent.count -= 1;
            self.nodes.pop();
        }
    }
}

/// Whether a last line, which has no newline, is what a cut left of a node.
pub(super) fn is_cut_line(line: &[u8], node: Option<&NodeLine<'_>>) -> bool {
    let Some(node) = node else {
        let start = split_bars(line).2;
        let in_number = |byte: &u8| byte.is_ascii_digit() || b"n->.,:%(B ".contains(byte);
        return !start.is_empty()
            && start.iter().all(in_number)
            && !is_filler(line)
            && Aside::of(&decode(line)) != Aside::Ellipsis;
    };
    let label = decode(node.label);
    if node.is_massif_root() {
        !label.ends_with("etc.")
    } else if node.is_threshold() {
        !label.ends_with(')')
    } else if node.is_inner()
        || label.len() < 2
        || label.starts_with("in")
        || label.starts_with('(')
    {
        !label::has_location(&label) && !label.ends_with(": ???")
    } else {
        label.contains(" :") && !label.ends_with("Bytes") && !label.ends_with("Blocks")
    }
}

pub(super) fn parse(text: &TreeText, threads: usize) -> Result<Nodes> {
    let line_count = usize::try_from(text.last_line - text.first_line).unwrap_or(usize::MAX);
    limits::TREE_LINES.check(line_count).map_err(|error| error.at(text.first_line))?;
    // glibc gives a freed block back to the system, unless it has seen a larger one freed. After this
    // it keeps the list's pages for the later stages, which spares them a page fault for each.
    drop(std::hint::black_box(Vec::<Node>::with_capacity(line_count + 1000)));
    // Room that is never written costs nothing, and the first part becomes the whole list.
    let start = || Part { nodes: Vec::with_capacity(line_count + 2), ..Part::default() };
    let parts = text.scan(threads, start, |part, line, terminated| {
        match part.take(line, terminated, text.dialect) {
            Ok(()) => true,
            Err(error) => {
                part.error = Some(error);
                false
            }
        }
    })?;

    let (mut nodes, mut lines_before, mut marked) = (Nodes::default(), 0, vec![]);
    for mut part in parts {
        if let Some(error) = part.error {
            return Err(error.at(text.first_line + u64::from(lines_before + part.lines)));
        }
        if lines_before == 0 {
            nodes.labels = part.labels;
        } else {
            let new_labels = nodes.labels.absorb(&part.labels)?;
            for node in &mut part.nodes {
                node.label = new_labels[node.label as usize];
                node.line += lines_before;
            }
        }
        if let Some(first) = part.nodes.first_mut() {
            first.before = first.before.max(std::mem::take(&mut nodes.trailing));
        }
        nodes.trailing = nodes.trailing.max(part.pending);
        nodes.lost_last_line |= part.lost_last_line;
        nodes.has_tabs |= part.has_tabs;
        marked.extend(part.marks.iter().map(|&(line, width)| (line + lines_before, width)));
        lines_before += part.lines;
        if nodes.list.is_empty() {
            nodes.list = part.nodes
        } else {
            nodes.list.append(&mut part.nodes)
        }
    }
    if text.dialect == Dialect::Report && !nodes.has_tabs {
        marked.extend(marks::find_stripped(&nodes.list, &marked));
        marked.sort_unstable();
    }
    if !marked.is_empty() {
        nodes.has_tabs |= text.dialect == Dialect::Raw;
        marks::restore_indents(&mut nodes.list, &marked, text.dialect);
    }
    if !text.has_root || nodes.list.is_empty() {
        nodes.root = Root::MadeUp;
        let (label, before, after) = (UNNAMED, Break::None, Separator::None);
        nodes.list.insert(
            0,
            Node { bytes: u64::MAX, label, line: 0, count: u32::MAX, indent: 0, before, after },
        );
    }
    Ok(nodes)
}
