//! Whose code each frame is, whether it is an allocator wrapper, and so who holds each stack.
//!
//! `rules` decides, from the `clues` that a frame gives and from what `program` has learned of the
//! peak. `signs` weighs what makes a wrapper. `holding` then reads each stack's holder from
//! those verdicts.

mod addresses;
mod allocating;
mod allocator;
mod bundled;
mod closures;
mod clues;
mod crates;
mod doubt;
mod evidence;
mod full_names;
mod go;
mod holder;
mod holding;
mod known;
mod learn;
mod libraries;
mod modules;
mod names;
mod paths;
mod program;
mod program_name;
mod rules;
mod search;
mod signs;
mod site;
mod trails;
mod upkeep;
mod uses;
mod utilities;
mod verdict;
mod vocabulary;
mod workspace;
mod wrapper;

pub(crate) use allocator::{is_allocator, is_allocator_object};
pub(crate) use closures::find_closures;
pub(crate) use clues::Told;
pub(crate) use doubt::{Assumed, Doubt, Guess, function_pattern};
pub(crate) use evidence::Reference;
pub use holder::{Caller, HeldLine, Holder};
pub(crate) use holder::{HolderKey, Namesakes, Ranked, Ranking, place};
pub(crate) use holding::{Holding, Holdings};
pub(crate) use known::{is_entry_point, is_runtime_object};
#[cfg(feature = "symbols")]
pub(crate) use modules::is_in_system_folder;
pub(crate) use paths::{is_source_file, package};
pub(crate) use program::Program;
pub(crate) use signs::Signs;
pub(crate) use site::{Site, SiteId, Symbol};
pub(crate) use trails::Trails;
pub(crate) use upkeep::Upkeep;
pub use verdict::Owner;
pub(crate) use verdict::{Certainty, Wrapping};
