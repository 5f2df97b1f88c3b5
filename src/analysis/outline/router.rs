//! Putting a stack's boxes together: its callers, its holder, that one's line, and what lies above.

use foldhash::HashMap;

use super::{
    Route,
    callers::Callers,
    parts::{PartId, Parts},
};
use crate::{
    Stacks,
    analysis::holder_table::HolderTable,
    attribute::{Holding, Owner},
    profile::{FrameKind, StackId, StackInterner},
    transform::CallTree,
};

/// The holders with this share of a tree, in percent, show where in a library their bytes come from.
const LEAST_PERCENT_FOR_INSIDES: u64 = 10;

pub(super) struct Router<'a> {
    tree: &'a CallTree,
    pub parts: Parts<'a>,
    callers: Callers<'a>,
    pub paths: StackInterner<PartId>,
    /// By the number of the callers' boxes, and the holder's box.
    functions: HashMap<(StackId, Option<PartId>), StackId>,
    /// By the part of the stack that ends with the holder's line, and that line's box.
    tops: HashMap<(StackId, Option<PartId>), StackId>,
    /// By a holder's row, the functions deep in a library that most of its bytes come from.
    insides: HashMap<u32, Vec<PartId>>,
    /// Whether any frame is an event, a thread or a process.
    has_events: bool,
}

impl<'a> Router<'a> {
    pub fn new(stacks: &'a Stacks) -> Self {
        let (tree, holders) = (&*stacks.tree, &stacks.ranking().holders);
        let held_by = |owner| {
            holders
                .iter()
                .filter(|holder| holder.owner == owner)
                .map(|holder| holder.size)
                .sum::<u64>()
        };
        Self {
            tree,
            parts: Parts::new(tree),
            callers: Callers::new(tree, held_by(Owner::Library) > held_by(Owner::Program)),
            paths: StackInterner::default(),
            functions: HashMap::default(),
            tops: HashMap::default(),
            insides: HashMap::default(),
            has_events: tree
                .sites
                .iter()
                .any(|site| matches!(site.owner(), Owner::Event | Owner::Group)),
        }
    }

    pub fn find_insides(&mut self, trees: &[&Stacks], table: &HolderTable) {
        let mut largest = HashMap::<u32, (u64, &Stacks, usize)>::default();
        for (column, &stacks) in trees.iter().enumerate() {
            let least = stacks.total.div_ceil(100 / LEAST_PERCENT_FOR_INSIDES);
            let holders = stacks.ranking().holders.iter().take_while(|holder| holder.size >= least);
            for (rank, holder) in holders.enumerate() {
                let known = largest.entry(table.rows_of(column)[rank]).or_insert((0, stacks, rank));
                if holder.size > known.0 {
                    *known = (holder.size, stacks, rank);
                }
            }
        }
        let mut largest: Vec<_> = largest.into_iter().collect();
        largest.sort_unstable_by_key(|&(row, _)| row);
        for (row, (_, stacks, rank)) in largest {
            let boxes =
                stacks.deep_place(rank).into_iter().map(|step| self.parts.function(step.function));
            self.insides.insert(row, boxes.collect());
        }
    }

    pub fn route(&mut self, stack: StackId, holding: Holding, line: Option<PartId>) -> Route {
        let (held, callers) = self.callers.of(stack, &mut self.parts);
        // An event that holds is its own line.
        let has_box =
            line.is_none() || self.tree.site(holding.function).frame.kind == FrameKind::Code;
        let own = has_box.then(|| self.parts.function(holding.function));
        let function = *self.functions.entry((callers, own)).or_insert_with(|| {
            let mut boxes: Vec<PartId> = self.callers.boxes(callers).collect();
            if let Some(own) = own {
                let first =
                    if self.parts.can_recur(own) { 0 } else { boxes.len().saturating_sub(1) };
                let earlier = boxes[first..].iter().position(|&part| part == own);
                boxes.truncate(earlier.map_or(boxes.len(), |at| first + at));
            }
            boxes
                .into_iter()
                .chain(own)
                .fold(StackId::EMPTY, |path, part| self.paths.intern(path, part))
        });
        let top = self.tops.get(&(held, line)).copied().unwrap_or_else(|| self.top(held, line));
        Route { function, top }
    }

    fn top(&mut self, held: StackId, line: Option<PartId>) -> StackId {
        let holder = line.and_then(|line| self.parts.list[line.index()].holder);
        let inside =
            holder.and_then(|(row, _)| self.insides.get(&row)).map_or(&[][..], Vec::as_slice);
        let (mut boxes, mut awaited) = (Vec::from_iter(line), inside.iter().peekable());
        for site in self.tree.stacks.frames(held).skip(1) {
            if awaited.peek().is_none() && !self.has_events {
                break;
            }
            let is_event = matches!(self.tree.site(site).owner(), Owner::Event | Owner::Group);
            let is_awaited =
                |part: &&PartId| self.parts.list[part.index()].text == self.tree.function(site);
            match awaited.next_if(is_awaited) {
                Some(&part) => boxes.push(part),
                None if is_event => boxes.push(self.parts.function(site)),
                None => {}
            }
        }
        let top =
            boxes.into_iter().fold(StackId::EMPTY, |path, part| self.paths.intern(path, part));
        self.tops.insert((held, line), top);
        top
    }
}
