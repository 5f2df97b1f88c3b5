//! Flame graphs. inferno lays out the boxes and supplies the zoom and search; the names, labels
//! and colours are set here, box by box.

mod all_frames;
mod boxes;
mod chart;
mod diff;
mod graph;
mod layout;
mod members;
mod outline;
mod stacks;

pub(super) use diff::draw_diff;
pub(super) use graph::{FILE_BUDGET, Graph};
pub(super) use stacks::{caveats, draw_stacks};
