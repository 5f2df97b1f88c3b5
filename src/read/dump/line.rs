//! What one line of a dump says.

use crate::{
    InputFormat,
    profile::SourceFrame,
    text::{is_digits, parse_address, without_jeprof_suffix},
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Amount {
    pub objects: u64,
    pub bytes: u64,
}

impl Amount {
    pub fn plus(self, other: Self) -> Self {
        Self {
            objects: self.objects.saturating_add(other.objects),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }

    pub fn less(self, other: Self) -> Self {
        Self {
            objects: self.objects.saturating_sub(other.objects),
            bytes: self.bytes.saturating_sub(other.bytes),
        }
    }
}

/// `OBJECTS: BYTES [ALL_OBJECTS: ALL_BYTES]`
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub live: Amount,
    pub ever: Amount,
}

pub(super) enum Line<'a> {
    /// With the kind of profile, such as `heap_v2/524288`, and the sum of its stacks.
    Header(InputFormat, &'a str, Option<Counts>),
    /// With its addresses. jemalloc has the counts on the next line.
    Stack(Option<Counts>, &'a str),
    Total(Counts),
    /// jemalloc's share of one thread in a total.
    Thread,
    GoFrame(u64, Option<SourceFrame>),
    GoStatistics,
    /// One of those: the bytes in the goroutines' stacks.
    GoStacks(u64),
    SymbolsStart,
    MapsStart,
    Comment,
    Other,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Self {
        Self::known(line.trim()).unwrap_or(Self::Other)
    }

    fn known(line: &'a str) -> Option<Self> {
        Some(match line {
            "--- symbol" => Self::SymbolsStart,
            "MAPPED_LIBRARIES:" | "--- Memory map: ---" => Self::MapsStart,
            "# runtime.MemStats" => Self::GoStatistics,
            "" => Self::Comment,
            _ if line.strip_prefix("heap_v2/").is_some_and(is_digits) => {
                Self::Header(InputFormat::Jemalloc, line, None)
            }
            _ if line.starts_with("# Stack = ") => {
                let bytes = line.split(' ').nth(3).and_then(|bytes| bytes.parse().ok());
                bytes.map_or(Self::Comment, Self::GoStacks)
            }
            _ if line.starts_with('#') => go_frame(line[1..].trim_start()).unwrap_or(Self::Comment),
            _ if line.starts_with("t*:") => Self::Total(counts(&line[3..])?.0),
            _ if line.starts_with('t') => {
                line[1..].split_once(':').filter(|(id, _)| is_digits(id)).map(|_| Self::Thread)?
            }
            _ if line == "@" || line.starts_with("@ ") => Self::Stack(None, &line[1..]),
            _ => {
                let header = line.strip_prefix("heap profile:");
                let (counts, rest) = counts(header.unwrap_or(line))?;
                let rest = rest.trim_start().strip_prefix('@')?.trim_start();
                match header {
                    Some(_) => Self::Header(InputFormat::Gperftools, rest, Some(counts)),
                    None => Self::Stack(Some(counts), rest),
                }
            }
        })
    }
}

/// The counts that start the text, and the rest.
fn counts(text: &str) -> Option<(Counts, &str)> {
    let amount = |text: &str| {
        let (objects, bytes) = text.split_once(':')?;
        Some(Amount { objects: objects.trim().parse().ok()?, bytes: bytes.trim().parse().ok()? })
    };
    let (live, rest) = text.split_once('[')?;
    let (ever, rest) = rest.split_once(']')?;
    Some((Counts { live: amount(live)?, ever: amount(ever)? }, rest))
}

/// `None` for a word that is no address.
pub(super) fn addresses(text: &str) -> impl Iterator<Item = Option<u64>> {
    // C prints a null pointer in its own ways.
    text.split_ascii_whitespace().filter(|word| !matches!(*word, "0" | "(nil)")).map(parse_address)
}

/// `0x4b2c1e  main.load+0x3e  /src/my app/main.go:12`, or the address alone.
fn go_frame(text: &str) -> Option<Line<'_>> {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    let frame = rest.split_once("+0x").and_then(|(name, rest)| {
        let (file, line) = rest.split_once([' ', '\t'])?.1.trim().rsplit_once(':')?;
        let line = line.parse().ok().filter(|&line| line > 0);
        Some(SourceFrame {
            symbol: name.trim().into(),
            file: file.into(),
            line,
            ..SourceFrame::default()
        })
    });
    Some(Line::GoFrame(parse_address(word)?, frame))
}

/// `0x55d0c outer--inlined`, with the frames innermost first.
pub(super) fn symbol(text: &str) -> Option<(u64, Vec<SourceFrame>)> {
    let (word, mut rest) = text.split_once(' ')?;
    let mut names = vec![];
    while let Some((at, _)) =
        rest.match_indices("--").find(|&(at, _)| !rest[..at].ends_with("operator"))
    {
        names.push(&rest[..at]);
        rest = &rest[at + 2..];
    }
    names.push(rest);
    names.retain(|name| {
        *name != "??"
            && !name.starts_with("0x")
            && !name.bytes().all(|byte| byte.is_ascii_hexdigit() && name.len() == 16)
    });
    let frame = |name: &&str| SourceFrame {
        symbol: without_jeprof_suffix(name).into(),
        ..SourceFrame::default()
    };
    Some((parse_address(word)?, names.iter().rev().map(frame).collect()))
}
