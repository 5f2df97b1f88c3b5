//! The integration tests, in one binary so that they link once. Those that need Valgrind or
//! poppler are ignored by default: `cargo test -- --ignored`.

#![cfg(all(feature = "cli", feature = "images"))]

mod command;
mod damage;
mod diff;
mod formats;
mod goldens;
mod model;
mod names;
mod pastes;
mod pictures;
mod record;
mod refusals;
mod released;
mod reports;
mod snapshots;
mod support;
mod transforms;
