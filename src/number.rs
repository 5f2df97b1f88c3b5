//! Reading whole numbers.

use crate::{Error, Result};

/// Reads digits that may have commas between them. `None` means that it is no such number.
pub(crate) fn parse_count(text: &[u8]) -> Option<Result<u64>> {
    text.first().filter(|byte| byte.is_ascii_digit())?;
    let mut value = Some(0u64);
    for &byte in text.iter().filter(|&&byte| byte != b',') {
        let digit = byte.checked_sub(b'0').filter(|&digit| digit < 10)?;
        value = value.and_then(|value| value.checked_mul(10)?.checked_add(digit.into()));
    }
    Some(value.ok_or_else(Error::overflow))
}
