//! The heap over time, stacked by the functions that hold it.

mod axis;
mod plot;
mod resident;

use std::fmt::Write;

use axis::Scale;
use plot::{LAYERS, Plot, Point};
use resident::Resident;

use super::{
    page::{MARGIN, Page},
    style::{Ink, Style},
};
use crate::{
    Profile, Result, Snapshot, Warning,
    analysis::{History, MOST_BANDS},
    attribute::Owner,
    message::{Audience, Topic},
    profile::{Series, exceeds_by_a_percent},
};

const LEGEND_CELLS: usize = 44;

pub(super) fn draw(history: &History<'_>, style: &Style) -> Result<Page> {
    style.validate()?;
    let (profile, bands) = (history.profile, &history.bands);
    let (about, ink) = (&profile.about, style.ink());
    let snapshots = profile.snapshots();
    let largest = snapshots.iter().map(|snapshot| snapshot.heap).max().unwrap_or(0);
    let title = format!("{} over time: up to {}", about.subject(), about.metric.describe(largest));
    let mut page = Page::new(title, &caveats(history), style);

    let rest = match (about.series, bands.is_empty()) {
        (Series::Moments, true) => "heap",
        (Series::Moments, false) if about.traits().omits_trees => "other, or no tree",
        _ => "other",
    };
    let mut layers: Vec<(usize, &str, String)> = vec![];
    for (index, band) in bands.iter().enumerate() {
        let (name, most) = (band.label.fit(LEGEND_CELLS), about.metric.unit.format(band.most));
        let mark = if band.holder.certain { "" } else { ", a guess" };
        layers.push((index, ink.bands[index], format!("{name} (up to {most}{mark})")));
    }
    layers.push((
        MOST_BANDS,
        ink.owner(if bands.is_empty() { Owner::Library } else { Owner::Unknown }),
        rest.to_owned(),
    ));
    if snapshots.iter().any(|snapshot| snapshot.overhead > 0) {
        layers.push((MOST_BANDS + 1, ink.owner(Owner::Event), "allocator overhead".to_owned()));
    }
    if snapshots.iter().any(|snapshot| snapshot.stacks > 0) {
        layers.push((MOST_BANDS + 2, ink.owner(Owner::Group), "stacks".to_owned()));
    }
    let resident = Resident::of(snapshots);
    let legend = layers.iter().map(|(_, fill, name)| (*fill, name.clone()));
    page.add_legend(
        &legend.chain(resident.map(|resident| (ink.text, resident.legend()))).collect::<Vec<_>>(),
        0.0,
    );
    let (plot, x_of) = draw_axes(&mut page, profile, resident.map_or(0, Resident::room), ink);
    let points = points(snapshots, history, x_of);
    for (layer, fill, _) in layers {
        draw_layer(&mut page, &plot, &points, layer, fill);
    }
    if let Some(resident) = resident {
        resident.draw(&mut page, &plot, &points, ink);
    }
    draw_marks(&mut page, &plot, &points, profile, ink);

    Ok(page)
}

fn caveats(history: &History<'_>) -> Vec<String> {
    let mut caveats = vec![];
    if history.profile.about.series == Series::Moments {
        caveats.push(match history.shares.is_empty() {
            true => "There are no trees, so the heap cannot be split by holder".to_owned(),
            false => "Dots mark the snapshots with a tree; between them, the split by holder is interpolated".to_owned(),
        });
    }
    caveats
        .extend(history.profile.about.all_caveats().map(|caveat| caveat.caveat(Audience::Reader)));
    // More would push the chart off the screen, and the legend still marks them.
    caveats.extend(
        super::guess::notes(history.bands.iter().map(|band| &band.holder)).into_iter().take(2),
    );
    if history.is_filtered {
        caveats.push("Stacks that the filters drop count as other".to_owned());
    }
    if history.is_incomplete {
        caveats.push(Warning::from(Topic::Incomplete).caveat(Audience::Reader));
    }
    caveats
}

/// Gives the plot, which reaches at least to `room`, and each snapshot's place across it.
fn draw_axes(
    page: &mut Page,
    profile: &Profile,
    room: u64,
    ink: &Ink,
) -> (Plot, impl Fn(&Snapshot) -> f64 + use<>) {
    let (snapshots, size) = (profile.snapshots(), page.font_size);
    let most =
        snapshots.iter().map(Snapshot::total).max().unwrap_or(0).max(room).max(1) as f64 * 1.04;
    let weights = Scale::of_weight(profile.metric().unit).ticks(0.0, most, 6.0);
    let left =
        MARGIN + 6.0 + weights.iter().map(|(_, label)| page.text_width(label)).fold(0.0, f64::max);
    let top = page.height + size * 2.0;
    let plot = Plot {
        right: (page.width - 2.0 * MARGIN).max(left + 1.0),
        top,
        bottom: top + (page.width * 0.28).clamp(150.0, 900.0).round(),
        most,
    };
    let quiet = |anchor: &str| format!(r#" text-anchor="{anchor}" fill="{}""#, ink.quiet_text);
    for (weight, label) in weights {
        let y = plot.y(weight);
        let _ = writeln!(
            page.body,
            r#"<path d="M{left:.1} {y:.1}H{}" stroke="{}"/>"#,
            plot.right, ink.grid
        );
        page.add_text(left - 6.0, y + size * 0.35, &quiet("end"), &label);
    }
    if profile.about.series == Series::Intervals {
        page.add_text(
            MARGIN,
            top - size * 0.6,
            &quiet("start"),
            &format!("{} per interval", profile.metric().unit),
        );
    }

    let by_time = Snapshot::differ_in_time(snapshots);
    let value = move |snapshot: &Snapshot| snapshot.position(by_time);
    let (scale, title) =
        if by_time { Scale::of_time(profile.about.time_unit) } else { (Scale::Plain, "snapshot") };
    let (low, high) = snapshots
        .iter()
        .map(value)
        .fold((f64::INFINITY, 0.0), |(low, high), value| (value.min(low), value.max(high)));
    let (low, high) = if high > low { (low, high) } else { (low - 0.5, high + 0.5) };
    let (span, right) = ((high - low).max(f64::MIN_POSITIVE), plot.right);
    let x_of = move |value: f64| left + (right - left) * (value - low) / span;
    for (time, label) in scale.ticks(low.max(0.0), high, (right - left) / (size * 9.0)) {
        let x = x_of(time);
        let _ = writeln!(
            page.body,
            r#"<path d="M{x:.1} {}v5" stroke="{}"/>"#,
            plot.bottom, ink.quiet_text
        );
        let x = x.min(page.width - 2.0 - page.text_width(&label) / 2.0);
        page.add_text(x, plot.bottom + size + 7.0, &quiet("middle"), &label);
    }
    page.height = plot.bottom + size * 2.5 + 8.0;
    page.add_text((left + right) / 2.0, page.height, &quiet("middle"), title);
    page.height += MARGIN;
    (plot, move |snapshot: &Snapshot| x_of(value(snapshot)))
}

fn points<'a>(
    snapshots: &'a [Snapshot],
    history: &History<'_>,
    x_of: impl Fn(&Snapshot) -> f64,
) -> Vec<Point<'a>> {
    let point = |snapshot: &'a Snapshot| {
        let shares = history.shares.get(&snapshot.number).copied();
        Point { snapshot, x: x_of(snapshot), shares, has_tree: shares.is_some() }
    };
    let mut points: Vec<Point<'a>> = snapshots.iter().map(point).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let trees: Vec<usize> = (0..points.len()).filter(|&index| points[index].has_tree).collect();
    for pair in trees.windows(2) {
        let (from, to) = (points[pair[0]], points[pair[1]]);
        let (start, end) = (from.shares.unwrap_or_default(), to.shares.unwrap_or_default());
        for point in &mut points[pair[0] + 1..pair[1]] {
            let progress = if to.x > from.x { (point.x - from.x) / (to.x - from.x) } else { 0.5 };
            point.shares = Some(std::array::from_fn(|band| {
                start[band] + (end[band] - start[band]) * progress
            }));
        }
    }
    // An empty heap needs no tree, so the bands can run on to one that is next to theirs.
    let ends = trees
        .first()
        .map(|&first| (first, first.wrapping_sub(1)))
        .into_iter()
        .chain(trees.last().map(|&last| (last, last + 1)));
    for (tree, beside) in ends {
        if points.get(beside).is_some_and(|point| point.snapshot.heap == 0) {
            points[beside].shares = points[tree].shares;
        }
    }
    // Of the snapshots in one pixel, only the first, the last and the extremes can be seen.
    let visible = points.chunk_by(|a, b| a.x.floor() == b.x.floor()).flat_map(|column| {
        let weight = |&index: &usize| column[index].snapshot.total();
        let largest_tree =
            (0..column.len()).filter(|&index| column[index].has_tree).max_by_key(weight);
        let extremes = [
            (0..column.len()).min_by_key(weight),
            (0..column.len()).max_by_key(weight),
            largest_tree,
        ];
        let is_kept = move |&index: &usize| {
            column.len() <= 8
                || index == 0
                || index + 1 == column.len()
                || extremes.contains(&Some(index))
        };
        (0..column.len()).filter(is_kept).map(|index| column[index])
    });
    visible.collect()
}

fn draw_layer(page: &mut Page, plot: &Plot, points: &[Point<'_>], layer: usize, fill: &str) {
    let is_band = layer < MOST_BANDS;
    let mut edges: Vec<(f64, [f64; LAYERS + 1])> = vec![];
    for (index, point) in points.iter().enumerate() {
        // The bands start and end with a wall, wide enough to show a lone tree.
        let is_open = |neighbour: Option<&Point<'_>>| {
            point.shares.is_some() && neighbour.is_none_or(|other| other.shares.is_none())
        };
        let (starts, ends) =
            (is_open(index.checked_sub(1).map(|at| &points[at])), is_open(points.get(index + 1)));
        let reach = if (starts && ends) || points.len() == 1 { 4.0 } else { 0.0 };
        let bare = Point { shares: None, ..*point }.levels();
        if starts && !is_band {
            edges.push((point.x - reach, bare));
        }
        if !is_band || point.shares.is_some() {
            edges.push((point.x - reach, point.levels()));
            if reach > 0.0 {
                edges.push((point.x + reach, point.levels()));
            }
        }
        if ends && !is_band {
            edges.push((point.x + reach, bare));
        }
    }
    let (upper, lower) = (
        edges.iter().map(|(x, levels)| (x, levels[layer + 1])),
        edges.iter().rev().map(|(x, levels)| (x, levels[layer])),
    );
    let outline: Vec<String> =
        upper.chain(lower).map(|(x, level)| format!("{x:.1},{:.1}", plot.y(level))).collect();
    let _ = writeln!(page.body, r#"<polygon points="{}" fill="{fill}"/>"#, outline.join(" "));
}

/// The line, its dots and the label are all of the heap, without the overhead above it.
fn draw_marks(page: &mut Page, plot: &Plot, points: &[Point<'_>], profile: &Profile, ink: &Ink) {
    let y_of = |point: &Point<'_>| plot.y(point.snapshot.heap as f64);
    let line: Vec<String> =
        points.iter().map(|point| format!("{:.1},{:.1}", point.x, y_of(point))).collect();
    let _ = writeln!(
        page.body,
        r#"<polyline points="{}" fill="none" stroke="{}" stroke-linejoin="round"/>"#,
        line.join(" "),
        ink.quiet_text
    );
    for point in
        points.iter().filter(|point| point.has_tree && profile.about.series == Series::Moments)
    {
        let (x, y, tooltip) = (point.x, y_of(point), tooltip(point, profile));
        let _ = writeln!(
            page.body,
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" stroke="{}"><title>{tooltip}</title></circle>"#,
            ink.page
        );
    }
    let tallest = || {
        profile
            .snapshots()
            .iter()
            .rev()
            .max_by_key(|snapshot| snapshot.heap)
            .filter(|snapshot| snapshot.heap > 0)
    };
    let Some(peak) = profile.peak().or_else(tallest) else { return };
    let nearest = points.iter().min_by_key(|point| point.snapshot.number.abs_diff(peak.number));
    if let Some(point) = nearest {
        let is_topped =
            tallest().is_some_and(|tallest| exceeds_by_a_percent(tallest.heap, peak.heap));
        let title = if is_topped { "largest tree" } else { "peak" };
        let label = format!("{title}: {}", tooltip(&Point { snapshot: peak, ..*point }, profile));
        let half = page.text_width(&label) / 2.0;
        let _ = writeln!(
            page.body,
            r#"<path d="M{:.1} {:.1}V{}" stroke="{}" stroke-dasharray="3 3"/>"#,
            point.x,
            plot.top - 4.0,
            plot.bottom,
            ink.text
        );
        let left =
            if profile.about.series == Series::Intervals { page.font_size * 13.0 } else { MARGIN };
        let x = point.x.max(left + half).min(page.width - MARGIN - half);
        page.add_text(
            x,
            plot.top - page.font_size * 0.6,
            r#" text-anchor="middle" font-weight="bold""#,
            &label,
        );
    }
}

fn tooltip(point: &Point<'_>, profile: &Profile) -> String {
    let noun = if profile.about.series == Series::Intervals { "interval" } else { "snapshot" };
    format!(
        "{noun} {}, {}",
        point.snapshot.number,
        profile.metric().unit.format(point.snapshot.heap)
    )
}
