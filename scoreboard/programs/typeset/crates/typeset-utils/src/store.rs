use std::ops::Index;

const PAGE: usize = 512;

/// A handle to a value in a [`Store`].
#[derive(Debug, Copy, Clone, PartialEq, Eq, Hash)]
pub struct Id(pub u32);

/// Append-only storage whose values never move.
pub struct Store<T> {
    pages: Vec<Vec<T>>,
    len: usize,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), len: 0 }
    }
}

impl<T> Store<T> {
    pub fn insert(&mut self, value: T) -> Id {
        if self.len % PAGE == 0 {
            self.add_page();
        }
        self.pages[self.len / PAGE].push(value);
        self.len += 1;
        Id(self.len as u32 - 1)
    }

    pub fn next_id(&self) -> Id {
        Id(self.len as u32)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.pages.iter().flatten()
    }

    #[cold]
    fn add_page(&mut self) {
        self.pages.push(Vec::with_capacity(PAGE));
    }
}

impl<T> Index<Id> for Store<T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.pages[id.0 as usize / PAGE][id.0 as usize % PAGE]
    }
}
