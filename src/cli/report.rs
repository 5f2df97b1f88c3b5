//! `heapflame report`: one document about a profile.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use heapflame::{Selection, Style};

use super::{
    args::{PictureArgs, ShapeArgs, SnapshotArgs},
    console::{Console, Failure, Outcome},
    format::{Format, offer},
    freeing::leave_to_exit,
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
    /// Open on what changed since this earlier profile; repeat it for the dumps of one process
    #[arg(long, value_name = "OLD", value_hint = ValueHint::FilePath)]
    base: Vec<PathBuf>,
    /// Include the lines around the program's calls, from the files under this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    source: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    snapshot: SnapshotArgs,
    #[command(flatten)]
    pub shape: ShapeArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Report {
    pub fn run(mut self, console: Console) -> Outcome {
        self.read.keeps_metrics = true;
        self.read.symbols.turn_on_by_default();
        let mut inputs = Input::all(&self.files)?;
        let (targets, style) = (self.output.targets(FORMATS, &inputs, "")?, self.picture.style()?);
        if targets.iter().any(|target| target.format == Format::Markdown && target.path.is_none()) {
            return Err(Failure::usage(
                "a Markdown report has pictures beside it, so it needs a path: -o report.md",
            ));
        }
        let mut report = if self.base.is_empty() {
            self.describe(&inputs, &style, console)?
        } else {
            inputs.splice(..0, self.base.iter().map(|base| Input::new(base)));
            self.compare(&inputs, &style, console)?
        };
        self.read.symbols.hint([report.explanation().stacks()], console);
        if let Some(folder) = &self.source {
            let told = report.warnings().len();
            report = report.with_source(folder)?;
            console.warnings(&folder.display().to_string(), &report.warnings()[told..]);
        }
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
        leave_to_exit(report);
        outputs.commit(console)
    }

    fn describe(
        &self,
        inputs: &[Input],
        style: &Style,
        console: Console,
    ) -> Outcome<heapflame::Report> {
        let (input, selection) = (&inputs[0], self.snapshot.selection());
        let mut profile = self.read.open(inputs, &Selection::all().and(&selection), console)?;
        let report =
            heapflame::Report::new(&mut profile, &selection, &self.shape.transform(), style);
        let report = report.map_err(|error| input.blame(error))?;

        console.warnings(
            &input.name(),
            report.warnings().iter().filter(|warning| !profile.warnings().contains(warning)),
        );
        leave_to_exit(profile);
        Ok(report)
    }

    fn compare(
        &self,
        inputs: &[Input],
        style: &Style,
        console: Console,
    ) -> Outcome<heapflame::Report> {
        let (old, new) = inputs.split_at(self.base.len());
        let sides = [old, new].map(|inputs| (inputs, self.snapshot.selection()));
        let diff = self.read.compare(sides, &self.shape.transform(), console)?.diff;
        Ok(heapflame::Report::from_diff(&diff, style)?)
    }
}
