//! Asking a running Valgrind for its profile so far, through vgdb.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use heapflame::{Profile, ReadOptions, Selection, Warning};

use super::user::{self, User};

const FIRST: Duration = Duration::from_secs(1);
const LEAST_INTERVAL: Duration = Duration::from_secs(2);
/// The run goes on this many times as long as the last checkpoint held it up.
const SPACING: u32 = 25;
/// Half of what Valgrind was seen to write on a busy machine.
const BYTES_PER_SECOND: f64 = 20e6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Schedule {
    Never,
    Every(Duration),
    ByCost,
}

impl Schedule {
    pub fn of(interval: Option<Duration>) -> Self {
        match interval {
            Some(Duration::ZERO) => Self::Never,
            Some(interval) => Self::Every(interval),
            None => Self::ByCost,
        }
    }
}

/// The largest heap with its overhead, unless the file is cut short.
pub fn peak_if_whole(path: &Path) -> Option<u64> {
    let mut options = ReadOptions::default();
    options.keep = Selection::none();
    let profile = Profile::open(path, &options)
        .ok()
        .filter(|profile| !profile.warnings().iter().any(Warning::is_damage))?;
    profile.snapshots().iter().map(|snapshot| snapshot.heap() + snapshot.overhead()).max()
}

/// The checkpoints of one process.
pub struct Checkpoints {
    schedule: Schedule,
    due: Instant,
    /// At most one request waits at a time.
    vgdb: Option<Child>,
    /// The snapshots so far, the present moment, and the two joined.
    parts: [PathBuf; 2],
    joined: PathBuf,
    /// The time of the latest that was joined.
    pub taken: Option<Instant>,
    /// The user that the process has become.
    pub user: Option<User>,
}

impl Checkpoints {
    pub fn new(schedule: Schedule, folder: &Path, pid: u32) -> Self {
        let file = |name: &str| folder.join(format!("{name}.{pid}"));
        let first = if let Schedule::Every(interval) = schedule { interval } else { FIRST };
        let parts = [file("past"), file("present")];
        Self {
            schedule,
            due: Instant::now() + first,
            vgdb: None,
            parts,
            joined: file("checkpoint"),
            taken: None,
            user: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.joined
    }

    /// Asks for one if it is due. True if a new one has arrived.
    pub fn advance(&mut self, pid: u32, vgdb_prefix: &str) -> bool {
        let Some(vgdb) = &mut self.vgdb else {
            if self.schedule != Schedule::Never && Instant::now() >= self.due {
                self.vgdb = self.request(pid, vgdb_prefix).ok();
                self.wait(0);
            }
            return false;
        };
        if matches!(vgdb.try_wait(), Ok(None)) {
            return false;
        }
        self.vgdb = None;
        let size = self.join().inspect(|_| self.taken = Some(Instant::now()));
        self.wait(*size.as_ref().unwrap_or(&0));
        size.is_ok()
    }

    /// The cost goes by the size, since most of vgdb's time may be waiting for an idle program.
    fn wait(&mut self, bytes: u64) {
        let cost = Duration::from_secs_f64(bytes as f64 / BYTES_PER_SECOND);
        self.due = Instant::now()
            + if let Schedule::Every(interval) = self.schedule {
                interval
            } else {
                LEAST_INTERVAL.max(cost * SPACING)
            };
    }

    fn request(&self, pid: u32, vgdb_prefix: &str) -> io::Result<Child> {
        for part in &self.parts {
            let _ = fs::remove_file(part);
            self.user.map_or(Ok(()), |user| user::create_for(user, part))?;
        }
        let mut vgdb = Command::new("vgdb");
        // Otherwise it wakes an idle program with ptrace, and `epoll_wait` fails with EINTR.
        vgdb.args([vgdb_prefix, &format!("--pid={pid}"), "--max-invoke-ms=0"]);
        vgdb.arg("all_snapshots")
            .arg(&self.parts[0])
            .args(["-c", "detailed_snapshot"])
            .arg(&self.parts[1]);
        #[cfg(unix)]
        {
            use std::os::unix::process::CommandExt;
            // Ctrl-C is not for it.
            vgdb.process_group(0);
            if let Some(User { id, group }) = self.user {
                vgdb.uid(id).gid(group);
            }
        }
        vgdb.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
    }

    /// Appends the present to the past as its next snapshot, and gives the size. A process that
    /// dies while it writes leaves a part cut short, and then the previous checkpoint stays.
    fn join(&self) -> io::Result<u64> {
        let [past, present] = [fs::read(&self.parts[0])?, fs::read(&self.parts[1])?];
        let cut = || io::Error::from(io::ErrorKind::UnexpectedEof);
        let count = memchr::memmem::find_iter(&past, b"\nsnapshot=").count();
        let start = memchr::memmem::find(&present, b"\n#-----------\ntime=").ok_or_else(cut)?;
        let whole = self.joined.with_added_extension("part");
        let mut file = File::create(&whole)?;
        file.write_all(&past)?;
        write!(file, "#-----------\nsnapshot={count}")?;
        file.write_all(&present[start..])?;
        peak_if_whole(&whole).ok_or_else(cut)?;
        fs::rename(whole, &self.joined).map(|()| (past.len() + present.len()) as u64)
    }

    /// Takes no more, and says whether any were to come.
    pub fn give_up(&mut self) -> bool {
        self.stop();
        std::mem::replace(&mut self.schedule, Schedule::Never) != Schedule::Never
    }

    /// vgdb can hang once its process has gone.
    pub fn stop(&mut self) {
        if let Some(mut vgdb) = self.vgdb.take() {
            let _ = vgdb.kill();
            let _ = vgdb.wait();
            if self.join().is_ok() {
                self.taken = Some(Instant::now());
            }
        }
    }
}
