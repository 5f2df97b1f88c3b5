// A finder of duplicate photos that keeps a full gradient map of each one.
// Shape: rayon closures, whose stacks end in a worker thread and never reach main.
mod features;
mod library;

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().unwrap();
    let photos = library::scan(192);
    let previews = library::previews(&photos);
    let histograms = features::histograms(&photos);
    let gradients = features::extract(&photos);
    let twins = gradients.windows(2).filter(|pair| pair[0] == pair[1]).count();
    std::hint::black_box((&previews, &histograms, &gradients));
    println!("{twins} duplicates in {} photos", photos.len());
}
