//! What a profile's peak says about its program. Every snapshot's frames are judged by this, so a
//! frame's owner does not depend on which snapshots are chosen.

use foldhash::{HashMap, HashSet};

use super::{
    addresses::Addresses,
    bundled::Bundled,
    crates::package_of,
    evidence::{Evidence, Reference},
    full_names::FullNames,
    known,
    modules::is_in_system_folder,
    paths::{Project, has_folder, is_source_file, stem},
    program_name::ProgramName,
    uses::Uses,
    utilities::Utilities,
    verdict::Owner,
    workspace::Workspace,
};
use crate::{
    profile::{About, is_executable},
    text::base_name,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(super) project: Project,
    pub(super) workspace: Workspace,
    pub(super) addresses: Addresses,
    pub(super) has_inlined_frames: bool,
    pub(super) is_rust: bool,
    pub(super) is_go: bool,
    /// The Rust crate that has `main`, or the program's name.
    pub(super) own_crate: Option<String>,
    /// The folder that Cargo built the program in, spelt as a crate.
    pub(super) package: Option<String>,
    /// Whether any of the executable's functions has a source line.
    pub(super) has_lines: bool,
    pub(super) bundled: Bundled,
    pub(super) utilities: Utilities,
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
    pub(super) full_names: FullNames,
}

impl Program {
    pub(super) fn from_frames(about: &About, reference: &Reference<'_>) -> Self {
        let (executable, frames) = (about.executable().unwrap_or_default(), &reference.frames);
        let mut program = Self {
            project: Project { name: ProgramName::new(executable), ..Project::default() },
            workspace: Workspace::new(about.recorded.as_ref().map_or(&[], |run| &run.crates)),
            has_inlined_frames: frames.iter().any(|frame| frame.is_inlined),
            is_rust: frames.iter().any(shows_rust),
            is_go: frames
                .iter()
                .any(|frame| frame.symbol == "main.main" || frame.symbol.starts_with("runtime.")),
            ..Self::default()
        };
        program.find_addresses(executable, frames);
        program.find_main(frames);
        program.find_namespaces(frames);
        if program.own_crate.is_some() {
            program.likely_own_crates = program.called_crates(reference);
        }
        let namespaces = program.cpp_namespaces(frames);
        program.bundled = Bundled::find(&program, frames, &namespaces);
        program.utilities = Utilities::find(&program, reference, &namespaces);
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
        self.bundled.files.extend(other.bundled.files.clone());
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

    /// Whether a full path shows the frame to be the program's. The caller has ruled out the paths
    /// of runtimes and dependencies.
    pub(super) fn is_own_path(&self, frame: &Evidence<'_>) -> bool {
        self.project.contains(frame.file)
            || (frame.file.starts_with('/')
                && (frame.is_in_rust_file() || self.is_in_executable(frame) == Some(true)))
    }

    pub(super) fn is_main_file(&self, file: &str) -> bool {
        file == "main.rs" || (!file.is_empty() && file == self.project.main_file)
    }

    /// Whether the file shows that the code came from another package.
    pub(super) fn is_from_other_package(&self, frame: &Evidence<'_>) -> bool {
        self.shows_foreign_folders && frame.is_in_rust_file() && frame.file.starts_with("src/")
    }

    /// The owner of the nearest Rust function, since a crate's code lies together.
    pub(super) fn nearest_crate(&self, address: u64) -> Option<Owner> {
        let after = self.crate_addresses.partition_point(|&(at, _)| at < address);
        let neighbours = self.crate_addresses.iter().skip(after.saturating_sub(1)).take(2);
        neighbours.min_by_key(|&&(at, _)| at.abs_diff(address)).map(|&(_, owner)| owner)
    }

    fn find_main(&mut self, frames: &[Evidence<'_>]) {
        let crates = frames.iter().filter(|frame| self.is_in_crate(frame));
        let crates = crates.filter_map(|frame| Some((self.namespace(frame)?, frame)));
        let mains = crates.clone().filter(|(_, frame)| frame.name.is_crate_main());
        let named = crates.filter(|(name, _)| {
            self.project.name.starts_namespace(name) || self.package.as_deref() == Some(name)
        });
        let own_crate =
            mains.clone().map(|(name, _)| name).min().or_else(|| named.map(|(name, _)| name).min());

        let c_mains = frames.iter().filter(|frame| {
            (frame.symbol == "main" && !self.is_rust)
                || (frame.name.is_go && frame.symbol.starts_with("main."))
        });
        let files = mains.map(|(_, frame)| frame).chain(c_mains).map(|frame| frame.file);
        // Where all is allocated in threads, no stack has `main`, but its file may still show.
        let named_main = || {
            frames
                .iter()
                .map(|frame| frame.file)
                .filter(|file| stem(file) == "main" && is_source_file(file))
                .min()
        };
        let main_file =
            files.filter(|file| is_source_file(file)).min().or_else(named_main).unwrap_or_default();
        self.shows_foreign_folders = !has_folder(main_file)
            && frames
                .iter()
                .any(|frame| frame.file.starts_with("library/") && frame.is_in_rust_file());
        (self.own_crate, self.project.main_file) =
            (own_crate.map(str::to_owned), main_file.to_owned());
    }

    fn find_addresses(&mut self, executable: &str, frames: &[Evidence<'_>]) {
        let inside = frames.iter().filter(|frame| {
            frame.symbol == "main" || self.project.name.is_executable(frame.object)
        });
        let path = inside
            .clone()
            .map(|frame| frame.object)
            .max()
            .filter(|path| !path.is_empty())
            .unwrap_or(executable);
        if !is_in_system_folder(path) {
            path.clone_into(&mut self.project.executable);
        }
        self.package = package_of(path).filter(|_| self.is_rust);

        let all = frames.iter().filter_map(|frame| frame.address).collect();
        let loader = frames.iter().filter(|frame| known::is_loader_file(base_name(frame.file)));
        let loader = loader.filter_map(|frame| frame.address).min();
        self.addresses =
            Addresses::new(all, inside.filter_map(|frame| frame.address).max(), loader);
        self.has_lines = frames
            .iter()
            .any(|frame| frame.line.is_some() && self.is_in_executable(frame) == Some(true));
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
            self.of_object(frame.object)
        } else if frame.is_inlined {
            None
        } else if known::is_runtime_function(frame.name.last()) {
            Some(Owner::Runtime)
        } else {
            self.project
                .name
                .starts_namespace(frame.name.namespace().unwrap_or(frame.name.last()))
                .then_some(Owner::Program)
        }
    }

    /// Each namespace goes with most of its frames' paths.
    fn find_namespaces(&mut self, frames: &[Evidence<'_>]) {
        let mut votes: HashMap<&str, i64> = HashMap::default();
        for frame in frames.iter().filter(|frame| has_folder(frame.file)) {
            // A template's instance may lie in generated code, whoever's the template is.
            let Some(namespace) =
                self.namespace(frame).filter(|_| !self.project.is_generated(frame.file))
            else {
                continue;
            };
            let vote = match self.project.foreign_owner(frame.file) {
                Some(Owner::Library) => -1,
                None if self.is_from_other_package(frame) => -1,
                None if self.is_own_path(frame) && is_source_file(frame.file) => 1,
                _ => continue,
            };
            *votes.entry(namespace).or_default() += vote;
        }
        let owner = |votes: i64| if votes >= 0 { Owner::Program } else { Owner::Library };
        self.namespaces =
            votes.into_iter().map(|(name, votes)| (name.to_owned(), owner(votes))).collect();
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
