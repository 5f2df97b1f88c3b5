//! The grammar of single lines, in both dialects.

use std::ops::RangeInclusive;

use crate::{
    InputFormat,
    profile::STORED_PREFIX,
    read::label,
    text::{decode, parse_count},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `  n1: 1024 LABEL`
    Raw,
    /// `| ->57.92% (1,024B) LABEL`
    Report,
}

impl Dialect {
    pub fn format(self) -> InputFormat {
        match self {
            Self::Raw => InputFormat::Massif,
            Self::Report => InputFormat::MsPrint,
        }
    }
}

pub(crate) struct NodeLine<'a> {
    pub dialect: Dialect,
    /// The column at which the node starts.
    pub indent: usize,
    /// Children in a raw file; bars before the arrow in a report.
    pub count: u32,
    /// `None` if a number overflows.
    pub bytes: Option<u64>,
    pub has_arrow: bool,
    pub label: &'a [u8],
}

impl<'a> NodeLine<'a> {
    #[inline(always)]
    pub fn parse(line: &'a [u8], dialect: Dialect) -> Option<Self> {
        match dialect {
            Dialect::Raw => Self::raw(line),
            Dialect::Report => Self::report(line),
        }
    }

    #[inline(always)]
    fn raw(line: &'a [u8]) -> Option<Self> {
        let (indent, rest) = split_indent(line);
        let (children, rest) = split_digits(rest.strip_prefix(b"n")?)?;
        let (bytes, rest) = split_digits(rest.strip_prefix(b":")?.trim_ascii_start())?;
        // A line cut inside its number must not pass for a smaller node.
        rest.first().filter(|byte| byte.is_ascii_whitespace())?;
        let count = children.and_then(|children| u32::try_from(children).ok());
        let (count, bytes) = (count.unwrap_or(0), count.and(bytes));
        Some(Self {
            dialect: Dialect::Raw,
            indent,
            count,
            bytes,
            has_arrow: false,
            label: rest.trim_ascii(),
        })
    }

    fn report(line: &'a [u8]) -> Option<Self> {
        let (indent, count, rest) = split_bars(line);
        let after_arrow = rest.strip_prefix(b"->");
        let rest = after_arrow.unwrap_or(rest).trim_ascii_start();
        let digits =
            rest.iter().take_while(|byte| byte.is_ascii_digit() || b".,".contains(byte)).count();
        let rest = rest[digits..].strip_prefix(b"%")?.trim_ascii_start().strip_prefix(b"(")?;
        let (bytes, rest) = rest.split_at(memchr::memchr(b'B', rest)?);
        let (bytes, label) = (parse_count(bytes)?.ok(), rest.strip_prefix(b"B)")?.trim_ascii());
        let has_arrow = after_arrow.is_some();
        (digits > 0).then_some(Self {
            dialect: Dialect::Report,
            indent,
            count,
            bytes,
            has_arrow,
            label,
        })
    }

    pub fn is_massif_root(&self) -> bool {
        self.label.starts_with(b"(heap allocation functions)") || self.counts_pages()
    }

    pub fn counts_pages(&self) -> bool {
        self.label.starts_with(b"(page allocation syscalls)")
    }

    pub fn is_threshold(&self) -> bool {
        is_threshold(self.label)
    }

    /// Whether it reads as a line from inside a tree.
    pub fn is_inner(&self) -> bool {
        let is_placed = || !self.is_massif_root() && label::has_location(&decode(self.label));
        self.has_arrow || self.label.starts_with(b"0x") || self.is_threshold() || is_placed()
    }
}

/// The count of nearly any raw node, far sooner than [`NodeLine::parse`] gives it.
#[inline]
pub(super) fn plain_child_count(line: &[u8]) -> Option<u8> {
    match split_indent(line).1 {
        [b'n', count @ b'0'..=b'9', b':', b' ', b'0'..=b'9', .., b')'] => Some(count - b'0'),
        _ => None,
    }
}

/// `in 3 places, all below massif's threshold (1.00%)`, in any of its wordings.
#[inline]
pub(super) fn is_threshold(label: &[u8]) -> bool {
    matches!(label, [b'i', b'n', b' ', b'0'..=b'9', ..])
        && memchr::memmem::find(label, b" place").is_some()
}

#[inline]
pub(super) fn split_indent(line: &[u8]) -> (usize, &[u8]) {
    let (mut column, mut rest) = (0, line);
    while let Some((word, after)) = rest.split_first_chunk::<8>() {
        let differing = u64::from_le_bytes(*word) ^ u64::from_le_bytes([b' '; 8]);
        if differing != 0 {
            let spaces = differing.trailing_zeros() as usize / 8;
            (column, rest) = (column + spaces, &rest[spaces..]);
            break;
        }
        (column, rest) = (column + 8, after);
    }
    while let [blank @ (b' ' | b'\t'), after @ ..] = rest {
        column = if *blank == b' ' { column + 1 } else { (column / 8 + 1) * 8 };
        rest = after;
    }
    (column, rest)
}

/// The width of a report line's prefix, the bars in it, and the rest.
pub(super) fn split_bars(line: &[u8]) -> (usize, u32, &[u8]) {
    let (mut column, mut bars, mut rest) = (0, 0, line);
    while let [byte @ (b' ' | b'\t' | b'|'), after @ ..] = rest {
        column = if *byte == b'\t' { (column / 8 + 1) * 8 } else { column + 1 };
        bars += u32::from(*byte == b'|');
        rest = after;
    }
    (column, bars, rest)
}

/// The leading number, which is `None` if it overflows, and the rest.
#[inline]
fn split_digits(text: &[u8]) -> Option<(Option<u64>, &[u8])> {
    let (mut value, mut length) = (0u64, 0);
    while let Some(digit) = text.get(length).filter(|byte| byte.is_ascii_digit()) {
        value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        length += 1;
    }
    let value = match length {
        0 => return None,
        1..20 => Some(value),
        _ => parse_count(&text[..length])?.ok(),
    };
    Some((value, &text[length..]))
}

#[derive(Clone, Copy)]
pub(super) enum Field {
    Time,
    Heap,
    Overhead,
    Stacks,
}

pub(super) enum Line<'a> {
    /// `desc:` or `Massif arguments:`
    Options(&'a str, InputFormat),
    /// `cmd:` or `Command:`
    Command(&'a str, InputFormat),
    TimeUnit(&'a str),
    /// The `#-----------` around a snapshot's number.
    Rule,
    /// A comment of `heapflame record`'s.
    Recorded(&'a str),
    Number(&'a str),
    Field(Field, &'a str),
    TreeKind(&'a str),
    ReportArguments,
    SnapshotCount(&'a str),
    Detailed(&'a str),
    /// With the time unit.
    TableHeader(&'a str),
    /// Number, time, total, heap, overhead and stacks.
    Row([&'a str; 6]),
    Node(NodeLine<'a>),
    /// A blank line, a comment, a report's rule or a separator in its tree.
    Filler,
    Other,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Self {
        let bytes = line.as_bytes();
        if let Some(node) = NodeLine::raw(bytes).or_else(|| NodeLine::report(bytes)) {
            return Self::Node(node);
        }
        let line = line.trim();
        let (key, value) = line.split_at(line.find([':', '=']).map_or(0, |at| at + 1));
        let value = value.trim_start();
        match key {
            "desc:" => Self::Options(value, InputFormat::Massif),
            "Massif arguments:" => Self::Options(value, InputFormat::MsPrint),
            "cmd:" => Self::Command(value, InputFormat::Massif),
            "Command:" => Self::Command(value, InputFormat::MsPrint),
            "time_unit:" => Self::TimeUnit(value),
            "snapshot=" => Self::Number(without_remark(value)),
            "time=" => Self::Field(Field::Time, without_remark(value)),
            "mem_heap_B=" => Self::Field(Field::Heap, without_remark(value)),
            "mem_heap_extra_B=" => Self::Field(Field::Overhead, without_remark(value)),
            "mem_stacks_B=" => Self::Field(Field::Stacks, without_remark(value)),
            "heap_tree=" => Self::TreeKind(without_remark(value)),
            "ms_print arguments:" => Self::ReportArguments,
            "Number of snapshots:" => Self::SnapshotCount(value),
            "Detailed snapshots:" => Self::Detailed(value),
            _ if line == "#-----------" => Self::Rule,
            _ if line.starts_with(STORED_PREFIX) => Self::Recorded(&line[STORED_PREFIX.len()..]),
            _ if is_filler(bytes) => Self::Filler,
            _ => Self::table_line(line).unwrap_or(Self::Other),
        }
    }

    pub fn table_line(line: &'a str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let columns: [&str; 6] = std::array::from_fn(|_| words.next().unwrap_or_default());
        if let ["n", time, "total(B)", ..] = columns {
            return Some(Self::TableHeader(time.strip_prefix("time(")?.strip_suffix(')')?));
        }
        let is_row = columns.iter().all(|column| parse_count(column.as_bytes()).is_some());
        (is_row && words.next().is_none()).then_some(Self::Row(columns))
    }
}

/// `peak <-- here`
fn without_remark(value: &str) -> &str {
    match value.split_once([' ', '\t']) {
        Some((first, rest)) if !rest.trim_start().starts_with(|c: char| c.is_ascii_digit()) => {
            first
        }
        _ => value,
    }
}

/// The least and the most that a report's snapshot can have in all, by one line's percentage.
pub(super) fn implied_total(line: &[u8], bytes: u64) -> Option<RangeInclusive<f64>> {
    let before = &line[..memchr::memchr(b'%', line)?];
    let start = before.iter().rposition(|byte| !byte.is_ascii_digit() && !b".,".contains(byte));
    let text = decode(&before[start.map_or(0, |at| at + 1)..]).replace(',', ".");
    let decimals = text.split_once('.').map_or(0, |(_, decimals)| decimals.len().min(2));
    let (percent, rounding) = (text.parse::<f64>().ok()?, 0.1f64.powi(decimals as i32));
    let total = |percent: f64| bytes as f64 * 100.0 / percent;
    (percent > rounding).then(|| total(percent + rounding)..=total(percent - rounding))
}

pub(super) fn is_filler(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let is_rule = line.len() >= 10 && line.iter().all(|&byte| byte == b'-');
    line.starts_with(b"#") || is_rule || split_bars(line).2.is_empty()
}
