//! Starting a draft: spreading each location of some trees into its call sites.

use std::{ops::Range, sync::Arc};

use foldhash::HashMap;

use super::draft::{Draft, Part};
use crate::{
    Tree,
    attribute::{Owner, Program, Reference, Site, SiteId, Symbol, is_allocator},
    load::Role,
    parallel,
    profile::{FrameKind, LocationId, Marker, Sample, SourceFrame, StackId, StackTable, Tables},
    symbol::is_go_file,
};

/// By the symbol as it was read, the module and offset where there is none, and whether it is code.
type Symbols<'a> = HashMap<(&'a str, &'a str, Option<u64>, bool), Arc<Symbol>>;

/// For each location, its sites if it has any yet.
type SitesOf = Vec<Option<Range<u32>>>;

/// Fewer stacks are not worth a second thread.
const SHARED_STACKS: usize = 20_000;

impl Draft {
    /// Every owner is still unknown.
    pub fn new(trees: &[Tree]) -> Self {
        let marker =
            |marker| Site::named(FrameKind::Marker(marker), Marker::name(marker), Owner::Unknown);
        let sites = Marker::ALL.map(marker).into();
        let mut draft = Self {
            sites,
            parts: vec![],
            stacks: StackTable::default(),
            samples: vec![],
            is_diff: false,
            spellings: HashMap::default(),
        };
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
        let Some(latest @ Tree { tables, about, code, .. }) = latest else { return };
        let samples = trees.iter().flat_map(|tree| &tree.content.samples);
        let is_used = tables.stacks().reach(samples.map(|sample| sample.stack));

        let first_site = self.sites.len();
        // Growing would hash every symbol again.
        symbols.reserve(tables.location_count());
        let mut sites_of: SitesOf = vec![None; tables.location_count()];
        for marker in Marker::ALL {
            sites_of[marker.location().0 as usize] =
                Some(SiteId::of(marker).0..SiteId::of(marker).0 + 1);
        }
        let locations = self.add_locations(latest, &is_used, &mut sites_of, symbols);
        let sites = first_site..self.sites.len();

        let peak = match trees {
            _ if code.program.get().is_some() => None,
            [only] if only.role == Role::Peak => None,
            _ => {
                let samples = code.peak.as_deref().unwrap_or(&trees[0].content.samples);
                let in_peak = tables.stacks().reach(samples.iter().map(|sample| sample.stack));
                Some((self.add_locations(latest, &in_peak, &mut sites_of, symbols), in_peak))
            }
        };
        let (locations, in_peak) = peak.as_ref().map_or((&locations, &is_used), |(a, b)| (a, b));
        let (new_ids, program) = parallel::both(
            tables.stacks().len() >= SHARED_STACKS,
            || spread_stacks(latest, &is_used, &sites_of, &self.sites, &mut self.stacks),
            || {
                let learn = || {
                    let reference = reference(tables, locations, in_peak, &sites_of, &self.sites);
                    Arc::new(Program::learn(about, &reference))
                };
                code.program.get_or_init(learn).clone()
            },
        );
        for tree in trees {
            let moved = |sample: &Sample| match new_ids[sample.stack.index()] {
                // Every frame was the allocator's.
                StackId::EMPTY => Sample {
                    stack: self.stacks.push(StackId::EMPTY, SiteId::of(Marker::NoStack)),
                    ..*sample
                },
                stack => Sample { stack, ..*sample },
            };
            self.samples.push(tree.content.samples.iter().map(moved).collect());
        }
        // Those that only the peak has are no part of the result.
        self.sites.truncate(sites.end);
        self.parts.push(Part { sites, program, module_name: about.subject() });
    }

    /// Gives sites to the locations of the stacks that `is_used` marks, and lists those locations.
    fn add_locations<'a>(
        &mut self,
        tree: &'a Tree,
        is_used: &[bool],
        sites_of: &mut SitesOf,
        symbols: &mut Symbols<'a>,
    ) -> Vec<LocationId> {
        let (mut locations, mut is_listed) = (vec![], vec![false; sites_of.len()]);
        for (stack, _, location) in tree.tables.stacks().iter() {
            let index = location.0 as usize;
            if is_used[stack.index()] && !std::mem::replace(&mut is_listed[index], true) {
                sites_of[index].get_or_insert_with(|| self.add_location(tree, location, symbols));
                locations.push(location);
            }
        }
        locations
    }

    fn add_location<'a>(
        &mut self,
        tree: &'a Tree,
        id: LocationId,
        symbols: &mut Symbols<'a>,
    ) -> Range<u32> {
        let (location, first) = (tree.tables.location(id), self.sites.len() as u32);
        let (frames, module): (Vec<&SourceFrame>, _) =
            match tree.code.naming.as_ref().and_then(|naming| naming.get(id)) {
                Some(named) => (named.frames.iter().collect(), Some(&named.module)),
                None => (tree.tables.frames_at(id).collect(), location.module.as_ref()),
            };
        for (position, &frame) in frames.iter().enumerate() {
            let module = module.filter(|_| !frame.is_marked_inlined);
            let object =
                module.filter(|_| frame.symbol.is_empty()).map_or("", |module| &module.path);
            let symbol = symbols
                .entry((&frame.symbol, object, frame.offset, frame.kind == FrameKind::Code))
                .or_insert_with(|| Arc::new(Symbol::of(frame, object)));
            // Only its file shows that a name is Go's, and the name may have come first without one.
            if !symbol.short.is_go && !frame.symbol.is_empty() && is_go_file(&frame.file) {
                *symbol = Arc::new(Symbol::of(frame, object));
            }
            let mut site = Site {
                address: location.address,
                module: module.cloned(),
                is_inlined: position + 1 < frames.len(),
                ..Site::new(frame.clone(), symbol.clone())
            };
            site.is_allocator = tree.about.has_allocator_frames && is_allocator(&site.evidence());
            self.sites.push(site);
        }
        first..self.sites.len() as u32
    }
}

/// Adds the stacks that `is_used` marks to `stacks`, as sites, and gives the id of each there.
fn spread_stacks(
    tree: &Tree,
    is_used: &[bool],
    sites_of: &SitesOf,
    all_sites: &[Site],
    stacks: &mut StackTable<SiteId>,
) -> Vec<StackId> {
    let Tree { tables, about, .. } = tree;
    let has_allocator = about.has_allocator_frames;
    stacks.make_room(tables.stacks().len() + Marker::ALL.len());

    let mut call = |callee, site: u32| {
        if has_allocator && all_sites[site as usize].is_allocator {
            StackId::EMPTY
        } else {
            stacks.push(callee, SiteId(site))
        }
    };
    tables.stacks().scan(StackId::EMPTY, |callee, stack, location| {
        match &sites_of[location.0 as usize] {
            Some(sites) if is_used[stack.index()] => sites.clone().fold(callee, &mut call),
            _ => StackId::EMPTY,
        }
    })
}

/// The stacks that `is_used` marks, which have these locations, as evidence of whose code is whose.
fn reference<'a>(
    tables: &'a Tables,
    locations: &[LocationId],
    is_used: &'a [bool],
    sites_of: &SitesOf,
    sites: &'a [Site],
) -> Reference<'a> {
    let (mut frames, mut frames_of) = (vec![], vec![0..0; tables.location_count()]);
    for location in locations {
        let (index, first) = (location.0 as usize, frames.len());
        let own_sites = sites_of[index].clone().unwrap_or_default();
        frames.extend(own_sites.map(|site| sites[site as usize].evidence()));
        frames_of[index] = first..frames.len();
    }
    Reference { frames, stacks: tables.stacks(), is_used, frames_of }
}
