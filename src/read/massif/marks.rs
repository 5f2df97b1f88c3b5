//! Lines that someone has marked in the margin, as `| HERE ->57.92% (1,024B) ...`.

use super::{
    line::{Dialect, Line, NodeLine},
    node::{Node, Separator},
};
use crate::text::parse_count;

const MOST_MARK_BYTES: usize = 24;
const MOST_MARK_WORDS: usize = 2;

/// A node or a row that someone has annotated. Only a row's sum tells it from prose.
pub(super) fn annotated(line: &str) -> Option<Line<'_>> {
    let marked = |dialect| parse(line.as_bytes(), dialect);
    if let Some((node, _)) = marked(Dialect::Report).or_else(|| marked(Dialect::Raw)) {
        return Some(Line::Node(node));
    }
    let numbers = line.trim_start_matches(|c: char| !c.is_ascii_digit());
    let end = numbers.find(|c: char| !c.is_ascii_digit() && !", \t".contains(c));
    let row @ Line::Row([_, _, sizes @ ..]) =
        Line::table_line(&numbers[..end.unwrap_or(numbers.len())])?
    else {
        return None;
    };
    let [total, heap, overhead, stacks] = sizes.map(|size| parse_count(size.as_bytes())?.ok());
    (heap?.checked_add(overhead?)?.checked_add(stacks?) == total).then_some(row)
}

/// A node behind a mark, and the mark's width. Its indentation is the column where it stands now.
#[cold]
pub(super) fn parse(line: &[u8], dialect: Dialect) -> Option<(NodeLine<'_>, usize)> {
    let is_margin = |byte: &u8| b" \t|".contains(byte);
    let start = line.iter().position(|byte| !is_margin(byte))?;
    let (mut words, mut end) = (1, start + 1);
    for at in start + 1..line.len() {
        if is_margin(&line[at]) {
            continue;
        }
        if let Some(node) = NodeLine::parse(&line[at..], dialect)
            && node.is_inner()
            && (node.has_arrow || dialect == Dialect::Raw)
        {
            let width = |text: &[u8]| crate::text::decode(text).chars().count();
            let bars = line[..at].iter().filter(|&&byte| byte == b'|').count() as u32;
            let count = if dialect == Dialect::Raw { node.count } else { bars };
            return Some((
                NodeLine { indent: width(&line[..at]), count, ..node },
                width(&line[start..end]),
            ));
        }
        words += usize::from(at > end);
        end = at + 1;
        if words > MOST_MARK_WORDS || end - start > MOST_MARK_BYTES {
            break;
        }
    }
    None
}

/// The lines of a report whose mark was taken for a margin, such as a quote, and is gone. They are
/// the few that stand at an odd distance from the rest.
pub(super) fn find_stripped(nodes: &[Node], marks: &[(u32, usize)]) -> Vec<(u32, usize)> {
    let unmarked =
        nodes.iter().filter(|node| marks.binary_search_by_key(&node.line, |mark| mark.0).is_err());
    let is_odd = |node: &&Node| node.indent % 2 != nodes[0].indent % 2;
    let odd: Vec<(u32, usize)> = unmarked.filter(is_odd).map(|node| (node.line, 0)).collect();
    if odd.len() * 3 <= nodes.len() { odd } else { vec![] }
}

/// A mark may be typed over the indentation or push it to the right, so the neighbours decide.
/// `marks` has the line and the width of each.
pub(super) fn restore_indents(nodes: &mut [Node], marks: &[(u32, usize)], dialect: Dialect) {
    let step = if dialect == Dialect::Raw { 1 } else { 2 };
    let is_separated = |node: &Node| node.after != Separator::None;
    let shows_leaves = dialect == Dialect::Raw
        || nodes.iter().any(|node| is_separated(node) && node.after != Separator::Blank);
    let is_parent = |node: &Node| match dialect {
        Dialect::Raw => node.count > 0,
        Dialect::Report => shows_leaves && !is_separated(node),
    };
    for (position, &(line, width)) in marks.iter().enumerate() {
        let Ok(index @ 1..) = nodes.binary_search_by_key(&line, |node| node.line) else { continue };
        let (before, node) = (nodes[index - 1], nodes[index]);
        let is_unmarked =
            |next: &&Node| marks.get(position + 1).is_none_or(|mark| mark.0 != next.line);
        let after = nodes.get(index + 1).filter(is_unmarked);
        // A report's root has no arrow, and so stands level with its children.
        let as_child = before.indent.saturating_add(if index == 1 && step == 2 { 0 } else { step });
        let as_parent = after.map_or(0, |after| after.indent.saturating_sub(step));
        let unshifted = |by: usize| node.indent.checked_sub(u16::try_from(by).ok()?);
        let most = if shows_leaves { before.indent } else { as_child };
        let fits = |indent: &u16| {
            (as_parent..=most).contains(indent) && (most - indent).is_multiple_of(step)
        };
        nodes[index].indent = if is_parent(&before) {
            as_child
        } else if is_parent(&node) && after.is_some() {
            as_parent
        } else if let Some(sibling) = promised_sibling(&nodes[..index]) {
            sibling.indent
        } else {
            let mut candidates = [0, width + 1, width].into_iter().filter_map(unshifted);
            candidates.find(fits).unwrap_or(node.indent)
        };
    }
}

/// After a report's leaf, the deepest node whose bar promises it a later sibling.
fn promised_sibling(above: &[Node]) -> Option<&Node> {
    const MOST_LINES: usize = 2000;
    let leaf = above.last()?;
    match leaf.after {
        Separator::MoreSiblings => Some(leaf),
        Separator::LastSibling => {
            above.iter().rev().take(MOST_LINES).find(|node| node.count < leaf.count)
        }
        Separator::None | Separator::Blank => None,
    }
}
