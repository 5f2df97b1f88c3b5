//! The flame graph of a diff.

use super::{
    boxes::{self, Block, Weights},
    graph::{CONTROLS, FILE_BUDGET, Graph, Look},
    layout,
};
use crate::{Diff, Result, Style, write::page::Page};

pub(in crate::write) fn draw_diff(diff: &Diff, style: &Style) -> Result<(Page, Graph)> {
    style.validate()?;
    let samples = diff
        .rows()
        .into_iter()
        .map(|(stack, [before, after])| (stack, Weights::new(before, after)));
    let blocks =
        boxes::build(&diff.after, &samples.collect::<Vec<_>>(), style.min_width, FILE_BUDGET)?;
    let (ink, unit) = (style.ink(), diff.after.unit());
    let sides = [("Before", &diff.before), ("After", &diff.after)];
    let caveats = sides.iter().flat_map(|(side, stacks)| {
        stacks.subtitles().into_iter().map(move |caveat| format!("{side}: {caveat}"))
    });

    let caveats: Vec<String> = diff.threshold_note().into_iter().chain(caveats).collect();
    let mut page = Page::new(format!("{}: {}", diff.caption, diff.summary()), &caveats, style);
    let meanings = [
        (6, "new or doubled"),
        (5, "grew"),
        (4, "grew under 10%"),
        (3, "same"),
        (2, "shrank under 10%"),
        (1, "shrank"),
        (0, "halved or gone"),
    ];
    page.add_legend(
        &meanings.map(|(shade, words)| (ink.changes[shade], words.to_owned())),
        page.text_width(CONTROLS),
    );

    let look = |block: &Block| {
        let Weights { before, after, .. } = block.weights;
        let (change, whole) = (u128::from(before.abs_diff(after)), u128::from(before));
        let is_doubled_or_halved = change >= u128::from(before.min(after));
        let strength = if change == 0 {
            0
        } else if is_doubled_or_halved {
            3
        } else {
            1 + usize::from(change * 10 >= whole)
        };
        let size =
            if change == 0 { "no change".to_owned() } else { unit.format_change(before, after) };
        Look {
            figures: format!(
                "before {}, after {}, {size}",
                unit.format(before),
                unit.format(after)
            ),
            size,
            fill: ink.changes[if after > before { 3 + strength } else { 3 - strength }].to_owned(),
        }
    };
    let graph =
        Graph::new(&diff.after.tree, &blocks, look, &mut page, style, layout::script(style)?)?;
    Ok((page, graph))
}
