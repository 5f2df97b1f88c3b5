//! The integration tests, in one binary so that they link once. Those that need Valgrind or
//! poppler are ignored by default: `cargo test -- --ignored`.

#![cfg(all(feature = "cli", feature = "images"))]

mod agreement;
mod binaries;
mod cargo;
mod command;
mod config;
mod damage;
mod diff;
mod dumps;
mod edits;
mod formats;
mod gate;
mod goldens;
mod guesses;
mod heaptrack;
mod holders;
mod invariance;
mod leak_pastes;
mod leaks;
mod library;
mod misreads;
mod model;
mod names;
mod outline;
mod owners;
mod pastes;
mod pictures;
mod pprof;
mod profilers;
mod record;
mod record_losses;
mod record_names;
mod record_signals;
mod refusals;
mod released;
mod remarks;
mod reports;
mod snapshots;
mod support;
mod system;
mod transforms;
mod why;
mod wrappers;
