//! `heapflame timeline`: the heap over time.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use heapflame::{Picture, Selection, Stacks};

use super::{
    args::{PictureArgs, ShapeArgs},
    console::{Console, Outcome},
    format::{Format, offer},
    freeing::leave_to_exit,
    input::Input,
    output::{OutputArgs, Outputs},
    reading::ReadArgs,
};

const FORMATS: &[Format] = &[Format::Svg, Format::StaticSvg, Format::Png, Format::Pdf];

#[derive(Args)]
#[command(mut_arg("format", offer(FORMATS)))]
pub struct Timeline {
    /// A profile, or the dumps of one process; `-` or none reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    /// The trees that split the heap by function [default: all]
    #[arg(short, long, value_name = "WHICH")]
    snapshot: Option<Selection>,
    #[command(flatten)]
    pub shape: ShapeArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Timeline {
    pub fn run(mut self, console: Console) -> Outcome {
        self.read.symbols.turn_on_by_default();
        let inputs = Input::all(&self.files)?;
        let (targets, style) =
            (self.output.targets(FORMATS, &inputs, "-timeline")?, self.picture.style()?);
        let (input, selection) = (&inputs[0], self.snapshot.clone().unwrap_or_else(Selection::all));
        let mut profile = self.read.open(&inputs, &selection, console)?;
        let mut draw = || {
            let has_trees = profile.peak().is_some() || self.snapshot.is_some();
            let trees = if has_trees { profile.trees(&selection)? } else { vec![] };
            let all = self.shape.transform().apply_all(&trees)?;
            console.warnings(&input.name(), all.iter().flat_map(Stacks::warnings));
            self.read.symbols.hint(&all, console);
            let picture = Picture::timeline(&profile, &all, &style);
            leave_to_exit((trees, all));
            picture
        };
        let picture = draw().map_err(|error| input.blame(error))?;
        leave_to_exit(profile);
        let mut outputs = Outputs::sparing(&inputs);
        for target in &targets {
            outputs
                .write_bytes(target, target.format.encode_picture(&picture, self.picture.scale)?)?;
        }
        outputs.commit(console)
    }
}
