//! Containers shared by the ledger crates.

const SEGMENT: usize = 512;

/// An append-only sequence whose elements never move.
pub struct SegVec<T> {
    segments: Vec<Vec<T>>,
    len: usize,
}

impl<T> Default for SegVec<T> {
    fn default() -> Self {
        SegVec { segments: Vec::new(), len: 0 }
    }
}

impl<T> SegVec<T> {
    pub fn push(&mut self, value: T) -> usize {
        if self.len % SEGMENT == 0 {
            self.open_segment();
        }
        self.segments[self.len / SEGMENT].push(value);
        self.len += 1;
        self.len - 1
    }

    #[cold]
    fn open_segment(&mut self) {
        self.segments.push(Vec::with_capacity(SEGMENT));
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.segments.iter().flatten()
    }
}
