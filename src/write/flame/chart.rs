//! The boxes of a flame graph and what each says, before they have places or colours.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    all_frames,
    boxes::{Block, Weights},
    outline,
};
use crate::{
    Error, Granularity, Result, Stacks, Style,
    analysis::rows_of_both,
    attribute::SiteId,
    profile::{Sample, StackId},
    transform::{CallTree, Label},
    write::key::Keyed,
};

pub(super) struct Chart {
    /// The blocks' names and sites are this tree's.
    pub tree: Arc<CallTree>,
    /// The root and its descendants in preorder, widest sibling first.
    pub blocks: Vec<Block>,
    /// One for each block.
    pub words: Vec<Words>,
    /// Whether a search may miss something that there was no room for.
    pub is_partial: bool,
    pub is_outline: bool,
    pub has_renames: bool,
    /// For an outline's search, the frames that its boxes stand for, as JSON.
    pub frames: String,
}

/// What a box says, apart from its figures.
#[derive(Clone, Debug, Default)]
pub(super) struct Words {
    pub label: Label,
    /// The tooltip before the figures, and after them.
    pub name: String,
    pub rest: String,
    /// Its holder's place in the key, from 0.
    pub rank: Option<usize>,
    /// Whether it is what a holder holds at one line, and whether that holder is a guess.
    pub is_line: bool,
    pub is_guess: bool,
    /// What `search.js` needs to know of it, as attributes.
    pub searchable: String,
}

impl Words {
    pub fn of_root() -> Self {
        Self { label: Label::whole("all"), name: "all".to_owned(), ..Self::default() }
    }
}

impl Chart {
    /// Of one tree, or of a diff's two. Without a minimum width in the style, the SVG is kept
    /// within about `budget` bytes.
    pub fn new(sides: &[&Stacks], keyed: &[Keyed], style: &Style, budget: usize) -> Result<Self> {
        if sides.iter().all(|stacks| stacks.total == 0) {
            return Err(Error::no_data(
                "there is no stack to draw: the tree is empty, or the filters leave none",
            ));
        }
        // An outline's boxes are functions, so another granularity asks for the frames themselves.
        match style.all_frames || sides[0].tree.granularity != Granularity::Function {
            true => all_frames::chart(sides, keyed, style, budget),
            false => outline::chart(sides, keyed, style, budget),
        }
    }
}

/// For a tooltip: ` at app.c:12` with `at` as its first word, or ` in app.c`. It is empty if the
/// file is not known, or if the granularity has put the place in the name or left it out.
pub(super) fn place(tree: &CallTree, site: SiteId, at: &str) -> String {
    let frame = &tree.site(site).frame;
    match frame.line {
        _ if frame.file.is_empty() || tree.granularity != Granularity::Function => String::new(),
        Some(line) => format!(" {at} {}:{line}", frame.file),
        None => format!(" in {}", frame.file),
    }
}

/// Each stack's weights, in the order of the stacks.
pub(super) fn weights(sides: &[&Stacks]) -> Vec<(StackId, Weights)> {
    let [before, after] = sides else {
        return sides[0]
            .samples
            .iter()
            .map(|sample| (sample.stack, Weights::new(0, sample.weight)))
            .collect();
    };
    // Tooltips are to have the later side's lines, so each stack is its heaviest there.
    let mut heaviest: HashMap<StackId, Sample> = HashMap::default();
    for &sample in &after.samples {
        let known = heaviest.entry(after.tree.representative(sample.stack)).or_insert(sample);
        *known = std::cmp::max_by_key(sample, *known, |sample| sample.weight);
    }
    let row = |(stack, [before, after]): (StackId, [u64; 2])| {
        (heaviest.get(&stack).map_or(stack, |sample| sample.stack), Weights::new(before, after))
    };
    let mut samples: Vec<_> = rows_of_both(before, after).into_iter().map(row).collect();
    samples.sort_unstable_by_key(|&(stack, _)| stack);
    samples
}
