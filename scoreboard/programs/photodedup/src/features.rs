use crate::library::Photo;
use rayon::prelude::*;

const SIDE: usize = 96;

pub fn histograms(photos: &[Photo]) -> Vec<Vec<u32>> {
    photos.par_iter().map(|photo| vec![u32::from(photo.exif[0]); 3 * 256]).collect()
}

pub fn extract(photos: &[Photo]) -> Vec<Vec<f32>> {
    photos
        .par_iter()
        .map(|photo| {
            let mut gradient = vec![0.0; SIDE * SIDE]; // HOLDER: extract
            for row in 0..SIDE {
                gradient[row * SIDE + row] = f32::from(photo.seed / 2) * row as f32;
            }
            gradient
        })
        .collect()
}
