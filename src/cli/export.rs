//! `heapflame export`: flame graphs, speedscope files, pprof files and folded stacks.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use heapflame::{Picture, Stacks, Style, write_speedscope};

use super::{
    args::{OutlineArgs, PictureArgs, ShapeArgs, SnapshotArgs},
    console::{Console, Failure, Outcome},
    format::{Format, offer},
    freeing::leave_to_exit,
    input::Input,
    output::{OutputArgs, Outputs, Target},
    reading::ReadArgs,
    selected::Selected,
};

/// What `record` writes. The last is a report, and the others come from a [`Drawing`].
pub const RECORD_FORMATS: &[Format] = &[
    Format::Svg,
    Format::StaticSvg,
    Format::Png,
    Format::Pdf,
    Format::Speedscope,
    Format::Folded,
    Format::Pprof,
    Format::Html,
];
const FORMATS: &[Format] = RECORD_FORMATS.split_at(RECORD_FORMATS.len() - 1).0;

#[derive(Args)]
pub struct Export {
    /// Profiles; `-` or none reads standard input
    ///
    /// Several files, as Valgrind's --trace-children leaves them, share one picture. Dumps of one
    /// process are one profile, with a snapshot each.
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub drawing: Drawing,
    #[command(flatten)]
    read: ReadArgs,
}

// What `export` and `record` do with their profiles. A doc comment would replace their help.
#[derive(Args)]
#[command(mut_arg("format", offer(FORMATS)))]
pub struct Drawing {
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub snapshot: SnapshotArgs,
    #[command(flatten)]
    pub shape: ShapeArgs,
    #[command(flatten)]
    pub picture: PictureArgs,
    #[command(flatten)]
    outline: OutlineArgs,
}

impl Export {
    /// `commands` are the names that a missing file may have been meant as.
    pub fn run(mut self, commands: impl FnOnce() -> Vec<String>, console: Console) -> Outcome {
        let misplaced =
            self.files.first().filter(|file| !file.exists()).and_then(|file| file.to_str());
        let commands = misplaced.map(|_| commands()).unwrap_or_default();
        if let Some(name) = misplaced.filter(|name| commands.iter().any(|command| command == name))
        {
            return Err(Failure::usage(format!(
                "put the command before its options: heapflame {name} ..."
            )));
        }
        if let Some(name) = misplaced
            && let Some(meant) = nearest(name, &commands)
        {
            return Err(Failure::new(format!(
                "No such file or command; did you mean `heapflame {meant}`?"
            ))
            .about(name));
        }
        let inputs = Input::all(&self.files)?;
        let targets = self.drawing.output.targets(FORMATS, &inputs, "")?;
        let Drawing { snapshot, shape, picture, .. } = &self.drawing;
        picture.style()?;
        let (pictures, data): (Vec<Target>, Vec<Target>) =
            targets.iter().cloned().partition(|target| target.format.is_picture());
        if data.is_empty() || self.drawing.outline.outline {
            self.read.symbols.turn_on_by_default();
        }
        let transform = shape.transform();
        let selected = self.read.stacks(&inputs, &snapshot.selection(), &transform, console)?;
        let named = if pictures.is_empty() {
            None
        } else {
            self.read.for_holders(&selected, &transform, console)?
        };
        let mut outputs = Outputs::sparing(&inputs);
        match &named {
            Some(named) => {
                self.drawing.stage(named, &pictures, &mut outputs, console)?;
                self.drawing.stage(&selected, &data, &mut outputs, console)?;
            }
            None => self.drawing.stage(&selected, &targets, &mut outputs, console)?,
        }
        leave_to_exit((selected, named));
        outputs.commit(console)
    }
}

/// The command that the word is a slip or two away from, or the start of.
fn nearest<'a>(word: &str, commands: &'a [String]) -> Option<&'a String> {
    let word = word.to_lowercase();
    let slips = |command: &str| match word.len() >= 3 && command.starts_with(&word) {
        true => 1,
        false => strsim::osa_distance(&word, command),
    };
    let near =
        commands.iter().filter(|command| slips(command) <= 1 + usize::from(command.len() > 5));
    near.min_by_key(|command| slips(command)).filter(|_| !word.contains(['.', '/']))
}

impl Drawing {
    /// Writes the outputs beside their places.
    pub fn stage(
        &self,
        selected: &Selected,
        targets: &[Target],
        outputs: &mut Outputs<'_>,
        console: Console,
    ) -> Outcome {
        let style = self.picture.style()?;

        if !selected.is_one_profile && targets.iter().any(Target::is_per_snapshot) {
            return Err(Failure::usage(
                "{n} is for the snapshots of one file; several files share one picture",
            ));
        }
        let all = &selected.all;
        let needs_one = targets
            .iter()
            .any(|target| target.format != Format::Speedscope && !target.is_per_snapshot());
        let remedy =
            "put {n} in the path for a file each, or write them all to one .speedscope.json";
        let one = needs_one.then(|| selected.combined(remedy)).transpose()?;

        for target in targets {
            match &one {
                _ if target.is_per_snapshot() => {
                    for stacks in all {
                        let number = stacks.snapshot().number();
                        match stacks.total() {
                            0 => console.note(format!("snapshot {number} has nothing to show, so no file is written for it")),
                            _ => drop(self.write(stacks, &style, &target.for_snapshot(number), outputs)?),
                        }
                    }
                }
                Some(one) if target.format != Format::Speedscope => {
                    leave_to_exit(self.write(one, &style, target, outputs)?)
                }
                _ => {
                    outputs.write(target, |out| write_speedscope(&self.outline.apply(all), out))?
                }
            }
        }
        leave_to_exit(one);
        Ok(())
    }

    /// Gives the picture back, if it drew one, since freeing that takes a while.
    fn write(
        &self,
        stacks: &Stacks,
        style: &Style,
        target: &Target,
        outputs: &mut Outputs<'_>,
    ) -> Outcome<Option<Picture>> {
        let data = || self.outline.apply(std::slice::from_ref(stacks));
        match target.format {
            Format::Speedscope => outputs.write(target, |out| write_speedscope(&data(), out))?,
            Format::Pprof => outputs.write(target, |out| data()[0].write_pprof(out))?,
            Format::Folded => outputs.write(target, |out| data()[0].write_folded(out))?,
            format => {
                let picture = Picture::flame_graph(stacks, style)?;
                outputs
                    .write_bytes(target, format.encode_picture(&picture, self.picture.scale)?)?;
                return Ok(Some(picture));
            }
        }
        Ok(None)
    }
}
