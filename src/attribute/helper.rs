//! The signs of a small helper, such as `Blob::copy_of` or `util::read_all`. It makes a value and
//! hands it on, so its caller may be the one that keeps the memory.

use super::{
    evidence::Evidence,
    paths::{folders, stem},
    sign::words,
};

/// A name of nothing but these says how a value is made, and not what it is for.
#[rustfmt::skip]
const MAKING_WORDS: &[&str] = &[
    "all", "buf", "buffer", "bytes", "capacity", "clone", "concat", "copy", "dup", "duplicate", "file", "format", "from",
    "printf", "read", "slice", "sprintf", "str", "string", "with",
];
const SHARED_PLACES: &[&str] = &["base", "common", "helpers", "misc", "support", "util", "utils"];

pub(super) fn is_named_as_one(frame: &Evidence<'_>) -> bool {
    let name = words(frame.name.scope_and_name().1);
    let is_making = |word: &String| MAKING_WORDS.contains(&word.as_str());
    name.iter().any(is_making) && name.iter().all(|word| word.len() <= 2 || is_making(word))
}

/// Whether its file, folder or namespace is named as a place for anyone's use is.
pub(super) fn is_in_shared_place(frame: &Evidence<'_>) -> bool {
    let folder = folders(frame.file).filter(|folder| *folder != "src").last();
    let places = [Some(stem(frame.file)), folder, frame.name.namespace()];
    let mut words = places.into_iter().flatten().flat_map(words);
    words.any(|word| SHARED_PLACES.contains(&word.as_str()))
}

/// A function that belongs to a module and to no class has no object in which to keep anything.
pub(super) fn is_free_function(frame: &Evidence<'_>) -> bool {
    frame.name.scope_and_name().0.starts_with(char::is_lowercase)
}

/// Its Go package, crate or outermost namespace.
pub(super) fn package<'a>(frame: &Evidence<'a>) -> Option<&'a str> {
    if frame.name.is_go { folders(frame.file).last() } else { frame.name.namespace() }
}
