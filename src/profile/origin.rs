//! Which process a dump is from, and where it comes among that process's dumps.

use std::sync::LazyLock;

use regex::Regex;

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
    /// The file name without its number.
    pub stem: String,
    /// For each snapshot, in order.
    pub orders: Vec<DumpOrder>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DumpOrder {
    pub nanoseconds: Option<u64>,
    /// From the file's name.
    pub number: Option<u64>,
    /// The bytes ever allocated, which only rise in one run.
    pub allocated: Option<u64>,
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
            Regex::new(r"^(?:(.*\.[0-9]+)\.([0-9]+)\.(?:[imu][0-9]+|f)|(.*)\.([0-9]{4,}))\.heap")
                .expect("the pattern is valid")
        });
        let (stem, digits) = match PROFILERS.captures(name) {
            Some(found) => {
                let (_, [prefix, digits]) = found.extract();
                self.prefix = Some(prefix.to_owned());
                (prefix, digits)
            }
            None => {
                let numbered =
                    name.trim_end_matches(".bz2").trim_end_matches(|c: char| !c.is_ascii_digit());
                let stem = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
                (if numbered.is_empty() { name } else { stem }, &numbered[stem.len()..])
            }
        };
        self.stem = stem.to_owned();
        self.orders
            .iter_mut()
            .for_each(|order| (order.number, order.allocated) = (digits.parse().ok(), allocated));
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
            _ => self.stem == other.stem && self.orders[0].number.is_some(),
        }
    }
}
