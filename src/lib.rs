//! Flame graphs, speedscope files and reports from Valgrind Massif heap profiles, and from DHAT,
//! xtree, heaptrack, jemalloc, gperftools, pprof, `perf trace`, BCC `argdist`, folded stacks, and the leak
//! reports of Memcheck, LeakSanitizer and BCC `memleak`.
//!
//! A [`Profile`] gives the [`Tree`] of any snapshot. A [`Transform`] names and filters it into
//! [`Stacks`], which name their [`Holder`]s and become a [`Picture`], a [`Table`], folded text or a speedscope file.
//! A [`ProfileBuilder`] makes a profile without a file, and [`Stacks::walk`] goes through the call tree.
//!
//! ```
//! use heapflame::{Picture, Profile, ReadOptions, Selection, Style, Transform};
//!
//! let massif = "\
//! desc: (none)
//! cmd: ./app
//! time_unit: i
//! snapshot=0
//! time=100
//! mem_heap_B=4096
//! mem_heap_extra_B=8
//! mem_stacks_B=0
//! heap_tree=peak
//! n1: 4096 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
//!  n1: 4096 0x109151: _ZN3app4loadEi (app.cpp:3)
//!   n0: 4096 0x109170: main (app.cpp:9)
//! ";
//! let mut profile = Profile::from_reader(massif.as_bytes(), &ReadOptions::default())?;
//! let stacks = Transform::default().apply(&profile.tree(&Selection::peak())?)?;
//!
//! let mut folded = Vec::new();
//! stacks.write_folded(&mut folded)?;
//! assert_eq!(folded, b"main;app::load(int) 4096\n");
//!
//! let svg = Picture::flame_graph(&stacks, &Style::default())?.svg();
//! assert!(svg.contains("app::load(int) (4.0 KiB, 100.00%)"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library prints nothing. Show your users [`Profile::warnings`] and [`Stacks::warnings`],
//! or set [`ReadOptions::strict`].
//!
//! The `images` feature adds PNG and PDF, `symbols` takes names from binaries, and `cli` builds the
//! command. All are on by default.

mod analysis;
mod attribute;
#[cfg(feature = "symbols")]
mod binary;
mod input;
mod load;
mod message;
mod naming;
mod parallel;
mod profile;
mod read;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod record;
mod symbol;
mod text;
mod transform;
mod write;

pub use analysis::{
    Allowance, Diff, Explanation, Function, Gate, HolderChange, Node, Point, Trend,
};

pub use attribute::{Caller, HeldLine, Holder, Owner};
pub use load::{Call, Profile, ProfileBuilder, Tree};
pub use message::{Error, ErrorKind, Result, Warning};
pub use profile::{InputFormat, Metric, Selection, Snapshot, TimeUnit};
pub use read::ReadOptions;
pub use symbol::demangle;
pub use text::{Unit, printable};
pub use transform::{Frame, Granularity, Pattern, Stacks, Transform};
pub use write::{Colors, Picture, RankBy, Report, Style, Table, Theme, write_speedscope};
