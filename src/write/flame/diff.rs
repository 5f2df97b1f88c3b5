//! The flame graph of a diff.

use super::{
    boxes::{Block, Weights},
    chart::{Chart, Words},
    graph::{FILE_BUDGET, Graph, Look},
    stacks::{caveats, outline_remark},
};
use crate::{
    Diff, Result, Style,
    analysis::{ChangedRow, MOST_KEYED},
    write::{
        key::{self, Keyed},
        page::Page,
    },
};

const WIDTHS: &str = "Each stack is as wide as on its larger side. A figure with a sign is a change, and one without is a size";
const RENAMES: &str =
    "Where a holder's callers were renamed or inlined, its box stands on the later ones";

pub(in crate::write) fn draw_diff(diff: &Diff, style: &Style) -> Result<(Page, Graph)> {
    let (sides, changed) = ([&diff.before, &diff.after], leaders(diff));
    let keyed = |row: &ChangedRow| {
        let of_side = |side: usize| row.ranks[side].iter().map(move |&rank| (side, rank));
        Keyed { holder: diff.describe(row).holder, ranks: of_side(0).chain(of_side(1)).collect() }
    };
    let keyed: Vec<Keyed> = changed.iter().map(keyed).collect();
    let chart = Chart::new(&sides, &keyed, style, FILE_BUDGET)?;
    let (ink, unit) = (style.ink(), diff.after.unit());

    let (mut warnings, mut notes) = (vec![], vec![WIDTHS.to_owned()]);
    notes.extend(key::guesses(&keyed));
    notes.extend(
        chart.has_renames.then(|| RENAMES.to_owned()).into_iter().chain(diff.threshold_note()),
    );
    for (side, (first, last)) in ["Before", "After"].into_iter().zip(sides.map(caveats)) {
        warnings.extend(first.iter().map(|caveat| format!("{side}: {caveat}")));
        notes.extend(last.iter().map(|caveat| format!("{side}: {caveat}")));
    }
    let title = if diff.is_of_one_profile() {
        diff.title()
    } else {
        // Two files' names would push the figures to a second line, so they go under the title.
        warnings.insert(0, format!("From {}", diff.caption));
        format!("{}: {}", diff.after.about.subject(), diff.summary())
    };
    let mut page = Page::new(title, &warnings, style);
    for (rank, (Keyed { holder, .. }, row)) in keyed.iter().zip(&changed).enumerate() {
        let place = key::heaviest_line(holder).map(|place| format!(", at {place}"));
        let words = change(row, diff) + &place.unwrap_or_default();
        let fill = ink.leading_changes[usize::from(row.after > row.before)];
        key::add(&mut page, holder, rank, fill, &words);
    }

    let remark = outline_remark(&chart);
    let look = |block: &Block, words: &Words| {
        let Weights { before, after, .. } = block.weights;
        let (change, size) = (unit.format_change(before, after), unit.format(after));
        let figures = format!(
            "before {}, after {size}, {}",
            unit.format(before),
            if before == after { "no change" } else { &change }
        );
        let fill = match words.rank {
            Some(_) if before != after => ink.leading_changes[usize::from(after > before)],
            _ => ink.changes[shade(before, after)],
        };
        let size = match shade(before, after) {
            _ if before == after => size,
            2..=4 => format!("{size} ({change})"),
            _ => change,
        };
        Look { figures, size, fill: fill.to_owned() }
    };
    let graph = Graph::new(chart, unit, look, &mut page, style)?;
    let meanings = [
        "halved or gone",
        "shrank",
        "shrank under 10%",
        "within 1%",
        "grew under 10%",
        "grew",
        "new or doubled",
    ];
    let legend: Vec<_> = ink.changes.into_iter().zip(meanings.map(str::to_owned)).collect();
    page.add_legend(&legend, &remark);
    page.add_notes(&notes);
    Ok((page, graph))
}

/// The holders that changed most, either way. One that changed a hundredth as much as the first is no news.
fn leaders(diff: &Diff) -> Vec<ChangedRow> {
    let is_marker = |row: &ChangedRow| {
        [&diff.before, &diff.after]
            .into_iter()
            .zip(&row.ranks)
            .any(|(side, ranks)| ranks.iter().any(|&rank| side.is_marker(rank)))
    };
    let mut rows: Vec<ChangedRow> =
        diff.changed_rows().into_iter().filter(|row| !is_marker(row)).take(MOST_KEYED).collect();
    let least = rows.first().map_or(0, |first| first.before.abs_diff(first.after) / 100);
    rows.retain(|row| row.before.abs_diff(row.after) >= least);
    rows
}

fn change(&ChangedRow { before, after, .. }: &ChangedRow, diff: &Diff) -> String {
    let [change, before_size, size] =
        [before.abs_diff(after), before, after].map(|amount| diff.after.unit().format(amount));
    // A holder with nothing on one side may still have bytes below the threshold there.
    let may_be_hidden = diff.below_threshold.map(|below| below > 0);
    match (before, after) {
        (0, _) if may_be_hidden[0] => format!("grew by {change}, in stacks that are new"),
        (_, 0) if may_be_hidden[1] => format!("shrank by {change}, in stacks that are gone"),
        (0, _) => format!("is new, with {size}"),
        (_, 0) => format!("is gone, and had {before_size}"),
        _ if after > before => format!("grew by {change}, to {size}"),
        _ => format!("shrank by {change}, to {size}"),
    }
}

/// The place of a change's colour, from halved or gone at 0, through the same at 3, to doubled at 6.
fn shade(before: u64, after: u64) -> usize {
    let change = before.abs_diff(after);
    let strength = match change {
        _ if change <= before / 100 => 0,
        _ if change >= before.min(after) => 3,
        _ => 1 + usize::from(u128::from(change) * 10 >= u128::from(before)),
    };
    if after > before { 3 + strength } else { 3 - strength }
}
