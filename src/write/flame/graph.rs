//! The boxes of a flame graph, as SVG.

use std::fmt::Write;

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::{
    boxes::{Block, Weights},
    chart::{Chart, Words},
    layout::{self, Place},
};
use crate::{
    Result, Style, Unit, parallel,
    write::{
        page::{CHARACTER_WIDTH, GUESS_BORDER, MARGIN, Page, Use},
        style::text_on,
    },
};

/// Keeps an SVG under 4 MB, which a browser opens at once.
pub(in crate::write) const FILE_BUDGET: usize = 3_600_000;
const CONTROLS: &str = "Reset Zoom   Reset Search";

/// Fewer boxes are not worth a second thread.
const SHARED_BOXES: usize = 400;
/// More than most boxes take in an SVG.
const BOX_BYTES: usize = 500;
const LABEL_PADDING: f64 = 4.0;
const RULES: &str = "#search, #unzoom, #frames > g { cursor: pointer } #search, #unzoom { text-decoration: underline } \
    #frames > g:hover > rect { stroke: currentColor; stroke-width: 1 } .hide { display: none } .parent { opacity: 0.55 }";

/// What a box says and how it is coloured.
pub(super) struct Look {
    /// After the name in the label.
    pub size: String,
    /// After the name in the tooltip.
    pub figures: String,
    pub fill: String,
}

/// A box, apart from its place.
#[derive(Clone, Debug)]
struct Face {
    words: Words,
    figures: String,
    fill: String,
    weights: Weights,
}

/// Prints with four decimals, several times faster than `{:.4}` does.
struct Percent(f64);

impl std::fmt::Display for Percent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let scaled = (self.0 * 1e4).round() as u64;
        write!(f, "{}.{:04}%", scaled / 10_000, scaled % 10_000)
    }
}

/// The boxes of a flame graph, in place.
#[derive(Clone, Debug)]
pub(in crate::write) struct Graph {
    top: f64,
    row_height: usize,
    rows: usize,
    total: u64,
    unit: Unit,
    is_partial: bool,
    /// Of the boxes that have any width, each with its position in `faces`.
    places: Vec<(usize, Place)>,
    faces: Vec<Face>,
    script: String,
    frames: String,
}
impl Graph {
    /// Lays the chart out at the foot of the page, which grows to hold it.
    pub(super) fn new(
        Chart { blocks, words, is_partial, frames, .. }: Chart,
        unit: Unit,
        mut look: impl FnMut(&Block, &Words) -> Look + Send,
        page: &mut Page,
        style: &Style,
    ) -> Result<Self> {
        let face = |(block, mut words): (&Block, Words)| {
            let Look { size, figures, fill } = look(block, &words);
            words.label = words.label.with_size(size);
            if let Some(rank) = words.rank {
                words.label = words.label.with_key(&format!(
                    "{}{}",
                    rank + 1,
                    if words.is_guess { "?" } else { "" }
                ));
            }
            Face { words, figures, fill, weights: block.weights }
        };
        let (faces, layout) = parallel::both(
            blocks.len() >= SHARED_BOXES,
            || blocks.iter().zip(words).map(face).collect(),
            || layout::by_inferno(&blocks, style),
        );
        let (layout, row_height) = (layout?, (page.font_size * 1.75).round());
        // The controls go above the boxes, and the line for the box under the pointer below them.
        page.height += page.font_size + 6.0;
        let graph = Self {
            top: page.height,
            row_height: row_height as usize,
            rows: blocks.iter().map(|block| block.depth + 1).max().unwrap_or(1),
            total: layout.total,
            unit,
            is_partial,
            places: layout.places,
            faces,
            script: layout::script(style)?,
            frames,
        };
        page.height += graph.rows as f64 * row_height + page.font_size;
        Ok(graph)
    }

    pub fn render(&self, page: &Page, purpose: Use, svg: &mut String) {
        let is_scripted = purpose == Use::Interactive;
        if is_scripted {
            let _ = writeln!(
                svg,
                "<style>{RULES}</style>\n<script><![CDATA[{}]]></script>",
                self.script
            );
            if !self.frames.is_empty() {
                let _ = writeln!(
                    svg,
                    r#"<metadata id="stacks">{}</metadata>"#,
                    encode_text(&self.frames)
                );
            }
            let (right, y) = (page.width - MARGIN, self.top - 6.0);
            let foot = self.top + (self.rows * self.row_height) as f64 + page.font_size;
            let zoom_x = right - page.text_width(CONTROLS);
            let _ = writeln!(
                svg,
                r#"<text id="unzoom" class="hide" x="{zoom_x:.1}" y="{y:.1}">Reset Zoom</text>
<text id="search" text-anchor="end" x="{right}" y="{y:.1}">Search</text>
<text id="details" x="{MARGIN}" y="{foot}"> </text>
<text id="matched" text-anchor="end" x="{right}" y="{foot}"> </text>"#
            );
        }
        let width = page.width - 2.0 * MARGIN;
        let id = if purpose == Use::InPageStatic { "" } else { r#" id="frames""# };
        let total = if is_scripted {
            format!(
                r#" total_samples="{}" data-unit="{}" data-partial="{}""#,
                self.total, self.unit, self.is_partial
            )
        } else {
            String::new()
        };

        let _ = writeln!(
            svg,
            r#"<svg{id} x="{MARGIN}" y="{}" width="{width}" overflow="visible" xml:space="preserve"{total}>"#,
            self.top
        );
        svg.reserve(self.places.len() * BOX_BYTES);
        let (first, second) = self.places.split_at(self.places.len() / 2);
        let ((), rest) = parallel::both(
            self.places.len() >= SHARED_BOXES,
            || self.render_boxes(first, page, is_scripted, svg),
            || {
                let mut rest = String::with_capacity(second.len() * BOX_BYTES);
                self.render_boxes(second, page, is_scripted, &mut rest);
                rest
            },
        );
        svg.extend([&rest, "</svg>\n"]);
    }

    fn render_boxes(
        &self,
        places: &[(usize, Place)],
        page: &Page,
        is_scripted: bool,
        svg: &mut String,
    ) {
        let width = page.width - 2.0 * MARGIN;
        let (height, gap) = (self.row_height - 1, 100.0 / width);
        // Twice the distance from a box's top, since it may end in a half.
        let text_drop = (height as f64 + page.font_size * 0.7).round() as usize;
        for &(index, Place { x, width: share, row, start, weight }) in places {
            let Face { words, figures, fill, weights } = &self.faces[index];
            let Words { label, name, rest, rank, is_guess, searchable, .. } = words;
            let y = row * self.row_height;
            svg.push_str("<g");
            if is_scripted {
                svg.extend([
                    r#" data-label=""#,
                    &encode_double_quoted_attribute(&label.encode()),
                    "\"",
                    searchable,
                ]);
                // A diff's widths, and those that were scaled down, do not give the sizes.
                if weights.before > 0 || weights.after != weight {
                    let _ = write!(svg, r#" data-sizes="{weights}""#);
                }
            }
            let _ = write!(
                svg,
                r#"><title>{} ({figures}){}</title><rect x="{}" y="{y}" width="{}" height="{height}" fill="{fill}""#,
                encode_text(name),
                encode_text(rest),
                Percent(x),
                Percent(share)
            );
            if is_scripted {
                let _ = write!(svg, r#" fg:x="{start}" fg:w="{weight}""#);
            }
            // A border parts neighbours of one colour, but would swallow a thin box.
            let _ = match *is_guess && share > 16.0 * gap {
                _ if share < 3.0 * gap => Ok(()),
                true => write!(svg, r#" rx="2" stroke="{}" {GUESS_BORDER}"#, page.text_colour()),
                false => write!(svg, r#" rx="2" stroke="{}""#, page.background()),
            };
            svg.push_str("/>");
            let room =
                (share * width / 100.0 - 2.0 * LABEL_PADDING) / (page.font_size * CHARACTER_WIDTH);
            let text = label.fit(room as usize);
            if is_scripted || !text.is_empty() {
                let weight = if rank.is_some() { r#" font-weight="bold""# } else { "" };
                let ink = Some(text_on(fill)).filter(|&ink| ink != page.text_colour());
                let ink = ink.map(|ink| format!(r#" fill="{ink}""#)).unwrap_or_default();
                let (baseline, half) =
                    (y + text_drop / 2, if text_drop % 2 == 1 { ".5" } else { "" });
                let _ = write!(
                    svg,
                    r#"<text x="{}" y="{baseline}{half}"{weight}{ink}>{}</text>"#,
                    Percent(x + LABEL_PADDING * gap),
                    encode_text(&text)
                );
            }
            svg.push_str("</g>\n");
        }
    }
}
