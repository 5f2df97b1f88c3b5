//! Where snapshots and weights lie on the chart.

use crate::{
    Snapshot,
    analysis::{History, MOST_BANDS},
};

/// The bands, then the rest of the heap, the overhead and the stacks.
pub(super) const LAYERS: usize = MOST_BANDS + 3;

/// One snapshot on the chart.
#[derive(Clone, Copy)]
pub(super) struct Point<'a> {
    pub snapshot: &'a Snapshot,
    pub x: f64,
    /// What each band holds, where it has a tree or lies between two.
    pub sizes: Option<[f64; MOST_BANDS]>,
    pub has_tree: bool,
}

/// The weight under each layer, and under the top of the last.
pub(super) type Levels = [f64; LAYERS + 1];

impl Point<'_> {
    /// Where the heap dips between two trees, the bands shrink to fit under it.
    pub fn levels(&self) -> Levels {
        let (mut levels, sizes) = ([0.0; LAYERS + 1], self.sizes.unwrap_or_default());
        let Snapshot { heap, overhead, .. } = *self.snapshot;
        let scale = (heap as f64 / sizes.iter().sum::<f64>().max(1.0)).min(1.0);
        for (band, size) in sizes.into_iter().enumerate() {
            levels[band + 1] = levels[band] + size * scale;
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

pub(super) fn points<'a>(
    snapshots: &'a [Snapshot],
    history: &History<'_>,
    x_of: impl Fn(&Snapshot) -> f64,
) -> Vec<Point<'a>> {
    let point = |snapshot: &'a Snapshot| {
        let sizes = history.sizes.get(&snapshot.number).copied();
        Point { snapshot, x: x_of(snapshot), sizes, has_tree: sizes.is_some() }
    };
    let mut points: Vec<Point<'a>> = snapshots.iter().map(point).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let trees: Vec<usize> = (0..points.len()).filter(|&index| points[index].has_tree).collect();
    for pair in trees.windows(2) {
        let (from, to) = (points[pair[0]], points[pair[1]]);
        let (start, end) = (from.sizes.unwrap_or_default(), to.sizes.unwrap_or_default());
        for point in &mut points[pair[0] + 1..pair[1]] {
            let progress = if to.x > from.x { (point.x - from.x) / (to.x - from.x) } else { 0.5 };
            point.sizes = Some(std::array::from_fn(|band| {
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
            points[beside].sizes = points[tree].sizes;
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
