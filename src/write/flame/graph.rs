//! The boxes of a flame graph, as SVG.

use std::fmt::Write;

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::{
    boxes::{Block, Boxes, Weights},
    folding::{self, Shown},
    layout::{self, Place},
    words::{Searchable, Words},
};
use crate::{
    Error, Result, Stacks, Style, Unit, parallel,
    transform::Label,
    write::page::{CHARACTER_WIDTH, MARGIN, Page, Use},
};

/// Keeps an SVG under 4 MB, which a browser opens at once.
pub(in crate::write) const FILE_BUDGET: usize = 3_600_000;
pub(super) const CONTROLS: &str = "Reset Zoom   Reset Search";
/// In pixels: what a laptop shows without scrolling.
const MOST_HEIGHT: f64 = 800.0;
/// However large the font or the heading, this many rows are left unfolded.
const LEAST_ROWS: usize = 8;
/// Fewer boxes are not worth a second thread.
const SHARED_BOXES: usize = 400;
/// More than most boxes take in an SVG.
const BOX_BYTES: usize = 500;
const LABEL_PADDING: f64 = 3.0;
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
    tooltip: String,
    label: Label,
    fill: String,
    outline: Outline,
    searchable: Searchable,
    under: usize,
    weights: Weights,
}

impl Face {
    fn new(shown: &Shown, Look { size, figures, fill }: Look, words: &mut Words<'_>) -> Self {
        let (label, tooltip) = words.of(shown, &figures);
        let (label, outline) = match shown.block.mark.rank {
            Some(rank) => (label.with_key(usize::from(rank) + 1), Outline::Holder),
            None if shown.members.is_empty() => (label, Outline::Plain),
            None => (label, Outline::Fold),
        };
        Self {
            tooltip,
            label: label.with_size(size),
            fill,
            outline,
            searchable: words.searchable(shown),
            under: shown.under,
            weights: shown.block.weights,
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Outline {
    Plain,
    Fold,
    Holder,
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
    controls_y: f64,
    row_height: usize,
    pub(super) text_fill: Option<&'static str>,
    total: u64,
    unit: Unit,
    is_partial: bool,
    /// Of the boxes that have any width, each with its position in `faces`.
    places: Vec<(usize, Place)>,
    faces: Vec<Face>,
    script: String,
}
impl Graph {
    /// Lays the blocks out at the foot of the page, which grows to hold them.
    pub(super) fn new(
        stacks: &Stacks,
        Boxes { blocks, is_partial }: Boxes,
        look: impl FnMut(&Block) -> Look + Clone + Sync,
        page: &mut Page,
        style: &Style,
    ) -> Result<Self> {
        if blocks[0].weights.width() == 0 {
            return Err(Error::no_data(
                "there is no stack to draw: the tree is empty, or the filters leave none",
            ));
        }
        let row_height = (page.font_size * 1.5).round();
        let room = (MOST_HEIGHT - page.height - page.font_size - MARGIN) / row_height;
        // The root takes one row.
        let rows = (!style.all_frames).then_some((room as usize).saturating_sub(1).max(LEAST_ROWS));
        let shown = folding::fold(blocks, rows, stacks.reversed);
        let blocks: Vec<Block> = shown.iter().map(|shown| shown.block).collect();
        let describe = |shown: &[Shown]| -> Vec<Face> {
            let (mut words, mut look) = (Words::new(&stacks.tree), look.clone());
            shown.iter().map(|shown| Face::new(shown, look(&shown.block), &mut words)).collect()
        };
        // Placing the boxes takes about a third as long as describing them.
        let (first, last) = shown.split_at(shown.len() * 2 / 3);
        let (mut faces, (layout, last_faces)) = parallel::both(
            shown.len() >= SHARED_BOXES,
            || describe(first),
            || (layout::by_inferno(&blocks, style), describe(last)),
        );
        faces.extend(last_faces);
        let layout = layout?;
        let graph = Self {
            top: page.height,
            controls_y: page.height - 8.0 - page.font_size * 0.15,
            row_height: row_height as usize,
            text_fill: None,
            total: layout.total,
            unit: stacks.unit(),
            is_partial,
            places: layout.places,
            faces,
            script: layout::script(style)?,
        };
        let rows = blocks.iter().map(|block| block.depth + 1).max().unwrap_or(1);
        page.height += rows as f64 * row_height + page.font_size + MARGIN;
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
            let (right, y, foot) =
                (page.width - MARGIN, self.controls_y, page.height - MARGIN + 3.0);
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
        let fill = self.text_fill.map(|fill| format!(r#" fill="{fill}""#)).unwrap_or_default();
        let _ = writeln!(
            svg,
            r#"<svg{id} x="{MARGIN}" y="{}" width="{width}" overflow="visible"{total}{fill}>"#,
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
            let Face { tooltip, label, fill, outline, searchable, under, weights } =
                &self.faces[index];
            let y = row * self.row_height;
            svg.push_str("<g");
            if is_scripted {
                svg.extend([
                    r#" data-label=""#,
                    &encode_double_quoted_attribute(&label.encode()),
                    "\"",
                ]);
                let _ = match searchable {
                    Searchable::Name(length) => write!(svg, r#" data-name="{length}""#),
                    Searchable::Members(members) => write!(
                        svg,
                        r#" data-members="{}""#,
                        encode_double_quoted_attribute(members)
                    ),
                };
                // A diff's widths, and those that were scaled down, do not give the sizes.
                if weights.before > 0 || weights.after != weight {
                    let _ = write!(svg, r#" data-sizes="{weights}""#);
                }
                if *under > 0 {
                    let _ = write!(svg, r#" data-under="{under}""#);
                }
            }
            let _ = write!(
                svg,
                r#"><title>{}</title><rect x="{}" y="{y}" width="{}" height="{height}" fill="{fill}""#,
                encode_text(tooltip),
                Percent(x),
                Percent(share)
            );
            if is_scripted {
                let _ = write!(svg, r#" fg:x="{start}" fg:w="{weight}""#);
            }
            // An outline parts neighbours of one colour, but would swallow a thin box.
            let _ = match outline {
                _ if share < 3.0 * gap => Ok(()),
                Outline::Plain => {
                    write!(svg, r#" stroke="{}" stroke-width="0.6""#, page.background())
                }
                Outline::Fold => write!(
                    svg,
                    r#" stroke="{}" stroke-width="0.6" stroke-dasharray="2 2""#,
                    page.text_colour()
                ),
                Outline::Holder => write!(svg, r#" stroke="{}""#, page.text_colour()),
            };
            svg.push_str("/>");
            let room =
                (share * width / 100.0 - 2.0 * LABEL_PADDING) / (page.font_size * CHARACTER_WIDTH);
            let text = label.fit(room as usize);
            if is_scripted || !text.is_empty() {
                let weight =
                    if matches!(outline, Outline::Holder) { r#" font-weight="bold""# } else { "" };
                let (baseline, half) =
                    (y + text_drop / 2, if text_drop % 2 == 1 { ".5" } else { "" });
                let _ = write!(
                    svg,
                    r#"<text x="{}" y="{baseline}{half}"{weight}>{}</text>"#,
                    Percent(x + LABEL_PADDING * gap),
                    encode_text(&text)
                );
            }
            svg.push_str("</g>\n");
        }
    }
}
