//! Undoing, line by line, what happened to a text on its way here.
//!
//! A reader lends its *signature*, a test for lines that can only be its own. Whatever stands
//! in front of such a line is margin. Prose passes through, for the reader to ignore.

use std::{borrow::Cow, sync::LazyLock};

use quoted_printable::ParseMode;
use regex::Regex;

use super::Margin;
use crate::{Result, limits, text::decode};

/// Whether a trimmed line belongs to a format.
pub(crate) type Signature = fn(&str) -> bool;

static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\(B)").expect("the pattern is valid"));

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let names =
        "pre|code|span|a|div|br|p|td|tr|tbody|table|b|i|em|strong|font|li|ol|textarea|body|html";
    let upper = "PRE|CODE|BR|BODY|HTML";
    Regex::new(&format!(r"</?(?:{names}|{upper})(?: [^<>]*)?/?>")).expect("the pattern is valid")
});

/// How the later pieces of a quoted-printable line start.
#[derive(Clone, Debug, Default)]
struct Continuation {
    margin: Margin,
    padding: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Mender {
    margin: Margin,
    /// Without one, the margin stays as it was set.
    signature: Option<Signature>,
    html: bool,
    quoted_printable: Option<Continuation>,
    /// The pieces so far of a line that mail broke up.
    pending: String,
}

impl Mender {
    /// A mender for the encodings that the sample shows. It leaves margins alone.
    pub fn for_sample(sample: &[u8], is_signature: Signature) -> Self {
        let has = |text: &str| memchr::memmem::find(sample, text.as_bytes()).is_some();
        let lines = || sample.split(|&byte| byte == b'\n').map(plain);
        let is_bare_signature = |line: &str| Margin::learn(line, is_signature).is_some();
        let mut mender = Self::default();

        let opening =
            ["<pre", "<PRE", "<html", "<HTML", "<code", "<textarea"].iter().any(|tag| has(tag));
        if opening || has("&lt;") || has("&gt;") {
            // Such text may be a function's name, so it has to stand outside the profile's lines.
            let is_markup = |line: &str| {
                let is_tagged = opening && TAG.is_match(line);
                (is_tagged
                    && !is_bare_signature(line)
                    && !line.ends_with(|c: char| c.is_ascii_digit()))
                    || (!is_bare_signature(line) && is_bare_signature(&unescape(line)))
            };
            mender.html = lines().any(|line| is_markup(&line));
        }

        if ["=3D", "=20", "=\n", "=\r"].iter().any(|text| has(text)) {
            let lines: Vec<Cow<'_, str>> = lines().collect();
            let is_broken = |line: &str| line.len() >= 70 && line.ends_with('=');
            let is_evidence =
                |line: &str| is_broken(line) || line.contains("=3D") || line.ends_with("=20");
            // `time=1234` would decode too, so one plain `=` in the profile rules it out.
            let rules_out = |line: &str| has_plain_equals(line) && is_bare_signature(line);
            if lines.iter().any(|line| is_evidence(line))
                && !lines.iter().any(|line| rules_out(line))
            {
                let later = lines.windows(2).filter(|pair| is_broken(&pair[0]));
                let later: Vec<&str> = later.map(|pair| pair[1].as_ref()).collect();
                mender.quoted_printable =
                    Some(Continuation::of(&later, lines.iter().map(AsRef::as_ref)));
            }
        }
        mender
    }

    pub fn with_margin(self, margin: Margin, signature: Option<Signature>) -> Self {
        Self { margin, signature, ..self }
    }

    /// The sample's lines, mended.
    pub fn mend_all(&self, sample: &[u8]) -> Result<Vec<String>> {
        let (mut mender, mut lines, mut line) = (self.clone(), vec![], String::new());
        for piece in sample.split(|&byte| byte == b'\n') {
            if mender.push(piece, &mut line)? {
                lines.push(std::mem::take(&mut line));
            }
        }
        Ok(lines)
    }

    /// Takes a line of the input. True if that completes a line, which is then added to `mended`.
    pub(super) fn push(&mut self, raw: &[u8], mended: &mut String) -> Result<bool> {
        let line = plain(raw);
        let Some(continuation) = &self.quoted_printable else {
            self.finish(&line, mended);
            return Ok(true);
        };
        let piece = if self.is_mid_line() { continuation.strip(&line) } else { &line };
        let unfinished = piece.strip_suffix('=');
        self.pending.push_str(unfinished.unwrap_or(piece));
        limits::LINE_BYTES.check(self.pending.len())?;
        if unfinished.is_none() {
            self.flush(mended);
        }
        Ok(unfinished.is_none())
    }

    pub(super) fn is_mid_line(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Completes a line that mail broke up. False if there is none.
    pub(super) fn flush(&mut self, mended: &mut String) -> bool {
        let encoded = std::mem::take(&mut self.pending);
        // The decoder would drop the characters that a later editor put in.
        let mut decoded = vec![];
        for run in encoded.as_bytes().chunk_by(|a, b| a.is_ascii_graphic() == b.is_ascii_graphic())
        {
            match run.contains(&b'=').then(|| quoted_printable::decode(run, ParseMode::Robust)) {
                Some(Ok(bytes)) => decoded.extend(bytes),
                _ => decoded.extend(run),
            }
        }
        self.finish(&plain(&decoded), mended);
        !encoded.is_empty()
    }

    fn finish(&mut self, line: &str, mended: &mut String) {
        let unescaped;
        let line = if self.html {
            unescaped = plain(unescape(line).as_bytes()).into_owned();
            &unescaped
        } else {
            line
        };
        mended.push_str(match self.signature {
            Some(is_signature) => self.margin.follow(line, is_signature),
            None => self.margin.strip(line),
        });
    }
}

impl Continuation {
    /// Whatever was put before every line after the mail was encoded stands before these too.
    fn of<'a>(later_pieces: &[&'a str], all: impl Iterator<Item = &'a str>) -> Self {
        let margin = Margin::common(later_pieces);
        let blanks = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        // A piece may itself start with a blank, so rules and keys, which never do, count too.
        let starts = all.filter(|line| line.contains("-----") || line.contains("=3D"));
        let padding =
            later_pieces.iter().copied().chain(starts).map(|line| blanks(margin.strip(line))).min();
        Self { margin, padding: padding.unwrap_or(0) }
    }

    fn strip<'a>(&self, piece: &'a str) -> &'a str {
        let rest = self.margin.strip(piece);
        let blanks =
            rest.bytes().take(self.padding).take_while(|byte| b" \t".contains(byte)).count();
        &rest[blanks..]
    }
}

/// The line as text, without colours, odd blanks or anything after its last visible character.
fn plain(raw: &[u8]) -> Cow<'_, str> {
    let mut line = decode(raw.trim_ascii_end());
    if line.bytes().fold(false, |odd, byte| odd | !(b'\t'..=b'~').contains(&byte) | (byte == 0x1b))
    {
        if line.contains('\x1b') {
            line = COLOUR.replace_all(&line, "").into_owned().into();
        }
        let spaced = line.replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ");
        line = spaced
            .replace(['\0', '\x1a', '\u{200b}', '\u{feff}'], "")
            .trim_ascii_end()
            .to_owned()
            .into();
    }
    line
}

fn unescape(line: &str) -> String {
    html_escape::decode_html_entities(&TAG.replace_all(line, "")).into_owned()
}

fn has_plain_equals(line: &str) -> bool {
    let is_hex = |byte: &u8| matches!(byte, b'0'..=b'9' | b'A'..=b'F');
    // The end of the line may be a soft break, or a cut.
    line.trim_end_matches('=')
        .split('=')
        .skip(1)
        .any(|after| !after.as_bytes().iter().take(2).all(is_hex))
}
