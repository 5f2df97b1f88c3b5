//! The formats, with their names and what differs between them.

use crate::{Error, text};

/// A format that heapflame reads. It parses from, and displays as, its name on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// `massif`: a raw `massif.out` file.
    Massif,
    /// `ms_print`: the report that `ms_print` makes of one.
    MsPrint,
    /// `xtree`: Valgrind's `--xtree-memory` in a `.ms` file.
    Xtree,
    /// `dhat`: JSON from Valgrind's DHAT or the `dhat` crate.
    Dhat,
    /// `perf-trace`: the events and summaries of `perf trace`.
    PerfTrace,
    /// `argdist`: the tables and histograms of BCC's `argdist`.
    Argdist,
    /// `folded`: one `root;...;leaf WEIGHT` on each line.
    Folded,
    /// `heaptrack`: a recording that heaptrack has interpreted.
    Heaptrack,
    /// `jemalloc`: a `heap_v2` dump, or what `jeprof --raw` makes of one.
    Jemalloc,
    /// `gperftools`: a heap profile of tcmalloc's, or of Go's as text.
    Gperftools,
    /// `pprof`: pprof's protocol buffer.
    Pprof,
    /// `memcheck`: the leak report of Valgrind's Memcheck, as text or XML.
    Memcheck,
    /// `lsan`: LeakSanitizer's report.
    LeakSanitizer,
    /// `memleak`: the reports of BCC's `memleak`.
    Memleak,
}

/// What a format's snapshots have, where they are moments of a run.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    /// The allocator's overhead and the threads' stacks, beside the heap.
    pub has_overhead: bool,
    /// Only some have a tree.
    pub omits_trees: bool,
    /// One is marked as the peak, and need not be the largest.
    pub marks_peak: bool,
    /// The profiler's own tools know them by their numbers.
    pub goes_by_number: bool,
}

pub(super) const PLAIN: Traits =
    Traits { has_overhead: false, omits_trees: false, marks_peak: false, goes_by_number: false };
const MASSIF: Traits =
    Traits { has_overhead: true, omits_trees: true, marks_peak: true, goes_by_number: true };

/// In the order of [`InputFormat`].
const FORMATS: [(InputFormat, &str, Traits); 14] = [
    (InputFormat::Massif, "massif", MASSIF),
    (InputFormat::MsPrint, "ms_print", MASSIF),
    (InputFormat::Xtree, "xtree", PLAIN),
    (InputFormat::Dhat, "dhat", PLAIN),
    (InputFormat::PerfTrace, "perf-trace", PLAIN),
    (InputFormat::Argdist, "argdist", PLAIN),
    (InputFormat::Folded, "folded", PLAIN),
    (InputFormat::Heaptrack, "heaptrack", PLAIN),
    (InputFormat::Jemalloc, "jemalloc", PLAIN),
    (InputFormat::Gperftools, "gperftools", PLAIN),
    (InputFormat::Pprof, "pprof", PLAIN),
    (InputFormat::Memcheck, "memcheck", PLAIN),
    (InputFormat::LeakSanitizer, "lsan", PLAIN),
    (InputFormat::Memleak, "memleak", PLAIN),
];

impl InputFormat {
    pub(super) fn traits(self) -> Traits {
        FORMATS[self as usize].2
    }
}

impl std::fmt::Display for InputFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(FORMATS[*self as usize].1)
    }
}

impl std::str::FromStr for InputFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        text::named(
            &FORMATS.map(|(format, name, _)| (format, name)),
            &name.replace("ms-print", "ms_print"),
        )
    }
}
