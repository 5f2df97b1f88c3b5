//! Noticing what a tree has lost, and saying so.

use super::{
    line::{Dialect, NodeLine, is_filler, plain_child_count},
    marks,
    node::{Break, Node, Separator},
    nodes::{self, Nodes},
    shape::{Doubt, Shape},
    text::TreeText,
};
use crate::{
    Snapshot,
    message::Warnings,
    parallel,
    profile::{FrameId, Tables, TreeState},
};

const WRAPPED: &str = "this frame's name is cut short or wrapped onto the next line";

impl TreeText {
    /// `frames` has the frame of each label.
    pub(super) fn report_losses(
        &self,
        nodes: &Nodes,
        shape: &Shape,
        snapshot: &Snapshot,
        frames: &[FrameId],
        tables: &Tables,
        warnings: &mut Warnings,
    ) {
        let list = &nodes.list;
        let mut warn =
            |topic, line: u64, words: &str| warnings.damage(topic, format!("line {line}: {words}"));
        if !self.has_root {
            warn(
                "no root",
                self.first_line,
                "the tree starts in the middle, so the allocation sites above this line are missing",
            );
        }

        // Text between code fences is harmless where the counts or the sums show nothing lost.
        let is_raw = self.dialect == Dialect::Raw;
        let is_intact = || {
            shape.doubt.is_none()
                && shape.orphans.is_empty()
                && (is_raw || shape.is_exact(list) == Some(true))
        };
        let breaks: Vec<usize> =
            (1..list.len()).filter(|&index| list[index].before != Break::None).collect();
        let harmless = if breaks.is_empty() || is_intact() { Break::Fenced } else { Break::None };
        let mut gaps: Vec<usize> = breaks
            .iter()
            .filter(|&&index| list[index].before > harmless)
            .chain(&shape.orphans)
            .copied()
            .collect();
        let has_gaps = !gaps.is_empty();
        let left_out = "lines of the tree are left out above this one; their bytes stay on the deepest frame known, \
                        and frames after the gap may be joined to the wrong ones";
        gaps.sort_unstable();
        gaps.dedup();
        gaps.iter().for_each(|&index| warn("elided", self.line_of(&list[index]), left_out));

        let last = &list[list.len() - 1];
        let is_unfinished = matches!(shape.doubt, Some((_, Doubt::Unfinished))) && !has_gaps;
        let ends_early = match self.dialect {
            Dialect::Raw => is_unfinished || nodes.lost_last_line,
            Dialect::Report => self.report_ends_early(nodes) || nodes.trailing == Break::Ellipsis,
        };
        if ends_early || snapshot.tree == TreeState::Cut {
            let words = "the tree is cut short or lacks lines; the bytes that it no longer explains stay on the deepest frame known";
            warn("unfinished", self.line_of(last), words);
        }
        match shape.doubt.filter(|_| !has_gaps) {
            Some((index, Doubt::WrongCount)) => {
                warn(
                    "counts",
                    self.line_of(&list[index]),
                    "the child counts are wrong from here on; lines may be missing or added",
                );
            }
            Some((index, Doubt::LinesLost)) if !ends_early => {
                warn("elided", self.line_of(&list[index]), left_out)
            }
            Some((index, Doubt::Guessed)) => {
                warn(
                    "guess",
                    self.line_of(&list[index]),
                    "too much of the indentation is lost to be sure of this frame's place; the tree's shape is a guess",
                );
            }
            _ => {}
        }

        // ms_print's own cuts fall inside a closure's braces, and Valgrind's end in dots.
        let is_clipped = |frame: FrameId| {
            let symbol = &tables.frame(frame).symbol;
            lacks_location(frame, tables)
                && symbol.matches('(').count() > symbol.matches(')').count()
                && !symbol.ends_with("...")
                && (self.dialect == Dialect::Raw || !symbol.contains('{'))
        };
        let clipped: Vec<bool> = frames.iter().copied().map(is_clipped).collect();
        if clipped.contains(&true)
            && let Some(node) =
                list.iter().find(|node| node.bytes > 0 && clipped[node.label as usize])
        {
            warn("wrapped", self.line_of(node), WRAPPED);
        }

        // Valgrind gives every named frame a location, so one without has lost its end.
        let is_bare = |node: &Node| lacks_location(frames[node.label as usize], tables);
        let suspects =
            breaks.iter().map(|index| &list[index - 1]).chain(self.may_be_cut.then_some(last));
        for node in suspects.filter(|node| is_raw && !self.loose_counts && is_bare(node)) {
            if list.iter().any(|other| {
                other.bytes > 0
                    && !is_bare(other)
                    && tables.address(frames[other.label as usize]).is_some()
            }) {
                warn("wrapped", self.line_of(node), WRAPPED);
                break;
            }
        }
    }

    /// A report has no counts, but its bars promise siblings and its leaves have separators.
    fn report_ends_early(&self, nodes: &Nodes) -> bool {
        let (root, last) = (&nodes.list[0], &nodes.list[nodes.list.len() - 1]);
        if nodes.lost_last_line || last.count > 0 || last.after == Separator::MoreSiblings {
            return true;
        }
        let is_outermost = last.is_threshold() || nodes.labels.is_entry_point(last.label);
        let top_level =
            nodes.list[1..].iter().filter(|node| node.indent == last.indent && node.count == 0);
        let root_is_short = || {
            let is_top = nodes.list.get(1).is_some_and(|first| first.indent == last.indent);
            is_top
                && self.has_root
                && top_level.map(|node| u128::from(node.bytes)).sum::<u128>() < root.bytes.into()
        };
        self.may_be_cut
            && last.after == Separator::None
            && root.bytes > 0
            && (!is_outermost || root_is_short())
    }

    /// Whether the text ends inside the tree. This costs far less than parsing it, and leaves any
    /// other fault to be reported if the tree is drawn.
    pub(super) fn is_cut(&self, warnings: &mut Warnings) -> bool {
        #[derive(Default)]
        struct Count {
            unwritten: i64,
            stray: bool,
            gap: bool,
            lost_last_line: bool,
            ends_unknown: bool,
        }
        if self.dialect == Dialect::Report {
            return nodes::parse(self, 1).is_ok_and(|nodes| self.report_ends_early(&nodes));
        }
        let parts = self.scan(parallel::threads(), Count::default, |count, line, terminated| {
            if terminated && let Some(children) = plain_child_count(line) {
                count.unwritten += i64::from(children) - 1;
                count.gap |= count.stray;
                return true;
            }
            let marked = || marks::parse(line, Dialect::Raw).map(|(node, _)| node);
            let node = NodeLine::parse(line, Dialect::Raw).or_else(marked);
            if !terminated {
                count.lost_last_line = nodes::is_cut_line(line, node.as_ref());
                count.ends_unknown = line.ends_with(b": ???");
            }
            match node {
                Some(node) => {
                    count.unwritten += i64::from(node.count) - 1;
                    count.gap |= count.stray;
                }
                None => count.stray |= !is_filler(line),
            }
            true
        });
        let parts = parts.unwrap_or_default();
        if parts.iter().any(|part| part.ends_unknown) {
            let message = format!(
                "line {}: the input ends without a newline, so this frame may be cut short",
                self.last_line
            );
            warnings.damage("last line", message);
        }
        let unwritten = 1 + parts.iter().map(|part| part.unwritten).sum::<i64>();
        let is_counted = self.has_root && !self.loose_counts && !parts.iter().any(|part| part.gap);
        parts.iter().any(|part| part.lost_last_line) || (is_counted && unwritten > 0)
    }
}

/// Whether the frame has an address and a name, but neither a source file nor a module.
fn lacks_location(frame: FrameId, tables: &Tables) -> bool {
    tables.is_nowhere(frame)
        && tables.address(frame).is_some()
        && !tables.frame(frame).symbol.is_empty()
}
