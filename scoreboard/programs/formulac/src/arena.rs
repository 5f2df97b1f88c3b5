const CHUNK: usize = 1024;

pub struct Arena<T> {
    chunks: Vec<Vec<T>>,
    len: usize,
}

impl<T> Arena<T> {
    pub fn new() -> Self {
        Self { chunks: Vec::new(), len: 0 }
    }

    pub fn insert(&mut self, value: T) -> usize {
        if self.len == self.chunks.len() * CHUNK {
            self.grow();
        }
        self.chunks[self.len / CHUNK].push(value);
        self.len += 1;
        self.len - 1
    }

    #[cold]
    fn grow(&mut self) {
        self.chunks.push(Vec::with_capacity(CHUNK));
    }

    pub fn get(&self, id: usize) -> &T {
        &self.chunks[id / CHUNK][id % CHUNK]
    }
}
