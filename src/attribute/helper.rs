//! The signs of a small helper, such as `Image::copy` or `util::read_all`. It makes a value and
//! hands it on, so its caller may be the one that keeps the memory.

use super::{
    containers::{is_operation, names_container},
    evidence::Evidence,
    paths::{folders, is_source_file, stem},
    sign::{PREFIX_LETTERS, words},
};

/// What a function does to a value, where its name says nothing of what the value is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    /// `Image::copy`, or `av_packet_clone` in `packet.c`
    Copies,
    /// `vstring_alloc` in `vstring.c`, or `StringBuilder::append`
    FillsContainer,
    /// `Image::new`, `read_file`, `encode`
    Makes,
}

const COPYING_WORDS: &[&str] = &["clone", "copy", "dup", "duplicate"];
#[rustfmt::skip]
const MAKING_WORDS: &[&str] = &[
    "alloc", "concat", "create", "encode", "file", "format", "from", "make", "new", "printf", "read", "serialize", "sprintf", "with",
];
#[rustfmt::skip]
const PLAIN_WORDS: &[&str] = &[
    "all", "array", "buf", "buffer", "bytes", "capacity", "deep", "merge", "slice", "str", "string", "value",
];
const SHARED_PLACES: &[&str] = &["base", "common", "helpers", "misc", "support", "util", "utils"];

impl Operation {
    pub fn of(frame: &Evidence<'_>) -> Option<Self> {
        let (scope, name) = frame.name.scope_and_name();
        // In C, and where a method was inlined, the file stands for the class.
        let class = if scope.starts_with(char::is_uppercase) { scope } else { stem(frame.file) };
        let (is_container, own_words) = (names_container(class), words(class));
        let (mut copies, mut makes) = (false, frame.name.is_constructor());
        for (at, word) in words(name).iter().enumerate() {
            let is_in = |list: &[&str]| list.contains(&word.as_str());
            let is_short = word.len() <= if at == 0 { PREFIX_LETTERS } else { 2 };
            if is_in(COPYING_WORDS) && !own_words.contains(word) {
                copies = true;
            } else if is_in(MAKING_WORDS) || (is_container && is_operation(word)) {
                makes = true;
            } else if !is_short && !is_in(PLAIN_WORDS) && !own_words.contains(word) {
                return None;
            }
        }
        match (copies, makes) {
            // To copy a file is work, and makes no value.
            (true, _) if !name.to_lowercase().contains("file") => Some(Self::Copies),
            (false, false) => None,
            _ if is_container => Some(Self::FillsContainer),
            _ => Some(Self::Makes),
        }
    }
}

/// Whether its file, folder or namespace is named as a place for anyone's use is.
pub(super) fn is_in_shared_place(frame: &Evidence<'_>) -> bool {
    let folder = folders(frame.file).filter(|folder| *folder != "src").last();
    let places = [Some(stem(frame.file)), folder, frame.name.namespace()];
    let mut words = places.into_iter().flatten().flat_map(words);
    words.any(|word| SHARED_PLACES.contains(&word.as_str()))
}

/// A template serves any type, so it knows nothing of what the memory is for.
pub(super) fn is_template_in_header(frame: &Evidence<'_>) -> bool {
    frame.is_template() && !frame.file.is_empty() && !is_source_file(frame.file)
}

/// A function that belongs to a module and to no class has no object in which to keep anything.
pub(super) fn is_free_function(frame: &Evidence<'_>) -> bool {
    frame.name.scope_and_name().0.starts_with(char::is_lowercase)
}

/// Its Go package, crate or outermost namespace.
pub(super) fn package<'a>(frame: &Evidence<'a>) -> Option<&'a str> {
    if frame.name.is_go { folders(frame.file).last() } else { frame.name.namespace() }
}
