//! From bytes to clean lines: decompression, encodings, and undoing what pasting did.
//!
//! No reader knows any of this. Input that needs none of it is read straight from its file.

mod compression;
mod encoding;
mod indented;
mod lines;
mod margin;
mod mend;
mod source;

pub(crate) use lines::Lines;
pub(crate) use margin::Margin;
pub(crate) use mend::{Mender, Signature};
pub(crate) use source::{PlainFile, Progress, Source};
