//! The commands, one to a file.

mod args;
mod cargo;
mod compared;
mod config;
mod console;
mod diff;
mod export;
mod format;
mod freeing;
mod gate;
mod input;
mod interrupt;
mod manual;
mod open;
mod output;
mod reading;
mod record;
mod report;
mod selected;
mod symbols;
mod tables;
mod timeline;
mod why;

use std::{ffi::OsString, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
use console::{Console, Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  heapflame why massif.out.1234
  heapflame massif.out.1234 -o peak.svg -o peak.png
  heapflame massif.out.1234 --snapshot all -o run.speedscope.json
  ms_print massif.out.1234 | heapflame --snapshot 17 --format folded
  heapflame massif.out.* -o processes.svg

Without -o the result goes to standard output, or on a terminal to heapflame-<input name>.svg.
For a file per snapshot, put the letter n in braces in the path.

Exit status: 0 success, 1 bad input or I/O, 2 bad usage, 3 past a limit such as --fail-above.";

/// See which of your functions holds the memory, from a heap profile
///
/// It reads Valgrind's Massif, ms_print, DHAT and xtree; heaptrack, jemalloc, gperftools and pprof; the
/// leak reports of Memcheck, LeakSanitizer and BCC memleak; and perf trace, BCC argdist and folded stacks. They may be compressed or pasted.
/// `heapflame FILE` is short for `heapflame export FILE`.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    disable_help_subcommand = true,
    max_term_width = 100
)]
#[command(after_help = "See --help for all options and examples.", after_long_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print no notes or warnings
    #[arg(short, long, global = true, display_order = 900)]
    quiet: bool,
    #[command(flatten)]
    export: export::Export,
}

// Building only the chosen command's options shortens every run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Say which of the program's functions hold the memory, and at which lines
    #[command(after_long_help = why::EXAMPLES)]
    Why(why::Why),
    /// Write a flame graph, speedscope file, pprof file or folded stacks (default)
    #[command(after_long_help = EXAMPLES)]
    Export(export::Export),
    /// List the snapshots or metrics
    #[command(after_long_help = "Example:\n  heapflame list massif.out.1234 --format json")]
    List(tables::List),
    /// List the functions that allocate or hold the most
    #[command(
        after_long_help = "Example:\n  heapflame top massif.out.1234 -n 10 --by holder --format markdown"
    )]
    Top(tables::Top),
    /// Chart the heap over time
    #[command(after_long_help = "Example:\n  heapflame timeline massif.out.1234 -o timeline.png")]
    Timeline(timeline::Timeline),
    /// Compare two profiles, or two snapshots of one
    #[command(after_long_help = diff::EXAMPLES)]
    Diff(diff::Compare),
    /// Write an HTML or Markdown report
    #[command(
        after_long_help = "Example:\n  heapflame report massif.out.1234 --tidy -o report.html"
    )]
    Report(report::Report),
    /// Show the profile in speedscope
    #[command(after_long_help = "Example:\n  heapflame open massif.out.1234 --snapshot all")]
    Open(open::Open),
    /// Run a program under Valgrind, and say who holds its memory
    #[command(after_long_help = record::EXAMPLES)]
    Record(record::Record),
    /// Build a Rust program and record it; the same as `cargo heapflame`
    #[command(version, display_name = "cargo-heapflame", after_long_help = cargo::EXAMPLES)]
    #[command(override_usage = "cargo heapflame [OPTIONS] [-- ARGS]...")]
    Cargo(cargo::Cargo),
    /// Print a shell's completions
    Completions(manual::Completions),
    /// Print a man page
    Man(manual::Man),
}

impl Command {
    fn run(mut self, console: Console) -> Outcome<u8> {
        if let Some(shape) = self.shape() {
            shape.add_config(console)?;
        }
        let succeeded = |()| 0;
        match self {
            Self::Export(command) => command.run(command_names, console).map(succeeded),
            Self::Why(command) => command.run(console),
            Self::List(command) => command.run(console).map(succeeded),
            Self::Top(command) => command.run(console).map(succeeded),
            Self::Timeline(command) => command.run(console).map(succeeded),
            Self::Diff(command) => command.run(console),
            Self::Report(command) => command.run(console).map(succeeded),
            Self::Open(command) => command.run(console).map(succeeded),
            Self::Record(command) => command.run(console),
            Self::Cargo(command) => command.run(console),
            Self::Completions(command) => command.run(Cli::command()).map(succeeded),
            Self::Man(command) => command.run(Cli::command()).map(succeeded),
        }
    }

    fn shape(&mut self) -> Option<&mut args::ShapeArgs> {
        Some(match self {
            Self::Export(command) => &mut command.drawing.shape,
            Self::Record(command) => &mut command.recording.drawing.shape,
            Self::Cargo(command) => &mut command.recording.drawing.shape,
            Self::Why(command) => &mut command.shape,
            Self::Top(command) => &mut command.shape,
            Self::Timeline(command) => &mut command.shape,
            Self::Diff(command) => &mut command.shape,
            Self::Report(command) => &mut command.shape,
            Self::Open(command) => &mut command.shape,
            Self::List(_) | Self::Completions(_) | Self::Man(_) => return None,
        })
    }
}

pub fn run() -> ExitCode {
    let arguments = arguments();
    let is_record = arguments.get(1).is_some_and(|name| name == "record" || name == "cargo");
    // `record` passes on its program's status, so its own failures need one that stands apart.
    let own_status = |status: u8| if is_record && status != 0 { record::FAILED } else { status };
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return own_status(if error.use_stderr() { Failure::USAGE } else { 0 }).into();
        }
    };
    let outcome =
        cli.command.unwrap_or(Command::Export(cli.export)).run(Console { quiet: cli.quiet });
    outcome.unwrap_or_else(|failure| own_status(failure.report())).into()
}

fn command_names() -> Vec<String> {
    Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect()
}

/// After any option clap takes a command's name for a file, so a leading `-q` moves behind it.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if let [_, flag, next, ..] = arguments.as_mut_slice()
        && (flag == "-q" || flag == "--quiet")
        && next.to_str().is_some_and(Command::has_subcommand)
    {
        std::mem::swap(flag, next);
    }
    arguments
}

#[cfg(test)]
#[path = "../../tests/released/commands.rs"]
mod released;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definitions_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn the_defaults_are_the_librarys() {
        let stacks = Cli::parse_from(["heapflame"]).export.drawing;
        assert_eq!(
            format!("{:?}", stacks.shape.transform()),
            format!("{:?}", heapflame::Transform::default())
        );
        assert_eq!(
            format!("{:?}", stacks.picture.style().ok().unwrap()),
            format!("{:?}", heapflame::Style::default())
        );
    }
}
