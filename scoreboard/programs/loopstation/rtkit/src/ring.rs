/// A circular buffer that overwrites its oldest value.
pub struct Ring<T> {
    slots: Vec<T>,
    head: usize,
}

impl<T: Copy + Default> Ring<T> {
    pub fn new(capacity: usize) -> Self {
        Self { slots: vec![T::default(); capacity], head: 0 }
    }

    /// Stores a value and returns the one that it displaced.
    pub fn cycle(&mut self, value: T) -> T {
        let old = std::mem::replace(&mut self.slots[self.head], value);
        self.head = (self.head + 1) % self.slots.len();
        old
    }
}
