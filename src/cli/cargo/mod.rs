//! `cargo heapflame`: building a target of a Cargo workspace, and recording it.

mod allocator;
mod build;
mod target;

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use build::BuildArgs;
use clap::Args;
use target::TargetArgs;

use super::{
    console::{Console, Failure, Outcome, say},
    format::Format,
    output::Target,
    record::{Recording, find_valgrind},
};

pub const EXAMPLES: &str = "\
Examples:
  cargo heapflame -- --input big.csv
  cargo heapflame --example server --open
  cargo heapflame -p store --unit-test -- tests::fills_the_cache

Without -o the picture goes to heapflame-<target>.svg. The exit status is the program's, or 125 if the
build or the recording fails.";

#[derive(Args)]
#[command(mut_arg("massif_out", |arg| arg.help(
    "Where to keep the profile [default: target/heapflame/<target>.massif.zst]"
)))]
pub struct Cargo {
    /// Show the HTML report in a browser
    #[arg(long)]
    open: bool,
    /// The program's arguments
    #[arg(value_name = "ARGS", last = true)]
    arguments: Vec<OsString>,
    #[command(flatten)]
    pub recording: Recording,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    build: BuildArgs,
}

impl Cargo {
    pub fn run(mut self, console: Console) -> Outcome<u8> {
        let workspace = self.build.workspace()?;
        let chosen = self.target.choose(&workspace)?;
        let name = chosen.file_name();
        let mut targets = self.recording.targets(&name)?;
        self.recording.check(None, &targets)?;
        find_valgrind()?;
        let mut launch = self.build.build(&workspace, &chosen, console)?;
        let program = PathBuf::from(&launch.command[0]);
        launch.command.append(&mut self.arguments);

        let folder = workspace.target_directory.as_std_path().join("heapflame");
        fs::create_dir_all(&folder).map_err(|error| {
            Failure::new(error).about(format!("cannot make {}", folder.display()))
        })?;
        let folder = shortened(folder);
        if self.open && report_among(&targets).is_none() {
            targets.push(Target::at(folder.join(format!("{name}.html")), Format::Html));
        }
        if self.recording.massif_out.is_none() {
            remove_recordings(&folder, &name);
            self.recording.massif_out = Some(folder.join(format!("{name}.massif.zst")));
        }
        self.recording.check(Some(&program), &targets)?;
        if let Some(warning) = allocator::warning(&program).filter(|_| !self.recording.mmap) {
            console.warn(warning);
        }
        if !console.quiet {
            say(
                "recording ",
                format!("{}, which runs many times slower under Valgrind", chosen.target.name),
            );
        }
        let status = self.recording.run(launch, &targets, console)?;
        if let Some(report) = report_among(&targets).filter(|_| self.open)
            && let Err(error) = open::that_detached(report)
        {
            console.warn(format!(
                "could not start a browser ({error}); open {} in one",
                report.display()
            ));
        }
        Ok(status)
    }
}

fn report_among(targets: &[Target]) -> Option<&Path> {
    targets
        .iter()
        .filter(|target| target.format == Format::Html)
        .find_map(|target| target.path.as_deref())
}

/// For messages, a path under the working folder starts there.
fn shortened(path: PathBuf) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).map(Path::to_owned).unwrap_or(path)
}

/// Those of the target's last run, whose children had other process ids than the next run's will.
fn remove_recordings(folder: &Path, name: &str) {
    let start = format!("{name}.massif.");
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let file = entry.file_name();
        let ending = file.to_str().and_then(|file| file.strip_prefix(&start));
        if ending.is_some_and(|ending| {
            ending == "zst" || ending.starts_with(|c: char| c.is_ascii_digit())
        }) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
