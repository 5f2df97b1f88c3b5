//! Naming a profile's locations: grouping them by module, and reading each module's file once.

use std::{rc::Rc, sync::Arc};

use foldhash::HashMap;

use super::{
    addresses::{self, Wanted},
    finder::{Finder, Group, Placed},
    lookup, merge,
    outcomes::Outcomes,
    placing::Placement,
};
use crate::{
    attribute::is_runtime_object,
    profile::{About, Detail, FrameSource, Module, Named, Naming, SourceFrame, Tables},
};

pub(crate) fn name_locations(about: &About, tables: &Tables) -> Naming {
    let (groups, mut loose) = group(tables, &about.modules);
    let is_valgrinds = about.frame_source == FrameSource::Valgrind;
    if !is_valgrinds {
        loose.clear();
    }
    let mut naming = Naming { locations: vec![None; tables.location_count()], ..Naming::default() };
    for Group { module, inside } in &groups {
        let has_lines =
            !is_valgrinds && inside.iter().any(|wanted| wanted.outermost.line.is_some());
        naming
            .details
            .insert(module.identity(), if has_lines { Detail::Lines } else { Detail::None });
    }
    let mut finder = Finder::place_all(about, &groups, loose);
    look_up(&mut finder, tables, &mut naming);
    finder.judge_given();
    // Where its file is gone, a module still says whose the code is.
    for Group { module, inside } in &groups {
        for wanted in
            inside.iter().filter(|wanted| tables.location(wanted.location).module.is_none())
        {
            naming.locations[wanted.location.0 as usize].get_or_insert_with(|| Named {
                module: module.clone(),
                frames: tables.frames_at(wanted.location).cloned().collect(),
            });
        }
    }
    naming.warnings = finder.outcomes.warnings();
    naming
}

/// The groups, and the locations that are in none.
fn group<'a>(tables: &'a Tables, recorded: &[Module]) -> (Vec<Group<'a>>, Vec<Wanted<'a>>) {
    let (mut groups, mut loose, mut positions) = (vec![], vec![], HashMap::default());
    for wanted in addresses::list(tables) {
        let labelled = tables.location(wanted.location).module.as_deref();
        let Some(module) = Module::find(recorded, wanted.address).or(labelled) else {
            loose.push(wanted);
            continue;
        };
        let position = *positions.entry(std::ptr::from_ref(module)).or_insert_with(|| {
            groups.push(Group { module: Arc::new(module.clone()), inside: vec![] });
            groups.len() - 1
        });
        groups[position].inside.push(wanted);
    }
    (groups, loose)
}

fn look_up(finder: &mut Finder<'_>, tables: &Tables, naming: &mut Naming) {
    let placed = &mut finder.placed;
    // Dumps of several runs have one file at many addresses.
    placed.sort_by(|a, b| a.object.file.path.cmp(&b.object.file.path));
    for same in placed.chunk_by(|a, b| Rc::ptr_eq(&a.object, &b.object)) {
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
        let found: HashMap<u64, Vec<SourceFrame>> = addresses.into_iter().zip(frames).collect();
        for placed in same {
            name_members(&mut finder.outcomes, placed, &found, tables, naming);
        }
    }
}

fn name_members(
    outcomes: &mut Outcomes,
    placed: &Placed<'_>,
    found: &HashMap<u64, Vec<SourceFrame>>,
    tables: &Tables,
    naming: &mut Naming,
) {
    let Placed { object, module, placement: Placement { members, is_proven } } = placed;
    let given =
        |wanted: &Wanted<'_>| -> Vec<&SourceFrame> { tables.frames_at(wanted.location).collect() };
    let is_edited = !is_proven
        && members
            .iter()
            .any(|(wanted, address)| merge::contradicts(&given(wanted), &found[address]));
    let mut detail = match found.values().flatten().any(|frame| frame.line.is_some()) {
        true => Detail::Lines,
        false if object.symbols.is_complete => Detail::Symbols,
        false => Detail::Functions,
    };
    for (wanted, address) in members {
        let given = given(wanted);
        let frames =
            merge::merge(&given, found[address].clone(), !is_edited).unwrap_or_else(|| {
                detail = if is_edited { Detail::Mixed } else { detail };
                given.into_iter().cloned().collect()
            });
        naming.locations[wanted.location.0 as usize] =
            Some(Named { module: module.clone(), frames: frames.into() });
    }
    naming.details.insert(module.identity(), detail);
    let path = object.file.path.display().to_string();
    if is_edited {
        outcomes.edited.insert(path);
    } else if !is_proven && !is_runtime_object(module.name()) {
        outcomes.unproven.insert(path);
    }
}
