//! A table, and its forms as text, Markdown, HTML and JSON.

use std::fmt::Write;

use html_escape::encode_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Number,
    Words,
    /// The user's text.
    Name,
}

/// Figures laid out for a terminal, a document or a script.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(super) heading: String,
    pub(super) columns: Vec<(String, Cell)>,
    pub(super) rows: Vec<Vec<String>>,
    pub(super) notes: Vec<String>,
    pub(super) json: String,
}

impl Table {
    /// Aligned columns, free of escape sequences.
    pub fn text(&self) -> String {
        let titles: Vec<String> = self.columns.iter().map(|(title, _)| title.clone()).collect();
        let rows = || [&titles].into_iter().chain(&self.rows);
        let widths: Vec<usize> = (0..titles.len())
            .map(|column| rows().map(|row| row[column].chars().count()).max().unwrap_or(0))
            .collect();
        let mut text = format!("{}\n\n", self.heading);
        for row in rows().filter(|_| !self.rows.is_empty()) {
            for (column, cell) in row.iter().enumerate() {
                let is_number = self.columns[column].1 == Cell::Number;
                let padding = if is_number || column + 1 < row.len() {
                    widths[column] - cell.chars().count()
                } else {
                    0
                };
                let (left, right) = if is_number { (padding, 2) } else { (0, padding + 2) };
                text.extend(
                    std::iter::repeat_n(' ', left)
                        .chain(cell.chars())
                        .chain(std::iter::repeat_n(' ', right)),
                );
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        if !self.notes.is_empty() && !self.rows.is_empty() {
            text.push('\n');
        }
        self.notes.iter().for_each(|note| text.extend([note, "\n"]));
        text
    }

    /// A GitHub-flavoured Markdown table under its heading.
    pub fn markdown(&self) -> String {
        format!("{}\n\n{}", markdown_text(&self.heading), self.markdown_body())
    }

    /// One JSON object, with exact numbers. `docs/outputs.md` lists its fields.
    pub fn json(&self) -> String {
        format!("{}\n", self.json)
    }

    pub(super) fn markdown_body(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let mut text = String::new();
        if !self.rows.is_empty() {
            text += &line(self.columns.iter().map(|(title, _)| markdown_text(title)).collect());
            text += &line(
                self.columns
                    .iter()
                    .map(|(_, cell)| if *cell == Cell::Number { "---:" } else { ":---" }.to_owned())
                    .collect(),
            );
        }
        for row in &self.rows {
            let cells = row.iter().zip(&self.columns).map(|(text, (_, cell))| match cell {
                // A backslash before a bar would undo the bar's escape.
                Cell::Name if !text.contains("\\|") => markdown_code(text).replace('|', "\\|"),
                _ => markdown_text(text),
            });
            text += &line(cells.collect());
        }
        self.notes.iter().for_each(|note| text.extend(["\n", &markdown_text(note), "\n"]));
        text
    }

    pub(super) fn html(&self) -> String {
        let mut html = String::new();
        let mut add_row = |tag: &str, cells: &mut dyn Iterator<Item = &String>| {
            html.push_str("<tr>");
            for (text, (_, cell)) in cells.zip(&self.columns) {
                let class = if *cell == Cell::Number { " class=\"number\"" } else { "" };
                let _ = write!(html, "<{tag}{class}>{}</{tag}>", encode_text(text));
            }
            html.push_str("</tr>\n");
        };
        add_row("th", &mut self.columns.iter().map(|(title, _)| title));
        self.rows.iter().for_each(|row| add_row("td", &mut row.iter()));
        let table =
            if self.rows.is_empty() { String::new() } else { format!("<table>\n{html}</table>\n") };
        self.notes.iter().fold(table, |html, note| format!("{html}<p>{}</p>\n", encode_text(note)))
    }
}

pub(super) fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => {
                escaped.extend(['\\', c])
            }
            ':' if text[at..].starts_with("://") => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A code span, fenced by more backticks than the text has in a row.
pub(super) fn markdown_code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}
