//! From a file or a stream to bytes and clean lines: decompression, encodings, and undoing what
//! pasting did.
//!
//! No reader knows any of this. Input that needs none of it is read straight from its file.

mod aside;
mod bytes;
mod compression;
mod encoding;
mod file;
mod held;
mod indented;
mod lines;
mod margin;
mod mend;
mod source;
mod stream;

pub(crate) use aside::{Aside, OtherFormat, may_be_cut_record};
pub(crate) use bytes::Bytes;
pub(crate) use file::PlainFile;
pub(crate) use held::hold;
pub(crate) use lines::Lines;
pub(crate) use margin::{Margin, Signature};
pub(crate) use mend::Mender;
pub(crate) use source::Source;
pub(crate) use stream::Progress;
