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

    /// `, most at main.rs:10`, or nothing if it has no line.
    pub fn lines(&self) -> String {
        let Holder { lines, size, line: Some(_), .. } = &self.holder else { return String::new() };
        let at = match lines[0].size {
            heaviest if heaviest == *size => "at".to_owned(),
            heaviest if heaviest > size / 2 => "most at".to_owned(),
            _ => format!("at {} lines, led by", lines.len()),
        };
        self.place().map(|place| format!(", {at} {place}")).unwrap_or_default()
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
