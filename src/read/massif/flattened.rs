//! Splitting a profile that a web page has put on one line.

use std::sync::LazyLock;

use memchr::memmem;
use regex::Regex;

use super::line::{Dialect, NodeLine};
use crate::{
    attribute::is_entry_point,
    read::label,
    text::{decode, parse_count, pattern},
};

const RAW_NODE: &str = r"n[0-9]+: [0-9]+ ";
const REPORT_NODE: &str = r"(?:-> ?)?(?:100|[0-9]{1,2})\.[0-9]{2}% \([0-9,]+B\) ";
const OTHER_LINES: &str = "#-{11}|-{20,}|#heapflame |desc: |cmd: |time_unit: |snapshot=|time=[0-9]|\
    mem_[a-z_]+_B=|heap_tree=|Command: |Massif arguments: |ms_print arguments: |Number of snapshots: |Detailed snapshots: ";

static NODE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("{RAW_NODE}|{REPORT_NODE}")));
static LINE_START: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("{RAW_NODE}|{REPORT_NODE}|{OTHER_LINES}")));

pub(super) fn is_flattened(line: &str) -> bool {
    // The pattern is too slow for every line of a large file.
    let has_two = |text: &str| memmem::find_iter(line.as_bytes(), text).nth(1).is_some();
    let has_other_sign = || line.contains("etc.") || has_two(" n1: ");
    line.len() > 60
        && (has_two("B) ") || has_two(" 0x") || has_other_sign())
        && NODE.find_iter(line).nth(1).is_some()
}

/// The lines, without their indentation. A raw tree has its counts, and a report its bars.
pub(super) fn split(text: &str) -> Vec<String> {
    let starts = LINE_START.find_iter(text).map(|found| found.start());
    let cuts: Vec<usize> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    let pieces: Vec<Piece<'_>> =
        cuts.windows(2).map(|cut| Piece::new(&text[cut[0]..cut[1]])).collect();
    let (mut lines, mut bars) = (vec![], 0);
    for (index, piece) in pieces.iter().enumerate() {
        if let Some(rows) = table_rows(piece.text) {
            lines.extend(rows);
            continue;
        }
        lines.push("| ".repeat(bars) + piece.text);
        let next =
            pieces.get(index + 1).filter(|next| next.node.as_ref().is_some_and(NodeLine::is_inner));
        bars = match next.map(|next| bars_after_leaf(piece, bars, next)) {
            Some(Some(own)) => {
                lines.push("| ".repeat(piece.bars_after - own));
                own
            }
            Some(None) => piece.bars_after,
            None => 0,
        };
    }
    lines
}

struct Piece<'a> {
    text: &'a str,
    /// If it is a report's.
    node: Option<NodeLine<'a>>,
    /// Those of the next line, and of a separator before that.
    bars_after: usize,
}

impl<'a> Piece<'a> {
    fn new(whole: &'a str) -> Self {
        let text = whole.trim_end_matches([' ', '\t', '|']);
        let bars_after = whole[text.len()..].matches('|').count();
        Self { text, node: NodeLine::parse(text.as_bytes(), Dialect::Report), bars_after }
    }
}

/// The next node's own bars, if this one is a leaf and the rest are its separator's.
///
/// After a node with `n` bars, a child has `n` or `n + 1`. A separator and a sibling have `2n + 1`
/// together, and a separator and an ancestor's sibling `2n - 1`.
fn bars_after_leaf(piece: &Piece<'_>, bars: usize, next: &Piece<'_>) -> Option<usize> {
    let (node, next_node) =
        (piece.node.as_ref().filter(|node| node.is_inner())?, next.node.as_ref()?);
    let found = piece.bars_after;
    let own = if found == 2 * bars + 1 {
        bars
    } else {
        bars.checked_sub(1).filter(|_| found + 1 == 2 * bars)?
    };
    let symbol = |node: &NodeLine<'_>| label::parse(&decode(node.label)).frame.symbol;
    let is_whole = next_node.bytes == node.bytes;
    let is_outermost = match &*symbol(node) {
        "main" => !(is_whole && symbol(next_node).starts_with(['(', '_'])),
        name => node.is_threshold() || (is_entry_point(name) && !is_whole),
    };
    // A child with part of the bytes has a later sibling, which the bars after it would show.
    let has_sibling = [found + 1, 2 * found + 1].contains(&next.bars_after);
    let is_last = next.bars_after == found || next.bars_after + 1 == 2 * found;
    let may_be_child = found <= bars + 1
        && next_node.bytes <= node.bytes
        && (has_sibling || (is_last && is_whole))
        && !is_outermost;
    (!may_be_child).then_some(own)
}

/// A report's rule, and the heading or the rows that follow it.
fn table_rows(piece: &str) -> Option<Vec<String>> {
    let rest = piece.strip_prefix("--------------------")?.trim_start_matches('-');
    let words: Vec<&str> = rest.split_whitespace().collect();
    Some(match words.iter().all(|word| parse_count(word.as_bytes()).is_some()) {
        true => words.chunks(6).map(|row| row.join(" ")).collect(),
        false => vec![rest.to_owned()],
    })
}
