//! What is known of the names and files of C, C++ and Rust's runtimes.

const BELOW_MAIN: &str = "(below main)";
#[rustfmt::skip]
const ENTRY_POINTS: &[&str] = &[
    "main", "clone", "clone3", "start", "start_thread", "thread_start",
];
#[rustfmt::skip]
const RUNTIME_PREFIXES: &[&str] = &[
    "_IO_", "_dl_", "__GI_", "__libc_", "__rust_", "__rdl_", "__rg_", "__cxa_", "__gthread",
    "__pthread", "pthread_", "_nl_", "__nss", "__gconv", "_M_", "_S_", "__tls_", "__vfprintf",
    "__vasprintf", "__interceptor_", "___interceptor_", "__asan_", "__lsan_", "asan_thread_start",
];
#[rustfmt::skip]
const SCAFFOLDING_PATHS: &[&str] = &[
    "std::rt::", "std::panic", "std::sys::backtrace", "std::sys_common::backtrace",
    "core::ops::function", "core::panic", "std::thread::_", "std::__invoke",
    "std::_Function_handler", "std::_Bind", "__libc_start", "runtime.main", "runtime.goexit", "runtime.doInit", "_GLOBAL__sub_I",
    "__static_initialization", "__asan::AsanThread", "asan_thread_start", "__lsan_thread_start",
];
#[rustfmt::skip]
const SCAFFOLDING_FUNCTIONS: &[&str] = &[
    "call_once", "call_mut", "call_box", "do_call", "try", "catch_unwind", "__rust_try",
    "__rust_maybe_catch_panic", "thread_start", "__rust_begin_short_backtrace", "__invoke",
    "__invoke_impl", "__invoke_r", "_M_invoke", "_M_run", "execute_native_thread_routine",
];
#[rustfmt::skip]
const RUNTIME_OBJECTS: &[&str] = &[
    "libc.", "libc-", "ld-linux", "ld-2.", "ld-musl", "ld.so", "libstdc++", "libc++", "libgcc_s",
    "libpthread", "libm.", "libm-", "libdl.", "libdl-", "librt.", "libgomp", "libgfortran",
    "libstd-", "libswift", "libsystem_", "libSystem", "vgpreload_", "libheaptrack_", "[kernel", "[vdso",
    "libasan.", "liblsan.", "libclang_rt.",
];
#[rustfmt::skip]
const RUNTIME_FILE_PREFIXES: &[&str] = &[
    "stl_", "basic_string.", "hashtable_policy", "shared_ptr", "std_function",
    "std_thread",
    "vg_replace_malloc", "pthread_", "iof", "ioget", "ioput", "dlopen.", "dlerror.", "eh_alloc.",
    "libc-", "libc_start", "spec_from_", "spec_extend", "regex_", "msort.c", "qsort.c", "tsearch.c", "vfprintf",
    "asan_", "lsan_", "sanitizer_common_",
];
#[rustfmt::skip]
const RUST_STD_FILES: &[&str] = &[
    "alloc.rs", "rt.rs", "function.rs", "panic.rs", "backtrace.rs", "unix.rs", "string.rs",
    "str.rs", "slice.rs", "vec.rs", "option.rs", "iterator.rs", "map.rs", "set.rs", "raw.rs",
    "sync.rs", "rc.rs", "once.rs", "once_lock.rs", "local.rs", "collect.rs", "range.rs",
    "borrow.rs", "fmt.rs", "node.rs", "entry.rs", "bufwriter.rs", "linewriter.rs", "bufreader.rs",
    "lifecycle.rs", "macros.rs", "clone.rs",
];
#[rustfmt::skip]
const RUST_STD_PREFIXES: &[&str] = &[
    "with_capacity", "try_", "reserve", "grow", "alloc", "realloc", "from_elem", "from_iter",
    "extend", "spec_", "push", "insert", "append_elements", "to_vec", "to_owned", "to_string",
    "resize", "finish_grow", "exchange_malloc", "collect", "fold", "for_each", "write_fmt",
    "write_str", "format", "UnknownInlinedFun", "spawn", "{closure",
];
#[rustfmt::skip]
const RUNTIME_NAMESPACES: &[&str] = &[
    "std", "__gnu_cxx", "__gnu_pbds", "__cxxabiv1", "Swift", "__asan", "__lsan", "__sanitizer",
];
#[rustfmt::skip]
const ZIG_MODULES: &[&str] = &[
    "std", "start", "heap", "mem", "array_list", "hash_map", "array_hash_map", "multi_array_list",
    "segmented_list", "priority_queue", "fmt", "json", "Thread", "process", "fs", "io", "Io", "os",
    "posix",
];
#[rustfmt::skip]
const RUNTIME_FUNCTIONS: &[&str] = &[
    "malloc", "calloc", "realloc", "memalign", "posix_memalign", "aligned_alloc", "strdup",
    "strndup", "getdelim", "getline", "mmap", "mremap", "sbrk", "brk", "fopen", "fdopen",
    "fopen_internal", "opendir", "alloc_dir", "setlocale", "allocate_dtv", "allocate_stack",
    "clone", "clone3", "start_thread", "sysmalloc", "sysmalloc_mmap", "int_malloc", "morecore",
    "asprintf", "vasprintf", "open_memstream", "getaddrinfo", "qsort", "qsort_r", "regcomp",
    "tzset_internal", "tzfile_read",
];
#[rustfmt::skip]
const RUNTIME_FILES: &[&str] = &[
    "stdio.h", "stdio2.h", "new_allocator.h", "alloc_traits.h", "allocator.h", "allocated_ptr.h", "hashtable.h",
    "unordered_map.h", "unordered_set.h", "unique_ptr.h", "invoke.h", "vector.tcc", "deque.tcc",
    "list.tcc", "fstream.tcc", "sstream.tcc", "ostream.tcc", "istream.tcc", "streambuf.tcc",
    "forward_list.h", "forward_list.tcc", "uses_allocator.h", "uses_allocator_args.h",
    "ranges_algo.h", "ranges_algobase.h", "ostream_insert.h", "gthr-default.h", "filedoalloc.c",
    "genops.c", "fileops.c", "allocatestack.c", "clone.S", "clone3.S", "loadlocale.c",
    "findlocale.c", "strdup.c", "strndup.c", "mmap64.c", "vasprintf.c", "raw_vec.rs", "boxed.rs",
    "panicking.rs", "unwind_safe.rs", "stack_overflow.rs", "in_place_collect.rs", "Allocator.zig",
    "start.zig", "array_list.zig", "hash_map.zig",
];

fn starts_with_any(prefixes: &[&str], name: &str) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// A function at which a whole stack ends.
pub(crate) fn is_entry_point(name: &str) -> bool {
    name == BELOW_MAIN
        || ENTRY_POINTS.contains(&name.trim_start_matches("__GI_").trim_start_matches('_'))
}

pub(super) fn is_runtime_namespace(name: &str) -> bool {
    RUNTIME_NAMESPACES.contains(&name)
}

/// A function of Zig's standard library, which starts with its module: `mem.Allocator.alloc`.
pub(super) fn is_zig_runtime_function(name: &str) -> bool {
    name.split_once('.').is_some_and(|(module, _)| ZIG_MODULES.contains(&module))
}

/// Knows glibc's inner names too, such as `__GI___mmap64` for `mmap`.
pub(super) fn is_runtime_function(name: &str) -> bool {
    let unversioned = name.split('@').next().unwrap_or(name);
    let public = unversioned.trim_start_matches('_').trim_end_matches("64");
    matches!(name, BELOW_MAIN | "_start")
        || starts_with_any(RUNTIME_PREFIXES, name)
        || RUNTIME_FUNCTIONS.contains(&public)
        || name.contains("@GLIBC")
}

/// Start-up, thread and panic plumbing: never what the program asked for.
pub(super) fn is_scaffolding(path: &str, own_name: &str) -> bool {
    (is_entry_point(path) && path != "main")
        || starts_with_any(SCAFFOLDING_PATHS, path)
        || (SCAFFOLDING_FUNCTIONS.contains(&own_name) && !path.contains("Once::"))
}

pub(crate) fn is_runtime_object(name: &str) -> bool {
    starts_with_any(RUNTIME_OBJECTS, name)
}

pub(super) fn is_loader_file(name: &str) -> bool {
    name.starts_with("dl-") || name.starts_with("rtld")
}

/// A file of glibc, libstdc++ or Rust's standard library that no program is likely to have too.
pub(super) fn is_runtime_file(name: &str) -> bool {
    // The C++ standard's own headers have no extension.
    let is_standard_header = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    !name.is_empty()
        && (is_standard_header
            || is_loader_file(name)
            || starts_with_any(RUNTIME_FILE_PREFIXES, name)
            || RUNTIME_FILES.contains(&name))
}

/// A file name that Rust's standard library uses, and that a program may use too.
pub(super) fn may_be_rust_std_file(name: &str) -> bool {
    RUST_STD_FILES.contains(&name)
}

/// A function that is the standard library's if it stands in a `mod.rs` or the like.
pub(super) fn may_be_rust_std_function(name: &str) -> bool {
    starts_with_any(RUST_STD_PREFIXES, name)
}
