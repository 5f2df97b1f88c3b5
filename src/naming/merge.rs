//! Putting a binary's frames together with the profile's. A line that the profile gives always stands.
//!
//! Both lists are one location's, innermost first.

use crate::{profile::SourceFrame, text::base_name};

fn is_in_same_file(given: &SourceFrame, found: &SourceFrame) -> bool {
    base_name(&given.file) == base_name(&found.file)
}

/// Whether the two put the call on different lines of one file, as a build from edited source does.
#[cfg(feature = "symbols")]
pub(crate) fn contradicts(given: &[&SourceFrame], found: &[SourceFrame]) -> bool {
    let (Some(given), Some(found)) = (given.first(), found.first()) else { return false };
    is_in_same_file(given, found)
        && given.line.zip(found.line).is_some_and(|(ours, theirs)| ours != theirs)
}

/// `None` where the profile's frames have to stay as they are.
pub(super) fn merge(
    given: &[&SourceFrame],
    mut found: Vec<SourceFrame>,
    trusts_lines: bool,
) -> Option<Vec<SourceFrame>> {
    let outermost = given.last()?;
    let has_lines = given.iter().any(|frame| frame.line.is_some());
    let adds_lines = found.iter().any(|frame| frame.line.is_some());
    if found.is_empty() || (!outermost.symbol.is_empty() && !adds_lines) {
        return None;
    }
    let mut later = found.iter();
    let has_every_line = given
        .iter()
        .filter(|frame| frame.line.is_some())
        .all(|given| later.any(|found| found.line == given.line && is_in_same_file(given, found)));
    if !has_lines && !trusts_lines {
        found.iter_mut().for_each(|frame| frame.line = None);
    } else if !(has_every_line && trusts_lines) {
        if given.len() != found.len() {
            return None;
        }
        for (given, found) in given.iter().zip(&mut found) {
            if !is_in_same_file(given, found) {
                found.file = given.file.clone();
            }
            found.line = given.line;
        }
    }
    // The profiler's spelling stays, unless ms_print cut the name off together with its line.
    let last = found.last_mut()?;
    if !outermost.symbol.is_empty()
        && (outermost.line.is_some() || last.symbol.is_empty() || outermost.symbol.starts_with('('))
    {
        (last.symbol, last.offset) = (outermost.symbol.clone(), None);
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(text: &str) -> Vec<SourceFrame> {
        let frame = |words: &str| {
            let words: Vec<&str> = words.split(':').collect();
            SourceFrame {
                symbol: words[0].into(),
                file: words[1].into(),
                line: words[2].parse().ok(),
                ..SourceFrame::default()
            }
        };
        text.split(' ').map(frame).collect()
    }

    #[test]
    fn the_profiles_lines_always_stand() {
        let found = "a.g:/s/a.rs:3 a.f:/s/a.rs:9";
        for (given, trusts_lines, expected) in [
            ("::", true, Some(found)),
            ("::", false, Some("a.g:/s/a.rs: a.f:/s/a.rs:")),
            ("f:a.rs:3", true, Some("a.g:/s/a.rs:3 f:/s/a.rs:9")),
            ("f:a.rs:2", false, None),
            ("g:a.rs:2 f:a.rs:8", false, Some("a.g:/s/a.rs:2 f:/s/a.rs:8")),
            ("g:b.rs:3 f:a.rs:9", true, Some("a.g:b.rs:3 f:/s/a.rs:9")),
        ] {
            let merged =
                merge(&frames(given).iter().collect::<Vec<_>>(), frames(found), trusts_lines);
            assert_eq!(format!("{merged:?}"), format!("{:?}", expected.map(frames)), "{given}");
        }
    }
}
