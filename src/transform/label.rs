//! Choosing the words for a name in a given width. `labels.js` chooses the same way after a zoom.

use std::sync::Arc;

use super::name::Name;
use crate::{
    profile::FrameKind,
    symbol::{ShortName, UNKNOWN_INLINED, is_closure},
    text::{base_name, cells, excerpt, is_digits, truncate},
};

/// No picture has room for more.
const MOST_CHARACTERS: usize = 200;
const LEAST_ROOM: usize = 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    /// Leading parts may be left out; the last is the function's own name.
    parts: Arc<[String]>,
    /// A number in front, which stays when all else has gone.
    key: String,
    /// After the name, if all else fits too.
    detail: String,
    size: String,
}

impl Label {
    pub fn whole(name: &str) -> Self {
        Self { parts: Arc::new([excerpt(name, MOST_CHARACTERS)]), ..Self::default() }
    }

    pub fn of(name: &Name) -> Self {
        let (function, place) = name.text.split_at(name.function_length);
        if name.kind != FrameKind::Code {
            return Self::whole(&name.text);
        }
        if function == UNKNOWN_INLINED && !name.file.is_empty() && place.is_empty() {
            return Self::whole(&format!("inlined from {}", base_name(&name.file)));
        }
        let place = &place.replacen(&*name.file, base_name(&name.file), 1);
        let mut parts = ShortName::in_file(function, &name.file).parts();
        if let [closure] = parts.as_slice()
            && closure.starts_with('{')
            && !name.file.is_empty()
            && place.is_empty()
        {
            return Self::whole(&format!("{closure} in {}", base_name(&name.file)));
        }
        if matches!(parts.as_slice(), [.., lambda, call] if is_closure(lambda) && call == "operator()")
        {
            parts.pop();
        }
        // A closure is known by the function that it stands in, and a call operator by its class.
        let named =
            parts.iter().rposition(|part| !is_closure(part) && part != "operator()").unwrap_or(0);
        let own = parts.split_off(named).join("::");
        let own = own
            .split_once('@')
            .filter(|(name, _)| !name.is_empty())
            .map_or(own.as_str(), |(name, _)| name);
        parts.drain(..parts.len().saturating_sub(8));
        let parts = parts.iter().map(|part| excerpt(part, MOST_CHARACTERS) + "::");
        Self {
            parts: parts.chain([excerpt(own, MOST_CHARACTERS) + place]).collect(),
            ..Self::default()
        }
    }

    /// For a holder's name, and the place that tells it from its namesakes, if it has any.
    pub fn of_function(name: &str, place: &str, is_go: bool) -> Self {
        let place = if place.is_empty() { String::new() } else { format!(" in {place}") };
        let parts = name
            .split_inclusive(if is_go { "." } else { "::" })
            .map(|part| excerpt(part, MOST_CHARACTERS));
        let mut parts: Vec<String> = parts.collect();
        let last = parts.pop().unwrap_or_default() + &place;
        Self { parts: parts.into_iter().chain([last]).collect(), ..Self::default() }
    }

    /// `net.rs:40 Vec::push`
    pub fn of_line(file: &str, line: u32, call: Option<&str>) -> Self {
        Self {
            parts: Arc::new([format!("{}:{line}", excerpt(file, MOST_CHARACTERS))]),
            detail: call
                .map(|call| format!(" {}", excerpt(call, MOST_CHARACTERS)))
                .unwrap_or_default(),
            ..Self::default()
        }
    }

    /// For a box whose size says more than its words.
    pub fn of_detail(words: &str) -> Self {
        Self {
            parts: Arc::new([String::new()]),
            detail: excerpt(words, MOST_CHARACTERS),
            ..Self::default()
        }
    }

    /// Without the key and the size.
    pub fn text(&self) -> String {
        self.parts.concat() + &self.detail
    }

    /// The name's parts, of which the leading ones may be left out.
    pub fn parts(&self) -> &[String] {
        &self.parts
    }

    pub fn with_key(self, key: &str) -> Self {
        Self { key: format!("{key} "), ..self }
    }

    pub fn with_size(self, size: String) -> Self {
        Self { size: ["  ", &size].concat(), ..self }
    }

    /// The most that fits in `room` cells. The detail goes first, then the namespaces, then the size,
    /// and then the name's end, or the file before a line's number.
    pub fn fit(&self, room: usize) -> String {
        if room < self.key.trim_end().len().max(1) {
            return String::new();
        }
        (self.key.clone() + &self.fit_name(room.saturating_sub(self.key.len())))
            .trim_end()
            .to_owned()
    }

    fn fit_name(&self, room: usize) -> String {
        if room < LEAST_ROOM {
            return String::new();
        }
        let whole = self.text() + &self.size;
        if cells(&whole) <= room {
            return whole;
        }
        for size in [self.size.as_str(), ""] {
            let mut width = cells(size);
            let fitting = self.parts.iter().rev().take_while(|part| {
                width += cells(part);
                width <= room
            });
            if let count @ 1.. = fitting.count() {
                return self.parts[self.parts.len() - count..].concat() + size;
            }
        }
        let name = self.parts.last().map_or("", String::as_str);
        let line = name
            .rfind(':')
            .map(|at| &name[at..])
            .filter(|line| is_digits(&line[1..]) && line.len() <= room);
        let cut = line.map_or_else(|| truncate(name, room), str::to_owned);
        if cut.contains(char::is_alphanumeric) { cut } else { String::new() }
    }

    /// The key, the parts, the detail and the size for `labels.js`, apart by a character that no name holds.
    pub fn encode(&self) -> String {
        let parts = self.parts.iter().flat_map(|part| [part, "\u{2029}"]);
        let mut text = String::with_capacity(128);
        text.extend([&self.key, "\u{2029}"].into_iter().chain(parts).chain([
            &self.detail,
            "\u{2029}",
            &self.size,
        ]));
        text
    }
}
