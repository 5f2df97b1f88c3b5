//! Where results go. Files are replaced only once every one of them has been written.

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use clap::{Args, ValueHint};
use same_file::Handle;
use tempfile::{NamedTempFile, TempPath};

use super::{
    console::{Console, Failure, Outcome, say},
    format::Format,
    input::Input,
    interrupt::staged_files,
};

#[derive(Args)]
pub struct OutputArgs {
    /// Write here, as the extension says; may be repeated
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    output: Vec<PathBuf>,
    /// The format of a single output
    #[arg(short, long)]
    format: Option<Format>,
}

#[derive(Clone)]
pub struct Target {
    /// `None` is standard output.
    pub path: Option<PathBuf>,
    pub format: Format,
    /// The user did not name the path, so has to be told it.
    is_default: bool,
}

impl OutputArgs {
    /// The outputs asked for. The first of `offered` is the default format.
    /// `suffix` keeps one command's default file from replacing another's.
    pub fn targets(
        &self,
        offered: &[Format],
        inputs: &[Input],
        suffix: &str,
    ) -> Outcome<Vec<Target>> {
        let needs_file = |format: Format| {
            io::stdout().is_terminal()
                && (format.is_picture() || matches!(format, Format::Html | Format::Pprof))
        };
        self.targets_named_after(offered, &(inputs[0].file_name() + suffix), needs_file)
    }

    pub fn targets_named_after(
        &self,
        offered: &[Format],
        name: &str,
        needs_file: impl Fn(Format) -> bool,
    ) -> Outcome<Vec<Target>> {
        if self.format.is_some() && self.output.len() > 1 {
            return Err(Failure::usage(
                "--format is for a single output; with several, each extension picks its format",
            ));
        }
        let default = self.format.unwrap_or(offered[0]);
        let mut targets = vec![];
        for path in &self.output {
            let path = Some(path.clone()).filter(|path| path != Path::new("-"));
            let format = path
                .as_deref()
                .filter(|_| self.format.is_none())
                .map_or(Ok(default), |path| Format::of_path(path, offered))?;
            targets.push(Target { path, format, is_default: false });
        }
        if targets.is_empty() {
            let path = needs_file(default)
                .then(|| format!("heapflame-{name}{}", default.extension()).into());
            targets.push(Target { path, format: default, is_default: true });
        }
        if targets.iter().any(|target| !target.format.is_available()) {
            return Err(Failure::usage(
                "this heapflame was built without the `images` feature, which PNG and PDF need",
            ));
        }
        Ok(targets)
    }
}

impl Target {
    pub fn at(path: PathBuf, format: Format) -> Self {
        Self { path: Some(path), format, is_default: false }
    }

    pub fn is_per_snapshot(&self) -> bool {
        self.path.as_deref().and_then(Path::to_str).is_some_and(|path| path.contains("{n}"))
    }

    pub fn for_snapshot(&self, number: u64) -> Self {
        let numbered = self
            .path
            .as_deref()
            .and_then(Path::to_str)
            .map(|path| path.replace("{n}", &number.to_string()).into());
        Self { path: numbered.or_else(|| self.path.clone()), ..*self }
    }
}

/// Outputs that have been written beside their places, and are moved in by [`Self::commit`].
pub struct Outputs<'a> {
    inputs: &'a [Input],
    staged: Vec<(TempPath, PathBuf, bool)>,
    places: std::collections::HashSet<PathBuf>,
}

impl<'a> Outputs<'a> {
    pub fn sparing(inputs: &'a [Input]) -> Self {
        Self { inputs, staged: vec![], places: Default::default() }
    }

    /// Opens one input at a time, since there may be more than a process can have open.
    fn is_input(&self, path: &Path) -> bool {
        // Opening a pipe again would wait for a writer that has gone.
        let handle = |input: &Input| match input.path() {
            Some(path) => path.is_file().then(|| Handle::from_path(path).ok())?,
            None => Handle::stdin().ok(),
        };
        Handle::from_path(path)
            .is_ok_and(|output| self.inputs.iter().filter_map(handle).any(|input| input == output))
    }

    pub fn write_bytes(&mut self, target: &Target, bytes: impl AsRef<[u8]>) -> Outcome {
        self.write(target, |out| out.write_all(bytes.as_ref()))
    }

    pub fn write(
        &mut self,
        target: &Target,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome {
        let Some(path) = &target.path else { return print(fill) };
        self.stage(path, target.is_default, fill)
            .map_err(|failure| failure.about(format!("cannot write {}", path.display())))
    }

    fn stage(
        &mut self,
        path: &Path,
        announce: bool,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome {
        let existing = path.metadata().ok();
        refuse_directory(path)?;
        if existing.as_ref().is_some_and(|metadata| metadata.is_file()) && self.is_input(path) {
            return Err(Failure::usage("it is an input, which is never overwritten"));
        }
        // Whatever is behind a descriptor, the shell has opened it as the user meant.
        match descriptor(path) {
            Some(1) => return print(fill),
            Some(2) => return ignore_closed_pipe(fill(&mut io::stderr().lock())),
            Some(_) => {
                return ignore_closed_pipe(fill(
                    &mut fs::OpenOptions::new().append(true).open(path)?,
                ));
            }
            None => {}
        }
        // A device or a pipe cannot be replaced, only written to.
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return ignore_closed_pipe(fill(&mut fs::OpenOptions::new().write(true).open(path)?));
        }
        let place = resolve(path)?;
        if !self.places.insert(place.clone()) {
            return Err(Failure::usage("two outputs would go to this one file"));
        }
        refuse_read_only(path)?;
        let create = |path: &Path| {
            let mut staged = staged_files();
            fs::File::create_new(path).inspect(|_| staged.push(path.to_owned()))
        };
        let mut file = stand_in_for(&place, create)?;
        fill(file.as_file_mut())?;
        self.staged.push((
            file.into_temp_path(),
            if announce { path.to_owned() } else { place },
            announce,
        ));
        Ok(())
    }

    pub fn commit(self, console: Console) -> Outcome {
        // A signal does not come between one file and the next.
        let _held = (!self.staged.is_empty()).then(staged_files);
        for (staged, path, announce) in self.staged {
            staged.persist(&path).map_err(|error| {
                Failure::new(error.error).about(format!("cannot write {}", path.display()))
            })?;
            if announce && !console.quiet {
                say("wrote ", path.display());
            }
        }
        Ok(())
    }
}

/// A hidden file beside this one, with its permissions, to be filled and then moved over it.
pub fn stand_in_for(
    place: &Path,
    create: impl FnMut(&Path) -> io::Result<fs::File>,
) -> io::Result<NamedTempFile> {
    let file = tempfile::Builder::new()
        .prefix(".heapflame-")
        .make_in(place.parent().unwrap_or(place), create)?;
    if let Ok(old) = place.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

/// Whether it is a descriptor, a pipe or a device, which is written to rather than replaced.
pub fn is_stream(path: &Path) -> bool {
    descriptor(path).is_some()
        || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Fails as writing there would, but changes nothing.
pub fn check_writable(path: &Path) -> Outcome {
    let check = || {
        if !is_stream(path) {
            refuse_directory(path)?;
            refuse_read_only(path)?;
            stand_in_for(&resolve(path)?, |path| fs::File::create_new(path))
                .map_err(|error| Failure::new(error.kind()))?;
        }
        Ok(())
    };
    check().map_err(|failure: Failure| failure.about(format!("cannot write {}", path.display())))
}

fn refuse_directory(path: &Path) -> Outcome {
    match path.is_dir() || path.to_string_lossy().ends_with('/') {
        true => Err(Failure::new("it is a directory")),
        false => Ok(()),
    }
}

fn refuse_read_only(path: &Path) -> Outcome {
    match path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        true => Err(Failure::new("it is read-only")),
        false => Ok(()),
    }
}

/// The open descriptor that a path such as `/dev/stderr` or `/dev/fd/3` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS).find_map(
        |step| {
            let number = step.file_name()?.to_str()?.parse().ok()?;
            same_file::is_same_file(step.parent()?, "/dev/fd").ok()?.then_some(number)
        },
    )
}

/// The file that the path leads to, through any links, whether or not it exists yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| {
        let absolute = std::path::absolute(path)?;
        let folder = absolute.parent().unwrap_or(&absolute);
        let target =
            fs::read_link(path).map_or_else(|_| absolute.clone(), |link| folder.join(link));
        Ok(target
            .parent()
            .unwrap_or(folder)
            .canonicalize()?
            .join(target.file_name().unwrap_or_default()))
    })
}

pub fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let mut out = io::stdout().lock();
    ignore_closed_pipe(fill(&mut out).and_then(|()| out.flush()))
        .map_err(|failure| failure.about("cannot write to standard output"))
}

/// A reader such as `head` has all that it wants.
fn ignore_closed_pipe(result: io::Result<()>) -> Outcome {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
