//! Numbering distinct slices, without an allocation for each.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;

/// Distinct slices, stored end to end and numbered from 0 in order of arrival.
#[derive(Clone, Debug)]
pub(crate) struct Interner<T> {
    items: Vec<T>,
    ends: Vec<usize>,
    /// Each entry keeps its hash, so that growing never reads the slices again.
    index: HashTable<(u32, u32)>,
    hasher: foldhash::fast::RandomState,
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
        let is_same = |&(id, known): &(u32, u32)| known == hash && self.get(id) == slice;
        if let Some(&(id, _)) = self.index.find(spread(hash), is_same) {
            return (id, false);
        }
        let id = self.ends.len() as u32;
        self.items.extend_from_slice(slice);
        self.ends.push(self.items.len());
        self.index.insert_unique(spread(hash), (id, hash), |&(_, hash)| spread(hash));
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
