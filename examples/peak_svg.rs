//! Draws a profile's peak: `cargo run --example peak_svg -- fixtures/search.massif > peak.svg`

use std::error::Error;

use heapflame::{Picture, Profile, ReadOptions, Selection, Style, Transform};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: peak_svg PROFILE")?;
    let mut profile = Profile::open(path, &ReadOptions::default())?;
    let mut transform = Transform::default();
    transform.tidy = true;
    let stacks = transform.apply(&profile.tree(&Selection::peak())?)?;
    for warning in profile.warnings().iter().chain(stacks.warnings()) {
        eprintln!("{warning}");
    }
    print!("{}", Picture::flame_graph(&stacks, &Style::default())?.svg());
    Ok(())
}
