//! Finding mistakes before a long run rather than after it.

use std::{collections::HashSet, ffi::OsString, path::Path};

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
    program: &Path,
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
    check_selection(
        &drawing.snapshot.selection(),
        has_option(options, "--trace-children=yes"),
        targets,
    )?;
    let mut places = HashSet::new();
    for path in targets.iter().filter_map(|target| target.path.as_deref()).chain(massif_out) {
        check_writable(path)?;
        if is_stream(path) {
            continue;
        }
        let place = resolve(path)?;
        if same_file::is_same_file(program, &place).unwrap_or(false) {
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
