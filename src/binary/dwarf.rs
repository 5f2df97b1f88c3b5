//! Looking addresses up in DWARF, wherever its parts have been split off to.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use addr2line::{Context, LookupContinuation, LookupResult, SplitDwarfLoad};
use foldhash::HashMap;
use gimli::{Dwarf, DwarfPackage, Reader, Section as _, SectionId};
use typed_arena::Arena;

use super::{
    elf::Elf,
    object::Object,
    outcomes::{Flaw, Outcomes},
    search::{Search, real_path},
    section::{Cursor, Section, with_deep_stack},
    signature,
};
use crate::{printable, profile::SourceFrame, text::base_name};

/// Hiding fewer saves less than it may cost to start again without.
const LEAST_HIDDEN_UNITS: usize = 64;

/// The frames at each address, innermost first. The addresses are in order.
/// An address has no frames where DWARF says nothing.
pub(super) fn frames(
    object: &Object,
    addresses: &[u64],
    search: &Search<'_>,
    outcomes: &mut Outcomes,
) -> Vec<Vec<SourceFrame>> {
    let mut found = vec![vec![]; addresses.len()];
    let outcome = with_deep_stack(|| {
        let sections = Arena::new();
        let mut parts = Parts {
            sections: &sections,
            object,
            search,
            outcomes,
            package: None,
            paths: HashMap::default(),
        };
        let (context, is_narrowed) = parts.context(Some(addresses))?;
        let mut whole = None;
        let mut outcome = Ok(());
        for (&address, frames) in addresses.iter().zip(&mut found) {
            let mut known = parts.frames_at(&context, address);
            // After link-time optimisation, one unit refers to others.
            if known.is_err() && is_narrowed {
                if whole.is_none() {
                    whole = Some(parts.context(None)?.0);
                }
                known = whole.as_ref().map_or(known, |whole| parts.frames_at(whole, address));
            }
            match known {
                Ok(known) => *frames = known,
                Err(_) => outcome = Err(object.debug.flaw_of_content()),
            }
        }
        outcome
    });
    if let Err(flaw) = outcome {
        outcomes.partly_read.insert(object.debug.path.display().to_string(), flaw);
    }
    found
}

/// The files that one object's DWARF is in.
struct Parts<'a> {
    sections: &'a Arena<Section>,
    object: &'a Object,
    search: &'a Search<'a>,
    outcomes: &'a mut Outcomes,
    package: Option<DwarfPackage<Cursor<'a>>>,
    /// Each source path, as DWARF has it and as frames do.
    paths: HashMap<String, Arc<str>>,
}

impl<'a> Parts<'a> {
    fn section(&self, file: &Elf, name: Option<&str>) -> Result<Cursor<'a>, Flaw> {
        let mut section = name.map_or_else(|| Ok(Section::empty()), |name| file.section(name))?;
        section.guards_stack = true;
        Ok(self.sections.alloc(section).cursor())
    }

    /// With `addresses`, which are in order, it may know only their units, and then says so.
    fn context(&mut self, addresses: Option<&[u64]>) -> Result<(Context<Cursor<'a>>, bool), Flaw> {
        let debug = &self.object.debug;
        let mut dwarf = Dwarf::load(|id: SectionId| self.section(debug, Some(id.name())))?;
        if let Some((name, id)) = debug.shared_dwarf() {
            match self.search.shared_dwarf(debug, &name, &id) {
                Some(shared) => {
                    dwarf.load_sup(|id| self.section(&shared, Some(id.name())))?;
                    self.outcomes.used.insert(shared.path.clone());
                }
                None => _ = self.outcomes.missing_parts.insert(base_name(&name).to_owned()),
            }
        }
        let written = real_path(&self.object.file.path).with_added_extension("dwp");
        let beside_link = self.object.file.path.with_added_extension("dwp");
        let mut paths =
            self.search.split_dwarf_paths(self.object, &written).into_iter().chain([beside_link]);
        self.package = paths.find_map(|path| self.open_package(&path));
        let is_narrowed = addresses
            .is_some_and(|addresses| hide_other_units(&mut dwarf, addresses).unwrap_or(false));
        dwarf.debug_line.reader().hide_dead_code();
        let functions = [*dwarf.debug_info.reader(), *dwarf.debug_addr.reader()];
        let context = Context::from_dwarf(dwarf).map_err(|_| debug.flaw_of_content())?;
        // Only now, since the units have been read, and 0 is the proper base of a unit's ranges.
        functions.iter().for_each(Cursor::hide_dead_code);
        Ok((context, is_narrowed))
    }

    fn open_package(&mut self, path: &Path) -> Option<DwarfPackage<Cursor<'a>>> {
        let file = Elf::open(path).ok()?;
        let load = |id: SectionId| self.section(&file, id.dwo_name()).map_err(|_| gimli::Error::Io);
        let package = DwarfPackage::load(load, self.section(&file, None).ok()?).ok()?;
        self.outcomes.used.insert(path.to_owned());
        Some(package)
    }

    fn frames_at(
        &mut self,
        context: &Context<Cursor<'a>>,
        address: u64,
    ) -> gimli::Result<Vec<SourceFrame>> {
        let mut lookup = context.find_frames(address);
        let mut found = loop {
            match lookup {
                LookupResult::Output(found) => break found?,
                LookupResult::Load { load, continuation } => {
                    lookup = continuation.resume(self.split_unit(&load).map(Into::into));
                }
            }
        };
        // Any split unit has been loaded by now.
        let unit = context.find_dwarf_and_unit(address).skip_all_loads();
        let mut frames = vec![];
        while let Some(frame) = found.next()? {
            let name = frame.function.as_ref().map(|name| name.raw_name()).transpose()?;
            let (file, line) =
                frame.location.map_or((None, None), |place| (place.file, place.line));
            let file = file.map(|path| {
                self.paths
                    .entry(path.to_owned())
                    .or_insert_with(|| printable(&plain_path(path)).into())
                    .clone()
            });
            frames.push(SourceFrame {
                symbol: printable(&name.unwrap_or_default()).into(),
                line: line.filter(|&line| line > 0 && file.is_some()),
                file: file.unwrap_or_default(),
                signature: unit
                    .zip(frame.dw_die_offset)
                    .and_then(|(unit, offset)| signature::of_function(unit, offset))
                    .unwrap_or_default(),
                ..SourceFrame::default()
            });
        }
        Ok(frames)
    }

    fn split_unit(&mut self, load: &SplitDwarfLoad<Cursor<'a>>) -> Option<Dwarf<Cursor<'a>>> {
        if let Some(Ok(Some(unit))) =
            self.package.as_ref().map(|package| package.find_cu(load.dwo_id, &load.parent))
        {
            return Some(unit);
        }
        let text = |cursor: &Cursor<'_>| Some(cursor.to_string_lossy().ok()?.into_owned());
        let written: PathBuf = load.comp_dir.iter().chain(&load.path).filter_map(text).collect();
        for path in self.search.split_dwarf_paths(self.object, &written) {
            if let Some(unit) = self.open_unit(&path, load) {
                self.outcomes.used.insert(path);
                return Some(unit);
            }
        }
        self.outcomes.missing_parts.insert(base_name(&written.to_string_lossy()).to_owned());
        None
    }

    fn open_unit(
        &self,
        path: &Path,
        load: &SplitDwarfLoad<Cursor<'a>>,
    ) -> Option<Dwarf<Cursor<'a>>> {
        let file = Elf::open(path).ok()?;
        let mut dwarf = Dwarf::load(|id: SectionId| self.section(&file, id.dwo_name())).ok()?;
        dwarf.make_dwo(&load.parent);
        let unit = dwarf.unit(dwarf.units().next().ok()??).ok()?;
        (unit.dwo_id == Some(load.dwo_id)).then_some(dwarf)
    }
}

/// addr2line reads the abbreviations and the file list of every unit, which in a large C++ program is
/// most of the work. It passes over a unit whose abbreviations are empty. True if any were made so.
fn hide_other_units(dwarf: &mut Dwarf<Cursor<'_>>, addresses: &[u64]) -> gimli::Result<bool> {
    let (mut has_address, mut tables) = (HashMap::default(), dwarf.debug_aranges.headers());
    while let Some(table) = tables.next()? {
        let (is_wanted, mut ranges) =
            (has_address.entry(table.debug_info_offset()).or_insert(false), table.entries());
        while let Some(gimli::Range { begin, end }) = ranges.next()?.map(|entry| entry.range()) {
            *is_wanted |= addresses
                .get(addresses.partition_point(|&address| address < begin))
                .is_some_and(|&next| next < end);
        }
    }
    // Units may share their abbreviations.
    let (mut is_needed, mut units) = (HashMap::default(), dwarf.units());
    while let Some(unit) = units.next()? {
        let is_other =
            unit.debug_info_offset().is_some_and(|offset| has_address.get(&offset) == Some(&false));
        *is_needed.entry(unit.debug_abbrev_offset()).or_insert(false) |= !is_other;
    }
    is_needed.retain(|_, is_needed| !*is_needed);
    if is_needed.len() < LEAST_HIDDEN_UNITS {
        return Ok(false);
    }
    is_needed
        .into_keys()
        .for_each(|offset| dwarf.abbreviations_cache.set::<Cursor<'_>>(offset, Arc::default()));
    Ok(true)
}

/// `/app/src/a.c` for `/app/build/../src/./a.c`, so that paths in one tree look it.
fn plain_path(path: &str) -> String {
    let mut parts: Vec<&str> = vec![];
    for part in path.split('/') {
        match (part, parts.last()) {
            ("." | "", Some(_)) => {}
            ("..", Some(&last)) if !matches!(last, "" | "." | "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_loses_its_detours() {
        for (path, plain) in [
            ("/app/build/../src/./a.c", "/app/src/a.c"),
            ("./libio/./libio/genops.c", "./libio/libio/genops.c"),
            ("./elf/../../x.h", "./../x.h"),
        ] {
            assert_eq!(super::plain_path(path), plain);
        }
    }
}
