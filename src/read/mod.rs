//! The readers, one for each format, and the way in to all of them.

mod argdist;
mod detect;
mod dhat;
mod dump;
mod folded;
mod heaptrack;
mod label;
mod massif;
mod open;
mod options;
mod perf_trace;
mod pprof;
mod reader;
mod remedy;
mod unreadable;
mod valgrind;

pub use options::ReadOptions;
