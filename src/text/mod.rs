//! Text as every stage needs it: safe to show, cut to a width, and with amounts in their units.

mod cells;
mod number;
mod pattern;
mod safe;
mod unit;
mod words;

pub(crate) use cells::{cells, fitting_length, truncate, truncate_start};
pub(crate) use number::{
    from_hex, hex, is_digits, parse_address, parse_count, parse_digits, parse_hex,
};
pub(crate) use pattern::pattern;
pub use safe::{decode, printable};
pub use unit::Unit;
pub(crate) use unit::{name_of, named, percent, rough_share, with_commas};
pub(crate) use words::{
    END_OF_NAME, base_name, excerpt, listed, without_build_hash, without_jeprof_suffix,
};
