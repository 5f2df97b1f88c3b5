//! A table, and its forms as text, Markdown, HTML and JSON.

use std::fmt::Write;

use html_escape::encode_text;

use super::{
    json::Json,
    markdown::{markdown_code, markdown_text},
};
use crate::Gate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Number,
    Words,
    /// The user's text.
    Name,
}

pub(super) fn columns(titles: &[(&str, Cell)]) -> Vec<(String, Cell)> {
    titles.iter().map(|&(title, cell)| (title.to_owned(), cell)).collect()
}

/// The texts of all cells, row by row, without an allocation for each.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    text: String,
    ends: Vec<usize>,
}

impl<T: AsRef<str>> Extend<T> for Cells {
    fn extend<I: IntoIterator<Item = T>>(&mut self, cells: I) {
        for cell in cells {
            self.text.push_str(cell.as_ref());
            self.ends.push(self.text.len());
        }
    }
}

impl<T: AsRef<str>> FromIterator<T> for Cells {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        let mut all = Self::default();
        all.extend(cells);
        all
    }
}

/// Figures laid out for a terminal, a document or a script.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(super) heading: String,
    pub(super) columns: Vec<(String, Cell)>,
    pub(super) cells: Cells,
    pub(super) notes: Vec<String>,
    /// A second table that follows it. Its figures are in this one's JSON.
    pub(super) sequel: Option<Box<Table>>,
    pub(super) json: Json,
    pub(super) gate: Option<Gate>,
}

impl Table {
    /// Aligned columns, free of escape sequences.
    pub fn text(&self) -> String {
        let rows = || [self.titles()].into_iter().chain(self.rows());
        let mut widths = vec![0; self.columns.len()];
        for row in rows() {
            widths
                .iter_mut()
                .zip(row)
                .for_each(|(width, cell)| *width = cell.chars().count().max(*width));
        }
        let mut text = format!("{}\n\n", self.heading);
        for row in rows().filter(|_| !self.is_empty()) {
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
        if !self.notes.is_empty() && !self.is_empty() {
            text.push('\n');
        }
        self.notes.iter().for_each(|note| text.extend([note, "\n"]));
        if let Some(sequel) = &self.sequel {
            text.extend(["\n", &sequel.text()]);
        }
        text
    }

    /// A GitHub-flavoured Markdown table under its heading.
    pub fn markdown(&self) -> String {
        let heading = markdown_text(&self.heading);
        let Some(gate) = &self.gate else {
            return format!("{heading}\n\n{}", self.markdown_body());
        };
        // Whoever reads a verdict wants its holders next.
        let holders = self.sequel.as_ref().map(|holders| holders.markdown() + "\nBy function:\n\n");
        let mut text = format!("{}\n{heading}\n\n{}", gate.markdown(), holders.unwrap_or_default());
        self.add_markdown_rows(&mut text);
        text
    }

    /// Opens the Markdown with the gate's verdict and a diff's holders, and adds the verdict to the JSON.
    #[must_use]
    pub fn with_gate(self, gate: Gate) -> Self {
        Self { gate: Some(gate), ..self }
    }

    /// One JSON object, with exact numbers. `docs/outputs.md` lists its fields.
    pub fn json(&self) -> String {
        self.json.text(self.gate.as_ref())
    }

    pub(super) fn markdown_body(&self) -> String {
        let mut text = String::new();
        self.add_markdown_rows(&mut text);
        text.extend(self.sequel.iter().map(|sequel| format!("\n{}", sequel.markdown())));
        text
    }

    fn is_empty(&self) -> bool {
        self.cells.ends.is_empty()
    }

    fn titles(&self) -> Vec<&str> {
        self.columns.iter().map(|(title, _)| title.as_str()).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        let mut start = 0;
        let mut cell =
            move |&end: &usize| &self.cells.text[std::mem::replace(&mut start, end)..end];
        self.cells
            .ends
            .chunks(self.columns.len().max(1))
            .map(move |ends| ends.iter().map(&mut cell).collect())
    }

    fn add_markdown_rows(&self, text: &mut String) {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        if !self.is_empty() {
            *text += &line(self.columns.iter().map(|(title, _)| markdown_text(title)).collect());
            *text += &line(
                self.columns
                    .iter()
                    .map(|(_, cell)| if *cell == Cell::Number { "---:" } else { ":---" }.to_owned())
                    .collect(),
            );
        }
        for row in self.rows() {
            let cells = row.iter().zip(&self.columns).map(|(text, (_, cell))| match cell {
                // A backslash before a bar would undo the bar's escape.
                Cell::Name if !text.is_empty() && !text.contains("\\|") => {
                    markdown_code(text).replace('|', "\\|")
                }
                _ => markdown_text(text),
            });
            *text += &line(cells.collect());
        }
        self.notes.iter().for_each(|note| text.extend(["\n", &markdown_text(note), "\n"]));
    }

    pub(super) fn html(&self) -> String {
        let mut html = String::new();
        let mut add_row = |tag: &str, cells: Vec<&str>| {
            html.push_str("<tr>");
            for (text, (_, cell)) in cells.into_iter().zip(&self.columns) {
                let class = if *cell == Cell::Number { " class=\"number\"" } else { "" };
                let _ = write!(html, "<{tag}{class}>{}</{tag}>", encode_text(text));
            }
            html.push_str("</tr>\n");
        };
        add_row("th", self.titles());
        self.rows().for_each(|row| add_row("td", row));
        let table =
            if self.is_empty() { String::new() } else { format!("<table>\n{html}</table>\n") };
        let paragraph = |text: &String| format!("<p>{}</p>\n", encode_text(text));
        let sequel = self.sequel.iter().map(|sequel| paragraph(&sequel.heading) + &sequel.html());
        [table].into_iter().chain(self.notes.iter().map(paragraph)).chain(sequel).collect()
    }
}
