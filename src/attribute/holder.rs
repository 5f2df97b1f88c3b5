//! The holders of one snapshot, as data. `analysis` fills these in.

use std::ops::Range;

use foldhash::HashMap;

use super::{
    doubt::{Doubt, Guess},
    holding::Holding,
    site::SiteId,
    verdict::Owner,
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
    pub owner: Owner,
    /// False if it rests on a guess, without which another function would hold most of this.
    pub certain: bool,
    #[serde(skip)]
    pub(crate) guess: Option<Guess>,
    /// Its place in the [`Ranking`], from 0.
    #[serde(skip)]
    pub(crate) rank: usize,
    pub(crate) lines: Vec<HeldLine>,
    #[serde(skip)]
    pub(crate) callers: Vec<Caller>,
}

impl Holder {
    /// The lines at which it holds anything, heaviest first. There is at least one.
    pub fn lines(&self) -> &[HeldLine] {
        &self.lines
    }

    /// The functions that call it, heaviest first. Runtime and library frames between are passed over.
    pub fn callers(&self) -> &[Caller] {
        &self.callers
    }

    pub(crate) fn place(&self) -> Option<String> {
        Some(place(self.file.as_deref()?, self.line))
    }

    /// `load (app.c:12)`
    pub(crate) fn title(&self) -> String {
        match self.place() {
            Some(place) => format!("{} ({place})", self.name),
            None => self.name.clone(),
        }
    }
}

/// A function that calls a [`Holder`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caller {
    /// Its short name.
    pub name: String,
    /// How much of the holder's size is held under its calls.
    pub size: u64,
}

/// What a [`Holder`] holds at one source line.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct HeldLine {
    /// The source file, if that is known.
    pub file: Option<String>,
    /// The line, if that is known.
    pub line: Option<u32>,
    /// All that it holds there.
    pub size: u64,
    /// The function that it calls there for the most, unless that is the allocator itself.
    pub via: Option<String>,
    /// How much of the size goes that way.
    #[serde(skip)]
    pub(crate) via_size: u64,
}

impl HeldLine {
    pub(crate) fn place(&self) -> Option<String> {
        Some(place(self.file.as_deref()?, self.line))
    }
}

/// `src/main.rs:10`, with only the end of a long path.
pub(crate) fn place(file: &str, line: Option<u32>) -> String {
    let third_last = file.rmatch_indices('/').nth(2).filter(|_| file.len() > 40);
    let file = third_last.map_or(file.to_owned(), |(at, _)| format!("…{}", &file[at..]));
    match line {
        Some(line) => format!("{file}:{line}"),
        None => file,
    }
}

/// Every holder of one snapshot. All that names, counts or numbers a holder reads this.
#[derive(Debug, Default)]
pub(crate) struct Ranking {
    /// Largest first.
    pub holders: Vec<Ranked>,
    /// The weight of each way in which a stack is held. Those of one holder are adjacent.
    pub holdings: Vec<(Holding, u64)>,
}

impl Ranking {
    /// The rank of the holder that has each holding.
    pub fn ranks(&self) -> HashMap<Holding, usize> {
        let of_rank =
            |rank| self.holdings_of(rank).iter().map(move |&(holding, _)| (holding, rank));
        (0..self.holders.len()).flat_map(of_rank).collect()
    }

    pub fn holdings_of(&self, rank: usize) -> &[(Holding, u64)] {
        let Range { start, end } = self.holders[rank].holdings;
        &self.holdings[start as usize..end as usize]
    }
}

#[derive(Debug)]
pub(crate) struct Ranked {
    pub key: HolderKey,
    pub owner: Owner,
    pub size: u64,
    pub holdings: Range<u32>,
    /// Set if it is a guess.
    pub doubt: Option<Doubt>,
}

/// What a holder is known by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HolderKey {
    /// A site of the function, in its own file if any is.
    pub function: SiteId,
    /// One of the sites at which it holds.
    pub line: SiteId,
    /// For an inlined method, the first and last line that it is known to have.
    pub span: Option<(u32, u32)>,
    pub namesakes: Namesakes,
}

/// Where other holders of the snapshot have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Namesakes {
    Nowhere,
    InOtherFiles,
    InItsFile,
}
