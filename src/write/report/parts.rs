//! The pictures and tables that both forms of the report are made of.

use std::path::Path;

use super::download::Download;
use crate::{
    Diff, Error, Explanation, Profile, Result, Selection, Stacks, Transform, Warning,
    analysis::{Course, History, Overview},
    attribute::Owner,
    write::{Picture, Style, Table, Theme, timeline},
};

pub(super) const LEADING_HOLDERS: usize = 3;
pub(super) const TABLE_ROWS: usize = 15;
/// Bytes of SVG for a flame graph in Markdown, and for the one that a page shows without script.
const PICTURE_BUDGET: usize = 2 << 20;
const PAGE_PICTURE_BUDGET: usize = 200_000;

/// A report on one profile, or on the change between two: a page to explore, or Markdown.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) title: String,
    pub(super) style: Style,
    /// The first explains the snapshot that it opens on.
    pub(super) courses: Vec<Course>,
    /// Whether the first course is the two sides of a diff.
    pub(super) is_diff: bool,

    pub(super) timeline: Option<Picture>,
    pub(super) flame_graph: Picture,
    /// For a page without script. It is light whatever the theme, so that it prints.
    pub(super) page_picture: Picture,
    pub(super) growth: Option<(Picture, Table)>,
    /// One for each course.
    pub(super) downloads: Vec<Download>,
    pub(super) warnings: Vec<Warning>,
    /// Those that hold whichever snapshot is shown.
    pub(super) run_warnings: Vec<Warning>,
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

            timeline,
            flame_graph: draw(&plain, PICTURE_BUDGET)?,
            page_picture: draw(&untitled(style, Theme::Light), PAGE_PICTURE_BUDGET)?,
            growth,
            downloads: Download::of_each(&overview.courses)?,
            warnings: overview.warnings,
            run_warnings: overview.run_warnings,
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
        let plain = untitled(style, style.theme);
        Ok(Self {
            title: title(style, diff.title()),
            style: style.clone(),
            is_diff: true,

            timeline: None,
            flame_graph: Picture::flame_graph(&diff.after, &plain)?,
            page_picture: Picture::diff(diff, &untitled(style, Theme::Light))?,
            growth: Some((Picture::diff(diff, &plain)?, Table::changes(diff, TABLE_ROWS))),
            downloads: vec![Download::of_diff(diff)?],
            run_warnings: vec![],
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
            let note = Warning::note(
                "source",
                "the source folder has none of the program's files, so no line is quoted",
            );
            self.warnings.push(note.clone());
            self.run_warnings.push(note);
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
}
