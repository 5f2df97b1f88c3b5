//! The outline of a call tree: the short stacks that a flame graph shows by default.
//!
//! ```text
//! _start; main; tokio::run; tokio::poll; serve; {closure} (net.rs:40); Vec::push; alloc
//!         main; tokio;                   serve; net.rs:40 Vec::push
//! ```
//!
//! Each stack keeps its whole weight, and goes through exactly one box for its holder's line.

mod callers;
mod export;
mod lines;
mod members;
mod parts;
mod renames;
mod router;
mod shortening;

use foldhash::HashMap;
use parts::Parts;
pub(crate) use parts::{Part, PartId, Role};

use router::Router;

use super::holder_table::HolderTable;
use crate::{
    Stacks,
    profile::{StackId, StackTable},
};

/// The boxes of one stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Route {
    /// Among the `paths`: its callers, and then the holder's function.
    function: StackId,
    /// Among the `paths`: the holder's line, and then anything above that.
    top: StackId,
}

pub(crate) struct Outline<'a> {
    trees: &'a [&'a Stacks],
    pub table: HolderTable,
    parts: Parts<'a>,
    /// Unlike a call tree's stacks, each of these starts at its outermost box.
    paths: StackTable<PartId>,
    /// For each stack of the trees.
    routes: HashMap<StackId, Route>,
    /// For each path, whether its last box is left out to save room. Empty if none is.
    is_left_out: Vec<bool>,
    /// Whether any stack of a diff's earlier side stands on the later side's callers.
    pub has_renames: bool,
}

impl<'a> Outline<'a> {
    /// The trees share one call tree, and are of one profile or the two sides of a diff.
    pub fn new(trees: &'a [&'a Stacks]) -> Self {
        let (tree, table) = (&*trees[0].tree, HolderTable::new(trees));
        let mut router =
            Router::new(trees.iter().max_by_key(|stacks| stacks.total).unwrap_or(&trees[0]));
        let lines = lines::find(trees, &table, &mut router.parts);
        // A reversed graph starts from the lines.
        if !trees[0].reversed {
            router.find_insides(trees, &table);
        }
        let mut routes = HashMap::default();
        for (stacks, lines) in trees.iter().zip(lines) {
            for sample in &stacks.samples {
                routes.entry(sample.stack).or_insert_with(|| {
                    let holding = tree.holdings().of(sample.stack);
                    router.route(sample.stack, holding, lines.get(&holding).copied())
                });
            }
        }
        let (parts, paths) = (router.parts, router.paths.into_table());
        let mut outline =
            Self { trees, table, parts, paths, routes, is_left_out: vec![], has_renames: false };
        outline.follow_renames();
        outline
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts.list
    }

    /// The boxes of one of the trees' stacks, outermost first.
    pub fn boxes(&self, stack: StackId) -> Vec<PartId> {
        self.shown(self.routes[&stack])
    }

    fn shown(&self, route: Route) -> Vec<PartId> {
        let mut boxes: Vec<PartId> =
            self.steps(route).into_iter().map(|(_, shown)| shown).collect();
        boxes.dedup_by(|a, b| (*a, *b) == (PartId::LEFT_OUT, PartId::LEFT_OUT));
        boxes
    }

    /// Each box of the route, outermost first, and what is shown for it.
    fn steps(&self, Route { function, top }: Route) -> Vec<(PartId, PartId)> {
        let mut steps: Vec<_> = self.paths.frames(top).map(|part| (part, part)).collect();
        let mut path = function;
        while path != StackId::EMPTY {
            let part = self.paths.frame(path);
            let is_left_out = self.is_left_out.get(path.index()) == Some(&true);
            // A holder is never left out of its own stacks.
            steps.push((
                part,
                if is_left_out && path != function { PartId::LEFT_OUT } else { part },
            ));
            path = self.paths.callee(path);
        }
        steps.reverse();
        steps
    }
}
