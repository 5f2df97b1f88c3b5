//! Where snapshots and weights lie on the chart.

use crate::{Snapshot, analysis::MOST_BANDS};

/// The bands, then the rest of the heap, the overhead and the stacks.
pub(super) const LAYERS: usize = MOST_BANDS + 3;

/// One snapshot on the chart.
#[derive(Clone, Copy)]
pub(super) struct Point<'a> {
    pub snapshot: &'a Snapshot,
    pub x: f64,
    /// Each band's share of the heap, where a tree on either side says.
    pub shares: Option<[f64; MOST_BANDS]>,
    pub has_tree: bool,
}

impl Point<'_> {
    /// The weight under each layer, and under the top of the last.
    pub fn levels(&self) -> [f64; LAYERS + 1] {
        let mut levels = [0.0; LAYERS + 1];
        let Snapshot { heap, overhead, .. } = *self.snapshot;
        for (band, share) in self.shares.unwrap_or_default().into_iter().enumerate() {
            levels[band + 1] = levels[band] + share * heap as f64;
        }
        levels[MOST_BANDS + 1..].copy_from_slice(
            &[heap, heap + overhead, self.snapshot.total()].map(|level| level as f64),
        );
        levels
    }
}

/// The chart's rectangle, and the weight at its top.
pub(super) struct Plot {
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
    pub most: f64,
}

impl Plot {
    pub fn y(&self, weight: f64) -> f64 {
        self.bottom - (self.bottom - self.top) * weight / self.most
    }
}
