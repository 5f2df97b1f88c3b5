//! Following holders through a run: how they grew, and what they still held when it ended.

use super::{
    holder_table::HolderTable,
    trend::{Point, Trend},
};
use crate::{Metric, Owner, Snapshot, Stacks, profile::Series};

/// More would cost time on a large file, and show no more of a trend.
const MOST_TREES: usize = 16;

#[derive(Debug)]
pub(crate) struct FollowedRun {
    /// Trees of one metric, in order.
    trees: Vec<Stacks>,
    /// All of that metric, with a tree or without.
    snapshots: Vec<Snapshot>,
    pub at_exit: Option<AtExit>,
    /// It has a column for each of the trees, and then one for what was live at exit.
    table: HolderTable,
    knows_all_holders_at_exit: bool,
}

/// What was still allocated when the run ended, which is the first thing to ask of a leak.
#[derive(Debug)]
pub(crate) struct AtExit {
    /// Its total is of everything, whatever the filters.
    pub metric: Metric,
    /// `None` if that is nothing.
    pub stacks: Option<Stacks>,
}

impl FollowedRun {
    /// All the stacks share one call tree.
    pub fn new(trees: Vec<Stacks>, snapshots: &[Snapshot], at_exit: Option<AtExit>) -> Self {
        let last = at_exit.iter().flat_map(|at_exit| &at_exit.stacks);
        let table = HolderTable::new(&trees.iter().chain(last.clone()).collect::<Vec<_>>());
        let knows_all_holders_at_exit = last
            .flat_map(|stacks| &stacks.ranking().holders)
            .all(|holder| holder.owner != Owner::Unknown);
        Self { trees, snapshots: snapshots.to_vec(), at_exit, table, knows_all_holders_at_exit }
    }

    fn column(&self, stacks: &Stacks) -> Option<usize> {
        self.trees.iter().position(|tree| std::sync::Arc::ptr_eq(&tree.memo, &stacks.memo))
    }

    /// The trend of the holder that has this rank in `stacks`, which is one of the trees.
    pub fn trend(&self, stacks: &Stacks, rank: usize) -> Option<Trend> {
        let own = self.column(stacks).filter(|_| stacks.about.series == Series::Moments)?;
        let point = |column: usize| {
            let (snapshot, row) = (self.trees[column].snapshot, self.table.rows_of(own)[rank]);
            Point {
                snapshot: snapshot.number,
                time: snapshot.time(),
                size: self.table.size(column, row),
            }
        };
        let columns = for_trend(self.trees.len(), own);
        let points: Vec<Point> = columns.iter().map(|&column| point(column)).collect();
        Trend::of(&points).filter(|&trend| self.bears_out(trend, &columns, &points))
    }

    /// Massif's trees tend to catch the tops of a saw-tooth, and only the totals between them show it.
    fn bears_out(&self, trend: Trend, columns: &[usize], points: &[Point]) -> bool {
        let (Trend::Grew { from, to, .. } | Trend::Level { from, to }) = trend;
        let is_within = |time: f64| (from.time..=to.time).contains(&time);
        let mut snapshots = self
            .snapshots
            .iter()
            .filter(|snapshot| snapshot.time() > from.time && snapshot.time() < to.time);
        match trend {
            // A dip that no tree caught could be this holder's.
            Trend::Level { .. } => {
                let seen = columns.iter().map(|&column| &self.trees[column].snapshot);
                let least = seen.filter(|seen| is_within(seen.time())).map(Snapshot::heap).min();
                snapshots.all(|snapshot| {
                    snapshot.heap >= least.unwrap_or(0).saturating_sub(to.size / 10)
                })
            }
            // Many rising steps are no accident, unless the whole heap fell below what it had held.
            Trend::Grew { .. } => snapshots.all(|snapshot| {
                let held = points[points
                    .partition_point(|point| point.time < snapshot.time())
                    .saturating_sub(1)]
                .size;
                snapshot.heap >= held - held / 10
            }),
        }
    }

    /// `None` if what it held may be among the bytes without a stack.
    pub fn held_at_exit(&self, stacks: &Stacks, rank: usize) -> Option<u64> {
        self.at_exit.as_ref()?.stacks.as_ref()?;
        let held =
            self.table.size(self.trees.len(), self.table.rows_of(self.column(stacks)?)[rank]);
        (held > 0 || self.knows_all_holders_at_exit).then_some(held)
    }
}

/// Up to `most` positions among so many, evenly from the first to the last.
pub(super) fn spread_out(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most);
    (0..taken).map(move |step| step * (count - 1) / (taken - 1).max(1))
}

/// The positions among so many trees that a trend goes by. The one that is explained takes the
/// place of the nearest.
pub(super) fn for_trend(count: usize, own: usize) -> Vec<usize> {
    let mut positions: Vec<usize> = spread_out(count, MOST_TREES).collect();
    if let Some(nearest) = positions.iter_mut().min_by_key(|position| position.abs_diff(own)) {
        *nearest = own;
    }
    positions
}
