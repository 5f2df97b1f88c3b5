//! Finding the snapshots that a selection means, or saying why there are none.

use super::{
    Profile, Selection, Series, Snapshot, TimeUnit,
    selection::{self, Choice, Chosen},
};
use crate::{
    Error, Result,
    message::{Topic, advice},
};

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
    if !profile.about.traits().omits_trees {
        return empty_metric(profile);
    }
    let any_tree = profile.snapshots.iter().any(|snapshot| snapshot.has_tree());
    let any_heap = profile.snapshots.iter().any(|snapshot| snapshot.heap > 0);

    let is_one_moment = matches!(profile.snapshots[..], [only] if only.time() > 0.0);
    Error::no_data(
        profile
            .about
            .warning(Topic::NoTrees { any_heap, any_tree, is_one_moment }, None)
            .to_string(),
    )
}

fn empty_metric(profile: &Profile) -> Error {
    let filled = profile.metrics.iter().filter(|metric| metric.total > 0);
    let others: Vec<&str> = filled.map(|metric| metric.name()).collect();
    let name = profile.metric().name();
    if others.is_empty() {
        let format = profile.format();
        return Error::no_data(format!(
            "nothing was recorded: every number in this {format} input is zero"
        ));
    }
    let cause =
        if profile.metric().is_at_exit() { ": nothing was still allocated at exit" } else { "" };
    Error::no_data(format!("the metric `{name}` is empty{cause}"))
        .advise(advice::other_metric(&others))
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
