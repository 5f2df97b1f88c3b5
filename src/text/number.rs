//! Reading whole numbers, and hexadecimal bytes.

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
