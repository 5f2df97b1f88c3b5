//! One profile in the text: its header, its snapshots, and the trees worth keeping.

use super::{recorded::Comments, text::TreeText};
use crate::{
    InputFormat, Result, Selection, Snapshot,
    message::{Warnings, limits},
    profile::{About, Tables, TreeSlot, TreeState, Unparsed, is_small_tree},
};

pub(super) struct Run {
    pub about: About,
    pub snapshots: Vec<Snapshot>,
    pub slots: Vec<TreeSlot>,
    /// The root labels of an xtree, with their snapshots' positions.
    pub metric_labels: Vec<(usize, String)>,
    pub warnings: Warnings,
    pub comments: Comments,
    pub has_header: bool,
    pub from_heaptrack: bool,
    pub counts_pages: bool,
    /// How many snapshots a report says that it has.
    pub promised: Option<u64>,
    /// A report's list of the snapshots with trees, and whether each is the peak.
    pub detailed: Option<foldhash::HashMap<u64, bool>>,
    pub last_number: Option<u64>,
    /// Trees from a stream that may yet be selected, with their snapshots' positions.
    held: Vec<(usize, TreeText)>,
    small_bytes: u64,
}

impl Run {
    pub fn new() -> Self {
        Self {
            about: About::new(InputFormat::Massif),
            snapshots: vec![],
            slots: vec![],
            metric_labels: vec![],
            warnings: Warnings::default(),
            comments: Comments::default(),
            has_header: false,
            from_heaptrack: false,
            counts_pages: false,
            promised: None,
            detailed: None,
            last_number: None,
            held: vec![],
            small_bytes: 0,
        }
    }

    pub fn is_xtree(&self) -> bool {
        !self.metric_labels.is_empty()
    }

    pub fn push(&mut self, snapshot: Snapshot) -> Result<()> {
        limits::SNAPSHOTS.check(self.snapshots.len() + 1)?;
        if !snapshot.undated {
            let expected = self.last_number.map_or(0, |last| last.saturating_add(1));
            match snapshot.number.saturating_sub(expected) {
                0 => {}
                1 => self.warnings.damage("gap", format!("snapshot {expected} is missing")),
                _ => self.warnings.damage(
                    "gap",
                    format!("snapshots {expected} to {} are missing", snapshot.number - 1),
                ),
            }
            self.last_number = Some(snapshot.number);
        }
        self.snapshots.push(snapshot);
        self.slots.push(TreeSlot::Empty);
        Ok(())
    }

    /// Takes the tree of the last snapshot. Gives back a buffer that is no longer needed.
    pub fn keep_tree(&mut self, text: TreeText, keep: &Selection, tables: &mut Tables) -> Vec<u8> {
        let index = self.snapshots.len() - 1;
        let snapshot = &self.snapshots[index];
        let is_taken = keep.always_takes(snapshot) || self.is_xtree();
        let is_small = is_small_tree(text.size(), &mut self.small_bytes);
        if text.is_in_file() || (is_small && !is_taken) {
            self.slots[index] = TreeSlot::Unparsed(Box::new(text));
            return vec![];
        }
        if is_taken {
            // Stacks take far less room than their text.
            self.slots[index] = TreeSlot::Parsed(Box::new(text.parse(snapshot, tables)));
            return text.into_buffer();
        }
        self.held.push((index, text));
        let snapshots: Vec<Snapshot> =
            self.held.iter().map(|(index, _)| self.snapshots[*index]).collect();
        let contenders = keep.contenders(&snapshots);
        let mut spare = vec![];
        for position in (0..self.held.len()).rev().filter(|position| !contenders.contains(position))
        {
            spare = self.held.remove(position).1.into_buffer();
        }
        spare
    }

    /// Warns of what the header promised and the text did not hold.
    pub fn finish(&mut self) {
        for (index, text) in self.held.drain(..) {
            self.slots[index] = TreeSlot::Unparsed(Box::new(text));
        }
        let is_report = self.about.format == InputFormat::MsPrint;
        if self.last_number.is_none() {
            let message = "this is a tree alone, without its snapshot's header or row: its number and \
                           time are unknown, and it may not be the peak";
            self.warnings.damage("alone", message);
        } else if is_report && self.detailed.is_none() {
            let message =
                "the report has no \"Detailed snapshots\" line, so Massif's peak is not marked";
            self.warnings.damage("header", message);
        } else if !self.has_header {
            let message = "the header is missing, so the command and Massif's options are unknown";
            self.warnings.damage("header", message);
        }
        if let (Some(promised), Some(last)) = (self.promised, self.last_number)
            && last.saturating_add(1) < promised
        {
            let message = format!(
                "the report is cut short: it ends at snapshot {last}, but lists {promised} snapshots"
            );
            self.warnings.damage("short", message);
        }
        if let Some(cut) = self.snapshots.iter().find(|snapshot| snapshot.tree == TreeState::Cut) {
            let tree = if cut.undated {
                "the tree".to_owned()
            } else {
                format!("the tree of snapshot {}", cut.number)
            };
            self.warnings.damage("cut", format!("the input is cut short inside {tree}"));
        }
    }
}
