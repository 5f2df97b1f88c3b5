//! Choosing snapshots.

use std::str::FromStr;

use super::snapshot::{Snapshot, Time, TreeState};
use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Choice {
    /// The sum where snapshots are intervals, else the peak.
    Default,
    Peak,
    First,
    Last,
    Number(u64),
    Near(f64),
    All,
    Sum,
}

/// What a [`Choice`] comes to in one profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Chosen {
    /// By its position.
    Snapshot(usize),
    /// All the intervals, added up.
    Sum,
}

impl Chosen {
    pub fn position(self) -> Option<usize> {
        match self {
            Self::Snapshot(index) => Some(index),
            Self::Sum => None,
        }
    }
}

/// Which snapshots to use.
///
/// It parses from a comma list of `peak`, `first`, `last`, `all`, `sum`, a number and `@TIME`.
/// The default is `peak`, or `sum` for a file of intervals.
///
/// ```
/// let selection: heapflame::Selection = "first,17,@2.5e9".parse()?;
/// # Ok::<(), heapflame::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Selection(pub(crate) Vec<Choice>);

impl Default for Selection {
    fn default() -> Self {
        Self(vec![Choice::Default])
    }
}

impl Selection {
    /// Massif's marked peak, unless another tree holds over 1% more; else the largest tree.
    pub fn peak() -> Self {
        Self(vec![Choice::Peak])
    }

    /// The first snapshot with a tree that is not empty.
    pub fn first() -> Self {
        Self(vec![Choice::First])
    }

    /// The last snapshot with a tree that is not empty. In a leak report it is the very last.
    pub fn last() -> Self {
        Self(vec![Choice::Last])
    }

    /// The snapshot with this [number](Snapshot::number).
    pub fn number(number: u64) -> Self {
        Self(vec![Choice::Number(number)])
    }

    /// Every snapshot with a tree that is not empty.
    pub fn all() -> Self {
        Self(vec![Choice::All])
    }

    /// No snapshot, for [`ReadOptions::keep`](crate::ReadOptions::keep) when no tree is needed.
    pub fn none() -> Self {
        Self(vec![])
    }

    /// The snapshots of both selections.
    #[must_use]
    pub fn and(mut self, other: &Self) -> Self {
        self.0.extend(&other.0);
        self
    }

    /// Whether it means one snapshot of any profile that has it.
    pub fn is_single(&self) -> bool {
        matches!(self.0[..], [choice] if choice != Choice::All)
    }

    pub(crate) fn numbered(numbers: impl Iterator<Item = u64>) -> Self {
        Self(numbers.map(Choice::Number).collect())
    }

    /// The time of each `@TIME`.
    pub(crate) fn times(&self) -> Vec<f64> {
        self.0
            .iter()
            .filter_map(|choice| if let Choice::Near(time) = choice { Some(*time) } else { None })
            .collect()
    }

    pub(crate) fn asks_for_peak(&self) -> bool {
        self.0.contains(&Choice::Default) || self.0.contains(&Choice::Peak)
    }

    /// Whether it asks for a snapshot by this number.
    pub(crate) fn names(&self, number: u64) -> bool {
        self.0.contains(&Choice::Number(number))
    }

    /// Whether the snapshot is selected whatever else the file holds.
    pub(crate) fn always_takes(&self, snapshot: &Snapshot) -> bool {
        self.0.contains(&Choice::All) || self.names(snapshot.number)
    }

    /// The snapshots that may yet be selected when more arrive. One that is left out here
    /// never is, which lets a stream forget its tree.
    pub(crate) fn contenders(&self, snapshots: &[Snapshot]) -> Vec<usize> {
        let mut contenders = vec![];
        contenders.extend(self.0.iter().filter_map(|&choice| pick(choice, snapshots)));
        // Any tree's owners are decided by the peak.
        if !self.0.is_empty() {
            contenders.extend(pick(Choice::Peak, snapshots));
            contenders.extend(largest(snapshots));
        }
        contenders
    }
}

impl FromStr for Selection {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self, Error> {
        let choice = |word: &str| match word {
            "peak" => Some(Choice::Peak),
            "first" => Some(Choice::First),
            "last" => Some(Choice::Last),
            "all" => Some(Choice::All),
            "sum" => Some(Choice::Sum),
            _ => match word.strip_prefix('@') {
                Some(time) => Time::parse(time)
                    .or_else(|| Time::parse_clock(time).map(Time::Whole))
                    .map(|time| Choice::Near(time.value())),
                None => word.parse().ok().map(Choice::Number),
            },
        };
        let words: Vec<&str> = list.split(',').map(str::trim).collect();
        // `@1,234,567`, copied from a table, would quietly mean a time and two numbers.
        let has_separator = |pair: &[&str]| {
            pair[0].starts_with('@') && pair[1].len() == 3 && crate::text::is_digits(pair[1])
        };
        if words.windows(2).any(has_separator) {
            return Err(Error::invalid_option(
                "write @TIME without commas, and put any snapshot numbers before it",
            ));
        }
        words.into_iter().map(choice).collect::<Option<_>>().map(Self).ok_or_else(|| {
            Error::invalid_option(
                "expected peak, first, last, all, sum, a number, @TIME, or a comma list of those",
            )
        })
    }
}

/// The snapshots with something to draw. Only where there is none does a cut tree count, and
/// failing that, a total of 0.
pub(crate) fn drawable(snapshots: &[Snapshot]) -> impl DoubleEndedIterator<Item = usize> {
    let kinds: [fn(&Snapshot) -> bool; 3] = [
        |snapshot| snapshot.tree == TreeState::Whole && snapshot.heap > 0,
        |snapshot| snapshot.tree == TreeState::Cut && snapshot.heap > 0,
        |snapshot| snapshot.may_be_zero,
    ];
    let best = kinds.into_iter().find(|kind| snapshots.iter().any(kind)).unwrap_or(kinds[0]);
    (0..snapshots.len()).filter(move |&index| best(&snapshots[index]))
}

pub(crate) fn exceeds_by_a_percent(size: u64, base: u64) -> bool {
    u128::from(size) * 100 > u128::from(base) * 101
}

/// The earliest of the largest trees.
fn largest(snapshots: &[Snapshot]) -> Option<usize> {
    drawable(snapshots).rev().max_by_key(|&index| snapshots[index].heap)
}

/// The one snapshot that a choice means, if it means one.
pub(crate) fn pick(choice: Choice, snapshots: &[Snapshot]) -> Option<usize> {
    match choice {
        Choice::Default | Choice::Peak => {
            let largest = largest(snapshots)?;
            let is_peak = |&index: &usize| {
                snapshots[index].marked_peak
                    && !exceeds_by_a_percent(snapshots[largest].heap, snapshots[index].heap)
            };
            drawable(snapshots).rfind(is_peak).or(Some(largest))
        }
        Choice::First => drawable(snapshots).next(),
        Choice::Last => {
            drawable(snapshots).next_back().max(snapshots.iter().rposition(|last| last.may_be_zero))
        }
        Choice::Near(time) => {
            let distance = |index: usize| (snapshots[index].time() - time).abs();
            drawable(snapshots).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        }
        Choice::Number(number) => snapshots.iter().position(|snapshot| snapshot.number == number),
        Choice::All | Choice::Sum => None,
    }
}
