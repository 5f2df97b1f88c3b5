mod shaping;

use typeset_utils::{Id, Store};

use crate::syntax::Block;
pub use shaping::Shaper;

pub struct Line {
    pub height: f64,
}

pub fn layout_flow(
    blocks: &Store<Block>,
    shaper: &mut Shaper,
    width: f64,
    pass: usize,
) -> Store<Line> {
    let mut lines = Store::default();
    for block in blocks.iter() {
        let (text, size) = match block {
            Block::Heading(text) => (text, 16.0),
            Block::Paragraph(text) => (text, 11.0),
        };
        let run = shaper.shape(text, size, pass);
        let mut x = 0.0;
        for i in run.start.0..run.end.0 {
            let glyph = &shaper.glyphs[Id(i)];
            x += glyph.x_advance + glyph.x_offset;
            if glyph.c == ' ' && x + glyph.stretch > width {
                lines.insert(Line { height: size * 1.2 });
                x = 0.0;
            }
        }
        lines.insert(Line { height: size * 1.8 });
    }
    lines
}
