//! Reducing the frames outside a holder to functions and libraries.
//!
//! ```text
//! _start; main; tokio::run; tokio::poll; walk; walk::{closure}; walk; load
//!         main; tokio;                   walk;                        load
//! ```
//!
//! Stacks share their inner parts, so this goes outwards, and takes each part once.

use super::parts::{PartId, Parts, Role, Step};
use crate::{
    attribute::{Owner, SiteId},
    profile::{StackId, StackInterner},
    transform::CallTree,
};

/// A stack with more boxes than this loses its outermost.
const MOST_BOXES: u16 = 200;
/// So many of a holder's nearest callers have boxes of their own, even in a library or without a symbol.
const NEAREST_CALLERS: u16 = 2;

/// What has been made of a stack's frames so far.
#[derive(Clone, Copy, Default)]
struct Walk {
    /// The part of the stack that ends with the holder's line.
    held: StackId,
    boxes: StackId,
    count: u16,
    run: Option<Run>,
}

/// The library frames since the latest box. The run is named for the library that has most of them.
#[derive(Clone, Copy)]
struct Run {
    library: PartId,
    /// How many more frames that library has than the others.
    lead: u32,
}

pub(super) struct Callers<'a> {
    tree: &'a CallTree,
    /// Whether libraries hold most, so that their functions are all that there is to show.
    shows_libraries: bool,
    boxes: StackInterner<PartId>,
    /// For each stack, its place in `walks`, or 0 until it is needed.
    places: Vec<u32>,
    walks: Vec<Walk>,
}

impl<'a> Callers<'a> {
    pub fn new(tree: &'a CallTree, shows_libraries: bool) -> Self {
        Self {
            tree,
            shows_libraries,
            boxes: StackInterner::default(),
            places: vec![0; tree.stacks.len()],
            walks: vec![Walk::default()],
        }
    }

    /// The stack's inner part, which ends with the holder's line, and a number for its callers' boxes.
    pub fn of(&mut self, stack: StackId, parts: &mut Parts<'_>) -> (StackId, StackId) {
        let (stacks, holdings) = (&self.tree.stacks, self.tree.holdings());
        let (line, mut inner, mut pending) = (holdings.of(stack).line, stack, vec![]);
        let goes_on = |stack| {
            stacks.callee(stack) != StackId::EMPTY && holdings.of(stacks.callee(stack)).line == line
        };
        while self.places[inner.index()] == 0 && goes_on(inner) {
            pending.push(inner);
            inner = stacks.callee(inner);
        }
        let mut walk = match self.places[inner.index()] {
            0 => Walk { held: inner, ..Walk::default() },
            place => self.walks[place as usize],
        };
        for outer in pending.into_iter().rev() {
            self.add(&mut walk, stacks.frame(outer), line, parts);
            self.places[outer.index()] = self.walks.len() as u32;
            self.walks.push(walk);
        }
        self.end_run(&mut walk);
        (walk.held, walk.boxes)
    }

    /// Outermost first.
    pub fn boxes(&self, number: StackId) -> impl Iterator<Item = PartId> {
        self.boxes.table.frames(number)
    }

    fn add(&mut self, walk: &mut Walk, site: SiteId, line: SiteId, parts: &mut Parts<'_>) {
        let (holder, is_near) =
            (self.tree.site(line).owner(), walk.count < NEAREST_CALLERS && walk.run.is_none());
        let names_library = holder == Owner::Library && (is_near || self.shows_libraries);
        let part = match parts.step(site) {
            Step::Nothing => return,
            Step::Nameless { .. } if self.tree.site(site).owner() > holder => return,
            Step::Box(part) => part,
            Step::Nameless { function, module } => {
                if is_near {
                    function
                } else {
                    module
                }
            }
            Step::InLibrary { function: Some(part), .. } if names_library => part,
            Step::InLibrary { library, .. }
                if names_library && (library.is_none() || self.tree.site(site).is_inlined) =>
            {
                return;
            }
            Step::InLibrary { library, .. } => {
                let run = walk
                    .run
                    .get_or_insert_with(|| Run { library: parts.some_library(site), lead: 0 });
                match library {
                    Some(library) if run.lead == 0 || library == run.library => {
                        *run = Run { library, lead: run.lead + 1 }
                    }
                    Some(_) => run.lead -= 1,
                    None => {}
                }
                return;
            }
        };
        self.end_run(walk);
        self.push(walk, part, parts);
    }

    fn end_run(&mut self, walk: &mut Walk) {
        if let Some(Run { library, .. }) = walk.run.take().filter(|_| walk.count < MOST_BOXES) {
            (walk.boxes, walk.count) = (self.boxes.intern(walk.boxes, library), walk.count + 1);
        }
    }

    /// A function that is there already has recurred. Only its outermost call keeps a box, and so
    /// do the other functions between its calls.
    fn push(&mut self, walk: &mut Walk, part: PartId, parts: &Parts<'_>) {
        let reach = if parts.can_recur(part) { walk.count } else { walk.count.min(1) };
        let inner_call = self.boxes(walk.boxes).take(reach.into()).position(|known| known == part);
        if let Some(since) = inner_call {
            let is_named = |part: &PartId| {
                parts.list[part.index()].role != Role::Library && parts.can_recur(*part)
            };
            let between: Vec<PartId> =
                self.boxes(walk.boxes).take(since).filter(is_named).collect();
            walk.boxes = (0..=since).fold(walk.boxes, |boxes, _| self.boxes.table.callee(boxes));
            walk.boxes = between
                .iter()
                .rev()
                .fold(walk.boxes, |boxes, &part| self.boxes.intern(boxes, part));
            walk.count -= (since + 1 - between.len()) as u16;
        }
        // A process's box says whose all above it is.
        if walk.count >= MOST_BOXES
            && part != PartId::LEFT_OUT
            && !self.tree.is_process(parts.list[part.index()].site)
        {
            return self.push(walk, PartId::LEFT_OUT, parts);
        }
        (walk.boxes, walk.count) = (self.boxes.intern(walk.boxes, part), walk.count + 1);
    }
}
