//! What `record` ends with: the answer in words, and the outputs.

use std::io::{self, Write};

use heapflame::{Explanation, Profile, Report, Selection, Warning};

use super::keep::Kept;
use crate::cli::{
    console::{Console, Outcome, say},
    export::Drawing,
    format::Format,
    input::Input,
    output::{Outputs, Target},
    reading::ReadArgs,
    selected::Selected,
};

const HOLDERS: usize = 3;

pub fn give(
    drawing: &Drawing,
    read: &ReadArgs,
    kept: &Kept,
    targets: &[Target],
    console: Console,
) -> Outcome {
    let paths = &kept.paths[..if kept.follows_children { kept.paths.len() } else { 1 }];
    let inputs: Vec<Input> = paths.iter().map(|path| Input::new(path)).collect();
    let (selection, transform) = (drawing.snapshot.selection(), drawing.shape.transform());
    let (input, mut profile) = largest(&inputs, read, console)?;
    let blame = |error| input.blame(error);
    let explanation =
        Explanation::new(&mut profile, &Selection::peak(), &transform).map_err(blame)?;

    let (reports, pictures): (Vec<Target>, Vec<Target>) =
        targets.iter().cloned().partition(|target| target.format == Format::Html);
    let mut outputs = Outputs::sparing(&inputs);
    let selected = match inputs.len() {
        1 => {
            console.warnings(&input.name(), &explanation.warnings());
            let trees = profile.trees(&selection).map_err(blame)?;
            let sources = vec![input.clone(); trees.len()];
            Selected::new(trees, sources, true, &transform)?
        }
        _ => read.stacks(&inputs, &selection, &transform, console)?,
    };
    // Growth that matters has a warning of its own, with the figure.
    if !profile.snapshots().iter().any(|snapshot| snapshot.is_marked_peak())
        && !profile.warnings().iter().any(Warning::is_damage)
        && profile.metrics().len() > 1
    {
        console.warn("Massif marked no peak, because no memory was freed, so the last growth may be missing; --metric at-exit has all of it");
    }
    if !console.quiet {
        let which = if inputs.len() > 1 {
            format!("The largest of {} processes is ", inputs.len())
        } else {
            String::new()
        };
        let _ = writeln!(io::stderr(), "\n{which}{}", explanation.text(HOLDERS));
    }
    for target in &reports {
        let report = Report::new(&mut profile, &selection, &transform, &drawing.picture.style()?)
            .map_err(blame)?;
        outputs.write_bytes(target, report.html())?;
    }
    drawing.stage(&selected, &pictures, &mut outputs, console)?;
    outputs.commit(Console { quiet: true })?;
    for path in targets.iter().filter_map(|target| target.path.as_ref()).filter(|_| !console.quiet)
    {
        say("wrote ", path.display());
    }
    Ok(())
}

/// The process with the highest peak. Of several, the warnings are printed when all are drawn.
fn largest<'a>(
    inputs: &'a [Input],
    read: &ReadArgs,
    console: Console,
) -> Outcome<(&'a Input, Profile)> {
    let console = Console { quiet: console.quiet || inputs.len() > 1 };
    let open = |input: &'a Input| {
        read.open(std::slice::from_ref(input), &Selection::all(), console)
            .map(|profile| (input, profile))
    };
    let peak = |(_, profile): &(&Input, Profile)| profile.peak().map(|peak| peak.heap());
    inputs[1..].iter().try_fold(open(&inputs[0])?, |largest, input| {
        Ok(std::cmp::max_by_key(open(input)?, largest, peak))
    })
}
