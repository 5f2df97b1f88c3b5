//! The answer to "who holds the memory?", as data.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    at_exit::AtExit,
    trend::{LEAST_TREES, Point, Trend},
};
use crate::{
    Holder, Profile, Result, Selection, Stacks, Transform, Warning,
    analysis::SourceFolder,
    attribute::{Owner, Site},
    message::{Share, Topic},
    profile::{Chosen, FrameKind, Series, drawable},
    text::base_name,
};

/// More would cost time on a large file, and show no more of a trend.
const MOST_TREES: usize = 16;

/// The largest holders of one snapshot, how they grew, and what the profile cannot show.
///
/// ```
/// # use heapflame::{Explanation, Profile, ReadOptions, Selection, Transform};
/// let mut profile = Profile::from_reader(&b"main;load;xmalloc 4096\n"[..], &ReadOptions::default())?;
/// let explanation = Explanation::new(&mut profile, &Selection::peak(), &Transform::default())?;
/// assert_eq!(explanation.stacks().holders()[0].name, "load");
/// print!("{}", explanation.text(5));
/// # Ok::<(), heapflame::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explanation {
    pub(crate) stacks: Stacks,

    /// Trees of the run, in order. It is empty where there are too few.
    history: Arc<[Stacks]>,
    /// What the profile cannot show, the weightiest first.
    pub(crate) caveats: Vec<Warning>,
    pub(crate) at_exit: Option<Arc<AtExit>>,
    pub(crate) source: Option<SourceFolder>,
}

impl Explanation {
    /// Explains the one tree that the selection means. Up to 16 others are read to see how the
    /// holders grew, so a stream should have kept them all.
    pub fn new(
        profile: &mut Profile,
        selection: &Selection,
        transform: &Transform,
    ) -> Result<Self> {
        // These are parsed first, so that the binaries are read once for all the trees.
        let positions = parse_others(profile, selection)?;
        profile.parse_at_exit();
        let stacks = transform.apply(&profile.tree(selection)?)?;
        let others = stacks_at(positions, profile, transform);
        Ok(Self {
            at_exit: AtExit::of(profile, transform).map(Arc::new),
            ..Self::with_history(stacks, &others)
        })
    }

    /// Explains these stacks alone, without saying how they grew.
    pub fn from_stacks(stacks: &Stacks) -> Self {
        Self::with_history(stacks.clone(), &[])
    }

    /// `run` has snapshots of the same profile, in order.
    pub(crate) fn with_history(stacks: Stacks, run: &[Stacks]) -> Self {
        let mut caveats = stacks.caveats.clone();
        caveats.extend(missing_names(&stacks, stacks.holders()));
        caveats.sort_by_key(|caveat| std::cmp::Reverse(caveat.weight()));
        let history =
            if stacks.about.series == Series::Moments { run.into() } else { Arc::default() };
        Self { stacks, history, caveats, at_exit: None, source: None }
    }

    /// The same for another snapshot of the run.
    pub(crate) fn of_other(&self, stacks: &Stacks) -> Self {
        Self {
            history: self.history.clone(),
            at_exit: self.at_exit.clone(),
            ..Self::from_stacks(stacks)
        }
    }

    /// Quotes the lines around each holder from the files under this folder, and reads no others.
    pub fn with_source(mut self, folder: impl AsRef<std::path::Path>) -> Result<Self> {
        self.source = Some(SourceFolder::open(folder.as_ref())?);
        Ok(self)
    }

    /// The warnings of the stacks, less those that the text and the Markdown already have.
    pub fn warnings(&self) -> Vec<Warning> {
        let untold = |warning: &&Warning| !self.caveats.contains(warning);
        self.stacks.warnings().iter().filter(untold).cloned().collect()
    }

    /// The stacks that it explains.
    pub fn stacks(&self) -> &Stacks {
        &self.stacks
    }

    pub(crate) fn trend(&self, holder: &Holder) -> Option<Trend> {
        let is_same = |other: &&Holder| holder.is_same(other, &self.stacks.tree);
        let own = self
            .history
            .iter()
            .position(|other| other.snapshot.number == self.stacks.snapshot.number);
        let point = |position: usize| {
            let stacks = &self.history[position];
            let size = stacks.holders().iter().filter(is_same).map(|other| other.size).sum();
            Point { snapshot: stacks.snapshot.number, time: stacks.snapshot.time(), size }
        };
        Trend::of(&for_trend(self.history.len(), own).into_iter().map(point).collect::<Vec<_>>())
            .filter(|_| holder.owner != Owner::Unknown)
    }
}

/// Up to `most` positions among so many, evenly from the first to the last.
pub(super) fn spread_out(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most);
    (0..taken).map(move |step| step * (count - 1) / (taken - 1).max(1))
}

/// The positions among so many trees that a trend goes by. The one that is explained takes the
/// place of the nearest.
fn for_trend(count: usize, own: Option<usize>) -> Vec<usize> {
    let mut positions: Vec<usize> = spread_out(count, MOST_TREES).collect();
    if let Some(own) = own
        && let Some(nearest) = positions.iter_mut().min_by_key(|position| position.abs_diff(own))
    {
        *nearest = own;
    }
    positions
}

/// A tree that cannot be read is left out, since it was not asked for.
fn parse_others(profile: &mut Profile, selection: &Selection) -> Result<Vec<usize>> {
    let all: Vec<usize> = drawable(&profile.snapshots).collect();
    if profile.about.series != Series::Moments || all.len() < LEAST_TREES {
        return Ok(vec![]);
    }
    let own = profile.resolve(selection)?.first().and_then(|chosen| chosen.position());
    let own = all.iter().position(|&index| Some(index) == own);
    let mut positions: Vec<usize> =
        for_trend(all.len(), own).into_iter().map(|step| all[step]).collect();
    profile.parse_together(&positions);
    positions.retain(|&index| profile.parse(index).is_ok());
    Ok(positions)
}

fn stacks_at(positions: Vec<usize>, profile: &mut Profile, transform: &Transform) -> Vec<Stacks> {
    let reference = profile.reference();
    let mut trees: Vec<_> = positions
        .into_iter()
        .filter_map(|index| profile.tree_of(Chosen::Snapshot(index)).ok())
        .collect();
    trees.iter_mut().for_each(|tree| tree.reference.clone_from(&reference));
    transform.apply_all(&trees).unwrap_or_default()
}

/// Finds something where over a tenth of the weight has a holder without a name, a line or a
/// certain owner.
pub(super) fn missing_names(stacks: &Stacks, holders: &[Holder]) -> Vec<Warning> {
    let (mut without_lines, mut guessed) = (0, 0);
    let mut without_symbols: HashMap<&str, u64> = HashMap::default();
    // Folded stacks have names and nothing else, however the program was built.
    let is_placed = |site: &Site| site.frame.kind == FrameKind::Code && site.address.is_some();
    for &(holding, weight) in holders.iter().flat_map(|holder| &holder.holdings) {
        let (site, via) =
            (stacks.tree.site(holding.line), holding.via.map(|via| stacks.tree.site(via)));
        if site.frame.symbol.is_empty() && is_placed(site) {
            *without_symbols.entry(base_name(site.object())).or_default() += weight;
        } else if site.frame.line.is_none() && site.owner() == Owner::Program && is_placed(site) {
            without_lines += weight;
        } else if site.needs_full_path() || via.is_some_and(|via| via.needs_full_path()) {
            guessed += weight;
        }
    }
    let module = without_symbols
        .iter()
        .max_by_key(|&(name, weight)| (weight, name))
        .map(|(name, _)| name.to_string())
        .filter(|name| !name.is_empty());
    let total = stacks.total;
    [
        (Topic::NoSymbols { module }, without_symbols.values().sum()),
        (Topic::NoLines, without_lines),
        (Topic::GuessedOwner, guessed),
    ]
    .into_iter()
    .filter(|&(_, weight)| weight > total / 10)
    .map(|(topic, weight)| {
        stacks.about.warning(topic, Some(Share { weight, total, snapshot: None }))
    })
    .collect()
}
