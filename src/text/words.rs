//! Shortening names and paths, and making lists of them.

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
