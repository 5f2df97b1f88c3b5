//! Reading what Linux says of a process.

use std::{fmt::Display, fs};

/// `process` is an id, or `self`.
pub fn read(process: impl Display, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{process}/{file}")).ok()?;
    Some(heapflame::record::decode(&bytes).into_owned())
}
