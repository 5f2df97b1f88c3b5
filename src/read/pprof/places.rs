//! A pprof file's strings, mappings and locations. Their ids need not be dense.

use std::sync::Arc;

use foldhash::HashMap;

use super::dropping::Dropping;
use crate::{
    Error, ErrorKind, Result,
    attribute::Symbol,
    message::limits,
    printable,
    profile::{FrameKind, LocationId, Marker, Module, SourceFrame, Tables, pprof},
    text::{decode, from_hex, parse_hex},
};

pub(super) fn malformed(problem: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, format!("the pprof file is malformed: {problem}"))
}

pub(super) struct Strings(Vec<Arc<str>>);

impl Strings {
    pub fn new(profile: &pprof::Profile) -> Result<Self> {
        limits::NAME_BYTES.check(profile.strings.iter().map(Vec::len).sum())?;
        Ok(Self(profile.strings.iter().map(|text| printable(&decode(text)).into()).collect()))
    }

    pub fn get(&self, number: u64) -> Result<Arc<str>> {
        let text = usize::try_from(number).ok().and_then(|index| self.0.get(index)).cloned();
        text.ok_or_else(|| {
            malformed(format!(
                "it names string {number}, but has only {}; it may be cut short",
                self.0.len()
            ))
        })
    }
}

/// Those that have a path.
pub(super) fn modules(profile: &pprof::Profile, strings: &Strings) -> Result<HashMap<u64, Module>> {
    let (mut modules, mut bytes) = (HashMap::default(), 0);
    for mapping in &profile.mappings {
        let (path, id) = (strings.get(mapping.filename)?, strings.get(mapping.build_id)?);
        bytes += path.len() + id.len();
        limits::NAME_BYTES.check(bytes)?;
        if let Some(module) = Module::at(path.trim_end_matches(" (deleted)")) {
            let range =
                Some(mapping.memory_start..mapping.memory_limit).filter(|range| !range.is_empty());
            modules.insert(
                mapping.id,
                Module { range, offset: mapping.file_offset, build_id: from_hex(&id), ..module },
            );
        }
    }
    Ok(modules)
}

/// One of the file's locations.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// What is left of it after the file's `drop_frames`, if anything is.
    kept: Option<LocationId>,
    whole: LocationId,
}

impl Place {
    /// A stack's locations, innermost first, without the first dropped frame and all that it calls.
    /// As in pprof, those at the root stay, or nothing would be left.
    pub fn stack(places: &[Self]) -> impl Iterator<Item = LocationId> {
        let is_whole = |place: &Self| place.kept == Some(place.whole);
        let root = places.iter().rposition(is_whole).unwrap_or(0);
        let cut = places[..root].iter().rposition(|place| !is_whole(place));
        let callers = &places[cut.map_or(0, |cut| cut + 1)..];
        cut.and_then(|cut| places[cut].kept)
            .into_iter()
            .chain(callers.iter().map(|place| place.whole))
    }
}

pub(super) fn intern_locations(
    profile: &pprof::Profile,
    strings: &Strings,
    modules: &HashMap<u64, Module>,
    dropping: Option<&Dropping>,
    tables: &mut Tables,
) -> Result<HashMap<u64, Place>> {
    let mut functions = HashMap::default();
    for function in &profile.functions {
        let (name, system_name) = (strings.get(function.name)?, strings.get(function.system_name)?);
        let kind = pprof::KINDS.iter().find(|(_, name)| **name == *system_name);
        let frame = SourceFrame {
            kind: kind.map_or(FrameKind::Code, |&(kind, _)| kind),
            file: strings.get(function.filename)?,
            ..SourceFrame::default()
        };
        let has_symbol = !system_name.is_empty();
        let symbol = if name.is_empty() { system_name } else { name };
        functions.insert(function.id, (SourceFrame { symbol, ..frame }, has_symbol));
    }
    let mut locations = HashMap::default();
    for location in &profile.locations {
        let module = modules.get(&location.mapping_id);
        let frame = |line: &pprof::Line| {
            let lacking = || {
                malformed(format!(
                    "location {} names function {}, which the file lacks",
                    location.id, line.function_id
                ))
            };
            let (function, has_symbol) = functions.get(&line.function_id).ok_or_else(lacking)?;
            let line = u32::try_from(line.line).ok().filter(|&line| line > 0);
            let frame = SourceFrame { line, ..function.clone() };
            Ok(if *has_symbol { frame } else { without_stand_in(frame, module) })
        };
        let lines = location.lines.iter().filter(|line| line.function_id != 0);
        let frames = lines.map(frame).collect::<Result<Vec<SourceFrame>>>()?;
        let marker = if let [only] = &frames[..] { Marker::named(&only.symbol) } else { None };
        let address = Some(location.address).filter(|&address| address > 0);
        let dropped =
            dropping.and_then(|dropping| frames.iter().rposition(|frame| dropping.drops(frame)));
        let outer = dropped.map(|dropped| frames[dropped + 1..].to_vec());
        let whole = match marker {
            Some(marker) => marker.location(),
            None => tables.intern_place(address, module, frames)?,
        };
        let kept = match outer {
            None => Some(whole),
            Some(outer) if outer.is_empty() => None,
            Some(outer) => Some(tables.intern_place(address, module, outer)?),
        };
        locations.insert(location.id, Place { kept, whole });
    }
    Ok(locations)
}

/// heapflame writes code without a symbol as `[app]` or `app+0x1f`, which must not pass for one.
fn without_stand_in(frame: SourceFrame, module: Option<&Module>) -> SourceFrame {
    let offset = frame.symbol.rsplit_once("0x").and_then(|(_, digits)| parse_hex(digits));
    let nameless = SourceFrame { symbol: Arc::default(), offset, ..frame.clone() };
    let stand_in = Symbol::of(&nameless, module.map_or("", |module| &module.path)).name;
    if *stand_in == *frame.symbol { nameless } else { frame }
}
