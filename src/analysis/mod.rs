//! What the stacks say, as data: who holds the most, what changed, and what cannot be known.

mod at_exit;
mod diff;
mod explanation;
mod gaps;
mod history;
mod holder_changes;
mod holder_keys;
mod holders;

mod overview;
mod packing;
mod source_folder;
mod symbol_hint;
mod symbolizing;
mod top;
mod trees;
mod trend;

pub use diff::Diff;
pub use explanation::Explanation;
pub(crate) use history::{History, MOST_BANDS};
pub use holder_changes::HolderChange;
pub(crate) use overview::{Course, Overview};
pub(crate) use packing::Packed;
pub(crate) use source_folder::{Quote, SourceFolder, Wanted};
pub use top::Function;
pub(crate) use trend::{Point, Trend};
