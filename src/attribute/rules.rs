//! The rules that judge a frame. The first that applies decides, so the strongest evidence comes
//! first. The tables in `docs/holders.md` have the same rules, in the same order.

use super::{
    clues::Clues,
    verdict::{
        Certainty::{self, Certain, Guess, Likely},
        Owner::{self, Library, Program, Runtime, Unknown},
        Verdict,
        Wrapping::{self, Allocator, No, Yes},
    },
    wrapper::WrapperClues,
};

/// A name, how certain its answers are, and the answer for a frame to which it applies.
type OwnerRule = (&'static str, Certainty, fn(&Clues<'_>) -> Option<Owner>);
type WrapperRule = (&'static str, Certainty, fn(&WrapperClues<'_>) -> Option<Wrapping>);

#[rustfmt::skip]
const OWNER_RULES: &[OwnerRule] = &[
    ("not code",          Certain, |frame| frame.owner_of_kind()),
    ("told",              Certain, |frame| frame.told.owner),
    ("nothing known",     Certain, |frame| frame.is_blank().then_some(Unknown)),
    ("generated",         Likely,  |frame| frame.is_generated().then_some(Library)),
    ("seems generated",   Guess,   |frame| frame.seems_generated().then_some(Library)),
    ("interpreter",       Likely,  |frame| frame.is_interpreter().then_some(Library)),
    ("Go package",        Likely,  |frame| frame.owner_of_go_package()),
    ("main",              Certain, |frame| frame.owner_of_main()),
    ("runtime module",    Certain, |frame| frame.is_in_runtime_module().then_some(Runtime)),
    ("runtime namespace", Likely,  |frame| frame.is_in_runtime_namespace().then_some(Runtime)),
    ("workspace",         Certain, |frame| frame.owner_in_workspace()),
    ("foreign path",      Certain, |frame| frame.owner_of_foreign_path()),
    ("bundled library",   Likely,  |frame| frame.is_bundled(Likely).then_some(Library)),
    ("seems bundled",     Guess,   |frame| frame.is_bundled(Guess).then_some(Library)),
    ("outside folder",    Guess,   |frame| frame.is_in_outside_folder().then_some(Library)),
    ("other tree",        Guess,   |frame| frame.is_in_other_tree().then_some(Program)),
    ("own path",          Certain, |frame| frame.has_own_path().then_some(Program)),
    // These are for a name with a namespace or crate, such as `store::insert`.
    ("own namespace",     Likely,  |frame| frame.is_in_own_namespace().then_some(Program)),
    ("namespace's paths", Likely,  |frame| frame.owner_of_namespace()),
    ("called crate",      Guess,   |frame| frame.is_in_called_crate().then_some(Program)),
    ("known library",     Likely,  |frame| frame.is_in_known_library().then_some(Library)),
    ("other crate",       Guess,   |frame| frame.owner_of_other_crate()),
    // These are for a bare name, such as `insert`.
    ("inlined Rust",      Likely,  |frame| frame.owner_of_inlined_rust()),
    ("runtime name",      Likely,  |frame| frame.is_listed_as_runtime().then_some(Runtime)),
    ("inlined",           Likely,  |frame| frame.owner_of_inlined()),
    ("C in Rust",         Likely,  |frame| frame.is_c_in_rust().then_some(Library)),
    // Only the frame's use and its place in memory are left.
    ("utility",           Guess,   |frame| frame.is_utility().then_some(Program)),
    ("module",            Certain, |frame| frame.owner_of_module()),
    ("shared library",    Guess,   |frame| frame.owner_of_shared_library()),
    ("executable",        Likely,  |_| Some(Program)),
];

#[rustfmt::skip]
const WRAPPER_RULES: &[WrapperRule] = &[
    ("not code",     Certain, |frame| frame.is_not_code().then_some(No)),
    ("told",         Certain, |frame| frame.told),
    ("allocator",    Certain, |frame| frame.is_allocator().then_some(Allocator)),
    ("short prefix", Guess,   |frame| frame.wrapping_of_prefixed_name()),
    ("name",         Likely,  |frame| frame.is_named_as_one().then_some(Yes)),
    ("many signs",   Likely,  |frame| frame.signs.are_many().then_some(Yes)),
    ("some signs",   Guess,   |frame| frame.signs.are_some().then_some(Yes)),
    ("few signs",    Guess,   |frame| frame.signs.are_few().then_some(No)),
    ("no sign",      Likely,  |_| Some(No)),
];

pub(super) fn owner(frame: &Clues<'_>) -> Verdict<Owner> {
    first(OWNER_RULES, |decide| decide(frame))
}

pub(super) fn wrapping(frame: &WrapperClues<'_>) -> Verdict<Wrapping> {
    first(WRAPPER_RULES, |decide| decide(frame))
}

fn first<F, T>(
    rules: &[(&'static str, Certainty, F)],
    ask: impl Fn(&F) -> Option<T>,
) -> Verdict<T> {
    let verdict = |&(rule, certainty, ref decide): &(&'static str, Certainty, F)| {
        Some(Verdict { answer: ask(decide)?, rule, certainty })
    };
    rules.iter().find_map(verdict).expect("the last rule applies to any frame")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_rule_in_its_order() {
        let owners = OWNER_RULES.iter().map(|&(name, certainty, _)| (name, certainty));
        let wrappers = WRAPPER_RULES.iter().map(|&(name, certainty, _)| (name, certainty));
        let mut manual = include_str!("../../docs/holders.md");
        for (name, certainty) in owners.chain(wrappers) {
            let row = format!("\n| {name} | {} |", format!("{certainty:?}").to_lowercase());
            manual = manual.split_once(&row).unwrap_or_else(|| panic!("no row {row}")).1;
        }
    }
}
