//! Following a run's processes, and keeping the profile of each.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::{Child, ExitStatus},
    thread,
    time::{Duration, Instant},
};

use heapflame::record::{Comments, Mapping, read_exit_tree};

use super::{
    TRACE_CHILDREN,
    checkpoint::{Checkpoints, Schedule, peak_if_whole},
    keep::{self, Kept, Places},
    keeper::Keeper,
    log::Log,
    losses::{self, Lost, SIGKILL},
    outside,
    process::Process,
    signals::{Signals, killed_by},
};
use crate::cli::console::{Console, Failure, Outcome};

/// Between looks for a signal or the end, and between looks at the logs and checkpoints.
const TICK: Duration = Duration::from_millis(10);
const LOOK: Duration = Duration::from_millis(100);
/// Memory is measured at every look at first, so that a short run is seen, and at last once a second.
const MOST_BETWEEN_MEASURES: Duration = Duration::from_secs(1);

/// What has become of a process whose checkpoint is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Running,
    Ended,
    Killed,
}

pub struct Watch<'a> {
    first: u32,
    places: &'a Places,
    keeper: Keeper,
    /// Valgrind's, apart from `record`'s defaults.
    options: &'a [OsString],
    schedule: Schedule,
    console: Console,
    start: Instant,
    next_measure: Instant,
    processes: BTreeMap<u32, Process>,
    /// The last checkpoints of programs that replaced themselves with others.
    replaced: Vec<PathBuf>,
    /// The programs that did so before any checkpoint.
    replaced_unseen: Vec<String>,
}

impl<'a> Watch<'a> {
    pub fn new(
        first: u32,
        places: &'a Places,
        keeper: Keeper,
        options: &'a [OsString],
        schedule: Schedule,
        console: Console,
    ) -> Self {
        let start = Instant::now();
        Self {
            first,
            places,
            keeper,
            options,
            schedule,
            console,
            start,
            next_measure: start,
            processes: BTreeMap::new(),
            replaced: vec![],
            replaced_unseen: vec![],
        }
    }

    pub fn until_exit(
        &mut self,
        mut valgrind: Child,
        signals: &mut Signals,
    ) -> io::Result<ExitStatus> {
        let mut next_look = self.start;
        loop {
            signals.pass_on(&valgrind);
            if let Some(status) = valgrind.try_wait()? {
                // One that came with the program's own was meant for the program.
                signals.forget();
                return Ok(status);
            }
            if Instant::now() >= next_look {
                self.follow_logs(false);
                self.look();
                next_look = Instant::now() + LOOK;
            }
            thread::sleep(TICK);
        }
    }

    fn follow_logs(&mut self, is_over: bool) {
        for pid in self.places.pids(is_over).into_iter().chain([self.first]) {
            self.processes.entry(pid).or_insert_with(|| {
                Process::new(Checkpoints::new(self.schedule, self.places.folder(), pid))
            });
        }
        let is_verbose = self.options.iter().any(|option| option == "-v" || option == "--verbose");
        for (&pid, process) in
            self.processes.iter_mut().filter(|(_, process)| process.is_running || is_over)
        {
            // The first process has Valgrind's options only once its launcher has started the tool.
            process.is_running = (pid == self.first && !is_over) || self.places.is_running(pid);
            let Ok(Some(earlier)) = process.log.follow(&self.places.log(pid), is_verbose) else {
                continue;
            };
            let Some(checkpoint) = process.start_afresh() else {
                // A fork that goes on to exec has only a copy of its parent's heap.
                self.replaced_unseen
                    .extend(earlier.objects.first().filter(|_| earlier.has_start()).cloned());
                continue;
            };
            let aside = self.places.choose(pid, false);
            match fs::copy(&checkpoint, &aside).and_then(|_| self.places.release(&checkpoint)) {
                Ok(()) => self.replaced.push(aside),
                Err(error) => self.console.warn(format!("cannot keep a checkpoint: {error}")),
            }
        }
    }

    fn follows_children(&self) -> bool {
        self.is_set("--trace-children=")
    }

    /// The log also has what `VALGRIND_OPTS` and `.valgrindrc` set, unless the user sent it elsewhere.
    fn is_set(&self, name: &str) -> bool {
        let given = self
            .options
            .iter()
            .rev()
            .find_map(|option| Some(option.to_str()?.strip_prefix(name)? == "yes"));
        given.unwrap_or_else(|| {
            self.processes.get(&self.first).is_some_and(|first| first.log.is_set(name))
        })
    }

    fn look(&mut self) {
        let (follows_children, now) = (self.follows_children(), Instant::now());
        let measures = now >= self.next_measure && !self.is_set("--pages-as-heap=");
        let mut arrived = vec![];
        for (&pid, process) in &mut self.processes {
            if !process.is_running || !self.places.is_running(pid) {
                continue;
            }
            let is_cut_off = process.follow_user(pid, self.places);
            if !follows_children && pid != self.first {
                continue;
            }
            if is_cut_off {
                self.console.warn(losses::out_of_reach(pid, self.places.folder()));
            }
            if measures {
                process.outside = process.outside.max(outside::measure(pid).unwrap_or(0));
            }
            if process.checkpoints.advance(pid, &self.places.vgdb_prefix()) {
                arrived.push(pid);
            }
        }
        if measures {
            let wait = (self.start.elapsed() / 10).min(MOST_BETWEEN_MEASURES);
            self.next_measure = Instant::now() + wait.max(now.elapsed() * 50);
        }
        for pid in arrived {
            let is_first_time = self.processes[&pid].path.is_none();
            match self.keep_checkpoint(pid, Stage::Running) {
                Ok(path) if is_first_time && pid == self.first => self
                    .console
                    .note(format!("{} has the run so far, in case it is killed", path.display())),
                Err(error) if is_first_time => {
                    self.console.warn(format!("cannot keep a checkpoint: {error}"))
                }
                _ => {}
            }
        }
    }

    /// A fork has its parent's code too.
    fn logs_of(&self, pid: u32) -> Vec<&Log> {
        let parent = |log: &&Log| {
            self.processes.get(&log.parent.filter(|_| !log.has_start())?).map(|parent| &parent.log)
        };
        let mut logs: Vec<&Log> = std::iter::successors(Some(&self.processes[&pid].log), parent)
            .take(self.processes.len())
            .collect();
        logs.reverse();
        logs
    }

    /// All that has to be said of the process, whether or not it has ended.
    fn comments(&mut self, pid: u32, peak: u64) -> Comments {
        let logs = self.logs_of(pid);
        let mut mappings: Vec<Mapping> = vec![];
        for mapping in logs.iter().flat_map(|log| &log.mappings) {
            if !mappings.contains(mapping) {
                mappings.push(mapping.clone());
            }
        }
        let (is_static, process) = (logs[0].is_static(), &self.processes[&pid]);
        let cause = outside::is_much(process.outside, peak)
            .then(|| process.cause.unwrap_or_else(|| outside::cause(&logs[0].objects, is_static)));
        let outside = cause.map(|cause| (process.outside, cause));
        self.processes.entry(pid).and_modify(|process| process.cause = cause);
        let mut options: Vec<_> =
            self.options.iter().map(|option| option.to_string_lossy()).collect();
        // `VALGRIND_OPTS` or `.valgrindrc` may have set it.
        if self.follows_children() && !options.contains(&TRACE_CHILDREN.into()) {
            options.push(TRACE_CHILDREN.into());
        }
        Comments { options: options.join(" "), is_static, outside, mappings, ..Comments::default() }
    }

    /// Reading the binaries would hold up the checkpoints, so only the last profile gets their names.
    fn keep(
        &mut self,
        pid: u32,
        massif: &Path,
        comments: Comments,
        is_last: bool,
    ) -> io::Result<PathBuf> {
        let path = self.processes[&pid]
            .path
            .clone()
            .unwrap_or_else(|| self.places.choose(pid, pid == self.first));
        self.keeper.write(massif, comments, is_last, &path)?;
        self.processes.entry(pid).and_modify(|process| process.path = Some(path.clone()));
        Ok(path)
    }

    fn keep_checkpoint(&mut self, pid: u32, stage: Stage) -> io::Result<PathBuf> {
        let checkpoints = &self.processes[&pid].checkpoints;
        let (massif, taken) =
            (checkpoints.path().to_owned(), checkpoints.taken.unwrap_or(self.start));
        let checkpoint = Some(((taken - self.start).as_secs(), stage == Stage::Killed));
        let comments =
            Comments { checkpoint, ..self.comments(pid, peak_if_whole(&massif).unwrap_or(0)) };
        self.keep(pid, &massif, comments, stage != Stage::Running)
    }

    /// The largest peak among the processes that are not drawn beside this one.
    fn largest_fork(&self, pid: u32) -> Option<u64> {
        if pid != self.first || self.follows_children() {
            return None;
        }
        let forks = self.processes.iter().filter(|&(&other, _)| other != pid);
        let peak = |(&fork, process): (&u32, &Process)| {
            peak_if_whole(&self.places.raw(fork)).or_else(|| peak_if_whole(process.path.as_ref()?))
        };
        forks.filter_map(peak).max()
    }

    /// `None` if the process left nothing.
    fn keep_last(&mut self, pid: u32, signal: Option<i32>) -> Outcome<Option<PathBuf>> {
        let (raw, process) = (self.places.raw(pid), &self.processes[&pid]);
        // The file that was made for another user stays empty if Valgrind never writes it.
        if process.checkpoints.user.is_some() && raw.metadata().is_ok_and(|raw| raw.len() == 0) {
            fs::remove_file(&raw)?;
        }
        let peak = peak_if_whole(&raw);
        // Only a kill leaves no whole file, unless the first process gave way to another program.
        let may_be_killed = signal == Some(SIGKILL) || (pid != self.first && !raw.exists());
        let is_unwritten = process.log.could_not_write && !raw.exists();
        if peak.is_none() && process.checkpoints.taken.is_some() {
            if is_unwritten {
                self.console.warn(losses::unwritten(self.places.home()));
                return Ok(Some(self.keep_checkpoint(pid, Stage::Ended)?));
            }
            // A kill after an exec ends another program than the checkpoint's.
            let was_replaced =
                pid == self.first && !self.follows_children() && !self.places.has_vgdb_pipes(pid);
            if may_be_killed && !was_replaced {
                return Ok(Some(self.keep_checkpoint(pid, Stage::Killed)?));
            }
        }
        if !raw.exists() {
            return Ok(None);
        }
        let words = |cause: &str| {
            let earlier = self.processes[&pid]
                .path
                .as_ref()
                .map(|path| format!(", and the last checkpoint in {}", path.display()));
            format!(
                "the profile {cause}. What Massif wrote is in {}{}",
                raw.display(),
                earlier.unwrap_or_default()
            )
        };
        let (cut, maybe_cut) =
            (words("is cut short, as on a full disk"), words("may be cut short"));
        let peak = peak.ok_or_else(|| Failure::new(cut))?;
        let mut comments = self.comments(pid, peak);
        comments.larger_fork = self.largest_fork(pid).filter(|&fork| fork / 2 > peak);
        let exit_tree = read_exit_tree(&self.places.exit_tree(pid));
        comments.has_lost_exit_tree = exit_tree.is_none() && keep::takes_exit_tree(self.options);
        (comments.signal, comments.exit_tree) = (signal, exit_tree.unwrap_or_default());
        let path = self
            .keep(pid, &raw, comments, true)
            .map_err(|error| Failure::new(maybe_cut).about(error))?;
        fs::remove_file(raw)?;
        Ok(Some(path))
    }

    /// Keeps all that can be kept, even if it then fails.
    pub fn keep_profiles(mut self, status: ExitStatus) -> Outcome<Kept> {
        self.follow_logs(true);
        self.processes.values_mut().for_each(|process| process.checkpoints.stop());
        let running = self.places.running();
        let mut pids: Vec<u32> =
            self.processes.keys().copied().filter(|pid| !running.contains(pid)).collect();
        pids.sort_by_key(|&pid| pid != self.first);
        let mut kept =
            Kept { paths: vec![], has_first: false, follows_children: self.follows_children() };
        let (mut failure, mut unprofiled) = (None, 0);
        for pid in pids {
            match self.keep_last(pid, killed_by(status).filter(|_| pid == self.first)) {
                Ok(Some(path)) => {
                    kept.has_first |= pid == self.first;
                    kept.paths.push(path);
                }
                Ok(None) if pid != self.first && self.processes[&pid].log.could_not_write => {
                    self.console.warn(format!(
                        "process {pid} left no profile: {}",
                        losses::unwritten(self.places.home())
                    ));
                }
                Ok(None) => unprofiled += usize::from(pid != self.first || kept.follows_children),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        kept.paths.append(&mut self.replaced);
        for pid in running {
            self.console.warn(format!(
                "process {pid} is still running; when it ends, its profile will be {}",
                self.places.raw(pid).display()
            ));
        }

        let losses = [
            losses::replaced(&self.replaced_unseen),
            losses::unprofiled(unprofiled, kept.follows_children),
        ];
        losses.into_iter().flatten().for_each(|loss| self.console.warn(loss));
        match failure {
            Some(failure) => Err(failure),
            None if kept.has_first || (kept.follows_children && !kept.paths.is_empty()) => Ok(kept),
            None => Err(Lost {
                process: &self.processes[&self.first],
                status,
                schedule: self.schedule,
                options: self.options,
                follows_children: kept.follows_children,
                has_vgdb_pipes: self.places.has_vgdb_pipes(self.first),
                folder: self.places.home(),
            }
            .failure()),
        }
    }
}
