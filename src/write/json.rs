//! The JSON form of each table. `docs/outputs.md` lists these fields, which are promises.

use serde::Serialize;

use super::{
    gate::Verdict,
    verdicts::{JudgedFrame, JudgedStack},
};
use crate::{
    Explanation, Function, Gate, Holder, Profile, Stacks,
    analysis::{Step, Trend},
    message::advice,
    profile::Time,
};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(untagged)]
pub(super) enum Json {
    #[default]
    Nothing,
    List(List),
    Top {
        total: u64,
        unit: String,
        rows: Vec<Function>,
    },
    TopHolders {
        total: u64,
        unit: String,
        rows: Vec<HolderRow>,
    },
    Why {
        total: u64,
        unit: String,
        holders: Vec<HolderRow>,
    },
    Changes {
        #[serde(flatten)]
        total: Change,
        unit: String,
        below_threshold: Change,
        rows: Vec<ChangeRow>,
        holders: Vec<HolderChangeRow>,
    },
}

impl Json {
    pub fn text(&self, gate: Option<&Gate>) -> String {
        #[derive(Serialize)]
        struct Judged<'a> {
            verdict: Verdict,
            #[serde(flatten)]
            rest: &'a Json,
        }
        let text = match gate {
            Some(gate) => {
                serde_json::to_string_pretty(&Judged { verdict: Verdict::of(gate), rest: self })
            }
            None => serde_json::to_string_pretty(self),
        };
        text.expect("numbers and strings always serialise") + "\n"
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct HolderRow {
    #[serde(flatten)]
    holder: Holder,
    guess: Option<GuessRow>,
    path: Vec<StepRow>,
    #[serde(flatten)]
    in_run: Option<InRun>,
}

/// What only `why` knows, since it reads other trees too.
#[derive(Clone, Debug, Serialize)]
struct InRun {
    trend: Option<Trend>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocks: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    direct: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stack: Option<Vec<JudgedFrame>>,
}

#[derive(Clone, Debug, Serialize)]
struct StepRow {
    name: String,
    file: Option<String>,
    line: Option<u32>,
    size: u64,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct GuessRow {
    other: Option<String>,
    flag: Option<String>,
    pattern: Option<String>,
}

impl GuessRow {
    pub fn of(holder: &Holder) -> Option<Self> {
        let guess = holder.guess.as_ref()?;
        let flag = guess.assumed.option().map(advice::flag);
        let pattern = flag.as_ref().map(|_| guess.pattern.clone());
        Some(Self { other: guess.other.clone().map(|(name, _)| name), flag, pattern })
    }
}

impl HolderRow {
    pub fn new(holder: Holder, stacks: &Stacks) -> Self {
        let step = |Step { function, line, size }| {
            let (name, (file, line)) = (stacks.tree.function(function), stacks.tree.place(line));
            StepRow {
                name: name.to_owned(),
                file: (!file.is_empty()).then(|| file.to_owned()),
                line,
                size,
            }
        };
        let path = stacks.path(holder.rank).into_iter().map(step).collect();
        Self { guess: GuessRow::of(&holder), holder, path, in_run: None }
    }

    pub fn explained(holder: Holder, explanation: &Explanation) -> Self {
        let stack = || JudgedStack::heaviest(&explanation.stacks, holder.rank).frames;
        let in_run = Some(InRun {
            trend: explanation.trend(&holder),
            blocks: explanation.blocks(&holder),
            direct: explanation.stacks.direct_and_indirect(holder.rank).map(|(direct, _)| direct),
            stack: explanation.shows_verdicts.then(stack),
        });
        Self { in_run, ..Self::new(holder, &explanation.stacks) }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct HolderChangeRow {
    pub name: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub via: Option<String>,
    pub certain: bool,
    pub guess: Option<GuessRow>,
    #[serde(flatten)]
    pub size: Change,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Change {
    before: u64,
    after: u64,
    change: i128,
}

impl From<[u64; 2]> for Change {
    fn from([before, after]: [u64; 2]) -> Self {
        Self { before, after, change: i128::from(after) - i128::from(before) }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct ChangeRow {
    pub name: String,
    pub file: Option<String>,
    #[serde(flatten)]
    pub own: Change,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct List {
    command: Option<String>,
    format: String,
    marked_peak: Option<u64>,
    metric: String,
    metrics: Vec<MetricRow>,
    peak: Option<u64>,
    time_unit: &'static str,
    unit: String,
    snapshots: Vec<SnapshotRow>,
}

#[derive(Clone, Debug, Serialize)]
struct MetricRow {
    name: String,
    total: u64,
    unit: String,
}

#[derive(Clone, Debug, Serialize)]
struct SnapshotRow {
    number: u64,
    time: Time,
    heap: u64,
    overhead: u64,
    stacks: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    resident: Option<std::num::NonZeroU64>,
    has_tree: bool,
}

impl List {
    pub fn of(profile: &Profile) -> Self {
        let metrics = profile.metrics().iter().map(|metric| MetricRow {
            name: metric.name.clone(),
            total: metric.total,
            unit: metric.unit.to_string(),
        });
        let snapshots = profile.snapshots().iter().map(|snapshot| SnapshotRow {
            number: snapshot.number,
            time: snapshot.time,
            heap: snapshot.heap,
            overhead: snapshot.overhead,
            stacks: snapshot.stacks,
            resident: snapshot.resident.try_into().ok(),
            has_tree: snapshot.has_tree(),
        });
        let marked = profile.snapshots().iter().rfind(|snapshot| snapshot.marked_peak);
        Self {
            command: profile.command().map(str::to_owned),
            format: profile.format().to_string(),
            marked_peak: marked.map(|peak| peak.number),
            metric: profile.metric().name.clone(),
            metrics: metrics.collect(),
            peak: profile.peak().map(|peak| peak.number),
            time_unit: profile.about.time_unit.code(),
            unit: profile.metric().unit.to_string(),
            snapshots: snapshots.collect(),
        }
    }
}
