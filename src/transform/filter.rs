//! pprof's filters, and Massif's `--alloc-fn`.

use super::{
    Pattern, Transform,
    naming::{Names, Step},
};
use crate::{
    profile::{Marker, Site},
    symbol::Owner,
    warning::Warnings,
};

/// An option that takes patterns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    AllocFn,
    Focus,
    Ignore,
    Hide,
    ShowFrom,
    PruneFrom,
    Own,
    Library,
}

fn options(transform: &Transform) -> [(Role, &'static str, &[Pattern]); 8] {
    [
        (Role::AllocFn, "--alloc-fn", &transform.alloc_fn),
        (Role::Focus, "--focus", &transform.focus),
        (Role::Ignore, "--ignore", &transform.ignore),
        (Role::Hide, "--hide", &transform.hide),
        (Role::ShowFrom, "--show-from", &transform.show_from),
        (Role::PruneFrom, "--prune-from", &transform.prune_from),
        (Role::Own, "--own", &transform.own),
        (Role::Library, "--library", &transform.library),
    ]
}

fn patterns(transform: &Transform) -> impl Iterator<Item = (Role, &'static str, &Pattern)> {
    options(transform)
        .into_iter()
        .flat_map(|(role, flag, list)| list.iter().map(move |pattern| (role, flag, pattern)))
}

/// The options that match one site.
#[derive(Clone, Copy, Default)]
pub(super) struct Roles(u8);

impl Roles {
    /// Marks in `seen` each pattern that matches.
    pub fn of(function: &str, site: &Site, transform: &Transform, seen: &mut Seen) -> Self {
        let mut roles = 0;
        for (index, (role, _, Pattern(pattern))) in patterns(transform).enumerate() {
            let by_place = !matches!(role, Role::AllocFn | Role::PruneFrom);
            let is_at = |place: &str| by_place && !place.is_empty() && pattern.is_match(place);
            if pattern.is_match(function) || is_at(&site.file) || is_at(&site.object) {
                roles |= 1 << role as u8;
                seen.0.insert(index);
            }
        }
        Self(roles)
    }

    pub fn has(self, role: Role) -> bool {
        self.0 & (1 << role as u8) != 0
    }
}

/// The positions, among all patterns, of those that matched a frame.
#[derive(Clone, Default)]
pub(super) struct Seen(std::collections::BTreeSet<usize>);

impl std::ops::BitOrAssign for Seen {
    fn bitor_assign(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

#[derive(Default)]
pub(super) struct Matches {
    pub seen: Seen,
    charged_any: bool,
}

impl Matches {
    pub fn warnings(&self, transform: &Transform) -> Warnings {
        let mut warnings = Warnings::default();
        for (index, (role, flag, pattern)) in patterns(transform).enumerate() {
            if !self.seen.0.contains(&index) {
                warnings.note(flag, format!("{flag} '{pattern}' matches nothing"));
            } else if role == Role::AllocFn && !self.charged_any {
                let words = "matches nothing at the allocating end of a stack; add the wrappers that it calls";
                warnings.note(flag, format!("{flag} '{pattern}' {words}"));
            }
        }
        warnings
    }
}

/// The filters in use, as they were typed.
pub(super) fn describe(transform: &Transform) -> Option<String> {
    let filters = patterns(transform)
        .filter(|(role, ..)| !matches!(role, Role::AllocFn | Role::Own | Role::Library));
    let words: Vec<String> =
        filters.map(|(_, flag, pattern)| format!("{flag} '{pattern}'")).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// Edits a stack, outermost frame first. False drops it.
pub(super) fn apply(
    steps: &mut Vec<Step>,
    names: &Names<'_>,
    transform: &Transform,
    matches: &mut Matches,
) -> bool {
    if patterns(transform).next().is_none() {
        return true;
    }
    let is = |role: Role| move |step: &Step| names.site(step.site).roles.has(role);
    while steps.last().is_some_and(is(Role::AllocFn)) {
        matches.charged_any = true;
        // A wrapper with no known caller keeps its bytes.
        if steps.len() == 1 {
            break;
        }
        steps.pop();
    }
    if !(transform.focus.is_empty() || steps.iter().any(is(Role::Focus)))
        || steps.iter().any(is(Role::Ignore))
    {
        return false;
    }
    steps.retain(|step| !is(Role::Hide)(step));
    if !transform.show_from.is_empty() {
        let Some(outermost) = steps.iter().position(is(Role::ShowFrom)) else { return false };
        steps.drain(..outermost);
    }
    if let Some(innermost) = steps.iter().rposition(is(Role::PruneFrom)) {
        steps.truncate(innermost + 1);
    }
    if steps.is_empty() {
        steps.push(Step { site: Marker::Hidden.site(), owner: Owner::Unknown });
    }
    true
}
