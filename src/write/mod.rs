//! The writers: text formats, tables, pictures and the report.

mod entry;
mod flame;
mod folded;
mod gate;
mod guess;
mod holder_tables;
#[cfg(feature = "images")]
mod image;
mod json;
mod key;
mod markdown;
mod page;
mod picture;
mod pprof;
mod report;
mod script;
mod sentence;
mod speedscope;
mod style;
mod table;
mod tables;
mod timeline;
mod verdicts;
mod whole;
mod why;

pub use picture::Picture;
pub use report::Report;
pub use speedscope::write_speedscope;
pub use style::{Colors, Style, Theme};
pub use table::Table;
pub use tables::RankBy;
