//! Weighing the signs that a function is general-purpose code, which allocates for any caller.
//!
//! No one sign is enough. `Grid<T>::filled` has a container's name, is a template, and is called from
//! another file, and only all that together says that its caller holds the memory. The points follow
//! how often each sign was right in labelled programs. `docs/holders.md` has the same table.

use super::{
    allocating::Allocating,
    evidence::Evidence,
    names::{Deed, Topic},
    paths::is_in_header,
    uses::Use,
};
use crate::profile::Signature;

/// What the signs of one function are read from.
struct Function<'a> {
    frame: &'a Evidence<'a>,
    used: &'a Use,
    deed: Deed,
    /// Whether it serves more than one function of its own file.
    is_shared: bool,
    /// It is `Subject` too where nothing but its name shows what the home is.
    home: Topic,
    /// Whether its own name is general, and its use or signature agrees.
    has_general_name: bool,
}

/// A name, its points, and whether a function has it.
type Sign = (&'static str, i8, fn(&Function<'_>) -> bool);

/// What a function is. A wrapper needs some of these.
#[rustfmt::skip]
const OF_KIND: &[Sign] = &[
    ("general home",   4, |f| f.home == Topic::General),
    ("vague home",     2, |f| f.home == Topic::Vague),
    ("special store",  1, |f| f.home == Topic::StoreOfSubject),
    ("shared place",   1, |f| f.used.names.is_in_shared_place),
    ("general name",   2, |f| f.has_general_name && f.home < Topic::Vague),
    ("allocator's name", 1, |f| f.has_general_name && f.home < Topic::Vague && f.used.names.allocating >= Allocating::Strong),
    ("copy",           4, |f| f.deed == Deed::Copies && f.used.is_called_from_afar),
    ("template",       2, |f| f.frame.is_template() && (f.is_shared || f.home >= Topic::Vague || f.used.names.is_in_shared_place)),
    ("macro",          7, |f| f.used.is_from_macro),
    ("size to memory", 4, |f| f.frame.signature == Signature::SizeToMemory),
    ("untyped memory", 2, |f| f.frame.signature == Signature::Memory),
    ("growth step",    2, |f| f.used.has_growth_step && (f.used.names.are_general() || f.used.callers >= 3)),
];

/// What it does, where it lies and how it is used. Any function may have these.
#[rustfmt::skip]
const OF_USE: &[Sign] = &[
    ("name alone",     2, |f| f.used.names.are_general() && !f.has_general_name && f.home < Topic::Vague),
    ("matching name",  1, |f| f.used.names.own >= Topic::Vague && f.home >= Topic::Vague && f.deed != Deed::Subject),
    ("plain deed",     1, |f| f.deed == Deed::Plain || (f.deed == Deed::Makes && f.home >= Topic::Vague)),
    ("maker",          2, |f| f.deed == Deed::Makes && f.home < Topic::Vague),
    ("subject",       -1, |f| f.deed == Deed::Subject && f.used.names.allocating != Allocating::Maker),
    ("header",         2, |f| is_in_header(f.frame.file)),
    ("other file",     1, |f| f.used.is_called_from_afar),
    ("other package",  1, |f| f.used.callers > 0 && !f.used.is_called_in_package),
    ("hook",           2, |f| f.used.is_hook()),
    ("two calls",      1, |f| f.used.calls >= 2),
    ("two callers",    1, |f| f.used.callers >= 2),
    ("three callers",  2, |f| f.used.callers >= 3),
    ("several lines", -1, |f| f.used.lines >= 2 && !matches!(f.deed, Deed::Makes | Deed::Copies)),
];

impl<'a> Function<'a> {
    /// A name counts in full only with a second signal, so that renaming an ordinary function changes no holder.
    fn new(frame: &'a Evidence<'a>, used: &'a Use) -> Self {
        let is_plainer = used.names.own == Topic::General || used.is_called_from_afar;
        let has_wrappers_shape = used.callers >= if is_plainer { 2 } else { 3 }
            || used.has_growth_step
            || used.is_hook()
            || matches!(frame.signature, Signature::SizeToMemory | Signature::Memory);
        let is_shared = used.callers >= 2 || used.is_called_from_afar || is_in_header(frame.file);
        let stands_apart =
            has_wrappers_shape || is_shared || used.calls >= 2 || frame.is_template();
        Self {
            frame,
            used,
            deed: used.names.deed,
            is_shared,
            home: if stands_apart { used.names.home } else { Topic::Subject },
            has_general_name: has_wrappers_shape && used.names.own >= Topic::Vague,
        }
    }
}

/// The signs that one function has, as a bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Signs(u32);

impl Signs {
    pub(super) fn of(frame: &Evidence<'_>, used: &Use) -> Self {
        let (function, all) =
            (Function::new(frame, used), OF_KIND.iter().chain(OF_USE).enumerate());
        Self(all.map(|(bit, (.., has))| u32::from(has(&function)) << bit).sum())
    }

    /// Each one's name and points.
    pub fn list(self) -> impl Iterator<Item = (&'static str, i8)> {
        let all = OF_KIND.iter().chain(OF_USE).enumerate();
        all.filter(move |(bit, _)| self.0 >> bit & 1 == 1)
            .map(|(_, &(name, points, _))| (name, points))
    }

    pub(super) fn are_many(self) -> bool {
        self.reach(7, 3)
    }

    pub(super) fn are_some(self) -> bool {
        self.reach(5, 2)
    }

    pub(super) fn are_nearly_some(self) -> bool {
        self.reach(4, 0)
    }

    pub(super) fn are_few(self) -> bool {
        self.reach(3, 0)
    }

    /// Whether they are at least few, and partly say what the function is.
    pub(super) fn has_hint_of_kind(self) -> bool {
        self.reach(3, 2)
    }

    /// Whether they have so many points in all, and so many for what the function is.
    fn reach(self, in_all: i8, of_kind: i8) -> bool {
        let points = |signs: Self| signs.list().map(|(_, points)| points).sum::<i8>();
        points(self) >= in_all && points(Self(self.0 & ((1 << OF_KIND.len()) - 1))) >= of_kind
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_sign_with_its_points() {
        for (name, points, _) in OF_KIND.iter().chain(OF_USE) {
            let row = format!("\n| {name} | {points:+} |");
            assert!(include_str!("../../docs/holders.md").contains(&row), "no row {row}");
        }
    }
}
