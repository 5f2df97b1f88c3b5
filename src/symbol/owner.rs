//! Whose code a frame is, judged by its symbol, source file, object and address.

use foldhash::{HashMap, HashSet};

use super::{ShortName, known};
use crate::{profile::FrameKind, text::base_name};

/// Valgrind maps shared libraries from here up, and executables below, except that recent
/// versions put a position-independent one first in line.
const LIBRARIES_START: u64 = 0x400_0000;
/// The first library then comes no earlier than this.
const LATE_LIBRARIES_START: u64 = 0x480_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Owner {
    Program,
    Library,
    Runtime,
    /// A process, thread or probe.
    Group,
    /// A system call, an event or a probe's value.
    Event,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Is(Owner),
    /// `main`, which in Rust is a stub that starts the runtime.
    Main,
    /// Named like the standard library's code, so it is that unless the program's code is inlined into it.
    RuntimeIfInlined(Owner),
    /// Belongs with the function that it was inlined into, if any.
    CallersIfInlined(Owner),
}

#[derive(Clone, Copy)]
pub(crate) struct Evidence<'a> {
    pub kind: FrameKind,
    pub symbol: &'a str,
    pub file: &'a str,
    pub object: &'a str,
    pub address: Option<u64>,
    pub is_marked_inlined: bool,
    pub name: &'a ShortName,
}

/// What one profile's frames, taken together, say about its program.
pub(crate) struct Judge<'a> {
    program: String,
    /// The program's Rust crate, where one can be told.
    own_crate: Option<&'a str>,
    /// The addresses of the executable's code end here.
    executable_end: Option<u64>,
    /// The executable only calls a library of the same name, which is then the program.
    is_launcher: bool,
    /// Source files seen on functions whose names say whose they are.
    files: HashMap<&'a str, Option<Owner>>,
}

impl<'a> Judge<'a> {
    pub fn new(program: Option<&str>, frames: &[Evidence<'a>]) -> Self {
        let program = program.unwrap_or_default().to_ascii_lowercase().replace('-', "_");
        let mut judge = Self {
            program,
            own_crate: None,
            executable_end: None,
            is_launcher: false,
            files: HashMap::default(),
        };

        let crates = || {
            frames
                .iter()
                .filter(|frame| !frame.name.has_parameters)
                .filter_map(|frame| Some((frame.name.namespace()?, frame.name)))
        };
        let with_main = crates().find(|(name, path)| {
            path.last() == "main" && path.parts().len() == 2 && !known::is_runtime_namespace(name)
        });
        judge.own_crate = with_main
            .or_else(|| crates().find(|(name, _)| judge.is_named_after_program(name)))
            .map(|(name, _)| name);

        let in_executable = frames
            .iter()
            .filter(|frame| frame.symbol == "main" || judge.is_executable(frame.object));
        let is_low = |frame: &Evidence<'_>| {
            frame.address.is_some_and(|address| (0x10_0000..LIBRARIES_START).contains(&address))
        };
        judge.executable_end = match in_executable.filter_map(|frame| frame.address).max() {
            Some(address @ LIBRARIES_START..0x600_0000) => {
                Some(LATE_LIBRARIES_START.max(address + 0x10_0000))
            }
            Some(0x600_0000..) => None,
            _ => frames.iter().any(is_low).then_some(LIBRARIES_START),
        };
        let inside: HashSet<&str> = frames
            .iter()
            .filter(|frame| judge.is_inside(frame) == Some(true))
            .map(|frame| frame.symbol)
            .collect();
        judge.is_launcher = inside.len() <= 2
            && frames.iter().any(|frame| {
                judge.is_inside(frame) == Some(false) && judge.is_named_after_program(frame.symbol)
            });

        for frame in frames.iter().filter(|frame| {
            frame.file.ends_with(".rs") && !matches!(frame.file, "mod.rs" | "lib.rs")
        }) {
            if let Some(owner) = frame
                .name
                .namespace()
                .filter(|&name| name != "__rustc")
                .map(|name| judge.of_namespace(name, frame))
            {
                judge
                    .files
                    .entry(frame.file)
                    .and_modify(|known| *known = known.filter(|&other| other == owner))
                    .or_insert(Some(owner));
            }
        }
        judge
    }

    pub fn verdict(&self, frame: &Evidence<'_>) -> Verdict {
        let (site, own_name) = (frame, frame.name.last());
        let file = base_name(site.file);
        let is_runtime_name = known::is_runtime_function(own_name);
        Verdict::Is(match (site.kind, frame.name.namespace()) {
            (FrameKind::Marker(_), _) => Owner::Unknown,
            (FrameKind::Group | FrameKind::Process, _) => Owner::Group,
            (FrameKind::Event, _) => Owner::Event,
            _ if site.symbol == "main" && !file.ends_with(".rs") => return Verdict::Main,
            _ if site.symbol.is_empty() && site.object.is_empty() && file.is_empty() => {
                Owner::Unknown
            }
            _ if known::is_runtime_object(base_name(site.object)) => Owner::Runtime,
            (_, Some(namespace)) => self.of_namespace(namespace, frame),
            _ if known::is_runtime_path(site.file) || known::is_runtime_file(file) => {
                Owner::Runtime
            }
            _ if file.ends_with(".rs") && !own_name.starts_with("__r") => {
                return self.of_bare_rust(frame);
            }
            _ if is_runtime_name
                && (self.is_inside(site) != Some(true) || own_name.starts_with(['_', '('])) =>
            {
                Owner::Runtime
            }
            _ if site.is_marked_inlined => return Verdict::CallersIfInlined(self.of_place(site)),
            // ms_print cut the name at a `#`, and its location with it.
            _ if file.is_empty()
                && site.object.is_empty()
                && site.address.is_some()
                && frame.name.is_bare() =>
            {
                return Verdict::CallersIfInlined(self.of_place(site));
            }
            _ => self.of_place(site),
        })
    }

    /// Whether a runtime frame is plumbing that `--tidy` drops outright.
    pub fn is_scaffolding(name: &ShortName) -> bool {
        known::is_scaffolding(&name.path(), name.last())
    }

    fn of_namespace(&self, namespace: &str, frame: &Evidence<'_>) -> Owner {
        let is_crate = !frame.name.has_parameters && self.own_crate.is_some();
        if self.own_crate == Some(namespace) || self.is_named_after_program(namespace) {
            Owner::Program
        } else if known::is_runtime_namespace(namespace) {
            Owner::Runtime
        } else if is_crate || known::is_library_namespace(namespace) {
            let is_sibling = self.own_crate.is_some_and(|own| namespace.starts_with(own));
            if is_sibling { Owner::Program } else { Owner::Library }
        } else {
            self.of_place(frame)
        }
    }

    fn of_bare_rust(&self, frame: &Evidence<'_>) -> Verdict {
        let (file, place) = (frame.file, self.of_place(frame));
        let is_std_name = known::may_be_rust_std_function(frame.name.last())
            || frame.symbol.contains("alloc::alloc::Global");
        match self.files.get(file) {
            Some(&Some(owner)) => Verdict::Is(owner),
            _ if place == Owner::Library => Verdict::Is(place),
            _ if known::may_be_rust_std_file(file) || (file == "mod.rs" && is_std_name) => {
                Verdict::RuntimeIfInlined(place)
            }
            _ if matches!(file, "mod.rs" | "lib.rs") => Verdict::CallersIfInlined(place),
            _ => Verdict::Is(place),
        }
    }

    fn of_place(&self, site: &Evidence<'_>) -> Owner {
        let object = base_name(site.object);
        let is_shared = object.contains(".so") || object.ends_with(".dylib");
        let is_own = if is_shared {
            // `librustc_llvm.so` is named after the program, but is LLVM.
            let name = object.strip_prefix("lib").unwrap_or(object);
            self.is_named_after_program(name)
                && !name.split(['_', '-', '.']).skip(1).any(known::is_library_namespace)
        } else {
            !known::is_library_path(site.file)
                && (!object.is_empty() || self.is_launcher || self.is_inside(site) != Some(false))
        };
        if is_own { Owner::Program } else { Owner::Library }
    }

    fn is_inside(&self, site: &Evidence<'_>) -> Option<bool> {
        Some(site.address? < self.executable_end?)
    }

    fn is_executable(&self, object: &str) -> bool {
        !object.is_empty()
            && base_name(object).to_ascii_lowercase().replace('-', "_") == self.program
    }

    /// `katepart.so` for `kate`, `rustc_driver` for `rustc`.
    fn is_named_after_program(&self, name: &str) -> bool {
        let start = name
            .get(..self.program.len())
            .filter(|_| self.program.len() >= 3 && !known::is_runtime_namespace(name));
        start.is_some_and(|start| start.replace('-', "_").eq_ignore_ascii_case(&self.program))
    }
}
