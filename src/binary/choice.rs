//! Choosing among several builds that all fit a profile's addresses.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
    time::SystemTime,
};

use super::{object::Object, placing::Placement};

pub(super) struct Candidate<'a> {
    pub path: PathBuf,
    pub object: Rc<Object>,
    pub placement: Placement<'a>,
    /// Whether it is at the path that the profile gives, rather than one that the user gave.
    pub is_in_place: bool,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

impl Candidate<'_> {
    pub fn is_newer_than(&self, profile: Option<SystemTime>) -> bool {
        modified(&self.path).zip(profile).is_some_and(|(file, profile)| file > profile)
    }

    pub fn is_same_build(&self, other: &Self) -> bool {
        self.object.file.build_id.is_some()
            && self.object.file.build_id == other.object.file.build_id
    }

    /// Whether it has another function at some address.
    fn contradicts(&self, other: &Self) -> bool {
        self.placement.members.iter().zip(&other.placement.members).any(|(ours, theirs)| {
            let names =
                self.object.symbols.name_at(ours.1).zip(other.object.symbols.name_at(theirs.1));
            ours.0.is_nameless()
                && names.is_some_and(|(a, b)| crate::demangle(&a) != crate::demangle(&b))
        })
    }
}

/// The position of the one to use, or `None` if they disagree and nothing says which ran.
pub(super) fn choose(candidates: &[Candidate<'_>], profile: Option<SystemTime>) -> Option<usize> {
    // A file that has not changed since the run, and is where it ran, shows which build that was.
    let witness = candidates.iter().find(|candidate| {
        candidate.is_in_place
            && profile.is_some()
            && !candidate.is_newer_than(profile)
            && candidate.object.file.build_id.is_some()
    });
    let possible = || {
        (0..candidates.len()).filter(|&index| {
            witness.is_none_or(|witness| witness.is_same_build(&candidates[index]))
        })
    };
    let rank = |&index: &usize| {
        let candidate = &candidates[index];
        let is_older = !candidate.is_newer_than(profile);
        (
            candidate.object.debug.has_dwarf(),
            candidate.object.symbols.is_complete,
            !candidate.is_in_place,
            is_older,
            modified(&candidate.path),
        )
    };
    let best = possible().rev().max_by_key(rank)?;
    // What the user named overrules a file that may have been rebuilt in place.
    let is_rival = |other: &Candidate<'_>| {
        other.is_in_place == candidates[best].is_in_place && other.contradicts(&candidates[best])
    };
    (!possible().any(|index| is_rival(&candidates[index]))).then_some(best)
}
