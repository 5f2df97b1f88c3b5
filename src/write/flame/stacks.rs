//! The flame graph of one snapshot.

use super::{
    boxes::{self, Block, Weights},
    graph::{CONTROLS, Graph, Look},
    key::{Key, Keyed, MOST_KEYED},
    layout,
};
use crate::{
    Result, Stacks, Style,
    attribute::Owner,
    message::Audience,
    text::{percent, rough_share},
    write::{page::Page, style::TEXT_ON_PALETTE},
};

/// Without a minimum width in the style, the SVG is kept within about `budget` bytes.
pub(in crate::write) fn draw_stacks(
    stacks: &Stacks,
    style: &Style,
    budget: usize,
) -> Result<(Page, Graph)> {
    let samples =
        stacks.samples.iter().map(|sample| (sample.stack, Weights::new(0, sample.weight)));
    let ranking = stacks.ranking();
    let keyed = stacks.leaders().take(MOST_KEYED).map(|rank| Keyed {
        holder: stacks.holder(rank),
        key: ranking.holders[rank].key,
        holdings: vec![ranking.holdings_of(rank)],
    });
    let mut key = Key::new(&[stacks], keyed.collect());
    let boxes =
        boxes::build(stacks, &samples.collect::<Vec<_>>(), &mut key, style.min_width, budget)?;
    let blocks = &boxes.blocks;
    let (ink, unit) = (style.ink(), stacks.unit());
    let launcher = stacks.launcher().map(|warning| warning.caveat(Audience::Reader));
    let caveats: Vec<String> =
        launcher.into_iter().chain(stacks.subtitles()).chain(key.guesses()).collect();
    let mut page = Page::new(stacks.title(), &caveats, style);
    key.add_to(&mut page, |rank, holder| {
        let (size, share) = (unit.format(holder.size), rough_share(holder.size, stacks.total));
        // A palette's colours go by name, so there only the number is the key.
        let fill = if style.colors.0.is_some() { ink.page } else { ink.holders[rank] };
        (fill, format!("{} {size}, {share}", stacks.metric.verb()))
    });
    let palette = style
        .colors
        .0
        .map(|palette| layout::palette_colours(palette, &stacks.tree, blocks))
        .transpose()?;

    let owners = [
        (Owner::Program, "the program"),
        (Owner::Library, "libraries"),
        (Owner::Runtime, "runtime and allocator wrappers"),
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
    let palette = &palette;
    let look = move |block: &Block| {
        // Most boxes weigh what the one before them does, and formatting is slow.
        if latest.0 != block.weights.after {
            let weight = block.weights.after;
            let size = unit.format(weight);
            latest = (weight, format!("{size}, {:.2}%", percent(weight, stacks.total)), size);
        }
        let (_, figures, size) = latest.clone();
        let fill = match (block.name, palette) {
            (None, None) => ink.root,
            (None, Some(_)) => "#d9d9d9",
            (Some(frame), Some(palette)) => &palette[&frame],
            (Some(_), None) => block
                .mark
                .rank
                .map_or(ink.owner(block.owner), |rank| ink.holders[usize::from(rank)]),
        };
        Look { figures, size, fill: fill.to_owned() }
    };
    let mut graph = Graph::new(stacks, boxes, look, &mut page, style)?;
    graph.text_fill = palette.as_ref().map(|_| TEXT_ON_PALETTE);
    Ok((page, graph))
}
