//! One process of a log, and its searches.

use super::search::{Kind, Search};
use crate::Selection;

/// A monitor can print searches without end, so past this many every other one is dropped.
pub(super) const MOST_SEARCHES: usize = 1000;
/// The kinds that make up each metric.
pub(super) const LOST: &[Kind] = &[Kind::Direct, Kind::Indirect];
pub(super) const POSSIBLY_LOST: &[Kind] = &[Kind::Possible];
pub(super) const REACHABLE: &[Kind] = &[Kind::Reachable];

#[derive(Default)]
pub(super) struct Process {
    /// Empty where the paste has lost it.
    pub pid: String,
    pub command: String,
    /// Whether the log has the tool's first lines for it, and so should have its last too.
    pub has_start: bool,
    /// In order. The latest is the one being read.
    pub searches: Vec<Search>,
    /// How often the searches have been halved.
    pub halvings: u32,
}

impl Process {
    pub fn start_search(&mut self, keep: &Selection) -> &mut Search {
        let number = self.searches.last().map_or(0, |last| last.number + 1);
        if number >> self.halvings >= MOST_SEARCHES as u64 {
            self.halvings += 1;
            self.thin(keep);
        } else if self.halvings > 0 && self.searches.len() > MOST_SEARCHES + MOST_SEARCHES / 10 {
            self.thin(keep);
        }
        // Most processes have one search, and a log can have very many processes.
        if self.searches.is_empty() {
            self.searches.reserve_exact(1);
        }
        self.searches.push(Search { number, ..Search::default() });
        self.latest_search()
    }

    /// The one being read, which starts now if there is none.
    pub fn latest_search(&mut self) -> &mut Search {
        if self.searches.is_empty() {
            self.searches.push(Search::default());
        }
        let last = self.searches.len() - 1;
        &mut self.searches[last]
    }

    /// Keeps evenly spaced searches, the last, each metric's largest, and any that were asked for.
    pub fn thin(&mut self, keep: &Selection) {
        let last = self.searches.last().map(|last| last.number);
        let peaks = [LOST, POSSIBLY_LOST, REACHABLE]
            .map(|kinds| self.largest(kinds).map(|largest| largest.number));
        self.searches.retain(|&Search { number, .. }| {
            number.trailing_zeros() >= self.halvings
                || Some(number) == last
                || peaks.contains(&Some(number))
                || keep.names(number)
        });
    }

    /// The latest of equals, since the search at exit lists the most.
    pub fn largest(&self, kinds: &[Kind]) -> Option<&Search> {
        self.searches.iter().max_by_key(|search| search.bytes_of(kinds))
    }

    /// `shop (process 4242)`
    pub fn name(&self) -> String {
        let program = self.command.split_whitespace().next().map(crate::text::base_name);
        let process = format!("process {}", self.pid).trim_end().to_owned();
        program.map_or(process.clone(), |program| format!("{program} ({process})"))
    }
}
