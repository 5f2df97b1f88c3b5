//! Telling apart the libraries that were loaded at one address, each after another was unloaded.
//!
//! Massif names an address after whatever is there at the end. But a return address follows a call,
//! and seldom does so in two libraries.

use std::{path::Path, sync::Arc};

use foldhash::HashMap;

use super::{lookup, outcomes::Outcomes, placing::linked_address, search::Search, stage::detail};
use crate::{
    naming::{Found, Wanted},
    profile::{Module, Sources},
};

/// An address that fits several of the modules is left out.
pub(crate) fn look_up_overlapped<'a>(
    modules: &[Module],
    all: &[Wanted<'a>],
    sources: &Sources,
) -> Vec<Found<'a>> {
    let (search, mut outcomes) = (Search::new(sources), Outcomes::default());
    let (mut fitting, mut fits) = (vec![], HashMap::<_, usize>::default());
    for module in modules {
        let object = search.object(Path::new(&*module.path), &mut outcomes).ok();
        let object = object.filter(|object| object.file.build_id == module.build_id);
        let mut members = vec![];
        for &wanted in all.iter().filter(|wanted| module.holds(wanted.address)) {
            let linked = object.as_ref().and_then(|object| {
                linked_address(&object.file, module, wanted.address)
                    .filter(|&address| object.file.ends_call(address))
            });
            // Any address may be that of a file that is gone.
            *fits.entry(wanted.location).or_default() +=
                usize::from(linked.is_some() || object.is_none());
            members.extend(linked.map(|linked| (wanted, linked)));
        }
        fitting.extend(object.map(|object| (module, object, members)));
    }
    let mut found = vec![];
    for (module, object, mut members) in fitting {
        members.retain(|(wanted, _)| fits[&wanted.location] == 1);
        members.sort_by_key(|&(_, linked)| linked);
        let (members, addresses): (Vec<Wanted<'a>>, Vec<u64>) = members.into_iter().unzip();
        let frames =
            lookup::frames(&object, &addresses, object.debug.has_dwarf(), &search, &mut outcomes);
        found.push(Found {
            module: Arc::new(module.clone()),
            detail: detail(&object, &frames),
            members: members.into_iter().zip(frames).collect(),
            is_edited: false,
        });
    }
    found
}
