pub type Rule = fn(&str) -> String;

const WIDTH: usize = 400;

pub fn named(name: &str) -> Rule {
    match name {
        "pad" => pad_cell,
        _ => upper_case,
    }
}

#[inline(always)]
pub fn pad_cell(cell: &str) -> String {
    let mut padded = String::with_capacity(WIDTH); // HOLDER: pad_cell
    padded.push_str(cell.trim());
    padded.push('|');
    padded
}

fn upper_case(cell: &str) -> String {
    cell.to_uppercase()
}
