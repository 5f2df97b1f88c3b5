//! What one frame shows of whether it allocates for others. Each public method is the test of one
//! rule in `rules`.

use super::{
    allocating::{Allocating, is_growth_step, may_have_short_subject},
    allocator,
    evidence::Evidence,
    names::{Deed, Topic, is_class},
    paths::stem,
    signs::Signs,
    uses::Use,
    verdict::{Owner, Wrapping},
    vocabulary::words,
};
use crate::profile::{FrameKind, Signature};

/// A function that allocates at more lines than this has work of its own, whatever it is called.
const MOST_LINES: usize = 3;

pub(super) struct WrapperClues<'a> {
    pub frame: &'a Evidence<'a>,
    pub owner: Owner,
    pub used: Use,
    pub signs: Signs,
    pub told: Option<Wrapping>,
}

impl WrapperClues<'_> {
    pub fn is_not_code(&self) -> bool {
        self.frame.kind != FrameKind::Code
    }

    pub fn is_allocator(&self) -> bool {
        allocator::is_entry_point(self.frame)
    }

    /// `px_alloc` has a project's prefix, but `ipq_alloc` may make an `ipq`. Its signature would tell.
    pub fn wrapping_of_prefixed_name(&self) -> Option<Wrapping> {
        let Use { names, callers, serves_allocator, .. } = self.used;
        let is_in_doubt = self.owner == Owner::Program
            && names.allocating == Allocating::Generic
            && names.home != Topic::General
            && callers < 2
            && !serves_allocator
            && may_have_short_subject(self.frame);
        match self.frame.signature {
            Signature::Unknown if is_in_doubt => Some(Wrapping::Yes),
            Signature::Other if is_in_doubt => Some(Wrapping::No),
            _ => None,
        }
    }

    pub fn is_named_as_one(&self) -> bool {
        let Use { names, serves_allocator, lines, .. } = self.used;
        // Where the code is not the program's, little hangs on it.
        if serves_allocator || self.owner != Owner::Program {
            return names.allocating >= Allocating::Strong;
        }
        names.allocating == Allocating::Generic && lines <= MOST_LINES
    }
}

/// Whether `callee` is part of the wrapper that calls it, as `restock` is of `shelf_take` in one file.
/// A constructor that an arena calls is not, but one that makes a copy is.
pub(super) fn is_part_of(callee: &Evidence<'_>, wrapper: &Evidence<'_>) -> bool {
    let ((scope, name), (own_scope, own_name)) =
        (callee.name.scope_and_name(), wrapper.name.scope_and_name());
    let shares_prefix = || matches!((&words(name)[..], &words(own_name)[..]), ([ours, _, ..], [theirs, _, ..]) if ours == theirs);
    let is_other_class = is_class(scope) && is_class(own_scope) && scope != own_scope;
    let is_kin = match callee.file {
        _ if !scope.is_empty() && scope == own_scope => true,
        "" => shares_prefix() || is_growth_step(callee),
        file => stem(file) == stem(wrapper.file),
    };
    let makes_copy = || {
        Deed::of(wrapper) == Deed::Copies && matches!(Deed::of(callee), Deed::Plain | Deed::Makes)
    };
    (is_kin && !is_other_class && !callee.name.is_constructor()) || makes_copy()
}
