use std::collections::BTreeMap;

const SIDE: usize = 128;

#[derive(Default)]
pub struct Hillshade {
    tiles: BTreeMap<(u32, u32), Vec<u32>>,
}

impl Hillshade {
    fn shade(x: u32, y: u32) -> Vec<u32> {
        let mut pixels = vec![0; SIDE * SIDE]; // HOLDER: Hillshade::shade
        for (at, pixel) in pixels.iter_mut().enumerate().step_by(7) {
            *pixel = (at as u32 ^ x).wrapping_mul(y + 1);
        }
        pixels
    }
}

impl layers::Layer for Hillshade {
    fn draw(&mut self, x: u32, y: u32) -> u64 {
        let tile = self.tiles.entry((x, y)).or_insert_with(|| Self::shade(x, y));
        tile.iter().take(64).map(|&pixel| u64::from(pixel)).sum()
    }
}
