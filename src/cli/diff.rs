//! `heapflame diff`: what changed between two profiles, or two snapshots of one.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use heapflame::{Diff, Gate, Picture, Selection, Table};

use super::{
    args::{OutlineArgs, PictureArgs, ShapeArgs},
    compared::Compared,
    console::{Console, Failure, Outcome},
    format::{Format, offer},
    freeing::leave_to_exit,
    gate::{self, Limit},
    input::Input,
    output::{OutputArgs, Outputs, Target},
    reading::ReadArgs,
    tables::RowArgs,
};

pub const EXAMPLES: &str = "\
Examples:
  heapflame diff massif.out.1234 --to last
  heapflame diff jeprof.*.heap
  heapflame diff old.massif new.massif -o growth.svg
  heapflame diff old.massif new.massif --fail-above 5%
  heapflame diff old.massif new.massif --fail-holder-above 10% --fail-holder-above 100KiB";

const FORMATS: &[Format] = &[
    Format::Text,
    Format::Markdown,
    Format::Json,
    Format::Svg,
    Format::StaticSvg,
    Format::Png,
    Format::Pdf,
    Format::Speedscope,
    Format::Folded,
];

#[derive(Args)]
#[command(mut_arg("format", offer(FORMATS)))]
pub struct Compare {
    /// The earlier profile, or the only one; `-` or none reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    old: Option<PathBuf>,
    /// The later profile
    #[arg(value_hint = ValueHint::FilePath)]
    new: Option<PathBuf>,
    /// With three or more, they are the dumps of one process, and its first and peak are compared
    #[arg(value_hint = ValueHint::FilePath)]
    more: Vec<PathBuf>,
    /// The earlier snapshot [default: peak, or first with one file]
    #[arg(long, value_name = "WHICH")]
    from: Option<Selection>,
    /// The later snapshot [default: peak]
    #[arg(long, value_name = "WHICH")]
    to: Option<Selection>,
    /// Both --from and --to, for two files
    #[arg(short, long, value_name = "WHICH", requires = "new", conflicts_with_all = ["from", "to"])]
    snapshot: Option<Selection>,
    /// Exit with status 3 if the total grows by more: 5% or 10MiB
    ///
    /// Give it twice, with a share and a size, to fail only past both.
    #[arg(long, value_name = "GROWTH", value_parser = gate::growth)]
    fail_above: Vec<Limit>,
    /// The same for the growth of any one holder
    ///
    /// A function that was only renamed or inlined has not grown.
    #[arg(long, value_name = "GROWTH", value_parser = gate::growth)]
    fail_holder_above: Vec<Limit>,
    #[command(flatten)]
    rows: RowArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    pub shape: ShapeArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    outline: OutlineArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Compare {
    pub fn run(mut self, console: Console) -> Outcome<u8> {
        let inputs = Input::all(
            &self.old.iter().chain(&self.new).chain(&self.more).cloned().collect::<Vec<_>>(),
        )?;
        let (targets, style) =
            (self.output.targets(FORMATS, &inputs, "-diff")?, self.picture.style()?);
        if self.fail_above.is_empty() && targets.iter().all(|target| target.format.is_picture()) {
            self.read.symbols.turn_on_by_default();
        }
        let compared = self.compare(&inputs, console)?;
        let is_data =
            |target: &Target| matches!(target.format, Format::Speedscope | Format::Folded);
        let needs_holders = self.outline.outline || !self.fail_holder_above.is_empty();
        let named = match targets.iter().all(is_data) && !needs_holders {
            true => None,
            false => compared.for_holders(&self.read.symbols, &self.shape.transform(), console),
        };
        let (diff, for_holders) = (&compared.diff, named.as_ref().unwrap_or(&compared.diff));
        self.read.symbols.hint([for_holders.after()], console);
        let gate = self.gate(diff, for_holders)?;

        let outlined = self.outline.outline.then(|| for_holders.outline());
        let data = outlined.as_ref().unwrap_or(diff);
        let mut outputs = Outputs::sparing(&inputs);
        for target in &targets {
            match target.format {
                Format::Speedscope => outputs.write(target, |out| data.write_speedscope(out)),
                Format::Folded => outputs.write(target, |out| data.write_folded(out)),
                format if format.is_picture() => outputs.write_bytes(
                    target,
                    format
                        .encode_picture(&Picture::diff(for_holders, &style)?, self.picture.scale)?,
                ),
                format => {
                    let mut table =
                        Table::changes_with_holders(diff, for_holders, self.rows.most());
                    if let Some(gate) = &gate {
                        table = table.with_gate(gate.clone());
                    }
                    outputs.write_bytes(target, format.encode_table(&table))
                }
            }?;
        }
        leave_to_exit((compared, named));
        outputs.commit(console)?;
        Ok(gate::conclude(gate.as_ref(), console))
    }

    fn gate(&self, diff: &Diff, for_holders: &Diff) -> Outcome<Option<Gate>> {
        let (mut gate, unit) = (self.read.gate(), diff.after().unit());
        let of_total = gate::allowance("--fail-above", &self.fail_above, unit)?;
        let of_holder = gate::allowance("--fail-holder-above", &self.fail_holder_above, unit)?;
        if let Some(allowance) = of_total {
            gate = gate.total_growth(diff, allowance);
        }
        if let Some(allowance) = of_holder {
            gate = gate.holder_growth(for_holders, allowance);
        }
        Ok((of_total.is_some() || of_holder.is_some()).then_some(gate))
    }

    fn compare(&self, inputs: &[Input], console: Console) -> Outcome<Compared> {
        let transform = self.shape.transform();
        let chosen = |side: &Option<Selection>| side.as_ref().or(self.snapshot.as_ref()).cloned();
        if inputs.len() == 2 {
            let (old, new) = inputs.split_at(1);
            let [from, to] = [&self.from, &self.to].map(|side| chosen(side).unwrap_or_default());
            return self.read.compare([(old, from), (new, to)], &transform, console);
        }
        let input = &inputs[0];
        let (from, to) = (
            chosen(&self.from).unwrap_or_else(Selection::first),
            chosen(&self.to).unwrap_or_else(Selection::peak),
        );
        let mut profile = self.read.open(inputs, &from.clone().and(&to), console)?;
        if profile.snapshots().len() == 1 {
            return Err(Failure::new(
                "there is only one snapshot; name a second file to compare it with",
            )
            .about(input.name()));
        }
        // With both parsed first, the binaries are read once.
        profile.trees(&from.clone().and(&to)).map_err(|error| input.blame(error))?;
        let mut tree = |selection| profile.tree(selection).map_err(|error| input.blame(error));
        let (before, after) = (tree(&from)?, tree(&to)?);
        if before.snapshot().number() == after.snapshot().number()
            && before.snapshot().heap() == after.snapshot().heap()
        {
            console.note(format!(
                "both sides are snapshot {}; choose others with --from and --to",
                after.snapshot().number()
            ));
        }
        leave_to_exit(profile);
        Compared::new(
            [before, after],
            [input.name(), input.name()],
            &self.read.symbols,
            &transform,
            console,
        )
    }
}
