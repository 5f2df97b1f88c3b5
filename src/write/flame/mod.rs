//! Flame graphs. inferno lays out the boxes and supplies the zoom and search; the names, labels
//! and colours are set here, box by box.

mod boxes;
mod diff;
mod folding;
mod graph;
mod key;
mod layout;
mod stacks;
mod words;

pub(super) use diff::draw_diff;
pub(super) use graph::{FILE_BUDGET, Graph};
pub(super) use stacks::draw_stacks;
