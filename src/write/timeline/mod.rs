//! The heap over time, stacked by the functions that hold it.

mod axis;
mod layers;
mod plot;
mod resident;

use std::fmt::Write;

use axis::Scale;
use plot::{Plot, Point};
use resident::Resident;

use super::{
    key,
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
    let (warnings, notes) = caveats(history);
    let mut page = Page::new(title, &warnings, style);

    let rest = match (about.series, bands.is_empty()) {
        (Series::Moments, true) => "heap",
        (Series::Moments, false) if about.traits().omits_trees => "other, or no tree",
        _ => "other",
    };
    let mut layers: Vec<(usize, &str, String)> = vec![];
    for (index, band) in bands.iter().enumerate() {
        let (name, most) = (band.label.fit(LEGEND_CELLS), about.metric.unit.format(band.most));
        let mark = if band.holder.certain { "" } else { ", a guess" };
        layers.push((index, ink.holders[index], format!("{name} (up to {most}{mark})")));
        if index < history.keyed {
            let words = format!("{} up to {most}{}", about.metric.verb(), key::lines(&band.holder));
            key::add(&mut page, &band.holder, index, ink.holders[index], &words);
        }
    }
    layers.push((
        MOST_BANDS,
        ink.owner(if bands.is_empty() { Owner::Library } else { Owner::Unknown }),
        rest.to_owned(),
    ));
    if snapshots.iter().any(|snapshot| snapshot.overhead > 0) {
        layers.push((MOST_BANDS + 1, ink.root, "allocator overhead".to_owned()));
    }
    if snapshots.iter().any(|snapshot| snapshot.stacks > 0) {
        layers.push((MOST_BANDS + 2, ink.owner(Owner::Group), "stacks".to_owned()));
    }
    let resident = Resident::of(snapshots);
    let legend = layers.iter().skip(history.keyed).map(|(_, fill, name)| (*fill, name.clone()));
    page.add_legend(
        &legend.chain(resident.map(|resident| (ink.text, resident.legend()))).collect::<Vec<_>>(),
        "",
    );
    let (plot, x_of) = draw_axes(&mut page, profile, resident.map_or(0, Resident::room), ink);
    let points = plot::points(snapshots, history, x_of);
    let edges = layers::edges(&points);
    for (layer, fill, _) in layers {
        layers::draw_layer(&mut page, &plot, &edges, layer, fill);
    }
    for band in 0..history.keyed {
        layers::number_band(&mut page, &plot, &edges, band, ink.holders[band]);
    }
    if let Some(resident) = resident {
        resident.draw(&mut page, &plot, &points, ink);
    }
    draw_marks(&mut page, &plot, &points, profile, ink);
    page.add_notes(&notes);
    Ok(page)
}

/// What has to be read before the chart, and what can follow it.
fn caveats(history: &History<'_>) -> (Vec<String>, Vec<String>) {
    let about = &history.profile.about;
    let (mut caveats, mut notes): (Vec<String>, Vec<String>) =
        (about.all_caveats().map(|caveat| caveat.caveat(Audience::Reader)).collect(), vec![]);
    if about.series == Series::Moments && history.sizes.is_empty() {
        caveats.push("There are no trees, so the heap cannot be split by holder".to_owned());
    } else if about.series == Series::Moments {
        notes.push("Dots mark the snapshots with a tree; between them, the split by holder is interpolated".to_owned());
    }
    notes.extend(super::guess::notes(history.bands.iter().map(|band| &band.holder)));
    if history.is_filtered {
        caveats.push("Stacks that the filters drop count as other".to_owned());
    }
    if history.is_incomplete {
        caveats.push(Warning::from(Topic::Incomplete).caveat(Audience::Reader));
    }
    (caveats, notes)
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
