//! Holding a profile, or the change between two, against the limits that CI sets.

use super::holder_growth::HolderGrowth;
use crate::{Diff, Holder, Stacks, Unit, Warning, message::Topic};

/// How much growth is allowed. With both a share and an amount, only growth past both is too much.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Allowance {
    /// In percent of the earlier size.
    pub percent: Option<f64>,
    /// In the profile's unit.
    pub amount: Option<u64>,
}

impl Allowance {
    fn is_exceeded(self, before: u64, after: u64) -> bool {
        let growth = after.saturating_sub(before);
        self.percent.is_none_or(|share| growth as f64 * 100.0 > before as f64 * share)
            && growth > self.amount.unwrap_or(0)
    }
}

/// Whether a profile keeps within its limits, and what stands in the way of knowing.
///
/// ```
/// # use heapflame::{Gate, Profile, ReadOptions, Selection, Transform};
/// let mut profile = Profile::from_reader(&b"main;load 4096\n"[..], &ReadOptions::default())?;
/// let stacks = Transform::default().apply(&profile.tree(&Selection::peak())?)?;
/// assert!(Gate::default().budget(&stacks, 5000).passes());
/// assert!(!Gate::default().budget(&stacks, 4000).passes());
/// # Ok::<(), heapflame::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Gate {
    pub(crate) checks: Vec<Check>,
    /// What the profiles lack, and so what a pass does not cover.
    pub(crate) doubts: Vec<Warning>,
}

/// One limit, and what was found.
#[derive(Clone, Debug)]
pub(crate) struct Check {
    pub allowance: Allowance,
    pub unit: Unit,
    pub finding: Finding,
}

#[derive(Clone, Debug)]
pub(crate) enum Finding {
    Budget {
        total: u64,
    },
    Total {
        before: u64,
        after: u64,
    },
    /// The holders that grew too much, and those that pass only because they count as renamed.
    Holders {
        grown: Vec<Grown>,
        renamed: Vec<Grown>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Grown {
    pub holder: Holder,
    /// This includes the bytes that it took over by a renaming.
    pub before: u64,
    pub after: u64,
    /// The first holder that it took bytes over from.
    pub formerly: Option<String>,
}

impl Check {
    pub fn passes(&self) -> bool {
        match self.finding {
            Finding::Budget { total } => !self.allowance.is_exceeded(0, total),
            Finding::Total { before, after } => !self.allowance.is_exceeded(before, after),
            Finding::Holders { ref grown, .. } => grown.is_empty(),
        }
    }
}

impl Gate {
    /// Adds a limit on the total, which needs no baseline.
    #[must_use]
    pub fn budget(self, stacks: &Stacks, most: u64) -> Self {
        let allowance = Allowance { percent: None, amount: Some(most) };
        self.with(&[stacks], allowance, Finding::Budget { total: stacks.total })
    }

    /// Adds a limit on the total's growth.
    #[must_use]
    pub fn total_growth(self, diff: &Diff, allowance: Allowance) -> Self {
        let finding = Finding::Total { before: diff.before.total, after: diff.after.total };
        self.with(&[&diff.before, &diff.after], allowance, finding)
    }

    /// Adds a limit on each holder's growth. Bytes that keep their place in the tree under another
    /// name, as after a renaming or inlining, are not growth.
    #[must_use]
    pub fn holder_growth(self, diff: &Diff, allowance: Allowance) -> Self {
        let (mut grown, mut renamed) = (vec![], vec![]);
        for HolderGrowth { row, taken_over, formerly } in diff.holder_growth() {
            if allowance.is_exceeded(row.before, row.after) {
                let (before, after) = (row.before + taken_over, row.after);
                let list =
                    if allowance.is_exceeded(before, after) { &mut grown } else { &mut renamed };
                list.push(Grown { holder: diff.describe(&row).holder, before, after, formerly });
            }
        }
        grown.sort_by_key(|grown| std::cmp::Reverse(grown.after - grown.before));
        self.with(&[&diff.before, &diff.after], allowance, Finding::Holders { grown, renamed })
    }

    /// Adds something that the verdict does not cover, such as a file that could not be read.
    #[must_use]
    pub fn without(mut self, lack: &str) -> Self {
        self.doubts.push(Warning::damage("left out", lack));
        self
    }

    /// Whether every limit is kept.
    pub fn passes(&self) -> bool {
        self.checks.iter().all(Check::passes)
    }

    /// Whether the profiles are known to lack something that could change the verdict.
    pub fn is_in_doubt(&self) -> bool {
        !self.doubts.is_empty()
    }

    fn with(mut self, sides: &[&Stacks], allowance: Allowance, finding: Finding) -> Self {
        let is_by_holder = matches!(finding, Finding::Holders { .. });
        for (index, stacks) in sides.iter().enumerate() {
            let side = (sides.len() > 1).then(|| ["before", "after"][index].to_owned());
            // Bytes without a stack are in the total, unless a filter has dropped them.
            let needs_stacks = is_by_holder || stacks.filters.is_some();
            for doubt in stacks
                .lacks()
                .into_iter()
                .filter(|doubt| needs_stacks || !doubt.topic.is_of_stacks())
            {
                let doubt = Warning { process: doubt.process.clone().or(side.clone()), ..doubt };
                if !self.doubts.contains(&doubt) {
                    self.doubts.push(doubt);
                }
            }
        }
        self.checks.push(Check { allowance, unit: sides[0].unit(), finding });
        self
    }
}

impl Stacks {
    /// What says that the profile is not the whole of what it was meant to show.
    fn lacks(&self) -> Vec<Warning> {
        let of_tree = self.warnings().iter().filter(|warning| warning.is_damage());
        let mut lacks: Vec<Warning> = self.about.damage.0.iter().chain(of_tree).cloned().collect();
        let is_told =
            |caveat: &Warning| caveat.topic == Topic::Incomplete && self.about.is_damaged();
        let caveats = self
            .caveats
            .iter()
            .filter(|caveat| caveat.topic.leaves_bytes_out() && !is_told(caveat));
        lacks.extend(caveats.cloned().chain(self.launcher()));
        let signal = self.about.recorded.as_ref().and_then(|recorded| recorded.signal);
        lacks.extend(signal.and_then(Topic::crash).map(Warning::from));
        lacks
    }
}
