//! Everything about one profile, in a document to hand to someone else.

mod html;
mod markdown;

use super::{Picture, Style, Table, write_speedscope};
use crate::{
    Diff, Error, Profile, Result, Selection, Stacks, Transform, Tree, Warning,
    profile::{Role, Series},
    unit::with_commas,
};

const TABLE_ROWS: usize = 15;
/// Bytes of SVG for all the flame graphs together.
const PICTURES_BUDGET: usize = 8 << 20;
/// Past this many frames in all, only the first snapshot shown goes into the speedscope file.
const MOST_SPEEDSCOPE_FRAMES: usize = 1_000_000;

/// One snapshot's part of the report.
#[derive(Clone, Debug)]
struct Section {
    number: u64,
    title: String,
    picture: Picture,
    table: Table,
}

/// A report on one profile: its figures, timeline, flame graphs, growth and warnings.
#[derive(Clone, Debug)]
pub struct Report {
    title: String,
    style: Style,
    command: String,
    figures: Vec<(&'static str, String)>,
    timeline: Option<[Picture; 2]>,
    sections: Vec<Section>,
    /// The position of the section that is shown first.
    opening: usize,
    growth: Option<(Picture, Table)>,
    speedscope: Vec<u8>,
    speedscope_holds: &'static str,
    warnings: Vec<Warning>,
}

impl Report {
    /// Draws every tree of the profile. The report opens on the first that `opening` selects.
    pub fn new(
        profile: &mut Profile,
        opening: &Selection,
        transform: &Transform,
        style: &Style,
    ) -> Result<Self> {
        let trees = profile.trees(&opening.clone().and(&Selection::all()))?;
        let mut all = transform.apply_all(&trees)?;
        let shown = all[0].clone();
        if shown.total == 0 {
            return Err(Error::no_data(format!(
                "nothing is left to show of {}; choose another with --snapshot",
                shown.caption
            )));
        }
        let damage = all.iter().flat_map(Stacks::warnings).filter(|warning| warning.is_damage());
        let warnings = Warning::summarise(
            profile
                .warnings()
                .iter()
                .chain(shown.warnings())
                .chain(damage)
                .chain(&shown.wrapper_hint()),
        );
        // The report's own title is not each picture's.
        let plain = Style { title: None, subtitle: None, ..style.clone() };

        // A sum of intervals is not on the timeline, so it gets a number that none of them has.
        if matches!(trees[0].role, Role::Sum { .. }) {
            all[0].snapshot.number = u64::MAX;
        }
        let opening_number = all[0].snapshot.number;
        all.sort_by_key(|stacks| stacks.snapshot.number);
        let dated = all.iter().take_while(|stacks| stacks.snapshot.number != u64::MAX).count();
        let draw_timeline =
            |buttons| Picture::timeline_with_buttons(profile, &all[..dated], &plain, buttons);
        let timeline = (profile.snapshots().len() > 1)
            .then(|| Ok::<_, Error>([draw_timeline(true)?, draw_timeline(false)?]));
        let timeline = timeline.transpose()?;

        all.retain(|stacks| stacks.total > 0);
        let sections = all.iter().map(|stacks| {
            let number = stacks.snapshot.number;
            let budget =
                PICTURES_BUDGET / if number == opening_number { 4 } else { all.len().max(4) };
            let picture = Picture::flame_graph_within(stacks, &plain, budget)?;
            Ok(Section {
                number,
                title: stacks.title(),
                picture,
                table: Table::top(stacks, TABLE_ROWS),
            })
        });
        let sections = sections.collect::<Result<Vec<_>>>()?;

        let stacks = all.iter().flat_map(|stacks| stacks.tree.merge_by_name(&stacks.samples));
        let is_small =
            !shown.tree.has_more_frames(stacks.map(|sample| sample.stack), MOST_SPEEDSCOPE_FRAMES);
        let (saved, speedscope_holds) = match is_small {
            true => (&all[..], "every snapshot"),
            false => (std::slice::from_ref(&shown), "the opening snapshot only"),
        };
        let mut speedscope = vec![];
        write_speedscope(saved, &mut speedscope)?;

        let title =
            format!("{}: {}", profile.about.subject(), shown.metric.describe(shown.unfiltered));
        Ok(Self {
            title: style
                .title
                .as_deref()
                .map_or(title, |title| crate::printable(title).into_owned()),
            style: style.clone(),
            command: profile.about.command.clone(),
            figures: figures(profile, &trees[0]),
            timeline,
            opening: sections
                .iter()
                .position(|section| section.number == opening_number)
                .unwrap_or(0),
            sections,
            growth: growth(&trees, transform, &plain)?,
            speedscope,
            speedscope_holds,
            warnings,
        })
    }

    /// The warnings that the report lists.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn subtitle(&self) -> Option<String> {
        self.style.subtitle.as_deref().map(|subtitle| crate::printable(subtitle).into_owned())
    }
}

fn figures(profile: &Profile, shown: &Tree) -> Vec<(&'static str, String)> {
    let (about, snapshot) = (&profile.about, &shown.snapshot);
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
        .filter(|word| !word.is_empty() && !word.starts_with("--massif-out-file"))
        .collect();
    figures.extend((!options.is_empty()).then(|| ("Profiler options", options.join(" "))));
    figures.extend((!shown.moment().is_empty()).then(|| ("Opens on", shown.moment())));
    if about.series == Series::Moments {
        figures.extend([
            ("Heap", amount(snapshot.heap)),
            ("Allocator overhead", amount(snapshot.overhead)),
        ]);
        figures.extend((snapshot.stacks > 0).then(|| ("Stacks", amount(snapshot.stacks))));
        figures.extend(
            profile.snapshots().last().map(|last| ("Heap at the last snapshot", amount(last.heap))),
        );
        let with_trees = profile.snapshots().iter().filter(|snapshot| snapshot.has_tree()).count();
        figures.push((
            "Snapshots",
            format!("{}, {with_trees} with a tree", with_commas(profile.snapshots().len() as u64)),
        ));
    } else {
        figures.extend([("Metric", about.metric.name.clone()), ("Total", amount(snapshot.heap))]);
    }
    figures
}

/// What changed from the first tree to the peak, unless they are the same.
fn growth(
    trees: &[Tree],
    transform: &Transform,
    style: &Style,
) -> Result<Option<(Picture, Table)>> {
    let first = trees
        .iter()
        .filter(|tree| !matches!(tree.role, Role::Sum { .. }))
        .min_by_key(|tree| tree.snapshot.number);
    let (Some(first), Some(peak)) = (
        first.filter(|first| first.role != Role::Peak),
        trees.iter().find(|tree| tree.role == Role::Peak),
    ) else {
        return Ok(None);
    };
    match Diff::new(first, peak, transform) {
        Ok(diff) => Ok(Some((Picture::diff(&diff, style)?, Table::changes(&diff, TABLE_ROWS)))),
        // The filters may leave nothing of these two trees.
        Err(error) if error.kind() == crate::ErrorKind::NoData => Ok(None),
        Err(error) => Err(error),
    }
}
