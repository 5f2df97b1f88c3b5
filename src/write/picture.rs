//! A finished picture, and the page furniture that all pictures share.

use std::fmt::Write;

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::{Style, flame::Graph, style::Ink};

pub(super) const MARGIN: f64 = 10.0;
pub(super) const FONT_FAMILY: &str = "DejaVu Sans Mono";
/// A character's width over the font size, a little above that of the widest font in the list.
pub(super) const CHARACTER_WIDTH: f64 = 0.61;
const MOST_HEADING_LINES: usize = 4;

/// How the SVG will be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// A file with zoom and search.
    Interactive,
    /// A file without script.
    Static,
    /// Inside a page that supplies the script.
    InPageInteractive,
    /// Inside a page, so without ids that another picture there has too.
    InPageStatic,
}

/// A flame graph or a timeline. Every form of it shows the same thing.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(super) page: Page,
    pub(super) graph: Option<Graph>,
}

impl Picture {
    /// SVG for a browser. A flame graph zooms on a click, and has a search.
    pub fn svg(&self) -> String {
        self.render(Use::Interactive)
    }

    /// SVG without script or outside references, for `<img>`, Markdown and editors.
    pub fn static_svg(&self) -> String {
        self.render(Use::Static)
    }

    pub(super) fn render(&self, purpose: Use) -> String {
        let Page { width, font_size, ink_text, ink_page, .. } = self.page;
        let height = self.page.height.ceil();
        let is_file = matches!(purpose, Use::Interactive | Use::Static);
        let mut svg =
            String::from(if is_file { "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" } else { "" });
        let scripted = match (purpose, &self.graph) {
            (Use::Interactive, Some(_)) => {
                r#" xmlns:fg="http://github.com/jonhoo/inferno" onload="init(evt)""#
            }
            _ => "",
        };
        let _ = writeln!(
            svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg"{scripted} width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="'{FONT_FAMILY}', Menlo, Consolas, 'Liberation Mono', monospace" font-size="{font_size}" fill="{ink_text}" text-rendering="geometricPrecision" aria-label="{}">
<rect width="100%" height="100%" fill="{ink_page}"/>"#,
            encode_double_quoted_attribute(&self.page.title)
        );
        for (id, element) in &self.page.headings {
            let id = if is_file { format!(" id=\"{id}\"") } else { String::new() };
            let _ = writeln!(svg, "<text{id} {element}</text>");
        }
        svg += &self.page.body;
        if let Some(graph) = &self.graph {
            graph.render(&self.page, purpose, &mut svg);
        }
        svg + "</svg>\n"
    }
}

/// A picture's surface, filled from the top down.
#[derive(Clone, Debug)]
pub(super) struct Page {
    pub width: f64,
    pub height: f64,
    pub font_size: f64,
    ink_text: &'static str,
    ink_page: &'static str,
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
            page.add_heading("subtitle", &paragraphs, font_size, &format!("fill=\"{quiet_text}\""));
        }
        page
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

    /// Adds rows of swatches and their meanings, leaving `reserved` pixels free on the right.
    pub fn add_legend(&mut self, entries: &[(&str, String)], reserved: f64) {
        let (size, right) = (self.font_size, self.width - MARGIN - reserved);
        let room = ((self.width - 2.0 * MARGIN) / (size * CHARACTER_WIDTH)) as usize;
        let mut x = MARGIN;
        self.height += 6.0;
        for (fill, words) in entries {
            let words = truncate(words, room.saturating_sub(3));
            let width = size + 5.0 + self.text_width(&words);
            if x > MARGIN && x + width > right {
                (x, self.height) = (MARGIN, self.height + (size * 1.5).round());
            }
            let _ = writeln!(
                self.body,
                r#"<rect x="{x:.1}" y="{}" width="{size}" height="{size}" rx="2" fill="{fill}"/>"#,
                self.height
            );
            self.add_text(x + size + 5.0, self.height + size * 0.85, "", &words);
            x += width + size * 1.5;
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

    pub fn background(&self) -> &'static str {
        self.ink_page
    }

    pub fn text_width(&self, text: &str) -> f64 {
        cells(text) as f64 * self.font_size * CHARACTER_WIDTH
    }
}

/// A width in characters that errs on the wide side, since other scripts come from whatever font
/// the viewer has. `labels.js` counts the same way.
pub(super) fn cells(text: &str) -> usize {
    text.chars().map(character_cells).sum()
}

fn character_cells(c: char) -> usize {
    match c {
        '\0'..='\u{52f}' | '…' | '→' => 1,
        '\u{2e80}'..='\u{d7ff}' => 2,
        _ => 3,
    }
}

/// The text, cut to end in an ellipsis if it is wider than `room`.
pub(super) fn truncate(text: &str, room: usize) -> String {
    if cells(text) <= room {
        text.to_owned()
    } else {
        format!("{}…", &text[..fitting_length(text, room.saturating_sub(1))])
    }
}

/// The bytes of the text that fit in `room` cells.
fn fitting_length(text: &str, room: usize) -> usize {
    let mut used = 0;
    let overflows = |&(_, c): &(usize, char)| {
        used += character_cells(c);
        used > room
    };
    text.char_indices().find(overflows).map_or(text.len(), |(at, _)| at)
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
