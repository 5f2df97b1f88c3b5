//! What `heapflame record` adds to a profile. It shares the library's readers of Massif and ELF, and
//! is public only for the command's sake: nothing here is a promise.

mod comments;
mod exit_tree;
mod mapping;
#[cfg(feature = "symbols")]
mod names;

pub use comments::Comments;
pub use exit_tree::{ExitNode, read_exit_tree};
pub use mapping::{Mapping, mappings};

pub use crate::{profile::Crate, text::decode};
