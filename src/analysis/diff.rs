//! Two snapshots, stack by stack.

use std::{borrow::Cow, collections::BTreeSet};

use crate::{
    Error, Result, Stacks, Transform, Tree, Warning,
    attribute::{Owner, is_runtime_object},
    message::{Topic, Warnings, advice},
    profile::{FrameSource, StackId},
    text::{listed, percent, without_build_hash},
    transform::NameId,
};

/// A comparison of two trees, from one profile or from two. Stacks match by their frames' names,
/// so different builds line up.
#[derive(Clone, Debug)]
pub struct Diff {
    pub(crate) before: Stacks,
    pub(crate) after: Stacks,
    /// The weight whose callers are below the threshold, before and after.
    pub(crate) below_threshold: [u64; 2],
    pub(crate) caption: String,
    warnings: Warnings,
}

impl Diff {
    /// Compares two trees. A stack that may only have crossed Massif's threshold is counted
    /// below it on both sides.
    pub fn new(before: &Tree, after: &Tree, transform: &Transform) -> Result<Self> {
        let mut trees = [before.clone(), after.clone()];
        if before.about.format != after.about.format {
            trees[1].warn(Topic::MixedFormats(
                [before, after].map(|tree| tree.about.format.to_string()),
            ));
        }

        if let (Some(old), Some(new)) = (before.about.program(), after.about.program())
            && without_build_hash(old) != without_build_hash(new)
        {
            trees[1].warn(Topic::DifferentPrograms([old, new].map(str::to_owned)));
        }

        keep_common_names(&mut trees);
        let caption = match (before.about.id == after.about.id, before.moment(), after.moment()) {
            (true, from, to) if !from.is_empty() => {
                format!("{}, {from} to {to}", before.about.subject())
            }
            (_, from, to) => {
                let side = |tree: &Tree, moment: String| {
                    let name = if tree.about.name.is_empty() {
                        tree.about.subject()
                    } else {
                        tree.about.name.clone()
                    };
                    if moment.is_empty() { name } else { format!("{name}, {moment}") }
                };
                format!("{} to {}", side(before, from), side(after, to))
            }
        };
        let (sides, below_threshold) =
            transform.with_either_names(&trees, |trees| transform.apply_to_pair(trees))?;
        let Ok([before, mut after]) = <[Stacks; 2]>::try_from(sides) else {
            return Err(Error::no_data("a diff needs two trees"));
        };
        before.check_comparable(&after)?;
        if before.about.id != after.about.id
            && !after.metric.is_of_leaks()
            && has_vanished(&before, &after)
        {
            let vanished = Topic::Vanished {
                before: before.unfiltered,
                after: after.unfiltered,
                unit: after.unit(),
            };
            after.warnings.push(vanished.clone());
            after.caveats.push(vanished.into());
        }
        let warnings =
            Warnings(Warning::summarise(before.warnings().iter().chain(after.warnings())));
        Ok(Self { before, after, below_threshold, caption, warnings })
    }

    /// The earlier side.
    pub fn before(&self) -> &Stacks {
        &self.before
    }

    /// The later side.
    pub fn after(&self) -> &Stacks {
        &self.after
    }

    /// The warnings of both sides.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings.0
    }

    /// Every distinct stack of either side, in order, with its weight before and after.
    pub(crate) fn rows(&self) -> Vec<(StackId, [u64; 2])> {
        rows_of_both(&self.before, &self.after)
    }

    /// The functions whose own weight changed. The `most` largest changes come first, in order.
    pub(crate) fn changes(&self, most: usize) -> Vec<(NameId, [u64; 2])> {
        let sides = self.before.weights().into_iter().zip(self.after.weights());
        let own = (0..).map(NameId).zip(sides.map(|(before, after)| [before.own, after.own]));
        let mut changes: Vec<_> = own.filter(|(_, [before, after])| before != after).collect();
        let rank = |&(id, [before, after]): &(NameId, [u64; 2])| {
            let name = self.after.tree.names.get(id);
            (std::cmp::Reverse((before.abs_diff(after), after)), &name.text, &name.file)
        };
        let leading = if most < changes.len() {
            changes.select_nth_unstable_by_key(most, rank).0
        } else {
            &mut changes
        };
        leading.sort_unstable_by_key(rank);
        changes
    }

    /// Whether the sides are two moments of one run, and not two runs.
    pub(crate) fn is_of_one_profile(&self) -> bool {
        self.before.about.id == self.after.about.id
    }

    /// What is compared, and how its total changed.
    pub(crate) fn title(&self) -> String {
        format!("{}: {}", self.caption, self.summary())
    }

    /// `1.0 MiB to 3.0 MiB (+2.0 MiB, +200.0%)`
    pub(crate) fn summary(&self) -> String {
        let (unit, before, after) = (self.after.unit(), self.before.total, self.after.total);
        let share = match before {
            0 => String::new(),
            _ => format!(
                ", {}{:.1}%",
                if after < before { '-' } else { '+' },
                percent(after.abs_diff(before), before)
            ),
        };
        format!(
            "{} to {} ({}{share})",
            unit.format(before),
            self.after.metric.describe(after),
            unit.format_change(before, after)
        )
    }

    /// How much of the change has no known callers, if that is a hundredth of it or more.
    pub(crate) fn threshold_note(&self) -> Option<String> {
        let ([before, after], unit) = (self.below_threshold, self.after.unit());
        let is_filtered =
            [&self.before, &self.after].iter().any(|side| side.total < side.unfiltered);
        let change = self.before.unfiltered.abs_diff(self.after.unfiltered);
        (before != after && before.abs_diff(after) >= change.div_ceil(100)).then(|| {
            format!(
                "{} of the {}change lies below the threshold ({} to {}), with any stacks that only crossed it",
                unit.format_change(before, after),
                if is_filtered { "unfiltered " } else { "" },
                unit.format(before),
                unit.format(after)
            )
        })
    }
}

/// As [`Diff::rows`], for any two sides that share a call tree.
pub(crate) fn rows_of_both(before: &Stacks, after: &Stacks) -> Vec<(StackId, [u64; 2])> {
    let [before, after] = [before, after].map(|side| side.tree.merge_by_name(&side.samples));
    let before = before.iter().map(|sample| (sample.stack, [sample.weight, 0]));
    let mut rows: Vec<_> =
        before.chain(after.iter().map(|sample| (sample.stack, [0, sample.weight]))).collect();
    rows.sort_by_key(|row| row.0);
    rows.dedup_by(|after, before| {
        let is_same = after.0 == before.0;
        if is_same {
            before.1[1] = after.1[1];
        }
        is_same
    });
    rows
}

/// A module that only one side could name would show as a change from its offsets to its names.
fn keep_common_names(trees: &mut [Tree; 2]) {
    if trees[0].about.id == trees[1].about.id {
        return;
    }
    let (codes, mut dropped) = (trees.each_ref().map(|tree| tree.code.clone()), BTreeSet::new());
    for (side, tree) in trees.iter_mut().enumerate() {
        let other = codes[1 - side].naming.as_ref();
        // The other has names of its own, and without the binaries' this one would have none.
        if other.is_none() && tree.about.frame_source == FrameSource::Addresses {
            continue;
        }
        if let Some(Cow::Owned(common)) =
            codes[side].naming.as_ref().map(|own| own.in_common(&tree.tables, other, &mut dropped))
        {
            if common.locations.iter().flatten().all(|named| is_runtime_object(named.module.name()))
            {
                // What was said of the names that are dropped no longer holds.
                let is_moot = |warning: &Warning| {
                    matches!(
                        warning.topic,
                        Topic::Detail { name: "unproven" | "newer" | "edited", .. }
                    )
                };
                tree.content.warnings.0.retain(|warning| !is_moot(warning));
            }
            tree.code = codes[side].with_naming(Some(common));
        }
    }
    // The runtime holds nothing that its names would explain.
    dropped.retain(|name| !is_runtime_object(name));
    if !dropped.is_empty() {
        let message = format!(
            "{} could be named on only one side, so neither side takes names from it",
            listed(&dropped)
        );
        trees[1].warn(Warning::caution("one side", message).advise(advice::BOTH_BUILDS));
    }
}

/// Whether under a tenth is left. A C++ run that dies at once still has its runtime's 71 KiB, so
/// where the total has halved, what the program itself holds is compared too.
fn has_vanished(before: &Stacks, after: &Stacks) -> bool {
    let own = |side: &Stacks| -> u64 {
        let holders = side.ranking().holders.iter();
        holders.filter(|holder| holder.owner == Owner::Program).map(|holder| holder.size).sum()
    };
    after.unfiltered < before.unfiltered / 10
        || (after.unfiltered < before.unfiltered / 2
            && after.filters.is_none()
            && own(after) < own(before) / 10)
}
