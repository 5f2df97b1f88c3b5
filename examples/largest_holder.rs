//! Names the largest holder in each snapshot: `cargo run --example largest_holder -- fixtures/leak.massif`

use std::error::Error;

use heapflame::{Profile, ReadOptions, Selection, Transform};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: largest_holder PROFILE")?;
    let mut options = ReadOptions::default();
    options.strict = true;

    let trees = Profile::open(path, &options)?.trees(&Selection::all())?;
    for stacks in Transform::default().apply_all(&trees)? {
        let largest = &stacks.holders()[0];
        println!(
            "{:3}  {:>10}  {} at {}:{}",
            stacks.snapshot().number(),
            stacks.unit().format(largest.size),
            largest.name,
            largest.file.as_deref().unwrap_or("?"),
            largest.line.unwrap_or(0),
        );
    }
    Ok(())
}
