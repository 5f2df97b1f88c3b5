//! Weights by function.

use crate::{
    Stacks, Warning,
    attribute::{Holding, Owner},
    message::advice,
    profile::StackId,
    text::rough_share,
    transform::{NameId, Subtree},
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
        self.functions_by_own()
            .into_iter()
            .map(|(id, weights)| self.function(id, weights))
            .collect()
    }

    /// Names the largest holder, unless the first of [`Self::top`] is a holder itself.
    pub fn holder_hint(&self) -> Option<Warning> {
        let (first, _) = self.functions().min_by_key(|&(id, weights)| self.rank(id, weights))?;
        let is_first = |(holding, _): &(Holding, u64)| self.tree.name_id(holding.line) == first;
        if !self.unit().may_be_memory() || self.ranking().holdings.iter().any(is_first) {
            return None;
        }
        let largest =
            self.largest_holders(usize::MAX).find(|holder| holder.owner != Owner::Unknown)?;
        let (size, share) =
            (self.unit().format(largest.size), rough_share(largest.size, self.total));
        let message = format!(
            "the first row allocates for others, and {} {} {size}, {share}",
            largest.title(),
            self.metric.verb()
        );
        Some(Warning::note("holder", message).advise(advice::SEE_HOLDERS))
    }

    /// Suggests `--alloc-fn` when an allocator wrapper owns most of the memory.
    pub fn wrapper_hint(&self) -> Option<Warning> {
        const MOST_WRAPPERS: usize = 8;
        let (first, Weights { own, .. }) = *self.functions_by_own().first()?;
        let Subtree { stacks, .. } = self.tree.subtree(&self.samples);
        let mut wrappers = vec![];
        // Each stack's value is whether it has only that first function and the wrappers that call it.
        stacks.scan(false, |is_wrapped, stack, site| {
            let is_innermost = self.tree.is_allocation_site(&stacks, stacks.callee(stack), site);
            let follows = if is_innermost { self.tree.name_id(site) == first } else { is_wrapped };
            let is_wrapper = follows && self.tree.site(site).is_wrapper();
            let name = self.tree.name(site).function();
            if is_wrapper && wrappers.len() < MOST_WRAPPERS && !wrappers.contains(&name) {
                wrappers.push(name);
            }
            is_wrapper
        });
        if wrappers.is_empty() || own <= self.total / 2 || !self.unit().may_be_memory() {
            return None;
        }
        let pattern: Vec<String> =
            wrappers.iter().map(|name| regex::escape(name).replace('\'', r"\x27")).collect();
        let (name, share) = (self.tree.names.get(first).function(), rough_share(own, self.total));
        let note =
            Warning::note("wrapper", format!("{name} owns {share}, and allocates for others"));
        Some(note.advise(advice::charge_callers(&pattern.join("|"))))
    }

    pub(crate) fn function(&self, id: NameId, Weights { own, total }: Weights) -> Function {
        let name = self.tree.names.get(id);
        let file = (!name.file.is_empty()).then(|| name.file.to_string());
        Function { name: name.text.clone(), file, own, total }
    }

    /// For each name of the call tree. One that these stacks lack has none.
    pub(crate) fn weights(&self) -> Vec<Weights> {
        let Subtree { stacks, totals } = self.tree.subtree(&self.samples);
        let sizes = stacks.totals(vec![1; stacks.len()]);
        // With the first stack after those that the total has counted, so that recursion counts once.
        let mut weights = vec![(Weights::default(), StackId::EMPTY); self.tree.names.list().len()];
        for (stack, callee, site) in stacks.iter() {
            let (weights, uncounted) = &mut weights[self.tree.name_id(site).0 as usize];
            if self.tree.is_allocation_site(&stacks, callee, site) {
                weights.own += totals[stack.index()];
            }
            if stack >= *uncounted {
                weights.total += totals[stack.index()];
                *uncounted = stack.plus(sizes[stack.index()]);
            }
        }
        weights.into_iter().map(|(weights, _)| weights).collect()
    }

    fn functions(&self) -> impl Iterator<Item = (NameId, Weights)> {
        (0..).map(NameId).zip(self.weights()).filter(|(_, weights)| weights.total > 0)
    }

    pub(crate) fn functions_by_own(&self) -> Vec<(NameId, Weights)> {
        let mut ranking: Vec<_> = self.functions().collect();
        ranking.sort_unstable_by_key(|&(id, weights)| self.rank(id, weights));
        ranking
    }

    fn rank(&self, id: NameId, weights: Weights) -> impl Ord {
        let name = self.tree.names.get(id);
        (std::cmp::Reverse((weights.own, weights.total)), &name.text, &name.file, id)
    }
}
