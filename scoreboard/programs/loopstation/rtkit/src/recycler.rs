/// Lends out slices of one length, and allocates only when it has run dry.
pub struct Recycler<T> {
    len: usize,
    spare: Vec<Box<[T]>>,
}

impl<T: Copy + Default> Recycler<T> {
    pub fn new(len: usize, warm: usize) -> Self {
        let mut this = Self { len, spare: Vec::new() };
        for _ in 0..warm {
            let slice = this.fresh();
            this.give_back(slice);
        }
        this
    }

    fn fresh(&self) -> Box<[T]> {
        vec![T::default(); self.len].into_boxed_slice()
    }

    pub fn lease(&mut self) -> Box<[T]> {
        self.spare.pop().unwrap_or_else(|| self.fresh())
    }

    pub fn lease_copy(&mut self, source: &[T]) -> Box<[T]> {
        let mut slice = self.lease();
        slice.copy_from_slice(source);
        slice
    }

    pub fn give_back(&mut self, slice: Box<[T]>) {
        self.spare.push(slice);
    }
}
