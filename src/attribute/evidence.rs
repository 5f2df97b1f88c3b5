//! What there is to judge a frame by.

use std::sync::Arc;

use super::site::Symbol;
use crate::{
    profile::{FrameKind, LocationId, Signature, StackTable},
    symbol::ShortName,
};

/// One frame. An empty text means that it is not known.
#[derive(Clone, Copy)]
pub(crate) struct Evidence<'a> {
    pub kind: FrameKind,
    /// As it was read.
    pub symbol: &'a str,
    pub demangled: &'a Arc<Symbol>,
    pub name: &'a ShortName,
    pub signature: Signature,
    pub file: &'a str,
    pub line: Option<u32>,
    pub object: &'a str,
    pub address: Option<u64>,
    /// Into the next frame, wherever frames are listed.
    pub is_inlined: bool,
    /// Whether it is the allocator's own, so that the stack starts after it.
    pub is_allocator: bool,
}

impl Evidence<'_> {
    pub(super) fn is_in_rust_file(&self) -> bool {
        self.file.ends_with(".rs")
    }

    /// `Tree<K>::insert` is, but not `<Tree as Clone>::clone`, `operator<<` or `insert(Tree<int>)`.
    pub(super) fn is_template(&self) -> bool {
        let path = self.demangled.name.split('(').next().unwrap_or_default();
        path.match_indices('<').any(|(at, _)| {
            path[..at].ends_with(char::is_alphanumeric) && !path[..at].ends_with("operator")
        })
    }
}

/// The stacks that a profile's owners are decided by: those of its peak.
pub(crate) struct Reference<'a> {
    /// Those of one location are adjacent, innermost first.
    pub frames: Vec<Evidence<'a>>,
    pub stacks: &'a StackTable<LocationId>,
    /// For each stack, whether the peak has it.
    pub is_used: &'a [bool],
    /// For each location that the peak has, its positions in `frames`.
    pub frames_of: Vec<std::ops::Range<usize>>,
}

impl Reference<'_> {
    /// Goes outwards through the frames of every stack, until `step` gives `None`. It takes what it
    /// made of the frames so far, and the next one's position.
    pub(super) fn walk<S: Copy>(&self, start: S, mut step: impl FnMut(S, usize) -> Option<S>) {
        // Only an allocator's frame starts a walk anew once it has ended.
        let may_restart = self.frames.iter().any(|frame| frame.is_allocator);
        self.stacks.scan(Some(start), |state, stack, location| {
            let goes_on = (state.is_some() || may_restart) && self.is_used[stack.index()];
            let frames = goes_on.then(|| self.frames_of[location.0 as usize].clone())?;
            frames.fold(state, |state, index| {
                if self.frames[index].is_allocator { Some(start) } else { step(state?, index) }
            })
        });
    }
}
