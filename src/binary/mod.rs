//! Taking names, inlined frames and lines from a program's ELF files and their DWARF.
//!
//! `search` finds files, `placing` decides whether one is the file that ran, and `lookup` reads its
//! names. `finder` and `stage` run these for each module.

mod calls;
mod choice;
mod dwarf;
mod elf;
mod finder;
mod functions;
mod lookup;
mod object;
mod outcomes;
#[cfg(feature = "cli")]
mod overlap;
mod placing;
mod search;
mod section;
mod signature;
mod stage;

pub(crate) use search::executables;
pub(crate) use stage::look_up;
#[cfg(feature = "cli")]
pub(crate) use {
    elf::{CodeSegment, Elf},
    overlap::look_up_overlapped,
};
