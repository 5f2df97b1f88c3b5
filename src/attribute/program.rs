//! What a profile's peak says about its program. Every snapshot's frames are judged by this, so a
//! frame's owner does not depend on which snapshots are chosen.

use foldhash::{HashMap, HashSet};

use super::{
    addresses::Addresses,
    evidence::{Evidence, Reference},
    known, libraries,
    paths::{Project, has_folder},
    program_name::ProgramName,
    uses::Uses,
    verdict::Owner,
};
use crate::{profile::is_executable, text::base_name};

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(super) name: ProgramName,
    /// Where the executable is, unless that is unknown or a folder of the system's.
    pub(super) build_folder: Option<String>,
    pub(super) project: Project,
    pub(super) addresses: Addresses,
    pub(super) has_inlined_frames: bool,
    pub(super) is_rust: bool,
    /// The Rust crate that has `main`, or the program's name.
    pub(super) own_crate: Option<String>,
    /// Without full paths, Valgrind still shows `library/std/...` and `src/...` for code that was
    /// compiled into a crate from another package, and a bare name for a crate's own files.
    pub(super) shows_foreign_folders: bool,
    /// The crates and namespaces whose paths say whose they are.
    pub(super) namespaces: HashMap<String, Owner>,
    /// The crates that only seem to be the program's.
    pub(super) likely_own_crates: HashSet<String>,
    /// The files of functions that were not inlined or have full paths. `None` where they disagree.
    pub(super) files: HashMap<String, Option<Owner>>,
    /// The addresses of Rust functions in their own crate's files, in order.
    pub(super) crate_addresses: Vec<(u64, Owner)>,
    pub(super) uses: Uses,
}

impl Program {
    pub(super) fn from_frames(executable: &str, reference: &Reference<'_>) -> Self {
        let frames = &reference.frames;
        let mut program = Self {
            name: ProgramName::new(executable),
            has_inlined_frames: frames.iter().any(|frame| frame.is_inlined),
            is_rust: frames.iter().any(shows_rust),
            ..Self::default()
        };
        program.find_main(frames);
        program.find_addresses(executable, frames);
        program.find_namespaces(frames);
        program.find_workspace(reference);
        program
    }

    /// Takes over what another build of the program shows better, so that the two agree.
    pub fn learn_from(&mut self, other: &Self) {
        for (namespace, &owner) in &other.namespaces {
            self.namespaces.entry(namespace.clone()).or_insert(owner);
        }
        for (path, &owner) in other.files.iter().filter(|(path, _)| path.starts_with('/')) {
            let known = self.files.entry(base_name(path).to_owned()).or_insert(owner);
            *known = known.filter(|&known| Some(known) == owner);
        }
        self.likely_own_crates.extend(other.likely_own_crates.iter().cloned());
        self.uses.learn_from(&other.uses);
    }

    /// Whether the name is that of a function in a Rust crate.
    pub(super) fn is_in_crate(&self, frame: &Evidence<'_>) -> bool {
        !frame.name.has_parameters
            && (frame.is_in_rust_file() || (self.is_rust && frame.file.is_empty()))
    }

    /// The frame's crate or outermost namespace, unless that is the runtime's.
    pub(super) fn namespace<'a>(&self, frame: &Evidence<'a>) -> Option<&'a str> {
        frame.name.namespace().filter(|name| !self.is_runtime_namespace(name, frame))
    }

    /// Only in Rust are `core` and `alloc` the runtime's.
    pub(super) fn is_runtime_namespace(&self, name: &str, frame: &Evidence<'_>) -> bool {
        known::is_runtime_namespace(name)
            || (crate::symbol::is_rust_runtime_crate(name)
                && self.is_in_crate(frame)
                && self.own_crate.as_deref() != Some(name))
    }

    pub(super) fn is_in_executable(&self, frame: &Evidence<'_>) -> Option<bool> {
        match frame.object {
            "" => self.addresses.is_in_executable(frame.address),
            object => frame.address.map(|_| is_executable(object)),
        }
    }

    /// Of the full path of a file that is neither a runtime's nor a dependency's.
    pub(super) fn is_own_path(&self, frame: &Evidence<'_>) -> bool {
        self.project.contains(frame.file)
            || (frame.file.starts_with('/')
                && (frame.is_in_rust_file() || self.is_in_executable(frame) == Some(true)))
    }

    /// Whether the file shows that the code came from another package.
    pub(super) fn is_from_other_package(&self, frame: &Evidence<'_>) -> bool {
        self.shows_foreign_folders && frame.is_in_rust_file() && frame.file.starts_with("src/")
    }

    /// A crate's code lies together.
    pub(super) fn nearest_crate(&self, address: u64) -> Option<Owner> {
        let after = self.crate_addresses.partition_point(|&(at, _)| at < address);
        let neighbours = self.crate_addresses.iter().skip(after.saturating_sub(1)).take(2);
        neighbours.min_by_key(|&&(at, _)| at.abs_diff(address)).map(|&(_, owner)| owner)
    }

    fn find_main(&mut self, frames: &[Evidence<'_>]) {
        let crates = frames.iter().filter(|frame| self.is_in_crate(frame));
        let crates = crates.filter_map(|frame| Some((self.namespace(frame)?, frame)));
        let mains = crates.clone().filter(|(_, frame)| frame.name.is_crate_main());
        let named = crates.filter(|(name, _)| self.name.starts_namespace(name));
        let own_crate =
            mains.clone().map(|(name, _)| name).min().or_else(|| named.map(|(name, _)| name).min());

        let c_mains = frames.iter().filter(|frame| {
            (frame.symbol == "main" && !self.is_rust)
                || (frame.name.is_go && frame.symbol.starts_with("main."))
        });
        let files = mains.map(|(_, frame)| frame).chain(c_mains).map(|frame| frame.file);
        let main_file = files.filter(|file| super::is_source_file(file)).min().unwrap_or_default();
        self.shows_foreign_folders = !has_folder(main_file)
            && frames
                .iter()
                .any(|frame| frame.file.starts_with("library/") && frame.is_in_rust_file());
        (self.own_crate, self.project.main_file) =
            (own_crate.map(str::to_owned), main_file.to_owned());
    }

    fn find_addresses(&mut self, executable: &str, frames: &[Evidence<'_>]) {
        let inside = frames
            .iter()
            .filter(|frame| frame.symbol == "main" || self.name.is_executable(frame.object));
        let path = inside
            .clone()
            .map(|frame| frame.object)
            .max()
            .filter(|path| !path.is_empty())
            .unwrap_or(executable);
        let is_system = |folder: &str| {
            folder.ends_with("bin") || folder.starts_with("/usr/") || folder.contains("/lib")
        };
        let folder = path.rsplit_once('/').map(|(folder, _)| folder);
        self.build_folder = folder
            .filter(|folder| folder.starts_with('/') && !is_system(folder))
            .map(|folder| format!("{folder}/"));

        let all = frames.iter().filter_map(|frame| frame.address).collect();
        self.addresses = Addresses::new(all, inside.filter_map(|frame| frame.address).max());
        let outside = frames
            .iter()
            .filter(|frame| self.addresses.is_in_executable(frame.address) == Some(false));
        let landmarks =
            outside.filter_map(|frame| Some((frame.address?, self.landmark(frame)?))).collect();
        self.addresses.set_landmarks(landmarks);
    }

    /// Whose library the frame is in, if it says.
    fn landmark(&self, frame: &Evidence<'_>) -> Option<Owner> {
        if !frame.object.is_empty() {
            Some(self.of_object(frame.object))
        } else if frame.is_inlined {
            None
        } else if known::is_runtime_function(frame.name.last()) {
            Some(Owner::Runtime)
        } else {
            self.name
                .starts_namespace(frame.name.namespace().unwrap_or(frame.name.last()))
                .then_some(Owner::Program)
        }
    }

    pub(super) fn of_object(&self, object: &str) -> Owner {
        let name = base_name(object);
        let is_beside =
            || self.build_folder.as_ref().is_some_and(|folder| object.starts_with(folder));
        if known::is_runtime_object(name) {
            Owner::Runtime
        } else if is_executable(name)
            || self.name.is_own_library(name)
            || (is_beside() && self.project.foreign_owner(object).is_none())
        {
            Owner::Program
        } else {
            Owner::Library
        }
    }

    /// Each namespace goes with most of its frames' paths.
    fn find_namespaces(&mut self, frames: &[Evidence<'_>]) {
        let mut votes: HashMap<&str, i64> = HashMap::default();
        for frame in frames.iter().filter(|frame| has_folder(frame.file)) {
            let Some(namespace) = self.namespace(frame) else { continue };
            let vote = match self.project.foreign_owner(frame.file) {
                Some(Owner::Library) => -1,
                None if self.is_from_other_package(frame) => -1,
                None if self.is_own_path(frame) && super::is_source_file(frame.file) => 1,
                _ => continue,
            };
            *votes.entry(namespace).or_default() += vote;
        }
        let owner = |votes: i64| if votes >= 0 { Owner::Program } else { Owner::Library };
        self.namespaces =
            votes.into_iter().map(|(name, votes)| (name.to_owned(), owner(votes))).collect();
    }

    /// Without full paths, takes for the workspace's a crate that the program's own call, and that
    /// has line numbers but no sign of coming from another package.
    fn find_workspace(&mut self, reference: &Reference<'_>) {
        let Some(own_crate) = self.own_crate.clone().filter(|_| self.shows_foreign_folders) else {
            return;
        };
        let crates: Vec<Option<&str>> =
            reference.frames.iter().map(|frame| self.namespace(frame)).collect();
        let mut callees: HashMap<&str, HashSet<&str>> = HashMap::default();
        reference.walk(None, |callee: Option<usize>, index| {
            let Some(caller) = crates[index] else { return Some(callee) };
            if let Some(callee) =
                callee.filter(|&callee| reference.frames[callee].is_in_rust_file())
            {
                callees.entry(caller).or_default().extend(crates[callee]);
            }
            Some(Some(index))
        });
        let mut pending = vec![own_crate.as_str()];
        while let Some(caller) = pending.pop() {
            for name in callees.remove(caller).unwrap_or_default() {
                if !self.namespaces.contains_key(name) && !libraries::is_library_crate(name) {
                    self.likely_own_crates.insert(name.to_owned());
                    pending.push(name);
                }
            }
        }
    }

    /// Notes where the functions that were not inlined are, for judging those that were.
    pub(super) fn add_homes(&mut self, frames: &[Evidence<'_>], owners: &[Owner]) {
        for (frame, &owner) in frames.iter().zip(owners) {
            if (frame.is_inlined && !frame.file.starts_with('/'))
                || frame.file.is_empty()
                || !matches!(owner, Owner::Program | Owner::Library)
            {
                continue;
            }
            match self.files.get_mut(frame.file) {
                Some(known) => *known = known.filter(|&other| other == owner),
                None => _ = self.files.insert(frame.file.to_owned(), Some(owner)),
            }
            if let Some(address) =
                frame.address.filter(|_| frame.is_in_rust_file() && !has_folder(frame.file))
            {
                self.crate_addresses.push((address, owner));
            }
        }
        self.crate_addresses.sort_unstable();
    }
}

fn shows_rust(frame: &Evidence<'_>) -> bool {
    let (name, last) = (frame.name, frame.name.last());
    let is_rust_std = || {
        matches!(name.namespace(), Some("core" | "alloc"))
            && !name.has_parameters
            && name.is_in_module()
    };
    frame.is_in_rust_file()
        || last.starts_with("lang_start")
        || last.starts_with("__rust_")
        || last == "{{closure}}"
        || is_rust_std()
}
