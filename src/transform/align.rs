//! Making two profiles spell one frame alike, so that a diff can match them.

use std::{borrow::Cow, sync::Arc};

use foldhash::{HashMap, HashSet};

use super::draft::{Draft, Part};
use crate::{
    attribute::Symbol,
    profile::{FrameKind, Module},
    symbol::ShortName,
    text::{without_build_hash, without_jeprof_suffix},
};

/// Takes out of the functions' names what differs from one build to the next. `has_folded` if
/// either profile is folded stacks, which cannot hold a semicolon.
pub(super) fn align_names(draft: &mut Draft, has_folded: bool) {
    let mut aligned: HashMap<Box<str>, Arc<Symbol>> = HashMap::default();
    for site in draft.sites.iter_mut().filter(|site| site.frame.kind == FrameKind::Code) {
        let old = &*site.symbol.name;
        let mut name = match old.starts_with('[') {
            true => without_build_hash(old),
            false => Cow::Borrowed(without_jeprof_suffix(old)),
        };
        if has_folded && name.contains(';') {
            name = name.replace(';', ":").into();
        }
        if name != old {
            let symbol = aligned.entry(name.into()).or_insert_with_key(|name| {
                Arc::new(Symbol::new(name.clone(), ShortName::in_file(name, &site.frame.file)))
            });
            site.frame.symbol = without_jeprof_suffix(&site.frame.symbol).into();
            site.symbol = symbol.clone();
        }
    }
}

/// An offset stands for other code in another build, so there the module is all that can be matched.
pub(super) fn align_offsets(draft: &mut Draft) {
    let [before, after] = draft.parts.as_slice() else { return };
    let modules_of = |part: &Part| -> HashMap<String, Arc<Module>> {
        let modules = draft.sites[part.sites.clone()].iter().filter_map(|site| site.module.clone());
        modules
            .collect::<HashSet<_>>()
            .into_iter()
            .map(|module| (module.identity(), module))
            .collect()
    };
    let (mut rebuilt, later) = (modules_of(before), modules_of(after));
    rebuilt.retain(|identity, module| {
        later
            .get(identity)
            .is_some_and(|other| !module.is_same_build(other) || module.name() != other.name())
    });
    let mut symbols: HashMap<String, Arc<Symbol>> = HashMap::default();
    for site in draft.sites.iter_mut().filter(|site| site.frame.offset.is_some()) {
        let Some(identity) = site.module.as_ref().map(|module| module.identity()) else { continue };
        if rebuilt.contains_key(&identity) {
            site.frame.offset = None;
            let of_module = |identity: &String| {
                Arc::new(Symbol::of(&site.frame, &without_build_hash(later[identity].name())))
            };
            site.symbol = symbols.entry(identity).or_insert_with_key(of_module).clone();
        }
    }
}

/// Spells each source file as the end of its path that the two profiles agree on. That may be only
/// its name, when one was recorded without `--fullpath-after=`.
pub(super) fn align_paths(draft: &mut Draft) {
    let [before, after] = draft.parts.as_slice() else { return };
    let files_of = |part: &Part| -> HashSet<&str> {
        draft.sites[part.sites.clone()].iter().map(|site| &*site.frame.file).collect()
    };
    let files = [files_of(before), files_of(after)];
    let all_ends: [HashSet<&str>; 2] =
        files.each_ref().map(|files| files.iter().flat_map(|file| ends(file)).collect());
    // Valgrind can spell one file both ways in one profile, so a bare name stands for them all.
    let only_one_side: HashSet<&str> = files[0].symmetric_difference(&files[1]).copied().collect();
    let is_file = |end: &str| files.iter().any(|files| files.contains(end));
    let mut spellings = HashMap::default();
    for (side, files) in files.iter().enumerate() {
        for &file in files {
            let stands_for_it = |end: &&str| {
                is_file(end) && (only_one_side.contains(end) || only_one_side.contains(file))
            };
            let shorter = ends(file).skip(1).filter(stands_for_it).last();
            let end = shorter.or_else(|| ends(file).find(|end| all_ends[1 - side].contains(end)));
            if let Some(end) = end.filter(|&end| end != file) {
                spellings.insert(file.into(), end.into());
            }
        }
    }
    draft.spellings = spellings;
}

/// `a/b/c`, `b/c` and `c`.
fn ends(path: &str) -> impl Iterator<Item = &str> {
    const MOST_FOLDERS: usize = 32;
    let skipped = path.matches('/').count().saturating_sub(MOST_FOLDERS);
    let shorter = path.match_indices('/').skip(skipped).map(|(at, _)| &path[at + 1..]);
    [path].into_iter().chain(shorter).filter(|end| !end.is_empty())
}
