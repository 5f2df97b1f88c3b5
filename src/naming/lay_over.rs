//! From what each module's file said, to the frames of each location.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    addresses::Wanted,
    groups::{Group, Groups},
    merge::merge,
};
use crate::profile::{About, Detail, FrameSource, Module, Named, Naming, SourceFrame, Tables};

/// What one module's file says of the locations in it.
pub(crate) struct Found<'a> {
    pub module: Arc<Module>,
    pub detail: Detail,
    /// Each with its frames, innermost first. It has none if not even its function is known.
    pub members: Vec<(Wanted<'a>, Vec<SourceFrame>)>,
    /// Whether the file has other line numbers than the profile, as a build from edited source has.
    pub is_edited: bool,
}

/// What a file says now counts for more than what was stored, since it may have gained debug information.
pub(crate) fn lay_over(
    about: &About,
    tables: &Tables,
    groups: &Groups<'_>,
    from_files: Vec<Found<'_>>,
) -> Naming {
    let mut naming = Naming { locations: vec![None; tables.location_count()], ..Naming::default() };
    for Group { module, inside } in &groups.known {
        let has_lines = about.frame_source != FrameSource::Valgrind
            && inside.iter().any(|wanted| wanted.outermost.line.is_some());
        naming
            .details
            .insert(module.identity(), if has_lines { Detail::Lines } else { Detail::None });
    }
    for found in stored(about, groups).into_iter().chain(from_files) {
        let trusts_profile = !about.overlapped.contains(&found.module.path);
        add(found, trusts_profile, tables, &mut naming);
    }
    // Where its file is gone, a module still says whose the code is.
    for Group { module, inside } in &groups.known {
        for wanted in
            inside.iter().filter(|wanted| tables.location(wanted.location).module.is_none())
        {
            naming.locations[wanted.location.0 as usize].get_or_insert_with(|| Named {
                module: module.clone(),
                frames: tables.frames_at(wanted.location).cloned().collect(),
            });
        }
    }
    naming
}

fn stored<'a>(about: &About, groups: &Groups<'a>) -> Vec<Found<'a>> {
    let mut all = HashMap::<(usize, Option<&Module>), Found<'a>>::default();
    for &wanted in groups.all() {
        let Some((file, frames)) = about.stored.frames.get(&wanted.address) else { continue };
        let (unmapped, detail) = &about.stored.files[*file];
        let mapped = Module::find(&about.modules, wanted.address);
        let found = all.entry((*file, mapped)).or_insert_with(|| Found {
            module: Arc::new(mapped.unwrap_or(unmapped).clone()),
            detail: *detail,
            members: vec![],
            is_edited: false,
        });
        found.members.push((wanted, frames.clone()));
    }
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort_by_key(|&((file, _), _)| file);
    all.into_iter().map(|(_, found)| found).collect()
}

fn add(found: Found<'_>, trusts_profile: bool, tables: &Tables, naming: &mut Naming) {
    let Found { module, mut detail, members, is_edited } = found;
    for (wanted, frames) in members {
        let given: Vec<&SourceFrame> = tables.frames_at(wanted.location).collect();
        let merged = match trusts_profile || frames.is_empty() {
            true => merge(&given, frames, !is_edited),
            false => Some(frames),
        };
        let frames = merged.unwrap_or_else(|| {
            detail = if is_edited { Detail::Mixed } else { detail };
            given.into_iter().cloned().collect()
        });
        naming.locations[wanted.location.0 as usize] =
            Some(Named { module: module.clone(), frames: frames.into() });
    }
    naming.details.insert(module.identity(), detail);
}
