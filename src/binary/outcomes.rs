//! What became of each file, and the words for that.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
};

use crate::{
    Warning,
    message::{Advice, Warnings, advice::binaries},
    text::listed,
};

/// Why a file cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flaw {
    Absent,
    Unreadable,
    NotRegular,
    Script,
    NotElf,
    OtherMachine,
    Corrupt,
    TooLarge,
    Overpacked,
    EmptyFolder,
    NotLinked,
    NoCode,
    TooFew,
    Misfit,
    OtherBuildId,
    /// It fits, but so does a likelier build.
    Outdone,
    /// It fits, but so does a build with other names.
    Rivalled,
}

impl From<io::Error> for Flaw {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
        match error.kind() {
            NotFound | NotADirectory | InvalidFilename | InvalidInput => Self::Absent,
            _ => Self::Unreadable,
        }
    }
}

impl Flaw {
    fn advice(self) -> Option<Advice> {
        match self {
            Self::NoCode => Some(binaries::WITH_ITS_CODE),
            Self::Misfit | Self::OtherBuildId => Some(binaries::THE_BUILD_THAT_RAN),
            _ => None,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Absent => "it is not there",
            Self::Unreadable => "it cannot be opened; check its permissions",
            Self::NotRegular => "it is not a regular file",
            Self::Script | Self::NotElf => "it is not an ELF file",
            Self::OtherMachine => "it is for neither x86-64 nor arm64",
            Self::Corrupt => "it is cut short or corrupt; get another copy",
            Self::TooLarge => "it is past the limit of 2 GiB to read from one file",
            Self::Overpacked => {
                "a section of it unpacks to over 128 MiB and over 100 times its size, which is past the limit"
            }
            Self::NoCode => {
                "it has only debug information, and belongs to no executable or library that fits"
            }
            Self::EmptyFolder => "no file in it fits the profile",
            Self::NotLinked => "it is neither an executable nor a library",
            Self::Outdone => {
                "it fits the addresses, but so does another build, which is likelier to have run"
            }
            Self::Rivalled => {
                "it fits the addresses, but so does a build with other functions there; pass only the one that ran"
            }
            Self::TooFew => {
                "the profile has too few addresses in it to show that it is the file that ran; `heapflame record` keeps build ids, which need none"
            }
            Self::Misfit => "the profile's addresses do not match its code, as after a rebuild",
            Self::OtherBuildId => "its build id does not match, so it is from another build",
        }
    }
}

#[derive(Default)]
pub(super) struct Outcomes {
    /// Each with the most telling of its flaws.
    rejected: BTreeMap<PathBuf, Flaw>,
    pub used: BTreeSet<PathBuf>,
    /// The files that only addresses vouch for.
    pub unproven: BTreeSet<String>,
    /// Files that fit the addresses, but whose lines are not the profile's.
    pub edited: BTreeSet<String>,
    /// Unproven files that were changed after the profile was written.
    pub newer: BTreeSet<String>,
    /// Files whose DWARF could not all be read.
    pub partly_read: BTreeMap<String, Flaw>,
    /// The `.dwo` and `dwz` files that DWARF refers to, and that were not found.
    pub missing_parts: BTreeSet<String>,
    /// Modules that have only addresses, and no file.
    pub unnamed: BTreeSet<String>,
}

impl Outcomes {
    pub fn reject(&mut self, path: &Path, flaw: Flaw) {
        if flaw != Flaw::Absent {
            let known = self.rejected.entry(path.to_owned()).or_insert(flaw);
            *known = flaw.max(*known);
        }
    }

    pub fn rejects_any_in(&self, folder: &Path) -> bool {
        self.rejected.keys().any(|path| path.starts_with(folder))
    }

    pub fn warnings(&self) -> Warnings {
        let mut warnings = Warnings::default();
        let mut by_flaw: BTreeMap<Flaw, Vec<String>> = BTreeMap::new();
        for (path, &flaw) in self.rejected.iter().filter(|(path, _)| !self.used.contains(*path)) {
            by_flaw.entry(flaw).or_default().push(path.display().to_string());
        }
        for (flaw, paths) in by_flaw {
            let each = if paths.len() > 1 { "for each, " } else { "" };
            let message =
                format!("rejected {} as a source of names: {each}{}", listed(&paths), flaw.words());
            warnings.push(Warning::caution(flaw.words(), message).advise(flaw.advice()));
        }
        for (path, flaw) in &self.partly_read {
            let message = format!(
                "not all of the debug information in {path} could be read: {}",
                flaw.words()
            );
            warnings.push(Warning::caution("dwarf", message));
        }
        if !self.missing_parts.is_empty() {
            let message = format!(
                "debug information is split off into {}, which cannot be found, so inlined functions may be missing",
                listed(&self.missing_parts)
            );
            warnings.push(Warning::caution("split", message).advise(binaries::THE_FOLDER));
        }
        if !self.edited.is_empty() {
            let message = format!(
                "{} fits the addresses but has other line numbers, so it is a slightly different build: its names are used, and only the profile's lines",
                listed(&self.edited)
            );
            warnings.push(Warning::caution("edited", message));
        }
        let (newer, unproven): (Vec<&String>, Vec<&String>) =
            self.unproven.difference(&self.edited).partition(|path| self.newer.contains(*path));
        if !newer.is_empty() {
            let message = format!(
                "names are from {}, matched by addresses alone, and newer than the profile: if it was rebuilt since, they may be wrong",
                listed(&newer)
            );
            warnings.push(Warning::caution("newer", message));
        }
        if !unproven.is_empty() {
            let message = format!(
                "names are from {}, matched by addresses alone, which a slightly different build would pass too",
                listed(&unproven)
            );
            warnings.note("unproven", message);
        }
        if !self.unnamed.is_empty() {
            let message = format!("frames in {} are only offsets", listed(&self.unnamed));
            warnings.push(Warning::note("unnamed", message).advise(binaries::THE_FILES_THAT_RAN));
        }
        warnings
    }
}
