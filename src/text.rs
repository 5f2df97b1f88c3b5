//! Turning other people's bytes into text that is safe to show.

use std::borrow::Cow;

/// Spells out control characters (`\n`, `\u{1b}`) and direction overrides, so that the text
/// cannot steer a terminal or break XML. Every name and message from this crate has been
/// through it.
pub fn printable(text: &str) -> Cow<'_, str> {
    fn is_unsafe(c: char) -> bool {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    }
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    Cow::Owned(safe)
}

/// Reads UTF-8, taking any byte that is not as Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    Cow::Owned(text)
}

/// At most `most` characters of the text, ending in an ellipsis if some were cut.
pub(crate) fn excerpt(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads digits that may have commas between them. `None` means that it is no such number.
pub(crate) fn parse_count(text: &[u8]) -> Option<crate::Result<u64>> {
    text.first().filter(|byte| byte.is_ascii_digit())?;
    let mut value = Some(0u64);
    for &byte in text.iter().filter(|&&byte| byte != b',') {
        let digit = byte.checked_sub(b'0').filter(|&digit| digit < 10)?;
        value = value.and_then(|value| value.checked_mul(10)?.checked_add(digit.into()));
    }
    Some(value.ok_or_else(crate::Error::overflow))
}

/// Whether the line is a Markdown or Jira code fence.
pub(crate) fn is_fence(line: &str) -> bool {
    ["```", "~~~", "{code", "{noformat"].iter().any(|fence| line.trim_start().starts_with(fence))
}

/// Whether a last line without a newline may be the start of a record, rather than a sentence, a
/// prompt or a fence.
pub(crate) fn may_be_stump(line: &str) -> bool {
    let is_word =
        |word: &&str| word.trim_end_matches(['.', ',', '?', '!']).chars().all(char::is_alphabetic);
    let is_sentence = line.split_whitespace().filter(is_word).count() >= 4
        && line.contains(char::is_uppercase)
        && !line.contains(['(', '<', '=', '|']);
    !(is_sentence || is_fence(line) || line.ends_with(['#', '$']))
}

/// Whether the line stands for lines that someone left out.
pub(crate) fn is_ellipsis(line: &str) -> bool {
    let line = line.trim_matches(|c: char| c.is_whitespace() || "|[]<>()".contains(c));
    line.starts_with("..") || line.starts_with(['…', '⋮']) || line.eq_ignore_ascii_case("snip")
}
