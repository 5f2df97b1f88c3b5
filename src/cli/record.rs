//! `heapflame record`: running a program under Massif, and drawing the result.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus},
};

use clap::{Args, ValueHint};
use heapflame::{Profile, ReadOptions};

use super::{
    console::{Console, Failure, Outcome},
    export::{Drawing, FORMATS},
    input::Input,
    output::resolve,
    reading::ReadArgs,
    symbols::SymbolArgs,
};

/// As `env` and `timeout` use it: a status that programs rarely give.
pub const FAILED: u8 = 125;

pub const EXAMPLES: &str = "\
Examples:
  heapflame record -o peak.svg -- ./app --input big.csv
  heapflame record -o all.svg --valgrind-arg=--trace-children=yes -- make

Without -o the picture goes to heapflame-<program>.svg.
The exit status is the program's, or 125 if record itself fails.";

/// `docs/recording.md` has the measurements behind these.
const MASSIF_OPTIONS: [&str; 6] = [
    "-q",
    "--tool=massif",
    "--depth=200",
    "--threshold=0.1",
    "--detailed-freq=1",
    "--peak-inaccuracy=0.1",
];

#[derive(Args)]
pub struct Record {
    /// A further option for Valgrind; may be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    valgrind_arg: Vec<OsString>,
    /// Where to keep the profile [default: massif.out.PID]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    massif_out: Option<PathBuf>,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    symbols: SymbolArgs,
    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

impl Record {
    pub fn run(mut self, console: Console) -> Outcome<u8> {
        self.symbols.turn_on_by_default();
        // Options before the program's name are Valgrind's, as on its own command line.
        let is_option = |word: &&OsString| word.to_string_lossy().starts_with('-');
        let (leading, command) =
            self.command.split_at(self.command.iter().take_while(is_option).count());
        let options: Vec<&OsString> = self.valgrind_arg.iter().chain(leading).collect();
        let program = Path::new(
            command.first().ok_or_else(|| Failure::usage("name the program to run after `--`"))?,
        );
        if options.iter().any(|option| {
            ["--massif-out-file", "--tool"]
                .iter()
                .any(|name| option.to_string_lossy().starts_with(name))
        }) {
            return Err(Failure::usage(
                "record sets Valgrind's --tool and --massif-out-file itself; use --massif-out PATH",
            ));
        }

        // Mistakes are cheaper to find before a long run.
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let targets = self.drawing.output.targets_named_after(FORMATS, &name, |_| true)?;
        self.drawing.picture.style()?;
        let mut places = std::collections::HashSet::new();
        for path in targets.iter().filter_map(|target| target.path.as_ref()).chain(&self.massif_out)
        {
            let place = resolve(path).map_err(|error| {
                Failure::new(error).about(format!("cannot write {}", path.display()))
            })?;
            if program.canonicalize().is_ok_and(|program| program == place) {
                return Err(Failure::usage("this is the program, which is never overwritten")
                    .about(path.display()));
            }
            if !places.insert(place) {
                return Err(
                    Failure::usage("two outputs would go to this one file").about(path.display())
                );
            }
        }

        // Valgrind would overwrite an old file with the same process id, and after a SIGKILL that
        // old file would pass for this run's.
        let home = self.massif_out.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let folder = tempfile::Builder::new()
            .prefix(".heapflame-")
            .tempdir_in(std::path::absolute(home.join("."))?);
        let folder = folder
            .map_err(|error| Failure::new(error).about("cannot make a folder for Massif's file"))?;
        let out_file = format!(
            "--massif-out-file={}/%p",
            folder.path().display().to_string().replace('%', "%%")
        );
        let (status, pid) = run_valgrind(
            Command::new("valgrind")
                .args(MASSIF_OPTIONS)
                .args(&options)
                .arg(out_file)
                .args(command),
        )?;

        let files = self.keep_files(folder.path(), pid)?;
        drop(folder);
        let main = files.first().ok_or_else(|| explain_missing_file(status))?;
        files
            .iter()
            .for_each(|file| console.note(format!("kept the profile as {}", file.display())));
        if killed_by(status) == Some(SIGKILL) {
            return Err(explain_missing_file(status));
        }
        if Profile::open(main, &ReadOptions::default()).is_ok_and(|profile| {
            !profile.snapshots().iter().any(|snapshot| snapshot.is_marked_peak())
        }) {
            console.warn("Massif marked no peak, because no memory was freed, so the last growth may be missing");
        }
        // A fork's heap is a copy of its parent's, so children are drawn only when asked for.
        let with_children = options.iter().any(|option| *option == "--trace-children=yes");
        let inputs: Vec<Input> = files
            .iter()
            .take(if with_children { files.len() } else { 1 })
            .map(|file| Input::new(file))
            .collect();
        self.drawing.export(
            &inputs,
            &ReadArgs::with_symbols(self.symbols.clone()),
            &targets,
            console,
        )?;
        Ok(status.code().or(killed_by(status).map(|signal| 128 + signal)).unwrap_or(1) as u8)
    }

    /// Moves the run's files to names that are free, the first process's first.
    fn keep_files(&self, folder: &Path, main: u32) -> io::Result<Vec<PathBuf>> {
        let names = fs::read_dir(folder)?
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        let mut pids: Vec<u32> = names.collect();
        pids.sort_unstable_by_key(|&pid| (pid != main, pid));
        let keep = |pid: u32| {
            let base = self.massif_out.clone().unwrap_or_else(|| "massif.out".into());
            let numbered = |copy: u32| {
                base.with_added_extension(if copy == 0 {
                    pid.to_string()
                } else {
                    format!("{pid}.{copy}")
                })
            };
            let free = || {
                (0..)
                    .map(numbered)
                    .find(|path| path.symlink_metadata().is_err())
                    .unwrap_or_default()
            };
            let path = self.massif_out.clone().filter(|_| pid == main).unwrap_or_else(free);
            fs::rename(folder.join(pid.to_string()), &path).map(|()| path)
        };
        pids.into_iter().map(keep).collect()
    }
}

const SIGKILL: i32 = 9;

fn explain_missing_file(status: ExitStatus) -> Failure {
    Failure::new(match killed_by(status) {
        Some(SIGKILL) => "the run was ended by SIGKILL, as the out-of-memory killer ends one, and Massif writes its \
            file only at exit. Press Ctrl-C before that point, or take a snapshot of the live run with \
            `vgdb detailed_snapshot FILE`"
            .to_owned(),
        _ => format!(
            "Valgrind wrote no profile ({status}). If it printed no reason, the program may have replaced itself \
             with exec: pass --valgrind-arg=--trace-children=yes"
        ),
    })
}

/// Gives the status and the process id.
fn run_valgrind(valgrind: &mut Command) -> Outcome<(ExitStatus, u32)> {
    let start = || {
        valgrind.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Failure::new(
                "valgrind is not on the PATH; install it with `sudo apt install valgrind`, `sudo dnf install \
                 valgrind` or `sudo pacman -S valgrind`",
            ),
            _ => Failure::new(error).about("cannot run valgrind"),
        })
    };
    outlive(start)
}

/// Waits for the child, surviving the signals that end it so that its profile can be drawn.
#[cfg(unix)]
fn outlive(start: impl FnOnce() -> Outcome<Child>) -> Outcome<(ExitStatus, u32)> {
    use rustix::process::{Pid, Signal, kill_process};
    use signal_hook::{
        consts::{SIGCHLD, SIGINT, SIGQUIT, SIGTERM},
        iterator::{SignalsInfo, exfiltrator::WithOrigin},
    };

    // SIGHUP is left alone, or a handler would undo `nohup` for the child.
    let mut signals = SignalsInfo::<WithOrigin>::new([SIGCHLD, SIGINT, SIGQUIT, SIGTERM])?;
    let mut child = start()?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok((status, child.id()));
        }
        // The terminal's own signals have reached the child already.
        for sent in
            signals.wait().filter(|origin| origin.signal != SIGCHLD && origin.process.is_some())
        {
            Signal::from_named_raw(sent.signal)
                .map(|signal| kill_process(Pid::from_child(&child), signal));
        }
    }
}

#[cfg(not(unix))]
fn outlive(start: impl FnOnce() -> Outcome<Child>) -> Outcome<(ExitStatus, u32)> {
    let mut child = start()?;
    Ok((child.wait()?, child.id()))
}

#[cfg(unix)]
fn killed_by(status: ExitStatus) -> Option<i32> {
    std::os::unix::process::ExitStatusExt::signal(&status)
}

#[cfg(not(unix))]
fn killed_by(_: ExitStatus) -> Option<i32> {
    None
}
