//! The coloured layers of the chart, and the numbers in them.

use std::fmt::Write;

use super::plot::{Levels, Plot, Point};
use crate::{
    analysis::MOST_BANDS,
    write::{page::Page, style::text_on},
};

/// In pixels: how far to each side a tree without a neighbour is drawn, so that it can be seen.
const LONE_REACH: f64 = 4.0;

/// The levels from left to right. The bands start and end with a wall.
pub(super) fn edges(points: &[Point<'_>]) -> Vec<(f64, Levels)> {
    let mut edges = vec![];
    for (index, point) in points.iter().enumerate() {
        let beside = [index.checked_sub(1).map(|at| &points[at]), points.get(index + 1)];
        let [starts, ends] = beside
            .map(|other| point.sizes.is_some() && other.is_none_or(|other| other.sizes.is_none()));
        let reach = if (starts && ends) || points.len() == 1 { LONE_REACH } else { 0.0 };
        let walls = [(beside[0], -reach), (beside[1], reach)]
            .map(|(other, reach)| wall(point, other, reach));
        let bare = |(x, mut levels): (f64, Levels)| {
            levels[..=MOST_BANDS].fill(0.0);
            (x, levels)
        };
        edges.extend([bare(walls[0]), walls[0]].into_iter().filter(|_| starts || reach > 0.0));
        edges.push((point.x, point.levels()));
        edges.extend([walls[1], bare(walls[1])].into_iter().filter(|_| ends || reach > 0.0));
    }
    edges
}

/// The point's levels, moved so far to one side, where the total may be lower.
fn wall(point: &Point<'_>, other: Option<&Point<'_>>, reach: f64) -> (f64, Levels) {
    let Some(other) = other else { return (point.x + reach, point.levels()) };
    let progress = if other.x == point.x { 0.0 } else { (reach / (other.x - point.x)).min(1.0) };
    let (own, theirs) = (point.levels(), Point { sizes: point.sizes, ..*other }.levels());
    (
        point.x + (other.x - point.x) * progress,
        std::array::from_fn(|at| own[at] + (theirs[at] - own[at]) * progress),
    )
}

pub(super) fn draw_layer(
    page: &mut Page,
    plot: &Plot,
    edges: &[(f64, Levels)],
    layer: usize,
    fill: &str,
) {
    let upper = edges.iter().map(|(x, levels)| (x, levels[layer + 1]));
    let lower = edges.iter().rev().map(|(x, levels)| (x, levels[layer]));
    let corners: Vec<String> =
        upper.chain(lower).map(|(x, level)| format!("{x:.1},{:.1}", plot.y(level))).collect();
    // A border in the page's colour parts the bands, whatever colours the reader can tell apart.
    let border =
        format!(r#" stroke="{}" stroke-width="0.75" stroke-linejoin="round""#, page.background());
    let border = if layer < MOST_BANDS { &border } else { "" };
    let _ =
        writeln!(page.body, r#"<polygon points="{}" fill="{fill}"{border}/>"#, corners.join(" "));
}

/// Puts the band's number where the band has the most room for it, if it has enough anywhere.
pub(super) fn number_band(
    page: &mut Page,
    plot: &Plot,
    edges: &[(f64, Levels)],
    band: usize,
    fill: &str,
) {
    let (size, last) = (page.font_size, edges.len().saturating_sub(1));
    let level_at = |x: f64, level: usize| {
        let after = edges.partition_point(|edge| edge.0 < x).min(last);
        let ((left, from), (right, to)) = (edges[after.saturating_sub(1)], edges[after]);
        let progress =
            if right > left { ((x - left) / (right - left)).clamp(0.0, 1.0) } else { 1.0 };
        plot.y(from[level] + (to[level] - from[level]) * progress)
    };
    let room_at = |x: f64| {
        let across = [x - size, x, x + size];
        let top = across.iter().map(|&x| level_at(x, band + 1)).fold(f64::MIN, f64::max);
        let bottom = across.iter().map(|&x| level_at(x, band)).fold(f64::MAX, f64::min);
        (bottom - top, x, (top + bottom) / 2.0)
    };
    let (left, right) = (edges[0].0 + size, edges[last].0 - size);
    let places = (1..100).map(|step| left + (right - left) * f64::from(step) / 100.0);
    if let Some((_, x, y)) = places
        .map(room_at)
        .filter(|&(room, ..)| room >= size && right > left)
        .max_by(|a, b| a.0.total_cmp(&b.0))
    {
        let attributes =
            format!(r#" text-anchor="middle" font-weight="bold" fill="{}""#, text_on(fill));
        page.add_text(x, y + size * 0.35, &attributes, &(band + 1).to_string());
    }
}
