//! The addresses that a profile has, and what each is worth as evidence.

use crate::{
    profile::{FrameKind, LocationId, SourceFrame, StackId, Tables},
    symbol::{ShortName, demangle},
};

/// Nothing is ever loaded below this.
const FIRST_ADDRESS: u64 = 0x1000;

/// From least to most certain to be a return address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// It only comes after an address that is in no code, where the unwinder had lost its way.
    Stray,
    /// It only starts stacks, as a coroutine's made-up return address does.
    Root,
    Called,
}

#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub location: LocationId,
    /// The last byte of the call.
    pub address: u64,
    pub standing: Standing,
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
pub(super) fn list(tables: &Tables) -> Vec<Wanted<'_>> {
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
        Some(Wanted { location, address, standing: standing?, outermost: outermost(location) })
    };
    standings.into_iter().zip(0..).filter_map(wanted).collect()
}
