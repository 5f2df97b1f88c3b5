//! Weights by function.

use foldhash::HashMap;

use super::{FrameId, Stacks};
use crate::{
    Unit, Warning,
    profile::Marker,
    symbol::{Owner, ShortName, is_allocator_wrapper},
    unit::percent,
};

/// A function's share of some [`Stacks`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Function {
    /// Its name.
    pub name: String,
    /// Its source file, if that is known.
    pub file: Option<String>,
    /// The weight of the stacks that end in it.
    pub own: u64,
    /// The weight of the stacks that pass through it, each counted once.
    pub total: u64,
}

/// A frame's own and total weight.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weights {
    pub own: u64,
    pub total: u64,
}

impl Stacks {
    /// Every function, by falling own weight.
    pub fn top(&self) -> Vec<Function> {
        self.ranking().into_iter().map(|(id, weights)| self.function(id, weights)).collect()
    }

    /// Suggests `--alloc-fn` when one function with many callers owns most of the memory.
    pub fn wrapper_hint(&self) -> Option<Warning> {
        let (top, weights) = *self.ranking().first()?;
        if weights.own <= self.total / 2 || !matches!(self.unit(), Unit::Bytes | Unit::Blocks) {
            return None;
        }
        let name =
            |id: FrameId| &self.frames.frame(id).name[..self.frames.frame(id).function_length];
        let is_wrapper = |id: FrameId| is_allocator_wrapper(ShortName::new(name(id)).last());
        let mut wrappers = vec![top];
        let mut callers = self.callers(&wrappers);
        // Massif folds small callers into one line, which stands for several.
        let count: usize = callers
            .iter()
            .map(|&(id, _)| 1 + usize::from(name(id) == Marker::BelowThreshold.name()))
            .sum();
        if count < if is_wrapper(top) { 2 } else { 3 } {
            return None;
        }
        while let Some(&(next, _)) =
            callers.first().filter(|(id, _)| is_wrapper(*id) && wrappers.len() < 5)
        {
            wrappers.push(next);
            callers = self.callers(&wrappers);
        }
        let pattern: Vec<String> =
            wrappers.iter().map(|&id| regex::escape(name(id)).replace('\'', r"\x27")).collect();
        let message = format!(
            "{} owns {:.0}% and has many callers; to charge them instead, pass --alloc-fn '^({})$'",
            name(top),
            percent(weights.own, self.total),
            pattern.join("|")
        );
        Some(Warning::note("wrapper", message))
    }

    /// Who calls these functions where they end a stack, heaviest first.
    fn callers(&self, wrappers: &[FrameId]) -> Vec<(FrameId, u64)> {
        let mut callers: HashMap<FrameId, u64> = HashMap::default();
        for sample in &self.samples {
            let mut frames = self.innermost_first(sample.stack).peekable();
            if frames
                .peek()
                .is_some_and(|&(id, owner)| id == wrappers[0] && owner != Owner::Unknown)
                && let Some((caller, _)) = frames.find(|(id, _)| !wrappers.contains(id))
            {
                *callers.entry(caller).or_default() += sample.weight;
            }
        }
        let mut callers: Vec<_> = callers.into_iter().collect();
        callers.sort_unstable_by_key(|&(id, weight)| {
            (std::cmp::Reverse(weight), &self.frames.frame(id).name)
        });
        callers
    }

    pub(crate) fn function(&self, id: FrameId, Weights { own, total }: Weights) -> Function {
        let frame = self.frames.frame(id);
        Function {
            name: frame.name.clone(),
            file: (!frame.file.is_empty()).then(|| frame.file.to_string()),
            own,
            total,
        }
    }

    pub(crate) fn weights(&self) -> HashMap<FrameId, Weights> {
        // With the last sample that each frame was counted for, so that recursion counts once.
        let mut weights: HashMap<FrameId, (Weights, usize)> = HashMap::default();
        for (index, sample) in self.samples.iter().enumerate() {
            for (depth, (id, _)) in self.innermost_first(sample.stack).enumerate() {
                let (weights, counted) =
                    weights.entry(id).or_insert((Weights::default(), usize::MAX));
                weights.own += if depth == 0 { sample.weight } else { 0 };
                weights.total +=
                    if std::mem::replace(counted, index) == index { 0 } else { sample.weight };
            }
        }
        weights.into_iter().map(|(id, (weights, _))| (id, weights)).collect()
    }

    pub(crate) fn ranking(&self) -> Vec<(FrameId, Weights)> {
        let mut ranking: Vec<_> = self.weights().into_iter().collect();
        ranking.sort_unstable_by_key(|&(id, weights)| {
            let frame = self.frames.frame(id);
            (std::cmp::Reverse((weights.own, weights.total)), &frame.name, &frame.file, id)
        });
        ranking
    }
}
