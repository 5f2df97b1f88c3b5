//! Describing a holder: its lines, the calls that it makes there, and its callers.

use std::cmp::Reverse;

use crate::{
    Caller, Granularity, HeldLine, Holder, Stacks,
    attribute::{Holding, SiteId, Upkeep},
    profile::Sample,
    text::base_name,
    transform::CallTree,
};

/// A picture's key names and numbers so many holders.
pub(crate) const MOST_KEYED: usize = 3;
/// Only so many of a holder's heaviest stacks are searched for the runtime's upkeep.
const MOST_STACKS_FOR_UPKEEP: usize = 50;

impl Stacks {
    /// Every holder, largest first. Their sizes add up to the total. At the granularity of lines
    /// or addresses, each line of a function is a holder of its own.
    pub fn holders(&self) -> &[Holder] {
        self.memo.holders.get_or_init(|| self.largest_holders(usize::MAX).collect())
    }

    /// The first `most` of [`Self::holders`], without the cost of describing the rest.
    pub(crate) fn largest_holders(&self, most: usize) -> impl Iterator<Item = Holder> {
        (0..self.ranking().holders.len().min(most)).map(|rank| self.holder(rank))
    }

    /// The ranks of the holders that words and pictures name, in the order of their numbers there.
    /// A marker is no function, and a holder that is small beside both the total and the first is no news.
    pub(crate) fn leaders(&self) -> impl Iterator<Item = usize> {
        let holders = &self.ranking().holders;
        let least = self
            .known_holders()
            .next()
            .map_or(0, |first| (holders[first].size / 10).min(self.total / 100));
        self.known_holders().take_while(move |&rank| holders[rank].size >= least)
    }

    /// The ranks of all the holders that are no markers.
    pub(crate) fn known_holders(&self) -> impl Iterator<Item = usize> {
        (0..self.ranking().holders.len()).filter(|&rank| !self.is_marker(rank))
    }

    pub(crate) fn is_marker(&self, rank: usize) -> bool {
        self.tree.site(self.ranking().holders[rank].key.function).is_marker()
    }

    /// How many holders come after the first `most`, and what they hold, unless there are none.
    pub(crate) fn smaller_holders(&self, most: usize) -> Option<(usize, u64)> {
        let rest = self.ranking().holders.get(most..).filter(|rest| !rest.is_empty())?;
        Some((rest.len(), rest.iter().map(|holder| holder.size).sum()))
    }

    pub(crate) fn holder(&self, rank: usize) -> Holder {
        let (tree, ranked, holdings) =
            (&*self.tree, &self.ranking().holders[rank], self.ranking().holdings_of(rank));
        let line = |((file, line), size, holdings): Group<(&str, _)>| {
            let vias = heaviest_first(&holdings, |holding| {
                Some(holding.via.map(|via| short_call(via, tree)))
            });
            let (via, via_size, _) = vias.into_iter().next().unwrap_or_default();
            HeldLine {
                file: (!file.is_empty()).then(|| file.to_owned()),
                line,
                size,
                via,
                via_size,
            }
        };
        let by_line = heaviest_first(holdings, |holding| Some(tree.place(holding.line)));
        let lines: Vec<HeldLine> = by_line.into_iter().map(line).collect();
        let callers = heaviest_first(holdings, |holding| Some(tree.function(holding.caller?)));
        Holder {
            name: tree.function(ranked.key.function).to_owned(),
            file: lines[0].file.clone(),
            line: lines[0].line,
            size: ranked.size,
            via: lines[0].via.clone(),
            owner: ranked.owner,
            certain: ranked.doubt.is_none(),
            guess: self.guess(rank),
            rank,
            lines,
            callers: callers
                .into_iter()
                .map(|(name, size, _)| Caller { name: name.to_owned(), size })
                .collect(),
        }
    }

    /// What the runtime uses most of the holder's memory for, if that is known.
    pub(crate) fn upkeep(&self, rank: usize) -> Option<Upkeep> {
        let upkeep = |sample: &Sample| {
            let sites: Vec<SiteId> = self.tree.stacks.frames(sample.stack).collect();
            Upkeep::of(sites.iter().rev().map(|&site| self.tree.site(site)))
        };
        let heaviest = self.samples_of(rank).iter().take(MOST_STACKS_FOR_UPKEEP);
        let first = upkeep(heaviest.clone().next()?)?;
        let alike = heaviest.filter(|sample| upkeep(sample) == Some(first));
        let size: u64 = alike.map(|sample| sample.weight).sum();
        (size > self.ranking().holders[rank].size / 2).then_some(first)
    }

    /// Where the holder's heaviest line is in nameless code that was inlined from another file,
    /// the line of its own that calls that code.
    pub(crate) fn inlined_at(&self, holder: &Holder) -> Option<String> {
        let (heaviest, holdings) =
            ((holder.file.as_deref()?, holder.line), self.ranking().holdings_of(holder.rank));
        let (holding, _) =
            holdings.iter().find(|(holding, _)| self.tree.place(holding.line) == heaviest)?;
        let function = &self.tree.site(holding.function).frame;
        let line = function.line.filter(|_| &*function.file != heaviest.0)?;
        Some(format!("{}:{line}", base_name(&function.file)))
    }
}

/// `BTreeMap::insert`, or `tokio::spawn` for a function that is no method.
pub(crate) fn short_call(site: SiteId, tree: &CallTree) -> String {
    if tree.granularity == Granularity::Module || tree.no_demangle {
        return tree.function(site).to_owned();
    }
    let short = &tree.site(site).symbol.short;
    match short.function_parts().as_slice() {
        [first, .., module, name]
            if !short.has_parameters
                && module.len() > 1
                && module.starts_with(char::is_lowercase) =>
        {
            format!("{first}::{name}")
        }
        parts => parts[parts.len().saturating_sub(2)..].join("::"),
    }
}

type Group<K> = (K, u64, Vec<(Holding, u64)>);

/// The holdings that have a key, grouped by it, with each group's weight.
fn heaviest_first<K: Ord>(
    holdings: &[(Holding, u64)],
    key: impl Fn(Holding) -> Option<K>,
) -> Vec<Group<K>> {
    let mut keyed: Vec<_> =
        holdings.iter().filter_map(|&held| Some((key(held.0)?, held))).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    let mut groups: Vec<Group<K>> = vec![];
    for (key, held @ (_, weight)) in keyed {
        match groups.last_mut().filter(|group| group.0 == key) {
            Some((_, sum, members)) => {
                *sum += weight;
                members.push(held);
            }
            None => groups.push((key, weight, vec![held])),
        }
    }
    groups.sort_by_key(|&(_, weight, _)| Reverse(weight));
    groups
}
