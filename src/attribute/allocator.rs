//! Recognising an allocator's own frames.

use super::evidence::Evidence;
use crate::{profile::KERNEL, text::base_name};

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

/// Where Massif counts pages, or a program has an allocator of its own, stacks go on inside these.
const SYSTEM_ENTRY_POINTS: &[&str] = &["mmap", "mmap64", "mremap", "brk", "sbrk"];
/// Go's compiler turns `new`, `make` and `append` into calls of these.
const GO_ENTRY_POINTS: &[&str] = &["mallocgc", "newobject", "newarray", "makeslice", "growslice"];

/// The Linux kernel's, by how they start once any underscores are gone.
#[rustfmt::skip]
const KERNEL_PREFIXES: &[&str] = &[
    "kmalloc", "kzalloc", "kcalloc", "krealloc", "kvmalloc", "kvzalloc", "kvrealloc", "kmem_cache_alloc", "kmem_cache_zalloc",
    "do_kmalloc", "kmemdup", "kstrdup", "kstrndup", "kvasprintf", "kasprintf", "memdup_user", "devm_kmalloc", "vmalloc", "vzalloc",
    "alloc_pages", "alloc_frozen_pages", "get_free_pages", "get_zeroed_page", "folio_alloc", "vma_alloc_folio", "slab_alloc",
    "pcpu_alloc", "alloc_percpu", "mempool_alloc", "alloc_skb", "netdev_alloc_skb", "napi_alloc_skb", "dma_alloc_",
];

/// Whether it is the way in to an allocator, in any profile.
pub(super) fn is_entry_point(frame: &Evidence<'_>) -> bool {
    let (scope, name) = frame.name.scope_and_name();
    let is_of_go =
        frame.symbol.strip_prefix("runtime.").is_some_and(|name| GO_ENTRY_POINTS.contains(&name));
    if is_of_go || frame.name.is_go {
        return is_of_go;
    }
    let public =
        name.trim_start_matches("__GI_").trim_start_matches("__libc_").trim_start_matches('_');
    // `realloc` and the like are also names of methods, which have no class once they are inlined.
    let is_of_c = scope.is_empty() && !frame.is_in_rust_file();
    (is_of_c && (ENTRY_POINTS.contains(&public) || SYSTEM_ENTRY_POINTS.contains(&public)))
        || name.starts_with("operator new")
        || (frame.object == KERNEL && KERNEL_PREFIXES.iter().any(|start| public.starts_with(start)))
        || is_rust_shim(name)
        || frame.demangled.name.contains("GlobalAlloc>::")
}

/// rustc writes these for a `#[global_allocator]`, and gives them the file of that attribute.
pub(super) fn is_rust_shim(name: &str) -> bool {
    name.strip_prefix("__rust_")
        .or(name.strip_prefix("__rg_"))
        .is_some_and(|rest| rest.contains("alloc"))
}

pub(crate) fn is_allocator_object(name: &str) -> bool {
    name.starts_with("libjemalloc") || name.starts_with("libtcmalloc")
}

/// For the profilers that start every stack inside the allocator. What such a frame calls is the
/// allocator's too, whatever its name.
pub(crate) fn is_allocator(frame: &Evidence<'_>) -> bool {
    let path = frame.name.path();
    let name = path.split(['.', '@']).next().unwrap_or(&path);
    is_allocator_object(base_name(frame.object))
        || (ENTRY_POINTS.contains(&name.strip_prefix("tc_").unwrap_or(name))
            && !frame.file.ends_with(".go"))
        || matches!(name, "malloc_default" | "imalloc")
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
