//! Finding the snapshots that a selection means, or saying why there are none.

use super::{
    About, Measured, Metric, Selection, Series, Snapshot, Time, TimeUnit,
    selection::{self, Choice, Chosen},
};
use crate::{
    Error, Result,
    message::{Topic, advice},
};

impl Measured {
    /// What the selection means, in its order, with nothing twice.
    pub fn resolve(
        &self,
        selection: &Selection,
        about: &About,
        metrics: &[Metric],
    ) -> Result<Vec<Chosen>> {
        let nothing = || nothing_to_draw(&self.snapshots, about, metrics);
        let mut chosen = vec![];
        for &choice in &selection.0 {
            match (self.interpret(choice, about), about.series) {
                (Choice::Sum, Series::Moments) => {
                    return Err(Error::no_data(
                        "`sum` is for files of intervals: these snapshots are moments, and \
                         adding them would count the same bytes many times",
                    ));
                }
                (Choice::Sum, _) => {
                    chosen.push(self.peak().map(|_| Chosen::Sum).ok_or_else(nothing)?)
                }
                (Choice::All, _) => {
                    self.peak().ok_or_else(nothing)?;
                    chosen.extend(selection::drawable(&self.snapshots).map(Chosen::Snapshot));
                }
                (choice @ Choice::Number(number), _) => {
                    match selection::pick(choice, &self.snapshots) {
                        Some(index) if self.snapshots[index].has_tree() => {
                            chosen.push(Chosen::Snapshot(index))
                        }
                        found => {
                            return Err(no_such_tree(&self.snapshots, number, found.is_some())
                                .unwrap_or_else(nothing));
                        }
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

    fn interpret(&self, choice: Choice, about: &About) -> Choice {
        const DAY: f64 = Time::DAY as f64;
        let start = self.snapshots.first().map_or(0.0, Snapshot::time);
        if let Some(&(_, number)) =
            about.moments.iter().find(|&&(time, _)| choice == Choice::Near(time))
        {
            return Choice::Number(number);
        }
        match (choice, about.series, about.time_unit) {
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

fn nothing_to_draw(snapshots: &[Snapshot], about: &About, metrics: &[Metric]) -> Error {
    if !about.traits().omits_trees {
        return empty_metric(about, metrics);
    }
    let any_tree = snapshots.iter().any(|snapshot| snapshot.has_tree());
    let any_heap = snapshots.iter().any(|snapshot| snapshot.heap > 0);

    let is_one_moment = matches!(snapshots[..], [only] if only.time() > 0.0);
    Error::no_data(
        about.warning(Topic::NoTrees { any_heap, any_tree, is_one_moment }, None).to_string(),
    )
}

fn empty_metric(about: &About, metrics: &[Metric]) -> Error {
    let filled = metrics.iter().filter(|metric| metric.total > 0);
    let others: Vec<&str> = filled.map(|metric| metric.name()).collect();
    let name = about.metric.name();
    if others.is_empty() {
        let format = about.format;
        return Error::no_data(format!(
            "nothing was recorded: every number in this {format} input is zero"
        ));
    }
    let cause =
        if about.metric.is_at_exit() { ": nothing was still allocated at exit" } else { "" };
    Error::no_data(format!("the metric `{name}` is empty{cause}"))
        .advise(advice::other_metric(&others))
}

/// `None` if no other has a tree either.
fn no_such_tree(snapshots: &[Snapshot], number: u64, exists: bool) -> Option<Error> {
    let numbers = || selection::drawable(snapshots).map(|index| snapshots[index].number);
    let before = numbers().filter(|&other| other < number).max();
    let after = numbers().filter(|&other| other > number).min();
    let problem = match exists {
        true => format!("snapshot {number} has no tree"),
        false => format!("there is no snapshot {number}"),
    };
    let nearest = match (before, after) {
        (Some(before), Some(after)) => format!("are {before} and {after}"),
        _ => format!("is {}", before.or(after)?),
    };
    Some(Error::no_data(format!("{problem}; the nearest with a tree {nearest}")))
}
