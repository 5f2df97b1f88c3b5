//! Replaying allocations and frees, in memory that follows the kinds of allocation and not the events.

use std::sync::Arc;

use crate::{
    Error, ErrorKind, Result, Snapshot,
    message::limits,
    profile::{Time, TreeState},
};

/// When there would be more, every other one goes.
const MOST_SNAPSHOTS: usize = 100;

/// One size, allocated by one stack.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kind {
    pub size: u64,
    pub trace: u32,
}

/// Some kinds, by their numbers, each with a count of blocks.
type Counts = Arc<[(u32, u64)]>;

/// Counts of blocks. Where several lists have a kind, the last counts.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks(Vec<Counts>);

impl Blocks {
    fn merged(&self) -> Vec<(u32, u64)> {
        let mut counts: Vec<(u32, u64)> =
            self.0.iter().rev().flat_map(|counts| counts.iter().copied()).collect();
        counts.sort_by_key(|&(kind, _)| kind);
        counts.dedup_by_key(|&mut (kind, _)| kind);
        counts
    }

    /// The weight of each kind's trace, and their sum.
    pub fn weights(&self, kinds: &[Kind], counts_bytes: bool) -> Result<(Vec<(u32, u64)>, u64)> {
        let (mut weights, mut total) = (vec![], 0u64);
        for (kind, count) in self.merged() {
            let Kind { size, trace } = kinds[kind as usize];
            let weight = count
                .checked_mul(if counts_bytes { size } else { 1 })
                .ok_or_else(Error::overflow)?;
            total = total.checked_add(weight).ok_or_else(Error::overflow)?;
            if weight > 0 {
                weights.push((trace, weight));
            }
        }
        Ok((weights, total))
    }
}

#[derive(Default)]
struct Counter {
    size: u64,
    live: u64,
    allocated: u64,
    temporary: u64,
    /// `live` as it was at the peak numbered `peak`. It is noted at the first change after that, so
    /// a counter with an older number has not changed since the latest peak.
    at_peak: u64,
    peak: u64,
    trace: u32,
    /// Since the last snapshot.
    has_changed: bool,
}

/// A snapshot, and the number of ticks before it, which orders it among those of the same time.
struct Moment {
    tick: u64,
    snapshot: Snapshot,
    counts: Counts,
}

#[derive(Default)]
pub(super) struct Replay {
    counters: Vec<Counter>,
    changed: Vec<u32>,
    /// The present: its time, heap and resident set.
    now: Snapshot,
    ticks: u64,
    /// The kind that the previous event allocated, if it did.
    just_allocated: Option<usize>,
    /// How many times the heap has been larger than ever, and the tick and the state at the latest.
    peaks: u64,
    peak: (u64, Snapshot),
    /// Each has the kinds that changed since the one before.
    regular: Vec<Moment>,
    milliseconds_apart: u64,
    /// The times that were asked for and have not come yet, latest first; and those that have.
    awaited: Vec<f64>,
    asked: Vec<(f64, Moment)>,
    pub stray_frees: u64,
}

pub(super) struct Run {
    pub kinds: Arc<[Kind]>,
    pub snapshots: Vec<(Snapshot, Blocks)>,
    /// The snapshot for each time that was asked for.
    pub moments: Vec<(f64, u64)>,
    pub at_exit: Blocks,
    pub allocated: Blocks,
    pub temporary: Blocks,
}

impl Replay {
    pub fn new(mut awaited: Vec<f64>) -> Self {
        awaited.sort_by(|a, b| b.total_cmp(a));
        let now = Snapshot { tree: TreeState::Whole, ..Snapshot::default() };
        let mut replay = Self { awaited, now, ..Self::default() };
        replay.take_snapshot();
        replay
    }

    pub fn add_kind(&mut self, size: u64, trace: u32) -> Result<()> {
        self.counters.push(Counter { size, trace, ..Counter::default() });
        limits::RECORDS.check(self.counters.len())
    }

    #[inline]
    pub fn take_event(&mut self, is_allocation: bool, kind: usize) -> Result<()> {
        let Some(counter) = self.counters.get_mut(kind) else { return Err(unknown_kind(kind)) };
        if counter.peak != self.peaks {
            (counter.at_peak, counter.peak) = (counter.live, self.peaks);
        }
        if !std::mem::replace(&mut counter.has_changed, true) {
            self.changed.push(kind as u32);
        }
        if is_allocation {
            counter.live += 1;
            counter.allocated += 1;
            self.now.heap = self.now.heap.checked_add(counter.size).ok_or_else(Error::overflow)?;
            self.just_allocated = Some(kind);
            if self.now.heap > self.peak.1.heap {
                self.peaks += 1;
                self.peak = (self.ticks, self.now);
            }
        } else if counter.live > 0 {
            counter.live -= 1;
            counter.temporary += u64::from(self.just_allocated.take() == Some(kind));
            self.now.heap -= counter.size;
        } else {
            self.stray_frees += 1;
        }
        Ok(())
    }

    pub fn tick(&mut self, milliseconds: u64) {
        let time = (milliseconds as f64).max(self.now.time());
        self.ticks += 1;

        self.now.time = Time::Whole(time as u64);
        while let Some(asked) = self.awaited.pop_if(|asked| *asked <= time) {
            let snapshot = self.now;
            self.asked.push((
                asked,
                Moment { tick: self.ticks, snapshot, counts: self.counts(|counter| counter.live) },
            ));
        }
        let last = self.regular.last().map_or(0.0, |last| last.snapshot.time());
        if time - last >= self.milliseconds_apart as f64 {
            self.take_snapshot();
        }
        if self.regular.len() > MOST_SNAPSHOTS {
            self.thin_out();
        }
    }

    /// It is measured just after the tick.
    pub fn set_resident(&mut self, bytes: u64) {
        self.now.resident = bytes;
        let latest = self
            .regular
            .last_mut()
            .into_iter()
            .chain(self.asked.iter_mut().map(|(_, moment)| moment));
        latest
            .filter(|moment| moment.tick == self.ticks)
            .for_each(|moment| moment.snapshot.resident = bytes);
    }

    fn take_snapshot(&mut self) {
        let change = |kind: u32| {
            let counter = &mut self.counters[kind as usize];
            counter.has_changed = false;
            (kind, counter.live)
        };
        let counts = self.changed.drain(..).map(change).collect();
        self.regular.push(Moment { tick: self.ticks, snapshot: self.now, counts });
    }

    /// Keeps the first and every second one after it. Their number is odd, so the last stays too.
    fn thin_out(&mut self) {
        let mut later = self.regular.split_off(1).into_iter();
        while let (Some(dropped), Some(kept)) = (later.next(), later.next()) {
            let counts = Blocks(vec![dropped.counts, kept.counts]).merged().into();
            self.regular.push(Moment { counts, ..kept });
        }
        self.milliseconds_apart = (self.now.time() / self.regular.len() as f64) as u64;
    }

    fn counts(&self, count: impl Fn(&Counter) -> u64) -> Counts {
        (0..).zip(self.counters.iter().map(count)).filter(|&(_, count)| count > 0).collect()
    }

    pub fn finish(mut self) -> Run {
        let peak_is_last = self.peaks > 0
            && self.peak.0 == self.ticks
            && self.counters.iter().all(|counter| counter.peak != self.peaks);
        if !self.changed.is_empty() && !peak_is_last {
            self.ticks += 1;
            self.take_snapshot();
        }
        let whole = |counts: Counts| Blocks(vec![counts]);
        // Within one tick, the order is: asked for, regular, the peak.
        let (mut all, mut changes) = (vec![], Blocks::default());
        for Moment { tick, snapshot, counts } in self.regular.drain(..) {
            changes.0.push(counts);
            all.push(((tick, 1), snapshot, changes.clone()));
        }
        if self.peaks > 0 {
            let counts = self.counts(|counter| {
                if counter.peak == self.peaks { counter.at_peak } else { counter.live }
            });
            all.push((
                (self.peak.0, 2),
                Snapshot { marked_peak: true, ..self.peak.1 },
                whole(counts),
            ));
        }
        all.sort_by_key(|&(order, ..)| order);
        all.iter_mut().zip(0..).for_each(|((_, snapshot, _), number)| snapshot.number = number);
        // These are numbered last, so that no other number depends on what was asked for.
        let mut moments: Vec<(f64, u64)> =
            self.awaited.iter().map(|&time| (time, all.len() as u64 - 1)).collect();
        for (time, Moment { tick, snapshot, counts }) in std::mem::take(&mut self.asked) {
            let number = all.len() as u64;
            moments.push((time, number));
            all.push(((tick, 0), Snapshot { number, ..snapshot }, whole(counts)));
        }
        all.sort_by_key(|&(order, ..)| order);
        Run {
            kinds: self
                .counters
                .iter()
                .map(|&Counter { size, trace, .. }| Kind { size, trace })
                .collect(),
            snapshots: all.into_iter().map(|(_, snapshot, blocks)| (snapshot, blocks)).collect(),
            moments,
            at_exit: whole(self.counts(|counter| counter.live)),
            allocated: whole(self.counts(|counter| counter.allocated)),
            temporary: whole(self.counts(|counter| counter.temporary)),
        }
    }
}

#[cold]
fn unknown_kind(kind: usize) -> Error {
    Error::new(
        ErrorKind::Malformed,
        format!("allocation {kind:x} is used before any line defines it"),
    )
}
