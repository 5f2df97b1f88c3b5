//! The advice that holds whichever profiler was used.

use crate::{
    InputFormat,
    message::{Advice, Topic, advice},
    profile::{About, DepthLimit},
};

/// An allocator that is linked into the program can be told from it only by names.
pub(super) fn of_dump(about: &About, topic: &Topic) -> Option<Advice> {
    let remedy = of_build(about, topic)?;
    Some(match (topic, about.format) {
        (Topic::NoSymbols { .. }, InputFormat::Jemalloc) => remedy.and(
            ". If jemalloc is linked into the program, the holder shown may be jemalloc's own code",
        ),
        _ => remedy,
    })
}

pub(super) fn of_build(about: &About, topic: &Topic) -> Option<Advice> {
    match topic {
        Topic::NoSymbols { .. } => Some(advice::DEBUG_FILE),
        Topic::NoLines => {
            Some("build with -g, or in Cargo's profile with debug = 1, and record again".into())
        }
        Topic::CutStacks { depth } => for_deeper_stacks(about, *depth).map(Advice::from),
        _ => None,
    }
}

fn for_deeper_stacks(about: &About, depth: usize) -> Option<&'static str> {
    Some(match (about.depth_limit?, about.format) {
        (DepthLimit::Go, _) if depth < 128 => "build with Go 1.23 or later, which keeps 128",
        (DepthLimit::Go, _) => "run again with GODEBUG=profstackdepth=1024",
        (_, InputFormat::Gperftools) => {
            "gperftools keeps no more, but heaptrack keeps 62, and Massif up to 200"
        }
        _ => "this profiler keeps no more, but Massif keeps up to 200",
    })
}
