//! The readers, one for each format, and the table that detects them.

mod argdist;
pub(crate) mod detect;
mod dhat;
mod dump;
mod folded;
mod heaptrack;
mod label;
mod leaks;
mod massif;

mod options;
mod perf_trace;
mod pprof;
mod reader;
mod remedy;
mod unreadable;
mod valgrind;

#[cfg(feature = "cli")]
pub(crate) use massif::{Dialect, NodeLine};
pub use options::ReadOptions;
pub(crate) use reader::{Reading, Tally};
pub(crate) use unreadable::FORMATS_READ;
