//! The holders that a picture names under its title, and the boxes that stand for them.

use crate::{
    Holder, Stacks,
    attribute::{HolderKey, Holding, Owner, SiteId},
    transform::CallTree,
    write::{guess, page::Page},
};

pub(super) const MOST_KEYED: usize = 3;

/// What a call site means to the holders.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    /// Whether it is where some stack is held.
    pub holds: bool,
    /// Its function's place in the key, from 0.
    pub rank: Option<u8>,
}

impl Mark {
    pub fn add(&mut self, other: Self) {
        self.holds |= other.holds;
        self.rank = self.rank.into_iter().chain(other.rank).min();
    }
}

/// A holder that the key names.
pub(super) struct Keyed<'a> {
    pub holder: Holder,
    pub key: HolderKey,
    /// Its stacks, on either side of a diff.
    pub holdings: Vec<&'a [(Holding, u64)]>,
}

pub(super) struct Key<'a> {
    tree: &'a CallTree,
    keyed: Vec<Keyed<'a>>,
    /// For each site. One that holds nothing gets its mark when that is asked for.
    marks: Vec<Option<Mark>>,
}

impl<'a> Key<'a> {
    /// `sides` are all the stacks that the picture shows. No box of their holders is ever folded away.
    pub fn new(sides: &[&'a Stacks], keyed: Vec<Keyed<'a>>) -> Self {
        let tree = &*sides[0].tree;
        let mut marks: Vec<Option<Mark>> = vec![None; tree.sites.len()];
        let mut mark = |holdings: &[(Holding, u64)], rank: Option<u8>| {
            for site in holdings.iter().flat_map(|(holding, _)| [holding.line, holding.function]) {
                marks[site.index()].get_or_insert_default().add(Mark { holds: true, rank });
            }
        };
        sides.iter().for_each(|stacks| mark(&stacks.ranking().holdings, None));
        for (keyed, rank) in keyed.iter().zip(0..) {
            keyed.holdings.iter().for_each(|holdings| mark(holdings, Some(rank)));
        }
        Self { tree, keyed, marks }
    }

    /// A function is marked wherever it recurs. Code without a symbol may be another function there.
    pub fn mark(&mut self, id: SiteId) -> Mark {
        *self.marks[id.index()].get_or_insert_with(|| {
            let site = self.tree.site(id);
            let name = site
                .symbol
                .short
                .function_name()
                .filter(|_| !site.frame.symbol.is_empty() && !self.tree.is_by_line());
            let is_same = |Keyed { holder, key, .. }: &Keyed<'_>| {
                name.is_some_and(|name| holder.name.ends_with(name))
                    && holder.owner == site.owner()
                    && self.tree.is_in_holder(id, *key)
            };
            Mark { holds: false, rank: self.keyed.iter().position(is_same).map(|rank| rank as u8) }
        })
    }

    /// A library's function holds only the stacks that have none of the program's code, so a box of
    /// it on such code, or much larger than all that it holds, is some other holder's.
    pub fn can_stand_for(&self, rank: u8, weight: u64, has_program: bool) -> bool {
        let holder = &self.keyed[usize::from(rank)].holder;
        holder.owner == Owner::Program || (!has_program && holder.size >= weight / 2)
    }

    /// What else each guessed holder could be.
    pub fn guesses(&self) -> Vec<String> {
        guess::notes(self.keyed.iter().map(|keyed| &keyed.holder))
    }

    /// Adds a line for each keyed holder. Given its rank, `says` has its colour and the line's end.
    pub fn add_to(&self, page: &mut Page, says: impl Fn(usize, &Holder) -> (&'static str, String)) {
        for (rank, Keyed { holder, .. }) in self.keyed.iter().enumerate() {
            let place = holder.place().filter(|place| !holder.name.contains(place));
            let place = place.map(|place| format!(" ({place})")).unwrap_or_default();
            let (fill, words) = says(rank, holder);
            let mark = if holder.certain { "" } else { " (a guess)" };
            page.add_key(rank, fill, &holder.name, &format!("{place} {words}{mark}"));
        }
    }
}
