//! What a weight counts, and how to print one.

use std::{fmt, str::FromStr};

use crate::Error;

/// What the numbers of a profile count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Bytes, shown in binary multiples.
    Bytes,
    /// Microseconds.
    Microseconds,
    /// Function or system calls.
    Calls,
    /// Heap blocks.
    Blocks,
    /// Events of some other kind.
    Events,
    /// A plain number.
    Count,
}

const NAMES: [(Unit, &str); 6] = [
    (Unit::Bytes, "bytes"),
    (Unit::Microseconds, "microseconds"),
    (Unit::Calls, "calls"),
    (Unit::Blocks, "blocks"),
    (Unit::Events, "events"),
    (Unit::Count, "count"),
];

impl Unit {
    /// A value for people to read: `666.0 MiB`, `30.2 ms`, `1,234 calls`.
    pub fn format(self, value: u64) -> String {
        match self {
            Self::Bytes => scaled(value, 1024.0, &["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]),
            Self::Microseconds => scaled(value, 1000.0, &["µs", "ms", "s"]),
            _ => self.exact(value),
        }
    }

    pub(crate) fn exact(self, value: u64) -> String {
        let name = self.to_string();
        match (self, value) {
            (Self::Count, _) => with_commas(value),
            (_, 1) => format!("1 {}", name.trim_end_matches('s')),
            _ => format!("{} {name}", with_commas(value)),
        }
    }

    /// Whether it can be memory. Folded stacks are plain counts unless the user says otherwise.
    pub(crate) fn may_be_memory(self) -> bool {
        matches!(self, Self::Bytes | Self::Blocks | Self::Count)
    }

    pub(crate) fn format_change(self, before: u64, after: u64) -> String {
        let sign = match after.cmp(&before) {
            std::cmp::Ordering::Less => "-",
            std::cmp::Ordering::Equal => "",
            std::cmp::Ordering::Greater => "+",
        };
        format!("{sign}{}", self.format(after.abs_diff(before)))
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(name_of(&NAMES, *self))
    }
}

impl FromStr for Unit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named(&NAMES, name)
    }
}

pub(crate) fn name_of<T: PartialEq>(names: &[(T, &'static str)], value: T) -> &'static str {
    names.iter().find(|(known, _)| *known == value).map_or("", |(_, name)| name)
}

pub(crate) fn named<T: Copy>(names: &[(T, &str)], name: &str) -> Result<T, Error> {
    names.iter().find(|(_, known)| *known == name).map(|(value, _)| *value).ok_or_else(|| {
        let known: Vec<&str> = names.iter().map(|(_, name)| *name).collect();
        Error::invalid_option(format!("expected one of {}", known.join(", ")))
    })
}

fn scaled(value: u64, step: f64, names: &[&str]) -> String {
    let (mut size, mut index) = (value as f64, 0);
    // 1023.96 KiB would round to "1024.0 KiB".
    while size >= step - 0.05 && index + 1 < names.len() {
        size /= step;
        index += 1;
    }
    match index {
        0 => format!("{value} {}", names[0]),
        _ => format!("{size:.1} {}", names[index]),
    }
}

pub(crate) fn with_commas(value: u64) -> String {
    let digits = value.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

pub(crate) fn percent(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * part as f64 / whole as f64 }
}

/// In whole percent, but never rounded to none or to all.
pub(crate) fn rough_share(part: u64, whole: u64) -> String {
    match percent(part, whole) {
        ..0.5 if part > 0 => "under 1%".to_owned(),
        99.5.. if part < whole => "over 99%".to_owned(),
        share => format!("{share:.0}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_read_in_their_own_unit() {
        assert_eq!(Unit::Bytes.format(1023), "1023 B");
        assert_eq!(Unit::Bytes.format(698_351_616), "666.0 MiB");
        assert_eq!(Unit::Bytes.format((1 << 20) - 1), "1.0 MiB");
        assert_eq!(Unit::Bytes.format(u64::MAX), "16.0 EiB");
        assert_eq!(Unit::Microseconds.format(30_239), "30.2 ms");
        assert_eq!(Unit::Calls.format(1), "1 call");
        assert_eq!(Unit::Calls.format(8_531_787), "8,531,787 calls");
        assert_eq!(Unit::Bytes.format_change(3072, 1024), "-2.0 KiB");
    }
}
