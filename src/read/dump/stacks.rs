//! A dump's stacks, kept until the memory map at its end says what their addresses are.

use foldhash::HashMap;

use super::{line::Counts, sampling::Sampling};
use crate::{
    Result,
    message::limits,
    profile::{LocationId, StackId, StackInterner, Tables},
    read::reader::Tally,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum RawCall {
    /// A return address, and whether it is to be looked up as the first of a stack.
    Address(u64, bool),
    /// Go gives its own frames.
    Named(LocationId),
}

#[derive(Default)]
pub(super) struct RawStacks {
    /// Each distinct call. Stacks are made of places in this list.
    pub calls: Vec<RawCall>,
    places: HashMap<RawCall, u32>,
    interner: StackInterner<u32>,
    count: usize,
    /// One for each metric.
    tallies: [Tally; 4],
    /// As the dump gives them, before any scaling.
    pub live_bytes: u64,
    pub has_names: bool,
}

impl RawStacks {
    /// The calls come innermost first.
    pub fn add(
        &mut self,
        calls: impl Iterator<Item = RawCall>,
        counts: Counts,
        sampling: Sampling,
    ) -> Result<()> {
        let mut stack = StackId::EMPTY;
        for call in calls {
            let place = *self.places.entry(call).or_insert_with(|| {
                self.has_names |= matches!(call, RawCall::Named(_));
                self.calls.push(call);
                self.calls.len() as u32 - 1
            });
            stack = self.interner.intern(stack, place);
        }
        (self.count, self.live_bytes) =
            (self.count + 1, self.live_bytes.saturating_add(counts.live.bytes));
        limits::RECORDS.check(self.count)?;
        limits::FRAMES.check(self.calls.len())?;
        limits::STACK_FRAMES.check(self.interner.table.len())?;
        let mut weights = self.tallies.iter_mut().zip(sampling.weights(counts)?);
        weights.try_for_each(|(tally, weight)| tally.add(stack, weight))
    }

    /// Moves the stacks into the profile's tables. `locations` has one for each call that is kept.
    pub fn finish(
        self,
        locations: &[Option<LocationId>],
        tables: &mut Tables,
    ) -> Result<[Tally; 4]> {
        let (stacks, mut tallies, mut ids) =
            (self.interner.into_table(), self.tallies, vec![StackId::EMPTY]);
        for (_, callee, place) in stacks.iter() {
            ids.push(match locations[place as usize] {
                Some(location) => tables.intern_call_from(ids[callee.index()], location)?,
                None => StackId::EMPTY,
            });
        }
        for sample in tallies.iter_mut().flat_map(|tally| &mut tally.samples) {
            sample.stack = match ids[sample.stack.index()] {
                StackId::EMPTY => tables.intern_stack(&[])?,
                stack => stack,
            };
        }
        Ok(tallies)
    }
}
