//! The holders that a picture names under its title, and the boxes that stand for them.

use crate::{
    Holder,
    attribute::{Owner, SiteId},
    transform::CallTree,
    write::page::Page,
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

pub(super) struct Key<'a> {
    tree: &'a CallTree,
    keyed: Vec<&'a Holder>,
    /// For each site. One that holds nothing gets its mark when that is asked for.
    marks: Vec<Option<Mark>>,
}

impl<'a> Key<'a> {
    /// Keys the first few of `ranked` that are code. No box of `all` is ever folded away.
    pub fn new(
        tree: &'a CallTree,
        all: impl Iterator<Item = &'a Holder>,
        ranked: impl Iterator<Item = &'a Holder>,
    ) -> Self {
        let keyed: Vec<&Holder> =
            ranked.filter(|holder| holder.owner != Owner::Unknown).take(MOST_KEYED).collect();
        let mut marks: Vec<Option<Mark>> = vec![None; tree.sites.len()];
        for holder in all {
            let is_same = |other: &&Holder| holder.is_same(other, tree);
            let mark =
                Mark { holds: true, rank: keyed.iter().position(is_same).map(|rank| rank as u8) };
            for (holding, _) in &holder.holdings {
                for site in [holding.line, holding.function] {
                    marks[site.index()].get_or_insert_default().add(mark);
                }
            }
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
            let is_same = |holder: &&Holder| {
                name.is_some_and(|name| holder.name.ends_with(name))
                    && holder.owner == site.owner()
                    && (holder.key.file.is_empty() || *holder.key.file == *site.frame.file)
                    && site.frame.line.is_none_or(|line| holder.key.may_have_any(line..=line))
                    && holder.name == self.tree.function(id)
            };
            Mark { holds: false, rank: self.keyed.iter().position(is_same).map(|rank| rank as u8) }
        })
    }

    /// A library's function holds only the stacks that have none of the program's code, so a box of
    /// it on such code, or much larger than all that it holds, is some other holder's.
    pub fn can_stand_for(&self, rank: u8, weight: u64, has_program: bool) -> bool {
        let holder = self.keyed[usize::from(rank)];
        holder.owner == Owner::Program || (!has_program && holder.size >= weight / 2)
    }

    /// Adds a line for each keyed holder. Given its rank, `says` has its colour and the line's end.
    pub fn add_to(&self, page: &mut Page, says: impl Fn(usize, &Holder) -> (&'static str, String)) {
        for (rank, holder) in self.keyed.iter().enumerate() {
            let place = holder.lines[0].place().filter(|place| !holder.name.contains(place));
            let place = place.map(|place| format!(" ({place})")).unwrap_or_default();
            let (fill, words) = says(rank, holder);
            page.add_key(rank, fill, &holder.name, &format!("{place} {words}"));
        }
    }
}
