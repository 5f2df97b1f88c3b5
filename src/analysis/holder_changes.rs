//! How each holder changed between the two sides of a diff.

use std::{cmp::Reverse, collections::BTreeMap};

use super::diff::Diff;
use crate::{
    text::base_name,
    transform::{HeldLine, Holder},
};

/// A [`Holder`] whose size differs between the sides of a [`Diff`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HolderChange {
    /// The holder on its larger side. Its file, line and call are those of the line that changed most.
    pub holder: Holder,
    /// Its size on the earlier side.
    pub before: u64,
    /// Its size on the later side.
    pub after: u64,
}

impl Diff {
    /// The holders whose size changed, largest change first. Unlike stacks, they line up when a
    /// caller has been renamed.
    pub fn holders(&self) -> Vec<HolderChange> {
        let by_line = self.after.tree.is_by_line();
        let mut by_name: BTreeMap<(&str, Option<u32>), [Vec<&Holder>; 2]> = BTreeMap::new();
        for (side, stacks) in [&self.before, &self.after].into_iter().enumerate() {
            for holder in stacks.holders() {
                let key = (holder.name.as_str(), holder.line.filter(|_| by_line));
                by_name.entry(key).or_default()[side].push(holder);
            }
        }
        let mut changes = vec![];
        for namesakes in by_name.into_values() {
            // A function that is alone with its name lines up even if its file was renamed.
            let are_alone = namesakes.iter().all(|side| side.len() <= 1);
            let mut by_file: BTreeMap<&str, [Vec<&Holder>; 2]> = BTreeMap::new();
            for (side, holders) in namesakes.into_iter().enumerate() {
                for holder in holders {
                    let file = holder.file.as_deref().filter(|_| !are_alone).unwrap_or_default();
                    by_file.entry(base_name(file)).or_default()[side].push(holder);
                }
            }
            changes.extend(by_file.into_values().flat_map(pair_up).filter_map(change));
        }
        changes.sort_by_key(|change| Reverse((change.before.abs_diff(change.after), change.after)));
        changes
    }
}

/// An edit moves the lines of one file's namesakes but keeps their order, so they line up where
/// both sides have as many. Otherwise they count as one.
fn pair_up(mut sides: [Vec<&Holder>; 2]) -> Vec<[Vec<&Holder>; 2]> {
    if sides[0].len() != sides[1].len() && sides.iter().all(|side| !side.is_empty()) {
        return vec![sides];
    }
    sides.iter_mut().for_each(|side| side.sort_by_key(|holder| &holder.key));
    let pair =
        |index: usize| sides.each_ref().map(|side| side.get(index).copied().into_iter().collect());
    (0..sides[0].len().max(sides[1].len())).map(pair).collect()
}

fn change(sides: [Vec<&Holder>; 2]) -> Option<HolderChange> {
    let [before, after] =
        sides.each_ref().map(|side| side.iter().map(|holder| holder.size).sum::<u64>());
    let [earlier, later] = sides;
    let (larger, smaller) = if after > before { (later, earlier) } else { (earlier, later) };
    let mut holder = larger.into_iter().next().filter(|_| before != after)?.clone();
    let other_lines = smaller.first().map_or(&[][..], |other| &other.lines);
    // An edit above a function moves its lines, so a line is also known by the call that it makes.
    let size_before = |line: &HeldLine| {
        let same_call = other_lines.iter().filter(|other| other.via == line.via);
        let same =
            same_call.min_by_key(|other| other.line.unwrap_or(0).abs_diff(line.line.unwrap_or(0)));
        same.map_or(0, |other| other.size)
    };
    holder.lines.truncate(64);
    holder.lines.sort_by_cached_key(|line| Reverse(line.size.saturating_sub(size_before(line))));
    let HeldLine { file, line, via, .. } = holder.lines[0].clone();
    Some(HolderChange { holder: Holder { file, line, via, ..holder }, before, after })
}
