//! `heapflame list` and `heapflame top`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use heapflame::{RankBy, Selection, Table};

use super::{
    args::{ShapeArgs, SnapshotArgs, one_of, one_snapshot},
    console::{Console, Outcome},
    format::{Format, offer},
    freeing::leave_to_exit,
    input::Input,
    output::{OutputArgs, Outputs, Target},
    reading::ReadArgs,
};

const FORMATS: &[Format] = &[Format::Text, Format::Markdown, Format::Json];

#[derive(Args)]
#[command(mut_arg("format", offer(FORMATS)))]
pub struct List {
    /// A profile, or the dumps of one process; `-` or none reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl List {
    pub fn run(self, console: Console) -> Outcome {
        let inputs = Input::all(&self.files)?;
        let targets = self.output.targets(FORMATS, &inputs, "")?;
        let profile = self.read.open(&inputs, &Selection::none(), console)?;
        write(&Table::list(&profile), &targets, &inputs, console)
    }
}

#[derive(Args)]
pub struct RowArgs {
    /// How many rows; 0 for all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    rows: usize,
}

impl RowArgs {
    pub fn most(&self) -> usize {
        if self.rows == 0 { usize::MAX } else { self.rows }
    }
}

#[derive(Args)]
#[command(mut_arg("format", offer(FORMATS)), mut_arg("snapshot", one_snapshot))]
pub struct Top {
    /// Profiles; `-` or none reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// What to rank by
    ///
    /// `own` is what a function allocates itself, and `total` includes what it calls. `holder`
    /// charges each byte to the program's own innermost function; with --granularity line, to its line.
    #[arg(long, default_value = "own", value_parser = one_of::<RankBy>(&["own", "total", "holder"]))]
    by: RankBy,
    #[command(flatten)]
    rows: RowArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    snapshot: SnapshotArgs,
    #[command(flatten)]
    pub shape: ShapeArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Top {
    pub fn run(mut self, console: Console) -> Outcome {
        if self.by == RankBy::Holder {
            self.read.symbols.turn_on_by_default();
        }
        let inputs = Input::all(&self.files)?;
        let targets = self.output.targets(FORMATS, &inputs, "")?;
        let all = self.read.stacks(
            &inputs,
            &self.snapshot.selection(),
            &self.shape.transform(),
            console,
        )?;
        let stacks = all.combined("choose one with --snapshot")?;
        write(&Table::top_by(&stacks, self.by, self.rows.most()), &targets, &inputs, console)?;
        if self.by == RankBy::Own
            && !console.quiet
            && let Some(hint) = stacks.holder_hint()
        {
            // The hint names a holder, so it has to be the one that `why` names.
            let named =
                self.read.for_holders(&all, &self.shape.transform(), Console { quiet: true })?;
            let hint = match &named {
                Some(named) => Some(named.combined("")?)
                    .filter(|named| named.total() == stacks.total())
                    .and_then(|named| named.holder_hint()),
                None => Some(hint),
            };
            hint.into_iter().for_each(|hint| console.note(hint));
        }
        leave_to_exit(stacks);
        leave_to_exit(all);
        Ok(())
    }
}

fn write(table: &Table, targets: &[Target], inputs: &[Input], console: Console) -> Outcome {
    let mut outputs = Outputs::sparing(inputs);
    targets
        .iter()
        .try_for_each(|target| outputs.write_bytes(target, target.format.encode_table(table)))?;
    outputs.commit(console)
}
