//! Starting a draft: spreading each location of some trees into its call sites.

use std::{ops::Range, sync::Arc};

use foldhash::HashMap;

use super::{
    draft::{Draft, Part},
    site::{Site, SiteId, Symbol},
};
use crate::{
    Tree,
    profile::{FrameKind, LocationId, Marker, Role, Tables},
    stack_table::{Sample, StackId, StackTable},
    symbol::{Owner, Program, Reference},
};

/// By the symbol as it was read, the module where there is no symbol, and whether it is code.
type Symbols<'a> = HashMap<(&'a str, &'a str, bool), Arc<Symbol>>;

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
        let sites = first_site..self.sites.len();

        let is_used = match trees {
            [only] if only.role == Role::Peak => is_used,
            _ => {
                let reference = trees[0].reference.as_deref().unwrap_or(&trees[0].content.samples);
                tables.stacks().reach(reference.iter().map(|sample| sample.stack))
            }
        };
        let program = self.learn_program(&about.command, tables, &is_used, sites_of, symbols);
        // Those that only the peak has are no part of the result.
        self.sites.truncate(sites.end);
        self.parts.push(Part { sites, program, module_name: about.subject() });
    }

    /// Learns from the stacks that `is_used` marks. `sites_of` has the sites of each location so far.
    fn learn_program<'a>(
        &mut self,
        command: &str,
        tables: &'a Tables,
        is_used: &[bool],
        mut sites_of: Vec<Option<Range<u32>>>,
        symbols: &mut Symbols<'a>,
    ) -> Program {
        let mut locations = vec![];
        let mut frames_of = vec![0..0; tables.location_count()];
        let mut count = 0;
        for (_, _, location) in tables.stacks().iter().filter(|(stack, ..)| is_used[stack.index()])
        {
            let index = location.0 as usize;
            if frames_of[index].is_empty() {
                let sites = sites_of[index]
                    .get_or_insert_with(|| self.add_location(tables, location, symbols));
                frames_of[index] = count..count + sites.len();
                count += sites.len();
                locations.push(sites.clone());
            }
        }
        let frames = locations
            .into_iter()
            .flatten()
            .map(|site| self.sites[site as usize].evidence())
            .collect();
        let reference = Reference { frames, stacks: tables.stacks(), is_used, frames_of };
        Program::learn(command, &reference)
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
                address: location.address,
                module: module.cloned(),
                is_inlined: position + 1 < location.frames.len(),
                ..Site::new(frame.clone(), symbol.clone())
            });
        }
        first..self.sites.len() as u32
    }
}
