//! What the three readers gather: the processes of a log, and the records that are being read.

use foldhash::HashMap;

use super::{
    process::Process,
    search::{Record, Search},
};
use crate::{
    InputFormat, ReadOptions, Result,
    input::{Aside, Lines},
    message::limits,
    profile::{FrameId, Marker},
    read::Reading,
};

pub(super) struct Log<'a> {
    pub reading: Reading,
    pub options: &'a ReadOptions,
    pub processes: Vec<Process>,
    /// The place of the process that the line being read is of.
    pub current: usize,
    by_pid: HashMap<String, usize>,
    /// By the place of its process, since the lines of several may be mixed.
    open: HashMap<usize, OpenRecord>,
    /// The first line that stands for others that someone left out.
    pub ellipsis: Option<u64>,
}

/// A record whose stack may go on.
pub(super) struct OpenRecord {
    pub record: Record,
    /// Innermost first, without the tool's own.
    pub frames: Vec<FrameId>,
    /// With the tool's own.
    pub frames_seen: usize,
    follows_ellipsis: bool,
}

impl<'a> Log<'a> {
    pub fn new(format: InputFormat, options: &'a ReadOptions) -> Self {
        Self {
            reading: Reading::new(format),
            options,
            processes: vec![],
            current: 0,
            by_pid: HashMap::default(),
            open: HashMap::default(),
            ellipsis: None,
        }
    }

    /// Turns to the process that last had this id. A line without one is of the current process.
    pub fn turn_to(&mut self, pid: &str) -> Result<()> {
        let current = self.processes.get_mut(self.current);
        if current.as_ref().is_some_and(|current| pid.is_empty() || current.pid == pid) {
            return Ok(());
        }
        match (self.by_pid.get(pid), current) {
            (Some(&place), _) => self.current = place,
            // A paste may have lost the id from its first lines alone.
            (None, Some(current)) if current.pid.is_empty() => {
                pid.clone_into(&mut current.pid);
                self.by_pid.insert(pid.to_owned(), self.current);
            }
            (None, _) => self.start_process(pid)?,
        }
        Ok(())
    }

    /// A forked child has no command of its own, so it takes that of the one before.
    pub fn start_process(&mut self, pid: &str) -> Result<()> {
        limits::PROCESSES.check(self.processes.len() + 1)?;
        let before = self.processes.get(self.current);
        let command = before.map(|before| before.command.clone()).unwrap_or_default();
        self.current = self.processes.len();
        self.by_pid.insert(pid.to_owned(), self.current);
        self.processes.push(Process { pid: pid.to_owned(), command, ..Process::default() });
        Ok(())
    }

    pub fn process(&mut self) -> &mut Process {
        if self.processes.is_empty() {
            self.processes.push(Process::default());
        }
        &mut self.processes[self.current]
    }

    pub fn search(&mut self) -> &mut Search {
        self.process().latest_search()
    }

    pub fn start_search(&mut self) -> Result<&mut Search> {
        self.close_record()?;
        let keep = &self.options.keep;
        Ok(self.process().start_search(keep))
    }

    pub fn open_record(&mut self, record: Record) -> Result<()> {
        self.close_record()?;
        self.search();
        let open = OpenRecord { record, frames: vec![], frames_seen: 0, follows_ellipsis: false };
        self.open.insert(self.current, open);
        Ok(())
    }

    /// The current process's.
    pub fn record(&mut self) -> Option<&mut OpenRecord> {
        self.open.get_mut(&self.current)
    }

    /// Adds the next caller to the open record. `None` stands for a frame of the tool's own.
    pub fn push_frame(&mut self, frame: Option<FrameId>) -> Result<()> {
        let Some(open) = self.record() else { return Ok(()) };
        if std::mem::take(&mut open.follows_ellipsis) {
            open.frames.push(Marker::Missing.frame());
        }
        open.frames.extend(frame);
        open.frames_seen += 1;
        limits::DEPTH.check(open.frames_seen)
    }

    pub fn close_record(&mut self) -> Result<()> {
        let Some(mut open) = self.open.remove(&self.current) else { return Ok(()) };
        open.frames.reverse();
        let stack = self.reading.tables.intern_stack(&open.frames)?;
        self.search().add(stack, open.record)
    }

    /// Hands each line to `take`, which says whether it is the report's.
    pub fn read_lines(
        &mut self,
        lines: &mut Lines<'_>,
        mut take: impl FnMut(&mut Self, &str, u64) -> Result<bool>,
    ) -> Result<()> {
        lines.start_mending()?;
        while lines.advance()? {
            let (line, number) = (lines.text().trim(), lines.number());
            if !take(self, line, number).map_err(|error| error.at(number))?
                && lines.set_aside() == Aside::Ellipsis
            {
                self.pass_ellipsis(number);
            }
        }
        Ok(())
    }

    pub fn pass_ellipsis(&mut self, number: u64) {
        if let Some(open) = self.record() {
            open.follows_ellipsis = true;
        }
        if self.processes.get(self.current).is_some_and(|process| !process.searches.is_empty()) {
            self.ellipsis.get_or_insert(number);
        }
    }

    pub fn close_all(&mut self) -> Result<()> {
        let mut places: Vec<usize> = self.open.keys().copied().collect();
        places.sort_unstable();
        for place in places {
            self.current = place;
            self.close_record()?;
        }
        Ok(())
    }
}

/// A line that is still escaped for HTML is not yet a report's own, which shows that it needs mending.
pub(super) fn is_escaped(line: &str) -> bool {
    line.contains('&') && ["&lt;", "&gt;", "&amp;"].iter().any(|entity| line.contains(entity))
}
