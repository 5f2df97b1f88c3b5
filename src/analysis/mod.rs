//! What the stacks say, as data: who holds the most, what changed, and what cannot be known.

mod companions;
mod diff;
mod explanation;

mod gate;
mod guesses;
mod history;
mod holder_changes;
mod holder_growth;
mod holder_table;
mod holders;
mod launcher;
mod losses;
mod path;
mod ranking;
mod run;

mod outline;
mod overview;
mod packed_outline;
mod packing;
mod source_folder;
mod symbol_hint;

mod top;

mod trend;
mod walk;

pub use diff::Diff;
pub(crate) use diff::rows_of_both;
pub use explanation::Explanation;
pub use gate::{Allowance, Gate};
pub(crate) use gate::{Check, Finding, Grown};
pub(crate) use history::{History, MOST_BANDS};
pub(crate) use holder_changes::ChangedRow;
pub use holder_changes::HolderChange;
pub(crate) use holder_table::TableRow;
pub(crate) use holders::MOST_KEYED;
pub(crate) use holders::short_call;
pub(crate) use losses::DirectLeak;
pub(crate) use outline::{Outline, Part, Role};
pub(crate) use overview::{Course, Overview};
pub(crate) use packing::Packed;
pub(crate) use path::Step;
pub(crate) use source_folder::{Quote, SourceFolder, Wanted};
pub use top::Function;
pub use trend::{Point, Trend};
pub use walk::Node;
