//! Adding up one snapshot's stacks by holder. This is the one definition of "the same holder".
//!
//! A holder is a function's name without its arguments, so a template's instances are one. A bare
//! name may stand for several functions, which stay apart:
//!
//! ```text
//! init (net.c:10)     init (db.c:31)      two static functions, told apart by their files
//! grow (db.cpp:6)     grow (db.cpp:40)    two inlined methods, told apart by their lines
//! ```

use std::{cmp::Reverse, collections::BTreeMap};

use super::guesses::{doubt_first_place, main_doubt};
use crate::{
    Granularity, Stacks,
    attribute::{
        HolderKey, Holding, Namesakes, Owner, Ranked, Ranking, SiteId, is_source_file, place,
    },
    symbol::is_go_file,
    text::base_name,
    transform::CallTree,
};

/// A holder's key, spelt out so that it can be compared. Holders of equal size come in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Identity<'a> {
    pub name: &'a str,
    /// Empty unless the function's own file is known and could tell it from another.
    pub file: &'a str,
    pub span: Option<(u32, u32)>,
    /// The file and line at which it holds, where each line is a holder of its own.
    pub place: Option<(&'a str, Option<u32>)>,
    pub namesakes: Namesakes,
}

impl CallTree {
    pub(super) fn identity(&self, key: HolderKey) -> Identity<'_> {
        Identity {
            name: self.function(key.function),
            file: self.telling_file(key.function),
            span: key.span,
            place: self.is_by_line().then(|| self.place(key.line)),
            namesakes: key.namesakes,
        }
    }

    pub(crate) fn place(&self, site: SiteId) -> (&str, Option<u32>) {
        let frame = &self.site(site).frame;
        if self.granularity == Granularity::Module { ("", None) } else { (&frame.file, frame.line) }
    }

    /// `main.rs:10`, without the folders, unless the file is not known.
    pub(crate) fn short_place(&self, site: SiteId) -> Option<String> {
        let (file, line) = self.place(site);
        (!file.is_empty()).then(|| place(base_name(file), line))
    }

    /// Without inline information, one function's calls lie in headers too, which tell nothing.
    fn telling_file(&self, function: SiteId) -> &str {
        let site = self.site(function);
        let is_telling = self.granularity != Granularity::Module
            && (site.is_inlined || is_source_file(&site.frame.file))
            && !self.function(function).contains("::");
        if is_telling { &site.frame.file } else { "" }
    }

    /// An inlined method has only its bare name, which another class in its file may use too.
    fn line_of_method(&self, function: SiteId) -> Option<u32> {
        let (site, file) = (self.site(function), self.telling_file(function));
        let has_methods = !file.is_empty() && !file.ends_with(".c") && !is_go_file(file);
        site.frame.line.filter(|_| site.is_inlined && has_methods)
    }
}

impl Stacks {
    pub(crate) fn ranking(&self) -> &Ranking {
        self.memo.ranking.get_or_init(|| rank(&self.tree, self.weights_by_holding()))
    }

    /// What each of its holders has of another metric of the same moment and call tree.
    pub(super) fn by_holder(&self, other: &Self) -> Vec<u64> {
        let (ranks, mut sums) = (self.ranking().ranks(), vec![0; self.ranking().holders.len()]);
        for (holding, weight) in other.weights_by_holding() {
            if let Some(&rank) = ranks.get(&holding) {
                sums[rank] += weight;
            }
        }
        sums
    }

    fn weights_by_holding(&self) -> Vec<(Holding, u64)> {
        let found = self.tree.holdings();
        // Neighbours mostly have one holding, so adding those up first leaves little to sort.
        let runs = self.samples.chunk_by(|a, b| found.of(a.stack) == found.of(b.stack));
        let mut weights: Vec<(Holding, u64)> = runs
            .map(|run| (found.of(run[0].stack), run.iter().map(|sample| sample.weight).sum()))
            .collect();
        weights.sort_unstable();
        let alike = weights.chunk_by(|a, b| a.0 == b.0);
        alike.map(|same| (same[0].0, same.iter().map(|&(_, weight)| weight).sum())).collect()
    }
}

fn rank(tree: &CallTree, weights: Vec<(Holding, u64)>) -> Ranking {
    let mut named: Vec<_> =
        weights.into_iter().map(|held| (tree.function(held.0.function), held)).collect();
    named.sort_by_key(|&(name, _)| name);
    let (mut ranking, mut keyed) = (Ranking::default(), vec![]);
    for same_name in named.chunk_by(|a, b| a.0 == b.0) {
        let keys = Keys::of(tree, same_name.iter().map(|(_, (holding, _))| *holding));
        keyed.clear();
        keyed.extend(same_name.iter().map(|&(_, held)| {
            let key = keys.key(tree, held.0);
            (tree.identity(key), key, held)
        }));
        keyed.sort_by_key(|&(identity, ..)| identity);
        for same in keyed.chunk_by(|a, b| a.0 == b.0) {
            let (start, holdings) =
                (ranking.holdings.len() as u32, same.iter().map(|&(.., held)| held));
            ranking.holdings.extend(holdings.clone());
            let owners = holdings.clone().map(|(holding, _)| tree.site(holding.line).owner());
            ranking.holders.push(Ranked {
                key: same[0].1,
                owner: owners.min().unwrap_or(Owner::Unknown),
                size: holdings.clone().map(|(_, weight)| weight).sum(),
                doubt: main_doubt(holdings),
                holdings: start..ranking.holdings.len() as u32,
            });
        }
    }
    ranking.holders.sort_by_key(|holder| Reverse(holder.size));
    doubt_first_place(tree, &mut ranking);
    ranking.holders.shrink_to_fit();
    ranking.holdings.shrink_to_fit();
    ranking
}

/// The functions that one name stands for: for each file, a site there and the spans of its methods.
struct Keys<'a>(BTreeMap<&'a str, (SiteId, Vec<Span>)>);

/// A first and a last line.
type Span = (u32, u32);

impl<'a> Keys<'a> {
    /// Two lines count as one method's only where one call leads to both, or to lines around them.
    fn of(tree: &'a CallTree, holdings: impl Iterator<Item = Holding>) -> Self {
        let (mut files, mut by_call) = (BTreeMap::new(), BTreeMap::new());
        for Holding { function, caller, .. } in holdings {
            let file = tree.telling_file(function);
            if !file.is_empty() {
                files.entry(file).or_insert((function, vec![]));
            }
            if let Some(line) = tree.line_of_method(function) {
                let span = by_call
                    .entry((file, caller.map(|site| tree.place(site))))
                    .or_insert((line, line));
                *span = (line.min(span.0), line.max(span.1));
            }
        }
        for ((file, _), span) in by_call {
            files.entry(file).and_modify(|(_, spans)| spans.push(span));
        }
        for (_, spans) in files.values_mut() {
            spans.sort_unstable();
            spans.dedup_by(|later, kept| {
                let overlaps = later.0 <= kept.1;
                if overlaps {
                    kept.1 = kept.1.max(later.1);
                }
                overlaps
            });
        }
        Self(files)
    }

    fn key(&self, tree: &CallTree, Holding { function, line, .. }: Holding) -> HolderKey {
        let key = |function, span, namesakes| HolderKey { function, line, span, namesakes };
        match (self.0.len(), self.0.values().next(), self.0.get(tree.telling_file(function))) {
            (0, ..) => key(function, None, Namesakes::Nowhere),
            // The name stands for one function, so its calls in headers are that function's too.
            (1, Some((only, spans)), _) if spans.len() <= 1 => {
                key(*only, spans.first().copied(), Namesakes::Nowhere)
            }
            (.., Some((_, spans))) if spans.len() > 1 => {
                let around = |line: u32| spans[spans.partition_point(|span| span.1 < line)];
                key(function, tree.line_of_method(function).map(around), Namesakes::InItsFile)
            }
            (.., own) => key(
                function,
                own.and_then(|(_, spans)| spans.first().copied()),
                Namesakes::InOtherFiles,
            ),
        }
    }
}
