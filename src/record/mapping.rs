//! Where a process had its code.

use crate::profile::Module;

/// One segment of code, as it was loaded.
#[derive(Clone, PartialEq, Eq)]
pub struct Mapping(pub(super) Module);

/// Those that share addresses with another, as when a library is loaded where another was unloaded.
pub(super) fn overlapped(all: &[Mapping]) -> Vec<Module> {
    let overlap = |ours: &Module, theirs: &Module| match (&ours.range, &theirs.range) {
        (Some(a), Some(b)) => ours != theirs && a.start < b.end && b.start < a.end,
        _ => false,
    };
    let modules = || all.iter().map(|Mapping(module)| module);
    modules().filter(|ours| modules().any(|theirs| overlap(ours, theirs))).cloned().collect()
}

/// The code of an ELF file that was loaded `bias` bytes from where it was linked.
#[cfg(feature = "symbols")]
pub fn mappings(path: &str, bias: u64) -> Option<Vec<Mapping>> {
    let (file, module) = (crate::binary::Elf::open(path.as_ref()).ok()?, Module::at(path)?);
    let mapping = |segment: &crate::binary::CodeSegment| {
        let std::ops::Range { start, end } = segment.addresses;
        let loaded = start.wrapping_add(bias);
        Mapping(Module {
            range: Some(loaded..loaded.saturating_add(end - start)),
            offset: segment.offset,
            build_id: file.build_id.clone(),
            ..module.clone()
        })
    };
    Some(file.code.iter().map(mapping).collect())
}

#[cfg(not(feature = "symbols"))]
pub fn mappings(_: &str, _: u64) -> Option<Vec<Mapping>> {
    None
}
