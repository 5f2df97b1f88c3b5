//! Compiling the crate's own regular expressions.

use regex::Regex;

/// It panics on a mistake, so it is never for a pattern from the user or from a file.
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}
