//! Reducing a stack to what the program's author would recognise.
//!
//! ```text
//! _start; lang_start; app::main; app::load; Vec::push; RawVec::grow; alloc
//!                     app::main; app::load; Vec::push
//! ```

use super::draft::Draft;
use crate::{
    attribute::{Owner, Site, SiteId},
    profile::{StackId, StackTable},
    symbol::UNKNOWN_INLINED,
};

/// How well a runtime frame says what was called, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Scaffolding,
    Nameless,
    Named,
}

/// A stack as far as it has been tidied. Runtime frames outside the outermost frame of the program
/// or a library only start things up, so both outcomes are kept until it is known which applies.
#[derive(Clone, Copy, Default)]
struct Tidied {
    if_caller_follows: StackId,
    if_none_follows: StackId,
    has_caller: bool,
    /// The frame that stands for the runtime frames since the last other one.
    called: Option<(SiteId, Worth)>,
}

impl Tidied {
    fn end_run(&mut self, stacks: &mut StackTable<SiteId>) {
        let Some((site, worth)) = self.called.take() else { return };
        if worth > Worth::Scaffolding {
            self.if_caller_follows = stacks.push(self.if_caller_follows, site);
        }
        // Even scaffolding stays where it is all that says who allocated.
        if !self.has_caller {
            self.if_none_follows = stacks.push(self.if_none_follows, site);
        }
    }
}

pub(super) fn apply(draft: &mut Draft) {
    let worths: Vec<Option<Worth>> = draft.sites.iter().map(worth).collect();
    draft.rewrite(
        Tidied::default(),
        |stacks, mut tidied, site, sites| {
            if let Some(worth) = worths[site.index()] {
                // The outermost of the best, or else the innermost of the scaffolding.
                if tidied.called.is_none_or(|(_, best)| worth >= best.max(Worth::Nameless)) {
                    tidied.called = Some((site, worth));
                }
                return tidied;
            }
            tidied.end_run(stacks);
            tidied.if_caller_follows = stacks.push(tidied.if_caller_follows, site);
            if matches!(sites[site.index()].owner(), Owner::Program | Owner::Library) {
                (tidied.if_none_follows, tidied.has_caller) = (tidied.if_caller_follows, true);
            } else {
                tidied.if_none_follows = stacks.push(tidied.if_none_follows, site);
            }
            tidied
        },
        |stacks, mut tidied| {
            tidied.end_run(stacks);
            tidied.if_none_follows
        },
    );
}

/// `None` unless the site is the runtime's.
fn worth(site: &Site) -> Option<Worth> {
    let symbol = &*site.frame.symbol;
    if site.owner() != Owner::Runtime {
        None
    } else if symbol == "main" || site.is_scaffolding() {
        Some(Worth::Scaffolding)
    } else if matches!(symbol, "" | UNKNOWN_INLINED) || symbol.starts_with('{') {
        Some(Worth::Nameless)
    } else {
        Some(Worth::Named)
    }
}
