//! Function names: demangling them and shortening them.

mod demangle;
mod function;
mod go;
mod modules;
mod short;

pub use demangle::demangle;
pub(crate) use function::{UNKNOWN_INLINED, functions_of_closures, is_closure};
pub(crate) use go::{go_package, is_go_file};
pub(crate) use short::{ShortName, is_rust_runtime_crate};
