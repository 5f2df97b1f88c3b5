//! The stacks of some trees, while the stages of a transform work on them.

use std::{ops::Range, sync::Arc};

use foldhash::HashMap;

use super::site::{Site, SiteId, Symbol};
use crate::{
    Tree,
    profile::{FrameKind, LocationId, Marker, Tables},
    stack_table::{Sample, StackId, StackTable, merge_samples},
    symbol::Owner,
};

/// What one profile adds to a draft.
pub(super) struct Part {
    /// Those of one location are adjacent, innermost first.
    pub sites: Range<usize>,
    /// The file name of the executable, if it is known.
    pub program: Option<String>,
    /// What the executable is called as a module.
    pub module_name: String,
}

pub(super) struct Draft {
    /// The markers, and then the sites of each part.
    pub sites: Vec<Site>,
    pub parts: Vec<Part>,
    /// May hold stacks that no sample has any more.
    pub stacks: StackTable<SiteId>,
    /// For each tree. Equal stacks need not be merged.
    pub samples: Vec<Vec<Sample>>,
}

impl Draft {
    /// Every owner is still unknown.
    pub fn new(trees: &[Tree]) -> Self {
        let marker =
            |marker| Site::named(FrameKind::Marker(marker), Marker::name(marker), Owner::Unknown);
        let sites = Marker::ALL.map(marker).into();
        let mut draft =
            Self { sites, parts: vec![], stacks: StackTable::default(), samples: vec![] };
        let mut symbols = Symbols::default();
        for same_profile in trees.chunk_by(|a, b| a.about.id == b.about.id) {
            draft.add_profile(same_profile, &mut symbols);
        }
        draft
    }

    /// Spreads each location of the trees' stacks into its sites. Snapshots share most of their
    /// stacks, so this and every later stage handles each stack once.
    fn add_profile<'a>(&mut self, trees: &'a [Tree], symbols: &mut Symbols<'a>) {
        let latest = trees.iter().max_by_key(|tree| tree.tables.stacks().len());
        let Some(Tree { tables, about, .. }) = latest else { return };
        let samples = trees.iter().flat_map(|tree| &tree.content.samples);
        let is_used = tables.stacks().reach(samples.map(|sample| sample.stack));

        let first_site = self.sites.len();
        let mut sites_of: Vec<Option<Range<u32>>> = vec![None; tables.location_count()];
        for marker in Marker::ALL {
            sites_of[marker.location().0 as usize] =
                Some(SiteId::of(marker).0..SiteId::of(marker).0 + 1);
        }
        let new_ids = tables.stacks().scan(StackId::EMPTY, |callee, stack, location| {
            if !is_used[stack.index()] {
                return StackId::EMPTY;
            }
            let sites = sites_of[location.0 as usize]
                .get_or_insert_with(|| self.add_location(tables, location, symbols));
            sites.clone().fold(callee, |callee, site| self.stacks.push(callee, SiteId(site)))
        });
        for tree in trees {
            let moved =
                |sample: &Sample| Sample { stack: new_ids[sample.stack.index()], ..*sample };
            self.samples.push(tree.content.samples.iter().map(moved).collect());
        }
        self.parts.push(Part {
            sites: first_site..self.sites.len(),
            program: about.program().map(str::to_owned),
            module_name: about.subject(),
        });
    }

    fn add_location<'a>(
        &mut self,
        tables: &'a Tables,
        id: LocationId,
        symbols: &mut Symbols<'a>,
    ) -> Range<u32> {
        let (location, first) = (tables.location(id), self.sites.len() as u32);
        for (position, &frame) in location.frames.iter().enumerate() {
            let frame = tables.frame(frame);
            let module = location.module.as_ref().filter(|_| !frame.is_marked_inlined);
            let object =
                module.filter(|_| frame.symbol.is_empty()).map_or("", |module| &module.path);
            let symbol = symbols
                .entry((&frame.symbol, object, frame.kind == FrameKind::Code))
                .or_insert_with(|| Arc::new(Symbol::of(frame, object)));
            self.sites.push(Site {
                frame: frame.clone(),
                symbol: symbol.clone(),
                address: location.address,
                module: module.cloned(),
                is_inlined: position + 1 < location.frames.len(),
                owner: Owner::Unknown,
            });
        }
        first..self.sites.len() as u32
    }

    /// Builds every stack anew, from its innermost frame outwards. `step` takes what has been made
    /// of the frames so far, and the next; `finish` turns that into a sample's stack.
    pub fn rewrite<S: Copy>(
        &mut self,
        start: S,
        mut step: impl FnMut(&mut StackTable<SiteId>, S, SiteId, &[Site]) -> S,
        mut finish: impl FnMut(&mut StackTable<SiteId>, S) -> StackId,
    ) {
        let mut stacks = StackTable::default();
        let states =
            self.stacks.scan(start, |state, _, site| step(&mut stacks, state, site, &self.sites));
        let mut finished = vec![None; states.len()];
        for sample in self.samples.iter_mut().flatten() {
            let index = sample.stack.index();
            sample.stack =
                *finished[index].get_or_insert_with(|| finish(&mut stacks, states[index]));
        }
        self.stacks = stacks;
    }

    /// Drops a frame wherever `is_dropped` says so of the caller that follows it.
    pub fn drop_frames(&mut self, is_dropped: impl Fn(Call<'_>) -> bool) {
        let step = |stacks: &mut StackTable<SiteId>,
                    mut callee: StackId,
                    caller,
                    sites: &[Site]| {
            let (frame, inner) = (stacks.frame(callee), stacks.callee(callee));
            let is_innermost = inner == StackId::EMPTY;
            if callee != StackId::EMPTY && is_dropped(Call { caller, frame, is_innermost, sites }) {
                callee = inner;
            }
            stacks.push(callee, caller)
        };
        self.rewrite(StackId::EMPTY, step, |_, stack| stack);
    }

    /// Forgets the stacks that no sample has, and puts the rest, and the samples, in preorder.
    pub fn put_in_preorder(&mut self) {
        let used = self.samples.iter().flatten().map(|sample| sample.stack);
        let (stacks, new_ids) = self.stacks.in_preorder(used);
        self.stacks = stacks;
        for samples in &mut self.samples {
            samples.iter_mut().for_each(|sample| sample.stack = new_ids[sample.stack.index()]);
            merge_samples(samples);
        }
    }
}

/// A frame and its caller.
pub(super) struct Call<'a> {
    pub caller: SiteId,
    pub frame: SiteId,
    /// Whether nothing is left that the frame calls.
    pub is_innermost: bool,
    pub sites: &'a [Site],
}

/// By the symbol as it was read, the module where there is no symbol, and whether it is code.
type Symbols<'a> = HashMap<(&'a str, &'a str, bool), Arc<Symbol>>;
