//! A dump's stacks, kept until the memory map at its end says what their addresses are.

use foldhash::HashMap;

use super::{
    line::{Amount, Counts},
    sampling::Sampling,
};
use crate::{
    Result,
    message::limits,
    profile::{LocationId, Marker, StackId, StackInterner, Tables},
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
    /// The bytes and the objects in use, and then those ever allocated.
    tallies: [Tally; 4],
    /// As the dump gives them, before any scaling.
    pub written: Counts,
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
        self.count += 1;
        self.written = Counts {
            live: self.written.live.plus(counts.live),
            ever: self.written.ever.plus(counts.ever),
        };
        limits::RECORDS.check(self.count)?;
        limits::FRAMES.check(self.calls.len())?;
        limits::STACK_FRAMES.check(self.interner.table.len())?;
        self.weigh(
            stack,
            Counts { live: sampling.scaled(counts.live)?, ever: sampling.scaled(counts.ever)? },
        )
    }

    /// The counts are scaled already.
    pub fn add_not_listed(&mut self, counts: Counts) -> Result<()> {
        self.calls.push(RawCall::Named(Marker::NotListed.location()));
        let stack = self.interner.intern(StackId::EMPTY, self.calls.len() as u32 - 1);
        self.weigh(stack, counts)
    }

    fn weigh(&mut self, stack: StackId, Counts { live, ever }: Counts) -> Result<()> {
        let weights = [live.bytes, live.objects, ever.bytes, ever.objects];
        Tally::add_to_each(&mut self.tallies, stack, &weights)
    }

    /// What the stacks add up to once they are scaled.
    pub fn scaled(&self) -> Counts {
        let amount = |first: usize| Amount {
            bytes: self.tallies[first].total,
            objects: self.tallies[first + 1].total,
        };
        Counts { live: amount(0), ever: amount(2) }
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
