//! The words for a holder that rests on a guess.

use super::sentence::{Sentence, Span, code, placed, plain, words};
use crate::{
    Holder,
    attribute::{Assumed, Guess},
    message::advice,
};

/// What else the answer could be, and how to say so.
pub(super) fn otherwise(guess: &Guess) -> Sentence {
    let condition = match guess.assumed {
        Assumed::Library => " is the program's own",
        Assumed::Own => " is a library",
        Assumed::Wrapper => " is no wrapper or container",
        Assumed::NoWrapper => " only allocates for its callers",
        Assumed::Name => {
            "the line is in an inlined function, whose name only the program's binary has"
        }
        Assumed::NothingInlined => {
            "it may be a function that was inlined here, which only a build with debug information shows"
        }
    };
    let (Some((name, place)), Some(option)) = (&guess.other, guess.assumed.option()) else {
        return vec![words(condition)];
    };
    let mut sentence = vec![
        words("if "),
        code(&guess.subject),
        words(condition),
        words(", the holder is probably "),
    ];
    sentence.extend(placed(name, place.as_deref()));
    // It is for pasting, so it is never cut short.
    sentence.extend([
        words("; to say so, use "),
        Span::Code(format!("{} '{}'", advice::flag(option), guess.pattern)),
    ]);
    sentence
}

/// For an output that has no room beside the holder's name.
pub(super) fn note(holder: &Holder) -> Option<String> {
    let mut sentence = vec![code(&holder.name), words(" is a guess: ")];
    sentence.extend(otherwise(holder.guess.as_ref()?));
    Some(plain(&sentence))
}

/// One for each distinct guess among these holders.
pub(super) fn notes<'a>(holders: impl IntoIterator<Item = &'a Holder>) -> Vec<String> {
    let mut seen = foldhash::HashSet::default();
    let is_new =
        |holder: &&Holder| holder.guess.as_ref().is_some_and(|guess| seen.insert(guess.clone()));
    holders.into_iter().filter(is_new).filter_map(note).collect()
}
