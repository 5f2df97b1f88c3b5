//! The advice that holds whichever profiler was used.

use crate::{
    InputFormat,
    profile::{About, Lack},
};

/// An allocator that is linked into the program can be told from it only by names.
pub(super) fn of_dump(about: &About, lack: Lack) -> Option<String> {
    let remedy = of_build(about, lack)?;
    Some(match (lack, about.format) {
        (Lack::Symbols, InputFormat::Jemalloc) => {
            remedy + ". Without them, a jemalloc that is linked in passes for the holder"
        }
        _ => remedy,
    })
}

pub(super) fn of_build(_: &About, lack: Lack) -> Option<String> {
    let remedy = match lack {
        Lack::Symbols => {
            "install its debug symbols, or pass its debug file or an unstripped copy with --binary"
        }
        Lack::Lines => "build with -g, or in Cargo's profile with debug = 1, and record again",
        _ => return None,
    };
    Some(remedy.to_owned())
}
