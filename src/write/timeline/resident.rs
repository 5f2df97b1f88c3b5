//! The resident set, as a dashed line over the heap.

use std::fmt::Write;

use super::plot::{Plot, Point};
use crate::{
    Snapshot, Unit,
    write::{page::Page, style::Ink},
};

/// On one scale, a resident set over this many times the heap would flatten the heap's bands.
const MOST_TIMES_HEAP: u64 = 3;

#[derive(Clone, Copy)]
pub(super) struct Resident {
    most: u64,
    has_own_scale: bool,
}

impl Resident {
    pub fn of(snapshots: &[Snapshot]) -> Option<Self> {
        let most =
            snapshots.iter().map(|snapshot| snapshot.resident).max().filter(|&most| most > 0)?;
        let heap = snapshots.iter().map(Snapshot::total).max()?;
        Some(Self { most, has_own_scale: most / MOST_TIMES_HEAP > heap })
    }

    /// How high the axis has to reach for it.
    pub fn room(self) -> u64 {
        if self.has_own_scale { 0 } else { self.most }
    }

    pub fn legend(self) -> String {
        let scale = if self.has_own_scale { ", on a scale of its own" } else { "" };
        format!("resident set, dashed (up to {}{scale})", Unit::Bytes.format(self.most))
    }

    pub fn draw(self, page: &mut Page, plot: &Plot, points: &[Point<'_>], ink: &Ink) {
        let factor = if self.has_own_scale { plot.most / self.most as f64 } else { 1.0 };
        let known = points.iter().filter(|point| point.snapshot.resident > 0);
        let corner = |point: &Point<'_>| {
            format!("{:.1},{:.1}", point.x, plot.y(point.snapshot.resident as f64 * factor))
        };
        let _ = writeln!(
            page.body,
            r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="1.5" stroke-dasharray="7 4"/>"#,
            known.map(corner).collect::<Vec<_>>().join(" "),
            ink.text
        );
    }
}
