//! What a source file's path says about whose it is.

use super::{program_name::ProgramName, verdict::Owner};
use crate::text::base_name;

#[rustfmt::skip]
const RUST_RUNTIME_FOLDERS: &[&str] = &[
    "/rustc/", "/rust/deps/", "library/std/", "library/core/", "library/alloc/", "library/test/",
    "src/libcore/", "src/libstd/", "src/liballoc/",
];
/// The `dhat` crate keeps only the ends of paths.
#[rustfmt::skip]
const RUST_RUNTIME_STARTS: &[&str] = &[
    "alloc/src/", "core/src/", "std/src/", "src/raw_vec/", "src/vec/", "src/raw/",
];
#[rustfmt::skip]
const RUNTIME_FOLDERS: &[&str] = &[
    "/include/c++/", "-gnu/c++/", "libstdc++-v3/", "/libcxx/", "sysdeps/", "/glibc", "./libio/", "./nptl/",
    "./malloc/", "./elf/", "./string/", "./stdio-common/", "/lib/std/", "/lib/zig/std/",
];
#[rustfmt::skip]
const SYSTEM_FOLDERS: &[&str] = &[
    "/usr/include/", "/usr/local/include/", "/opt/homebrew/", "/nix/store/",
];
#[rustfmt::skip]
const DEPENDENCY_FOLDERS: &[&str] = &[
    ".cargo", "third_party", "third-party", "thirdparty", "3rdparty", "3rd_party", "vendor",
    "vendored", "deps", "_deps", "external", "extern", "subprojects", "vcpkg", "vcpkg_installed",
    ".conan", ".conan2", "site-packages", "node_modules",
];

/// Most projects keep other people's code in a folder under one of these, but some keep their own there.
const OUTSIDE_FOLDERS: &[&str] = &["ext", "externals", "contrib", "submodules"];
#[rustfmt::skip]
const GENERATED_MARKS: &[&str] = &[
    ".pb.", ".pb-c.", ".capnp.", ".gen.", "_gen.go", "_generated.", ".generated.", "zz_generated", ".tab.c", "_xdr.c", "lex.yy.",
];
/// People write files with these second endings, as in `cart.test.cpp`.
const OWN_ENDINGS: &[&str] = &["bench", "impl", "linux", "posix", "spec", "t", "test", "tests"];
const GENERATED_FOLDERS: &[&str] = &["gen", "generated", "gen-cpp"];

pub(crate) fn is_source_file(file: &str) -> bool {
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    matches!(
        extension,
        "c" | "cc" | "cpp" | "cxx" | "rs" | "zig" | "go" | "f" | "f90" | "F90" | "swift"
    )
}

pub(super) fn is_in_header(file: &str) -> bool {
    !file.is_empty() && !is_source_file(file)
}

pub(super) fn has_folder(file: &str) -> bool {
    file.contains('/')
}

/// The source tree around the file that has `main`.
#[derive(Clone, Debug, Default)]
pub(super) struct Project {
    pub main_file: String,
    /// The executable's path, which shows where the project lies if `main` does not.
    pub executable: String,
    pub name: ProgramName,
}

impl Project {
    /// `None` unless the path is that of a runtime or a dependency.
    pub fn foreign_owner(&self, file: &str) -> Option<Owner> {
        if !has_folder(file) {
            return None;
        }
        // The project itself may lie in a folder called `vendor` or `glibc-tools`.
        let shared: usize =
            folders(file).take(self.depth_of(file)).map(|folder| folder.len() + 1).sum();
        let has_any = |folders: &[&str]| {
            folders
                .iter()
                .any(|folder| file.rfind(folder).is_some_and(|at| at + folder.len() > shared))
        };
        let is_runtime = match file.ends_with(".rs") {
            true => {
                has_any(RUST_RUNTIME_FOLDERS)
                    || RUST_RUNTIME_STARTS.iter().any(|start| file.starts_with(start))
            }
            false => has_any(RUNTIME_FOLDERS),
        };
        let is_dependency = self.unshared_folders(file).any(|folder| {
            DEPENDENCY_FOLDERS.contains(&folder)
                || package_of(folder).is_some_and(|name| !self.name.is(name))
        });
        if self.is_beside_main(file) && !is_dependency {
            None
        } else if is_runtime {
            Some(Owner::Runtime)
        } else {
            (is_dependency || has_any(SYSTEM_FOLDERS)).then_some(Owner::Library)
        }
    }

    /// `ext/twine/twine.c`
    pub fn is_in_outside_folder(&self, file: &str) -> bool {
        self.unshared_folders(file).any(|folder| OUTSIDE_FOLDERS.contains(&folder))
    }

    /// Whether a tool wrote the file, as `protoc`, Qt's `moc` and Cargo's build scripts do.
    pub fn is_generated(&self, file: &str) -> bool {
        let name = base_name(file);
        let is_from_build_script = || file.contains("/build/") && file.contains("/out/");
        GENERATED_MARKS.iter().any(|mark| name.contains(mark))
            || ((name.starts_with("moc_") || name.starts_with("qrc_")) && name.ends_with(".cpp"))
            || (name.ends_with(".rs") && file.contains("/target/") && is_from_build_script())
            || ((has_folder(&self.main_file) || self.executable.starts_with('/'))
                && self.is_in_generated_folder(file))
    }

    fn is_in_generated_folder(&self, file: &str) -> bool {
        self.unshared_folders(file).any(|folder| GENERATED_FOLDERS.contains(&folder))
    }

    /// Tools add an ending of their own, as in `trip.msg.cpp`, or write to a folder such as `gen/`.
    pub fn seems_generated(&self, file: &str) -> bool {
        let mut endings = base_name(file).split('.').skip(1);
        let is_tools = |ending: &str| {
            ending.bytes().all(|byte| byte.is_ascii_lowercase()) && !OWN_ENDINGS.contains(&ending)
        };
        (is_source_file(file) && endings.next().is_some_and(is_tools) && endings.next().is_some())
            || self.is_in_generated_folder(file)
    }

    /// Whether a full path lies in the same tree, taking `main` to be at most two folders down.
    pub fn contains(&self, file: &str) -> bool {
        // Everything that a person builds shares their home.
        let least = match folders(&self.main_file).nth(1) {
            Some("home" | "Users") => 4,
            Some("root" | "tmp" | "opt" | "usr" | "var" | "build") => 3,
            _ => 2,
        };
        let least = folders(&self.main_file).count().saturating_sub(2).max(least);
        self.is_beside_main(file) || (file.starts_with('/') && self.shared_folders(file) >= least)
    }

    fn is_beside_main(&self, file: &str) -> bool {
        let depth = folders(&self.main_file).count();
        file.starts_with('/')
            && depth > 1
            && self.shared_folders(file) == depth
            && folders(file).count() == depth
    }

    fn shared_folders(&self, file: &str) -> usize {
        shared_folders(file, &self.main_file)
    }

    /// How many of the path's folders are only where the project lies.
    fn depth_of(&self, file: &str) -> usize {
        match has_folder(&self.main_file) {
            true => self.shared_folders(file),
            false => shared_folders(file, &self.executable),
        }
    }

    /// Those of the path's folders that are known to lie inside the project.
    pub fn inner_folders<'a>(&self, file: &'a str) -> impl Iterator<Item = &'a str> {
        let is_known = !file.starts_with('/') || self.depth_of(file) > 1;
        self.unshared_folders(file).filter(move |_| is_known)
    }

    fn unshared_folders<'a>(&self, file: &'a str) -> impl Iterator<Item = &'a str> {
        folders(file).skip(self.depth_of(file))
    }
}

fn shared_folders(file: &str, other: &str) -> usize {
    folders(file).zip(folders(other)).take_while(|(a, b)| a == b).count()
}

/// The path's folders, outermost first. A full path starts with an empty one.
pub(super) fn folders(file: &str) -> impl Iterator<Item = &str> {
    file.rsplit_once('/').into_iter().flat_map(|(folder, _)| folder.split('/'))
}

/// `tokio` for `tokio-1.55.0`.
fn package_of(folder: &str) -> Option<&str> {
    let is_version = |&(at, _): &(usize, &str)| {
        let mut numbers = folder[at + 1..].split(['.', '-', '+']);
        at > 0 && (0..2).all(|_| numbers.next().is_some_and(crate::text::is_digits))
    };
    let (at, _) = folder.match_indices('-').find(is_version)?;
    folder[at..].contains('.').then(|| &folder[..at])
}

/// The innermost package that a path names by its release: `tokio`.
pub(crate) fn package(file: &str) -> Option<&str> {
    folders(file).filter_map(package_of).last()
}

/// `store` for `src/store.test.cpp`.
pub(super) fn stem(file: &str) -> &str {
    base_name(file).split('.').next().unwrap_or_default()
}
