//! What mail, pastebins and logs put in front of every line.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern;

/// Whether a trimmed line belongs to a format.
pub(crate) type Signature = fn(&str) -> bool;

const MOST_LAYERS: usize = 8;

static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
    let date =
        r"(?:\d{4}[-/]\d\d[-/]\d\d[T ]|(?:[A-Z][a-z]{2},? +){1,2}\d\d? +|\d\d?/\d\d?/\d{2,4} +)?";
    let clock = r"\d\d?:\d\d:\d\d(?:[.,:]\d+)?(?:Z| ?[-+]\d\d:?\d\d| UTC| [AP]M)?";
    let seconds = r"\[ *\d+\.\d+s?\]|\d{10}\.\d+";
    pattern(&format!(r"(?-u)^(?:\[{date}{clock}\]|{date}{clock}|{seconds}):?"))
});

/// A log's name for where the line came from, or a comment or diff mark.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let tags = [
        r"\[[\w :./-]{1,40}\]:?",
        r"==\d+==",
        r"[A-Za-z][\w.-]* +\|",
        r"(?:[A-Za-z][\w ./(),-]*\t){2}",
        r"[\w.-]+ [\w.-]+\[\d+\]:",
        r"//|\+",
    ];
    pattern(&format!("(?-u)^(?:{})", tags.join("|")))
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layer {
    Quote,
    Timestamp,
    LineNumber,
    Tag,
}

impl Layer {
    /// A timestamp starts like a line number, so it is tried first.
    const ALL: [Self; 4] = [Self::Quote, Self::Timestamp, Self::LineNumber, Self::Tag];

    /// The line after this layer. Blanks that follow it stay, since they may be indentation.
    fn strip(self, line: &str) -> Option<&str> {
        let line = line.trim_start();
        let after = |pattern: &Regex| pattern.find(line).map(|found| &line[found.end()..]);
        match self {
            Self::Quote => {
                let mut rest = line.strip_prefix('>')?;
                while let Some(deeper) = rest.trim_start().strip_prefix('>') {
                    rest = deeper;
                }
                Some(rest)
            }
            Self::Timestamp if line.as_bytes().iter().take(24).any(|byte| b":.".contains(byte)) => {
                after(&TIMESTAMP)
            }
            Self::Timestamp => None,
            Self::LineNumber => {
                let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
                let is_apart = |rest: &&str| rest.is_empty() || rest.starts_with([' ', '\t']);
                let marked = rest.strip_prefix(':').or_else(|| rest.trim_start().strip_prefix('│'));
                let bare = || Some(rest.strip_prefix('.').unwrap_or(rest)).filter(is_apart);
                marked.or_else(bare).filter(|_| rest.len() < line.len())
            }
            Self::Tag => after(&TAG),
        }
    }
}

/// The layers in front of each line, outermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Margin(Vec<Layer>);

impl Margin {
    /// The fewest layers whose removal leaves a line of the format.
    pub fn learn(line: &str, mut is_signature: impl FnMut(&str) -> bool) -> Option<Self> {
        let (mut layers, mut rest) = (vec![], line);
        while !is_signature(rest.trim()) {
            let peel = |&layer: &Layer| Some((layer, layer.strip(rest)?));
            let (layer, after) =
                Layer::ALL.iter().find_map(peel).filter(|_| layers.len() < MOST_LAYERS)?;
            layers.push(layer);
            rest = after;
        }
        Some(Self(layers))
    }

    /// The layers that all of these lines have, for text whose own lines could start with
    /// anything. Each comes with its position in the text.
    pub fn common(lines: &[(usize, &str)]) -> Self {
        let (mut layers, mut rests) = (vec![], lines.to_vec());
        while !rests.is_empty() && layers.len() < MOST_LAYERS {
            let peel = |&layer: &Layer| {
                // What a semicolon follows is a whole frame.
                let strip = |line| layer.strip(line).filter(|rest| !rest.starts_with(';'));
                let stripped = rests.iter().map(|&(at, line)| Some((at, strip(line)?)));
                let is_likely =
                    layer != Layer::Tag && (layer != Layer::LineNumber || are_numbered(&rests));
                Some((layer, stripped.collect::<Option<Vec<_>>>().filter(|_| is_likely)?))
            };
            let Some((layer, stripped)) = Layer::ALL.iter().find_map(peel) else { break };
            layers.push(layer);
            rests = stripped;
        }
        Self(layers)
    }

    /// Whether the line starts with something that could be a margin.
    pub fn may_start(line: &str) -> bool {
        Layer::ALL.iter().any(|layer| layer.strip(line).is_some())
    }

    /// Leaves out quotes that no other layer follows.
    pub(super) fn without_inner_quotes(mut self) -> Self {
        self.0.pop_if(|layer| *layer == Layer::Quote);
        self
    }

    /// The line without as much of the margin as it has.
    pub fn strip<'a>(&self, line: &'a str) -> &'a str {
        let mut rest = line;
        for layer in &self.0 {
            match layer.strip(rest) {
                Some(after) => rest = after,
                None => break,
            }
        }
        rest
    }

    /// Strips the line, first adopting its margin if it is a line of the format with another one.
    pub(super) fn follow<'a>(&mut self, line: &'a str, is_signature: Signature) -> &'a str {
        let rest = self.strip(line);
        // A line of the format that lacks the margin shows that the margin has ended.
        if is_signature(rest.trim()) && (rest.len() < line.len() || self.0.is_empty()) {
            return rest;
        }
        match Self::learn(line, is_signature) {
            Some(margin) => {
                *self = margin;
                self.strip(line)
            }
            None => rest,
        }
    }
}

/// Whether the numbers that start the lines keep step with the lines' positions.
fn are_numbered(lines: &[(usize, &str)]) -> bool {
    let number = |line: &str| {
        line.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    // `1 worker;load` is a name. Editors and `cat -n` pad their numbers, or put a mark after them.
    let is_in_name = |&(_, line): &(usize, &str)| {
        let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
        !line.starts_with("  ")
            && rest.strip_prefix(' ').is_some_and(|name| !name.starts_with([' ', '│']))
    };
    match *lines {
        _ if lines.iter().all(is_in_name) => false,
        [(at, only)] => number(only).is_some_and(|number| number <= at + 1),
        _ => lines.windows(2).all(|pair| {
            let step = number(pair[1].1)
                .zip(number(pair[0].1))
                .and_then(|(later, earlier)| later.checked_sub(earlier));
            step.is_some_and(|step| (1..=pair[1].0 - pair[0].0).contains(&step))
        }),
    }
}
