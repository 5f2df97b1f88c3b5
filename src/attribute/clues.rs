//! What one frame shows of whose it is. Each public method is the test of one rule in `rules`.

use std::cell::OnceCell;

use super::{
    evidence::Evidence,
    go, known, libraries,
    modules::has_version,
    paths::{has_folder, is_source_file},
    program::Program,
    verdict::{Certainty, Owner, Wrapping},
};
use crate::{profile::FrameKind, text::base_name};

/// A frame that others were inlined into, and whose it is.
pub(super) type Host<'a> = (Evidence<'a>, Owner);

/// What the user has said of a frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Told {
    pub owner: Option<Owner>,
    pub wrapping: Option<Wrapping>,
}

pub(super) struct Clues<'a> {
    program: &'a Program,
    frame: &'a Evidence<'a>,
    /// The rest of the frame's location, outermost first.
    hosts: &'a [Host<'a>],
    pub told: Told,
    namespace: Option<&'a str>,
    /// Several rules need it, and it is slow to find.
    foreign_owner: OnceCell<Option<Owner>>,
}

impl<'a> Clues<'a> {
    pub fn new(
        program: &'a Program,
        frame: &'a Evidence<'a>,
        hosts: &'a [Host<'a>],
        told: Told,
    ) -> Self {
        let namespace = frame.name.namespace();
        Self { program, frame, hosts, told, namespace, foreign_owner: OnceCell::new() }
    }

    pub fn owner_of_kind(&self) -> Option<Owner> {
        match self.frame.kind {
            FrameKind::Code => None,
            FrameKind::Marker(_) => Some(Owner::Unknown),
            FrameKind::Group | FrameKind::Process => Some(Owner::Group),
            FrameKind::Event => Some(Owner::Event),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.frame.symbol.is_empty() && self.frame.object.is_empty() && self.frame.file.is_empty()
    }

    /// Without lines, only protobuf's names show it.
    pub fn is_generated(&self) -> bool {
        let name = self.frame.name.last();
        match self.frame.file {
            "" => {
                self.namespace.is_some()
                    && (name.starts_with("_Internal") || name.starts_with("_internal_"))
            }
            file => self.program.project.is_generated(file) && self.frame.symbol != "main",
        }
    }

    pub fn seems_generated(&self) -> bool {
        let Self { program, frame, .. } = *self;
        program.project.seems_generated(frame.file)
            && !program.is_main_file(frame.file)
            && self.foreign_owner().is_none()
    }

    pub fn is_interpreter(&self) -> bool {
        let Self { program, frame, .. } = *self;
        program.project.name.is_interpreter()
            && !self.is_in_runtime_namespace()
            && (program.is_in_executable(frame) == Some(true)
                || (base_name(frame.object).starts_with("lib")
                    && program.project.name.is_own_library(frame.object)))
    }

    pub fn owner_of_go_package(&self) -> Option<Owner> {
        let Self { program, frame, .. } = *self;
        // Folded stacks have no files, so only the other frames show the language.
        let is_go = frame.name.is_go
            || (program.is_go && frame.file.is_empty() && frame.symbol.contains('.'));
        is_go.then(|| go::owner(frame, &program.project.main_file))
    }

    /// In Rust and Zig, `main` is a stub that starts the runtime.
    pub fn owner_of_main(&self) -> Option<Owner> {
        let Self { program, frame, .. } = *self;
        (frame.symbol == "main" && !frame.is_in_rust_file()).then(|| {
            let is_stub = (program.is_rust && !is_source_file(frame.file))
                || frame.file.ends_with("start.zig");
            if is_stub { Owner::Runtime } else { Owner::Program }
        })
    }

    pub fn is_in_runtime_module(&self) -> bool {
        known::is_runtime_object(base_name(self.frame.object))
    }

    pub fn is_in_runtime_namespace(&self) -> bool {
        // Cargo calls the crate of `tests/core.rs` `core`.
        let is_own =
            || self.program.workspace.owner_of_file(self.frame.file) == Some(Owner::Program);
        let is_own_crate =
            |name| self.program.workspace.owner_of_crate(name) == Some(Owner::Program) && is_own();
        self.namespace.is_some_and(|name| {
            self.program.is_runtime_namespace(name, self.frame) && !is_own_crate(name)
        }) || super::allocator::is_rust_shim(self.frame.name.last())
    }

    /// Without inline information, a function has the file of whatever was inlined there.
    fn may_file_mislead(&self) -> bool {
        !self.program.has_inlined_frames
            && self.namespace.is_some()
            && !self.frame.name.is_trait_method()
    }

    pub fn owner_in_workspace(&self) -> Option<Owner> {
        let Self { program, frame, .. } = *self;
        // The toolchain may lie in a member's folder too, as in a container.
        if !program.is_in_crate(frame) || self.foreign_owner() == Some(Owner::Runtime) {
            return None;
        }
        match frame.file.starts_with('/') && !self.may_file_mislead() {
            true => program.workspace.owner_of_file(frame.file),
            false => program.workspace.owner_of_crate(self.namespace?),
        }
    }

    pub fn owner_of_foreign_path(&self) -> Option<Owner> {
        self.foreign_owner().filter(|_| !self.may_file_mislead())
    }

    fn foreign_owner(&self) -> Option<Owner> {
        *self.foreign_owner.get_or_init(|| {
            let is_in_runtime = matches!(self.hosts.last(), Some((_, Owner::Runtime)));
            let of_package = if is_in_runtime { Owner::Runtime } else { Owner::Library };
            let of_path = self.program.project.foreign_owner(self.frame.file);
            of_path.or(self.program.is_from_other_package(self.frame).then_some(of_package))
        })
    }

    pub fn is_in_outside_folder(&self) -> bool {
        self.program.project.is_in_outside_folder(self.frame.file) && !self.is_in_own_namespace()
    }

    /// Whether it is a bundled library's, with just that certainty.
    pub fn is_bundled(&self, certainty: Certainty) -> bool {
        let Self { program, frame, .. } = *self;
        let is_in_span = || {
            frame
                .address
                .is_some_and(|at| program.bundled.spans.iter().any(|span| span.contains(&at)))
        };
        let lacks_lines = || {
            program.is_in_executable(frame) == Some(true) && program.utilities.lack_lines_of(frame)
        };
        let found = match frame.file {
            _ if program.is_of_qt(frame) => Some(Certainty::Likely),
            _ if self.owner_of_module() == Some(Owner::Library) => None,
            "" => program
                .c_library(frame)
                .map(|(_, certainty)| certainty)
                .or((is_in_span() || lacks_lines()).then_some(Certainty::Guess)),
            file => program.bundled.files.get(file).copied(),
        };
        found == Some(certainty) && !self.is_in_own_namespace()
    }

    /// A library that is linked in statically was built somewhere else, but so may a part of a large project be.
    pub fn is_in_other_tree(&self) -> bool {
        let project = &self.program.project;
        self.has_own_path()
            && project.main_file.starts_with('/')
            && !self.frame.is_in_rust_file()
            && !project.contains(self.frame.file)
            && !self.is_in_own_namespace()
    }

    pub fn has_own_path(&self) -> bool {
        let Self { program, frame, namespace, .. } = *self;
        if self.foreign_owner().is_some() || !program.is_own_path(frame) {
            return false;
        }
        if is_source_file(frame.file) || !namespace.is_none_or(libraries::is_library_namespace) {
            return true;
        }
        // A library's single header is often copied in beside the program's files.
        namespace.is_none()
            && !matches!(self.hosts.last(), Some((host, Owner::Library)) if host.file == frame.file)
            && program.files.get(frame.file) != Some(&Some(Owner::Library))
    }

    pub fn is_in_own_namespace(&self) -> bool {
        let Self { program, frame, namespace: Some(namespace), .. } = *self else { return false };
        program.is_own_crate(namespace)
            || program.project.name.starts_namespace(namespace)
            || program.is_main_file(frame.file)
    }

    pub fn owner_of_namespace(&self) -> Option<Owner> {
        self.program.namespaces.get(self.namespace?).copied()
    }

    pub fn is_in_called_crate(&self) -> bool {
        self.program.is_in_crate(self.frame)
            && self.namespace.is_some_and(|name| self.program.likely_own_crates.contains(name))
    }

    pub fn is_in_known_library(&self) -> bool {
        match self.program.is_in_crate(self.frame) {
            true => self.namespace.is_some_and(libraries::is_library_crate),
            false => self.namespace.is_some_and(libraries::is_library_namespace),
        }
    }

    /// Where the program's own crate is not known, any crate may be it.
    pub fn owner_of_other_crate(&self) -> Option<Owner> {
        self.namespace?;
        match self.program.own_crate {
            Some(_) => Some(Owner::Library),
            None => self.frame.is_in_rust_file().then(|| self.owner_of_place()),
        }
    }

    pub fn owner_of_inlined_rust(&self) -> Option<Owner> {
        let Self { program, frame, hosts, .. } = *self;
        let &(_, host) =
            hosts.last().filter(|_| self.namespace.is_none() && frame.is_in_rust_file())?;
        let file = base_name(frame.file);
        if program.is_main_file(frame.file) {
            return Some(Owner::Program);
        }
        let of_file = program.files.get(frame.file).copied().flatten();
        if program.shows_foreign_folders {
            // A bare file is one of the crate that was being compiled.
            let compiled = hosts
                .iter()
                .rev()
                .find(|(host, _)| host.is_in_rust_file() && !has_folder(host.file));
            return Some(match compiled {
                Some(&(_, owner)) => owner,
                // One of a dependency's files may have the name of one of the program's.
                None if hosts[0].1 == Owner::Library
                    && frame.name.function_name().is_some()
                    && !self.mentions_own_crate() =>
                {
                    Owner::Library
                }
                None => of_file.or_else(|| program.nearest_crate(frame.address?)).unwrap_or(host),
            });
        }
        let is_std_name = known::may_be_rust_std_function(frame.name.last())
            || frame.symbol.contains("alloc::alloc::Global");
        let is_common = matches!(file, "mod.rs" | "lib.rs");
        let is_std = known::is_runtime_file(file)
            || (file == "mod.rs" && is_std_name)
            || (known::may_be_rust_std_file(file) && (is_std_name || of_file.is_none()));
        Some(match is_std {
            true => Owner::Runtime,
            false => of_file
                .filter(|_| !is_common || host == Owner::Runtime && file == "lib.rs")
                .unwrap_or(host),
        })
    }

    /// Whether the program's crate is among the generic arguments of the location's frames.
    fn mentions_own_crate(&self) -> bool {
        let crates = self.program.own_crate.iter().chain(&self.program.likely_own_crates);
        crates.map(|name| format!("{name}::")).any(|path| {
            self.frame.symbol.contains(&path)
                || self.hosts.iter().any(|(host, _)| host.symbol.contains(&path))
        })
    }

    /// The C library is not in the executable, so a source file there is the program's even if
    /// glibc has one of that name. Only the runtime may start a name with an underscore.
    pub fn is_listed_as_runtime(&self) -> bool {
        let Self { program, frame, namespace: None, .. } = *self else { return false };
        let (name, file) = (frame.name.last(), base_name(frame.file));
        let is_inside = program.is_in_executable(frame) == Some(true);
        let is_c_source =
            is_source_file(file) && !frame.is_in_rust_file() && !file.ends_with(".zig");
        (known::is_runtime_file(file) && !(is_inside && is_c_source))
            || (known::is_runtime_function(name) && (!is_inside || name.starts_with(['_', '('])))
            || (!is_inside
                && is_c_source
                && name.starts_with("__")
                && file.ends_with(".c")
                && !name.starts_with("__pyx"))
            || (file.ends_with(".zig") && known::is_zig_runtime_function(name))
    }

    /// A bare name belongs with the code that it was inlined into, unless its file says otherwise.
    pub fn owner_of_inlined(&self) -> Option<Owner> {
        let Self { program, frame, hosts, .. } = *self;
        let &(host, host_owner) = hosts.last().filter(|_| self.namespace.is_none())?;
        if frame.file.is_empty() || frame.file == host.file {
            return Some(host_owner);
        }
        let stem = frame.file.rsplit_once('.').map_or(frame.file, |(stem, _)| stem);
        let of_source = || {
            ["cpp", "cc", "c"].iter().find_map(|end| program.files.get(&format!("{stem}.{end}")))
        };
        match program.files.get(frame.file).or_else(of_source) {
            Some(&Some(owner)) => Some(owner),
            // A template is compiled with the file that uses it, so the later rules apply.
            _ if is_source_file(frame.file) && !is_source_file(host.file) => None,
            // Its header is none of the standard library's, so it is that of whoever used the template.
            _ if host_owner == Owner::Runtime && program.is_in_executable(frame) == Some(true) => {
                let mut users = hosts.iter().rev().map(|&(_, owner)| owner);
                users.find(|&owner| owner != Owner::Runtime).or(Some(Owner::Program))
            }
            _ => Some(host_owner),
        }
    }

    /// C code in a Rust program comes with a dependency.
    pub fn is_c_in_rust(&self) -> bool {
        self.program.own_crate.is_some()
            && self.hosts.is_empty()
            && !self.frame.is_in_rust_file()
            && !self.frame.symbol.is_empty()
            && self.owner_of_place() != Owner::Runtime
    }

    pub fn owner_of_module(&self) -> Option<Owner> {
        Some(self.frame.object)
            .filter(|object| !object.is_empty())
            .and_then(|object| self.program.of_object(object))
    }

    pub fn is_utility(&self) -> bool {
        self.program.utilities.contain(self.frame)
            && !self.program.is_main_file(self.frame.file)
            && self.owner_of_place() == Owner::Program
    }

    pub fn owner_of_shared_library(&self) -> Option<Owner> {
        let Self { program, frame, .. } = *self;
        let own_if = |is_own| if is_own { Owner::Program } else { Owner::Library };
        if !frame.object.is_empty() {
            return Some(own_if(!has_version(frame.object)));
        }
        let address = frame.address.filter(|_| program.is_in_executable(frame) == Some(false))?;
        // Few people have the source lines of any library but their own.
        let has_own_lines = frame.line.is_some()
            && !has_folder(frame.file)
            && (program.has_lines || program.project.name.is_interpreter())
            && !program.bundled.has_system_lines;
        Some(program.addresses.library_owner(address).unwrap_or(own_if(has_own_lines)))
    }

    fn owner_of_place(&self) -> Owner {
        self.owner_of_module().or_else(|| self.owner_of_shared_library()).unwrap_or(Owner::Program)
    }
}
