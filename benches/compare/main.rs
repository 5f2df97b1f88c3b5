//! heapflame beside `wc -l`, `ms_print` and the decompressors: `cargo bench`.
//!
//! `cargo bench -- speed`, `scaling`, `extremes`, `names`, `profilers`, `recording` or `leaks` prints one table.
//! `docs/speed.md` has the method.

mod comparison;
mod crowds;
mod extremes;
mod generated;
mod leaks;
mod measure;
mod names;
mod profilers;
mod recorded;
mod recording;
mod scaling;

use std::{io, path::Path};

use comparison::Target;
use measure::{HEAPFLAME, Job};

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, but without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench");
    std::fs::create_dir_all(&folder)?;
    std::env::set_current_dir(folder)?;
    let tables: [(&str, fn() -> _); 7] = [
        ("speed", speed),
        ("scaling", scaling::run),
        ("extremes", extremes::run),
        ("names", names::run),
        ("profilers", profilers::run),
        ("recording", recording::run),
        ("leaks", leaks::run),
    ];
    let is_named = |name: &str| arguments.iter().any(|argument| argument == name);
    let wants_all = !tables.iter().any(|(name, _)| is_named(name));
    for (name, print) in tables {
        if wants_all || is_named(name) {
            print()?;
        }
    }
    Ok(())
}

fn speed() -> io::Result<()> {
    use Target::{AtMost, TimesFaster};
    recorded::make()?;
    let ours = |arguments: &str| Job::new(HEAPFLAME, &format!("{arguments} -q"));
    let wc = |file: &str| Job::new("wc", &format!("-l {file}"));
    let ms_print = |file: &str| Job::new("ms_print", file);
    let mut rows = vec![
        ("peak SVG, large".to_owned(), ours("large -o out.svg"), wc("large"), AtMost(2.0), 5),
        (
            "peak SVG, medium".to_owned(),
            ours("medium -o out.svg"),
            ms_print("medium"),
            TimesFaster(30.0),
            3,
        ),
        ("`list`, large".to_owned(), ours("list large"), wc("large"), AtMost(1.5), 5),
        ("`list`, medium".to_owned(), ours("list medium"), wc("medium"), AtMost(1.5), 21),
        (
            "all to speedscope, medium".to_owned(),
            ours("medium -s all -o out.json"),
            ms_print("medium"),
            TimesFaster(15.0),
            3,
        ),
        (
            "peak SVG, dense".to_owned(),
            ours("dense -o out.svg"),
            ms_print("dense"),
            TimesFaster(30.0),
            5,
        ),
        (
            "`timeline`, large".to_owned(),
            ours("timeline large -o out.svg"),
            wc("large"),
            AtMost(4.0),
            3,
        ),
        (
            "`report`, large".to_owned(),
            ours("report large -o out.html"),
            wc("large"),
            AtMost(4.0),
            3,
        ),
        (
            "peak SVG, large, piped".to_owned(),
            ours("-o out.svg").piped("large"),
            wc("").piped("large"),
            AtMost(1.5),
            3,
        ),
    ];
    for (program, file) in recorded::COMPRESSED {
        let peer = Job::new(program, &format!("-dc {file}"));
        rows.push((
            format!("peak SVG, {file}"),
            ours(&format!("{file} -o out.svg")),
            peer,
            AtMost(1.5),
            3,
        ));
    }
    // A small real profile, which is not ours to ship.
    if let Some(small) = std::env::var_os("HEAPFLAME_BENCH_SMALL") {
        std::fs::write("small", std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(small))?)?;
        rows.push((
            "peak SVG, small".to_owned(),
            ours("small -o out.svg"),
            ms_print("small"),
            TimesFaster(15.0),
            41,
        ));
    }

    comparison::print(rows)
}
