//! From a file's trees to one call tree: filters, tidying and names.

mod align;
mod apply;
mod call_tree;
mod draft;
mod filter;
mod frames;
mod granularity;
mod label;
mod name;
mod options;
mod patterns;
mod side_by_side;
mod spread;
mod stacks;
mod threshold;
mod tidy;

pub(crate) use call_tree::{CallTree, Subtree};
pub use frames::Frame;
pub(crate) use label::Label;
pub(crate) use name::{Name, NameId, Names};
pub use options::{Granularity, Pattern, Transform};
pub(crate) use stacks::Losses;
pub use stacks::Stacks;
