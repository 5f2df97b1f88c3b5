//! Finding a global allocator that Massif cannot see, before the run.

use std::{collections::BTreeSet, fs, path::Path};

use heapflame::demangle;
use memchr::{memchr, memmem, memrchr};

const METHOD: &str = " as core::alloc::global::GlobalAlloc>::alloc";

pub fn warning(program: &Path) -> Option<String> {
    let allocators = allocators(&fs::read(program).ok()?);
    // jemalloc, mimalloc, snmalloc and their kin map their own memory.
    match allocators.iter().find(|name| name.to_lowercase().contains("malloc")) {
        Some(name) => Some(format!(
            "the program has the allocator {name}, and Massif sees nothing that this gives out. Build without it; it is often behind a feature"
        )),
        None => allocators.first().map(|name| format!(
            "the program has an allocator of its own, {name}, and Massif sees only what that passes on to the system's. If it takes its memory elsewhere, build without it"
        )),
    }
}

/// The types that implement `GlobalAlloc`. Debug information has their methods' names even where those were inlined.
fn allocators(executable: &[u8]) -> BTreeSet<String> {
    let implementer = |at: usize| {
        let start = memrchr(0, &executable[..at])? + 1;
        let symbol = str::from_utf8(&executable[start..at + memchr(0, &executable[at..])?]).ok()?;
        let name = demangle(symbol);
        let name = name.strip_prefix('<')?.strip_suffix(METHOD)?;
        (name != "std::alloc::System").then(|| name.to_owned())
    };
    memmem::find_iter(executable, "GlobalAlloc").filter_map(implementer).collect()
}
