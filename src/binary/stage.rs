//! Reading each module's file once, for all the locations that are in it.

use std::rc::Rc;

use foldhash::HashMap;

use super::{
    finder::{Finder, Placed},
    lookup,
    object::Object,
    outcomes::Outcomes,
    placing::Placement,
};
use crate::{
    attribute::is_runtime_object,
    message::Warnings,
    naming::{Found, Groups, Wanted, contradicts},
    profile::{About, Detail, SourceFrame, Tables},
};

pub(crate) fn look_up<'a>(
    about: &'a About,
    tables: &Tables,
    groups: &Groups<'a>,
) -> (Vec<Found<'a>>, Warnings) {
    let mut finder = Finder::place_all(about, &groups.known, groups.loose.clone());
    let mut all = vec![];
    // Dumps of several runs have one file at many addresses.
    finder.placed.sort_by(|a, b| a.object.file.path.cmp(&b.object.file.path));
    for same in finder.placed.chunk_by(|a, b| Rc::ptr_eq(&a.object, &b.object)) {
        let (object, name) = (&same[0].object, same[0].module.name());
        let members = same.iter().flat_map(|placed| &placed.placement.members);
        let mut addresses: Vec<u64> = members.map(|&(_, address)| address).collect();
        addresses.sort_unstable();
        addresses.dedup();
        // The C library's DWARF takes longer to unpack than all the rest, for lines that nobody needs.
        let reads_dwarf =
            object.debug.has_dwarf() && (!is_runtime_object(name) || finder.search.is_given(name));
        let frames =
            lookup::frames(object, &addresses, reads_dwarf, &finder.search, &mut finder.outcomes);
        let detail = detail(object, &frames);
        let frames: HashMap<u64, Vec<SourceFrame>> = addresses.into_iter().zip(frames).collect();
        for placed in same {
            all.push(found(placed, &frames, detail, tables, &mut finder.outcomes));
        }
    }
    finder.judge_given();
    (all, finder.outcomes.warnings())
}

pub(super) fn detail(object: &Object, frames: &[Vec<SourceFrame>]) -> Detail {
    match frames.iter().flatten().any(|frame| frame.line.is_some()) {
        true => Detail::Lines,
        false if object.symbols.is_complete => Detail::Symbols,
        false => Detail::Functions,
    }
}

fn found<'a>(
    placed: &Placed<'a>,
    frames: &HashMap<u64, Vec<SourceFrame>>,
    detail: Detail,
    tables: &Tables,
    outcomes: &mut Outcomes,
) -> Found<'a> {
    let Placed { object, module, placement: Placement { members, is_proven } } = placed;
    let members: Vec<_> =
        members.iter().map(|(wanted, address)| (*wanted, frames[address].clone())).collect();
    let given =
        |wanted: &Wanted<'_>| -> Vec<&SourceFrame> { tables.frames_at(wanted.location).collect() };
    let is_edited =
        !is_proven && members.iter().any(|(wanted, frames)| contradicts(&given(wanted), frames));
    let path = object.file.path.display().to_string();
    if is_edited {
        outcomes.edited.insert(path);
    } else if !is_proven && !is_runtime_object(module.name()) {
        outcomes.unproven.insert(path);
    }
    Found { module: module.clone(), detail, members, is_edited }
}
