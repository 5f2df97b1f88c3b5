//! Valgrind's way of writing a frame: `0x1091D0: function (file.c:5)`.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    profile::{FrameLabel, Module},
    text::{is_digits, parse_hex, pattern},
};

/// Splits off the last bracketed group, if a blank or nothing comes before it.
pub(super) fn split_last_group(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_suffix(')')?;
    let mut depth = 0usize;
    for (at, byte) in inner.bytes().enumerate().rev() {
        match byte {
            b')' => depth += 1,
            b'(' if depth > 0 => depth -= 1,
            b'(' if at == 0 || inner[..at].ends_with(' ') => {
                return Some((inner[..at].trim_end(), &inner[at + 1..]));
            }
            b'(' => break,
            _ => {}
        }
    }
    None
}

pub(super) fn parse(label: &str) -> FrameLabel {
    let (address, rest) = split_address(label);
    let mut parsed = FrameLabel { address, ..FrameLabel::default() };
    let rest = without_remark(rest).unwrap_or(rest);
    let symbol = split_location(rest, &mut parsed).unwrap_or(rest);
    // `--sym-offsets=yes` writes `function+82`.
    let symbol = match symbol.rsplit_once('+') {
        Some((name, offset)) if is_digits(offset) && !name.is_empty() => name,
        _ => symbol,
    };
    parsed.frame.symbol = known(symbol).into();
    parsed
}

/// Whether a frame's label ends as Valgrind ends one, rather than having been cut.
pub(super) fn has_location(label: &str) -> bool {
    let rest = split_address(label).1;
    split_location(rest, &mut FrameLabel::default()).is_some() || without_remark(rest).is_some()
}

/// `load (app.c:5) <-- here`, up to the end of its location.
fn without_remark(text: &str) -> Option<&str> {
    static PLACED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(.*? \((?:in /[^()]*|[^() ]+:[0-9]+)\))[ \t<*`|]"));
    // The pattern is too slow for every label.
    let may_have_one = !text.ends_with(')') || text.matches(" (").nth(1).is_some();
    (may_have_one && text.contains(" (")).then(|| Some(PLACED.captures(text)?.get(1)?.as_str()))?
}

fn split_address(label: &str) -> (Option<u64>, &str) {
    let parts = label.strip_prefix("0x").and_then(|rest| rest.split_once(':'));
    // Valgrind's own test results mask addresses with dots.
    match parts.filter(|(hex, _)| hex.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'.'))
    {
        Some((hex, rest)) => (parse_hex(hex), rest.trim_start()),
        // What is left where someone has removed the address.
        None => (None, label.strip_prefix(": ").unwrap_or(label)),
    }
}

/// Fills in the label's file and line, or its module, and gives the text before it.
fn split_location<'a>(text: &'a str, label: &mut FrameLabel) -> Option<&'a str> {
    // A path may hold a bracket that nothing closes.
    let unbalanced = || {
        text.strip_suffix(')')?
            .rsplit_once(" (in /")
            .map(|(name, _)| (name, &text[name.len() + 2..text.len() - 1]))
    };
    let (symbol, place) = unbalanced().or_else(|| split_last_group(text))?;
    let numbered = |text: &'a str| text.rsplit_once(':').filter(|(_, number)| is_digits(number));
    if let Some(object) = place.strip_prefix("in ").or_else(|| place.strip_prefix("within ")) {
        label.module = Module::at(known(object));
    } else if let Some(last) = numbered(place) {
        // The dhat crate adds a column.
        let (file, line) = numbered(last.0).unwrap_or(last);
        label.frame.file = known(file).into();
        label.frame.line =
            line.parse().ok().filter(|&line| line > 0 && !label.frame.file.is_empty());
    } else if place.starts_with('/') || place == "???" {
        label.module = Module::at(known(place));
    } else {
        return None;
    }
    Some(symbol)
}

fn known(text: &str) -> &str {
    if text == "???" { "" } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_label_splits_from_the_right() {
        for (label, symbol, file, line, object) in [
            ("0x1: f(int) const (a.cc:4)", "f(int) const", "a.cc", Some(4), ""),
            ("0x1: f (in /opt/my app (x86)/lib.so)", "f", "", None, "/opt/my app (x86)/lib.so"),
            ("0x1: f (in /opt/odd)/lib.so)", "f", "", None, "/opt/odd)/lib.so"),
            ("0x1: ??? (in /lib/libz.so)", "", "", None, "/lib/libz.so"),
            ("0x1: (within /lib/libz.so)", "", "", None, "/lib/libz.so"),
            ("0x1: ???", "", "", None, ""),
            ("0x1: f (???:304)", "f", "", None, ""),
            ("0x1: f (in ???)", "f", "", None, ""),
            ("0x1: (below main) (libc-start.c:2)", "(below main)", "libc-start.c", Some(2), ""),
            ("0x........: (below main)", "(below main)", "", None, ""),
            ("0x1: operator+(A)+82 (a.cc:1)", "operator+(A)", "a.cc", Some(1), ""),
            ("0x1: main::{lambda(int)", "main::{lambda(int)", "", None, ""),
            ("0xab: f (/usr/bin/app)", "f", "", None, "/usr/bin/app"),
            ("0xab: app::main (src/main.rs:7:22)", "app::main", "src/main.rs", Some(7), ""),
            ("0x1: f (a.c:4)  <-- this (I think)", "f", "a.c", Some(4), ""),
            ("no address", "no address", "", None, ""),
        ] {
            let FrameLabel { frame, module, .. } = parse(label);
            assert_eq!(
                (&*frame.symbol, &*frame.file, frame.line, &*module.unwrap_or_default().path),
                (symbol, file, line, object),
                "{label}"
            );
        }
    }
}
