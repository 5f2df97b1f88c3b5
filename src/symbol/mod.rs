//! Function names: demangling them, shortening them, and telling whose they are.

mod demangle;
mod known;
mod owner;
mod short;

pub use demangle::demangle;
pub(crate) use known::{is_allocator_wrapper, is_entry_point};
pub(crate) use owner::{Evidence, Judge, Owner, Verdict};
pub(crate) use short::ShortName;
