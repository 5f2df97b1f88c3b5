use rayon::prelude::*;

pub struct Photo {
    pub seed: u8,
    pub exif: Vec<u8>,
}

pub fn scan(count: u8) -> Vec<Photo> {
    (0..count).map(|seed| Photo { seed, exif: vec![seed; 1800] }).collect()
}

pub fn previews(photos: &[Photo]) -> Vec<Vec<u8>> {
    photos.par_iter().map(|photo| vec![photo.seed; 40 * 40 * 3]).collect()
}
