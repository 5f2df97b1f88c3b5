//! Recognising an allocator's own frames, with which some profilers start every stack.

use super::evidence::Evidence;
use crate::text::base_name;

#[rustfmt::skip]
const ENTRY_POINTS: &[&str] = &[
    "malloc", "calloc", "realloc", "reallocarray", "memalign", "posix_memalign", "aligned_alloc", "valloc", "pvalloc",
    "mallocx", "rallocx", "xallocx", "operator new", "operator new[]",
];

/// Inner functions, for when the entry point has jumped to one and so left no frame.
#[rustfmt::skip]
const PREFIXES: &[&str] = &[
    "_rjem_", "je_", "prof_backtrace", "imalloc_body", "do_rallocx", "tc_new", "tcmalloc::", "tikv_jemallocator::",
    "jemallocator::", "<tikv_jemallocator::", "<jemallocator::",
];

pub(crate) fn is_allocator_object(name: &str) -> bool {
    name.starts_with("libjemalloc") || name.starts_with("libtcmalloc")
}

/// What such a frame calls is the allocator's too, whatever its name.
pub(crate) fn is_allocator(frame: &Evidence<'_>) -> bool {
    let path = frame.name.path();
    let name = path.split(['.', '@']).next().unwrap_or(&path);
    is_allocator_object(base_name(frame.object))
        || (ENTRY_POINTS.contains(&name.strip_prefix("tc_").unwrap_or(name))
            && !frame.file.ends_with(".go"))
        || matches!(name, "malloc_default" | "imalloc")
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
