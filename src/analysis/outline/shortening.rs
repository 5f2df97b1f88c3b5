//! Keeping an outline short enough for a picture, by leaving out the middles of its tallest stacks.

use super::{Outline, Role};
use crate::profile::StackId;

const MOST_ROWS: usize = 22;
/// A box under this share of the whole is a few pixels wide, and must not make the picture tall.
const THIN_SHARE: f64 = 0.005;
/// Thin boxes may go this far above the others, or up to `LEAST_THIN_ROWS`.
const ROWS_FOR_THIN: usize = 1;
const LEAST_THIN_ROWS: usize = 7;
/// So many of a stack's outermost boxes always stay.
const KEPT_OUTER: usize = 3;

/// Each list has an entry for each path.
struct Shape {
    /// Of the whole, in the trees where each of its stacks is largest.
    shares: Vec<f64>,
    /// How many boxes stand on it in the stacks that it holds: in the wide ones, and in any.
    tops: Vec<[usize; 2]>,
}

impl Outline<'_> {
    pub fn shorten(&mut self) {
        let shape = self.shape();
        let (shares, mut widest_callee) = (&shape.shares, vec![0.0; self.paths.len()]);
        for (path, parent, _) in self.paths.iter() {
            widest_callee[parent.index()] = shares[path.index()].max(widest_callee[parent.index()]);
        }
        self.is_left_out = vec![false; self.paths.len()];
        // The functions that only pass everything on go first.
        let mut rows = 0;
        for passed_on in [0.9, 0.5, 0.0] {
            let may_go = |path: usize, rows: usize| {
                rows >= KEPT_OUTER && widest_callee[path] >= shares[path] * passed_on
            };
            rows = self.fit(&shape, false, MOST_ROWS, may_go);
        }
        let room = (rows + ROWS_FOR_THIN).max(LEAST_THIN_ROWS);
        self.fit(&shape, true, room, |path, _| shares[path] < THIN_SHARE);
    }

    fn shape(&self) -> Shape {
        let whole = self.trees.iter().map(|stacks| stacks.total).max().unwrap_or(1) as f64;
        let (mut own, mut tops) = (vec![0.0; self.paths.len()], vec![[0; 2]; self.paths.len()]);
        for sample in self.trees.iter().flat_map(|stacks| &stacks.samples) {
            let route = self.routes[&sample.stack];
            own[route.function.index()] += sample.weight as f64 / whole;
            let rows = &mut tops[route.function.index()][1];
            *rows = self.paths.frames(route.top).count().max(*rows);
        }
        for ([wide, any], &share) in tops.iter_mut().zip(&own) {
            *wide = if share >= THIN_SHARE { *any } else { 0 };
        }
        Shape { shares: self.paths.totals(own), tops }
    }

    /// Leaves out boxes, from the outermost, where `may_go` allows it and a stack through them has
    /// more than `room` rows. Gives the rows that are then in use.
    fn fit(
        &mut self,
        shape: &Shape,
        counts_thin: bool,
        room: usize,
        may_go: impl Fn(usize, usize) -> bool,
    ) -> usize {
        let counts = |path: StackId| {
            shape.shares[path.index()] >= if counts_thin { f64::MIN_POSITIVE } else { THIN_SHARE }
        };
        let paths: Vec<_> = self.paths.iter().filter(|&(path, ..)| counts(path)).collect();
        let top = |path: StackId| shape.tops[path.index()][usize::from(counts_thin)];
        // Boxes that are left out together share one row.
        let own_row = |is_left_out: &[bool], path: StackId, parent: StackId| {
            usize::from(!is_left_out[path.index()] || !is_left_out[parent.index()])
        };
        let mut above = vec![0; self.paths.len()];
        for &(path, parent, _) in paths.iter().rev() {
            above[path.index()] = above[path.index()].max(top(path));
            above[parent.index()] = above[parent.index()]
                .max(above[path.index()] + own_row(&self.is_left_out, path, parent));
        }
        let (mut rows, mut most) = (vec![0; self.paths.len()], 0);
        for (path, parent, part) in paths {
            let below = rows[parent.index()];
            let is_too_tall = below + 1 + above[path.index()] > room;
            if is_too_tall
                && self.parts()[part.index()].role != Role::NotCode
                && may_go(path.index(), below)
            {
                self.is_left_out[path.index()] = true;
            }
            rows[path.index()] = below + own_row(&self.is_left_out, path, parent);
            most = most.max(rows[path.index()] + top(path));
        }
        most
    }
}
