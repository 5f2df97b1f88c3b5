// A cleaner of tables that pads every cell to the widest that its column allows.
// Shape: one function that is inlined in one place and called through a pointer in another.
mod rules;

use std::collections::BTreeSet;
use std::hint::black_box;

fn read_cells() -> Vec<String> {
    (0..9000).map(|n| format!("  Part {n} of lot {}  ", n % 70)).collect()
}

fn distinct(cells: &[String]) -> BTreeSet<&str> {
    cells.iter().map(|cell| cell.trim()).collect()
}

fn fixed_width_export(cells: &[String]) -> Vec<String> {
    let mut records = Vec::with_capacity(cells.len());
    for cell in cells {
        records.push(rules::pad_cell(cell));
    }
    records
}

#[inline(never)]
fn apply(rule: rules::Rule, cells: &[String]) -> Vec<String> {
    cells.iter().map(|cell| rule(cell)).collect()
}

fn main() {
    let cells = read_cells();
    let keys = distinct(&cells);
    let export = fixed_width_export(&cells[..4000]);
    let columns = ["upper", "pad"].map(|name| apply(rules::named(black_box(name)), &cells[4000..]));
    black_box((&keys, &export, &columns));
    println!("{} distinct cells", keys.len());
}
