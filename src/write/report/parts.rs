//! The pictures, tables and figures that both forms of the report are made of.

use crate::{
    Explanation, Order, Profile, Result, Selection, Stacks, Transform, Warning,
    analysis::{History, Overview},
    parallel,
    profile::Series,
    unit::with_commas,
    write::{Picture, Style, Table, flame, timeline, write_speedscope},
};

pub(super) const LEADING_HOLDERS: usize = 3;
const TABLE_ROWS: usize = 15;
/// Bytes of SVG for all the flame graphs together.
const PICTURES_BUDGET: usize = 8 << 20;
/// Past this many frames in all, only the first snapshot shown goes into the speedscope file.
const MOST_SPEEDSCOPE_FRAMES: usize = 1_000_000;

/// One snapshot's part of the report.
#[derive(Clone, Debug)]
pub(super) struct Section {
    /// The snapshot's number, or `sum`.
    pub id: String,
    pub title: String,
    pub picture: Picture,
    pub table: Table,
}

/// A report on one profile: its figures, timeline, flame graphs, growth and warnings.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) title: String,
    pub(super) style: Style,
    pub(super) explanation: Explanation,
    pub(super) command: String,
    pub(super) figures: Vec<(&'static str, String)>,
    /// With and without the areas to click.
    pub(super) timeline: Option<[Picture; 2]>,
    pub(super) sections: Vec<Section>,
    /// The position of the section that is shown first.
    pub(super) opening: usize,
    pub(super) growth: Option<(Picture, Table)>,
    pub(super) speedscope: Vec<u8>,
    pub(super) speedscope_holds: &'static str,
    pub(super) warnings: Vec<Warning>,
}

impl Report {
    /// Draws every tree of the profile. The report opens on the first that `opening` selects.
    pub fn new(
        profile: &mut Profile,
        opening: &Selection,
        transform: &Transform,
        style: &Style,
    ) -> Result<Self> {
        style.validate()?;
        let overview = Overview::new(profile, opening, transform)?;
        let (figures, opening) = (figures(profile, &overview), overview.opening);
        // The report's own title is not each picture's.
        let plain = Style { title: None, subtitle: None, ..style.clone() };
        let mut timeline = None;
        if profile.snapshots().len() > 1 {
            let history = History::new(profile, &overview.snapshots)?;
            let draw = |buttons| {
                timeline::draw(&history, &plain, buttons).map(|page| Picture { page, graph: None })
            };
            timeline = Some([draw(true)?, draw(false)?]);
        }
        let mut growth = None;
        if let Some(diff) = &overview.growth {
            growth = Some((Picture::diff(diff, &plain)?, Table::changes(diff, TABLE_ROWS)));
        }

        let mut all = overview.snapshots;
        all.retain(|stacks| stacks.total > 0);
        if opening.role.is_sum() {
            all.push(opening.clone());
        }
        let opening_id = section_id(&opening);
        let sections = sections(&all, &opening_id, &plain)?;
        let (speedscope, speedscope_holds) = speedscope(&all, &opening)?;
        let title = match &style.title {
            Some(title) => crate::printable(title).into_owned(),
            None => format!(
                "{}: {}",
                profile.about.subject(),
                opening.metric.describe(opening.unfiltered)
            ),
        };
        Ok(Self {
            title,
            style: style.clone(),
            command: profile.about.command.clone(),
            figures,
            explanation: overview.explanation,
            timeline,
            opening: sections.iter().position(|section| section.id == opening_id).unwrap_or(0),
            sections,
            growth,
            speedscope,
            speedscope_holds,
            warnings: overview.warnings,
        })
    }

    /// What it says of the snapshot that it opens on.
    pub fn explanation(&self) -> &Explanation {
        &self.explanation
    }

    /// The warnings that the report lists.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn subtitle(&self) -> Option<String> {
        self.style.subtitle.as_deref().map(|subtitle| crate::printable(subtitle).into_owned())
    }
}

fn section_id(stacks: &Stacks) -> String {
    if stacks.role.is_sum() { "sum".to_owned() } else { stacks.snapshot.number.to_string() }
}

fn sections(all: &[Stacks], opening_id: &str, style: &Style) -> Result<Vec<Section>> {
    let script = flame::script(style)?;
    let section = |stacks: &Stacks| {
        let id = section_id(stacks);
        let budget = PICTURES_BUDGET / if id == opening_id { 4 } else { all.len().max(4) };
        let picture =
            Picture::with_graph(flame::draw_stacks(stacks, style, budget, script.clone())?);
        Ok(Section {
            id,
            title: stacks.title(),
            picture,
            table: Table::top_by(stacks, Order::Holder, TABLE_ROWS),
        })
    };
    let mut sections = vec![];
    parallel::in_order(all, section, |_, section| sections.push(section));
    sections.into_iter().collect()
}

/// The file, and what it holds in words.
fn speedscope(all: &[Stacks], opening: &Stacks) -> Result<(Vec<u8>, &'static str)> {
    let samples = all.iter().flat_map(|stacks| stacks.tree.merge_by_name(&stacks.samples));
    let (saved, holds) = match opening
        .tree
        .has_more_frames(samples.map(|sample| sample.stack), MOST_SPEEDSCOPE_FRAMES)
    {
        false => (all, "every snapshot"),
        true => (std::slice::from_ref(opening), "the opening snapshot only"),
    };
    let mut file = vec![];
    write_speedscope(saved, &mut file)?;
    Ok((file, holds))
}

fn figures(profile: &Profile, overview: &Overview) -> Vec<(&'static str, String)> {
    let (about, snapshot) = (&profile.about, &overview.opening.snapshot);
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
    if about.is_massif() {
        figures.push(("Allocator overhead", amount(snapshot.overhead)));
    }
    if snapshot.stacks > 0 {
        figures.push(("Stacks", amount(snapshot.stacks)));
    }
    let snapshots = profile.snapshots();
    if let Some(at_exit) = &profile.at_exit {
        figures.push(("Still allocated at the end", amount(at_exit.metric.total)));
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
