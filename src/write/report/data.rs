//! What the page's viewer works from. `viewer/data.js` has the same types.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use super::{
    parts::Report,
    series::{Metric, metric},
};
use crate::{
    Stacks,
    analysis::{self, Course, Packed, Quote, Role, SourceFolder, TableRow, Wanted, short_call},
    attribute::{Owner, SiteId},
    profile::{FrameKind, Interner, Marker},
    transform::{CallTree, Label},
};

const LEFT_OUT_FRAMES: &str = "[frames left out]";

const MOST_QUOTED_LINES: usize = 3000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Data {
    /// The paths of source files, and the names of holders' callers and callees. The first is empty.
    texts: Vec<String>,
    names: Vec<Name>,
    /// Each has its name, its file, its line or 0, its owner, and whether it is a wrapper.
    sites: Vec<[u32; 5]>,
    /// For each node but the empty first, how many places before it its callee is, and its site.
    callees: Vec<usize>,
    node_sites: Vec<u32>,
    /// Each has its node, its holder, the site that this holds it at, the texts of that one's caller and
    /// callee, and its two paths.
    stacks: Vec<[u32; 7]>,
    parts: Vec<Part>,
    /// For each path of the outline but the empty first, the path before its last box, and that box's part.
    paths: Vec<[u32; 2]>,
    holders: Vec<Holder>,
    metrics: Vec<Metric>,
    /// By the place of a file among the texts.
    sources: BTreeMap<u32, BTreeMap<u32, String>>,
    /// The place of that marker among the names, if any stack has it.
    below_threshold: Option<u32>,
    /// The program's name.
    subject: String,
    is_diff: bool,
    keeps_title: bool,
    reversed: bool,
    all_frames: bool,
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
#[serde(rename_all = "camelCase")]
struct Holder {
    name: String,
    owner: u32,
    is_marker: bool,
}

#[derive(Default)]
struct Texts {
    list: Vec<String>,
    places: Interner<u8>,
}

impl Texts {
    fn place(&mut self, text: &str) -> u32 {
        let (place, is_new) = self.places.intern(text.as_bytes());
        if is_new {
            self.list.push(text.to_owned());
        }
        place
    }
}

impl Data {
    pub fn of(report: &Report) -> Self {
        let trees: Vec<&Stacks> = report.courses.iter().flat_map(|course| &course.trees).collect();
        let (tree, packed) = (&*trees[0].tree, Packed::new(&trees));
        let mut weights = packed.weights.iter().zip(&packed.places);
        let metric = |(course, download): (&Course, _)| {
            metric(report, course, download, weights.by_ref().take(course.trees.len()))
        };
        let nodes = || packed.frames.iter();
        let holder = |row: &TableRow| Holder {
            name: tree.function(row.key.function).to_owned(),
            owner: row.owner as u32,
            is_marker: tree.site(row.key.function).is_marker(),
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
            stacks: vec![],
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
            metrics: report.courses.iter().zip(&report.downloads).map(metric).collect(),
            sources: BTreeMap::new(),
            below_threshold: None,
            subject: trees[0].about.subject(),
            is_diff: report.is_diff,
            keeps_title: report.style.title.is_some(),
            reversed: trees[0].reversed,
            all_frames: report.style.all_frames,
            shortened_share: packed.shortened_share,
        };
        let mut texts = Texts::default();
        texts.place("");
        data.add_sites(tree, &packed, &mut texts);
        data.add_stacks(tree, &packed, &mut texts);
        data.texts = texts.list;
        if let Some(folder) = &report.explanation().source {
            data.add_sources(folder, tree, &packed);
        }
        data
    }

    fn add_stacks(&mut self, tree: &CallTree, packed: &Packed, texts: &mut Texts) {
        let mut known = HashMap::default();
        let mut text = |line: u32, is_call: bool| {
            let Some(&site) = packed.sites.get((line as usize).wrapping_sub(1)) else { return 0 };
            *known.entry((line, is_call)).or_insert_with(|| match is_call {
                true => texts.place(&short_call(site, tree)),
                false => texts.place(tree.function(site)),
            })
        };
        for stack in &packed.stacks {
            let [node, alone, compared] =
                [stack.frames, stack.paths[0], stack.paths[1]].map(|id| id.index() as u32);
            let (caller, via) = (text(stack.caller, false), text(stack.via, true));
            self.stacks.push([node, stack.holder, stack.held_at, caller, via, alone, compared]);
        }
    }

    fn add_sites(&mut self, tree: &CallTree, packed: &Packed, texts: &mut Texts) {
        let mut names = HashMap::default();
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
            let (file, line) = (texts.place(&site.frame.file), site.frame.line.unwrap_or(0));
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
