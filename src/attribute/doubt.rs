//! The guess that a holder rests on, and what else the answer could be.

use super::{
    site::{Site, SiteId},
    utilities::c_prefix,
    verdict::Owner,
};
use crate::{profile::is_executable, text::base_name};

/// What was taken to be so, for want of evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Assumed {
    /// A function that the holder calls is a library's.
    Library,
    /// A function that the holder calls is a wrapper.
    Wrapper,
    /// The holder is the program's own.
    Own,
    /// The holder is no wrapper.
    NoWrapper,
    /// The line is the holder's, though it is in a nameless function that was inlined there.
    Name,
    /// The holder is `main` itself, though without debug information it stands for all that was inlined there.
    NothingInlined,
}

impl Assumed {
    /// The field of a `Transform` that says otherwise.
    pub fn option(self) -> Option<&'static str> {
        match self {
            Self::Library => Some("own"),
            Self::Wrapper => Some("not_alloc_fn"),
            Self::Own => Some("library"),
            Self::NoWrapper => Some("alloc_fn"),
            Self::Name | Self::NothingInlined => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Doubt {
    pub assumed: Assumed,
    /// The frame of which that was assumed.
    pub frame: SiteId,
    /// Who holds the stack if it is not so.
    pub other: SiteId,
}

/// A [`Doubt`], in the words and the pattern that a user needs to settle it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Guess {
    pub assumed: Assumed,
    /// The function, file, folder, crate or library of which that was assumed.
    pub subject: String,
    /// The other likely holder's name and place, unless it has no name.
    pub other: Option<(String, Option<String>)>,
    /// A regular expression for the subject. It has no `'`, so it can be put in quotes.
    pub pattern: String,
}

fn escape(text: &str) -> String {
    regex::escape(text).replace("\\-", "-").replace('\'', "\\x27")
}

/// Matches this function alone.
pub(crate) fn function_pattern(name: &str) -> String {
    format!("^{}$", escape(name))
}

impl Site {
    /// Whether passing over it is a guess that a user could correct.
    pub(super) fn is_library_by_guess(&self) -> bool {
        self.owner() == Owner::Library
            && self.owner.is_guess()
            && !self.is_wrapper()
            && !self.frame.symbol.is_empty()
            && self.unit().is_some()
    }

    /// The folder, crate, file or library that it shares an owner with, and a pattern for that.
    /// An inlined Rust function has none, and goes with the function around it.
    pub fn unit(&self) -> Option<(String, String)> {
        let (frame, object) = (self.evidence(), base_name(self.object()));
        let in_namespace = |name: &str| (name.to_owned(), format!("^<?{}::", escape(name)));
        Some(match frame.file.rsplit_once('/') {
            Some((folder, _)) if folder.starts_with('/') => {
                // Two folders are enough to know it by, and leave out the user's home.
                let end = folder.rmatch_indices('/').nth(1).map_or(folder, |(at, _)| &folder[at..]);
                (format!("{}/", &end[1..]), format!("{}/", escape(end)))
            }
            _ if frame.is_in_rust_file() => in_namespace(frame.name.namespace()?),
            _ if !frame.file.is_empty() => (frame.file.to_owned(), function_pattern(frame.file)),
            _ if !is_executable(object) => (object.to_owned(), format!("/{}$", escape(object))),
            _ => match (frame.name.namespace(), c_prefix(&frame)) {
                (Some(name), _) => in_namespace(name),
                (_, Some(prefix)) => (format!("{prefix}_*"), format!("^{}_", escape(prefix))),
                _ => (self.symbol.function().to_owned(), function_pattern(&frame.name.path())),
            },
        })
    }
}
