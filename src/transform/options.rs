//! The choices that shape a tree into stacks.

use std::{fmt, str::FromStr};

use crate::{Error, text};

/// What makes two frames the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Granularity {
    /// The function.
    #[default]
    Function,
    /// The function and its source line.
    Line,
    /// The return address.
    Address,
    /// The crate, namespace or shared object.
    Module,
}

impl FromStr for Granularity {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let names = [
            (Self::Function, "function"),
            (Self::Line, "line"),
            (Self::Address, "address"),
            (Self::Module, "module"),
        ];
        text::named(&names, name)
    }
}

/// A regular expression, in the syntax of the `regex` crate, that may match anywhere in a text.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) regex: regex::Regex,
    pub(crate) is_standing: bool,
}

impl Pattern {
    /// Makes it one that is kept for many profiles, as in a file of settings. No warning says that it
    /// matches nothing, and it gives way to an ordinary pattern that says the opposite.
    #[must_use]
    pub fn standing(self) -> Self {
        Self { is_standing: true, ..self }
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        regex::Regex::new(source).map(|regex| Self { regex, is_standing: false }).map_err(|error| {
            let text = error.to_string();
            let cause = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::invalid_option(format!("not a regular expression: {cause}; put \\ before ( [ * + and the like to match them"))
        })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::printable(self.regex.as_str()))
    }
}

/// How to turn a [`Tree`](crate::Tree) into [`Stacks`](crate::Stacks). The default demangles
/// and drops nothing.
///
/// The stages run in this order: `alloc_fn`, the filters (on full names), `tidy`, `granularity`
/// and `short_names`, `collapse_recursion`, `reverse`. Only `focus`, `ignore` and `show_from`
/// change the total. A list of patterns matches where any of them does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Transform {
    /// Leave names as they were read.
    pub no_demangle: bool,
    /// Add `[allocator overhead]` and `[stacks]`.
    pub overhead: bool,
    /// Charge these functions, where they end a stack, to their callers.
    pub alloc_fn: Vec<Pattern>,
    /// Take these functions for no allocator wrappers, so that they can be holders.
    pub not_alloc_fn: Vec<Pattern>,
    /// Keep only the stacks with a matching frame.
    pub focus: Vec<Pattern>,
    /// Drop the stacks with a matching frame.
    pub ignore: Vec<Pattern>,
    /// Remove matching frames from their stacks.
    pub hide: Vec<Pattern>,
    /// Start each stack at its outermost matching frame, and drop those with none.
    pub show_from: Vec<Pattern>,
    /// End each stack at its innermost matching function.
    pub prune_from: Vec<Pattern>,
    /// Count matching frames as the program's own.
    pub own: Vec<Pattern>,
    /// Count matching frames as a library's.
    pub library: Vec<Pattern>,
    /// Drop scaffolding, and reduce each run of runtime frames to the one that was called.
    pub tidy: bool,
    /// What makes two frames the same.
    pub granularity: Granularity,
    /// Leave generic arguments, parameters and return types out of names.
    pub short_names: bool,
    /// Merge a frame with its caller when they are the same.
    pub collapse_recursion: bool,
    /// Put the allocation site at the root, as Massif does.
    pub reverse: bool,
}
