//! What the user is told: errors, warnings, and the limits past which input is refused.

mod error;
pub(crate) mod limits;
mod warning;

pub use error::{Error, ErrorKind, Result};
pub use warning::Warning;
pub(crate) use warning::Warnings;
