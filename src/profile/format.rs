//! The formats, by name.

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
}

const NAMES: [(InputFormat, &str); 11] = [
    (InputFormat::Massif, "massif"),
    (InputFormat::MsPrint, "ms_print"),
    (InputFormat::Xtree, "xtree"),
    (InputFormat::Dhat, "dhat"),
    (InputFormat::PerfTrace, "perf-trace"),
    (InputFormat::Argdist, "argdist"),
    (InputFormat::Folded, "folded"),
    (InputFormat::Heaptrack, "heaptrack"),
    (InputFormat::Jemalloc, "jemalloc"),
    (InputFormat::Gperftools, "gperftools"),
    (InputFormat::Pprof, "pprof"),
];

impl std::fmt::Display for InputFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(text::name_of(&NAMES, *self))
    }
}

impl std::str::FromStr for InputFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        text::named(&NAMES, &name.replace("ms-print", "ms_print"))
    }
}
