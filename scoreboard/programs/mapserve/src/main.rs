// A map server whose relief layer never evicts a tile.
// Shape: a workspace, with the hog in a member crate behind a trait object.
use layers::{Labels, Layer};
use std::hint::black_box;

fn load_glyphs() -> Vec<Vec<u8>> {
    (0..=255).map(|code| vec![code; 48 * 48]).collect()
}

fn load_coastline() -> Vec<(f64, f64)> {
    (0..45_000).map(|n| (f64::from(n) / 250.0, f64::from(n % 90))).collect()
}

fn main() {
    let assets = (load_glyphs(), load_coastline());
    let mut style: Vec<Box<dyn Layer>> =
        black_box(vec![Box::new(relief::Hillshade::default()), Box::new(Labels::default())]);
    let mut checksum = 0;
    for request in 0..100 {
        for layer in &mut style {
            checksum ^= layer.draw(request % 10, request / 10);
        }
    }
    black_box(&assets);
    println!("{checksum:x}");
}
