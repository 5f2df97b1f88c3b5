//! What the user is told: errors, warnings, and the limits past which input is refused.
//!
//! The stages say what they found as a [`Topic`] with its figures. `words` makes a sentence of that
//! when it is shown, and `advice` adds the next step, in words that suit whoever is reading.

pub(crate) mod advice;
mod error;
pub(crate) mod limits;
mod topic;
mod warning;
mod words;

pub(crate) use advice::{Advice, Audience};
pub use error::{Error, ErrorKind, Result};
pub(crate) use topic::{Share, Topic};
pub use warning::Warning;
pub(crate) use warning::{Severity, Warnings};
