//! A holder, as data. `analysis` finds them, and a set of stacks keeps what it found.

use std::ops::RangeInclusive;

use crate::{
    attribute::{Holding, Owner},
    text::base_name,
};

/// A function that holds some of the weight: the innermost of a stack that is the program's own and
/// not an allocator wrapper. `docs/holders.md` has the whole definition.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Holder {
    /// Its short name, or a marker such as `[below threshold]`.
    pub name: String,
    /// The source file of its heaviest line.
    pub file: Option<String>,
    /// Its heaviest line.
    pub line: Option<u32>,
    /// All that it holds.
    pub size: u64,
    /// What it calls on that line, unless that is the allocator itself.
    pub via: Option<String>,
    /// Whose code it is.
    #[serde(skip)]
    pub owner: Owner,
    #[serde(skip)]
    pub(crate) key: HolderKey,
    /// Heaviest first. Never empty.
    #[serde(skip)]
    pub(crate) lines: Vec<HeldLine>,
    #[serde(skip)]
    pub(crate) holdings: Vec<(Holding, u64)>,
}

/// What tells one holder from another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct HolderKey {
    pub name: String,
    /// Empty unless other holders have the name too.
    pub file: String,
    /// The first and last line that it is known to have, if it has namesakes in that file.
    pub lines: Option<(u32, u32)>,
}

impl HolderKey {
    /// Whether it is the same function in another set of stacks, which may have other namesakes.
    pub fn matches(&self, other: &Self) -> bool {
        self.name == other.name
            && (self.file.is_empty()
                || other.file.is_empty()
                || base_name(&self.file) == base_name(&other.file))
            && other.lines.is_none_or(|(first, last)| self.may_have_any(first..=last))
    }

    pub fn may_have_any(&self, lines: RangeInclusive<u32>) -> bool {
        self.lines.is_none_or(|(first, last)| first <= *lines.end() && *lines.start() <= last)
    }

    /// What tells it from its namesakes, if it has any: `db.cpp`, or `db.cpp:6`.
    pub fn place(&self) -> String {
        let line = self.lines.map(|(first, _)| format!(":{first}")).unwrap_or_default();
        base_name(&self.file).to_owned() + &line
    }
}

#[derive(Clone, Debug)]
pub(crate) struct HeldLine {
    pub file: Option<String>,
    pub line: Option<u32>,
    pub size: u64,
    pub via: Option<String>,
    /// How much of the size goes that way.
    pub via_size: u64,
}

impl HeldLine {
    /// `src/main.rs:10`, with only the end of a long path.
    pub fn place(&self) -> Option<String> {
        let file = self.file.as_deref()?;
        let third_last = file.rmatch_indices('/').nth(2).filter(|_| file.len() > 40);
        let file = third_last.map_or(file.to_owned(), |(at, _)| format!("…{}", &file[at..]));
        Some(match self.line {
            Some(line) => format!("{file}:{line}"),
            None => file,
        })
    }
}
