//! What the stacks say, as data: who holds the most, what changed, and what cannot be known.

mod diff;
mod gaps;
mod history;
mod overview;
mod top;
mod trees;
mod wrapper_hint;

pub use diff::Diff;
pub(crate) use history::{History, MOST_BANDS};
pub(crate) use overview::Overview;
pub use top::Function;
