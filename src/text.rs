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
    // Checking every byte, without stopping early, is a loop that the compiler vectorises.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_unsafe) {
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
    if text.len() <= most || text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    text.chars().take(most.saturating_sub(1)).chain(['…']).collect()
}

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// `a, b and c`, with a count in place of all but the first few.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST_NAMES: usize = 6;
    let mut names: Vec<String> =
        names.into_iter().map(|name| excerpt(name.as_ref(), 300)).collect();
    if names.len() > MOST_NAMES {
        let more = format!("{} more", names.len() + 1 - MOST_NAMES);
        names.splice(MOST_NAMES - 1.., [more]);
    }
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `None` unless it is one or more pairs of digits.
pub(crate) fn from_hex(digits: &str) -> Option<Box<[u8]>> {
    let byte = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    (0..digits.len().max(1)).step_by(2).map(byte).collect()
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Cargo and rustup name what they build `libstd-0123456789abcdef.so`.
pub(crate) fn without_build_hash(name: &str) -> std::borrow::Cow<'_, str> {
    let is_hash = |rest: &str| {
        let length = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        length == 16 && rest.bytes().take(length).all(|byte| byte.is_ascii_hexdigit())
    };
    match name.rsplit_once('-') {
        Some((start, rest)) if is_hash(rest) => [start, &rest[16..]].concat().into(),
        _ => name.into(),
    }
}

/// A zero-width space. In folded stacks it keeps a name's last number from passing for a weight.
pub(crate) const END_OF_NAME: char = '\u{200b}';

/// jeprof writes `main<0000000000001060>`, or `helper[inline]`.
pub(crate) fn without_jeprof_suffix(name: &str) -> &str {
    let name = name.strip_suffix("[inline]").unwrap_or(name);
    let is_address = |hex: &str| {
        let is_padded = hex.len() == 16 || (hex.len() == 8 && hex.starts_with('0'));
        is_padded && hex.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    match name.strip_suffix('>').and_then(|name| name.rsplit_once('<')) {
        Some((function, hex)) if !function.is_empty() && is_address(hex) => function,
        _ => name,
    }
}
