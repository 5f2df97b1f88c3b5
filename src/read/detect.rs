//! Telling the format from the content, wherever in the text the profile starts.

use super::{ReadOptions, Reading, argdist, dhat, folded, massif, mixup, perf_trace};
use crate::{
    InputFormat, Result,
    input::{Lines, Margin, Mender, Signature},
    limits,
    warning::Warnings,
};

const SAMPLE_BYTES: usize = 64 << 10;

pub(super) struct Reader {
    formats: &'static [InputFormat],
    /// A line that shows that the text is in this format.
    proof: Signature,
    /// A line that shows where the margin ends.
    signature: Option<Signature>,
    pub read: fn(&mut Lines<'_>, &ReadOptions) -> Result<Reading>,
}

static READERS: [Reader; 4] = [
    Reader {
        formats: &[InputFormat::Massif, InputFormat::MsPrint, InputFormat::Xtree],
        proof: massif::is_proof,
        signature: Some(massif::is_signature),
        read: massif::read,
    },
    Reader {
        formats: &[InputFormat::Dhat],
        proof: dhat::is_proof,
        signature: None,
        read: dhat::read,
    },
    Reader {
        formats: &[InputFormat::PerfTrace],
        proof: perf_trace::is_proof,
        signature: Some(perf_trace::is_proof),
        read: perf_trace::read,
    },
    Reader {
        formats: &[InputFormat::Argdist],
        proof: argdist::is_proof,
        signature: Some(argdist::is_proof),
        read: argdist::read,
    },
];

/// No single line proves folded stacks, so they are tried when nothing else fits.
static FOLDED: Reader = Reader {
    formats: &[InputFormat::Folded],
    proof: |_| false,
    signature: None,
    read: folded::read,
};

/// Notes a line, unknown to the reader of `own`, that starts a profile in another format.
pub(super) fn note_other_format(
    line: &str,
    number: u64,
    own: InputFormat,
    warnings: &mut Warnings,
) {
    if warnings.has("other format") {
        return;
    }
    let is_other = |reader: &&Reader| !reader.formats.contains(&own) && (reader.proof)(line.trim());
    if let Some(reader) = READERS.iter().find(is_other) {
        let format = reader.formats[0];
        let message = format!(
            "line {number} starts another kind of profile; to read that, pass --input-format {format}"
        );
        warnings.note("other format", message);
    }
}

/// Finds the reader, and leaves `lines` before the profile's start, set to mend what it needs.
pub(super) fn find_reader(
    lines: &mut Lines<'_>,
    wanted: Option<InputFormat>,
) -> Result<&'static Reader> {
    let is_allowed =
        |reader: &&Reader| wanted.is_none_or(|format| reader.formats.contains(&format));
    let proven_by =
        |line: &str| READERS.iter().filter(is_allowed).find(|reader| (reader.proof)(line));
    let mut first_sample = None;
    let mut passed = 0;
    loop {
        let (sample, more) = lines.peek(SAMPLE_BYTES)?;
        let mender = Mender::for_sample(sample, |line| {
            READERS.iter().any(|reader| reader.signature.unwrap_or(reader.proof)(line))
        });
        let mut reader = None;
        let mut margin = mender.mend_all(sample).find_map(|line| {
            Margin::learn(&line, |rest| {
                reader = proven_by(rest);
                reader.is_some()
            })
        });
        let may_be_folded = || wanted.is_some() || mixup::recognise(sample).is_none();
        if margin.is_none() && is_allowed(&&FOLDED) && may_be_folded() {
            let mended: Vec<String> = mender.mend_all(sample).collect();
            reader = Some(&FOLDED);
            margin = folded::margin(&mended, wanted.is_some(), passed == 0);
        }
        if let (Some(reader), Some(margin)) = (reader, margin) {
            let mender = mender.with_margin(margin, reader.signature);
            let is_needed = mender.changes(sample);
            lines.set_mender(mender, is_needed);
            return Ok(reader);
        }

        // Half the sample stays, since a header comes before the line that proves its format.
        let half = &sample[..sample.len() / 2];
        let skipped = memchr::memchr_iter(b'\n', half).count().max(1);
        let head: &Vec<u8> = first_sample.get_or_insert_with(|| sample.to_vec());
        if !more || passed > limits::PREAMBLE_BYTES || mixup::is_binary(head) {
            return Err(mixup::refusal(head, wanted, lines.source_was_cut()));
        }
        for _ in 0..skipped {
            lines.advance()?;
            // Short lines cost more to search than their bytes suggest.
            passed += lines.text().len().max(32);
        }
    }
}
