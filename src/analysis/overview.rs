//! Everything that a report says about one profile.

use std::sync::Arc;

use super::{
    Diff, Explanation,
    companions::apply_with_companions,
    run::{AtExit, FollowedRun, spread_out},
};
use crate::{
    Error, ErrorKind, Profile, Result, Selection, Snapshot, Stacks, Transform, Tree, Warning,
    load::Role,
    message::advice,
    profile::{Measured, drawable},
    text::with_commas,
};

/// A reader can tell no more apart on a timeline.
const MOST_SNAPSHOTS: usize = 200;

/// The run in one of its metrics.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    /// Every snapshot, with a tree or without.
    pub snapshots: Vec<Snapshot>,
    /// The trees that have any weight, in order, and then any sum of intervals.
    pub trees: Vec<Stacks>,
    /// It explains the tree that the page opens on.
    pub explanation: Explanation,
}

pub(crate) struct Overview {
    /// The first is of the chosen metric, and explains the tree that was asked for. All share a call tree.
    pub courses: Vec<Course>,

    /// From the first tree to the peak, unless they are the same.
    pub growth: Option<Diff>,
    /// Those of the whole run, and those of the opening tree.
    pub warnings: Vec<Warning>,
    /// Those that hold whichever tree is shown.
    pub run_warnings: Vec<Warning>,
    /// Says so if there are more trees than were taken.
    pub left_out: Option<String>,
}

impl Overview {
    pub fn new(profile: &mut Profile, opening: &Selection, transform: &Transform) -> Result<Self> {
        let snapshots = profile.snapshots().to_vec();
        let mut trees = profile.trees(&with_others(opening, &profile.measured[0]))?;
        let own_count = trees.len();
        let mut runs = vec![(snapshots, own_count)];
        for index in profile.other_metrics() {
            let selection = with_others(&Selection::default(), &profile.measured[index]);
            // A metric that is empty or cannot be read is not offered.
            let others = profile.trees_in(index, &selection).unwrap_or_default();
            runs.push((profile.measured[index].snapshots.clone(), others.len()));
            trees.extend(others);
        }
        let growth = growth(&trees[..own_count], transform)?;
        let counted = 0..trees.len();
        let mut all = apply_with_companions(transform, trees, counted, profile)?.into_iter();
        let opening = all.as_slice()[0].clone();
        if opening.total == 0 && !opening.is_zero() {
            return Err(Error::no_data(format!("nothing is left to show of {}", opening.caption))
                .advise(advice::OTHER_SNAPSHOT));
        }
        let damage =
            all.as_slice().iter().flat_map(Stacks::warnings).filter(|warning| warning.is_damage());
        let run_warnings = Warning::summarise(profile.warnings().iter().chain(damage.clone()));
        let warnings =
            Warning::summarise(profile.warnings().iter().chain(opening.warnings()).chain(damage));
        let stacks = all.as_slice().iter().find(|stacks| stacks.metric.is_at_exit()).cloned();
        let mut at_exit = profile.at_exit().map(|metric| AtExit { metric: metric.clone(), stacks });
        let course = |(snapshots, count)| {
            Course::new(snapshots, all.by_ref().take(count).collect(), at_exit.take())
        };
        let courses = runs.into_iter().filter_map(course).enumerate();
        let is_offered =
            |(index, course): &(usize, Course)| *index == 0 || !course.trees.is_empty();
        let courses: Vec<Course> = courses.filter(is_offered).map(|(_, course)| course).collect();
        let count = drawable(profile.snapshots()).count();
        let left_out = (count > MOST_SNAPSHOTS)
            .then(|| format!("Of {} snapshots with a tree, this page has the peak and {MOST_SNAPSHOTS} spread over the run.", with_commas(count as u64)));
        Ok(Self { courses, growth, warnings, run_warnings, left_out })
    }
}

impl Course {
    /// The first of the trees that the filters have not emptied is the one to explain.
    fn new(
        snapshots: Vec<Snapshot>,
        mut trees: Vec<Stacks>,
        at_exit: Option<AtExit>,
    ) -> Option<Self> {
        let opening = trees.iter().find(|stacks| stacks.total > 0 || stacks.is_zero())?.clone();
        let positions: foldhash::HashMap<u64, usize> =
            snapshots.iter().map(|snapshot| snapshot.number).zip(0..).collect();
        trees.sort_by_key(|stacks| (stacks.role.is_sum(), positions.get(&stacks.snapshot.number)));
        let explanation = Explanation::in_run(
            opening,
            Some(Arc::new(FollowedRun::new(trees.clone(), &snapshots, at_exit))),
        );
        trees.retain(|stacks| stacks.total > 0);
        Some(Self { snapshots, trees, explanation })
    }
}

/// The opening selection, with the peak and other trees spread over the run.
fn with_others(opening: &Selection, measured: &Measured) -> Selection {
    let all: Vec<usize> = drawable(&measured.snapshots).collect();
    let positions =
        spread_out(all.len(), MOST_SNAPSHOTS).map(|step| all[step]).chain(measured.peak());
    opening
        .clone()
        .and(&Selection::numbered(positions.map(|index| measured.snapshots[index].number)))
}

fn growth(trees: &[Tree], transform: &Transform) -> Result<Option<Diff>> {
    let first =
        trees.iter().filter(|tree| !tree.role.is_sum()).min_by_key(|tree| tree.snapshot.number);
    let peak = trees.iter().find(|tree| tree.role == Role::Peak);
    let (Some(first), Some(peak)) = (first.filter(|first| first.role != Role::Peak), peak) else {
        return Ok(None);
    };
    match Diff::new(first, peak, transform) {
        // The filters may leave nothing of these two trees.
        Err(error) if error.kind() == ErrorKind::NoData => Ok(None),
        diff => diff.map(Some),
    }
}
