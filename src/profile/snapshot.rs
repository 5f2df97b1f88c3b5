//! One moment of a run, without its stacks.

use crate::text::{Unit, with_commas};

/// What [`Snapshot::time`] counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeUnit {
    /// Instructions run.
    Instructions,
    /// Milliseconds since the start.
    Milliseconds,
    /// Seconds since the start.
    Seconds,
    /// Bytes allocated and freed.
    BytesAllocated,
    /// Seconds since the midnight before the first snapshot.
    Clock,
    /// Each interval is one step.
    Intervals,
    /// Each dump of a series is one step.
    Dumps,
    /// Each search for leaks is one step.
    Searches,
    /// The file does not say, or has no time axis.
    #[default]
    Unknown,
}

impl TimeUnit {
    const CODES: [(Self, &str); 9] = [
        (Self::Instructions, "i"),
        (Self::Milliseconds, "ms"),
        (Self::Seconds, "s"),
        (Self::BytesAllocated, "B"),
        (Self::Clock, "clock"),
        (Self::Intervals, "interval"),
        (Self::Dumps, "dump"),
        (Self::Searches, "search"),
        (Self::Unknown, "unknown"),
    ];

    pub(crate) fn from_code(code: &str) -> Self {
        crate::text::named(&Self::CODES, code).unwrap_or_default()
    }

    pub(crate) fn code(self) -> &'static str {
        crate::text::name_of(&Self::CODES, self)
    }

    pub(crate) fn format(self, time: Time) -> String {
        match (self, time) {
            (Self::Clock, Time::Whole(seconds)) => {
                format!("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60)
            }
            (_, Time::Whole(whole)) => with_commas(whole),
            (_, Time::Decimal(decimal)) => decimal.to_string(),
        }
    }
}

/// Whole times stay exact past 2^53.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Time {
    Whole(u64),
    Decimal(f64),
}

impl Default for Time {
    fn default() -> Self {
        Self::Whole(0)
    }
}

impl Time {
    /// In seconds, as a clock's times are.
    pub const DAY: u64 = 86_400;

    pub fn parse(text: &str) -> Option<Self> {
        match crate::text::parse_count(text.as_bytes()) {
            Some(whole) => whole.ok().map(Self::Whole),
            None => text.parse().ok().filter(|time| (0.0..1e20).contains(time)).map(Self::Decimal),
        }
    }

    /// Reads `HH:MM:SS`.
    pub fn parse_clock(text: &str) -> Option<u64> {
        let (hours, rest) = text.split_once(':')?;
        let (minutes, seconds) = rest.split_once(':')?;
        let field = |text: &str, most: u64| text.parse::<u64>().ok().filter(|&value| value <= most);
        Some(field(hours, 23)? * 3600 + field(minutes, 59)? * 60 + field(seconds, 60)?)
    }

    /// The first time, from `since` on, at which a clock shows `clock`. A clock has no date, and
    /// wraps at midnight.
    pub fn next_on_clock(since: u64, clock: u64) -> u64 {
        since + (clock + Self::DAY - since % Self::DAY) % Self::DAY
    }

    pub fn value(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Decimal(decimal) => decimal,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TreeState {
    #[default]
    Absent,
    Whole,
    /// The input ends inside the tree.
    Cut,
}

/// The sizes at one moment of a run, or the total of one interval.
#[derive(Clone, Copy, Debug, Default)]
pub struct Snapshot {
    pub(crate) number: u64,
    pub(crate) time: Time,
    pub(crate) heap: u64,
    pub(crate) overhead: u64,
    pub(crate) stacks: u64,
    /// The process's resident set in bytes, or 0 where it is not known.
    pub(crate) resident: u64,
    pub(crate) marked_peak: bool,
    pub(crate) tree: TreeState,
    /// The input gave the stacks, but no number or time for them.
    pub(crate) undated: bool,
    /// If it is empty, that is an answer, such as that nothing leaked, and no lack of data.
    pub(crate) may_be_zero: bool,
}

impl Snapshot {
    /// Its number in the file.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// When it was taken, in the file's time unit.
    pub fn time(&self) -> f64 {
        self.time.value()
    }

    /// What its stacks add up to: the useful heap for Massif, otherwise the metric's total.
    pub fn heap(&self) -> u64 {
        self.heap
    }

    /// The allocator's bookkeeping and padding, in bytes.
    pub fn overhead(&self) -> u64 {
        self.overhead
    }

    /// The threads' stacks, in bytes.
    pub fn stacks(&self) -> u64 {
        self.stacks
    }

    /// Whether the file says which call stacks hold the heap.
    pub fn has_tree(&self) -> bool {
        self.tree != TreeState::Absent
    }

    /// Whether Massif marked it as the peak. See [`Profile::peak`](crate::Profile::peak).
    pub fn is_marked_peak(&self) -> bool {
        self.marked_peak
    }

    /// Whether a chart of these goes by time. Where none passes, their order is all there is to show.
    pub(crate) fn differ_in_time(all: &[Self]) -> bool {
        all.iter().any(|snapshot| snapshot.time != all[0].time)
    }

    /// Its place along such a chart.
    pub(crate) fn position(&self, by_time: bool) -> f64 {
        if by_time { self.time() } else { self.number as f64 }
    }

    /// Readers refuse a snapshot whose total overflows.
    pub(crate) fn total(&self) -> u64 {
        self.heap + self.overhead + self.stacks
    }
}

/// What a leak report knows of a stack's lost bytes. Each is a metric that goes with `lost`.
#[derive(Clone, Copy)]
pub(crate) enum LossPart {
    /// Those in blocks that nothing points to.
    Direct,
    /// Those in blocks that only lost blocks point to.
    Indirect,
    /// The indirectly lost bytes that its direct leaks lead to, wherever they were allocated.
    Behind,
}

impl LossPart {
    pub const ALL: [Self; 3] = [Self::Direct, Self::Indirect, Self::Behind];

    pub fn name(self) -> &'static str {
        ["lost-direct", "lost-indirect", "lost-behind"][self as usize]
    }
}

/// One of the things that a file measures.
#[derive(Clone, Debug)]
pub struct Metric {
    pub(crate) name: String,
    pub(crate) unit: Unit,
    /// Words that follow an amount in a title: "of heap", "at the peak".
    pub(crate) meaning: String,
    /// The sum over its snapshots, or the largest of them where they are moments of a run.
    pub(crate) total: u64,
}

impl Metric {
    pub(crate) fn new(name: &str, unit: Unit, meaning: &str) -> Self {
        Self { name: name.to_owned(), unit, meaning: meaning.to_owned(), total: 0 }
    }

    /// The name that selects it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it counts.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    pub(crate) fn is_at_exit(&self) -> bool {
        self.name == "at-exit"
    }

    /// Whether it is a leak report's default.
    pub(crate) fn is_lost(&self) -> bool {
        self.name == "lost" && self.meaning == "lost"
    }

    /// Whether it counts the blocks that make up the other's bytes.
    pub(crate) fn counts_blocks_of(&self, bytes: &Self) -> bool {
        let names = [
            format!("{}-blocks", bytes.name),
            bytes.name.replace("_space", "_objects"),
            // An xtree has `curB` and `curBk`.
            format!("{}k", bytes.name),
        ];
        (self.unit, bytes.unit) == (Unit::Blocks, Unit::Bytes) && names.contains(&self.name)
    }

    /// Whether it says more about the other's bytes, and so is kept when that is chosen.
    pub(crate) fn goes_with(&self, chosen: &Self) -> bool {
        self.counts_blocks_of(chosen)
            || (chosen.is_lost() && LossPart::ALL.iter().any(|part| part.name() == self.name))
    }

    /// Whether a sound program may well have none of it.
    pub(crate) fn is_of_leaks(&self) -> bool {
        self.is_at_exit() || self.name.contains("lost") || self.name.contains("leaked")
    }

    /// What a holder does with an amount of it. A sum over the run was never held at once.
    pub(crate) fn verb(&self) -> &'static str {
        let says = |words: &[&str]| words.iter().any(|word| self.meaning.contains(word));
        if says(&["allocated in all", "total allocated"]) {
            "allocated"
        } else if says(&["possibly lost"]) {
            "may leak"
        } else if says(&["lost"]) {
            "leaks"
        } else if !self.unit.may_be_memory() || says(&["freed", "copied", "units", "growth"]) {
            "accounts for"
        } else {
            "holds"
        }
    }

    /// An amount with its meaning: `708.0 MiB of heap`.
    pub(crate) fn describe(&self, amount: u64) -> String {
        format!("{} {}", self.unit.format(amount), self.meaning).trim_end().to_owned()
    }
}
