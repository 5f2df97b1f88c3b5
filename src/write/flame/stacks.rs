//! The flame graph of one snapshot.

use super::{
    boxes::Block,
    chart::{Chart, Words},
    graph::{Graph, Look},
    layout,
};
use crate::{
    Holder, Result, Stacks, Style,
    analysis::MOST_KEYED,
    attribute::Owner,
    message::{Audience, advice},
    text::{excerpt, percent, rough_share},
    write::{
        entry::name_of,
        key::{self, Keyed},
        page::{GUESS_SWATCH, Page},
        style::Ink,
    },
};

/// Without a minimum width in the style, the SVG is kept within about `budget` bytes.
pub(in crate::write) fn draw_stacks(
    stacks: &Stacks,
    style: &Style,
    budget: usize,
) -> Result<(Page, Graph)> {
    let keyed = |rank| Keyed { holder: stacks.holder(rank), ranks: vec![(0, rank)] };
    let keyed: Vec<Keyed> = stacks.leaders().take(MOST_KEYED).map(keyed).collect();
    let chart = Chart::new(&[stacks], &keyed, style, budget)?;
    let (ink, unit) = (style.ink(), stacks.unit());

    let (warnings, notes) = caveats(stacks);
    let mut page = Page::new(stacks.title(), &warnings, style);
    for (rank, Keyed { holder, .. }) in keyed.iter().enumerate() {
        // A palette's colours go by name, so there only the number is the key.
        let fill = if style.colors.0.is_some() { ink.page } else { ink.holders[rank] };
        key::add(&mut page, holder, rank, fill, &key_words(holder, stacks));
    }

    let palette = style
        .colors
        .0
        .map(|palette| layout::palette_colours(palette, &chart.tree, &chart.blocks))
        .transpose()?;
    let (legend, remark) =
        (if palette.is_none() { legend(&chart, ink) } else { vec![] }, outline_remark(&chart));
    let scattered = scattered(&keyed, &chart).filter(|_| !stacks.reversed);
    let mut latest = (0, String::new(), String::new());
    let look = |block: &Block, words: &Words| {
        // Most boxes weigh what the one before them does, and formatting is slow.
        if latest.0 != block.weights.after {
            let weight = block.weights.after;
            let size = unit.format(weight);
            latest = (weight, format!("{size}, {:.2}%", percent(weight, stacks.total)), size);
        }
        let (_, figures, size) = latest.clone();
        let fill = match (block.name, &palette) {
            (Some(frame), Some(palette)) => &palette[&frame],
            _ => fill(block, words, ink),
        };
        Look { figures, size, fill: fill.to_owned() }
    };
    let graph = Graph::new(chart, unit, look, &mut page, style)?;
    page.add_legend(&legend, &remark);
    page.add_notes(&[Vec::from_iter(scattered), key::guesses(&keyed), notes].concat());
    Ok((page, graph))
}

/// What has to be read before the graph, and what can follow it.
pub(in crate::write) fn caveats(stacks: &Stacks) -> (Vec<String>, Vec<String>) {
    let (mut first, mut last) = (Vec::from_iter(stacks.filter_note()), vec![]);
    for caveat in stacks.caveats.iter().chain(&stacks.naming_caveats()) {
        let list = if caveat.is_of_whole() { &mut first } else { &mut last };
        list.push(caveat.caveat(Audience::Reader));
    }
    (first, last)
}

pub(super) fn outline_remark(chart: &Chart) -> String {
    match chart.is_outline {
        true => format!("An outline; {} draws every frame", advice::flag("all_frames")),
        false => String::new(),
    }
}

/// Says so if one of the key's holders has no box with even a quarter of its size.
fn scattered(keyed: &[Keyed], chart: &Chart) -> Option<String> {
    let boxes = |rank| {
        chart.blocks.iter().zip(&chart.words).filter(move |(_, words)| words.rank == Some(rank))
    };
    let is_scattered = |&(rank, keyed): &(usize, &Keyed)| {
        boxes(rank).all(|(block, _)| block.weights.after < keyed.holder.size / 4)
    };
    let (rank, Keyed { holder, .. }) =
        keyed.iter().enumerate().find(is_scattered).filter(|_| chart.is_outline)?;
    let (name, flag) = (excerpt(&holder.name, 60), advice::flag("reverse"));
    Some(format!(
        "{name} is spread over {} small boxes; {flag} brings those of each line together",
        boxes(rank).count()
    ))
}

/// `holds 13.1 MiB, 74%, most at main.rs:10`
fn key_words(holder: &Holder, stacks: &Stacks) -> String {
    let place = match stacks.upkeep(holder.rank).filter(|_| holder.owner != Owner::Program) {
        Some(upkeep) => format!(", as {}", name_of(upkeep)),
        None => key::lines(holder),
    };
    format!(
        "{} {}, {}{place}",
        stacks.metric.verb(),
        stacks.unit().format(holder.size),
        rough_share(holder.size, stacks.total)
    )
}

fn fill(block: &Block, words: &Words, ink: &Ink) -> &'static str {
    match words.rank {
        Some(rank) => ink.holders[rank],
        None if block.name.is_none() => ink.root,
        None if words.is_line => ink.line,
        None => ink.owner(block.owner),
    }
}

/// Only the colours that the picture has.
fn legend(chart: &Chart, ink: &Ink) -> Vec<(&'static str, String)> {
    let runtime = if chart.is_outline { "the runtime" } else { "runtime and allocator wrappers" };
    let meanings = [
        (ink.owner(Owner::Program), "the program's functions"),
        (ink.line, "what smaller holders hold"),
        (ink.owner(Owner::Library), "libraries"),
        (ink.owner(Owner::Runtime), runtime),
        (ink.owner(Owner::Group), "process, thread or probe"),
        (ink.owner(Owner::Event), "call or value"),
        (ink.owner(Owner::Unknown), "unknown"),
    ];
    let visible = || {
        let boxes = chart.blocks.iter().zip(&chart.words);
        boxes.filter(|(block, _)| block.weights.width() >= chart.blocks[0].weights.width() / 300)
    };
    let is_used = |(colour, _): &(&str, &str)| {
        visible().any(|(block, words)| fill(block, words, ink) == *colour)
    };
    let has_guess = visible().any(|(_, words)| words.is_guess);
    meanings
        .into_iter()
        .filter(is_used)
        .chain(has_guess.then_some((GUESS_SWATCH, "a guess")))
        .map(|(colour, words)| (colour, words.to_owned()))
        .collect()
}
