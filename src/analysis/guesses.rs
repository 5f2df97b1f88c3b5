//! Which holders rest on a guess, and how to settle it.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::{
    Stacks,
    attribute::{Assumed, Doubt, Guess, Holding, Owner, Ranking, Site, SiteId, function_pattern},
    transform::CallTree,
};

/// The heaviest doubt about one holder, if most of what it holds is in doubt.
pub(super) fn main_doubt(holdings: impl Iterator<Item = (Holding, u64)> + Clone) -> Option<Doubt> {
    let doubted = holdings.clone().filter_map(|(holding, weight)| Some((holding.doubt?, weight)));
    let weight: u64 = doubted.clone().map(|(_, weight)| weight).sum();
    let (doubt, _) = doubted.min_by_key(|&(_, weight)| Reverse(weight))?;
    (weight > holdings.map(|(_, weight)| weight).sum::<u64>() / 2).then_some(doubt)
}

/// An arena that is passed over by a guess may be larger than any one of its callers. The first
/// holder is then first only by that guess.
pub(super) fn doubt_first_place(tree: &CallTree, ranking: &mut Ranking) {
    let mut passed = BTreeMap::<&str, (Doubt, u64)>::new();
    for &(holding, weight) in &ranking.holdings {
        if let Some(doubt @ Doubt { assumed: Assumed::Library | Assumed::Wrapper, .. }) =
            holding.doubt
        {
            passed.entry(tree.function(doubt.other)).or_insert((doubt, 0)).1 += weight;
        }
    }
    let first = ranking.holders.iter_mut().find(|holder| holder.owner != Owner::Unknown);
    if let Some((first, (doubt, weight))) =
        first.zip(passed.into_values().max_by_key(|&(_, weight)| weight))
        && weight > first.size
    {
        first.doubt.get_or_insert(doubt);
    }
}

impl Stacks {
    pub(crate) fn guess(&self, rank: usize) -> Option<Guess> {
        let tree = &*self.tree;
        let Doubt { assumed, frame, other } = self.ranking().holders[rank].doubt?;
        let function = || {
            (tree.function(frame).to_owned(), function_pattern(tree.site(frame).symbol.function()))
        };
        let (subject, pattern) = match assumed {
            Assumed::Library => self.guessed_units(rank).or_else(|| tree.site(frame).unit())?,
            Assumed::Own => self.guessed_units(rank).unwrap_or_else(function),
            _ => function(),
        };
        let other = (tree.function(other).to_owned(), tree.short_place(other));
        Some(Guess { assumed, subject, pattern, other: assumed.option().and(Some(other)) })
    }

    /// The first of the units whose owner was guessed between the two answers, and a pattern for them all.
    fn guessed_units(&self, rank: usize) -> Option<(String, String)> {
        let (tree, doubt) = (&*self.tree, self.ranking().holders[rank].doubt?);
        let sample = self
            .samples_of(rank)
            .iter()
            .find(|sample| tree.holdings().of(sample.stack).doubt == Some(doubt))?;
        let between: Vec<SiteId> = if doubt.assumed == Assumed::Own {
            tree.trails()
                .own_frames(sample.stack)
                .into_iter()
                .take_while(|&site| site != doubt.other)
                .collect()
        } else {
            let called: Vec<SiteId> =
                tree.stacks.frames(tree.trails().held(sample.stack)).skip(1).collect();
            let passed = called.into_iter().rev().skip_while(|&site| site != doubt.frame);
            passed.filter(|&site| tree.site(site).owner() == Owner::Library).collect()
        };
        let (mut subject, mut patterns) = (None, vec![]);
        for (name, pattern) in between
            .into_iter()
            .map(|site| tree.site(site))
            .filter(|site| site.owner.is_guess())
            .filter_map(Site::unit)
        {
            subject.get_or_insert(name);
            if !patterns.contains(&pattern) {
                patterns.push(pattern);
            }
        }
        Some((subject?, patterns.join("|")))
    }
}
