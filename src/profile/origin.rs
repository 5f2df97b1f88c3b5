//! Which process a dump is from, and where it comes among that process's dumps.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern;

#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// What the content has that no other process's would, if it has anything.
    pub fingerprint: Option<String>,
    /// More of the same, from the end of the content, which may be cut off.
    pub stack_address: Option<u64>,
    /// Whether the fingerprint is of the program, so that all its runs share it.
    pub is_of_program: bool,
    /// The start of a file name in the profiler's own pattern, which has the process id.
    prefix: Option<String>,
    /// The file name without its counter or its time.
    pub stem: String,
    /// For each snapshot, in order.
    pub orders: Vec<DumpOrder>,
}

/// All that tells where a dump comes in its series.
#[derive(Clone, Debug, Default)]
pub(crate) struct DumpOrder {
    pub nanoseconds: Option<u64>,
    /// The bytes ever allocated, which only rise in one run.
    pub allocated: Option<u64>,
    pub name: String,
    /// Those in the name, or only the counter if the profiler chose the name.
    pub numbers: Vec<u64>,
    pub is_named_by_profiler: bool,
    /// Its place among the files as they were given.
    pub arrival: usize,
}

impl Origin {
    pub fn new(fingerprint: Option<String>, nanoseconds: Option<u64>) -> Self {
        Self {
            fingerprint,
            orders: vec![DumpOrder { nanoseconds, ..DumpOrder::default() }],
            ..Self::default()
        }
    }

    /// jemalloc writes `PREFIX.PID.NUMBER.i7.heap`, and gperftools `PREFIX.NUMBER.heap`.
    pub fn learn_from(&mut self, name: &str, allocated: Option<u64>) {
        static PROFILERS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"^(?:(.*\.[0-9]+)\.([0-9]+)\.(?:[imu][0-9]+|f)|(.*)\.([0-9]{4,}))\.heap")
        });
        // `2026-03-01T09:50`, `09-50-07`, or any one number.
        static ENDING: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"^(|.*?[^0-9])(?:20[0-9]{2}(?:[-_:.T h]?[0-9]{2}){2,5}|[0-9]{2}(?:[-_:.hm][0-9]{2}){1,2}|[0-9]+)[^0-9]*$",
            )
        });
        // Its digit would pass for the dump's number.
        let name = name.trim_end_matches(".bz2");
        let by_profiler = PROFILERS.captures(name).map(|found| found.extract::<2>().1);
        self.prefix = by_profiler.map(|[prefix, _]| prefix.to_owned());
        let before_ending = || Some(ENDING.captures(name)?.get(1)?.as_str());
        self.stem = self.prefix.as_deref().or_else(before_ending).unwrap_or(name).to_owned();
        let numbered = by_profiler.map_or(name, |[_, counter]| counter);
        let numbers =
            numbered.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        self.orders[0] = DumpOrder {
            allocated,
            name: name.to_owned(),
            numbers: numbers.collect(),
            is_named_by_profiler: by_profiler.is_some(),
            ..self.orders[0]
        };
    }

    /// Dumps with different ones are never of one process.
    pub fn process_prefix(&self) -> Option<&str> {
        self.prefix.as_deref().filter(|_| !self.is_of_program)
    }

    pub fn is_same_process(&self, other: &Self) -> bool {
        match (&self.fingerprint, &other.fingerprint) {
            // A forked child has its parent's addresses, but not its process id.
            (Some(ours), Some(theirs)) => {
                let prefixes = self.prefix.as_ref().zip(other.prefix.as_ref());
                let stacks = self.stack_address.zip(other.stack_address);
                ours == theirs
                    && stacks.is_none_or(|(a, b)| a == b)
                    && (self.is_of_program || prefixes.is_none_or(|(a, b)| a == b))
            }
            _ => self.stem == other.stem && !self.orders[0].numbers.is_empty(),
        }
    }
}
