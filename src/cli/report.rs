//! `heapflame report`: one document about a profile.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use heapflame::Selection;

use super::{
    args::{PictureArgs, ShapeArgs, SnapshotArgs},
    console::{Console, Failure, Outcome},
    format::{Format, offer},
    input::Input,
    output::{OutputArgs, Outputs, Target},
    reading::ReadArgs,
};

const FORMATS: &[Format] = &[Format::Html, Format::Markdown];

#[derive(Args)]
#[command(mut_arg("format", offer(FORMATS)))]
pub struct Report {
    /// A profile, or the dumps of one process; `-` or none reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    snapshot: SnapshotArgs,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Report {
    pub fn run(self, console: Console) -> Outcome {
        let inputs = Input::all(&self.files)?;
        let (targets, style) = (self.output.targets(FORMATS, &inputs, "")?, self.picture.style()?);
        if targets.iter().any(|target| target.format == Format::Markdown && target.path.is_none()) {
            return Err(Failure::usage(
                "a Markdown report has pictures beside it, so it needs a path: -o report.md",
            ));
        }
        let input = &inputs[0];
        let mut profile =
            self.read.open(&inputs, &Selection::all().and(&self.snapshot.selection()), console)?;
        let report = heapflame::Report::new(
            &mut profile,
            &self.snapshot.selection(),
            &self.shape.transform(),
            &style,
        );
        let report = report.map_err(|error| input.blame(error))?;
        let printed: Vec<String> = profile.warnings().iter().map(ToString::to_string).collect();
        console.warnings(
            &input.name(),
            report.warnings().iter().filter(|warning| !printed.contains(&warning.to_string())),
        );

        self.read.symbols.hint([report.explanation().stacks()], console);
        let mut outputs = Outputs::sparing(&inputs);
        for target in &targets {
            let Some(path) = target.path.as_ref().filter(|_| target.format == Format::Markdown)
            else {
                outputs.write_bytes(target, report.html())?;
                continue;
            };
            let (markdown, files) =
                report.markdown(&path.file_stem().unwrap_or_default().to_string_lossy());
            outputs.write_bytes(target, markdown)?;
            for (name, content) in files {
                outputs
                    .write_bytes(&Target::at(path.with_file_name(name), target.format), content)?;
            }
        }
        outputs.commit(console)
    }
}
