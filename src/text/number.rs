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

/// For text that is known to be digits, so that it can only overflow. Any other counts as 0.
pub(crate) fn parse_digits(digits: &str) -> Result<u64> {
    parse_count(digits.as_bytes()).unwrap_or(Ok(0))
}

/// A hexadecimal number without `0x`.
pub(crate) fn parse_hex(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}

/// A hexadecimal number with `0x`.
pub(crate) fn parse_address(text: &str) -> Option<u64> {
    parse_hex(text.strip_prefix("0x")?)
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
