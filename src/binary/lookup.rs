//! The frames that one object has at some addresses, from the best source that it has for each.

use super::{dwarf, functions::is_mangled, object::Object, outcomes::Outcomes, search::Search};
use crate::{printable, profile::SourceFrame, symbol::UNKNOWN_INLINED};

/// The frames at each address, innermost first. It has none if not even its function is known.
pub(super) fn frames(
    object: &Object,
    addresses: &[u64],
    reads_dwarf: bool,
    search: &Search<'_>,
    outcomes: &mut Outcomes,
) -> Vec<Vec<SourceFrame>> {
    let mut all = match reads_dwarf {
        true => dwarf::frames(object, addresses, search, outcomes),
        false => vec![vec![]; addresses.len()],
    };
    for (frames, &address) in all.iter_mut().zip(addresses) {
        let mut outermost = frames.pop().unwrap_or_default();
        // Line tables alone, and GCC for a lambda or a local function, give only the bare name.
        if !is_mangled(&outermost.symbol)
            && let Some(name) = object.symbols.name_at(address)
            && (outermost.symbol.is_empty() || is_mangled(&name))
        {
            outermost.symbol = printable(&name).into();
        }
        if outermost.symbol.is_empty() {
            outermost.offset = object.unwound().start_of(address);
        }
        for nameless in frames.iter_mut().filter(|frame| frame.symbol.is_empty()) {
            nameless.symbol = UNKNOWN_INLINED.into();
        }
        if !outermost.symbol.is_empty() || outermost.offset.is_some() || !frames.is_empty() {
            frames.push(outermost);
        }
    }
    all
}
