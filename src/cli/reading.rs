//! Opening the inputs, and passing on what is wrong with them.

use std::{
    cell::RefCell,
    io,
    num::NonZeroUsize,
    sync::{Arc, atomic::AtomicU64},
};

use clap::Args;
use heapflame::{Gate, InputFormat, Metric, Profile, ReadOptions, Selection, Transform, Unit};

use super::{
    args::one_of,
    compared::Compared,
    console::{Console, Failure, Outcome},
    input::Input,
    symbols::SymbolArgs,
};

const FORMATS: &[&str] = &[
    "massif",
    "ms_print",
    "xtree",
    "dhat",
    "perf-trace",
    "argdist",
    "folded",
    "heaptrack",
    "jemalloc",
    "gperftools",
    "pprof",
    "memcheck",
    "lsan",
    "memleak",
];
const UNITS: &[&str] = &["bytes", "microseconds", "calls", "blocks", "events", "count"];

#[derive(Args, Default)]
pub struct ReadArgs {
    /// The metric to show; `heapflame list` names them
    #[arg(long, value_name = "NAME", help_heading = "Input", hide_short_help = true)]
    metric: Option<String>,
    /// Which of several Massif profiles in one text, from 1
    #[arg(long, value_name = "N", help_heading = "Input", hide_short_help = true)]
    profile: Option<NonZeroUsize>,
    /// Fail if any of the input is missing or in doubt
    #[arg(long, help_heading = "Input", hide_short_help = true)]
    pub strict: bool,
    /// The input's format, if it should not be told from its content
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<InputFormat>(FORMATS), help_heading = "Input", hide_short_help = true)]
    input_format: Option<InputFormat>,
    /// What the numbers in folded stacks count [default: count]
    #[arg(long, value_parser = one_of::<Unit>(UNITS), help_heading = "Input", hide_short_help = true)]
    unit: Option<Unit>,
    /// Read the output of `argdist -c`
    #[arg(long, help_heading = "Input", hide_short_help = true)]
    cumulative: bool,
    #[command(flatten)]
    pub symbols: SymbolArgs,
    #[arg(skip)]
    pub keeps_metrics: bool,
    /// What has been said of the inputs that were passed over.
    #[arg(skip)]
    left_out: RefCell<Vec<String>>,
}

/// What decides whether an option fits an input.
pub struct Kind {
    format: InputFormat,
    metric: Metric,
}

impl Kind {
    pub fn of(profile: &Profile) -> Self {
        Self { format: profile.format(), metric: profile.metric().clone() }
    }
}

impl ReadArgs {
    pub fn for_record(symbols: SymbolArgs, strict: bool) -> Self {
        Self { symbols, strict, keeps_metrics: true, ..Self::default() }
    }

    /// Reads one profile, or the dumps of one process, keeping the trees of `keep`. Prints the warnings.
    pub fn open(&self, inputs: &[Input], keep: &Selection, console: Console) -> Outcome<Profile> {
        self.open_series(inputs, keep, false, console)
    }

    fn open_series(
        &self,
        inputs: &[Input],
        keep: &Selection,
        is_one_of_several: bool,
        console: Console,
    ) -> Outcome<Profile> {
        let open = |input: &Input| {
            self.open_or_error(input, keep, is_one_of_several, console)
                .map_err(|error| input.blame(error))
        };
        let inputs = self.without_empty_dumps(inputs, console);
        let mut profile = open(inputs[0])?;
        for input in &inputs[1..] {
            if !profile.is_dump() {
                return Err(Failure::usage(
                    "this command takes one profile, or several jemalloc, gperftools or pprof dumps of one process. \
                     To compare two, use `diff OLD NEW` or `report --base OLD NEW`",
                ));
            }
            let dump = open(input)?;
            self.refuse_unfit(&[Kind::of(&profile), Kind::of(&dump)])?;
            if profile.add_dump(dump).map_err(|error| input.blame(error))?.is_some() {
                return Err(Failure::usage(format!(
                    "{} and {} are not dumps of one process; name those of one, or put several side by side with `heapflame why`",
                    inputs[0].name(),
                    input.name()
                )));
            }
        }
        Ok(profile)
    }

    /// A process that is killed while it dumps leaves an empty file, which should not cost the series.
    pub fn without_empty_dumps<'a>(&self, inputs: &'a [Input], console: Console) -> Vec<&'a Input> {
        let is_empty_dump = |input: &&Input| {
            input.file_name().ends_with(".heap")
                && input
                    .path()
                    .and_then(|path| path.metadata().ok())
                    .is_some_and(|file| file.is_file() && file.len() == 0)
        };
        let (empty, others): (Vec<&Input>, Vec<&Input>) = inputs.iter().partition(is_empty_dump);
        if self.strict || others.is_empty() {
            return inputs.iter().collect();
        }
        empty.iter().for_each(|input| self.leave_out(input, "it is empty", console));
        others
    }

    pub fn leave_out(&self, input: &Input, cause: impl std::fmt::Display, console: Console) {
        let words = format!("{} is left out: {cause}", input.name());
        console.warn(&words);
        self.left_out.borrow_mut().push(words);
    }

    /// A gate without limits, which knows of the inputs that were left out.
    pub fn gate(&self) -> Gate {
        self.left_out.borrow().iter().fold(Gate::default(), |gate, words| gate.without(words))
    }

    /// Compares one tree of each side, and prints the warnings. An option applies to the inputs that it fits.
    pub fn compare(
        &self,
        sides: [(&[Input], Selection); 2],
        transform: &Transform,
        console: Console,
    ) -> Outcome<Compared> {
        let mut kinds = vec![];
        let mut tree = |(inputs, selection): (&[Input], Selection)| {
            let mut profile = self.open_series(inputs, &selection, true, console)?;
            kinds.push(Kind::of(&profile));
            profile.tree(&selection).map_err(|error| inputs[0].blame(error))
        };
        let names = sides.each_ref().map(|(inputs, _)| inputs[0].name());
        let [old, new] = sides;
        let trees = [tree(old)?, tree(new)?];
        self.refuse_unfit(&kinds)?;
        Compared::new(trees, names, &self.symbols, transform, console)
    }

    /// An option that fits none of several inputs would be ignored without a word.
    pub fn refuse_unfit(&self, kinds: &[Kind]) -> Outcome<()> {
        let formats: Vec<InputFormat> = kinds.iter().map(|kind| kind.format).collect();
        self.options().refuse_unfit(&formats)?;
        let unfit = if let Some(name) = &self.metric
            && kinds.iter().all(|kind| kind.metric.name() != name)
        {
            format!("there is no metric `{name}` in any input; `heapflame list` names them")
        } else if let Some(name) = &self.metric
            && let Some(fitting) = kinds.iter().find(|kind| kind.metric.name() == name)
            && kinds.iter().any(|kind| kind.format == fitting.format && kind.metric.name() != name)
        {
            format!(
                "only some of the {} inputs have the metric `{name}`, so they cannot be compared by it",
                fitting.format
            )
        } else {
            let metrics: Vec<_> = kinds.iter().map(|kind| (kind.format, &kind.metric)).collect();
            return Ok(Metric::check_comparable(&metrics)?);
        };
        Err(Failure::new(unfit))
    }

    fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.format = self.input_format;
        options.metric.clone_from(&self.metric);
        options.profile = self.profile.map(NonZeroUsize::get);
        options.unit = self.unit;
        options.cumulative = self.cumulative;
        options.strict = self.strict;
        options.keep_metrics = self.keeps_metrics;
        options
    }

    pub fn open_or_error(
        &self,
        input: &Input,
        keep: &Selection,
        is_one_of_several: bool,
        console: Console,
    ) -> heapflame::Result<Profile> {
        let read = Arc::new(AtomicU64::new(0));
        let mut options = self.options();
        options.skip_unfit = is_one_of_several;
        options.keep = keep.clone();
        options.name = input.has_namesake.then(|| input.name());
        options.progress = Some(read.clone());
        self.symbols.apply(&mut options, console);
        let size = input
            .path()
            .and_then(|path| path.metadata().ok())
            .map(|metadata| metadata.len())
            .filter(|&size| size > 0);
        let profile = console.with_progress(&read, size, || match input.path() {
            Some(path) => Profile::open(path, &options),
            None => Profile::from_reader(io::stdin(), &options),
        })?;
        console.warnings(&input.name(), profile.warnings());
        Ok(profile)
    }
}
