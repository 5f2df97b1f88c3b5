//! Having inferno place the boxes.
//!
//! inferno cannot be given real names: it splits them at `;`, reads a trailing number as a
//! count, and draws a box twice when a sibling's name extends its own. So each box goes in as
//! its index, and its place is read back from the SVG.

use std::fmt::Write;

use foldhash::HashMap;
use inferno::flamegraph::{self, Direction, Options, Palette, color::PaletteMap};
use quick_xml::events::{BytesStart, Event};

use super::boxes::Block;
use crate::{
    Error, ErrorKind, Result, Style,
    transform::{CallTree, NameId},
    write::{
        page::CHARACTER_WIDTH,
        script::{LABELS, MATCHING, UNITS, bundle},
    },
};

/// inferno's script counts in doubles.
const EXACT_BITS: u32 = 53;
/// inferno takes whole stacks, whose size grows with the square of the depth, so it is given this
/// many rows at a time.
const BAND_ROWS: usize = 64;
const SPACER: &str = "gap";
const SCRIPT_NOTICE: &str = "/* The zoom and search, up to the next comment like this, are inferno's, under the \
    Common Development and Distribution License 1.0. Licence and source: https://github.com/jonhoo/inferno */";
const OWN_NOTICE: &str = "/* The rest is heapflame's, under MIT or Apache-2.0. */";

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// In percent.
    pub x: f64,
    pub width: f64,
    /// From the top.
    pub row: usize,
    /// `x` and `width` in the units of [`Layout::total`], for zooming.
    pub start: u64,
    pub weight: u64,
}

pub(super) struct Layout {
    /// Each block's index and place.
    pub places: Vec<(usize, Place)>,
    pub total: u64,
}

/// inferno's script with ours after it, for the style's font size, direction and theme.
pub(super) fn script(style: &Style) -> Result<String> {
    let svg = run_inferno("b0 1", style)?;
    let mut reader = quick_xml::Reader::from_reader(&*svg);
    let mut theirs = String::new();
    loop {
        match reader.read_event().map_err(failed)? {
            Event::CData(script) => theirs.push_str(&crate::text::decode(&script)),
            Event::Eof if theirs.is_empty() => return Err(failed("it gave no script")),
            Event::Eof => break,
            _ => {}
        }
    }
    let ours =
        bundle(&[UNITS, MATCHING, LABELS, include_str!("labels.js"), include_str!("search.js")]);
    // This would end the SVG's CDATA section, and a type in a comment can have it.
    let ours = ours.replace("]]>", "]] >");
    Ok(format!("{SCRIPT_NOTICE}\n{theirs}\n{OWN_NOTICE}\n{ours}"))
}

pub(super) fn by_inferno(blocks: &[Block], style: &Style) -> Result<Layout> {
    let shift = (u128::BITS - blocks[0].weights.width().leading_zeros()).saturating_sub(EXACT_BITS);
    let widths = blocks.iter().map(|block| (block.weights.width() >> shift) as u64);
    // Most boxes are as wide as their parents, and so have their place.
    let (mut sent, mut stands_for, mut path) = (Vec::<StandIn>::new(), vec![], Vec::<usize>::new());
    for (block, width) in blocks.iter().zip(widths) {
        path.truncate(block.depth);
        let parent = path.last().map(|&parent| (parent, sent[parent]));
        path.push(match parent {
            Some((parent, stand_in)) if stand_in.width == width => parent,
            _ => {
                sent.push(StandIn {
                    width,
                    depth: parent.map_or(0, |(_, parent)| parent.depth + 1),
                });
                sent.len() - 1
            }
        });
        stands_for.push(path[block.depth]);
    }
    let mut came = vec![];
    for lines in folded_lines(&sent) {
        read_back(&run_inferno(&lines, style)?, &mut came)?;
    }
    let placed = check_all_came(came, &sent)?;

    let drawn = stands_for
        .into_iter()
        .enumerate()
        .filter_map(|(index, stand_in)| Some((index, placed[stand_in]?)));
    let mut places: Vec<(usize, Place)> = drawn.collect();
    let deepest = places.iter().map(|&(index, _)| blocks[index].depth).max().unwrap_or(0);
    for (index, place) in &mut places {
        let depth = blocks[*index].depth;
        place.row = if style.icicle { depth } else { deepest - depth };
    }
    Ok(Layout { places, total: sent[0].width })
}

/// A box as inferno gets it. Its name is its index.
#[derive(Clone, Copy)]
struct StandIn {
    width: u64,
    depth: usize,
}

fn run_inferno(lines: &str, style: &Style) -> Result<Vec<u8>> {
    let mut options = Options::default();
    // This keeps the lines' order, reversed.
    options.flame_chart = true;
    options.min_width = 0.0;
    options.deterministic = true;
    options.image_width = Some(style.width as usize);
    options.font_size = style.font_size as usize;
    options.font_width = CHARACTER_WIDTH;
    options.direction = if style.icicle { Direction::Inverted } else { Direction::Straight };
    options.name_type = String::new();
    options.search_color = style.ink().found.parse().map_err(failed)?;
    let mut svg = vec![];
    flamegraph::from_lines(&mut options, lines.lines().rev(), &mut svg).map_err(failed)?;
    Ok(svg)
}

/// The folded lines of some rows, from left to right.
#[derive(Default)]
struct Band {
    lines: String,
    /// The stand-ins from the band's first row to the latest block, each after a semicolon.
    path: String,
    /// How far from the left the lines reach.
    covered: u64,
}

impl Band {
    /// Has the latest block reach as far as `end`, or a spacer if there is none.
    fn cover(&mut self, end: u64) {
        if end > self.covered {
            let stack = self.path.get(1..).unwrap_or(SPACER);
            let _ = writeln!(self.lines, "{stack} {}", end - self.covered);
            self.covered = end;
        }
    }
}

/// The folded lines of each band, which all span the whole width.
fn folded_lines(stand_ins: &[StandIn]) -> Vec<String> {
    struct Open {
        end: u64,
        next_child: u64,
        /// Of its band's path before it.
        path_length: usize,
    }
    let (mut bands, mut open) = (Vec::<Band>::new(), Vec::<Open>::new());
    let close = |open: &mut Vec<Open>, bands: &mut Vec<Band>, depth: usize| {
        for (above, done) in open.drain(depth..).enumerate().rev() {
            let band = &mut bands[(depth + above) / BAND_ROWS];
            band.cover(done.end);
            band.path.truncate(done.path_length);
        }
    };
    for (index, &StandIn { width, depth }) in stand_ins.iter().enumerate() {
        close(&mut open, &mut bands, depth);
        let start = open.last().map_or(0, |parent| parent.next_child);
        if let Some(parent) = open.last_mut() {
            parent.next_child += width;
        }
        bands.resize_with(bands.len().max(depth / BAND_ROWS + 1), Band::default);
        let band = &mut bands[depth / BAND_ROWS];
        band.cover(start);
        open.push(Open { end: start + width, next_child: start, path_length: band.path.len() });
        let _ = write!(band.path, ";b{index}");
    }
    close(&mut open, &mut bands, 0);
    bands.iter_mut().for_each(|band| band.cover(stand_ins[0].width));
    bands.into_iter().map(|band| band.lines).collect()
}

/// Adds each stand-in's index and place.
fn read_back(svg: &[u8], places: &mut Vec<(usize, Place)>) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(svg);
    let (mut in_title, mut index) = (false, None);
    loop {
        match reader.read_event().map_err(failed)? {
            Event::Start(element) => in_title = element.name().as_ref() == b"title",
            Event::Text(text) if std::mem::take(&mut in_title) => {
                let name = text.split(|&byte| byte == b' ').next().unwrap_or_default();
                index = name.strip_prefix(b"b").and_then(number);
            }
            Event::Empty(element) => {
                if let Some(index) = index.take() {
                    places.push((
                        index,
                        place(&element).ok_or_else(|| failed("a box has no place"))?,
                    ));
                }
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// Every stand-in that has any width must have come back once, as wide as it went in. Gives the
/// place of each.
fn check_all_came(mut came: Vec<(usize, Place)>, sent: &[StandIn]) -> Result<Vec<Option<Place>>> {
    came.sort_unstable_by_key(|&(index, _)| index);
    let expected =
        sent.iter().map(|stand_in| stand_in.width).enumerate().filter(|&(_, width)| width > 0);
    if !came.iter().map(|&(index, place)| (index, place.weight)).eq(expected.clone()) {
        let (came, expected) = (came.len(), expected.count());
        return Err(failed(format!("its {came} boxes are not the {expected} that it was given")));
    }
    let mut places = vec![None; sent.len()];
    came.into_iter().for_each(|(index, place)| places[index] = Some(place));
    Ok(places)
}

fn place(rect: &BytesStart<'_>) -> Option<Place> {
    let mut place = Place { x: 0.0, width: 0.0, row: 0, start: 0, weight: 0 };
    for attribute in rect.attributes().with_checks(false) {
        let attribute = attribute.ok()?;
        let value = attribute.value.strip_suffix(b"%").unwrap_or(&attribute.value);
        match attribute.key.as_ref() {
            b"x" => place.x = number(value)?,
            b"width" => place.width = number(value)?,
            b"fg:x" => place.start = number(value)?,
            b"fg:w" => place.weight = number(value)?,
            _ => {}
        }
    }
    Some(place)
}

fn number<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

/// The colours that one of inferno's palettes, which go by name, gives the blocks' frames.
pub(super) fn palette_colours(
    palette: Palette,
    tree: &CallTree,
    blocks: &[Block],
) -> Result<HashMap<NameId, String>> {
    let harmless = |id: NameId| {
        tree.names.get(id).text.replace(|c: char| !c.is_ascii_graphic() || ";#-".contains(c), "_")
    };
    let names: HashMap<NameId, String> =
        blocks.iter().filter_map(|block| block.name).map(|id| (id, harmless(id))).collect();
    let lines: Vec<String> =
        names.values().map(|name| format!("{name} 1")).chain(["all 1".to_owned()]).collect();
    let mut colours = PaletteMap::default();
    let mut options = Options::default();
    (options.colors, options.deterministic, options.min_width) = (palette, true, 0.0);
    options.palette_map = Some(&mut colours);
    flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), std::io::sink())
        .map_err(failed)?;
    let fill = |name: &str| {
        colours
            .get(name)
            .map_or("#bdbdbd".to_owned(), |c| format!("#{:02x}{:02x}{:02x}", c.r, c.g, c.b))
    };
    Ok(names.into_iter().map(|(id, name)| (id, fill(&name))).collect())
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("inferno could not lay out the picture: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_that_is_lost_doubled_or_resized_is_an_error() {
        let came = |lines: &str| {
            let mut places = vec![];
            read_back(&run_inferno(lines, &Style::default()).unwrap(), &mut places).unwrap();
            check_all_came(
                places,
                &[(5, 0), (2, 1), (3, 1)].map(|(width, depth)| StandIn { width, depth }),
            )
            .is_ok()
        };
        assert!(came("b0;b1 2\nb0;b2 3"));
        assert!(!came("b0;b1 2\nb0 3"));
        assert!(!came("b0;b2 1\nb0;b1 2\nb0;b2 2"));
        assert!(!came("b0;b1 3\nb0;b2 2"));
    }
}
