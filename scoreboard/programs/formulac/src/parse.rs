use crate::arena::Arena;

pub struct Range {
    pub rows: std::ops::Range<usize>,
    pub operators: [usize; 6],
}

pub fn formula(syntax: &mut Arena<Range>, row: usize, text: &str) -> usize {
    let mut operators = [0; 6];
    for (slot, (at, _)) in operators.iter_mut().zip(text.match_indices(['(', ':', '*'])) {
        *slot = at;
    }
    syntax.insert(Range { rows: row..row + 24, operators })
}

pub fn declare(names: &mut Arena<(usize, [u8; 32])>, row: usize) {
    names.insert((row, [b'A' + (row % 26) as u8; 32]));
}
