//! What was live at exit, from Valgrind's xtree, cut down to what is worth keeping in the profile.

use std::{
    collections::HashMap,
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use crate::{
    profile::OTHER_CALLERS,
    read::{Dialect, NodeLine},
    text::decode,
};

/// A large program leaves millions of small stacks, which would dwarf the rest of the file.
const MOST_NODES: usize = 20_000;

/// Children add up to their parent, unless it has none.
pub struct ExitNode {
    pub depth: usize,
    pub bytes: u64,
    pub label: String,
    /// Known for the root and the leaves.
    pub blocks: Option<u64>,
}

fn parse(line: &[u8]) -> Option<ExitNode> {
    let node = NodeLine::parse(line, Dialect::Raw)?;
    let label = if node.is_threshold() { OTHER_CALLERS.into() } else { decode(node.label) };
    Some(ExitNode {
        depth: node.indent,
        bytes: node.bytes?,
        label: label.into_owned(),
        blocks: None,
    })
}

/// The nodes of one tree. The first counts bytes and the second blocks, which `bytes` then has.
/// True if another tree follows it, and so shows that it is whole.
fn nodes(path: &Path, tree: usize, mut take: impl FnMut(ExitNode)) -> Option<bool> {
    let mut started = 0;
    for line in BufReader::new(File::open(path).ok()?).split(b'\n') {
        let line = line.ok()?;
        started += usize::from(line.starts_with(b"snapshot="));
        if started > tree + 1 {
            return Some(true);
        }
        let node = Some(line).filter(|_| started > tree).and_then(|line| parse(&line));
        if let Some(node) = node.filter(|node| node.bytes > 0 || node.depth == 0) {
            take(node);
        }
    }
    Some(false)
}

/// The nodes in preorder. `None` if the file cannot be read, or its tree of bytes is cut short.
pub fn read_exit_tree(path: &Path) -> Option<Vec<ExitNode>> {
    let mut sizes = vec![];
    nodes(path, 0, |node| sizes.push(node.bytes))?.then_some(())?;
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    let too_small = sizes.get(MOST_NODES).copied();
    let mut tree = vec![];
    // For each open node, its bytes that no child has taken, and whether it has any child.
    let mut open: Vec<(u64, bool)> = vec![];
    let close = |open: &mut Vec<(u64, bool)>, tree: &mut Vec<ExitNode>, depth: usize| {
        while let Some((bytes, has_children)) = (open.len() > depth).then(|| open.pop()).flatten() {
            if bytes > 0 && (has_children || open.is_empty()) {
                tree.push(ExitNode {
                    depth: open.len() + 1,
                    bytes,
                    label: OTHER_CALLERS.to_owned(),
                    blocks: None,
                });
            }
        }
    };
    nodes(path, 0, |node| {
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
    for (index, blocks) in count_blocks(path, &tree).into_iter().flatten().enumerate() {
        let is_leaf = tree.get(index + 1).is_none_or(|next| next.depth <= tree[index].depth);
        tree[index].blocks = (index == 0 || is_leaf).then_some(blocks);
    }
    Some(tree)
}

/// For each node. Valgrind's tree of blocks has the same stacks, in another order. `None` if it is cut short.
fn count_blocks(path: &Path, tree: &[ExitNode]) -> Option<Vec<u64>> {
    let (mut callers, mut parents, mut open) = (HashMap::new(), vec![], vec![]);
    for (index, node) in tree.iter().enumerate() {
        open.truncate(node.depth);
        parents.push(open.last().copied());
        callers.insert((open.last().copied(), node.label.as_str()), index);
        open.push(index);
    }
    let (mut blocks, mut open) = (vec![None; tree.len()], Vec::<usize>::new());
    nodes(path, 1, |node| {
        open.truncate(node.depth);
        let label = if node.depth == 0 { "" } else { &node.label };
        let found = callers.get(&(open.last().copied(), label)).filter(|_| label != OTHER_CALLERS);
        if let Some(&index) = found.filter(|_| open.len() == node.depth) {
            blocks[index] = Some(node.bytes);
            open.push(index);
        }
    })?;
    let mut left = blocks.clone();
    for (index, parent) in parents.into_iter().enumerate() {
        let Some(parent) = parent else { continue };
        // It comes after the callers that were kept.
        if tree[index].label == OTHER_CALLERS {
            blocks[index] = left[parent];
        }
        left[parent] = left[parent]?.checked_sub(blocks[index]?);
    }
    blocks.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_tree_loses_its_smallest_callers_but_no_byte() {
        let callers = |count: fn(u64) -> u64| -> String {
            let caller = |at| format!("  n1: {0} 0x{at}: g\n   n0: {0} 0x3: main\n", count(at));
            (1..=30_000).map(caller).collect()
        };
        let total = 30_000 * 30_001 / 2;
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(
            &file,
            format!(
                "snapshot=0\nn1: {total} curB\n n30000: {total} 0x1: f\n{}\
                 snapshot=1\nn1: 60000 curBk\n n30000: 60000 0x1: f\n{}",
                callers(|bytes| bytes),
                callers(|_| 2)
            ),
        )
        .unwrap();
        let tree = read_exit_tree(file.path()).unwrap();
        let at_depth = |depth| tree.iter().filter(move |node| node.depth == depth);
        assert_eq!(at_depth(2).map(|node| node.bytes).sum::<u64>(), total);
        assert!(
            tree.len() <= MOST_NODES + 1 && at_depth(2).any(|node| node.label == OTHER_CALLERS)
        );
        assert_eq!(at_depth(3).map(|node| node.bytes).min(), Some(20_002));
        assert!(at_depth(3).all(|node| node.blocks == Some(2)));
        assert_eq!(tree[1..].iter().filter_map(|node| node.blocks).sum::<u64>(), 60_000);
    }
}
