//! How wide a text is in a monospaced font.

/// A width in characters that errs on the wide side, since other scripts come from whatever font
/// the viewer has. `labels.js` counts the same way.
pub(crate) fn cells(text: &str) -> usize {
    text.chars().map(character_cells).sum()
}

fn character_cells(c: char) -> usize {
    match c {
        '\0'..='\u{52f}' | '…' | '→' => 1,
        '\u{2e80}'..='\u{d7ff}' => 2,
        _ => 3,
    }
}

/// The text, cut to end in an ellipsis if it is wider than `room`. A number is kept whole or not at all.
pub(crate) fn truncate(text: &str, room: usize) -> String {
    if cells(text) <= room {
        return text.to_owned();
    }
    let (kept, rest) = text.split_at(fitting_length(text, room.saturating_sub(1)));
    let in_number = |c: char| c.is_ascii_hexdigit() || matches!(c, 'x' | '.' | ',');
    let number = &kept[kept.trim_end_matches(in_number).len()..];
    let start = number.find(|c: char| c.is_ascii_digit()).filter(|_| rest.starts_with(in_number));
    format!("{}…", &kept[..start.map_or(kept.len(), |start| kept.len() - number.len() + start)])
}

/// The same for a qualified name, whose end says the most.
pub(crate) fn truncate_start(text: &str, room: usize) -> String {
    let reversed: String = text.chars().rev().collect();
    truncate(&reversed, room).chars().rev().collect()
}

/// The bytes of the text that fit in `room` cells.
pub(crate) fn fitting_length(text: &str, room: usize) -> usize {
    let mut used = 0;
    let overflows = |&(_, c): &(usize, char)| {
        used += character_cells(c);
        used > room
    };
    text.char_indices().find(overflows).map_or(text.len(), |(at, _)| at)
}
