/// Rows of different lengths, in one flat vector.
pub struct Jagged<T> {
    ends: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Jagged<T> {
    fn default() -> Self {
        Jagged { ends: Vec::new(), items: Vec::new() }
    }
}

impl<T> Jagged<T> {
    pub fn add_row(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.ends.push(self.items.len());
    }

    pub fn row(&self, i: usize) -> &[T] {
        let start = if i == 0 { 0 } else { self.ends[i - 1] };
        &self.items[start..self.ends[i]]
    }
}
