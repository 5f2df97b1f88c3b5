//! Where a run's files go. Massif's own go beside the kept profile, so that no way of ending strands one.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::{checkpoint::Schedule, checks::has_option, compression, user};
use crate::cli::{
    console::{Console, Failure, Outcome, say},
    format::Format,
    output::{Outputs, Target, check_writable, is_stream},
};

const MOST_PID: u32 = 1 << 22;
/// For the log of a small program.
const LEAST_ROOM: usize = 256 << 10;

pub struct Places {
    /// For logs and other files that end with the run.
    folder: TempDir,
    /// The first process's profile, if the user named a file for it.
    named: Option<PathBuf>,
    /// Other profiles are called this and their process id.
    base: PathBuf,
    absolute_base: PathBuf,
    /// That of the compression, which comes after the process id.
    ending: Option<&'static str>,
    /// Tells this run's files from an older one's with the same process id.
    token: String,
}

/// The profiles that a run left.
pub struct Kept {
    /// The first process's comes first, if it has one.
    pub paths: Vec<PathBuf>,
    pub has_first: bool,
    /// A fork's heap is a copy of its parent's, so children are drawn only when they were followed.
    pub follows_children: bool,
}

/// One of Valgrind's options for a file. It expands `%` in the ending, but must not in the path.
fn file_option(name: &str, path: &Path, ending: &str) -> OsString {
    let pieces: Vec<&[u8]> =
        path.as_os_str().as_encoded_bytes().split(|&byte| byte == b'%').collect();
    let bytes = [name.as_bytes(), &pieces.join(&b"%%"[..]), ending.as_bytes()].concat();
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes);
    #[cfg(not(unix))]
    String::from_utf8_lossy(&bytes).into_owned().into()
}

pub fn takes_exit_tree(given: &[OsString]) -> bool {
    !has_option(given, "--xtree-memory") && !has_option(given, "--pages-as-heap=yes")
}

impl Places {
    pub fn new(massif_out: Option<&Path>) -> Outcome<Self> {
        let named = massif_out.filter(|path| !is_stream(path)).map(Path::to_owned);
        let ending = massif_out.and_then(compression::ending);
        let base = match &named {
            Some(path) if ending.is_some() => path.with_extension(""),
            Some(path) => path.clone(),
            None => "massif.out".into(),
        };
        // vgdb's commands are text, and are split at blanks.
        let temporary = std::path::absolute(std::env::temp_dir())?;
        let temporary = if temporary.to_str().is_none_or(|text| text.contains(char::is_whitespace))
        {
            "/tmp".into()
        } else {
            temporary
        };
        let folder = tempfile::Builder::new().prefix("heapflame-").tempdir_in(&temporary);
        let folder =
            folder.map_err(|error| Failure::new(error).about("cannot make a temporary folder"))?;
        let token =
            folder.path().to_string_lossy().rsplit('-').next().unwrap_or_default().to_owned();
        let longest = base.with_added_extension(format!("{MOST_PID}.{token}"));
        if longest
            .symlink_metadata()
            .is_err_and(|error| error.kind() == io::ErrorKind::InvalidFilename)
        {
            return Err(Failure::usage(
                "the name for --massif-out leaves no room for a process id after it; choose a shorter one",
            ));
        }
        check_writable(&longest)?;
        let probe = tempfile::tempfile_in(&folder)
            .and_then(|mut file| file.write_all(&vec![0; LEAST_ROOM]));
        probe.map_err(|error| {
            Failure::new(format!("{error}; set TMPDIR to a folder with room"))
                .about(format!("cannot write in {}", temporary.display()))
        })?;
        Ok(Self { folder, named, absolute_base: std::path::absolute(&base)?, base, ending, token })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The folder of the profiles.
    pub fn home(&self) -> &Path {
        self.absolute_base.parent().unwrap_or(&self.absolute_base)
    }

    pub fn vgdb_prefix(&self) -> String {
        format!("--vgdb-prefix={}/vgdb", self.folder().display())
    }

    /// Valgrind's options for these places. The user's own, which come later, override them.
    pub fn options(&self, given: &[OsString], schedule: Schedule) -> Vec<OsString> {
        let ending = format!(".%p.{}", self.token);
        let mut options = vec![
            self.log_option(),
            file_option("--massif-out-file=", &self.absolute_base, &ending),
        ];
        if takes_exit_tree(given) {
            options.extend([
                "--xtree-memory=allocs".into(),
                file_option("--xtree-memory-file=", self.folder(), "/exit.%p.ms"),
            ]);
        }
        if schedule != Schedule::Never {
            // By default it looks for a request every 5,000 blocks of code, which a slow loop takes minutes to run.
            options.extend([self.vgdb_prefix().into(), "--vgdb-poll=1".into()]);
        }
        options
    }

    fn log_option(&self) -> OsString {
        file_option("--log-file=", self.folder(), "/log.%p")
    }

    pub fn log(&self, pid: u32) -> PathBuf {
        self.folder().join(format!("log.{pid}"))
    }

    pub fn exit_tree(&self, pid: u32) -> PathBuf {
        self.folder().join(format!("exit.{pid}.ms"))
    }

    /// Where Massif writes when the process ends.
    pub fn raw(&self, pid: u32) -> PathBuf {
        self.base.with_added_extension(format!("{pid}.{}", self.token))
    }

    /// The processes that have started a log, or left a profile.
    pub fn pids(&self, with_profiles: bool) -> Vec<u32> {
        let names = |folder: &Path| {
            fs::read_dir(folder)
                .into_iter()
                .flatten()
                .filter_map(|entry| Some(entry.ok()?.file_name().to_string_lossy().into_owned()))
        };
        let mut pids: Vec<u32> = names(self.folder())
            .filter_map(|name| name.strip_prefix("log.")?.parse().ok())
            .collect();
        if with_profiles {
            let pid = |name: String| {
                name.strip_suffix(&self.token)?.rsplit('.').nth(1)?.parse::<u32>().ok()
            };
            pids.extend(names(self.home()).filter_map(pid));
        }
        pids
    }

    /// Whether the process is under this run's Valgrind, whose options it then has.
    pub fn is_running(&self, pid: u32) -> bool {
        let command = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
        memchr::memmem::find(&command, self.log_option().as_encoded_bytes()).is_some()
    }

    /// Whether the process has its pipes for vgdb. Valgrind removes them at an `exec`, and at the end.
    pub fn has_vgdb_pipes(&self, pid: u32) -> bool {
        self.vgdb_pipes(pid).next().is_some()
    }

    /// With the file of memory that Valgrind shares with vgdb.
    fn vgdb_pipes(&self, pid: u32) -> impl Iterator<Item = PathBuf> {
        let starts = ["from-vgdb-to", "to-vgdb-from", "shared-mem-vgdb"]
            .map(|kind| format!("vgdb-{kind}-{pid}-"));
        let entries = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        entries
            .filter(move |entry| {
                starts.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
            })
            .map(|entry| entry.path())
    }

    /// Lets the process write its results as another user. False if its pipes stay out of reach.
    pub fn hand_over(&self, pid: u32, user: user::User) -> bool {
        // If these fail, Valgrind says so at the end.
        for result in [self.raw(pid), self.exit_tree(pid)] {
            let _ = user::create_for(user, &result);
        }
        self.vgdb_pipes(pid).all(|pipe| user::give_to(user, &pipe).is_ok())
    }

    /// Looks twice, since a daemon forks twice and may do so during the first look.
    pub fn running(&self) -> Vec<u32> {
        let look = || -> Vec<u32> {
            let pids = fs::read_dir("/proc")
                .into_iter()
                .flatten()
                .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
            pids.filter(|&pid| self.is_running(pid)).collect()
        };
        let first = look();
        if first.is_empty() { look() } else { first }
    }

    /// A name that is free, unless the user gave one.
    pub fn choose(&self, pid: u32, is_first: bool) -> PathBuf {
        let numbered = |copy: u32| {
            let number = if copy == 0 { pid.to_string() } else { format!("{pid}.{copy}") };
            self.base
                .with_added_extension(number)
                .with_added_extension(self.ending.unwrap_or_default())
        };
        let free = || {
            (0..).map(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
        };
        self.named.clone().filter(|_| is_first).unwrap_or_else(free)
    }

    /// Removes a profile that has been copied, unless the user named it: that may be a link.
    pub fn release(&self, path: &Path) -> io::Result<()> {
        if self.named.as_deref() == Some(path) { Ok(()) } else { fs::remove_file(path) }
    }

    /// A Valgrind that is still running cannot fork without the folder.
    pub fn clean_up(self) {
        if !self.running().is_empty() {
            let _ = self.folder.keep();
        }
    }
}

/// Sends the first profile on to a pipe or a device, if `massif_out` is one, and says where the others are.
pub fn deliver(kept: &Kept, massif_out: Option<&Path>, console: Console) -> Outcome {
    let mut paths = kept.paths.as_slice();
    let mut outcome = Ok(());
    if let Some(stream) = massif_out.filter(|path| kept.has_first && is_stream(path)) {
        let copy = |out: &mut dyn Write| io::copy(&mut File::open(&paths[0])?, out).map(drop);
        outcome = Outputs::sparing(&[]).write(&Target::at(stream.to_owned(), Format::Text), copy);
        if outcome.is_ok() {
            fs::remove_file(&paths[0])?;
            paths = &paths[1..];
        }
    }
    match paths {
        _ if console.quiet && outcome.is_ok() => {}
        [] => {}
        [only] => say("kept the profile as ", only.display()),
        [first, second] => {
            say("kept the profiles as ", format!("{} and {}", first.display(), second.display()))
        }
        [first, others @ ..] => say(
            "kept the profile as ",
            format!("{}, and those of {} more processes beside it", first.display(), others.len()),
        ),
    }
    outcome
}
