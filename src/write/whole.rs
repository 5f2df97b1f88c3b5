//! The limit on formats that spell out every stack, whose size can be the square of the tree's.

use std::io;

use crate::{profile::StackId, transform::CallTree};

pub(super) fn check_size(
    tree: &CallTree,
    stacks: impl IntoIterator<Item = StackId>,
) -> io::Result<()> {
    tree.check_spelt_out(stacks).map_err(io::Error::other)
}
