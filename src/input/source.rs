//! Where the bytes come from.

use std::{
    fs::File,
    io::{self, Cursor, Read},
    sync::{Arc, atomic::AtomicBool},
    thread::Scope,
};

use super::{
    PlainFile, Progress, compression, encoding,
    stream::{Counted, Stream},
};
use crate::Result;

/// Whether data starts as a binary format does, so that it must not be decoded as text.
pub(crate) type IsBinary = fn(&[u8]) -> bool;

/// Enough to tell the compression, the encoding and the line ends.
const HEAD_BYTES: usize = 4096;
/// A compressed attachment is sometimes compressed again in transit.
const MOST_LAYERS: usize = 4;

pub(crate) enum Source<'a> {
    File(PlainFile, Progress),
    Stream {
        text: Stream<'a>,
        /// Set when compressed data ended early.
        cut: Arc<AtomicBool>,
    },
}

impl<'a> Source<'a> {
    pub fn from_file(
        file: File,
        progress: Progress,
        is_binary: IsBinary,
        scope: &'a Scope<'a, '_>,
    ) -> Result<Self> {
        let metadata = file.metadata()?;
        // Pipes and the files of /proc have no length.
        if !metadata.is_file() || metadata.len() == 0 {
            return Self::from_reader(file, progress, is_binary, scope);
        }
        let plain = PlainFile::new(file, metadata.len());
        let mut head = [0; HEAD_BYTES];
        let count = plain.read_at(0, &mut head)?;
        let head = &head[..count];
        if compression::detect(head).is_none()
            && (is_binary(head) || encoding::detect(head).is_none())
        {
            return Ok(Self::File(plain, progress));
        }
        let mut file = plain.file;
        io::Seek::rewind(&mut file)?;
        Self::from_reader(file, progress, is_binary, scope)
    }

    pub fn from_reader(
        reader: impl Read + Send + 'a,
        progress: Progress,
        is_binary: IsBinary,
        scope: &'a Scope<'a, '_>,
    ) -> Result<Self> {
        let cut = Arc::new(AtomicBool::new(false));
        let mut text: Stream<'a> = Box::new(Counted(reader, progress));
        for _ in 0..MOST_LAYERS {
            let mut head = vec![];
            text.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
            let found =
                (compression::detect(&head), encoding::detect(&head).filter(|_| !is_binary(&head)));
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
