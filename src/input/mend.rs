//! Undoing, line by line, what happened to a text on its way here.
//!
//! A reader lends its *signature*, a test for lines that can only be its own. Whatever stands
//! in front of such a line is margin. Prose passes through, for the reader to ignore.

use std::{borrow::Cow, sync::LazyLock};

use quoted_printable::ParseMode;
use regex::Regex;

use super::{Margin, Signature};
use crate::{
    Result,
    message::limits,
    text::{decode, pattern},
};

static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\(B)"));

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let names =
        "pre|code|span|a|div|br|p|td|tr|tbody|table|b|i|em|strong|font|li|ol|textarea|body|html";
    let upper = "PRE|CODE|BR|BODY|HTML";
    // The page's own text on the same line as the profile's first or last goes too.
    let outside = r"^.*<(?:pre|PRE)(?: [^<>]*)?>|</(?:pre|PRE)>.*$";
    pattern(&format!(r"{outside}|</?(?:{names}|{upper})(?: [^<>]*)?/?>"))
});

/// How the later pieces of a quoted-printable line start.
#[derive(Clone, Debug, Default)]
struct Continuation {
    margin: Margin,
    /// The quotes and blanks after it.
    quoting: String,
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
    pub fn for_sample(sample: &[u8], is_signature: &dyn Fn(&str) -> bool) -> Self {
        let has = |text: &str| memchr::memmem::find(sample, text.as_bytes()).is_some();
        let is_bare_signature = |line: &str| Margin::learn(line, is_signature).is_some();
        // A command's arguments may hold any text, over several lines, so they prove nothing.
        let lines = || {
            let mut is_in_command = false;
            split_lines(sample).map(plain).map(move |line| {
                let starts_command = line.contains("cmd: ") && !line.ends_with('=');
                if is_in_command || starts_command {
                    let is_own = is_bare_signature(&line);
                    if is_in_command && !is_own {
                        return Cow::Borrowed("");
                    }
                    is_in_command = is_own && starts_command;
                }
                line
            })
        };
        let mut mender = Self::default();

        let opening =
            ["<pre", "<PRE", "<html", "<HTML", "<code", "<textarea"].iter().any(|tag| has(tag));
        if opening || has("&lt;") || has("&gt;") {
            // Such text may be a function's name, so it has to stand outside the profile's lines.
            let is_markup = |line: &str| {
                let may_be_folded =
                    line.ends_with(|c: char| c.is_ascii_digit()) && !line.starts_with('<');
                let is_tagged = opening && TAG.is_match(line) && !may_be_folded;
                !is_bare_signature(line) && (is_tagged || is_bare_signature(&unescape(line)))
            };
            mender.html = lines().any(|line| is_markup(&line));
        }

        if ["=3D", "=\n", "=\r", "quoted-printable"].iter().any(|text| has(text)) {
            let lines: Vec<Cow<'_, str>> = lines().collect();
            let is_own = |line: &str| {
                is_bare_signature(line) || (mender.html && is_bare_signature(&unescape(line)))
            };
            let is_evidence = |line: &str| {
                is_broken(line)
                    || line.ends_with(": quoted-printable")
                    || line.contains(" =3D ")
                    || (line.contains("=3D") && is_own(line))
            };
            // `time=1234` would decode too, so anything that mail would have encoded rules it out.
            let long_rule = "-".repeat(78);
            let rules_out =
                |line: &str| line.contains(&long_rule) || (has_plain_equals(line) && is_own(line));
            if lines.iter().any(|line| is_evidence(line))
                && !lines.iter().any(|line| rules_out(line))
            {
                mender.quoted_printable = Some(Continuation::of(&lines));
            }
        }
        mender
    }

    pub fn with_margin(self, margin: Margin, signature: Option<Signature>) -> Self {
        Self { margin, signature, ..self }
    }

    /// The sample's lines, mended. A sample is too short to hold a line past the limit.
    pub fn mend_all(&self, sample: &[u8]) -> impl Iterator<Item = String> {
        let mut mender = self.clone();
        split_lines(sample).filter_map(move |piece| {
            let mut line = String::new();
            mender.push(piece, &mut line).ok()?.then_some(line)
        })
    }

    /// Whether mending would change anything but the blanks at the ends of the sample's lines.
    pub fn changes(&self, sample: &[u8]) -> bool {
        let (mut mender, mut mended) = (self.clone(), String::new());
        split_lines(sample).any(|line| {
            mended.clear();
            let is_whole = mender.push(line, &mut mended).unwrap_or(false);
            let line = line.trim_ascii_end();
            !is_whole || (mended.as_bytes() != line && mended != decode(line))
        })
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

    pub(super) fn has_margin(&self) -> bool {
        self.margin != Margin::default()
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
    fn of(lines: &[Cow<'_, str>]) -> Self {
        // A piece may itself start with a blank or `>`. Rules and keys never do, so they count too.
        let is_telling = |&(at, line): &(usize, &str)| {
            is_broken(line)
                || (at > 0 && is_broken(&lines[at - 1]))
                || line.contains("-----")
                || line.contains("=3D")
        };
        let telling: Vec<_> =
            lines.iter().map(AsRef::as_ref).enumerate().filter(is_telling).collect();
        let margin = Margin::common(&telling).without_inner_quotes();
        let starts = telling.iter().map(|(_, line)| margin.strip(line));
        let first = starts.clone().next().unwrap_or_default();
        let shared = starts.map(|start| shared_quoting(start, first)).min().unwrap_or(0);
        Self { quoting: first[..shared].to_owned(), margin }
    }

    fn strip<'a>(&self, piece: &'a str) -> &'a str {
        let rest = self.margin.strip(piece);
        &rest[shared_quoting(rest, &self.quoting)..]
    }
}

/// The length of the quotes and blanks that both texts start with.
fn shared_quoting(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b && b"> \t".contains(a)).count()
}

/// Whether the line ends in a quoted-printable soft break.
fn is_broken(line: &str) -> bool {
    line.len() >= 60 && line.ends_with('=')
}

fn split_lines(sample: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', sample).chain([sample.len()]);
    ends.map(move |end| &sample[std::mem::replace(&mut start, end + 1)..end])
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
