//! `heapflame diff`: what changed between two profiles, or two snapshots of one.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use heapflame::{Diff, Picture, Selection, Table, Unit};

use super::{
    args::{OutlineArgs, PictureArgs, ShapeArgs},
    compared::Compared,
    console::{Console, Failure, Outcome, say},
    format::{Format, offer},
    freeing::leave_to_exit,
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
  heapflame diff old.massif new.massif --fail-above 5%";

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
const GREW_TOO_MUCH: u8 = 3;

#[derive(Clone, Copy)]
enum Allowance {
    Percent(f64),
    Bytes(u64),
    /// In the profile's own unit.
    Plain(u64),
}

fn allowance(text: &str) -> Result<Allowance, &'static str> {
    let parsed = match (text.strip_suffix('%'), text.parse()) {
        (Some(share), _) => share
            .trim()
            .parse()
            .ok()
            .filter(|share| (0.0..f64::INFINITY).contains(share))
            .map(Allowance::Percent),
        (None, Ok(amount)) => Some(Allowance::Plain(amount)),
        (None, Err(_)) if text.starts_with(|c: char| c.is_ascii_digit()) => {
            text.parse().ok().map(|bytesize::ByteSize(bytes)| Allowance::Bytes(bytes))
        }
        (None, Err(_)) => None,
    };
    parsed.ok_or("expected a share such as 5%, a size such as 10MiB, or a whole number")
}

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
    /// Exit with status 3 on more growth than this: 5% or 10MiB
    #[arg(long, value_name = "GROWTH", value_parser = allowance)]
    fail_above: Option<Allowance>,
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
        if self.fail_above.is_none() && targets.iter().all(|target| target.format.is_picture()) {
            self.read.symbols.turn_on_by_default();
        }
        let compared = self.compare(&inputs, console)?;
        let is_data =
            |target: &Target| matches!(target.format, Format::Speedscope | Format::Folded);
        let named = match targets.iter().all(is_data) && !self.outline.outline {
            true => None,
            false => compared.for_holders(&self.read.symbols, &self.shape.transform(), console),
        };
        let (diff, for_holders) = (&compared.diff, named.as_ref().unwrap_or(&compared.diff));
        self.read.symbols.hint([for_holders.after()], console);
        let excess =
            self.fail_above.map(|allowance| excess(diff, allowance)).transpose()?.flatten();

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
                format => outputs.write_bytes(
                    target,
                    format.encode_table(&Table::changes_with_holders(
                        diff,
                        for_holders,
                        self.rows.most(),
                    )),
                ),
            }?;
        }
        leave_to_exit((compared, named));
        outputs.commit(console)?;
        Ok(excess.map_or(0, |words| {
            say("", words);
            GREW_TOO_MUCH
        }))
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

/// Says by how much it grew, if that is more than is allowed.
fn excess(diff: &Diff, allowance: Allowance) -> Outcome<Option<String>> {
    let (before, unit) = (diff.before().total(), diff.after().unit());
    let growth = diff.after().total().saturating_sub(before);
    let (is_over, allowed) = match allowance {
        Allowance::Percent(share) => (
            growth as f64 * 100.0 > before as f64 * share,
            format!("{share}% of {}", unit.format(before)),
        ),
        Allowance::Bytes(_) if unit != Unit::Bytes => {
            return Err(Failure::usage(format!(
                "this input counts {unit}, so --fail-above takes a share or a plain number"
            )));
        }
        Allowance::Bytes(amount) | Allowance::Plain(amount) => {
            (growth > amount, unit.format(amount))
        }
    };
    Ok(is_over.then(|| {
        format!("the total grew by {}, and --fail-above allows {allowed}", unit.format(growth))
    }))
}
