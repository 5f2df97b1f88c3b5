//! Deciding whose code a frame is, from the strongest evidence that it has: its module, its source
//! path, its namespace, what it was inlined into, and only then a list of names.

use super::{
    go, known, libraries,
    owner::{Evidence, Owner},
    paths::{has_folder, is_source_file},
    program::Program,
};
use crate::{profile::FrameKind, text::base_name};

/// A frame that others were inlined into, and whose it is.
pub(crate) type Host<'a> = (Evidence<'a>, Owner);

impl Program {
    /// `hosts` are the rest of the frame's location, outermost first.
    pub fn owner(&self, frame: &Evidence<'_>, hosts: &[Host<'_>]) -> Owner {
        match frame.kind {
            FrameKind::Code => {}
            FrameKind::Marker(_) => return Owner::Unknown,
            FrameKind::Group | FrameKind::Process => return Owner::Group,
            FrameKind::Event => return Owner::Event,
        }
        if frame.symbol.is_empty() && frame.object.is_empty() && frame.file.is_empty() {
            return Owner::Unknown;
        }
        if frame.name.is_go {
            return go::owner(frame, &self.project.main_file);
        }
        if frame.symbol == "main" && !frame.is_in_rust_file() {
            // In Rust and Zig it is a stub that starts the runtime.
            let is_stub =
                (self.is_rust && !is_source_file(frame.file)) || frame.file.ends_with("start.zig");
            return if is_stub { Owner::Runtime } else { Owner::Program };
        }
        let namespace = frame.name.namespace();
        if known::is_runtime_object(base_name(frame.object))
            || namespace.is_some_and(|name| self.is_runtime_namespace(name, frame))
        {
            return Owner::Runtime;
        }
        if let Some(owner) = self.by_path(frame, hosts) {
            return owner;
        }
        match (namespace, hosts.last()) {
            (Some(namespace), _) => self.by_namespace(namespace, frame),
            (None, Some(&(_, host))) if frame.is_in_rust_file() => {
                self.of_inlined_rust(frame, host, hosts)
            }
            (None, Some(host)) => self.of_inlined(frame, host, hosts),
            (None, None) => self.of_bare(frame),
        }
    }

    /// Whether nothing but full paths could make the frame's owner certain.
    pub fn is_guessed(&self, frame: &Evidence<'_>, owner: Owner) -> bool {
        // With a line to give, Valgrind does not say which shared library a function is in.
        let is_in_unnamed_library = owner == Owner::Library
            && self.is_in_executable(frame) == Some(false)
            && is_source_file(frame.file)
            && !has_folder(frame.file);
        is_in_unnamed_library || self.is_in_unplaced_crate(frame)
    }

    fn is_in_unplaced_crate(&self, frame: &Evidence<'_>) -> bool {
        frame.is_in_rust_file()
            && !has_folder(frame.file)
            && self.namespace(frame).is_some_and(|name| {
                !self.is_own_namespace(name)
                    && !self.namespaces.contains_key(name)
                    && !libraries::is_library_crate(name)
            })
    }

    fn is_own_namespace(&self, name: &str) -> bool {
        let is_sibling = |own: &str| {
            name.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        };
        self.own_crate.as_deref().is_some_and(is_sibling) || self.name.starts_namespace(name)
    }

    fn by_path(&self, frame: &Evidence<'_>, hosts: &[Host<'_>]) -> Option<Owner> {
        let namespace = frame.name.namespace();
        let foreign = self.project.foreign_owner(frame.file).or_else(|| {
            let host =
                hosts.last().map(|&(_, owner)| owner).filter(|&owner| owner == Owner::Runtime);
            self.is_from_other_package(frame).then(|| host.unwrap_or(Owner::Library))
        });
        match foreign {
            // Without inline information, a function has the file of whatever was inlined there.
            Some(_)
                if !self.has_inlined_frames
                    && namespace.is_some()
                    && !frame.name.is_trait_method() =>
            {
                None
            }
            Some(owner) => Some(owner),
            // A library's single header is often copied in beside the program's files.
            None if !is_source_file(frame.file)
                && namespace.is_none_or(libraries::is_library_namespace) =>
            {
                let is_in_library = namespace.is_some()
                    || hosts.last().is_some_and(|(host, owner)| {
                        *owner == Owner::Library && host.file == frame.file
                    })
                    || self.files.get(frame.file) == Some(&Some(Owner::Library));
                (self.is_own_path(frame) && !is_in_library).then_some(Owner::Program)
            }
            None => (self.is_own_path(frame) && !is_compiler_made(frame)).then_some(Owner::Program),
        }
    }

    fn by_namespace(&self, namespace: &str, frame: &Evidence<'_>) -> Owner {
        let is_crate = self.is_in_crate(frame);
        let is_in_main_file = !frame.file.is_empty() && frame.file == self.project.main_file;
        if self.is_own_namespace(namespace) || is_in_main_file {
            Owner::Program
        } else if let Some(&owner) = self.namespaces.get(namespace) {
            owner
        } else if is_crate && self.likely_own_crates.contains(namespace) {
            Owner::Program
        } else if self.own_crate.is_some()
            || if is_crate {
                libraries::is_library_crate(namespace)
            } else {
                libraries::is_library_namespace(namespace)
            }
        {
            Owner::Library
        } else {
            self.by_place(frame)
        }
    }

    /// A function in no namespace that was not inlined.
    fn of_bare(&self, frame: &Evidence<'_>) -> Owner {
        if self.is_listed_as_runtime(frame) {
            Owner::Runtime
        } else if self.own_crate.is_some() && !frame.is_in_rust_file() && !frame.symbol.is_empty() {
            // C code in a Rust program comes with a dependency.
            self.by_place(frame).max(Owner::Library)
        } else {
            self.by_place(frame)
        }
    }

    /// A bare name belongs with the code that it was inlined into, unless its file says otherwise.
    fn of_inlined(
        &self,
        frame: &Evidence<'_>,
        (host, host_owner): &Host<'_>,
        hosts: &[Host<'_>],
    ) -> Owner {
        if self.is_listed_as_runtime(frame) {
            return Owner::Runtime;
        }
        if frame.file.is_empty() || frame.file == host.file {
            return *host_owner;
        }
        let stem = frame.file.rsplit_once('.').map_or(frame.file, |(stem, _)| stem);
        let of_source =
            || ["cpp", "cc", "c"].iter().find_map(|end| self.files.get(&format!("{stem}.{end}")));
        match self.files.get(frame.file).or_else(of_source) {
            Some(&Some(owner)) => owner,
            // A template is compiled with the file that uses it.
            _ if is_source_file(frame.file) && !is_source_file(host.file) => self.by_place(frame),
            // Its header is none of the standard library's, so it is that of whoever used the template.
            _ if *host_owner == Owner::Runtime && self.is_in_executable(frame) == Some(true) => {
                let mut users = hosts.iter().rev().map(|&(_, owner)| owner);
                users.find(|&owner| owner != Owner::Runtime).unwrap_or(Owner::Program)
            }
            _ => *host_owner,
        }
    }

    fn of_inlined_rust(&self, frame: &Evidence<'_>, host: Owner, hosts: &[Host<'_>]) -> Owner {
        let file = base_name(frame.file);
        let of_file = self.files.get(frame.file).copied().flatten();
        if self.shows_foreign_folders {
            // The file is that of the crate which was being compiled.
            let compiled = hosts
                .iter()
                .rev()
                .find(|(host, _)| host.is_in_rust_file() && !has_folder(host.file));
            return match compiled {
                Some(&(_, owner)) => owner,
                None if frame.file == self.project.main_file => Owner::Program,
                // Of a dependency's own files, one may have the name of one of the program's.
                None if hosts[0].1 == Owner::Library
                    && frame.name.function_name().is_some()
                    && !self.is_mentioned(frame, hosts) =>
                {
                    Owner::Library
                }
                None => of_file.or_else(|| self.nearest_crate(frame.address?)).unwrap_or(host),
            };
        }
        let is_std_name = known::may_be_rust_std_function(frame.name.last())
            || frame.symbol.contains("alloc::alloc::Global");
        let is_common = matches!(file, "mod.rs" | "lib.rs");
        if known::is_runtime_file(file)
            || (file == "mod.rs" && is_std_name)
            || (known::may_be_rust_std_file(file) && (is_std_name || of_file.is_none()))
        {
            Owner::Runtime
        } else if file == "main.rs" {
            Owner::Program
        } else {
            of_file
                .filter(|_| !is_common || host == Owner::Runtime && file == "lib.rs")
                .unwrap_or(host)
        }
    }

    /// Whether the program's crate is among the generic arguments of a location's frames.
    fn is_mentioned(&self, frame: &Evidence<'_>, hosts: &[Host<'_>]) -> bool {
        let crates = self.own_crate.iter().chain(&self.likely_own_crates);
        crates.map(|name| format!("{name}::")).any(|path| {
            frame.symbol.contains(&path)
                || hosts.iter().any(|(host, _)| host.symbol.contains(&path))
        })
    }

    /// A crate's code lies together.
    fn nearest_crate(&self, address: u64) -> Option<Owner> {
        let after = self.crate_addresses.partition_point(|&(at, _)| at < address);
        let neighbours = self.crate_addresses.iter().skip(after.saturating_sub(1)).take(2);
        neighbours.min_by_key(|&&(at, _)| at.abs_diff(address)).map(|&(_, owner)| owner)
    }

    /// The C library is not in the executable, so a source file there is the program's even if
    /// glibc has one of that name. Only the runtime may start a name with an underscore.
    fn is_listed_as_runtime(&self, frame: &Evidence<'_>) -> bool {
        let (name, file) = (frame.name.last(), base_name(frame.file));
        let is_inside = self.is_in_executable(frame) == Some(true);
        let is_c_source =
            is_source_file(file) && !frame.is_in_rust_file() && !file.ends_with(".zig");
        (known::is_runtime_file(file) && !(is_inside && is_c_source))
            || (known::is_runtime_function(name) && (!is_inside || name.starts_with(['_', '('])))
            || (file.ends_with(".zig") && known::is_zig_runtime_function(name))
    }

    fn by_place(&self, frame: &Evidence<'_>) -> Owner {
        match (frame.address, self.is_in_executable(frame)) {
            _ if !frame.object.is_empty() => self.of_object(frame.object),
            (Some(address), Some(false)) => self.addresses.library_owner(address),
            _ => Owner::Program,
        }
    }
}

/// rustc puts its allocator shims in the file that chooses the allocator.
fn is_compiler_made(frame: &Evidence<'_>) -> bool {
    frame.name.last().starts_with("__rust_") || frame.name.last().starts_with("__rg_")
}
