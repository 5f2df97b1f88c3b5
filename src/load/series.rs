//! Joining the dumps of one process into a profile with a snapshot for each.

use std::sync::Arc;

use super::{order, profile::Profile};
use crate::{
    Result,
    message::{Topic, limits},
    profile::{
        DumpOrder, Measured, Series, Snapshot, StackId, Time, TimeUnit, TreeSlot, merge_samples,
    },
};

impl Profile {
    /// Whether it is from jemalloc, gperftools or pprof, whose files each hold one moment.
    pub fn is_dump(&self) -> bool {
        self.about.origin.is_some()
    }

    /// The start of a dump's file name, such as `jeprof.1234`, if that stands for its process.
    /// [`Self::add_dump`] never joins two dumps that have different ones.
    pub fn dump_prefix(&self) -> Option<&str> {
        self.about.origin.as_ref()?.process_prefix()
    }

    /// Takes another dump of the same process as a further snapshot, in its place by what the
    /// files and their names say. A profile of anything else comes back.
    pub fn add_dump(&mut self, mut dump: Self) -> Result<Option<Self>> {
        let (Some(ours), Some(theirs)) = (&self.about.origin, &dump.about.origin) else {
            return Ok(Some(dump));
        };
        let is_alike = self.format() == dump.format()
            && self.metric().name == dump.metric().name
            && self.metric().unit == dump.metric().unit;
        if !is_alike || !ours.is_same_process(theirs) {
            return Ok(Some(dump));
        }
        limits::SNAPSHOTS.check(self.snapshots().len() + dump.snapshots().len())?;
        let ids = Arc::make_mut(&mut self.tables).absorb(&dump.tables)?;
        let about = Arc::make_mut(&mut self.about);
        let origin = about.origin.get_or_insert_default();
        origin.fingerprint = origin.fingerprint.take().or_else(|| theirs.fingerprint.clone());
        let known = origin.orders.len();
        origin.orders.extend(
            theirs
                .orders
                .iter()
                .map(|order| DumpOrder { arrival: known + order.arrival, ..order.clone() }),
        );
        let places = order::sorted(origin);
        rearrange(&mut origin.orders, &places);
        self.measured.retain_mut(|ours| {
            let is_same = |other: &Measured| other.metric.name == ours.metric.name;
            let Some(index) = dump.measured.iter().position(is_same) else { return false };
            let Measured { snapshots, slots, .. } = dump.measured.remove(index);
            ours.snapshots.extend(snapshots);
            ours.slots.extend(slots.into_iter().map(|slot| renumbered(slot, &ids)));
            rearrange(&mut ours.snapshots, &places);
            rearrange(&mut ours.slots, &places);
            about.time_unit = date(&mut ours.snapshots, &origin.orders);
            true
        });
        self.code = None;
        about.series = Series::Moments;
        if !origin.stem.is_empty() && origin.stem == theirs.stem {
            about.name = format!("{}*", crate::printable(&origin.stem));
        }
        let goroutines = about.caveats.iter().chain(&dump.about.caveats).filter_map(|caveat| {
            match caveat.topic {
                Topic::GoroutineStacks { bytes } => Some((bytes, caveat.clone())),
                _ => None,
            }
        });
        let most_goroutines = goroutines.max_by_key(|&(bytes, _)| bytes).map(|(_, caveat)| caveat);
        about.caveats = order::caveats(origin).chain(most_goroutines).collect();
        about.damage.extend(&dump.about.damage.0);
        about.sample_period = about.sample_period.max(dump.about.sample_period);
        for metric in self.metrics.iter_mut().chain([&mut about.metric]) {
            let same = dump.metrics.iter().find(|other| other.name == metric.name);
            metric.total = metric.total.max(same.map_or(0, |other| other.total));
        }
        self.warnings.extend(&dump.warnings.0);
        Ok(None)
    }
}

/// `places` has the old place of each item, in the new order.
fn rearrange<T>(items: &mut Vec<T>, places: &[usize]) {
    if !places.is_sorted() {
        let mut old: Vec<Option<T>> = items.drain(..).map(Some).collect();
        items.extend(places.iter().filter_map(|&place| old[place].take()));
    }
}

fn renumbered(mut slot: TreeSlot, ids: &[StackId]) -> TreeSlot {
    if let TreeSlot::Parsed(tree) = &mut slot
        && let Ok(tree) = tree.as_mut()
    {
        tree.samples.iter_mut().for_each(|sample| sample.stack = ids[sample.stack.index()]);
        merge_samples(&mut tree.samples);
    }
    slot
}

/// A snapshot has its file's number, where those rise, and else its position.
fn date(snapshots: &mut [Snapshot], orders: &[DumpOrder]) -> TimeUnit {
    let counters = order::counters(orders);
    let start =
        orders[0].nanoseconds.filter(|_| orders.iter().all(|order| order.nanoseconds.is_some()));
    for ((snapshot, order), position) in snapshots.iter_mut().zip(orders).zip(0..) {
        let number = counters.as_ref().map_or(position, |counters| counters[position as usize]);
        let time = start
            .zip(order.nanoseconds)
            .map_or(number, |(start, now)| now.saturating_sub(start) / 1_000_000);
        *snapshot = Snapshot { number, time: Time::Whole(time), undated: false, ..*snapshot };
    }
    if start.is_some() { TimeUnit::Milliseconds } else { TimeUnit::Dumps }
}
