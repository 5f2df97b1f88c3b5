//! Named stacks with their weights: what every writer takes.

use std::sync::Arc;

use crate::{
    Error, Metric, Result, Snapshot, Unit, Warning,
    interner::Interner,
    profile::{About, Finding, Role, Sample, Series, SiteKind, StackId},
    symbol::Owner,
    unit::percent,
    warning::Warnings,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FrameId(pub u32);

#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub name: String,
    /// How much of the name is the function's; the rest is its line or address.
    pub function_length: usize,
    pub kind: SiteKind,
    /// Of the earliest call site that it stands for.
    pub file: Box<str>,
    pub line: Option<u32>,
    /// Whether only its file tells it from another frame.
    pub has_namesakes: bool,
}

impl Frame {
    pub fn named(name: String, kind: SiteKind) -> Self {
        Self {
            function_length: name.len(),
            name,
            kind,
            file: "".into(),
            line: None,
            has_namesakes: false,
        }
    }

    /// The name, with the file where the name alone says too little.
    pub fn distinct_name(&self) -> String {
        let is_vague = self.has_namesakes || self.name == "UnknownInlinedFun";
        match is_vague && !self.file.is_empty() && self.function_length == self.name.len() {
            true => format!("{} ({})", self.name, self.file),
            false => self.name.clone(),
        }
    }
}

/// The frames and stacks of several [`Stacks`], each stored once. A stack starts at its root.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frames {
    keys: Interner<u8>,
    list: Vec<Frame>,
    stacks: Interner<FrameId>,
    /// Beside the stacks' frames, one for one.
    owners: Vec<Owner>,
}

impl Frames {
    pub fn intern(&mut self, frame: Frame, distinction: &str) -> FrameId {
        let (id, is_new) = self.keys.intern([&frame.name, "\n", distinction].concat().as_bytes());
        if is_new {
            self.list.push(frame);
        } else {
            let known = &mut self.list[id as usize];
            let rank = |frame: &Frame| {
                (
                    frame.file.is_empty(),
                    frame.file.ends_with(".h"),
                    frame.line.is_none(),
                    frame.line,
                )
            };
            if (rank(&frame), &frame.file) < (rank(known), &known.file) {
                *known = frame;
            }
        }
        FrameId(id)
    }

    pub fn intern_stack(&mut self, frames: &[FrameId], owners: &[Owner]) -> StackId {
        let (id, is_new) = self.stacks.intern(frames);
        if is_new {
            self.owners.extend(owners);
        } else {
            let known = &mut self.owners[self.stacks.range(id)];
            known.iter_mut().zip(owners).for_each(|(known, &owner)| *known = owner.min(*known));
        }
        StackId(id)
    }

    pub fn frame(&self, id: FrameId) -> &Frame {
        &self.list[id.0 as usize]
    }

    pub fn list(&self) -> &[Frame] {
        &self.list
    }

    pub fn stack(&self, id: StackId) -> &[FrameId] {
        self.stacks.get(id.0)
    }

    pub fn owners(&self, id: StackId) -> &[Owner] {
        &self.owners[self.stacks.range(id.0)]
    }

    /// Each frame's place in the order of names, which unlike its id does not depend on how the
    /// input was read.
    pub fn ranks(&self) -> Vec<u32> {
        let mut order: Vec<usize> = (0..self.list.len()).collect();
        order.sort_unstable_by_key(|&index| self.keys.get(index as u32));
        let mut ranks = vec![0; order.len()];
        order.into_iter().zip(0..).for_each(|(index, rank)| ranks[index] = rank);
        ranks
    }
}

/// One snapshot's call stacks, named and merged, ready to be drawn or written.
#[derive(Clone, Debug)]
pub struct Stacks {
    pub(crate) frames: Arc<Frames>,
    pub(crate) samples: Vec<Sample>,
    pub(crate) total: u64,
    pub(crate) unfiltered: u64,
    pub(crate) metric: Metric,
    pub(crate) caption: String,
    pub(crate) about: Arc<About>,
    pub(crate) snapshot: Snapshot,
    pub(crate) role: Role,
    pub(crate) reversed: bool,
    /// The filters in use, as they were typed.
    pub(crate) filters: Option<String>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) warnings: Warnings,
}

impl Stacks {
    /// The sum of the weights.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// What the weights count.
    pub fn unit(&self) -> Unit {
        self.metric.unit
    }

    /// The snapshot that the stacks come from.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The tree's warnings, and any from the transform.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings.0
    }

    /// Each stack's names, from the root, and its own weight. The order is unspecified.
    pub fn iter(&self) -> impl Iterator<Item = (Vec<&str>, u64)> {
        self.samples.iter().map(|sample| {
            let frames = self.frames.stack(sample.stack).iter();
            (frames.map(|&id| self.frames.frame(id).name.as_str()).collect(), sample.weight)
        })
    }

    /// Puts several processes in one set of stacks, each under a root frame of its own.
    pub fn side_by_side(processes: &[Stacks]) -> Result<Stacks> {
        let first =
            processes.first().ok_or_else(|| Error::no_data("there are no stacks to combine"))?;
        let mut combined =
            Stacks { samples: vec![], total: 0, unfiltered: 0, findings: vec![], ..first.clone() };
        let mut frames = Frames::default();
        for (index, process) in processes.iter().enumerate() {
            first.check_comparable(process)?;
            if index > 0 && processes[index - 1].about.id == process.about.id {
                return Err(Error::invalid_option(
                    "several files share a picture only with one snapshot of each",
                ));
            }
            combined.unfiltered =
                combined.unfiltered.checked_add(process.unfiltered).ok_or_else(Error::overflow)?;
            combined.total += process.total;
            let root = frames
                .intern(Frame::named(process.process_name(), SiteKind::Group), &index.to_string());
            let mut ids: Vec<Option<FrameId>> = vec![None; process.frames.list.len()];
            for sample in &process.samples {
                let stack = process.frames.stack(sample.stack).iter().map(|&id| {
                    *ids[id.0 as usize].get_or_insert_with(|| {
                        let frame = process.frames.frame(id);
                        frames.intern(
                            frame.clone(),
                            if frame.has_namesakes { &frame.file } else { "" },
                        )
                    })
                });
                let stack: Vec<FrameId> = [root].into_iter().chain(stack).collect();
                let owners = [&[Owner::Group], process.frames.owners(sample.stack)].concat();
                combined.samples.push(Sample {
                    stack: frames.intern_stack(&stack, &owners),
                    weight: sample.weight,
                });
            }
            process.warnings.0.iter().for_each(|warning| combined.warnings.push(warning.clone()));
            for finding in process.findings.iter().filter(|finding| finding.caveat().is_some()) {
                let (process, finding) = (process.process_name(), Box::new(finding.clone()));
                combined.findings.push(Finding::InProcess { process, finding });
            }
        }
        crate::profile::merge_samples(&mut combined.samples);
        combined.frames = Arc::new(frames);
        let (count, has_moments) = (processes.len(), first.about.series == Series::Moments);
        combined.caption = match processes.iter().all(|process| process.role == Role::Peak) {
            true if has_moments => format!("{count} processes, each at its own peak"),
            _ => format!("{count} profiles"),
        };
        if combined.findings.len() > 4 {
            let more = combined.findings.len() - 3;
            combined.findings.splice(3.., [Finding::More(more)]);
        }
        if has_moments {
            combined.findings.insert(0, Finding::DifferentMoments);
        }
        Ok(combined)
    }

    pub(crate) fn check_comparable(&self, other: &Stacks) -> Result<()> {
        if self.unit() == other.unit() {
            return Ok(());
        }
        let (ours, theirs) = (self.unit(), other.unit());
        Err(Error::no_data(format!(
            "one input counts {ours} and another {theirs}; choose with --metric or --unit"
        )))
    }

    /// The program and its file.
    pub(crate) fn process_name(&self) -> String {
        match (self.about.program(), self.about.name.as_str()) {
            (Some(program), name) if !name.is_empty() => format!("{program} ({name})"),
            _ => self.about.subject(),
        }
    }

    /// What the stacks are of, and how much they weigh before any filter.
    pub(crate) fn title(&self) -> String {
        format!("{}: {}", self.caption, self.metric.describe(self.unfiltered))
    }

    /// What share the filters leave, if any are in use.
    pub(crate) fn filter_note(&self) -> Option<String> {
        let (shown, share) = (self.unit().format(self.total), percent(self.total, self.unfiltered));
        self.filters
            .as_ref()
            .map(|filters| format!("Filtered to {shown}, {share:.2}% of the whole, by {filters}"))
    }

    /// What a picture of the stacks has to say under its title.
    pub(crate) fn subtitles(&self) -> Vec<String> {
        self.filter_note()
            .into_iter()
            .chain(self.findings.iter().filter_map(Finding::caveat))
            .collect()
    }

    /// A stack's frames with their owners, from the allocation site outwards.
    pub(crate) fn innermost_first(
        &self,
        stack: StackId,
    ) -> impl Iterator<Item = (FrameId, Owner)> + Clone {
        let (frames, owners) = (self.frames.stack(stack), self.frames.owners(stack));
        // A process's root frame comes first in either direction.
        let roots = usize::from(frames.len() > 1 && owners[0] == Owner::Group);
        let reversed = self.reversed;
        (0..frames.len())
            .map(move |step| match reversed {
                true => (step + roots) % frames.len(),
                false => frames.len() - 1 - step,
            })
            .map(|at| (frames[at], owners[at]))
    }
}
