//! Input that can be read only once.

use std::{
    io::{self, Read},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

pub(super) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// A count of the input's bytes that have been read, for a progress bar.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress(pub Option<Arc<AtomicU64>>);

impl Progress {
    pub fn add(&self, bytes: usize) {
        if let Some(counter) = &self.0 {
            counter.fetch_add(bytes as u64, Ordering::Relaxed);
        }
    }
}

pub(super) struct Counted<R>(pub R, pub Progress);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.add(count))
    }
}
