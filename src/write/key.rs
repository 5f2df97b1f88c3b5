//! The holders that a picture names under its title.

use super::{guess, page::Page};
use crate::{Holder, attribute::place, text::base_name};

pub(super) struct Keyed {
    pub holder: Holder,
    /// The side of the picture that has it, and its rank there. In a diff there may be several.
    pub ranks: Vec<(usize, usize)>,
}

impl Keyed {
    /// `main.rs:10`
    pub fn place(&self) -> Option<String> {
        Some(place(base_name(self.holder.file.as_deref()?), self.holder.line))
    }

    pub fn add_to(&self, page: &mut Page, rank: usize, fill: &str, words: &str) {
        let mark = if self.holder.certain { "" } else { " (a guess)" };
        page.add_key(
            rank,
            fill,
            !self.holder.certain,
            &self.holder.name,
            &format!("{mark} {words}"),
        );
    }
}

/// What else each guessed holder could be.
pub(super) fn guesses(keyed: &[Keyed]) -> Vec<String> {
    guess::notes(keyed.iter().map(|keyed| &keyed.holder))
}
