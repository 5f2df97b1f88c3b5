//! Decompression, found by content and run on a thread of its own.

use std::{
    io::{self, BufRead, BufReader, Cursor, Read},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, SyncSender},
    },
    thread::Scope,
};

use flate2::bufread::GzDecoder;
use liblzma::stream as xz;

use super::stream::Stream;
use crate::{Error, ErrorKind, Result, message::limits};

const BLOCK_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

pub(super) fn detect(head: &[u8]) -> Option<Compression> {
    match head {
        [0x1f, 0x8b, ..] => Some(Compression::Gzip),
        // The second is a skippable frame, with which pzstd starts.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Some(Compression::Zstd)
        }
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Compression::Xz),
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Some(Compression::Bzip2),
        _ => None,
    }
}

impl Compression {
    /// Data that ends early sets `cut` and reads as far as it goes.
    pub fn decode<'a>(
        self,
        data: Stream<'a>,
        cut: Arc<AtomicBool>,
        scope: &'a Scope<'a, '_>,
    ) -> Result<Stream<'a>> {
        let data = BufReader::with_capacity(64 << 10, data);
        let window = limits::WINDOW_BYTES.most;
        let decoder: Stream<'a> = match self {
            Self::Gzip => Box::new(GzipMembers(Some(GzDecoder::new(data)))),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(data)),
            Self::Xz => {
                // The decoder counts a little bookkeeping on top of its window.
                let stream =
                    xz::Stream::new_stream_decoder(window as u64 + (1 << 20), xz::CONCATENATED);
                Box::new(liblzma::bufread::XzDecoder::new_stream(
                    data,
                    stream.map_err(io::Error::from)?,
                ))
            }
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(data)?;
                decoder.window_log_max(window.ilog2())?;
                Box::new(decoder)
            }
        };
        let decoding = Decoding { compression: self, decoder, cut };
        let (sender, blocks) = mpsc::sync_channel(4);
        let (spent, reusable) = mpsc::sync_channel(8);
        // Where the system has no thread to give, the work comes back to this one.
        let waiting = Arc::new(Mutex::new(Some(decoding)));
        let take = |waiting: &Mutex<Option<_>>| {
            waiting.lock().ok().and_then(|mut job| job.take()).expect("it is taken only once")
        };
        let handed = waiting.clone();
        let pump = move || Decoding::pump(take(&handed), &sender, &reusable);
        Ok(match std::thread::Builder::new().spawn_scoped(scope, pump) {
            Ok(_) => Box::new(Blocks { blocks, spent, current: Cursor::default() }),
            Err(_) => Box::new(take(&waiting)),
        })
    }

    fn explain(self, error: &io::Error) -> Error {
        let xz_error = error.get_ref().and_then(|inner| inner.downcast_ref());
        // zstd gives its errors only as text.
        if xz_error == Some(&xz::Error::MemLimit) || error.to_string().contains("too much memory") {
            return limits::WINDOW_BYTES.exceeded();
        }
        let name = match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Xz => "xz",
            Self::Bzip2 => "bzip2",
        };
        Error::new(
            ErrorKind::Malformed,
            format!("the {name} data is corrupt ({error}); get another copy"),
        )
    }
}

/// A decoder whose errors are ours, and whose data simply ends where it is cut.
struct Decoding<'a> {
    compression: Compression,
    decoder: Stream<'a>,
    cut: Arc<AtomicBool>,
}

impl Read for Decoding<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            return match self.decoder.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    self.cut.store(true, Ordering::Relaxed);
                    Ok(0)
                }
                read => read.map_err(|error| io::Error::other(self.compression.explain(&error))),
            };
        }
    }
}

impl Decoding<'_> {
    fn pump(mut self, sender: &SyncSender<io::Result<Vec<u8>>>, reusable: &Receiver<Vec<u8>>) {
        loop {
            let mut block = reusable.try_recv().unwrap_or_default();
            block.resize(BLOCK_BYTES, 0);
            let block = match self.read(&mut block) {
                Ok(0) => return,
                Ok(count) => {
                    block.truncate(count);
                    Ok(block)
                }
                Err(error) => Err(error),
            };
            let failed = block.is_err();
            if sender.send(block).is_err() || failed {
                return;
            }
        }
    }
}

/// The receiving end of the decompressing thread.
struct Blocks {
    blocks: Receiver<io::Result<Vec<u8>>>,
    spent: SyncSender<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let Ok(block) = self.blocks.recv() else { return Ok(0) };
            let spent = std::mem::replace(&mut self.current, Cursor::new(block?));
            // Handing it back only saves an allocation.
            let _ = self.spent.try_send(spent.into_inner());
        }
        self.current.read(buffer)
    }
}

/// Every member of a gzip file. Tapes and `dd` pad the last with zeros, which `gzip` allows.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let goes_on = skip_zeros(member.get_mut())?;
            self.0 =
                self.0.take().filter(|_| goes_on).map(|ended| GzDecoder::new(ended.into_inner()));
        }
        Ok(0)
    }
}

/// Whether anything follows them.
fn skip_zeros(data: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let unread = data.fill_buf()?;
        match unread.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!unread.is_empty()),
            zeros => data.consume(zeros),
        }
    }
}
