//! Numbering distinct slices, without an allocation for each.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;

/// Distinct slices, stored end to end and numbered from 0 in order of arrival.
#[derive(Clone, Debug)]
pub(crate) struct Interner<T> {
    items: Vec<T>,
    ends: Vec<usize>,
    index: HashTable<Entry>,
    hasher: foldhash::fast::RandomState,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    id: u32,
    /// Kept so that growing never reads the slices again.
    hash: u32,
    /// Kept so that a look-up can fetch the slice and its end from memory at the same time.
    start: usize,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { items: vec![], ends: vec![], index: HashTable::new(), hasher: Default::default() }
    }
}

impl<T: Copy + Eq + Hash> Interner<T> {
    /// The slice's number, and whether it is new.
    pub fn intern(&mut self, slice: &[T]) -> (u32, bool) {
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = self.hasher.hash_one(slice) as u32;
        let is_same = |known: &Entry| {
            known.hash == hash
                && self.items[known.start..].starts_with(slice)
                && self.ends[known.id as usize] == known.start + slice.len()
        };
        if let Some(known) = self.index.find(spread(hash), is_same) {
            return (known.id, false);
        }
        let (id, start) = (self.ends.len() as u32, self.items.len());
        self.items.extend_from_slice(slice);
        self.ends.push(self.items.len());
        self.index
            .insert_unique(spread(hash), Entry { id, hash, start }, |entry| spread(entry.hash));
        (id, true)
    }

    pub fn get(&self, id: u32) -> &[T] {
        let id = id as usize;
        &self.items[id.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[id]]
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }
}
