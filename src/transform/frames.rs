//! Stacks with all that is known of each frame, for users of the library.

use super::stacks::Stacks;
use crate::attribute::{Owner, Site};

/// One call in a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The name that [`Stacks::iter`] gives it.
    pub name: &'a str,
    /// The source file of the call.
    pub file: Option<&'a str>,
    /// The line of the call.
    pub line: Option<u32>,
    /// The return address, which inlined frames share with their caller.
    pub address: Option<u64>,
    /// The path of the executable or library. Valgrind leaves it out where it knows the line.
    pub module: Option<&'a str>,
    /// Whose code it is.
    pub owner: Owner,
    /// The name of the rule that decided whose it is. `docs/holders.md` lists the rules, which may change.
    pub owner_rule: &'static str,
    /// Whether its name or its use suggests that it allocates on its callers' behalf.
    pub is_wrapper: bool,
    /// The name of the rule that decided that.
    pub wrapper_rule: &'static str,
}

impl<'a> Frame<'a> {
    fn new(name: &'a str, site: &'a Site) -> Self {
        let known = |text: &'a str| Some(text).filter(|text| !text.is_empty());
        Self {
            name,
            file: known(&site.frame.file),
            line: site.frame.line,
            address: site.address,
            module: known(site.object()),
            owner: site.owner(),
            owner_rule: site.owner.rule,
            is_wrapper: site.is_wrapper(),
            wrapper_rule: site.wrapping.rule,
        }
    }
}

impl Stacks {
    /// Each stack's frames, from the root, and its own weight. Unlike in [`Self::iter`], stacks
    /// with the same names stay apart. The order is unspecified.
    pub fn frames(&self) -> impl Iterator<Item = (Vec<Frame<'_>>, u64)> {
        self.samples.iter().map(|sample| {
            let sites = self.tree.stacks.frames(sample.stack);
            let mut frames: Vec<Frame<'_>> =
                sites.map(|id| Frame::new(&self.tree.name(id).text, self.tree.site(id))).collect();
            if self.reversed {
                frames.reverse();
            }
            (frames, sample.weight)
        })
    }
}
