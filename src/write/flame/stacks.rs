//! The flame graph of one snapshot.

use std::sync::Arc;

use super::{
    boxes::{self, Block, Weights},
    graph::{CONTROLS, Graph, Look},
    layout,
};
use crate::{
    Result, Stacks, Style,
    symbol::Owner,
    unit::percent,
    write::{page::Page, style::TEXT_ON_PALETTE},
};

/// Without a minimum width in the style, the SVG is kept within about `budget` bytes. Pictures in
/// one style can share their `script`.
pub(in crate::write) fn draw_stacks(
    stacks: &Stacks,
    style: &Style,
    budget: usize,
    script: Arc<str>,
) -> Result<(Page, Graph)> {
    let samples =
        stacks.samples.iter().map(|sample| (sample.stack, Weights::new(0, sample.weight)));
    let blocks = boxes::build(stacks, &samples.collect::<Vec<_>>(), style.min_width, budget)?;
    let (ink, unit) = (style.ink(), stacks.unit());
    let mut page = Page::new(stacks.title(), &stacks.subtitles(), style);
    let palette = style
        .colors
        .0
        .map(|palette| layout::palette_colours(palette, &stacks.tree, &blocks))
        .transpose()?;

    let owners = [
        (Owner::Program, "the program"),
        (Owner::Library, "libraries"),
        (Owner::Runtime, "runtime and standard library"),
        (Owner::Group, "process, thread or probe"),
        (Owner::Event, "call or value"),
        (Owner::Unknown, "unknown"),
    ];
    let shown = owners.iter().filter(|(owner, _)| {
        palette.is_none() && blocks[1..].iter().any(|block| block.owner == *owner)
    });
    let legend: Vec<_> =
        shown.map(|&(owner, words)| (ink.owner(owner), words.to_owned())).collect();
    page.add_legend(&legend, page.text_width(CONTROLS));

    let mut latest = (0, String::new(), String::new());
    let look = |block: &Block| {
        // Most boxes weigh what the one before them does, and formatting is slow.
        if latest.0 != block.weights.after {
            let weight = block.weights.after;
            let size = unit.format(weight);
            latest = (weight, format!("{size}, {:.2}%", percent(weight, stacks.total)), size);
        }
        let (_, figures, size) = latest.clone();
        let fill = match (block.name, &palette) {
            (None, None) => ink.root,
            (None, Some(_)) => "#d9d9d9",
            (Some(frame), Some(palette)) => &palette[&frame],
            (Some(_), None) => ink.owner(block.owner),
        };
        Look { figures, size, fill: fill.to_owned() }
    };
    let mut graph = Graph::new(&stacks.tree, &blocks, look, &mut page, style, script)?;
    graph.text_fill = palette.map(|_| TEXT_ON_PALETTE);
    Ok((page, graph))
}
