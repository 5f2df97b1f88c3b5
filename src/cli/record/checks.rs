//! Finding mistakes before a long run rather than after it.

use std::{
    collections::HashSet,
    env,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use heapflame::Selection;

use crate::cli::{
    console::{Failure, Outcome},
    export::Drawing,
    format::Format,
    output::{Target, check_writable, is_stream, resolve},
};

pub fn before_run(
    drawing: &Drawing,
    massif_out: Option<&Path>,
    program: Option<&Path>,
    options: &[OsString],
    targets: &[Target],
) -> Outcome {
    if has_option(options, "--massif-out-file") || has_option(options, "--tool") {
        return Err(Failure::usage(
            "record sets Valgrind's --tool and --massif-out-file itself; use --massif-out PATH",
        ));
    }
    if massif_out == Some(Path::new("-")) {
        return Err(Failure::usage(
            "standard output is the program's; give --massif-out a file or a named pipe",
        ));
    }
    drawing.picture.style()?;
    check_selection(&drawing.snapshot.selection(), follows_children(options), targets)?;
    let mut places = HashSet::new();
    for path in targets.iter().filter_map(|target| target.path.as_deref()).chain(massif_out) {
        check_writable(path)?;
        if is_stream(path) {
            continue;
        }
        let place = resolve(path)?;
        if program.is_some_and(|program| same_file::is_same_file(program, &place).unwrap_or(false))
        {
            return Err(Failure::usage("this is the program, which is never overwritten")
                .about(path.display()));
        }
        if !places.insert(place) {
            return Err(
                Failure::usage("two outputs would go to this one file").about(path.display())
            );
        }
    }
    Ok(())
}

/// For a command that has a long build before it starts Valgrind.
pub fn find_valgrind() -> Outcome {
    Command::new("valgrind").arg("--version").output().map(drop).map_err(valgrind_failure)
}

pub fn valgrind_failure(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::NotFound => Failure::new(
            "valgrind is not on the PATH; install it with `sudo apt install valgrind`, `sudo dnf install \
             valgrind` or `sudo pacman -S valgrind`",
        ),
        _ => Failure::new(error).about("cannot run valgrind"),
    }
}

/// Cargo would run the whole program outside Valgrind, unless its children are followed.
pub fn refuse_cargo(command: &[OsString], options: &[OsString]) -> Outcome {
    let mut words = command.iter().map(|word| word.to_string_lossy());
    let is_cargo = words.next().is_some_and(|program| Path::new(&*program).ends_with("cargo"));
    let flags = match words.find(|word| !word.starts_with(['-', '+'])).as_deref() {
        _ if !is_cargo || follows_children(options) => return Ok(()),
        Some("run" | "r") => "",
        Some("test" | "t") => " --test NAME",
        Some("bench") => " --bench NAME",
        _ => return Ok(()),
    };
    Err(Failure::usage(format!(
        "Cargo would run your program outside Valgrind; use `cargo heapflame{flags}`, which builds it and then records it"
    )))
}

/// Valgrind also takes options from two files and from the environment, and the last one counts.
fn follows_children(options: &[OsString]) -> bool {
    let in_file = |folder: PathBuf| fs::read_to_string(folder.join(".valgrindrc")).ok();
    let defaults =
        [env::home_dir().and_then(in_file), env::var("VALGRIND_OPTS").ok(), in_file(".".into())];
    let words = defaults.iter().flatten().flat_map(|text| text.split_whitespace());
    let words = words.chain(options.iter().filter_map(|option| option.to_str()));
    words.rev().find_map(|word| word.strip_prefix("--trace-children=")) == Some("yes")
}

pub fn has_option(options: &[OsString], start: &str) -> bool {
    options.iter().any(|option| option.to_string_lossy().starts_with(start))
}

fn check_selection(selection: &Selection, has_children: bool, targets: &[Target]) -> Outcome {
    let holds_one = |target: &Target| {
        !matches!(target.format, Format::Speedscope | Format::Html) && !target.is_per_snapshot()
    };
    if "sum".parse().is_ok_and(|sum: Selection| sum == *selection) {
        Err(Failure::usage(
            "`sum` is for files of intervals, and a recording's snapshots are moments",
        ))
    } else if !selection.is_single() && targets.iter().any(holds_one) {
        Err(Failure::usage(
            "several snapshots are selected; put {n} in the path for a file each, or write them all to one .speedscope.json",
        ))
    } else if has_children && targets.iter().any(Target::is_per_snapshot) {
        Err(Failure::usage(
            "{n} is for the snapshots of one process; with --children, all share one picture",
        ))
    } else {
        Ok(())
    }
}
