//! A recording's names, addresses and traces, which become stacks only when a tree needs them.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::replay::{Blocks, Kind};
use crate::{
    Error, ErrorKind, Result, Snapshot,
    message::limits,
    profile::{
        LocationId, Module, Parsing, Sample, SourceFrame, StackId, Tables, TreeSamples, Unparsed,
        merge_samples,
    },
    text::decode,
};

#[derive(Debug)]
struct Address {
    address: u64,
    module: Arc<str>,
    frames: Vec<SourceFrame>,
}

/// The file numbers each list from 1, and means none by 0.
#[derive(Debug, Default)]
pub(super) struct Calls {
    strings: Vec<Arc<str>>,
    string_bytes: usize,
    addresses: Vec<Address>,
    frame_count: usize,
    /// Each one's address and caller, which comes before it.
    traces: Vec<(u32, u32)>,
    interned: Mutex<Interned>,
}

/// What addresses and traces are in the profile's tables.
#[derive(Debug, Default)]
struct Interned {
    /// For each address, once it has been needed.
    locations: Vec<Option<LocationId>>,
    stacks: HashMap<u32, StackId>,
    deep_frames: usize,
}

fn known(number: u64, count: usize, what: &str) -> Result<u32> {
    let undefined = || {
        Error::new(
            ErrorKind::Malformed,
            format!("{what} {number:x} is used before any line defines it"),
        )
    };
    u32::try_from(number).ok().filter(|&number| number as usize <= count).ok_or_else(undefined)
}

/// Since 1.5, heaptrack takes the function that a C function was inlined into for its scope, and
/// writes `load_table::add_row`.
fn drop_callers(inlined: &mut SourceFrame, outermost: &str) {
    let Some((scope, name)) = inlined.symbol.rsplit_once("::") else { return };
    // A copy that the compiler made is called `load_table.part.0`.
    let is_of_outermost = scope.split("::").next() == outermost.split('.').next();
    if is_of_outermost
        && !inlined.symbol.contains(['(', '<', '{'])
        && !inlined.file.ends_with(".rs")
    {
        inlined.symbol = name.into();
    }
}

impl Calls {
    pub fn add_string(&mut self, text: &[u8]) -> Result<()> {
        self.string_bytes += text.len();
        self.strings.push(decode(text).into());
        limits::NAME_BYTES.check(self.string_bytes)?;
        limits::RECORDS.check(self.strings.len())
    }

    fn string(&self, number: u64) -> Result<Arc<str>> {
        let index = known(number, self.strings.len(), "string")?.checked_sub(1);
        Ok(index.map(|index| self.strings[index as usize].clone()).unwrap_or_default())
    }

    /// `frames` has a function, a file and a line for each, innermost first, or one function alone.
    pub fn add_address(&mut self, address: u64, module: u64, frames: &[u64]) -> Result<()> {
        self.frame_count += frames.len().div_ceil(3).max(1);
        limits::FRAMES.check(self.frame_count)?;
        let frame = |fields: &[u64]| {
            let field = |index: usize| fields.get(index).copied().unwrap_or(0);
            let line = u32::try_from(field(2)).ok().filter(|&line| line > 0);
            Ok(SourceFrame {
                symbol: self.string(field(0))?,
                file: self.string(field(1))?,
                line,
                ..SourceFrame::default()
            })
        };
        let mut frames = frames.chunks(3).map(frame).collect::<Result<Vec<SourceFrame>>>()?;
        match frames.split_last_mut() {
            Some((outermost, inlined)) => {
                inlined.iter_mut().for_each(|frame| drop_callers(frame, &outermost.symbol))
            }
            None => frames.push(SourceFrame::default()),
        }
        self.addresses.push(Address { address, module: self.string(module)?, frames });
        Ok(())
    }

    pub fn add_trace(&mut self, address: u64, caller: u64) -> Result<()> {
        self.traces.push((known(address, self.addresses.len(), "address")?, self.trace(caller)?));
        limits::STACK_FRAMES.check(self.traces.len())
    }

    pub fn trace(&self, number: u64) -> Result<u32> {
        known(number, self.traces.len(), "trace")
    }

    fn stack(&self, trace: u32, interned: &mut Interned, tables: &mut Tables) -> Result<StackId> {
        if let Some(&stack) = interned.stacks.get(&trace) {
            return Ok(stack);
        }
        interned.locations.resize(self.addresses.len(), None);
        let (mut locations, mut next) = (vec![], trace);
        for depth in 1.. {
            let Some(index) = next.checked_sub(1) else { break };
            limits::DEPTH.check(depth)?;
            let (address, caller) = self.traces[index as usize];
            next = caller;
            let Some(index) = address.checked_sub(1) else { continue };
            let location = &mut interned.locations[index as usize];
            if location.is_none() {
                let Address { address, module, frames } = &self.addresses[index as usize];
                *location = Some(tables.intern_place(
                    Some(*address),
                    Module::at(module).as_ref(),
                    frames.clone(),
                )?);
            }
            locations.extend(*location);
        }
        if locations.len() > limits::DEEP {
            interned.deep_frames += locations.len();
            limits::DEEP_FRAMES.check(interned.deep_frames)?;
        }
        let stack = tables.intern_locations(&locations)?;
        interned.stacks.insert(trace, stack);
        Ok(stack)
    }
}

#[derive(Debug)]
pub(super) struct Tree {
    pub calls: Arc<Calls>,
    pub kinds: Arc<[Kind]>,
    pub blocks: Blocks,
    pub counts_bytes: bool,
}

impl Unparsed for Tree {
    /// There is no text to read, so nothing is gained by threads.
    fn size(&self) -> u64 {
        0
    }

    fn start(&self, _: Snapshot, _: usize) -> Result<Parsing<'_>> {
        let (weights, _) = self.blocks.weights(&self.kinds, self.counts_bytes)?;
        Ok(Box::new(move |tables| {
            let mut interned = self.calls.interned.lock().unwrap_or_else(PoisonError::into_inner);
            let sample = |(trace, weight)| {
                Ok(Sample { stack: self.calls.stack(trace, &mut interned, tables)?, weight })
            };
            let mut samples = weights.into_iter().map(sample).collect::<Result<Vec<Sample>>>()?;
            merge_samples(&mut samples);
            Ok(TreeSamples { samples, ..TreeSamples::default() })
        }))
    }
}
