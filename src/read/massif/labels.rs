//! The distinct labels of one tree, before they become the profile's frames.

use super::line::is_threshold;
use crate::{
    Result,
    attribute::is_entry_point,
    message::limits,
    profile::{FrameId, Interner, Marker, Tables},
    read::label,
    text::decode,
};

/// Stands for every wording of a threshold node.
pub(super) const THRESHOLD: u32 = 0;
/// An empty node is checked like any other, but needs no name.
pub(super) const UNNAMED: u32 = 1;

pub(super) struct Labels {
    /// The first two stand for [`THRESHOLD`] and [`UNNAMED`].
    texts: Interner<u8>,
    /// The largest threshold that a label names, in percent.
    pub threshold: f64,
}

impl Default for Labels {
    fn default() -> Self {
        let mut texts = Interner::default();
        // No line holds a newline, so these are no node's.
        texts.intern(b"\nthreshold");
        texts.intern(b"\nunnamed");
        Self { texts, threshold: 0.0 }
    }
}

impl Labels {
    #[inline]
    pub fn intern(&mut self, label: &[u8]) -> Result<u32> {
        if is_threshold(label) {
            self.threshold = self.threshold.max(threshold_percent(&decode(label)).unwrap_or(0.0));
            return Ok(THRESHOLD);
        }
        let (id, is_new) = self.texts.intern(label);
        if is_new {
            limits::FRAMES.check(self.texts.len())?;
            limits::NAME_BYTES.check(self.texts.item_count())?;
        }
        Ok(id)
    }

    fn text(&self, id: u32) -> &[u8] {
        self.texts.get(id)
    }

    /// Whether the label names a function at which a program or a thread starts.
    pub fn is_entry_point(&self, id: u32) -> bool {
        is_entry_point(&label::parse(&decode(self.text(id))).frame.symbol)
    }

    /// Adds the other's labels, and gives the number that each has here.
    pub fn absorb(&mut self, other: &Self) -> Result<Vec<u32>> {
        self.threshold = self.threshold.max(other.threshold);
        (0..other.texts.len() as u32).map(|id| self.intern(other.text(id))).collect()
    }

    /// The frame of each label.
    pub fn frames(&self, tables: &mut Tables) -> Result<Vec<FrameId>> {
        let frame = |id| match id {
            THRESHOLD => Ok(Marker::BelowThreshold.frame()),
            UNNAMED => Ok(Marker::NoStack.frame()),
            _ => tables.intern_label(self.text(id), label::parse),
        };
        (0..self.texts.len() as u32).map(frame).collect()
    }
}

fn threshold_percent(label: &str) -> Option<f64> {
    label.rsplit_once('(')?.1.trim_end_matches(['%', ')']).parse().ok()
}
