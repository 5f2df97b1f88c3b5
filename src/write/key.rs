//! The holders that a picture names under its title.

use super::{guess, page::Page};
use crate::{Holder, attribute::place, text::base_name};

pub(super) struct Keyed {
    pub holder: Holder,
    /// The side of the picture that has it, and its rank there. In a diff there may be several.
    pub ranks: Vec<(usize, usize)>,
}

/// `main.rs:10`, or `None` if the holder's line is not known.
pub(super) fn heaviest_line(holder: &Holder) -> Option<String> {
    Some(place(base_name(holder.file.as_deref()?), Some(holder.line?)))
}

/// `, most at main.rs:10`, or nothing if the holder's line is not known.
pub(super) fn lines(holder: &Holder) -> String {
    let Some(place) = heaviest_line(holder) else { return String::new() };
    match holder.lines[0].size {
        heaviest if heaviest == holder.size => format!(", at {place}"),
        heaviest if heaviest > holder.size / 2 => format!(", most at {place}"),
        _ => format!(", at {} lines, led by {place}", holder.lines.len()),
    }
}

/// Adds the holder to the key, with the words after its name.
pub(super) fn add(page: &mut Page, holder: &Holder, rank: usize, fill: &str, words: &str) {
    let mark = if holder.certain { "" } else { " (a guess)" };
    page.add_key(rank, fill, !holder.certain, &holder.name, &format!("{mark} {words}"));
}

/// What else each guessed holder could be.
pub(super) fn guesses(keyed: &[Keyed]) -> Vec<String> {
    guess::notes(keyed.iter().map(|keyed| &keyed.holder))
}
