//! Compressing a recording, as the ending of its name asks.

use std::{
    io::{self, Write},
    path::Path,
};

/// The endings that [`write`] knows.
const ENDINGS: [&str; 3] = ["zst", "gz", "xz"];

pub fn ending(path: &Path) -> Option<&'static str> {
    ENDINGS.into_iter().find(|&ending| path.extension().is_some_and(|own| own == ending))
}

/// Checkpoints are written while the program runs, so the levels are quick ones.
pub fn write(
    ending: Option<&str>,
    mut out: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    match ending {
        Some("zst") => {
            let mut encoder = zstd::Encoder::new(out, 3)?;
            encoder.include_checksum(true)?;
            fill(&mut encoder)?;
            encoder.finish()?.flush()
        }
        Some("gz") => {
            let mut encoder = flate2::write::GzEncoder::new(out, flate2::Compression::new(3));
            fill(&mut encoder)?;
            encoder.finish()?.flush()
        }
        Some("xz") => {
            let mut encoder = liblzma::write::XzEncoder::new(out, 1);
            fill(&mut encoder)?;
            encoder.finish()?.flush()
        }
        _ => fill(&mut out).and_then(|()| out.flush()),
    }
}
