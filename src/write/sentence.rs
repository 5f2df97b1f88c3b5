//! Words in which the user's text is kept apart, so that each format can escape it.

use crate::text::excerpt;

pub(super) const MOST_NAME_CHARACTERS: usize = 100;

pub(super) enum Span {
    Words(String),
    /// The user's text.
    Code(String),
}

pub(super) type Sentence = Vec<Span>;

pub(super) fn words(text: impl Into<String>) -> Span {
    Span::Words(text.into())
}

pub(super) fn code(text: &str) -> Span {
    Span::Code(excerpt(text, MOST_NAME_CHARACTERS))
}

pub(super) fn render(
    sentence: &Sentence,
    words: impl Fn(&str) -> String,
    code: impl Fn(&str) -> String,
) -> String {
    let span = |span: &Span| match span {
        Span::Words(text) => words(text),
        Span::Code(text) => code(text),
    };
    sentence.iter().map(span).collect()
}

pub(super) fn plain(sentence: &Sentence) -> String {
    render(sentence, str::to_owned, str::to_owned)
}

/// `load (app.c:12)`
pub(super) fn placed(name: &str, place: Option<&str>) -> Sentence {
    let place = place.into_iter().flat_map(|place| [words(" ("), code(place), words(")")]);
    [code(name)].into_iter().chain(place).collect()
}
