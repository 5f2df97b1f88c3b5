//! Utilities shared by the typeset crates.

mod hash;
mod store;

pub use hash::hash64;
pub use store::{Id, Store};
