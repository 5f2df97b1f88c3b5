pub trait Layer {
    /// Draws one tile, and returns its checksum.
    fn draw(&mut self, x: u32, y: u32) -> u64;
}

#[derive(Default)]
pub struct Labels(Vec<String>);

impl Layer for Labels {
    fn draw(&mut self, x: u32, y: u32) -> u64 {
        self.0.extend((0..60).map(|n| format!("Street {n} of the district at {x}/{y}")));
        self.0.len() as u64
    }
}
