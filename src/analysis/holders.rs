//! Weights by holder.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{holder_keys, holding::Holdings};
use crate::{
    Granularity, Stacks,
    symbol::Owner,
    text::base_name,
    transform::{CallTree, HeldLine, Holder, HolderKey, Holding, SiteId},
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
        let owners = holdings.iter().map(|(holding, _)| tree.site(holding.line).owner);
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
    pub fn holders(&self) -> Vec<Holder> {
        self.ranked_holders().to_vec()
    }

    pub(crate) fn ranked_holders(&self) -> &[Holder] {
        self.memo.get_or_init(|| self.find_holders())
    }

    /// The weight of each way in which a stack is held.
    pub(super) fn holdings(&self) -> HashMap<Holding, u64> {
        let tree = &*self.tree;
        let (stacks, ids) = tree.stacks.extract(self.samples.iter().map(|sample| sample.stack));
        let found = Holdings::find(tree, &stacks);
        let mut weights: HashMap<Holding, u64> = HashMap::default();
        for (stack, sample) in ids.into_iter().zip(&self.samples) {
            *weights.entry(found.of(stack)).or_default() += sample.weight;
        }
        weights
    }

    fn find_holders(&self) -> Vec<Holder> {
        let (tree, weights) = (&*self.tree, self.holdings());
        let keys = holder_keys::of(tree, weights.keys().copied());
        let by_line = tree.is_by_line();
        let weights: Vec<(Holding, u64)> = weights.into_iter().collect();
        let groups = heaviest_first(&weights, |holding| {
            Some((&keys[&holding.function], by_line.then(|| place(holding, tree))))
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
fn heaviest_first<K: Ord + std::hash::Hash>(
    holdings: &[(Holding, u64)],
    key: impl Fn(Holding) -> Option<K>,
) -> Vec<Group<K>> {
    let mut groups: HashMap<K, Vec<(Holding, u64)>> = HashMap::default();
    for &(holding, weight) in holdings {
        if let Some(key) = key(holding) {
            groups.entry(key).or_default().push((holding, weight));
        }
    }
    let weighed = |(key, members): (K, Vec<(Holding, u64)>)| {
        (key, members.iter().map(|&(_, weight)| weight).sum(), members)
    };
    let mut groups: Vec<Group<K>> = groups.into_iter().map(weighed).collect();
    groups.sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
    groups
}
