//! Weights by holder.

use std::cmp::Reverse;

use super::holder_keys;
use crate::{
    Granularity, Stacks,
    attribute::{Holding, Owner, SiteId},
    text::base_name,
    transform::{CallTree, HeldLine, Holder, HolderKey},
};

impl Holder {
    /// Whether it is the same function, or the same line where the tree has lines apart.
    pub(crate) fn is_same(&self, other: &Self, tree: &CallTree) -> bool {
        self.key.matches(&other.key) && (!tree.is_by_line() || self.line == other.line)
    }

    /// `load (app.c:12)`
    pub(crate) fn title(&self) -> String {
        match self.lines[0].place() {
            Some(place) => format!("{} ({place})", self.name),
            None => self.name.clone(),
        }
    }

    fn new(key: HolderKey, holdings: Vec<(Holding, u64)>, tree: &CallTree) -> Self {
        let by_line = heaviest_first(&holdings, |holding| Some(place(holding, tree)));
        let line = |((file, line), size, holdings): ((&str, _), u64, Vec<_>)| {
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
        let lines: Vec<HeldLine> = by_line.into_iter().map(line).collect();
        let owners = holdings.iter().map(|(holding, _)| tree.site(holding.line).owner());
        Self {
            name: key.name.clone(),
            file: lines[0].file.clone(),
            line: lines[0].line,
            size: lines.iter().map(|line| line.size).sum(),
            via: lines[0].via.clone(),
            owner: owners.min().unwrap_or(Owner::Unknown),
            key,
            lines,
            holdings,
        }
    }

    /// Where it calls the nameless inlined code that its heaviest line is in, if that is another file's.
    pub(crate) fn inlined_at(&self, tree: &CallTree) -> Option<String> {
        let heaviest = (self.file.as_deref()?, self.line);
        let (holding, _) =
            self.holdings.iter().find(|(holding, _)| place(*holding, tree) == heaviest)?;
        let function = &tree.site(holding.function).frame;
        let line = function.line.filter(|_| &*function.file != heaviest.0)?;
        Some(format!("{}:{line}", base_name(&function.file)))
    }

    /// The functions that call it, with the weight that comes through each, heaviest first.
    pub(crate) fn callers(&self, tree: &CallTree) -> Vec<(String, u64)> {
        let callers =
            heaviest_first(&self.holdings, |holding| Some(tree.function(holding.caller?)));
        callers.into_iter().map(|(name, weight, _)| (name, weight)).collect()
    }
}

impl Stacks {
    /// Every holder, largest first. Their sizes add up to the total. At the granularity of lines
    /// or addresses, each line of a function is a holder of its own.
    pub fn holders(&self) -> &[Holder] {
        self.memo.get_or_init(|| self.find_holders())
    }

    /// The weight of each way in which a stack is held, in the order of their sites.
    pub(super) fn holdings(&self) -> Vec<(Holding, u64)> {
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

    fn find_holders(&self) -> Vec<Holder> {
        let (tree, weights) = (&*self.tree, self.holdings());
        let keys = holder_keys::of(tree, weights.iter().map(|&(holding, _)| holding));
        let by_line = tree.is_by_line();

        let groups = heaviest_first(&weights, |holding| {
            Some((keys.of(holding.function), by_line.then(|| place(holding, tree))))
        });
        groups
            .into_iter()
            .map(|((key, _), _, holdings)| Holder::new(key.clone(), holdings, tree))
            .collect()
    }
}

fn place(holding: Holding, tree: &CallTree) -> (&str, Option<u32>) {
    let frame = &tree.site(holding.line).frame;
    if tree.granularity == Granularity::Module { ("", None) } else { (&frame.file, frame.line) }
}

/// `BTreeMap::insert`, or `tokio::spawn` for a function that is no method.
fn short_call(site: SiteId, tree: &CallTree) -> String {
    if tree.granularity == Granularity::Module || tree.no_demangle {
        return tree.function(site);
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
