//! Opening the inputs, and passing on what is wrong with them.

use std::{
    collections::HashMap,
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicU64},
};

use clap::Args;
use heapflame::{
    ErrorKind, InputFormat, Profile, ReadOptions, Selection, Stacks, Transform, Tree, Unit,
};

use super::{
    args::one_of,
    console::{Console, Failure, Outcome},
    symbols::SymbolArgs,
};

const FORMATS: &[&str] =
    &["massif", "ms_print", "xtree", "dhat", "perf-trace", "argdist", "folded"];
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
    strict: bool,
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
}

/// What decides whether an option fits an input.
struct Kind {
    format: InputFormat,
    metric: String,
}

impl Kind {
    fn of(profile: &Profile) -> Self {
        Self { format: profile.format(), metric: profile.metric().name().to_owned() }
    }
}

/// A file, or standard input.
#[derive(Clone)]
pub struct Input {
    path: Option<PathBuf>,
    /// Another input has the same file name, so titles need the whole path.
    has_namesake: bool,
}

impl Input {
    pub fn new(path: &Path) -> Self {
        Self { path: (path != Path::new("-")).then(|| path.to_owned()), has_namesake: false }
    }

    /// The files named, or else standard input if something is piped to it.
    pub fn all(paths: &[PathBuf]) -> Outcome<Vec<Self>> {
        let mut inputs: Vec<Self> = paths.iter().map(|path| Self::new(path)).collect();
        let mut counts: HashMap<String, usize> = HashMap::new();
        inputs.iter().for_each(|input| *counts.entry(input.file_name()).or_default() += 1);
        inputs.iter_mut().for_each(|input| input.has_namesake = counts[&input.file_name()] > 1);
        if inputs.is_empty() && io::stdin().is_terminal() {
            Err(Failure::usage(
                "name a profile, such as massif.out.1234, or pipe one in; see --help",
            ))
        } else if inputs.iter().filter(|input| input.path.is_none()).count() > 1 {
            Err(Failure::usage("standard input can be read only once"))
        } else {
            Ok(if inputs.is_empty() { vec![Self::new(Path::new("-"))] } else { inputs })
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// For messages.
    pub fn name(&self) -> String {
        self.path().map_or("standard input".to_owned(), |path| path.display().to_string())
    }

    /// For the names of outputs.
    pub fn file_name(&self) -> String {
        self.path()
            .and_then(Path::file_name)
            .map_or("stdin".into(), |name| name.to_string_lossy())
            .into_owned()
    }

    pub fn blame(&self, error: heapflame::Error) -> Failure {
        Failure::from(error).about(self.name())
    }
}

impl ReadArgs {
    pub fn with_symbols(symbols: SymbolArgs) -> Self {
        Self { symbols, ..Self::default() }
    }

    /// Reads a profile, keeping the trees of `keep`, and prints its warnings.
    pub fn open(&self, input: &Input, keep: &Selection, console: Console) -> Outcome<Profile> {
        self.open_or_error(input, keep, false, console).map_err(|error| input.blame(error))
    }

    /// One tree of each input. An option applies to the inputs that it fits.
    pub fn pair(&self, sides: [(&Input, Selection); 2], console: Console) -> Outcome<[Tree; 2]> {
        let mut kinds = vec![];
        let mut tree = |(input, selection): (&Input, Selection)| {
            let mut profile = self
                .open_or_error(input, &selection, true, console)
                .map_err(|error| input.blame(error))?;
            kinds.push(Kind::of(&profile));
            profile.tree(&selection).map_err(|error| input.blame(error))
        };
        let [old, new] = sides;
        let trees = [tree(old)?, tree(new)?];
        self.refuse_unfit(&kinds)?;
        Ok(trees)
    }

    /// An option that fits none of several inputs would be ignored without a word.
    fn refuse_unfit(&self, kinds: &[Kind]) -> Outcome<()> {
        use InputFormat::{Argdist, Folded, Massif, MsPrint, Xtree};
        let lacks =
            |formats: &[InputFormat]| !kinds.iter().any(|kind| formats.contains(&kind.format));
        let unfit = if self.unit.is_some() && lacks(&[Folded]) {
            "--unit is for folded stacks, and none of the inputs is".to_owned()
        } else if self.cumulative && lacks(&[Argdist]) {
            "--cumulative is for argdist, and none of the inputs is".to_owned()
        } else if self.profile.is_some_and(|number| number.get() > 1)
            && lacks(&[Massif, MsPrint, Xtree])
        {
            "--profile is for Massif, and none of the inputs is".to_owned()
        } else if let Some(name) = &self.metric
            && kinds.iter().all(|kind| kind.metric != *name)
        {
            format!("there is no metric `{name}` in any input; `heapflame list` names them")
        } else {
            return Ok(());
        };
        Err(Failure::new(unfit))
    }

    fn open_or_error(
        &self,
        input: &Input,
        keep: &Selection,
        is_one_of_several: bool,
        console: Console,
    ) -> heapflame::Result<Profile> {
        let read = Arc::new(AtomicU64::new(0));
        let mut options = ReadOptions::default();
        options.format = self.input_format;
        options.metric.clone_from(&self.metric);
        options.profile = self.profile.map(NonZeroUsize::get);
        options.unit = self.unit;
        options.cumulative = self.cumulative;
        options.skip_unfit = is_one_of_several;
        options.strict = self.strict;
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

    /// The selected stacks of every input, with their warnings printed.
    pub fn stacks(
        &self,
        inputs: &[Input],
        selection: &Selection,
        transform: &Transform,
        console: Console,
    ) -> Outcome<Vec<Stacks>> {
        let (mut trees, mut sources): (Vec<Tree>, Vec<&Input>) = (vec![], vec![]);
        let mut kinds = vec![];
        for input in inputs {
            let profile = self.open_or_error(input, selection, inputs.len() > 1, console);
            kinds.extend(profile.iter().map(Kind::of));
            match profile.and_then(|mut profile| profile.trees(selection)) {
                Ok(found) => trees.extend(found),
                // Short-lived children often leave a file without a tree.
                Err(error)
                    if inputs.len() > 1 && error.kind() == ErrorKind::NoData && !self.strict =>
                {
                    console.warn(format!("{} is left out: {error}", input.name()));
                }
                Err(error) => return Err(input.blame(error)),
            }
            sources.resize(trees.len(), input);
        }
        let first = sources
            .first()
            .ok_or_else(|| Failure::new("none of the inputs has anything to show"))?;
        self.refuse_unfit(&kinds)?;
        let all = transform.apply_all(&trees).map_err(|error| first.blame(error))?;
        let mut stacks = all.iter();
        for same in sources.chunk_by(|a, b| std::ptr::eq(*a, *b)) {
            console.warnings(
                &same[0].name(),
                stacks.by_ref().take(same.len()).flat_map(Stacks::warnings),
            );
        }
        self.symbols.hint(&all, console);
        Ok(all)
    }
}
