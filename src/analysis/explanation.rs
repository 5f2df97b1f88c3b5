//! The answer to "who holds the memory?", as data.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    companions::apply_with_companions,
    run::{AtExit, FollowedRun, for_trend},
    trend::{LEAST_TREES, Trend},
};
use crate::{
    Gate, Holder, Metric, Profile, Result, Selection, Stacks, Transform, Warning,
    analysis::SourceFolder,
    attribute::{Assumed, Doubt, Owner, Site},
    message::{Share, Topic},
    profile::{FrameKind, Series, drawable},
    text::base_name,
};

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

    /// The run that the stacks are one tree of, if that is known.
    pub(crate) run: Option<Arc<FollowedRun>>,
    /// What the profile cannot show, the weightiest first.
    pub(crate) caveats: Vec<Warning>,

    /// What Memcheck counts beside the lost bytes, which need not be harmless.
    pub(crate) other_kinds: Vec<Metric>,

    pub(crate) source: Option<SourceFolder>,
    pub(crate) shows_verdicts: bool,
    pub(crate) gate: Option<Gate>,
}

impl Explanation {
    /// Explains the one tree that the selection means. Up to 16 others are read to see how the
    /// holders grew, so a stream should have kept them all.
    pub fn new(
        profile: &mut Profile,
        selection: &Selection,
        transform: &Transform,
    ) -> Result<Self> {
        let positions = for_trend_of(profile, selection)?;
        let mut trees = profile.background_trees(&positions);
        let tree = profile.tree(selection)?;
        let own = trees
            .iter()
            .position(|other| other.snapshot.number == tree.snapshot.number)
            .unwrap_or(0);
        trees.splice(own..trees.len().min(own + 1), [tree]);
        let count = trees.len();
        if let Some(metric) = profile.at_exit_index() {
            trees.extend(profile.trees_in(metric, &Selection::peak()).unwrap_or_default());
        }
        let alone = trees[own].clone();
        let mut all = apply_with_companions(transform, trees, own..own + 1, profile)?;
        if all[own].total == 0 && !all[own].is_zero() {
            // The filters leave only other trees. By itself, this one fails with the reason.
            return Ok(Self::from_stacks(&transform.apply(&alone)?));
        }
        let stacks = all.split_off(count).pop();
        let at_exit = profile.at_exit().map(|metric| AtExit { metric: metric.clone(), stacks });
        let own = all[own].clone();
        let run = Arc::new(FollowedRun::new(all, profile.snapshots(), at_exit));
        let is_other_kind = |other: &&Metric| {
            profile.metric().is_lost()
                && profile.snapshots().len() == 1
                && !other.is_lost()
                && other.total > 0
        };
        let other_kinds = profile.metrics().iter().filter(is_other_kind).cloned().collect();
        Ok(Self { other_kinds, ..Self::in_run(own, Some(run)) })
    }

    /// Explains these stacks alone, without saying how they grew.
    pub fn from_stacks(stacks: &Stacks) -> Self {
        Self::in_run(stacks.clone(), None)
    }

    pub(crate) fn in_run(stacks: Stacks, run: Option<Arc<FollowedRun>>) -> Self {
        let mut caveats = stacks.caveats.clone();
        caveats.extend(stacks.naming_caveats());
        caveats.sort_by_key(|caveat| std::cmp::Reverse(caveat.weight()));
        Self {
            stacks,
            run,
            caveats,
            other_kinds: vec![],
            source: None,
            shows_verdicts: false,
            gate: None,
        }
    }

    /// The same for another snapshot of the run.
    pub(crate) fn of_other(&self, stacks: &Stacks) -> Self {
        Self::in_run(stacks.clone(), self.run.clone())
    }

    /// Quotes the lines around each holder from the files under this folder, and reads no others.
    pub fn with_source(mut self, folder: impl AsRef<std::path::Path>) -> Result<Self> {
        self.source = Some(SourceFolder::open(folder.as_ref())?);
        Ok(self)
    }

    /// Adds each holder's heaviest stack, with every frame's verdict and the rule that gave it.
    #[must_use]
    pub fn with_verdicts(self) -> Self {
        Self { shows_verdicts: true, ..self }
    }

    /// Opens the Markdown with the gate's verdict, and adds that to the JSON.
    #[must_use]
    pub fn with_gate(self, gate: Gate) -> Self {
        Self { gate: Some(gate), ..self }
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

    /// How one of [`Self::stacks`]' holders changed through the run, if it grew steadily or stayed level.
    pub fn trend(&self, holder: &Holder) -> Option<Trend> {
        let rank = self.rank(holder).filter(|_| holder.owner != Owner::Unknown)?;
        self.run.as_ref()?.trend(&self.stacks, rank)
    }

    /// How many blocks one of [`Self::stacks`]' holders has, if the profile counts them.
    pub fn blocks(&self, holder: &Holder) -> Option<u64> {
        self.stacks.memo.blocks.get()?.get(self.rank(holder)?).copied()
    }

    /// `None` for a holder of other stacks.
    fn rank(&self, holder: &Holder) -> Option<usize> {
        let ranked = self.stacks.ranking().holders.get(holder.rank)?;
        let name = self.stacks.tree.function(ranked.key.function);
        (name == holder.name && ranked.size == holder.size).then_some(holder.rank)
    }

    pub(crate) fn at_exit(&self) -> Option<&AtExit> {
        self.run.as_ref()?.at_exit.as_ref()
    }
}

/// The positions of the trees that a trend goes by, or of the selected tree alone.
fn for_trend_of(profile: &Profile, selection: &Selection) -> Result<Vec<usize>> {
    let chosen = profile.measured[0].resolve(selection, &profile.about, profile.metrics())?;
    let own = chosen.first().and_then(|chosen| chosen.position());
    let all: Vec<usize> = drawable(profile.snapshots()).collect();
    // A tree that is cut short is not among them, and cannot be set beside whole ones.
    Ok(match all.iter().position(|&index| Some(index) == own) {
        Some(own) if profile.about.series == Series::Moments && all.len() >= LEAST_TREES => {
            for_trend(all.len(), own).into_iter().map(|step| all[step]).collect()
        }
        _ => own.into_iter().collect(),
    })
}

impl Stacks {
    /// What the holders' names cannot show.
    pub(crate) fn naming_caveats(&self) -> Vec<Warning> {
        // Better names for the wrong process would be no help.
        self.launcher().map_or_else(|| missing_names(self), |launcher| vec![launcher])
    }
}

/// Warns of holders without a name, without a line or without a certain owner, for each kind that
/// has over a tenth of the weight.
pub(super) fn missing_names(stacks: &Stacks) -> Vec<Warning> {
    let (mut without_lines, mut guessed) = (0, 0);
    let mut without_symbols: HashMap<&str, u64> = HashMap::default();
    // Folded stacks have names and nothing else, however the program was built.
    let is_placed = |site: &Site| site.frame.kind == FrameKind::Code && site.address.is_some();
    for &(holding, weight) in &stacks.ranking().holdings {
        let site = stacks.tree.site(holding.line);
        let needs_full_path = |doubt: Doubt| {
            let file = &stacks.tree.site(doubt.frame).frame.file;
            matches!(doubt.assumed, Assumed::Own | Assumed::Library)
                && !file.is_empty()
                && !file.contains('/')
        };
        // The runtime's symbols would name nothing that the user can change.
        if site.frame.symbol.is_empty() && is_placed(site) && site.owner() != Owner::Runtime {
            *without_symbols.entry(base_name(site.object())).or_default() += weight;
        } else if site.frame.line.is_none() && site.owner() == Owner::Program && is_placed(site) {
            without_lines += weight;
        } else if holding.doubt.is_some_and(needs_full_path) {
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
