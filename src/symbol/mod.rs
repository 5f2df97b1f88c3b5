//! Function names: demangling them, shortening them, and telling whose they are.

mod addresses;
mod allocator;
mod demangle;
mod function;
mod go;
mod judge;
mod known;
mod learn;
mod libraries;
mod owner;
mod paths;
mod program;
mod program_name;
mod short;
mod wrapper;

pub(crate) use allocator::is_allocator;
pub use demangle::demangle;
pub(crate) use function::{functions_of_closures, is_closure};
pub(crate) use go::{go_package, is_go_file};
pub(crate) use known::{is_entry_point, is_scaffolding};
pub use owner::Owner;
pub(crate) use owner::{Evidence, Reference};
pub(crate) use paths::{is_source_file, package};
pub(crate) use program::Program;
pub(crate) use short::ShortName;
pub(crate) use wrapper::{Wrapping, wrapping_by_name};
#[cfg(feature = "symbols")]
pub(crate) use {allocator::is_allocator_object, known::is_runtime_object};
