//! Finding the snapshots that a selection means, or saying why there are none.

use super::{
    Lack, Profile, Selection, Series, Snapshot, TimeUnit,
    selection::{self, Choice, Chosen},
};
use crate::{Error, Result};

impl Profile {
    /// What the selection means, in its order, with nothing twice.
    pub(crate) fn resolve(&self, selection: &Selection) -> Result<Vec<Chosen>> {
        let nothing = || nothing_to_draw(self);
        let mut chosen = vec![];
        for &choice in &selection.0 {
            match (self.interpret(choice), self.about.series) {
                (Choice::Sum, Series::Moments) => {
                    return Err(Error::no_data(
                        "`sum` is for files of intervals: these snapshots are moments, and \
                         adding them would count the same bytes many times",
                    ));
                }
                (Choice::Sum, _) => {
                    chosen.push(self.peak_index().map(|_| Chosen::Sum).ok_or_else(nothing)?)
                }
                (Choice::All, _) => {
                    self.peak_index().ok_or_else(nothing)?;
                    chosen.extend(selection::drawable(&self.snapshots).map(Chosen::Snapshot));
                }
                (choice @ Choice::Number(number), _) => {
                    match selection::pick(choice, &self.snapshots) {
                        Some(index) if self.snapshots[index].has_tree() => {
                            chosen.push(Chosen::Snapshot(index))
                        }
                        found => return Err(no_such_tree(self, number, found.is_some())),
                    }
                }
                (choice, _) => {
                    chosen.push(Chosen::Snapshot(
                        selection::pick(choice, &self.snapshots).ok_or_else(nothing)?,
                    ));
                }
            }
        }
        let mut seen = foldhash::HashSet::default();
        chosen.retain(|&index| seen.insert(index));
        Ok(chosen)
    }

    fn interpret(&self, choice: Choice) -> Choice {
        const DAY: f64 = 86_400.0;
        let start = self.snapshots.first().map_or(0.0, Snapshot::time);
        if let Some(&(_, number)) =
            self.about.moments.iter().find(|&&(time, _)| choice == Choice::Near(time))
        {
            return Choice::Number(number);
        }
        match (choice, self.about.series, self.about.time_unit) {
            (Choice::Default, Series::Intervals, _) => Choice::Sum,
            (Choice::Sum, Series::Single, _) => Choice::Peak,
            // The run went past midnight.
            (Choice::Near(time), _, TimeUnit::Clock) if time < start - DAY / 2.0 => {
                Choice::Near(time + DAY)
            }
            _ => choice,
        }
    }
}

fn nothing_to_draw(profile: &Profile) -> Error {
    if !profile.about.is_massif() {
        return empty_metric(profile);
    }
    let any_tree = profile.snapshots.iter().any(|snapshot| snapshot.has_tree());
    let any_heap = profile.snapshots.iter().any(|snapshot| snapshot.heap > 0);
    let problem = if any_tree { "every heap tree is empty" } else { "no snapshot has a heap tree" };
    let is_one_moment = matches!(profile.snapshots[..], [only] if only.time() > 0.0);
    match profile.about.remedy(Lack::Trees { any_heap, any_tree, is_one_moment }) {
        Some(remedy) => Error::no_data(format!("{problem}: {remedy}")),
        None => Error::no_data(problem),
    }
}

fn empty_metric(profile: &Profile) -> Error {
    let filled = profile.metrics.iter().filter(|metric| metric.total > 0);
    let others: Vec<&str> = filled.map(|metric| metric.name()).collect();
    let name = profile.metric().name();
    Error::no_data(match others.as_slice() {
        [_, ..] if name == "at-exit" => format!(
            "the metric `at-exit` is empty: nothing was still allocated at exit. With --metric, choose one that is not: {}",
            others.join(", ")
        ),
        [] => {
            format!("nothing was recorded: every number in this {} input is zero", profile.format())
        }
        _ => format!(
            "the metric `{name}` is empty; with --metric, choose one that is not: {}",
            others.join(", ")
        ),
    })
}

fn no_such_tree(profile: &Profile, number: u64, exists: bool) -> Error {
    let numbers =
        || selection::drawable(&profile.snapshots).map(|index| profile.snapshots[index].number);
    let before = numbers().filter(|&other| other < number).max();
    let after = numbers().filter(|&other| other > number).min();
    let problem = match exists {
        true => format!("snapshot {number} has no tree"),
        false => format!("there is no snapshot {number}"),
    };
    match (before, after) {
        (Some(before), Some(after)) => {
            Error::no_data(format!("{problem}; the nearest with a tree are {before} and {after}"))
        }
        (Some(other), None) | (None, Some(other)) => {
            Error::no_data(format!("{problem}; the nearest with a tree is {other}"))
        }
        (None, None) => nothing_to_draw(profile),
    }
}
