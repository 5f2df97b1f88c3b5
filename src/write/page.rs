//! What all pictures share: the page, its headings and its legend.

use std::fmt::Write;

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::style::{Ink, Style, text_on};
use crate::text::{cells, fitting_length, truncate, truncate_start};

pub(super) const MARGIN: f64 = 10.0;
pub(super) const FONT_FAMILY: &str = "DejaVu Sans Mono";
/// A character's width over the font size, a little above that of the widest font in the list.
pub(super) const CHARACTER_WIDTH: f64 = 0.61;
/// What marks a guess, on a box and on its number in the key.
pub(super) const GUESS_BORDER: &str = r#"stroke-width="1.5" stroke-dasharray="4 2""#;
/// In a legend, the fill that stands for that border.
pub(super) const GUESS_SWATCH: &str = "none";
const MOST_HEADING_LINES: usize = 4;

/// How the SVG will be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// A file with zoom and search.
    Interactive,
    /// A file without script.
    Static,
    /// Inside a page, so without ids that another picture there has too.
    InPageStatic,
}

/// A picture's surface, filled from the top down.
#[derive(Clone, Debug)]
pub(super) struct Page {
    pub width: f64,
    pub height: f64,
    pub font_size: f64,
    ink_text: &'static str,
    ink_page: &'static str,
    ink_quiet: &'static str,
    title: String,
    /// Each one's id, and its element from the attributes on.
    headings: Vec<(&'static str, String)>,
    pub body: String,
}

impl Page {
    /// Starts a page with its title and subtitle. Caveats stay even under the user's own words.
    pub fn new(title: String, caveats: &[String], style: &Style) -> Self {
        let Ink { text, page, quiet_text, .. } = *style.ink();
        let title =
            style.title.as_deref().map_or(title, |title| crate::printable(title).into_owned());
        let (width, font_size) = (style.width.into(), style.font_size.into());
        let mut page = Self {
            width,
            height: MARGIN,
            font_size,
            ink_text: text,
            ink_page: page,
            ink_quiet: quiet_text,
            title,
            headings: vec![],
            body: String::new(),
        };
        page.add_heading("title", &[page.title.clone()], font_size + 4.0, "font-weight=\"bold\"");
        let subtitle =
            style.subtitle.iter().map(|subtitle| crate::printable(subtitle).into_owned());
        let paragraphs: Vec<String> =
            subtitle.chain(caveats.iter().map(|caveat| format!("{caveat}. "))).collect();
        if !paragraphs.is_empty() {
            page.height += 2.0;
            page.add_heading("subtitle", &paragraphs, font_size, &format!("fill=\"{text}\""));
        }
        page
    }

    /// Ends the page with what a careful reader should know too.
    pub fn add_notes(&mut self, notes: &[String]) {
        if !notes.is_empty() {
            let paragraphs: Vec<String> = notes.iter().map(|note| format!("{note}. ")).collect();
            self.add_heading(
                "notes",
                &paragraphs,
                self.font_size - 1.0,
                &format!("fill=\"{}\"", self.ink_quiet),
            );
            self.height += MARGIN / 2.0;
        }
    }

    fn add_heading(
        &mut self,
        id: &'static str,
        paragraphs: &[String],
        size: f64,
        attributes: &str,
    ) {
        let mut element = format!("font-size=\"{size}\" {attributes}>");
        let room = (self.width - 2.0 * MARGIN) / (size * CHARACTER_WIDTH);
        let lines: Vec<String> =
            paragraphs.iter().flat_map(|paragraph| wrap(paragraph, room as usize)).collect();
        for line in &lines {
            let position = format!("x=\"{MARGIN}\" y=\"{}\"", self.height + size);
            element = match lines.len() {
                1 => format!("{position} {element}{}", encode_text(line.trim_end())),
                _ => format!("{element}<tspan {position}>{}</tspan>", encode_text(line)),
            };
            self.height += (size * 1.4).round();
        }
        self.headings.push((id, element));
    }

    /// Adds a numbered swatch, and beside it a name and more words. The name is cut to fit.
    pub fn add_key(&mut self, rank: usize, fill: &str, is_guess: bool, name: &str, words: &str) {
        let (size, side) = (self.font_size + 1.0, self.font_size + 5.0);
        let room = ((self.width - 2.0 * MARGIN - side - 6.0) / (size * CHARACTER_WIDTH)) as usize;
        let name = truncate_start(name, room.saturating_sub(cells(words)).max(room / 2));
        let words = truncate(words, room.saturating_sub(cells(&name)));
        self.height += if rank == 0 { 7.0 } else { 4.0 };
        let border = match is_guess {
            true => format!(r#" stroke="{}" {GUESS_BORDER}"#, self.ink_text),
            false if fill == self.ink_page => format!(r#" stroke="{}""#, self.ink_text),
            false => String::new(),
        };
        let (top, baseline) = (self.height, self.height + (side + size * 0.7) / 2.0);
        let _ = writeln!(
            self.body,
            r#"<rect x="{MARGIN}" y="{top}" width="{side}" height="{side}" rx="3" fill="{fill}"{border}/>
<text x="{:.1}" y="{baseline:.1}" text-anchor="middle" font-weight="bold" fill="{}">{}</text>
<text x="{:.1}" y="{baseline:.1}" font-size="{size}">{}</text>"#,
            MARGIN + side / 2.0,
            text_on(fill),
            rank + 1,
            MARGIN + side + 6.0,
            encode_text(&(name + &words)),
        );
        self.height += side;
    }

    /// Adds rows of swatches and their meanings, and a remark on the right.
    pub fn add_legend(&mut self, entries: &[(&str, String)], remark: &str) {
        let (size, right) = (self.font_size, self.width - MARGIN);
        let room = ((self.width - 2.0 * MARGIN) / (size * CHARACTER_WIDTH)) as usize;
        let (mut x, quiet) = (MARGIN, format!(r#" fill="{}""#, self.ink_quiet));
        self.height += 6.0;
        let mut make_room = |page: &mut Self, width: f64| {
            if x > MARGIN && x + width > right {
                (x, page.height) = (MARGIN, page.height + (size * 1.5).round());
            }
            x += width + size * 1.5;
            x - width - size * 1.5
        };
        for (fill, words) in entries {
            let words = truncate(words, room.saturating_sub(3));
            let x = make_room(self, size + 5.0 + self.text_width(&words));
            let border = if *fill == GUESS_SWATCH {
                format!(r#" stroke="{}" {GUESS_BORDER}"#, self.ink_text)
            } else {
                String::new()
            };
            let _ = writeln!(
                self.body,
                r#"<rect x="{x:.1}" y="{}" width="{size}" height="{size}" rx="2" fill="{fill}"{border}/>"#,
                self.height
            );
            self.add_text(x + size + 5.0, self.height + size * 0.85, &quiet, &words);
        }
        if !remark.is_empty() {
            let remark = truncate(remark, room);
            make_room(self, self.text_width(&remark));
            self.add_text(
                right,
                self.height + size * 0.85,
                &format!(r#" text-anchor="end"{quiet}"#),
                &remark,
            );
        }
        self.height += size + 8.0;
    }

    pub fn add_text(&mut self, x: f64, y: f64, attributes: &str, text: &str) {
        let _ = writeln!(
            self.body,
            r#"<text x="{x:.1}" y="{y:.1}"{attributes}>{}</text>"#,
            encode_text(text)
        );
    }

    /// The SVG as far as the page goes, without its closing tag.
    pub fn start_svg(&self, purpose: Use, has_script: bool) -> String {
        let Page { width, font_size, ink_text, ink_page, .. } = *self;
        let height = self.height.ceil();
        let is_file = matches!(purpose, Use::Interactive | Use::Static);
        let mut svg =
            String::from(if is_file { "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" } else { "" });
        let scripted = match (purpose, has_script) {
            (Use::Interactive, true) => {
                r#" xmlns:fg="http://github.com/jonhoo/inferno" onload="init(evt)""#
            }
            _ => "",
        };
        let _ = writeln!(
            svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg"{scripted} width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="'{FONT_FAMILY}', Menlo, Consolas, 'Liberation Mono', monospace" font-size="{font_size}" fill="{ink_text}" text-rendering="geometricPrecision" aria-label="{}">
<rect width="100%" height="100%" fill="{ink_page}"/>"#,
            encode_double_quoted_attribute(&self.title)
        );
        for (id, element) in &self.headings {
            let id = if is_file { format!(" id=\"{id}\"") } else { String::new() };
            let _ = writeln!(svg, "<text{id} {element}</text>");
        }
        svg += &self.body;
        svg
    }

    pub fn text_colour(&self) -> &'static str {
        self.ink_text
    }

    pub fn background(&self) -> &'static str {
        self.ink_page
    }

    pub fn text_width(&self, text: &str) -> f64 {
        cells(text) as f64 * self.font_size * CHARACTER_WIDTH
    }
}

fn wrap(mut text: &str, room: usize) -> Vec<String> {
    let mut lines = vec![];
    while cells(text) > room && lines.len() + 1 < MOST_HEADING_LINES {
        let fitting = fitting_length(text, room);
        let (line, rest) =
            text.split_at(text[..fitting].rfind(' ').map_or(fitting, |blank| blank + 1));
        lines.push(line.to_owned());
        text = rest;
    }
    lines.push(truncate(text, room));
    lines
}
