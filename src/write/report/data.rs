//! What the page's viewer works from. `viewer/data.js` has the same types.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use super::parts::{LEADING_HOLDERS, Report};
use crate::{
    Stacks,
    analysis::{self, Course, Packed, Quote, Role, SourceFolder, TableRow, Wanted},
    attribute::{Owner, SiteId},
    parallel,
    profile::{FrameKind, Interner, Marker, Series},
    transform::{CallTree, Label},
    write::guess,
};

const LEFT_OUT_FRAMES: &str = "[frames left out]";
const MOST_GUESSES: usize = 50;
const MOST_POINTS: usize = 2000;
const MOST_QUOTED_LINES: usize = 3000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Data {
    /// The paths of source files. The first is empty.
    texts: Vec<String>,
    names: Vec<Name>,
    /// Each has its name, its file, its line or 0, its owner, and whether it is a wrapper.
    sites: Vec<[u32; 5]>,
    /// For each node but the empty first, how many places before it its callee is, and its site.
    callees: Vec<usize>,
    node_sites: Vec<u32>,
    /// Each has its node, its holder, the site that this holds it at, and its two paths.
    stacks: Vec<[u32; 5]>,
    parts: Vec<Part>,
    /// For each path of the outline but the empty first, the path before its last box, and that box's part.
    paths: Vec<[u32; 2]>,
    holders: Vec<Holder>,
    metrics: Vec<Metric>,
    /// By the place of a file among the texts.
    sources: BTreeMap<u32, BTreeMap<u32, String>>,
    /// The place of that marker among the names, if any stack has it.
    below_threshold: Option<u32>,
    is_diff: bool,
    keeps_title: bool,
    reversed: bool,
    all_frames: bool,
    #[serde(skip)]
    pub shortened_share: f64,
}

#[derive(Serialize)]
struct Name {
    text: String,
    /// Leading parts may be left out.
    label: Vec<String>,
}

/// A name that the outline's boxes can have.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Part {
    text: String,
    /// As `labels.js` reads it.
    label: String,
    owner: u32,
    is_line: bool,
    /// The sites that it stands for, one for each name.
    sites: Vec<u32>,
    /// If it is a function, the one of those that has its name. Otherwise 0.
    own_site: u32,
}

impl Part {
    fn new(part: &analysis::Part, sites: &[SiteId], lines: &[u32], tree: &CallTree) -> Self {
        let own = sites
            .iter()
            .position(|&site| part.role != Role::Line && tree.function(site) == part.text);
        Self {
            text: part.text.clone(),
            label: part.label.encode(),
            owner: part.owner as u32,
            is_line: part.role == Role::Line,
            sites: lines.to_vec(),
            own_site: own.map_or(0, |at| lines[at]),
        }
    }
}

#[derive(Serialize)]
struct Holder {
    name: String,
    owner: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Metric {
    name: String,
    unit: String,
    time_unit: &'static str,
    /// The time, the total and the resident set of snapshots with a tree or without.
    points: Vec<(f64, u64, u64)>,
    snapshots: Vec<Snapshot>,
    opening: usize,
}

#[derive(Serialize)]
struct Snapshot {
    /// Its number, or `sum`.
    id: String,
    title: String,
    /// Only for one that has a place on the timeline.
    time: Option<f64>,
    /// The most that a call site below the threshold can weigh, or 0 if that has been allowed for.
    threshold: u64,
    /// `why`'s words, as HTML.
    finding: String,
    /// The places of the holders that the finding numbers.
    leaders: Vec<u32>,
    /// What else each of its largest guessed holders could be, by the holder's place.
    guesses: BTreeMap<u32, String>,
    /// For each stack whose weight is not the previous snapshot's, how far it is from the previous
    /// such stack, and its weight.
    changes: Vec<u64>,
}

impl Data {
    pub fn of(report: &Report) -> Self {
        let trees: Vec<&Stacks> = report.courses.iter().flat_map(|course| &course.trees).collect();
        let (tree, packed) = (&*trees[0].tree, Packed::new(&trees));
        let mut weights = packed.weights.iter().zip(&packed.places);
        let metric = |course: &Course| {
            metric(course, weights.by_ref().take(course.trees.len()), report.is_diff)
        };
        let nodes = || packed.frames.iter();
        let holder = |row: &TableRow| Holder {
            name: tree.function(row.key.function).to_owned(),
            owner: row.owner as u32,
        };
        let mut data = Self {
            texts: vec![],
            names: vec![Name {
                text: LEFT_OUT_FRAMES.to_owned(),
                label: vec![LEFT_OUT_FRAMES.to_owned()],
            }],
            sites: vec![[0, 0, 0, Owner::Unknown as u32, 0]],
            callees: nodes().map(|(node, callee, _)| node.index() - callee.index()).collect(),
            node_sites: nodes().map(|(_, _, site)| site).collect(),
            stacks: packed
                .stacks
                .iter()
                .map(|stack| {
                    let [node, alone, compared] =
                        [stack.frames, stack.paths[0], stack.paths[1]].map(|id| id.index() as u32);
                    [node, stack.holder, stack.held_at, alone, compared]
                })
                .collect(),
            parts: packed
                .outline
                .parts
                .iter()
                .zip(&packed.members)
                .map(|((part, sites), lines)| Part::new(part, sites, lines, tree))
                .collect(),
            paths: packed
                .outline
                .paths
                .table
                .iter()
                .map(|(_, before, part)| [before.index() as u32, part])
                .collect(),
            holders: packed.holders.iter().map(holder).collect(),
            metrics: report.courses.iter().map(metric).collect(),
            sources: BTreeMap::new(),
            below_threshold: None,
            is_diff: report.is_diff,
            keeps_title: report.style.title.is_some(),
            reversed: trees[0].reversed,
            all_frames: report.style.all_frames,
            shortened_share: packed.shortened_share,
        };
        data.add_sites(tree, &packed);
        if let Some(folder) = &report.explanation().source {
            data.add_sources(folder, tree, &packed);
        }
        data
    }

    fn add_sites(&mut self, tree: &CallTree, packed: &Packed) {
        let (mut texts, mut names) = (Interner::default(), HashMap::default());
        let mut text = |text: &str| {
            let (place, is_new) = texts.intern(text.as_bytes());
            if is_new {
                self.texts.push(text.to_owned());
            }
            place
        };
        text("");
        for &id in &packed.sites {
            let (site, name) = (tree.site(id), tree.name(id));
            let place = *names.entry(tree.name_id(id)).or_insert_with(|| {
                self.names
                    .push(Name { text: name.distinct(), label: Label::of(name).parts().to_vec() });
                self.names.len() as u32 - 1
            });
            if site.frame.kind == FrameKind::Marker(Marker::BelowThreshold) {
                self.below_threshold = Some(place);
            }
            let (file, line) = (text(&site.frame.file), site.frame.line.unwrap_or(0));
            let is_wrapper = site.is_wrapper();
            self.sites.push([place, file, line, site.owner() as u32, is_wrapper.into()]);
        }
    }

    /// The lines that hold anything come first.
    fn add_sources(&mut self, folder: &SourceFolder, tree: &CallTree, packed: &Packed) {
        let mut seen = foldhash::HashSet::default();
        let places =
            packed.stacks.iter().map(|stack| stack.held_at as usize).chain(1..self.sites.len());
        let own = places.filter(|&place| {
            place > 0
                && seen.insert(place)
                && tree.site(packed.sites[place - 1]).owner() == Owner::Program
        });
        for place in own.take(MOST_QUOTED_LINES) {
            let site = tree.site(packed.sites[place - 1]);
            let (words, Some(line)) = (site.symbol.short.source_words(), site.frame.line) else {
                continue;
            };
            let function: Vec<&str> = words.iter().map(String::as_str).collect();
            if let Quote::Lines(_, lines) =
                folder.quote(&Wanted { file: &site.frame.file, line, function: &function })
            {
                self.sources.entry(self.sites[place][1]).or_default().extend(lines);
            }
        }
    }
}

fn metric<'a>(
    course: &Course,
    weights: impl Iterator<Item = (&'a Vec<(u32, u64)>, &'a Vec<u32>)>,
    is_diff: bool,
) -> Metric {
    let opening = course.explanation.stacks();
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
        snapshots.push(Snapshot {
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
