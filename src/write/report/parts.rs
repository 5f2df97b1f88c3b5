//! The pictures, tables and figures that both forms of the report are made of.

use std::path::Path;

use crate::{
    Diff, Error, Explanation, Profile, Result, Selection, Stacks, Transform, Warning,
    analysis::{Course, History, Overview},
    attribute::Owner,
    message::Audience,
    profile::Series,
    text::with_commas,
    write::{Picture, Style, Table, Theme, timeline, write_speedscope},
};

pub(super) const LEADING_HOLDERS: usize = 3;
pub(super) const TABLE_ROWS: usize = 15;
/// Bytes of SVG for a flame graph in Markdown, and for the one that a page shows without script.
const PICTURE_BUDGET: usize = 2 << 20;
const PAGE_PICTURE_BUDGET: usize = 200_000;
/// Past this many frames in all, only the first snapshot shown goes into the speedscope file.
const MOST_SPEEDSCOPE_FRAMES: usize = 1_000_000;

/// A report on one profile, or on the change between two: a page to explore, or Markdown.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) title: String,
    pub(super) style: Style,
    /// The first explains the snapshot that it opens on.
    pub(super) courses: Vec<Course>,
    /// Whether the first course is the two sides of a diff.
    pub(super) is_diff: bool,
    pub(super) figures: Vec<(&'static str, String)>,
    pub(super) timeline: Option<Picture>,
    pub(super) flame_graph: Picture,
    /// For a page without script. It is light whatever the theme, so that it prints.
    pub(super) page_picture: Picture,
    pub(super) growth: Option<(Picture, Table)>,
    pub(super) speedscope: Vec<u8>,
    pub(super) speedscope_holds: &'static str,
    pub(super) warnings: Vec<Warning>,
    pub(super) left_out: Option<String>,
}

/// The report's own title is not each picture's.
fn untitled(style: &Style, theme: Theme) -> Style {
    Style { title: None, subtitle: None, theme, ..style.clone() }
}

fn title(style: &Style, own: String) -> String {
    style.title.as_deref().map_or(own, |title| crate::printable(title).into_owned())
}

impl Report {
    /// Takes in the profile's trees, and any other metrics that it has kept. The report opens on the
    /// first snapshot that `opening` selects.
    pub fn new(
        profile: &mut Profile,
        opening: &Selection,
        transform: &Transform,
        style: &Style,
    ) -> Result<Self> {
        style.validate()?;
        let overview = Overview::new(profile, opening, transform)?;
        let (Course { trees, explanation, .. }, plain) =
            (&overview.courses[0], untitled(style, style.theme));
        let opening = explanation.stacks();
        let mut timeline = None;
        if profile.snapshots().len() > 1 {
            let history =
                History::new(profile, &trees[..trees.len() - usize::from(opening.role.is_sum())])?;
            timeline = Some(Picture { page: timeline::draw(&history, &plain)?, graph: None });
        }
        let mut growth = None;
        if let Some(diff) = &overview.growth {
            growth = Some((Picture::diff(diff, &plain)?, Table::changes(diff, TABLE_ROWS)));
        }
        let draw = |style: &Style, budget| Picture::flame_graph_within(opening, style, budget);
        let (speedscope, speedscope_holds) = speedscope(trees, opening)?;
        Ok(Self {
            title: title(
                style,
                format!(
                    "{}: {}",
                    profile.about.subject(),
                    opening.metric.describe(opening.unfiltered)
                ),
            ),
            style: style.clone(),
            is_diff: false,
            figures: figures(profile, &overview),
            timeline,
            flame_graph: draw(&plain, PICTURE_BUDGET)?,
            page_picture: draw(&untitled(style, Theme::Light), PAGE_PICTURE_BUDGET)?,
            growth,
            speedscope,
            speedscope_holds,
            warnings: overview.warnings,
            left_out: overview.left_out,
            courses: overview.courses,
        })
    }

    /// A report that opens on what changed between the two sides.
    pub fn from_diff(diff: &Diff, style: &Style) -> Result<Self> {
        style.validate()?;
        let trees = [&diff.before, &diff.after].map(|side| {
            let caption = if side.about.name.is_empty() {
                side.caption.clone()
            } else {
                format!("{}: {}", side.about.name, side.caption)
            };
            Stacks { caption, ..side.clone() }
        });
        if trees[1].total == 0 && !trees[1].is_zero() {
            return Err(Error::no_data("nothing is left to show of the later profile"));
        }
        let (plain, mut speedscope) = (untitled(style, style.theme), vec![]);
        diff.write_speedscope(&mut speedscope)?;
        Ok(Self {
            title: title(style, format!("{}: {}", diff.caption, diff.summary())),
            style: style.clone(),
            is_diff: true,
            figures: vec![("Before", trees[0].title()), ("After", trees[1].title())],
            timeline: None,
            flame_graph: Picture::flame_graph(&diff.after, &plain)?,
            page_picture: Picture::diff(diff, &untitled(style, Theme::Light))?,
            growth: Some((Picture::diff(diff, &plain)?, Table::changes(diff, TABLE_ROWS))),
            speedscope,
            speedscope_holds: "both sides, and what changed",
            warnings: diff.warnings().to_vec(),
            left_out: None,
            courses: vec![Course {
                snapshots: vec![],
                explanation: Explanation::from_stacks(&trees[1]),
                trees: trees.into(),
            }],
        })
    }

    /// Includes the lines around the program's calls, from the files under this folder and no others.
    pub fn with_source(mut self, folder: impl AsRef<Path>) -> Result<Self> {
        let explanation = self.explanation().clone().with_source(folder)?;
        let mut own =
            explanation.stacks.tree.sites.iter().filter(|site| site.owner() == Owner::Program);
        if let Some(folder) = &explanation.source
            && !own.any(|site| folder.has_file_named_as(&site.frame.file))
        {
            self.warnings.push(Warning::note(
                "source",
                "the source folder has none of the program's files, so no line is quoted",
            ));
        }
        self.courses[0].explanation = explanation;
        Ok(self)
    }

    /// What it says of the snapshot that it opens on.
    pub fn explanation(&self) -> &Explanation {
        &self.courses[0].explanation
    }

    /// The warnings that the report lists.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// What is said under the title: the user's words, and what the reader should know first.
    pub(super) fn preface(&self) -> Vec<String> {
        let stacks = self.explanation().stacks();
        let subtitle =
            self.style.subtitle.as_deref().map(|subtitle| crate::printable(subtitle).into_owned());
        // Once names have been looked for, the finding itself says what lacks them.
        let hint = if stacks.was_symbolized { None } else { stacks.symbol_hint() };
        let hint = hint.map(|hint| hint.caveat(Audience::Reader) + ".");
        let warnings = self
            .warnings
            .iter()
            .any(|warning| !warning.is_note())
            .then(|| "There are warnings, further down.".to_owned());
        subtitle.into_iter().chain(hint).chain(warnings).collect()
    }
}

/// The file, and what it holds in words.
fn speedscope(all: &[Stacks], opening: &Stacks) -> Result<(Vec<u8>, &'static str)> {
    let samples = all.iter().flat_map(|stacks| stacks.tree.merge_by_name(&stacks.samples));
    let (saved, holds) = match opening
        .tree
        .has_more_frames(samples.map(|sample| sample.stack), MOST_SPEEDSCOPE_FRAMES)
    {
        false if !all.is_empty() => (all, "every snapshot"),
        _ => (std::slice::from_ref(opening), "the opening snapshot only"),
    };
    let mut file = vec![];
    write_speedscope(saved, &mut file)?;
    Ok((file, holds))
}

fn figures(profile: &Profile, overview: &Overview) -> Vec<(&'static str, String)> {
    let (about, snapshot) = (&profile.about, &overview.courses[0].explanation.stacks().snapshot);
    let amount =
        |value: u64| match (about.metric.unit.format(value), about.metric.unit.exact(value)) {
            (rounded, exact) if rounded == exact => exact,
            (rounded, exact) => format!("{rounded} ({exact})"),
        };
    let mut figures =
        vec![("Input", format!("{} ({})", about.name, about.format).trim_start().to_owned())];
    // Where the file was written is of no use to a reader, and names a private folder.
    let options: Vec<&str> = about
        .options
        .split(' ')
        .filter(|word| {
            !word.is_empty()
                && !word.starts_with("--massif-out-file")
                && !word.starts_with("--xtree-memory-file")
        })
        .collect();
    if !options.is_empty() {
        figures.push(("Profiler options", options.join(" ")));
    }
    if !overview.moment.is_empty() {
        figures.push(("Opens on", overview.moment.clone()));
    }
    if about.series != Series::Moments {
        figures.extend([("Metric", about.metric.name.clone()), ("Total", amount(snapshot.heap))]);
        return figures;
    }
    figures.push(("Heap", amount(snapshot.heap)));
    if about.traits().has_overhead {
        figures.push(("Allocator overhead", amount(snapshot.overhead)));
    }
    if snapshot.stacks > 0 {
        figures.push(("Stacks", amount(snapshot.stacks)));
    }
    let snapshots = profile.snapshots();
    if let Some(at_exit) = profile.at_exit() {
        figures.push(("Still allocated at the end", amount(at_exit.total)));
    } else if let Some(last) = snapshots.last() {
        figures.push(("Heap at the last snapshot", amount(last.heap)));
    }
    let with_trees = snapshots.iter().filter(|snapshot| snapshot.has_tree()).count();
    figures.push((
        "Snapshots",
        format!("{}, {with_trees} with a tree", with_commas(snapshots.len() as u64)),
    ));
    figures
}
