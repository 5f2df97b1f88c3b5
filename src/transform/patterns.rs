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
}

fn options(transform: &Transform) -> [(Purpose, &'static str, &[Pattern]); 8] {
    [
        (Purpose::AllocFn, "alloc_fn", &transform.alloc_fn),
        (Purpose::Focus, "focus", &transform.focus),
        (Purpose::Ignore, "ignore", &transform.ignore),
        (Purpose::Hide, "hide", &transform.hide),
        (Purpose::ShowFrom, "show_from", &transform.show_from),
        (Purpose::PruneFrom, "prune_from", &transform.prune_from),
        (Purpose::Own, "own", &transform.own),
        (Purpose::Library, "library", &transform.library),
    ]
}

fn patterns(transform: &Transform) -> impl Iterator<Item = (Purpose, &'static str, &Pattern)> {
    options(transform).into_iter().flat_map(|(purpose, option, list)| {
        list.iter().map(move |pattern| (purpose, option, pattern))
    })
}

pub(super) struct Matches {
    /// For each site, a bit for each [`Purpose`] that has a pattern that matches it.
    purposes: Vec<u8>,
    /// For each pattern, the first and the last site that it matches.
    spans: Vec<Option<(usize, usize)>>,
}

impl Matches {
    pub fn find(transform: &Transform, sites: &[Site]) -> Self {
        let mut matches = Self { purposes: vec![0; sites.len()], spans: vec![] };
        for (purpose, _, Pattern(pattern)) in patterns(transform) {
            let by_place = !matches!(purpose, Purpose::AllocFn | Purpose::PruneFrom);
            let is_at = |place: &str| by_place && !place.is_empty() && pattern.is_match(place);
            let mut span: Option<(usize, usize)> = None;
            for (index, (site, purposes)) in sites.iter().zip(&mut matches.purposes).enumerate() {
                let function = site.function(transform.no_demangle);
                let is_named = match purpose {
                    Purpose::Own | Purpose::Library => names_function(pattern, function, site),
                    _ => pattern.is_match(function),
                };
                if is_named || is_at(&site.frame.file) || is_at(site.object()) {
                    *purposes |= 1 << purpose as u8;
                    span = Some((span.map_or(index, |(first, _)| first), index));
                }
            }
            matches.spans.push(span);
        }
        matches
    }

    pub fn has(&self, site: SiteId, purpose: Purpose) -> bool {
        self.purposes[site.index()] & (1 << purpose as u8) != 0
    }

    /// What the user has said of the site.
    pub fn told(&self, site: SiteId) -> Told {
        let owner = |purpose, owner| self.has(site, purpose).then_some(owner);
        Told {
            owner: owner(Purpose::Own, Owner::Program).or(owner(Purpose::Library, Owner::Library)),
            wrapping: self.has(site, Purpose::AllocFn).then_some(Wrapping::Yes),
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
            } else if purpose == Purpose::AllocFn && !charged_any {
                let words = "matches nothing at the allocating end of a stack; add the wrappers that it calls";
                warnings.note(option, format!("{flag} '{pattern}' {words}"));
            }
        }
        warnings
    }
}

/// The filters in use, as they were typed.
pub(super) fn describe(transform: &Transform) -> Option<String> {
    let filters = patterns(transform).filter(|(purpose, ..)| {
        !matches!(purpose, Purpose::AllocFn | Purpose::Own | Purpose::Library)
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
