//! Input that can be read again, in any order.

use std::{fs::File, io, sync::Arc};

/// A file whose bytes are the text itself, so that any part can be read again later.
#[derive(Clone, Debug)]
pub(crate) struct PlainFile {
    pub(super) file: Arc<File>,
    pub len: u64,
}

impl PlainFile {
    pub fn new(file: File, len: u64) -> Self {
        Self { file: Arc::new(file), len }
    }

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
            #[cfg(not(any(unix, windows)))]
            let read = io::Seek::seek(&mut &*self.file, io::SeekFrom::Start(at))
                .and_then(|_| io::Read::read(&mut &*self.file, rest));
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
