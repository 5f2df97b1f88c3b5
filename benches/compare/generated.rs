//! Massif files of awkward shapes.

use std::fmt::Write;

const HEADER: &str = "desc: (none)\ncmd: app\ntime_unit: i\n";

/// A snapshot's header and its tree's root.
pub fn snapshot(number: usize, heap: usize, children: usize) -> String {
    format!(
        "#-----------\nsnapshot={number}\n#-----------\ntime={number}\nmem_heap_B={heap}\nmem_heap_extra_B=0\n\
         mem_stacks_B=0\nheap_tree=detailed\nn{children}: {heap} (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"
    )
}

pub fn file(snapshots: impl IntoIterator<Item = String>) -> String {
    [HEADER.to_owned()].into_iter().chain(snapshots).collect()
}

/// One chain of callers with bytes at each level. Its indentation is collapsed.
pub fn chain(depth: usize) -> String {
    let line = |level: usize| {
        format!(
            " n{}: {} 0x{level:X}: f{level} (app.c:1)\n",
            usize::from(level < depth),
            depth + 1 - level
        )
    };
    file([snapshot(0, depth, 1)].into_iter().chain((1..=depth).map(line)))
}

/// Each tree is one function of its own under `main`.
pub fn tiny_trees(count: usize) -> String {
    file((0..count).map(|number| {
        let heap = 1000 + number;
        snapshot(number, heap, 1)
            + &format!(
                " n1: {heap} 0x{number:X}0: f{number} (app.c:1)\n  n0: {heap} 0x1: main (app.c:2)\n"
            )
    }))
}

/// Snapshots of several GiB, none with a tree.
pub fn bare_snapshots(count: usize) -> String {
    file((0..count).map(|number| {
        format!(
            "#-----------\nsnapshot={number}\n#-----------\ntime={number}000000\nmem_heap_B={}\n\
             mem_heap_extra_B=123456789\nmem_stacks_B=1234567\nheap_tree=empty\n",
            5_000_000_000 + number
        )
    }))
}

/// One frame, whose name is words and blanks before a bracket.
pub fn spaced_name(bytes: usize) -> String {
    file([snapshot(0, 1, 1), format!(" n0: 1 0x1: {}f(int) (app.c:1)\n", "a ".repeat(bytes / 2))])
}

/// Four trees of 27 MB in which every node holds bytes: 6,000 functions, 35 deep.
pub fn dense() -> String {
    const DEPTH: usize = 35;
    const STACKS: usize = 11_000;
    let mut state = 1u64;
    let mut random = move |below: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    file((0..4).map(|number| {
        // The stacks part from each other in their first few frames.
        let mut stacks: Vec<(Vec<usize>, usize)> = (0..STACKS)
            .map(|_| {
                (
                    (0..DEPTH).map(|level| random(if level < 8 { 4 } else { 6000 })).collect(),
                    16 + random(4000),
                )
            })
            .collect();
        stacks.sort();
        let mut text = String::new();
        let children = add_nodes(&stacks, 0, &mut text);
        snapshot(number, stacks.iter().map(|(_, bytes)| bytes).sum(), children) + &text
    }))
}

/// Prints the nodes at one level of sorted stacks, and counts them.
fn add_nodes(stacks: &[(Vec<usize>, usize)], level: usize, text: &mut String) -> usize {
    let groups = |stacks: &'_ [(Vec<usize>, usize)], level: usize| -> Vec<usize> {
        let same = stacks.chunk_by(|a, b| a.0.get(level) == b.0.get(level));
        same.filter(|group| level < group[0].0.len()).map(<[_]>::len).collect()
    };
    let (sizes, mut rest) = (groups(stacks, level), stacks);
    for &size in &sizes {
        let group = rest.split_off(..size).unwrap_or_default();
        let (function, bytes) =
            (group[0].0[level], group.iter().map(|(_, bytes)| bytes).sum::<usize>());
        let _ = writeln!(
            text,
            "{} n{}: {bytes} 0x{:X}: app::m{}::function_{function}(int) (m{}.cc:{function})",
            " ".repeat(level),
            groups(group, level + 1).len(),
            0x10_9000 + function * 16,
            function % 50,
            function % 50,
        );
        add_nodes(group, level + 1, text);
    }
    sizes.len()
}
