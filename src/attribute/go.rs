//! Whose a Go package is.

use super::{evidence::Evidence, verdict::Owner};
use crate::symbol::go_package;

/// The first part of each of the standard library's import paths.
#[rustfmt::skip]
const STANDARD_FOLDERS: &[&str] = &[
    "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "database", "debug", "embed",
    "encoding", "errors", "expvar", "flag", "fmt", "go", "hash", "html", "image", "index", "internal", "io", "iter",
    "log", "maps", "math", "mime", "net", "os", "path", "plugin", "reflect", "regexp", "runtime", "slices", "sort",
    "strconv", "strings", "structs", "sync", "syscall", "testing", "text", "time", "unicode", "unique", "vendor", "weak",
];

/// `main_file` is that of a function in the package `main`, if any is known.
pub(super) fn owner(frame: &Evidence<'_>, main_file: &str) -> Owner {
    let package = go_package(frame.symbol);
    let top_folder = package.split('/').next().unwrap_or(package);
    // `go install` builds the program itself in the module cache.
    let is_foreign = match module_release(frame.file) {
        Some(release) => module_release(main_file) != Some(release),
        None => frame.file.contains("/vendor/") || package.starts_with("golang.org/x/"),
    };
    if package == "main" {
        Owner::Program
    } else if STANDARD_FOLDERS.contains(&top_folder) {
        Owner::Runtime
    } else if is_foreign {
        Owner::Library
    } else {
        Owner::Program
    }
}

/// The start of a path in the module cache, up to the `@` of `cart@v1.2.3`.
fn module_release(file: &str) -> Option<&str> {
    let is_version =
        |&(at, _): &(usize, &str)| file[at + 2..].starts_with(|c: char| c.is_ascii_digit());
    file.match_indices("@v").find(is_version).map(|(at, _)| &file[..at])
}
