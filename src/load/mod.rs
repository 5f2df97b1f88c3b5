//! A profile as the library hands it out: read, named from its binaries, and learned from, each once.

mod builder;
mod code;
mod gaps;
mod open;
mod order;
mod peak;
mod profile;
mod series;
mod tree;
mod trees;

pub use builder::{Call, ProfileBuilder};
pub use profile::Profile;
pub(crate) use tree::Role;
pub use tree::Tree;
