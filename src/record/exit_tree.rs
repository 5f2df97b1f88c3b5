//! What was live at exit, from Valgrind's xtree, cut down to what is worth keeping in the profile.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use crate::{
    read::{Dialect, NodeLine},
    text::decode,
};

/// A large program leaves millions of small stacks, which would dwarf the rest of the file.
const MOST_NODES: usize = 20_000;
/// Stands for the callers that are left out.
const REST: &str = "*";

/// Children add up to their parent, unless it has none.
pub struct ExitNode {
    pub depth: usize,
    pub bytes: u64,
    pub label: String,
}

fn parse(line: &[u8]) -> Option<ExitNode> {
    let node = NodeLine::parse(line, Dialect::Raw)?;
    let label = if node.is_threshold() { REST.into() } else { decode(node.label) };
    Some(ExitNode { depth: node.indent, bytes: node.bytes?, label: label.into_owned() })
}

/// The nodes of the first tree, which counts the bytes. `None` unless a second shows that it is whole.
fn nodes(path: &Path, mut take: impl FnMut(ExitNode)) -> Option<()> {
    for line in BufReader::new(File::open(path).ok()?).split(b'\n') {
        let line = line.ok()?;
        if line == b"snapshot=1" {
            return Some(());
        }
        if let Some(node) = parse(&line).filter(|node| node.bytes > 0 || node.depth == 0) {
            take(node);
        }
    }
    None
}

pub fn read_exit_tree(path: &Path) -> Option<Vec<ExitNode>> {
    let mut sizes = vec![];
    nodes(path, |node| sizes.push(node.bytes))?;
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    let too_small = sizes.get(MOST_NODES).copied();
    let mut tree = vec![];
    // For each open node, its bytes that no child has taken, and whether it has any child.
    let mut open: Vec<(u64, bool)> = vec![];
    let close = |open: &mut Vec<(u64, bool)>, tree: &mut Vec<ExitNode>, depth: usize| {
        while let Some((bytes, has_children)) = (open.len() > depth).then(|| open.pop()).flatten() {
            if bytes > 0 && (has_children || open.is_empty()) {
                tree.push(ExitNode { depth: open.len() + 1, bytes, label: REST.to_owned() });
            }
        }
    };
    nodes(path, |node| {
        close(&mut open, &mut tree, node.depth);
        let is_kept = node.depth == 0 || too_small.is_none_or(|most| node.bytes > most);
        if node.depth == open.len() {
            if let Some((left, has_children)) = open.last_mut() {
                (*left, *has_children) =
                    (left.saturating_sub(if is_kept { node.bytes } else { 0 }), true);
            }
            if is_kept {
                open.push((node.bytes, false));
                tree.push(ExitNode {
                    label: if node.depth == 0 { String::new() } else { node.label },
                    ..node
                });
            }
        }
    })?;
    close(&mut open, &mut tree, 0);
    Some(tree)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_tree_loses_its_smallest_callers_but_no_byte() {
        let callers: String = (1..=30_000)
            .map(|bytes| format!("  n1: {bytes} 0x2: g\n   n0: {bytes} 0x3: main\n"))
            .collect();
        let total = 30_000 * 30_001 / 2;
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(
            &file,
            format!("n1: {total} curB\n n30000: {total} 0x1: f\n{callers}snapshot=1\n"),
        )
        .unwrap();
        let tree = read_exit_tree(file.path()).unwrap();
        let at_depth = |depth| tree.iter().filter(move |node| node.depth == depth);
        assert_eq!(at_depth(2).map(|node| node.bytes).sum::<u64>(), total);
        assert!(tree.len() <= MOST_NODES + 1 && at_depth(2).any(|node| node.label == REST));
        assert_eq!(at_depth(3).map(|node| node.bytes).min(), Some(20_002));
    }
}
