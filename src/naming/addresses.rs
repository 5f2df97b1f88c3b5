//! The addresses that a profile has, and what each is worth as evidence.

use crate::{
    attribute::{is_allocator_object, is_runtime_object},
    profile::{FrameKind, LocationId, SourceFrame, StackId, Tables},
    symbol::{ShortName, demangle},
};

/// Nothing is ever loaded below this.
const FIRST_ADDRESS: u64 = 0x1000;

/// From least to most certain to be a return address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// It only comes after an address that is in no code, where the unwinder had lost its way.
    Stray,
    /// It only starts stacks, as a coroutine's made-up return address does.
    Root,
    Called,
}

#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub location: LocationId,
    /// The last byte of the call.
    pub address: u64,
    pub standing: Standing,
    /// Whether it may be where a signal interrupted the program, and so follow no call.
    pub may_be_interrupted: bool,
    /// The address that it calls in one of its stacks, or 0.
    pub callee: u64,
    /// What the profile says of the function that the call is in.
    pub outermost: &'a SourceFrame,
}

impl Wanted<'_> {
    pub fn is_nameless(&self) -> bool {
        self.outermost.symbol.is_empty()
    }

    /// The function's own name, where every demangler would spell it alike.
    pub fn identifier(&self) -> Option<String> {
        let short = ShortName::new(&demangle(&self.outermost.symbol));
        let is_plain =
            |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        short.function_name().filter(is_plain).filter(|name| !name.is_empty()).map(str::to_owned)
    }
}

/// Every location of the stacks that has an address.
pub(crate) fn list(tables: &Tables) -> Vec<Wanted<'_>> {
    let stacks = tables.stacks();
    let mut has_caller = vec![false; stacks.len()];
    stacks.iter().for_each(|(_, callee, _)| has_caller[callee.index()] = true);
    let outermost = |location| tables.frame(tables.outermost_frame(location));
    let is_lost = |location: LocationId| {
        let frame = outermost(location);
        frame.kind == FrameKind::Code
            && frame.symbol.is_empty()
            && tables.location(location).module.is_none()
    };
    let is_of_runtime = |location: LocationId| {
        let module = tables.location(location).module.as_ref();
        module.is_some_and(|module| {
            is_runtime_object(module.name()) || module.name().contains("vdso")
        })
    };
    let is_of_allocator = |location: LocationId| {
        tables
            .location(location)
            .module
            .as_ref()
            .is_some_and(|module| is_allocator_object(module.name()))
    };
    // A handler returns to one frame of libc's, whose caller is the interrupted code.
    let may_return_from_handler = |stack: StackId| {
        let handler = Some(stacks.callee(stack))
            .filter(|&handler| handler != StackId::EMPTY)
            .map(|handler| stacks.frame(handler));
        let is_alone = is_of_runtime(stacks.frame(stack))
            && handler.is_some_and(|handler| !is_of_runtime(handler) && !is_of_allocator(handler));
        is_alone || &*outermost(stacks.frame(stack)).symbol == "__restore_rt"
    };
    // For each location, an address that it calls, and whether a signal may have interrupted it.
    let mut callees = vec![(0, false); tables.location_count()];
    for (_, callee, location) in stacks.iter().filter(|&(_, callee, _)| callee != StackId::EMPTY) {
        let (known, address) = (
            &mut callees[location.0 as usize],
            tables.location(stacks.frame(callee)).address.unwrap_or(0),
        );
        if known.0 != address {
            *known = (address, known.1 || may_return_from_handler(callee));
        }
    }
    let mut standings = vec![None; tables.location_count()];
    stacks.scan(false, |is_stray, stack: StackId, location| {
        let is_stray = is_stray || is_lost(location);
        let standing = match (is_stray, has_caller[stack.index()]) {
            (true, _) => Standing::Stray,
            (false, false) => Standing::Root,
            (false, true) => Standing::Called,
        };
        let best = &mut standings[location.0 as usize];
        *best = Some(standing).max(*best);
        is_stray
    });
    let wanted = |(standing, index): (Option<Standing>, u32)| {
        let location = LocationId(index);
        let address =
            tables.location(location).address.filter(|&address| address >= FIRST_ADDRESS)?;
        let (callee, may_be_interrupted) = callees[index as usize];
        Some(Wanted {
            location,
            address,
            standing: standing?,
            may_be_interrupted,
            callee,
            outermost: outermost(location),
        })
    };
    standings.into_iter().zip(0..).filter_map(wanted).collect()
}
