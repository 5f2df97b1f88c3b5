//! `heapflame record`: running a program under Massif, and answering from its profile.

mod answer;
mod checkpoint;
mod checks;
mod compression;
mod keep;
mod keeper;
mod log;
mod losses;
mod outside;
mod proc;
mod process;
mod signals;
mod user;
mod watch;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use checkpoint::Schedule;
pub use checks::find_valgrind;
use clap::{Args, ValueHint};
use heapflame::{ReadOptions, record::Crate};
use keep::Places;
use keeper::Keeper;
use signals::Signals;
use watch::Watch;

use super::{
    console::{Console, Failure, Outcome},
    export::{Drawing, RECORD_FORMATS},
    format::offer,
    output::Target,
    reading::ReadArgs,
    symbols::SymbolArgs,
};

/// As `env` and `timeout` use it: a status that programs rarely give.
pub const FAILED: u8 = 125;

pub const EXAMPLES: &str = "\
Examples:
  heapflame record -- ./app --input big.csv
  heapflame record -o report.html --children -- make

Without -o the picture goes to heapflame-<program>.svg. The exit status is the program's, or 125 if
record itself fails.";

/// Valgrind's option for `--children`.
const TRACE_CHILDREN: &str = "--trace-children=yes";

/// `docs/recording.md` has the reasons for these.
const MASSIF_OPTIONS: [&str; 8] = [
    "--tool=massif",
    "--depth=200",
    "--threshold=0.1",
    "--detailed-freq=1",
    "--peak-inaccuracy=0.1",
    "--fullpath-after=",
    // Only at this level does the log say where each object is loaded.
    "-v",
    "-v",
];

#[derive(Args)]
pub struct Record {
    #[command(flatten)]
    pub recording: Recording,
    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

// The options that `record` shares with `cargo heapflame`. A doc comment would replace their help.
#[derive(Args)]
#[command(mut_arg("format", offer(RECORD_FORMATS)))]
pub struct Recording {
    /// Follow the processes that the program starts
    #[arg(long)]
    children: bool,
    /// Count every mapped page, rather than what malloc gives out
    #[arg(long)]
    pub mmap: bool,
    /// Time between the profiles that are kept in case of SIGKILL; 0 for none
    ///
    /// By default the first is taken after 1 s, and the next as often as takes under 5% of the run.
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    checkpoint: Option<Duration>,
    /// A further option for Valgrind; may be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    valgrind_arg: Vec<OsString>,
    /// Where to keep the profile; .zst, .gz or .xz compresses it [default: massif.out.PID]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub massif_out: Option<PathBuf>,
    /// Fail if much of the memory lies outside malloc
    #[arg(long, hide_short_help = true)]
    strict: bool,
    #[command(flatten)]
    pub drawing: Drawing,
    #[command(flatten)]
    symbols: SymbolArgs,
}

/// How to start the program, and what is known of it.
#[derive(Default)]
pub struct Launch {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Its working folder, if that is not ours.
    pub folder: Option<PathBuf>,
    pub environment: Vec<(&'static str, OsString)>,
    pub crates: Vec<Crate>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds")
}

impl Record {
    pub fn run(mut self, console: Console) -> Outcome<u8> {
        // Options before the program's name are Valgrind's, as on its own command line.
        let is_option = |word: &&OsString| word.to_string_lossy().starts_with('-');
        let command = self.command.split_off(self.command.iter().take_while(is_option).count());
        self.recording.valgrind_arg.append(&mut self.command);
        let program = Path::new(
            command.first().ok_or_else(|| Failure::usage("name the program to run after `--`"))?,
        );
        checks::refuse_cargo(&command, &self.recording.valgrind_options())?;
        let targets =
            self.recording.targets(&program.file_name().unwrap_or_default().to_string_lossy())?;
        self.recording.check(Some(program), &targets)?;
        self.recording.run(Launch { command, ..Launch::default() }, &targets, console)
    }
}

impl Recording {
    /// `name` is for the file that is written when the user names none.
    pub fn targets(&self, name: &str) -> Outcome<Vec<Target>> {
        self.drawing.output.targets_named_after(RECORD_FORMATS, name, |_| true)
    }

    pub fn check(&self, program: Option<&Path>, targets: &[Target]) -> Outcome {
        self.symbols.check()?;
        checks::before_run(
            &self.drawing,
            self.massif_out.as_deref(),
            program,
            &self.valgrind_options(),
            targets,
        )
    }

    /// Gives the program's exit status.
    pub fn run(mut self, launch: Launch, targets: &[Target], console: Console) -> Outcome<u8> {
        self.symbols.turn_on_by_default();
        let options = self.valgrind_options();
        let places = Places::new(self.massif_out.as_deref())?;
        let schedule = Schedule::of(self.checkpoint);
        let mut valgrind = Command::new("valgrind");
        valgrind
            .args(MASSIF_OPTIONS)
            .args(places.options(&options, schedule))
            .args(&options)
            .args(launch.command)
            .envs(launch.environment);
        if let Some(folder) = launch.folder {
            valgrind.current_dir(folder);
        }
        let mut signals = Signals::catch(places.folder())?;
        let child = valgrind.spawn().map_err(checks::valgrind_failure)?;
        let mut keeper = Keeper { options: ReadOptions::default(), crates: launch.crates };
        self.symbols.apply(&mut keeper.options, Console { quiet: true });
        let mut watch = Watch::new(child.id(), &places, keeper, &options, schedule, console);
        let status = watch.until_exit(child, &mut signals)?;
        let kept = watch.keep_profiles(status);
        places.clean_up();
        signals.release();
        let kept = kept?;
        let answered = answer::give(
            &self.drawing,
            &ReadArgs::for_record(self.symbols.clone(), self.strict),
            &kept,
            targets,
            console,
        );
        keep::deliver(&kept, self.massif_out.as_deref(), console).and(answered)?;
        Ok(status.code().or(signals::killed_by(status).map(|signal| 128 + signal)).unwrap_or(1)
            as u8)
    }

    fn valgrind_options(&self) -> Vec<OsString> {
        let flags = [(self.children, TRACE_CHILDREN), (self.mmap, "--pages-as-heap=yes")];
        let own = flags.into_iter().filter(|&(is_set, _)| is_set).map(|(_, option)| option.into());
        own.chain(self.valgrind_arg.iter().cloned()).collect()
    }
}
