//! The limit on formats that spell out every stack, whose size can be the square of the tree's.

use std::io;

use crate::{message::limits, profile::StackId, transform::CallTree};

pub(super) fn check_size(
    tree: &CallTree,
    stacks: impl IntoIterator<Item = StackId>,
) -> io::Result<()> {
    match tree.has_more_frames(stacks, limits::WRITTEN_FRAMES.most) {
        true => Err(io::Error::other(limits::WRITTEN_FRAMES.exceeded())),
        false => Ok(()),
    }
}
