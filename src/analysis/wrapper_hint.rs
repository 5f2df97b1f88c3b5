//! Suggesting `--alloc-fn`.

use foldhash::HashMap;

use crate::{
    Stacks, Unit, Warning,
    message::advice,
    profile::Marker,
    symbol::{Owner, ShortName, Wrapping, wrapping_by_name},
    text::percent,
    transform::{NameId, Subtree},
};

impl Stacks {
    /// Suggests `--alloc-fn` when one function with many callers owns most of the memory.
    pub fn wrapper_hint(&self) -> Option<Warning> {
        let (top, weights) = *self.ranking().first()?;
        if weights.own <= self.total / 2 || !matches!(self.unit(), Unit::Bytes | Unit::Blocks) {
            return None;
        }
        let name = |id: NameId| self.tree.names.get(id).function();
        let is_wrapper =
            |id: NameId| wrapping_by_name(ShortName::new(name(id)).last()) != Wrapping::No;
        let mut wrappers = vec![top];
        let mut callers = self.callers(&wrappers);
        // Massif merges small callers into one line, which stands for several.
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
            "{} owns {:.0}% and has many callers",
            name(top),
            percent(weights.own, self.total),
        );
        Some(Warning::note("wrapper", message).advise(advice::charge_callers(&pattern.join("|"))))
    }

    /// Who calls these functions where the first ends a stack, heaviest first.
    fn callers(&self, wrappers: &[NameId]) -> Vec<(NameId, u64)> {
        let Subtree { stacks, totals } = self.tree.subtree(&self.samples);
        let mut callers: HashMap<NameId, u64> = HashMap::default();
        // Each stack's value is whether it has only these wrappers.
        stacks.scan(false, |is_wrapped, stack, site| {
            let name = self.tree.name_id(site);
            if self.tree.is_allocation_site(&stacks, stacks.callee(stack), site) {
                return name == wrappers[0] && self.tree.site(site).owner != Owner::Unknown;
            }
            if is_wrapped && !wrappers.contains(&name) {
                *callers.entry(name).or_default() += totals[stack.index()];
                return false;
            }
            is_wrapped
        });
        let mut callers: Vec<_> = callers.into_iter().collect();
        callers.sort_unstable_by_key(|&(id, weight)| {
            (std::cmp::Reverse(weight), &self.tree.names.get(id).text)
        });
        callers
    }
}
