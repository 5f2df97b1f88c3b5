//! PNG and PDF, drawn in process from the static SVG.

use std::sync::Arc;

use krilla::{Document, geom::Size, page::PageSettings};
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::{tiny_skia, usvg};

use super::{Picture, page::FONT_FAMILY};
use crate::{Error, ErrorKind, Result, message::advice};

/// 400 MB of pixels.
const MOST_PIXELS: f64 = 100e6;
const MOST_SIDE: f64 = 65_535.0;
const POINTS_PER_PIXEL: f32 = 0.75;

impl Picture {
    /// A PNG with `scale` pixels for each of the picture's.
    pub fn png(&self, scale: f64) -> Result<Vec<u8>> {
        if !(0.1..=100.0).contains(&scale) {
            return Err(Error::invalid_option(advice::flag("scale") + " must be from 0.1 to 100"));
        }
        let (width, height) =
            ((self.page.width * scale).ceil(), (self.page.height.ceil() * scale).ceil());
        let fits = width * height <= MOST_PIXELS && width.max(height) <= MOST_SIDE;
        let mut pixels = fits
            .then(|| tiny_skia::Pixmap::new(width as u32, height as u32))
            .flatten()
            .ok_or_else(|| {
                let message = format!("a PNG of {width} by {height} pixels is too large to draw");
                Error::new(ErrorKind::TooLarge, message).advise(advice::FEWER_PIXELS)
            })?;
        let stretch = tiny_skia::Transform::from_scale(scale as f32, scale as f32);
        resvg::render(&self.parse()?, stretch, &mut pixels.as_mut());
        pixels.encode_png().map_err(failed)
    }

    /// A one-page vector PDF whose text can be searched and copied.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        let tree = self.parse()?;
        let size = Size::from_wh(
            tree.size().width() * POINTS_PER_PIXEL,
            tree.size().height() * POINTS_PER_PIXEL,
        );
        let size = size.ok_or_else(|| failed("the page has no size"))?;
        let mut document = Document::new();
        let mut page = document.start_page_with(PageSettings::new(size));
        let mut surface = page.surface();
        let drawn = surface.draw_svg(&tree, size, SvgSettings::default());
        surface.finish();
        page.finish();
        drawn.ok_or_else(|| failed("the page could not be filled"))?;
        document.finish().map_err(|error| failed(format!("{error:?}")))
    }

    fn parse(&self) -> Result<usvg::Tree> {
        let svg = self.static_svg();
        let mut fonts = usvg::fontdb::Database::new();
        for font in [dejavu::sans_mono::regular(), dejavu::sans_mono::bold()] {
            fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(font)));
        }
        // Finding the system's fonts is slow, and the embedded one has the European scripts.
        if svg.contains(|c: char| c > '\u{17f}' && c != '…') {
            fonts.load_system_fonts();
        }
        let options = usvg::Options {
            fontdb: Arc::new(fonts),
            font_family: FONT_FAMILY.to_owned(),
            ..usvg::Options::default()
        };
        usvg::Tree::from_str(&svg, &options).map_err(failed)
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("the image could not be drawn: {cause}"))
}
