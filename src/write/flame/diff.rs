//! The flame graph of a diff.

use foldhash::HashMap;

use super::{
    boxes::{self, Block, Weights},
    graph::{CONTROLS, FILE_BUDGET, Graph, Look},
    key::{Key, Keyed, MOST_KEYED},
};
use crate::{
    Diff, Result, Style,
    analysis::ChangedRow,
    attribute::Owner,
    profile::{Sample, StackId},
    write::page::Page,
};

pub(in crate::write) fn draw_diff(diff: &Diff, style: &Style) -> Result<(Page, Graph)> {
    style.validate()?;
    let (rankings, mut grown) =
        ([diff.before.ranking(), diff.after.ranking()], diff.changed_rows());
    let later = |row: &ChangedRow| &rankings[1].holders[row.ranks[1][0]];
    grown.retain(|row| row.after > row.before && later(row).owner != Owner::Unknown);
    let keyed = |row: &ChangedRow| {
        let sides = rankings.into_iter().zip(&row.ranks);
        let holdings =
            sides.flat_map(|(ranking, ranks)| ranks.iter().map(|&rank| ranking.holdings_of(rank)));
        Keyed {
            holder: diff.describe(row).holder,
            key: later(row).key,
            holdings: holdings.collect(),
        }
    };
    let mut key =
        Key::new(&[&diff.before, &diff.after], grown.iter().take(MOST_KEYED).map(keyed).collect());
    let boxes = boxes::build(&diff.after, &samples(diff), &mut key, style.min_width, FILE_BUDGET)?;
    let (ink, unit) = (style.ink(), diff.after.unit());
    let sides = [("Before", &diff.before), ("After", &diff.after)];
    let caveats = sides.iter().flat_map(|(side, stacks)| {
        stacks.subtitles().into_iter().map(move |caveat| format!("{side}: {caveat}"))
    });

    let caveats: Vec<String> =
        diff.threshold_note().into_iter().chain(caveats).chain(key.guesses()).collect();
    let mut page = Page::new(format!("{}: {}", diff.caption, diff.summary()), &caveats, style);
    key.add_to(&mut page, |rank, _| {
        let ChangedRow { before, after, .. } = grown[rank];
        let (growth, size) = (unit.format(after - before), unit.format(after));
        let words = if before == 0 {
            format!("is new, with {size}")
        } else {
            format!("grew by {growth}, to {size}")
        };
        (ink.changes[shade(before, after)], words)
    });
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
        let size = if before == after {
            "no change".to_owned()
        } else {
            unit.format_change(before, after)
        };
        Look {
            figures: format!(
                "before {}, after {}, {size}",
                unit.format(before),
                unit.format(after)
            ),
            size,
            fill: ink.changes[shade(before, after)].to_owned(),
        }
    };
    let graph = Graph::new(&diff.after, boxes, look, &mut page, style)?;
    Ok((page, graph))
}

/// Tooltips are to have the later side's lines, so each stack is its heaviest there.
fn samples(diff: &Diff) -> Vec<(StackId, Weights)> {
    let mut heaviest: HashMap<StackId, Sample> = HashMap::default();
    for &sample in &diff.after.samples {
        let known = heaviest.entry(diff.after.tree.representative(sample.stack)).or_insert(sample);
        *known = std::cmp::max_by_key(sample, *known, |sample| sample.weight);
    }
    let row = |(stack, [before, after]): (StackId, [u64; 2])| {
        (heaviest.get(&stack).map_or(stack, |sample| sample.stack), Weights::new(before, after))
    };
    let mut samples: Vec<_> = diff.rows().into_iter().map(row).collect();
    samples.sort_unstable_by_key(|&(stack, _)| stack);
    samples
}

/// The place of a change's colour, from halved or gone at 0, through the same at 3, to doubled at 6.
fn shade(before: u64, after: u64) -> usize {
    let change = before.abs_diff(after);
    let strength = match change {
        0 => 0,
        _ if change >= before.min(after) => 3,
        _ => 1 + usize::from(u128::from(change) * 10 >= u128::from(before)),
    };
    if after > before { 3 + strength } else { 3 - strength }
}
