//! Deciding whether a file is the one that ran, and where it was loaded.
//!
//! A build id proves it. Without one, every address has to end a call instruction, in a function
//! of the name that the profile gives. Only a signal's frames are excused.

use foldhash::HashMap;

use super::{elf::Elf, functions::is_mangled, object::Object, outcomes::Flaw};
use crate::{
    naming::{Standing, Wanted},
    profile::Module,
    symbol::demangle,
};

const PAGE: u64 = 0x1000;
/// Where the load address is unknown, fewer can fit an unrelated file by chance.
const LEAST_ADDRESSES: usize = 5;
/// Where it is known, one is enough for a file of the right name, and so many for another.
const LEAST_IF_RENAMED: usize = 3;
/// More say nothing new, and a name such as `new` is shared by thousands of symbols.
const MOST_VOTERS_PER_NAME: usize = 4;
const MOST_TIED: usize = 16;

/// The locations that are in a file, each with its address there.
pub(super) struct Placement<'a> {
    pub members: Vec<(Wanted<'a>, u64)>,
    /// Whether a build id showed it.
    pub is_proven: bool,
}

/// `inside` are known to be in the module. Of `loose`, the profile does not say where they are.
pub(super) fn place<'a>(
    object: &Object,
    module: &Module,
    inside: &[Wanted<'a>],
    loose: &[Wanted<'a>],
) -> Result<Placement<'a>, Flaw> {
    let file = &object.file;
    let is_proven = module.build_id.is_some();
    if is_proven && module.build_id != file.build_id {
        return Err(Flaw::OtherBuildId);
    }
    let needs_code = !is_proven || module.range.is_none();
    if needs_code && !file.has_code {
        return Err(Flaw::NoCode);
    }
    if module.range.is_none() {
        return infer(object, inside, loose).map(|members| Placement { members, is_proven });
    }
    let linked =
        inside.iter().map(|&wanted| (wanted, linked_address(file, module, wanted.address)));
    if is_proven {
        let members: Vec<_> =
            linked.filter_map(|(wanted, address)| Some((wanted, address?))).collect();
        return if members.is_empty() {
            Err(Flaw::NoCode)
        } else {
            Ok(Placement { members, is_proven })
        };
    }
    let members = fit(object, linked).ok_or(Flaw::Misfit)?;
    let is_renamed = file.path.file_name().is_none_or(|name| name != module.name());
    match distinct(&members) >= if is_renamed { LEAST_IF_RENAMED } else { 1 } {
        true => Ok(Placement { members, is_proven }),
        false => Err(Flaw::TooFew),
    }
}

/// A mapping counts from the start of the file, and DWARF from where the linker put each segment.
pub(super) fn linked_address(file: &Elf, module: &Module, address: u64) -> Option<u64> {
    let range = module.range.as_ref()?;
    // With a mapping of every address, a pprof file says that its addresses are the linker's.
    if *range == (0..u64::MAX) {
        return file.segment_at(address).map(|_| address);
    }
    if !file.has_code {
        // A debug file has lost its offsets, so the mapping has to be the whole of its only code.
        let [code] = file.code.as_slice() else { return None };
        let start = code.addresses.start / PAGE * PAGE;
        let mapped = range.start / PAGE * PAGE;
        let is_whole =
            (code.addresses.end - start).div_ceil(PAGE) == (range.end - mapped).div_ceil(PAGE);
        return start.checked_add(address.checked_sub(mapped)?).filter(|_| is_whole);
    }
    let offset = module.offset_of(address)?;
    file.code.iter().find_map(|code| {
        let address = code.addresses.start.checked_add(offset.checked_sub(code.offset)?)?;
        code.addresses.contains(&address).then_some(address)
    })
}

/// Finds the one load bias under which everything fits.
fn infer<'a>(
    object: &Object,
    inside: &[Wanted<'a>],
    loose: &[Wanted<'a>],
) -> Result<Vec<(Wanted<'a>, u64)>, Flaw> {
    let sure: Vec<u64> = inside
        .iter()
        .filter(|wanted| wanted.standing > Standing::Stray)
        .map(|wanted| wanted.address)
        .collect();
    let biases = if object.file.is_fixed {
        vec![0]
    } else if sure.len() >= LEAST_ADDRESSES {
        biases_that_hold(&object.file, &sure)
    } else {
        biases_by_name(object, inside.iter().chain(loose))
    };
    let mut flaw = if biases.is_empty() && (1..LEAST_ADDRESSES).contains(&sure.len()) {
        Flaw::TooFew
    } else {
        Flaw::Misfit
    };
    let mut found = None;
    for bias in biases {
        let linked = |wanted: &Wanted<'a>| (*wanted, Some(wanted.address.wrapping_sub(bias)));
        let in_image = loose
            .iter()
            .filter(|wanted| object.file.image.contains(&wanted.address.wrapping_sub(bias)));
        match fit(object, inside.iter().chain(in_image).map(linked)) {
            Some(members)
                if distinct(&members) < LEAST_ADDRESSES && !are_confirmed(object, &members) =>
            {
                flaw = Flaw::TooFew
            }
            Some(_) if found.is_some() => return Err(Flaw::TooFew),
            Some(members) => found = Some(members),
            None => {}
        }
    }
    found.ok_or(flaw)
}

/// Every page-aligned bias that puts the addresses within the file's code.
fn biases_that_hold(file: &Elf, addresses: &[u64]) -> Vec<u64> {
    let lowest = addresses.iter().copied().min().unwrap_or(0);
    let highest = addresses.iter().copied().max().unwrap_or(0);
    let pages = file
        .code
        .iter()
        .flat_map(|code| code.addresses.start / PAGE..code.addresses.end.div_ceil(PAGE));
    let biases = pages.map(|page| (lowest / PAGE).wrapping_sub(page).wrapping_mul(PAGE));
    biases.filter(|&bias| file.segment_at(highest.wrapping_sub(bias)).is_some()).collect()
}

/// The biases that put the most addresses in functions of their names.
fn biases_by_name<'a>(object: &Object, wanted: impl Iterator<Item = &'a Wanted<'a>>) -> Vec<u64> {
    let mut voters: HashMap<String, Vec<u64>> = HashMap::default();
    for (name, address) in wanted.filter_map(|wanted| Some((wanted.identifier()?, wanted.address)))
    {
        let addresses = voters.entry(name).or_default();
        if addresses.len() < MOST_VOTERS_PER_NAME {
            addresses.push(address);
        }
    }
    let mut votes: HashMap<u64, usize> = HashMap::default();
    for symbol in object.symbols.all.iter().filter(|_| !voters.is_empty()) {
        let name = object.symbols.name(symbol).unwrap_or_default();
        for address in identifiers(&name).filter_map(|word| voters.get(word)).flatten() {
            let (start, end) = (symbol.addresses.start, symbol.addresses.end);
            let first = start.saturating_add(address.wrapping_sub(start) % PAGE);
            for linked in (first..end).step_by(PAGE as usize).take(64) {
                *votes.entry(address.wrapping_sub(linked)).or_default() += 1;
            }
        }
    }
    let mut ranked: Vec<(u64, usize)> = votes.into_iter().collect();
    ranked.sort_unstable_by_key(|&(bias, count)| (std::cmp::Reverse(count), bias));
    let most = ranked.first().map_or(0, |&(_, count)| count);
    ranked
        .into_iter()
        .take(MOST_TIED)
        .filter(|&(_, count)| count == most)
        .map(|(bias, _)| bias)
        .collect()
}

/// The names within a symbol. Every mangling puts a name's length before it: `_ZN3app4loadEi`.
fn identifiers(symbol: &str) -> impl Iterator<Item = &str> {
    let is_mangled = is_mangled(symbol);
    let plain = symbol.split(['.', '@']).next().filter(|_| !is_mangled);
    let mut rest = if is_mangled { symbol } else { "" };
    plain.into_iter().chain(std::iter::from_fn(move || {
        let number = &rest[rest.find(|c: char| c.is_ascii_digit())?..];
        rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        let length = number[..number.len() - rest.len()].parse().unwrap_or(0);
        Some(rest.get(..length).unwrap_or_default())
    }))
}

/// The locations that can be named, or `None` if one that has to fit does not.
fn fit<'a>(
    object: &Object,
    linked: impl Iterator<Item = (Wanted<'a>, Option<u64>)>,
) -> Option<Vec<(Wanted<'a>, u64)>> {
    let mut members = vec![];
    for (wanted, address) in linked {
        let starts_function = |next: u64| object.unwound().start_of(next) == Some(next);
        match (address, wanted.standing) {
            (Some(address), _) if object.file.ends_call(address) => members.push((wanted, address)),
            (Some(address), _) if object.file.returns_from_signal(address.wrapping_add(1)) => {}
            (Some(address), _) if is_interrupted(object, &wanted, address) => {
                members.push((wanted, address + 1))
            }
            (_, Standing::Stray) => {}
            (Some(address), Standing::Root) if starts_function(address.wrapping_add(1)) => {}
            _ => return None,
        }
    }
    members
        .iter()
        .all(|(wanted, address)| has_its_name(object, wanted, *address))
        .then_some(members)
}

/// Whether a signal came at the instruction after this address.
fn is_interrupted(object: &Object, wanted: &Wanted<'_>, address: u64) -> bool {
    // In a static program, the code that returns from a handler is in this file too.
    let callee = wanted.callee.wrapping_sub(wanted.address).wrapping_add(address);
    object.file.segment_at(address).is_some()
        && (wanted.may_be_interrupted || object.file.returns_from_signal(callee.wrapping_add(1)))
}

/// False if the file has another function there than the profile has.
fn has_its_name(object: &Object, wanted: &Wanted<'_>, address: u64) -> bool {
    // With debug information, the profiler may have chosen an alias that is not exported.
    let is_comparable = object.symbols.is_complete || wanted.outermost.file.is_empty();
    let Some(identifier) = wanted.identifier().filter(|_| is_comparable) else { return true };
    let mut names = object.symbols.names_at(address).peekable();
    names.peek().is_none()
        || names.any(|name| name.contains(&identifier) || demangle(&name).contains(&identifier))
}

/// Whether the profile already has a name and a line for each, and the file has those functions.
/// Then it can add only paths and qualified names, for which few addresses are enough.
fn are_confirmed(object: &Object, members: &[(Wanted<'_>, u64)]) -> bool {
    let is_confirmed = |(wanted, address): &(Wanted<'_>, u64)| {
        wanted.outermost.line.is_some()
            && wanted.identifier().is_some()
            && object.symbols.names_at(*address).next().is_some()
    };
    object.symbols.is_complete && !members.is_empty() && members.iter().all(is_confirmed)
}

fn distinct(members: &[(Wanted<'_>, u64)]) -> usize {
    members.iter().map(|&(_, address)| address).collect::<foldhash::HashSet<u64>>().len()
}
