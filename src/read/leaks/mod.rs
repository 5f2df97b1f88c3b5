//! Leak reports: Valgrind's Memcheck, LeakSanitizer and BCC's `memleak`.
//!
//! All three print *records*, each a size and a stack. The records of one look at the heap make
//! a *search*, which is a whole state of its process, so searches are never added up.

mod log;
pub(super) mod memcheck;
mod memcheck_xml;
pub(super) mod memleak;
mod metrics;
mod process;
pub(super) mod sanitizer;
mod search;
mod settle;
