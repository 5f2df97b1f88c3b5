//! Encodings in which a line does not end in the byte `\n`.

use std::io::{self, Read};

use super::stream::Stream;

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Utf16(&'static encoding_rs::Encoding),
    CarriageReturns,
}

pub(super) fn detect(head: &[u8]) -> Option<Encoding> {
    // Without a byte order mark, UTF-16 shows as ASCII with a zero beside each character.
    let is_padded = |text: usize| {
        let pairs = head.chunks_exact(2).filter(|pair| pair[text] != 0 && pair[1 - text] == 0);
        head.len() >= 16 && pairs.count() * 10 >= head.len() / 2 * 9
    };
    if head.starts_with(&[0xff, 0xfe]) || is_padded(0) {
        Some(Encoding::Utf16(encoding_rs::UTF_16LE))
    } else if head.starts_with(&[0xfe, 0xff]) || is_padded(1) {
        Some(Encoding::Utf16(encoding_rs::UTF_16BE))
    } else if head.trim_ascii_end().contains(&b'\r') && !head.contains(&b'\n') {
        Some(Encoding::CarriageReturns)
    } else {
        None
    }
}

impl Encoding {
    pub fn decode(self, data: Stream<'_>) -> Stream<'_> {
        match self {
            Self::Utf16(encoding) => Box::new(
                encoding_rs_io::DecodeReaderBytesBuilder::new()
                    .encoding(Some(encoding))
                    .build(data),
            ),
            Self::CarriageReturns => Box::new(ReturnsToNewlines(data)),
        }
    }
}

struct ReturnsToNewlines<'a>(Stream<'a>);

impl Read for ReturnsToNewlines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        buffer[..count].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        Ok(count)
    }
}
