//! `heapflame why`: who holds the memory, in words.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use heapflame::{Explanation, Selection};

use super::{
    args::{ShapeArgs, SnapshotArgs, one_snapshot},
    console::{Console, Outcome},
    format::{Format, offer},
    gate::{self, Limit},
    input::Input,
    output::{OutputArgs, Outputs},
    reading::ReadArgs,
    selected::Opened,
    tables::RowArgs,
};

pub const EXAMPLES: &str = "\
Examples:
  heapflame why massif.out.1234 --source .
  heapflame why massif.out.1234 --snapshot last --format markdown
  heapflame why massif.out.1234 -n 0 --format json
  valgrind --leak-check=full ./app 2>&1 | heapflame why --fail-above 0

A holder is the innermost function of a stack that is the program's own and not an allocator
wrapper. --explain shows how each frame was judged. --own, --library, --alloc-fn and --not-alloc-fn
correct that, and a heapflame.toml keeps such corrections.";

const FORMATS: &[Format] = &[Format::Text, Format::Markdown, Format::Json];

#[derive(Args)]
#[command(mut_arg("format", offer(FORMATS)), mut_arg("snapshot", one_snapshot))]
#[command(mut_arg("rows", |arg| arg.default_value("5").help("How many holders; 0 for all")))]
pub struct Why {
    /// Profiles; `-` or none reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    rows: RowArgs,
    /// Quote the lines around each holder from the files under this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    source: Option<PathBuf>,
    /// Show each holder's heaviest stack, with every frame's verdict and the rule that gave it
    #[arg(long)]
    explain: bool,
    /// Exit with status 3 if the total is more than this: 0 or 10MiB
    #[arg(long, value_name = "SIZE", value_parser = gate::size)]
    fail_above: Option<Limit>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    snapshot: SnapshotArgs,
    #[command(flatten)]
    pub shape: ShapeArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Why {
    pub fn run(mut self, console: Console) -> Outcome<u8> {
        self.read.symbols.turn_on_by_default();
        let inputs = Input::all(&self.files)?;
        let targets = self.output.targets(FORMATS, &inputs, "")?;
        let (selection, transform) = (self.snapshot.selection(), self.shape.transform());
        let keep = Selection::all().and(&selection);
        let mut explanation =
            match self.read.open_all(&inputs, &keep, &selection, &transform, console)? {
                Opened::One(mut profile) => {
                    let input = &inputs[0];
                    let explanation = Explanation::new(&mut profile, &selection, &transform)
                        .map_err(|error| input.blame(error))?;
                    if targets.iter().all(|target| target.format == Format::Json) {
                        console.warnings(&input.name(), explanation.stacks().warnings());
                        self.read.symbols.hint([explanation.stacks()], console);
                    } else {
                        console.warnings(&input.name(), &explanation.warnings());
                    }
                    explanation
                }
                Opened::Several(selected) => {
                    Explanation::from_stacks(&*selected.combined("choose one with --snapshot")?)
                }
            };
        if let Some(folder) = &self.source {
            explanation = explanation.with_source(folder)?;
        }
        if self.explain {
            explanation = explanation.with_verdicts();
        }
        let stacks = explanation.stacks();
        let budget = gate::allowance("--fail-above", self.fail_above.as_slice(), stacks.unit())?;
        let gate = budget
            .and_then(|budget| budget.amount)
            .map(|most| self.read.gate().budget(stacks, most));
        if let Some(gate) = &gate {
            explanation = explanation.with_gate(gate.clone());
        }
        let most = self.rows.most();
        let mut outputs = Outputs::sparing(&inputs);
        for target in &targets {
            let text = match target.format {
                Format::Markdown => explanation.markdown(most),
                Format::Json => explanation.json(most),
                _ => explanation.text(most),
            };
            outputs.write_bytes(target, text)?;
        }
        outputs.commit(console)?;
        Ok(gate::conclude(gate.as_ref(), console))
    }
}
