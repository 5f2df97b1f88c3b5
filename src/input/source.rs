//! Where the bytes come from.

use std::{
    fs::File,
    io::{self, Cursor, Read},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    thread::Scope,
};

use super::{compression, encoding};
use crate::Result;

pub(super) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// Enough to tell the compression, the encoding and the line ends.
const HEAD_BYTES: usize = 4096;
/// A compressed attachment is sometimes compressed again in transit.
const MOST_LAYERS: usize = 4;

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

struct Counted<R>(R, Progress);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.add(count))
    }
}

/// A file whose bytes are the text itself, so that any part can be read again later.
#[derive(Clone, Debug)]
pub(crate) struct PlainFile {
    file: Arc<File>,
    pub len: u64,
}

impl PlainFile {
    /// Fills as much of the buffer as the file had when it was opened.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len.saturating_sub(offset).min(buffer.len() as u64) as usize;
        let mut filled = 0;
        while filled < wanted {
            let (rest, at) = (&mut buffer[filled..wanted], offset + filled as u64);
            #[cfg(unix)]
            let read = std::os::unix::fs::FileExt::read_at(&*self.file, rest, at);
            #[cfg(windows)]
            let read = std::os::windows::fs::FileExt::seek_read(&*self.file, rest, at);
            match read {
                Ok(0) => return Err(io::Error::other("the file shrank while it was being read")),
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(filled)
    }
}

pub(crate) enum Source<'a> {
    File(PlainFile, Progress),
    Stream {
        text: Stream<'a>,
        /// Set when compressed data ended early.
        cut: Arc<AtomicBool>,
    },
}

impl<'a> Source<'a> {
    pub fn from_file(file: File, progress: Progress, scope: &'a Scope<'a, '_>) -> Result<Self> {
        let metadata = file.metadata()?;
        // Pipes and the files of /proc have no length.
        if !metadata.is_file() || metadata.len() == 0 {
            return Self::from_reader(file, progress, scope);
        }
        let plain = PlainFile { file: Arc::new(file), len: metadata.len() };
        let mut head = [0; HEAD_BYTES];
        let count = plain.read_at(0, &mut head)?;
        let head = &head[..count];
        if compression::detect(head).is_none() && encoding::detect(head).is_none() {
            return Ok(Self::File(plain, progress));
        }
        let mut file = plain.file;
        io::Seek::rewind(&mut file)?;
        Self::from_reader(file, progress, scope)
    }

    pub fn from_reader(
        reader: impl Read + Send + 'a,
        progress: Progress,
        scope: &'a Scope<'a, '_>,
    ) -> Result<Self> {
        let cut = Arc::new(AtomicBool::new(false));
        let mut text: Stream<'a> = Box::new(Counted(reader, progress));
        for _ in 0..MOST_LAYERS {
            let mut head = vec![];
            text.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
            let found = (compression::detect(&head), encoding::detect(&head));
            let whole = Box::new(Cursor::new(head).chain(text));
            text = match found {
                (Some(compression), _) => compression.decode(whole, cut.clone(), scope)?,
                (None, Some(encoding)) => encoding.decode(whole),
                (None, None) => return Ok(Self::Stream { text: whole, cut }),
            };
        }
        Ok(Self::Stream { text, cut })
    }
}
