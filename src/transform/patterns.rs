//! Which of a transform's patterns match which sites.

use std::ops::Range;

use super::options::{Pattern, Transform};
use crate::{
    attribute::{Owner, Site, SiteId, Told, Wrapping},
    message::{Warnings, advice::flag},
};

/// An option that takes patterns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    AllocFn,
    Focus,
    Ignore,
    Hide,
    ShowFrom,
    PruneFrom,
    Own,
    Library,
    NotAllocFn,
    /// `--alloc-fn`, which makes a wrapper of a function by its short name too.
    Wrapper,
}

impl Purpose {
    fn bit(self) -> u16 {
        1 << self as u16
    }

    /// What a match for this purpose undoes.
    fn rivals(self) -> u16 {
        match self {
            Self::Own => Self::Library.bit(),
            Self::Library => Self::Own.bit(),
            Self::AllocFn => Self::NotAllocFn.bit(),
            Self::NotAllocFn => Self::AllocFn.bit() | Self::Wrapper.bit(),
            _ => 0,
        }
    }

    /// The bits that a pattern for this purpose gives the site.
    fn bits_of(self, pattern: &regex::Regex, site: &Site, no_demangle: bool) -> u16 {
        let function = site.function(no_demangle);
        let is_at = |place: &str| !place.is_empty() && pattern.is_match(place);
        let is_placed = || is_at(&site.frame.file) || is_at(site.object());
        let is_short_name = || pattern.is_match(site.symbol.function());
        let is_match = match self {
            Self::AllocFn if pattern.is_match(function) => return self.bit() | Self::Wrapper.bit(),
            Self::AllocFn | Self::Wrapper => {
                return u16::from(is_short_name()) * Self::Wrapper.bit();
            }
            Self::NotAllocFn => names_function(pattern, function, site) || is_short_name(),
            Self::Own | Self::Library => names_function(pattern, function, site) || is_placed(),
            Self::PruneFrom => pattern.is_match(function),
            Self::Focus | Self::Ignore | Self::Hide | Self::ShowFrom => {
                pattern.is_match(function) || is_placed()
            }
        };
        u16::from(is_match) * self.bit()
    }
}

/// Of two rivals that match one site, the later wins.
fn options(transform: &Transform) -> [(Purpose, &'static str, &[Pattern]); 9] {
    [
        (Purpose::AllocFn, "alloc_fn", &transform.alloc_fn),
        (Purpose::Focus, "focus", &transform.focus),
        (Purpose::Ignore, "ignore", &transform.ignore),
        (Purpose::Hide, "hide", &transform.hide),
        (Purpose::ShowFrom, "show_from", &transform.show_from),
        (Purpose::PruneFrom, "prune_from", &transform.prune_from),
        (Purpose::NotAllocFn, "not_alloc_fn", &transform.not_alloc_fn),
        (Purpose::Library, "library", &transform.library),
        (Purpose::Own, "own", &transform.own),
    ]
}

fn patterns(transform: &Transform) -> impl Iterator<Item = (Purpose, &'static str, &Pattern)> {
    let all = options(transform).into_iter().flat_map(|(purpose, option, list)| {
        list.iter().map(move |pattern| (purpose, option, pattern))
    });
    // The standing ones come first, so that the others win.
    all.clone()
        .filter(|(.., pattern)| pattern.is_standing)
        .chain(all.filter(|(.., pattern)| !pattern.is_standing))
}

pub(super) struct Matches {
    /// For each site, a bit for each [`Purpose`] that has a pattern that matches it.
    purposes: Vec<u16>,
    /// For each pattern, the first and the last site that it matches.
    spans: Vec<Option<(usize, usize)>>,
}

impl Matches {
    pub fn find(transform: &Transform, sites: &[Site]) -> Self {
        let mut matches = Self { purposes: vec![0; sites.len()], spans: vec![] };
        for (purpose, _, pattern) in patterns(transform) {
            let mut span: Option<(usize, usize)> = None;
            for (index, (site, purposes)) in sites.iter().zip(&mut matches.purposes).enumerate() {
                if let bits @ 1.. = purpose.bits_of(&pattern.regex, site, transform.no_demangle) {
                    *purposes = (*purposes & !purpose.rivals()) | bits;
                    span = Some((span.map_or(index, |(first, _)| first), index));
                }
            }
            matches.spans.push(span);
        }
        matches
    }

    pub fn has(&self, site: SiteId, purpose: Purpose) -> bool {
        self.purposes[site.index()] & purpose.bit() != 0
    }

    /// What the user has said of the site.
    pub fn told(&self, site: SiteId) -> Told {
        let owner = |purpose, owner| self.has(site, purpose).then_some(owner);
        let wrapping = |purpose, wrapping| self.has(site, purpose).then_some(wrapping);
        Told {
            owner: owner(Purpose::Own, Owner::Program).or(owner(Purpose::Library, Owner::Library)),
            wrapping: wrapping(Purpose::Wrapper, Wrapping::Yes)
                .or(wrapping(Purpose::NotAllocFn, Wrapping::No)),
        }
    }

    /// Notes the patterns that had no effect. `charged_any` if some stack ends in an `--alloc-fn`.
    /// In a diff of two profiles, `sides` has the sites of each.
    pub fn warnings(
        &self,
        transform: &Transform,
        charged_any: bool,
        could_be_named: bool,
        sides: Option<[&Range<usize>; 2]>,
    ) -> Warnings {
        let mut warnings = Warnings::default();
        let among = if could_be_named { " among the profile's own names" } else { "" };
        for ((purpose, option, pattern), &span) in patterns(transform).zip(&self.spans) {
            if pattern.is_standing {
                continue;
            }
            let flag = flag(option);
            let Some((first, last)) = span else {
                warnings.note(option, format!("{flag} '{pattern}' matches nothing{among}"));
                continue;
            };
            let is_alone = |side: &&Range<usize>| side.contains(&first) && side.contains(&last);
            if matches!(purpose, Purpose::Focus | Purpose::Ignore | Purpose::ShowFrom)
                && let Some(side) = sides.and_then(|sides| sides.iter().position(is_alone))
            {
                let (other, causes) = (
                    ["later", "earlier"][side],
                    "it may be below the threshold there, or have another path or none",
                );
                warnings.note(
                    option,
                    format!("{flag} '{pattern}' matches nothing in the {other} profile: {causes}"),
                );
            } else if purpose == Purpose::AllocFn
                && !charged_any
                && self.has(SiteId(first as u32), Purpose::Wrapper)
            {
                let words = "passes its memory to its caller; to remove its frames from the stacks too, add the wrappers that it calls";
                warnings.note(option, format!("{flag} '{pattern}' {words}"));
            }
        }
        warnings
    }
}

/// The filters in use, as they were typed.
pub(super) fn describe(transform: &Transform) -> Option<String> {
    let filters = patterns(transform).filter(|(purpose, ..)| {
        !matches!(purpose, Purpose::AllocFn | Purpose::NotAllocFn | Purpose::Own | Purpose::Library)
    });
    let words: Vec<String> =
        filters.map(|(_, option, pattern)| format!("{} '{pattern}'", flag(option))).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// Whether the pattern matches the function itself, and not only a type among its template
/// arguments or parameters. A match that takes in the bracket before those is meant.
fn names_function(pattern: &regex::Regex, function: &str, site: &Site) -> bool {
    let reaches_arguments = |found: regex::Match<'_>| {
        let first_bracket = function.find(['<', '(']);
        first_bracket.is_some_and(|at| found.range().contains(&at))
    };
    let is_mangled = function != &*site.symbol.name;
    pattern.is_match(&site.symbol.short.path())
        || pattern.find(function).is_some_and(|found| is_mangled || reaches_arguments(found))
}
