//! The stacks of one snapshot, as the file has them.

use std::sync::Arc;

use super::{About, InputFormat, Marker, Sample, Series, SiteId, SiteTable, Snapshot, TimeUnit};
use crate::{Result, Warning, symbol::is_entry_point, unit::percent, warning::Warnings};

/// What a reader makes of one tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Folded {
    /// One for each stack, none of them zero, adding up to the snapshot's heap.
    pub samples: Vec<Sample>,
    /// The share of the snapshot's total, in percent, under which the file gives no callers.
    pub threshold: f64,
    pub warnings: Warnings,
}

/// A tree that a reader has found but not yet parsed.
pub(crate) trait Unfolded: std::fmt::Debug + Send + Sync {
    fn fold(&self, snapshot: &Snapshot, table: &mut SiteTable) -> Result<Folded>;
}

#[derive(Debug, Default)]
pub(crate) enum TreeSlot {
    /// The snapshot has no tree, or it went by in a stream and was not wanted.
    #[default]
    Empty,
    Unfolded(Box<dyn Unfolded>),
    /// An error waits here until the tree is asked for.
    Folded(Box<Result<Folded>>),
}

/// One snapshot's call stacks, before any naming or filtering. A
/// [`Transform`](crate::Transform) turns it into [`Stacks`](crate::Stacks).
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) about: Arc<About>,
    pub(crate) table: Arc<SiteTable>,
    pub(crate) snapshot: Snapshot,
    /// What the executable is called as a module.
    pub(crate) module_name: String,
    pub(crate) is_peak: bool,
    /// How many intervals were added up to make it, if it is their sum.
    pub(crate) summed: Option<usize>,
    pub(crate) folded: Folded,
    /// Short forms of the warnings that a picture has to carry with it.
    pub(crate) caveats: Vec<String>,
}

impl Tree {
    /// The snapshot that it belongs to.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// What is missing from this tree, and why it was chosen if that is not plain.
    pub fn warnings(&self) -> &[Warning] {
        &self.folded.warnings.0
    }

    /// Which snapshot this is, in words; empty where the file has only the one.
    pub(crate) fn moment(&self) -> String {
        let peak = if self.is_peak { " (peak)" } else { "" };
        let number = self.snapshot.number;
        match (self.summed, self.about.series, self.about.time_unit) {
            (Some(count), ..) => {
                format!("sum of {count} interval{}", if count == 1 { "" } else { "s" })
            }
            _ if self.snapshot.undated => String::new(),
            (_, Series::Intervals, unit @ TimeUnit::Clock) => {
                format!("interval {number} at {}{peak}", unit.format(self.snapshot.time))
            }
            (_, Series::Intervals, _) => format!("interval {number}{peak}"),
            _ => format!("snapshot {number}{peak}"),
        }
    }

    /// The program and the snapshot.
    pub(crate) fn caption(&self) -> String {
        match self.moment().as_str() {
            "" => self.about.subject(),
            moment => format!("{}, {moment}", self.about.subject()),
        }
    }

    pub(crate) fn weight_where(&self, holds: impl Fn(&[SiteId]) -> bool) -> u64 {
        let samples = self.folded.samples.iter();
        samples
            .filter(|sample| holds(self.table.stack(sample.stack)))
            .map(|sample| sample.weight)
            .sum()
    }

    pub(crate) fn weight_under(&self, marker: Marker) -> u64 {
        self.weight_where(|stack| stack[0] == marker.site())
    }

    /// Says so when over a tenth of the weight starts from a false root or from none.
    pub(super) fn note_missing_callers(&mut self) {
        let lower =
            [0.1, 0.01].into_iter().find(|&lower| lower < self.folded.threshold).unwrap_or(0.0);
        let lower_threshold = match self.about.format {
            InputFormat::MsPrint => format!("pass --threshold={lower} to Valgrind and ms_print"),
            _ => format!("rerun Valgrind with --threshold={lower}"),
        };
        let mut causes = vec![
            (
                "threshold",
                self.weight_under(Marker::BelowThreshold),
                format!("is below the threshold, with callers unknown: {lower_threshold}"),
            ),
            (
                "no stack",
                self.weight_under(Marker::NoStack),
                "has no stack: try Valgrind's --threshold=0 and --keep-debuginfo=yes".to_owned(),
            ),
        ];
        // A deeper stack shows that the limit was raised in a way that the file does not record.
        let is_deeper =
            |limit: usize| self.weight_where(|stack| self.unwound(stack, limit + 1)) > 0;
        if let Some(limit) = self.about.depth_limit.filter(|limit| !is_deeper(limit.frames + 1)) {
            let weight = self.weight_where(|stack| self.is_cut_at(limit.frames, stack));
            let words =
                format!("lost its outer frames at depth {}: {}", limit.frames, limit.remedy);
            causes.insert(0, ("depth", weight, words));
        }

        let heap = self.snapshot.heap;
        let is_large = |weight: u64| u128::from(weight) * 10 > u128::from(heap);
        if !is_large(causes.iter().map(|cause| cause.1).sum()) {
            return;
        }
        let one_stands_out = causes.iter().any(|cause| is_large(cause.1));
        for (topic, weight, words) in causes {
            if is_large(weight) || (!one_stands_out && weight > 0) {
                let share = percent(weight, heap);
                let share = format!("{share:.*}%", usize::from(share < 1.0));
                let place = match self.snapshot.undated {
                    true => "the total".to_owned(),
                    false => format!("snapshot {}", self.snapshot.number),
                };
                self.folded.warnings.note(topic, format!("{share} of {place} {words}"));
                self.caveats.push(format!("{share} {words}"));
            }
        }
    }

    fn is_cut_at(&self, limit: usize, stack: &[SiteId]) -> bool {
        self.unwound(stack, limit) && !is_entry_point(&self.table.site(stack[0]).symbol)
    }

    /// Whether the stack has at least so many return addresses, and ends in a known one.
    fn unwound(&self, stack: &[SiteId], depth: usize) -> bool {
        stack.len() >= depth
            && stack[0] != Marker::BelowThreshold.site()
            && physical_depth(&self.table, stack) >= depth
    }
}

/// Counts return addresses. Inlined frames share their caller's address; so does direct
/// recursion, which shows as the same site coming round again.
fn physical_depth(table: &SiteTable, stack: &[SiteId]) -> usize {
    let mut depth = 0;
    let mut outermost: Option<(SiteId, u64)> = None;
    for &id in stack {
        let address = table.site(id).address;
        if !outermost.is_some_and(|(first, shared)| first != id && Some(shared) == address) {
            depth += 1;
            outermost = address.map(|address| (id, address));
        }
    }
    depth
}
