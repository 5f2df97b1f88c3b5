//! Taking names, inlined frames and lines from a program's ELF files and their DWARF.
//!
//! `addresses` lists what the profile asks for, `search` finds files, `placing` decides whether one
//! is the file that ran, `lookup` reads its names, and `merge` puts those with the profile's.
//! `finder` and `stage` run these for each module.

mod addresses;
mod calls;
mod choice;
mod dwarf;
mod elf;
mod finder;
mod functions;
mod lookup;
mod merge;
mod object;
mod outcomes;
mod placing;
mod search;
mod section;
mod signature;
mod stage;

#[cfg(feature = "cli")]
pub(crate) use elf::{CodeSegment, Elf};
pub(crate) use search::executables;
pub(crate) use stage::name_locations;
