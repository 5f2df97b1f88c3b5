use std::collections::HashMap;

use typeset_utils::{hash64, Id, Store};

pub struct Glyph {
    pub c: char,
    pub x_advance: f64,
    pub x_offset: f64,
    pub stretch: f64,
}

#[derive(Copy, Clone)]
pub struct Run {
    pub start: Id,
    pub end: Id,
}

#[derive(Default)]
pub struct Shaper {
    pub glyphs: Store<Glyph>,
    runs: HashMap<u64, Run>,
}

impl Shaper {
    /// Shapes text, reusing the result of an earlier pass where possible.
    pub fn shape(&mut self, text: &str, size: f64, pass: usize) -> Run {
        let key = hash64(&(text, size.to_bits(), pass));
        if let Some(&run) = self.runs.get(&key) {
            return run;
        }
        let run = self.shape_segment(text, size);
        self.runs.insert(key, run);
        run
    }

    fn shape_segment(&mut self, text: &str, size: f64) -> Run {
        let start = self.glyphs.next_id();
        let mut prev = ' ';
        for c in text.chars() {
            let x_advance = size * if "il.,t ".contains(c) { 0.28 } else { 0.52 };
            let x_offset = if (prev, c) == ('T', 'h') { -0.03 * size } else { 0.0 };
            let stretch = if c == ' ' { x_advance / 2.0 } else { 0.0 };
            self.glyphs.insert(Glyph { c, x_advance, x_offset, stretch }); // HOLDER: Shaper::shape_segment
            prev = c;
        }
        Run { start, end: self.glyphs.next_id() }
    }
}
