//! Settling whose code each site is, and which are allocator wrappers.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    draft::Draft,
    patterns::{Matches, Purpose},
    site::{Site, SiteId, Symbol},
};
use crate::{
    profile::{FrameKind, SourceFrame},
    symbol::{Evidence, Owner, Wrapping, functions_of_closures},
};

pub(super) fn settle(draft: &mut Draft, matches: &Matches) {
    for part in &draft.parts {
        let sites = &mut draft.sites[part.sites.clone()];
        let has = |offset: usize, purpose| {
            matches.has(SiteId((part.sites.start + offset) as u32), purpose)
        };
        let frames: Vec<_> = sites.iter().map(Site::evidence).collect();
        let given = |offset: usize| match frames[offset].kind {
            FrameKind::Code if has(offset, Purpose::Own) => Some(Owner::Program),
            FrameKind::Code if has(offset, Purpose::Library) => Some(Owner::Library),
            _ => None,
        };
        let owners = part.program.owners(&frames, given);
        let is_guessed: Vec<bool> = (0..frames.len())
            .map(|offset| {
                given(offset).is_none() && part.program.is_guessed(&frames[offset], owners[offset])
            })
            .collect();
        for (offset, site) in sites.iter_mut().enumerate() {
            (site.owner, site.is_owner_guessed) = (owners[offset], is_guessed[offset]);
            if site.frame.kind == FrameKind::Code && has(offset, Purpose::AllocFn) {
                site.wrapping = Wrapping::Always;
            } else if site.frame.kind == FrameKind::Code && !site.frame.symbol.is_empty() {
                site.wrapping = part.program.wrapping(&site.symbol.short);
            }
        }
    }
}

/// An inlined closure has no name, but the code that calls it has its type among its arguments.
pub(super) fn find_closures(draft: &mut Draft) {
    for part in &draft.parts {
        let mut functions: HashMap<String, Option<SiteId>> = HashMap::default();
        for index in part.sites.clone() {
            let (symbol, address) = (draft.sites[index].symbol.clone(), draft.sites[index].address);
            let mut own = functions_of_closures(&symbol.name).filter_map(|name| {
                *functions.entry(name.to_owned()).or_insert_with(|| {
                    let frame = SourceFrame::named(FrameKind::Code, name);
                    let site = Site::new(frame.clone(), Arc::new(Symbol::of(&frame, "")));
                    let is_own = name == "main"
                        || part.program.owner(&Evidence { address, ..site.evidence() }, &[])
                            == Owner::Program;
                    (is_own && site.symbol.short.function_name().is_some()).then(|| {
                        draft.sites.push(Site { owner: Owner::Program, ..site });
                        SiteId(draft.sites.len() as u32 - 1)
                    })
                })
            });
            let first = own.next();
            let others: Vec<SiteId> = own.collect();
            let short = |site: SiteId| &draft.sites[site.index()].symbol.short;
            let only = first.filter(|&first| {
                others.iter().all(|&other| short(other).is_same_function(short(first)))
            });
            draft.sites[index].closure_of = only;
        }
        let mut around = None;
        for site in draft.sites[part.sites.clone()].iter_mut().rev() {
            let is_named = site.symbol.short.function_name().is_some();
            around =
                around.filter(|_| site.is_inlined && !(is_named && site.owner == Owner::Program));
            site.stands_in = around.filter(|_| !is_named);
            around = site.closure_of.or(around);
        }
    }
}
