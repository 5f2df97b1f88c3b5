//! Splitting a profile into its top-level fields, so that limits apply before each is decoded.

use prost::encoding::decode_varint;

pub(super) const SAMPLE: usize = 2;
const NUMBER: usize = 0;
const MESSAGE: usize = 2;
/// The format may gain fields, but not this many.
const LAST_TAG: usize = 30;

pub(super) struct Field<'a> {
    pub tag: usize,
    /// With its key, and without.
    pub whole: &'a [u8],
    pub content: &'a [u8],
}

pub(super) enum Fault {
    Cut,
    Foreign,
}

/// Takes the first field off the data.
pub(super) fn split_off<'a>(data: &mut &'a [u8]) -> Result<Field<'a>, Fault> {
    let mut rest = *data;
    let mut number = || {
        let is_cut = rest.len() < 10 && rest.iter().all(|byte| byte & 0x80 != 0);
        let number = decode_varint(&mut rest)
            .map_err(|_| if is_cut { Fault::Cut } else { Fault::Foreign })?;
        // A time in nanoseconds is too large for WebAssembly's `usize`, but only keys and lengths are used.
        Ok(usize::try_from(number).unwrap_or(usize::MAX))
    };
    let key = number()?;
    let length = match (key >> 3, key & 7) {
        (1..=6 | 11 | 13 | 16..=LAST_TAG, MESSAGE) => number()?,
        (7..=10 | 12..=LAST_TAG, NUMBER) => number().map(|_| 0)?,
        _ => return Err(Fault::Foreign),
    };
    let (content, after) = rest.split_at_checked(length).ok_or(Fault::Cut)?;
    let whole = &data[..data.len() - after.len()];
    *data = after;
    Ok(Field { tag: key >> 3, whole, content })
}

/// There is no magic number, so the start has to be the format's fields and nothing else.
pub(super) fn is_start(head: &[u8]) -> bool {
    let (mut rest, mut count) = (head, 0);
    while !rest.is_empty() {
        match split_off(&mut rest) {
            Ok(field) if field.tag <= 15 => count += 1,
            Ok(_) => {}
            Err(Fault::Cut) => break,
            Err(Fault::Foreign) => return false,
        }
    }
    // Text can pass for a few fields, but has no such small bytes; UTF-16 has zeros.
    count >= 2 && head[..head.len() - rest.len()].iter().any(|byte| (1..=8).contains(byte))
}
