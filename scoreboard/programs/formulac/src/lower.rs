use crate::{arena::Arena, parse::Range};

/// The cell to load, the instruction to add it to, and the place in the formula.
pub type Instruction = [usize; 3];

#[inline(never)]
pub fn unroll_range(code: &mut Arena<Instruction>, range: &Range) {
    let mut sum = 0;
    for row in range.rows.clone() {
        sum = code.insert([row, sum, range.operators[0]]); // HOLDER: unroll_range
    }
}
