//! The advice that holds whichever profiler was used.

use crate::{
    InputFormat,
    message::{Advice, Topic, advice},
    profile::About,
};

/// An allocator that is linked into the program can be told from it only by names.
pub(super) fn of_dump(about: &About, topic: &Topic) -> Option<Advice> {
    let remedy = of_build(about, topic)?;
    Some(match (topic, about.format) {
        (Topic::NoSymbols { .. }, InputFormat::Jemalloc) => {
            remedy.and(". Without them, a jemalloc that is linked in passes for the holder")
        }
        _ => remedy,
    })
}

pub(super) fn of_build(_: &About, topic: &Topic) -> Option<Advice> {
    match topic {
        Topic::NoSymbols { .. } => Some(advice::DEBUG_FILE),
        Topic::NoLines => {
            Some("build with -g, or in Cargo's profile with debug = 1, and record again".into())
        }
        _ => None,
    }
}
