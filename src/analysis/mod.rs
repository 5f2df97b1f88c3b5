//! What the stacks say, as data: who holds the most, what changed, and what cannot be known.

mod diff;
mod gaps;
mod top;
mod trees;
mod wrapper_hint;

pub use diff::Diff;
pub use top::Function;
