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
    write::page::CHARACTER_WIDTH,
};

/// inferno's script counts in doubles.
const EXACT_BITS: u32 = 53;

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// In percent.
    pub x: f64,
    pub width: f64,
    /// In pixels from the top row.
    pub y: f64,
    /// `x` and `width` in the units of [`Layout::total`], for zooming.
    pub start: u64,
    pub weight: u64,
}

pub(super) struct Layout {
    /// Each block's index and place.
    pub places: Vec<(usize, Place)>,
    pub total: u64,
    pub script: String,
}

pub(super) fn by_inferno(blocks: &[Block], row_height: f64, style: &Style) -> Result<Layout> {
    let mut options = Options::default();
    // This keeps the lines' order, reversed.
    options.flame_chart = true;
    options.min_width = 0.0;
    options.deterministic = true;
    options.image_width = Some(style.width as usize);
    options.font_size = style.font_size as usize;
    options.font_width = CHARACTER_WIDTH;
    options.frame_height = row_height as usize;
    options.direction = if style.icicle { Direction::Inverted } else { Direction::Straight };
    options.name_type = String::new();
    options.search_color = style.ink().found.parse().map_err(failed)?;
    let mut svg = vec![];
    flamegraph::from_lines(&mut options, stand_ins(blocks).lines().rev(), &mut svg)
        .map_err(failed)?;

    let mut layout = read_back(&svg)?;
    layout.places.sort_unstable_by_key(|&(index, _)| index);
    layout.places.retain(|&(index, _)| index < blocks.len());
    // The spacer's row may lie above every box.
    let top = layout.places.iter().map(|(_, place)| place.y).fold(f64::INFINITY, f64::min);
    layout.places.iter_mut().for_each(|(_, place)| place.y -= top);
    Ok(layout)
}

/// One folded line for the width of each block that no child covers, after its children's.
fn stand_ins(blocks: &[Block]) -> String {
    struct Open {
        uncovered: u128,
        path_length: usize,
    }
    let shift = (u128::BITS - blocks[0].weights.width().leading_zeros()).saturating_sub(EXACT_BITS);
    let (mut lines, mut path, mut open) = (String::new(), String::new(), Vec::<Open>::new());
    for index in 0..=blocks.len() {
        let depth = blocks.get(index).map_or(0, |block| block.depth);
        for Open { uncovered, path_length } in
            open.drain(depth..).rev().filter(|open| open.uncovered > 0)
        {
            // inferno has no line for the root's own width, so a spacer holds it.
            let _ = match &path[..path_length] {
                "" => writeln!(lines, "b{} {uncovered}", blocks.len()),
                path => writeln!(lines, "{} {uncovered}", &path[1..]),
            };
        }
        let Some(block) = blocks.get(index) else { break };
        if let Some(parent) = open.last_mut() {
            parent.uncovered -= block.weights.width() >> shift;
            path.truncate(parent.path_length);
            let _ = write!(path, ";b{index}");
        }
        open.push(Open { uncovered: block.weights.width() >> shift, path_length: path.len() });
    }
    lines
}

fn read_back(svg: &[u8]) -> Result<Layout> {
    let mut layout = Layout { places: vec![], total: 0, script: String::new() };
    let mut reader = quick_xml::Reader::from_reader(svg);
    let (mut in_title, mut index) = (false, None);
    loop {
        match reader.read_event().map_err(failed)? {
            Event::Start(element) => in_title = element.name().as_ref() == b"title",
            Event::Text(text) if std::mem::take(&mut in_title) => {
                let name = text.split(|&byte| byte == b' ').next().unwrap_or_default();
                index = if name == b"all" { Some(0) } else { name.get(1..).and_then(number) };
            }
            Event::Empty(element) => {
                if let Some(index) = index.take() {
                    let place = place(&element).ok_or_else(|| failed("a box has no place"))?;
                    layout.total = layout.total.max(place.weight);
                    layout.places.push((index, place));
                }
            }
            Event::CData(script) => layout.script.push_str(&String::from_utf8_lossy(&script)),
            Event::Eof => return Ok(layout),
            _ => {}
        }
    }
}

fn place(rect: &BytesStart<'_>) -> Option<Place> {
    let mut place = Place { x: 0.0, width: 0.0, y: 0.0, start: 0, weight: 0 };
    for attribute in rect.attributes().with_checks(false) {
        let attribute = attribute.ok()?;
        let value = attribute.value.strip_suffix(b"%").unwrap_or(&attribute.value);
        match attribute.key.as_ref() {
            b"x" => place.x = number(value)?,
            b"y" => place.y = number(value)?,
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
