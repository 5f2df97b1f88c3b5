//! Passing over indented lines, which are nearly all of a large profile, without splitting them.

use std::{
    io,
    sync::atomic::{AtomicUsize, Ordering},
};

use super::{PlainFile, Progress};
use crate::parallel;

/// Counts the newlines of `text` up to the first that is not followed by a space, and gives the
/// position after that one. The last byte serves only as lookahead.
pub(super) fn find_unindented(text: &[u8]) -> (u64, Option<usize>) {
    const LANES: usize = 32;
    // Few enough rows that a lane's count fits in a byte.
    const STRIDE: usize = LANES * 64;
    let mut newlines = 0;
    let mut at = 0;
    // memchr can find one pattern or count one byte; this does both in one pass, in a shape
    // that the compiler vectorises.
    while let Some(stride) = text.get(at..=at + STRIDE) {
        let (mut all, mut indented) = ([0u8; LANES], [0u8; LANES]);
        let (rows, next_rows) =
            (stride[..STRIDE].as_chunks::<LANES>().0, stride[1..].as_chunks::<LANES>().0);
        for (row, next) in rows.iter().zip(next_rows) {
            for lane in 0..LANES {
                let newline = u8::from(row[lane] == b'\n').wrapping_neg();
                let space = u8::from(next[lane] == b' ').wrapping_neg();
                all[lane] = all[lane].wrapping_sub(newline);
                indented[lane] = indented[lane].wrapping_sub(newline & space);
            }
        }
        if all != indented {
            break;
        }
        newlines += all.iter().map(|&count| u64::from(count)).sum::<u64>();
        at += STRIDE;
    }
    for newline in memchr::memchr_iter(b'\n', &text[at..text.len().saturating_sub(1)]) {
        newlines += 1;
        if text[at + newline + 1] != b' ' {
            return (newlines, Some(at + newline + 1));
        }
    }
    (newlines, None)
}

/// A map of a file, made on all cores, of the cells in which every line is indented.
#[derive(Default)]
pub(super) struct IndentMap {
    /// The number of newlines in each such cell.
    cells: Vec<Option<u16>>,
}

impl IndentMap {
    pub const CELL_BYTES: usize = 16 << 10;
    /// Small enough that what was read is still in the cache when it is searched.
    const READ_CELLS: usize = 8;
    const JOB_CELLS: usize = Self::READ_CELLS * 16;

    pub fn of(file: &PlainFile, progress: &Progress) -> io::Result<Self> {
        // The last cell has no byte after it to look at, so it is left out.
        let count = (file.len.saturating_sub(1) / Self::CELL_BYTES as u64) as usize;
        let next_job = AtomicUsize::new(0);
        let found = parallel::map(0..parallel::threads(), |_| {
            let mut buffer = vec![0; Self::READ_CELLS * Self::CELL_BYTES + 1];
            let mut found = vec![];
            loop {
                let job = next_job.fetch_add(Self::JOB_CELLS, Ordering::Relaxed);
                if job >= count {
                    return io::Result::Ok(found);
                }
                for first in (job..count.min(job + Self::JOB_CELLS)).step_by(Self::READ_CELLS) {
                    file.read_at(first as u64 * Self::CELL_BYTES as u64, &mut buffer)?;
                    for cell in 0..Self::READ_CELLS.min(count - first) {
                        let text = &buffer[cell * Self::CELL_BYTES..][..=Self::CELL_BYTES];
                        if let (newlines, None) = find_unindented(text) {
                            found.push((first + cell, newlines as u16));
                        }
                    }
                }
                progress.add(Self::JOB_CELLS * Self::CELL_BYTES);
            }
        });
        let mut cells = vec![None; count];
        for part in found {
            part?.into_iter().for_each(|(cell, newlines)| cells[cell] = Some(newlines));
        }
        Ok(Self { cells })
    }

    /// The bytes and newlines that can be passed over from `offset` without reading them.
    pub fn indented_from(&self, offset: u64) -> (u64, u64) {
        let cell_bytes = Self::CELL_BYTES as u64;
        let cells = self
            .cells
            .get((offset / cell_bytes) as usize..)
            .filter(|_| offset.is_multiple_of(cell_bytes));
        let indented = cells.into_iter().flatten().map_while(|&newlines| newlines);
        indented.fold((0, 0), |(bytes, lines), newlines| {
            (bytes + cell_bytes, lines + u64::from(newlines))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_unindented_line_is_found_wherever_it_falls() {
        for lines in 0..1500 {
            let text = " ab\n".repeat(lines) + " last\nnext\n" + &" ab\n".repeat(600);
            assert_eq!(find_unindented(text.as_bytes()), (lines as u64 + 1, Some(lines * 4 + 6)));
        }
        assert_eq!(find_unindented(b" a\n b\n"), (1, None));
        assert_eq!(find_unindented(b""), (0, None));
    }
}
