// A compiler for spreadsheet formulas that copies a node for each cell of a range.
// Shape: the program's own typed arena, used by several modules.
mod arena;
mod lower;
mod parse;

use arena::Arena;

fn read_sheet() -> Vec<String> {
    (0..6000).map(|row| format!("=SUM(Quarterly!B{row}:B{})*Rates!C{row}", row + 24)).collect()
}

fn main() {
    let sheet = read_sheet();
    let (mut syntax, mut code, mut names) = (Arena::new(), Arena::new(), Arena::new());
    for (row, formula) in sheet.iter().enumerate() {
        let range = parse::formula(&mut syntax, row, formula);
        parse::declare(&mut names, row);
        lower::unroll_range(&mut code, syntax.get(range));
    }
    std::hint::black_box((&syntax, &code, &names));
    println!("{} formulas", sheet.len());
}
