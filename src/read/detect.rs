//! Telling the format from the content, wherever in the text the profile starts.

use super::{
    ReadOptions, argdist, dhat, dump, folded, heaptrack, leaks, massif, perf_trace, pprof,
    reader::{Reader, Reading, Syntax},
    unreadable,
};
use crate::{
    Error, InputFormat, Result, Warning,
    input::{Bytes, Lines, Margin, Mender, OtherFormat, Signature},
    message::{advice, limits},
};

const SAMPLE_BYTES: usize = 64 << 10;

/// Every format but folded stacks, which no line proves and which are tried when nothing else fits.
pub(crate) static READERS: &[Reader] = &[
    massif::READER,
    dhat::READER,
    perf_trace::READER,
    argdist::READER,
    heaptrack::READER,
    dump::READER,
    pprof::READER,
    leaks::memcheck::READER,
    leaks::sanitizer::READER,
    leaks::memleak::READER,
];
/// A bug report may quote one of these beside a heap profile, and then the profile is read.
const LEAK_REPORTS: [InputFormat; 3] =
    [InputFormat::Memcheck, InputFormat::LeakSanitizer, InputFormat::Memleak];

type ReadLines = fn(&mut Lines<'_>, &ReadOptions) -> Result<Reading>;

pub(crate) fn is_binary_format(head: &[u8]) -> bool {
    READERS
        .iter()
        .any(|reader| matches!(reader.syntax, Syntax::Binary { is_start, .. } if is_start(head)))
}

/// Reads the input with whichever of the readers knows it.
pub(crate) fn read(
    mut bytes: Bytes<'_>,
    readers: &'static [Reader],
    options: &ReadOptions,
) -> Result<Reading> {
    for reader in readers.iter().filter(|reader| is_allowed(reader, options.format)) {
        if let Syntax::Binary { is_start, read } = reader.syntax
            && is_start(bytes.peek(SAMPLE_BYTES)?)
        {
            let reading = read(&mut bytes, options)?;
            return Ok(with_warnings(reading, None, bytes.was_cut()));
        }
    }
    let mut lines = Lines::new(bytes);
    let (format, read) = find_text(&mut lines, readers, options.format)?;
    lines.watch_for_other_formats(Box::new(move |line| {
        let mut others = readers.iter().filter(|reader| reader.formats[0] != format);
        others.find(|reader| is_proof(reader, line)).map(|reader| reader.formats[0].to_string())
    }));
    let reading = read(&mut lines, options)?;
    Ok(with_warnings(reading, lines.other_format(), lines.was_cut()))
}

fn with_warnings(mut reading: Reading, other: Option<&OtherFormat>, was_cut: bool) -> Reading {
    if let Some(OtherFormat { line, name }) = other {
        let note =
            Warning::note("other format", format!("line {line} starts another kind of profile"));
        reading.warnings.push(note.advise(advice::read_as(name)));
    }
    if was_cut {
        let message = "the compressed data is cut short; what came before the cut is used";
        reading.warnings.damage("compressed", message);
    }
    reading
}

fn is_allowed(reader: &Reader, wanted: Option<InputFormat>) -> bool {
    wanted.is_none_or(|format| reader.formats.contains(&format))
}

fn is_proof(reader: &Reader, line: &str) -> bool {
    matches!(reader.syntax, Syntax::Text { proof, .. } if proof(line))
}

/// A text format that a sample has shown.
struct Found {
    format: InputFormat,
    read: ReadLines,
    margin: Margin,
    signature: Option<Signature>,
}

/// Finds the format, and leaves `lines` before the profile's start, set to mend what it needs.
fn find_text(
    lines: &mut Lines<'_>,
    readers: &[Reader],
    wanted: Option<InputFormat>,
) -> Result<(InputFormat, ReadLines)> {
    let is_any_formats = |line: &str| {
        readers.iter().any(|reader| match reader.syntax {
            Syntax::Text { proof, signature, .. } => signature.unwrap_or(proof)(line),
            Syntax::Binary { .. } => false,
        })
    };
    let mut first_sample = None;
    let mut passed = 0;
    // A format that the text has, although another was asked for.
    let mut other: Option<Found> = None;
    loop {
        let (sample, more) = lines.peek(SAMPLE_BYTES)?;
        let mender = Mender::for_sample(sample, &is_any_formats);
        let mut proofs =
            mender.mend_all(sample).filter_map(|line| find_proof(&line, readers, wanted));
        let proven = proofs.next().map(|first| match LEAK_REPORTS.contains(&first.format) {
            true => proofs.find(|other| !LEAK_REPORTS.contains(&other.format)).unwrap_or(first),
            false => first,
        });
        drop(proofs);
        if let Some(found) = proven.or_else(|| find_folded(sample, &mender, wanted, passed == 0)) {
            let mender = mender.with_margin(found.margin, found.signature);
            let is_needed = mender.changes(sample);
            lines.set_mender(mender, is_needed);
            return Ok((found.format, found.read));
        }

        // Half the sample stays, since a header comes before the line that proves its format.
        let half = &sample[..sample.len() / 2];
        let skipped = memchr::memchr_iter(b'\n', half).count().max(1);
        if wanted == Some(InputFormat::LeakSanitizer) && other.is_none() {
            other = mender.mend_all(sample).find_map(|line| find_proof(&line, readers, None));
        }
        let head: &Vec<u8> = first_sample.get_or_insert_with(|| sample.to_vec());
        // LeakSanitizer prints nothing when nothing has leaked.
        if !more
            && wanted == Some(InputFormat::LeakSanitizer)
            && !unreadable::is_binary(head)
            && let Syntax::Text { read, .. } = leaks::sanitizer::READER.syntax
        {
            let Some(Found { format, .. }) = other else {
                return Ok((InputFormat::LeakSanitizer, read));
            };
            let words =
                "this text has no report of LeakSanitizer's, but it has another kind of profile";
            return Err(Error::no_data(words).advise(advice::read_as(&format.to_string())));
        }
        if !more || passed > limits::PREAMBLE_BYTES || unreadable::is_binary(head) {
            return Err(unreadable::refusal(head, wanted, lines.was_cut()));
        }
        for _ in 0..skipped {
            lines.advance()?;
            lines.set_aside();
            // Short lines cost more to search than their bytes suggest.
            passed += lines.text().len().max(32);
        }
    }
}

fn find_proof(line: &str, readers: &[Reader], wanted: Option<InputFormat>) -> Option<Found> {
    let mut proven = None;
    let margin = Margin::learn(line, |rest| {
        proven = readers.iter().find(|reader| is_allowed(reader, wanted) && is_proof(reader, rest));
        proven.is_some()
    })?;
    let Reader { formats, syntax: Syntax::Text { signature, read, .. } } = *proven? else {
        return None;
    };
    Some(Found { format: formats[0], read, margin, signature })
}

fn find_folded(
    sample: &[u8],
    mender: &Mender,
    wanted: Option<InputFormat>,
    is_start: bool,
) -> Option<Found> {
    let is_possible = match wanted {
        Some(format) => format == InputFormat::Folded,
        None => unreadable::recognise(sample).is_none(),
    };
    if !is_possible {
        return None;
    }
    let mended: Vec<String> = mender.mend_all(sample).collect();
    let margin = folded::margin(&mended, wanted.is_some(), is_start)?;
    Some(Found { format: InputFormat::Folded, read: folded::read, margin, signature: None })
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use super::*;
    use crate::input::{Progress, Source};

    /// It starts as UTF-16 does, and has lines that a mender would change.
    const DATA: &[u8] = b"\xff\xfeTOY\r> snapshot=0\r\0\x1b[m";

    static TOY: [Reader; 2] = [
        massif::READER,
        Reader {
            formats: &[InputFormat::Folded],
            syntax: Syntax::Binary {
                is_start,
                read: |bytes, _| {
                    let mut all = vec![];
                    bytes.read_to_end(&mut all)?;
                    let mut reading = Reading::new(InputFormat::Folded);
                    reading.about.command = all.escape_ascii().to_string();
                    Ok(reading)
                },
            },
        },
    ];

    fn is_start(head: &[u8]) -> bool {
        head.starts_with(&DATA[..5])
    }

    #[test]
    fn a_binary_reader_gets_its_bytes_decompressed_and_otherwise_untouched() {
        let data = DATA.repeat(10_000);
        let mut gzip = flate2::write::GzEncoder::new(vec![], flate2::Compression::fast());
        gzip.write_all(&data).unwrap();
        for input in [data.clone(), gzip.finish().unwrap()] {
            let reading = std::thread::scope(|scope| {
                let source = Source::from_reader(&*input, Progress::default(), is_start, scope)?;
                read(Bytes::new(source), &TOY, &ReadOptions::default())
            });
            assert!(reading.unwrap().about.command == data.escape_ascii().to_string());
        }
    }
}
