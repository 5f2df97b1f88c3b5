//! The one definition of who holds a stack's weight.
//!
//! ```text
//! main; serve; handle; {closure}; xmalloc; Vec::push; alloc
//!       caller holder  its line   via
//! ```
//!
//! The holder is the innermost frame that is the program's own and not an allocator wrapper. A
//! stack without one goes to its innermost such frame in a library, and else to its marker or the runtime.

use super::{
    doubt::Doubt,
    search::{Search, Sites},
    site::{Site, SiteId},
};
use crate::profile::{StackId, StackTable};

/// Who holds one stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Holding {
    /// The call whose line it is.
    pub line: SiteId,
    /// The same site or, where that is in a closure, the named function around the closure.
    pub function: SiteId,
    /// The named function that was called there, unless that is the allocator itself.
    pub via: Option<SiteId>,
    /// The next other function of the holder's owner.
    pub caller: Option<SiteId>,
    /// The innermost guess without which another function would hold it.
    pub doubt: Option<Doubt>,
}

/// The holding of each stack in a call tree.
#[derive(Debug)]
pub(crate) struct Holdings {
    /// For each stack, its place in `list`. Most frames change nothing, so most are shared.
    places: Vec<u32>,
    list: Vec<Holding>,
}

impl Holdings {
    /// With `by_module`, a module stands for all its functions.
    pub fn find(stacks: &StackTable<SiteId>, sites: &[Site], by_module: bool) -> Self {
        let (code, mut searches) = (&Sites { sites, by_module }, vec![Search::default()]);
        let places = stacks.scan(0, |inner: u32, _, site| {
            let search = &searches[inner as usize];
            if !search.is_open_to(&sites[site.index()]) {
                return inner;
            }
            match search.with(site, code) {
                next if next == *search => inner,
                next => {
                    searches.push(next);
                    searches.len() as u32 - 1
                }
            }
        });
        Self { places, list: searches.iter().map(Search::result).collect() }
    }

    /// The stack must not be empty.
    pub fn of(&self, stack: StackId) -> Holding {
        self.list[self.places[stack.index()] as usize]
    }
}
