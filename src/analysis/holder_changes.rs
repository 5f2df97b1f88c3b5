//! How each holder changed between the two sides of a diff.

use std::cmp::Reverse;

use super::{diff::Diff, holder_table::HolderTable};
use crate::{HeldLine, Holder};

/// A [`Holder`] whose size differs between the sides of a [`Diff`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HolderChange {
    /// The holder on its larger side. Its file, line and call are those of the line that changed most.
    pub holder: Holder,
    /// Its size on the earlier side.
    pub before: u64,
    /// Its size on the later side.
    pub after: u64,
}

/// A row of the holders' table whose size changed.
pub(crate) struct ChangedRow {
    /// On each side, the ranks of the holders that it stands for. There is nearly always at most one.
    pub ranks: [Vec<usize>; 2],
    pub before: u64,
    pub after: u64,
}

impl Diff {
    /// The holders whose size changed, largest change first. Unlike stacks, they line up when a
    /// caller has been renamed.
    pub fn holders(&self) -> Vec<HolderChange> {
        self.changed_rows().iter().map(|row| self.describe(row)).collect()
    }

    /// Largest change first.
    pub(crate) fn changed_rows(&self) -> Vec<ChangedRow> {
        let table = HolderTable::new(&[&self.before, &self.after]);
        let mut ranks = vec![[vec![], vec![]]; table.rows.len()];
        for side in [0, 1] {
            for (rank, &row) in table.rows_of(side).iter().enumerate() {
                ranks[row as usize][side].push(rank);
            }
        }
        let row = |(ranks, row)| ChangedRow {
            ranks,
            before: table.size(0, row),
            after: table.size(1, row),
        };
        let mut rows: Vec<ChangedRow> = ranks.into_iter().zip(0..).map(row).collect();
        rows.retain(|row| row.before != row.after);
        rows.sort_by_key(|row| Reverse((row.before.abs_diff(row.after), row.after)));
        rows
    }

    pub(crate) fn describe(
        &self,
        &ChangedRow { ref ranks, before, after }: &ChangedRow,
    ) -> HolderChange {
        let (sides, larger) = ([&self.before, &self.after], usize::from(after > before));
        let holder = sides[larger].holder(ranks[larger][0]);
        let other = ranks[1 - larger].first().map(|&rank| sides[1 - larger].holder(rank));
        // An edit above a function moves its lines, so a line is also known by the call that it makes.
        let size_on_other_side = |line: &HeldLine| {
            let same_call =
                other.iter().flat_map(Holder::lines).filter(|other| other.via == line.via);
            let same = same_call
                .min_by_key(|other| other.line.unwrap_or(0).abs_diff(line.line.unwrap_or(0)));
            same.map_or(0, |other| other.size)
        };
        let changes = holder.lines.iter().take(64);
        let most_changed =
            changes.min_by_key(|line| Reverse(line.size.saturating_sub(size_on_other_side(line))));
        let HeldLine { file, line, via, .. } = most_changed.unwrap_or(&holder.lines[0]).clone();
        HolderChange { holder: Holder { file, line, via, ..holder }, before, after }
    }
}
