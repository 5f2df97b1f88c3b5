//! Laying the names from binaries over a profile's locations.
//!
//! `addresses` lists what the profile asks for, and `groups` sorts that by module. The answers come
//! from the files, or from what `record` stored of them. `merge` puts each with the profile's own frames.

#[cfg_attr(not(feature = "symbols"), expect(dead_code))]
mod addresses;
mod groups;
mod lay_over;
mod merge;

#[cfg(feature = "symbols")]
pub(crate) use {
    addresses::{Standing, Wanted},
    groups::Group,
    lay_over::Found,
    merge::contradicts,
};
pub(crate) use {groups::Groups, lay_over::lay_over};
