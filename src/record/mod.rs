//! What `heapflame record` adds to a profile. It shares the library's readers of Massif and ELF, and
//! is public only for the command's sake: nothing here is a promise.

mod comments;
mod exit_tree;

pub use comments::{Comments, Mapping, mappings};
pub use exit_tree::{ExitNode, read_exit_tree};

pub use crate::text::decode;
