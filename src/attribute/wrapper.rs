//! What one frame shows of whether it allocates for others. Each public method is the test of one
//! rule in `rules`.

use super::{
    allocator,
    containers::Container,
    evidence::Evidence,
    helper::{self, Operation},
    paths::{is_source_file, stem},
    sign::{Sign, words},
    uses::Use,
    verdict::{Owner, Wrapping},
};
use crate::profile::{FrameKind, Signature};

/// A function that allocates at more lines than this has work of its own, whatever it is called.
const MOST_LINES: usize = 3;
/// With so many callers, a function is likely to be there for anyone's use.
const MANY_CALLERS: usize = 3;

pub(super) struct WrapperClues<'a> {
    pub frame: &'a Evidence<'a>,
    pub owner: Owner,
    pub used: Use,
    pub container: Option<Container>,
    pub told: Option<Wrapping>,
}

impl WrapperClues<'_> {
    pub fn is_not_code(&self) -> bool {
        self.frame.kind != FrameKind::Code
    }

    pub fn is_allocator(&self) -> bool {
        allocator::is_entry_point(self.frame)
    }

    pub fn has_work_of_its_own(&self) -> bool {
        self.used.lines > MOST_LINES
            && self.container < Some(Container::Seeming)
            && self.owner == Owner::Program
            && !self.used.serves_allocator
    }

    pub fn is_in_container(&self) -> bool {
        self.container == Some(Container::Plain)
    }

    /// Untyped memory alone is not enough, since a container's `insert` returns that too.
    pub fn has_allocators_signature(&self) -> bool {
        match self.frame.signature {
            Signature::SizeToMemory => {
                self.used.sign >= Sign::Weak || self.used.callers >= MANY_CALLERS
            }
            Signature::Memory => self.used.sign >= Sign::Weak && self.used.callers > 1,
            Signature::Other | Signature::Unknown => false,
        }
    }

    pub fn is_named_and_used_as_one(&self) -> bool {
        let Use { sign, callers, serves_allocator, .. } = self.used;
        match sign {
            Sign::Generic => true,
            // Where the code is not the program's, little hangs on it.
            Sign::Strong => {
                serves_allocator || callers >= MANY_CALLERS || self.owner != Owner::Program
            }
            _ => false,
        }
    }

    pub fn seems_to_be_one(&self) -> bool {
        let Use { sign, callers, lines, has_growth_step, .. } = self.used;
        let is_shared =
            callers >= MANY_CALLERS && lines <= 2 && self.frame.signature != Signature::Other;
        match sign {
            _ if self.container == Some(Container::Seeming) => true,
            _ if self.serves(Operation::FillsContainer) => true,
            Sign::Strong => callers > 1,
            Sign::Weak => is_shared,
            _ => is_shared && has_growth_step && !self.frame.name.is_constructor(),
        }
    }

    /// Whether it does that to a value for another file, which has the use for it.
    pub fn serves(&self, operation: Operation) -> bool {
        self.owner == Owner::Program
            && self.used.is_called_from_afar
            && Operation::of(self.frame) == Some(operation)
    }

    pub fn may_be_one(&self) -> bool {
        let Use { sign, callers, lines, is_direct, .. } = self.used;
        let allocates_once = lines == 1 && is_direct && self.frame.name.function_name().is_some();
        let is_shared = allocates_once && callers >= MANY_CALLERS;
        // A library may be given a function of the program's to allocate with.
        let is_hook = allocates_once && callers > 0 && !self.used.is_called_by_program;
        match self.frame.signature {
            _ if self.container.is_some() || self.may_be_helper() => true,
            Signature::Other => false,
            Signature::SizeToMemory => true,
            _ if is_hook => true,
            _ => sign == Sign::Strong || (sign > Sign::None && callers > 1) || is_shared,
        }
    }

    fn may_be_helper(&self) -> bool {
        let Use {
            calls,
            callers,
            lines,
            is_called_nearby,
            is_called_from_afar,
            is_called_in_package,
            ..
        } = self.used;
        let frame = self.frame;
        if calls == 0 || lines > 2 || frame.name.function_name().is_none() {
            return false;
        }
        let has_name = Operation::of(frame).is_some()
            || self.used.sign == Sign::Weak
            || helper::is_template_in_header(frame)
            || helper::is_in_shared_place(frame);
        let is_only_for_others = !is_called_nearby
            && ((lines == 1 && calls > 1)
                || (helper::is_free_function(frame) && !is_called_in_package));
        (has_name && calls > 1)
            || (is_called_from_afar && (has_name || callers > 1))
            || is_only_for_others
    }
}

/// Whether `callee` is part of the wrapper that calls it, as `restock` is of `shelf_take` in one file.
/// A constructor that an arena calls is not, but one that makes a copy is.
pub(super) fn is_part_of(callee: &Evidence<'_>, wrapper: &Evidence<'_>) -> bool {
    let ((scope, name), (own_scope, own_name)) =
        (callee.name.scope_and_name(), wrapper.name.scope_and_name());
    let shares_prefix = || matches!((&words(name)[..], &words(own_name)[..]), ([ours, _, ..], [theirs, _, ..]) if ours == theirs);
    let is_in_its_header = scope.starts_with(char::is_lowercase)
        && !is_source_file(callee.file)
        && !callee.file.is_empty();
    let is_other_class =
        !scope.is_empty() && !is_in_its_header && !own_scope.is_empty() && scope != own_scope;
    let is_kin = match callee.file {
        _ if !scope.is_empty() && scope == own_scope => true,
        "" => shares_prefix() || super::sign::is_growth_step(callee),
        file => stem(file) == stem(wrapper.file),
    };
    let makes_copy =
        || Operation::of(wrapper) == Some(Operation::Copies) && Operation::of(callee).is_some();
    (is_kin && !is_other_class && !callee.name.is_constructor()) || makes_copy()
}
