//! One metric's snapshots, as the page's viewer has them. `viewer/data.js` has the same types.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    about::about_html,
    download::{Download, Holds},
    html::pack,
    parts::{LEADING_HOLDERS, Report},
};
use crate::{Stacks, analysis::Course, parallel, profile::Series, write::guess};

/// A larger speedscope file, once packed, would be most of the page.
const MOST_DOWNLOAD_BYTES: usize = 1 << 20;
const MOST_GUESSES: usize = 50;
const MOST_POINTS: usize = 2000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Metric {
    name: String,
    unit: String,
    time_unit: &'static str,
    /// The time, the total and the resident set of snapshots with a tree or without.
    points: Vec<(f64, u64, u64)>,
    snapshots: Vec<Snapshot>,
    opening: usize,
    /// The speedscope file, packed, unless that is too large.
    speedscope: Option<String>,
    speedscope_holds: Holds,
}

#[derive(Serialize)]
struct Snapshot {
    /// Its number, or `sum`.
    id: String,
    title: String,
    /// Short enough for a list on a phone.
    label: String,
    /// Only for one that has a place on the timeline.
    time: Option<f64>,
    /// The most that a call site below the threshold can weigh, or 0 if that has been allowed for.
    threshold: u64,
    /// `why`'s words, as HTML.
    finding: String,
    /// The paragraphs under the title.
    preface: Vec<String>,
    /// The run's figures and the warnings, as HTML.
    about: String,
    /// The places of the holders that the finding numbers.
    leaders: Vec<u32>,
    /// What else each of its largest guessed holders could be, by the holder's place.
    guesses: BTreeMap<u32, String>,
    /// For each stack whose weight is not the previous snapshot's, how far it is from the previous
    /// such stack, and its weight.
    changes: Vec<u64>,
}

pub(super) fn metric<'a>(
    report: &Report,
    course: &Course,
    download: &Download,
    weights: impl Iterator<Item = (&'a Vec<(u32, u64)>, &'a Vec<u32>)>,
) -> Metric {
    let (opening, is_diff) = (course.explanation.stacks(), report.is_diff);
    let has_time = opening.about.series != Series::Single && !is_diff && course.snapshots.len() > 1;
    let by_time = crate::Snapshot::differ_in_time(&course.snapshots);
    let time = |snapshot: &crate::Snapshot| snapshot.position(by_time);
    let id = |stacks: &Stacks| {
        if stacks.role.is_sum() { "sum".to_owned() } else { stacks.snapshot.number.to_string() }
    };
    let mut snapshots = vec![];
    let finding = |stacks| course.explanation.of_other(stacks).html_holders(LEADING_HOLDERS);
    parallel::in_order(&course.trees, finding, |stacks, finding| {
        let time = Some(time(&stacks.snapshot)).filter(|_| has_time && !stacks.role.is_sum());
        let (warnings, size) = (report.warnings_of(stacks), stacks.unit().format(stacks.total));
        let moment = match (is_diff, snapshots.is_empty()) {
            (true, true) => "before",
            (true, false) => "after",
            _ => &stacks.moment,
        };
        snapshots.push(Snapshot {
            label: if moment.is_empty() { size } else { format!("{moment}: {size}") },
            preface: report.preface(stacks, &warnings),
            about: about_html(course, stacks, &warnings),
            id: id(stacks),
            title: stacks.title(),
            time,
            threshold: if is_diff { 0 } else { stacks.threshold_weight },
            finding,
            leaders: vec![],
            guesses: BTreeMap::new(),
            changes: vec![],
        });
    });
    let mut previous: &[(u32, u64)] = &[];
    for ((snapshot, stacks), (weights, places)) in
        snapshots.iter_mut().zip(&course.trees).zip(weights)
    {
        let guessed = stacks
            .ranking()
            .holders
            .iter()
            .enumerate()
            .filter(|(_, holder)| holder.doubt.is_some());
        let note = |(rank, _)| Some((places[rank], guess::note(&stacks.holder(rank))?));
        snapshot.leaders =
            stacks.leaders().take(LEADING_HOLDERS).map(|rank| places[rank]).collect();
        snapshot.guesses = guessed.take(MOST_GUESSES).filter_map(note).collect();
        snapshot.changes = changes(std::mem::replace(&mut previous, weights), weights);
    }
    if is_diff {
        (snapshots[0].id, snapshots[1].id) = ("before".to_owned(), "after".to_owned());
    }
    let runs = course
        .snapshots
        .chunks(course.snapshots.len().div_ceil(MOST_POINTS).max(1))
        .filter(|_| has_time);
    let tallest = runs.filter_map(|run| run.iter().max_by_key(|snapshot| snapshot.heap));
    Metric {
        name: opening.metric.name.clone(),
        unit: opening.unit().to_string(),
        time_unit: if by_time { opening.about.time_unit.code() } else { "snapshot" },
        points: tallest
            .map(|snapshot| (time(snapshot), snapshot.heap, snapshot.resident))
            .collect(),
        opening: snapshots
            .iter()
            .position(|snapshot| snapshot.id == id(opening))
            .unwrap_or(snapshots.len() - 1),
        snapshots,
        speedscope: Some(pack(&download.file, 3))
            .filter(|packed| packed.len() <= MOST_DOWNLOAD_BYTES),
        speedscope_holds: download.holds,
    }
}

fn changes(before: &[(u32, u64)], after: &[(u32, u64)]) -> Vec<u64> {
    let find = |weights: &[(u32, u64)], stack: u32| {
        weights.binary_search_by_key(&stack, |&(stack, _)| stack).map(|at| weights[at].1)
    };
    let gone = before
        .iter()
        .filter(|&&(stack, _)| find(after, stack).is_err())
        .map(|&(stack, _)| (stack, 0));
    let mut changed: Vec<(u32, u64)> = after
        .iter()
        .copied()
        .filter(|&(stack, weight)| find(before, stack) != Ok(weight))
        .chain(gone)
        .collect();
    changed.sort_unstable();
    let mut previous = 0;
    changed
        .into_iter()
        .flat_map(|(stack, weight)| {
            [(stack - std::mem::replace(&mut previous, stack)).into(), weight]
        })
        .collect()
}
