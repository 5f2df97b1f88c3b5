//! Saying which processes left no profile, and why.

use std::{ffi::OsString, path::Path, process::ExitStatus};

use super::{checkpoint::Schedule, checks::has_option, process::Process, signals::killed_by};
use crate::cli::console::Failure;

pub const SIGKILL: i32 = 9;
const MOST_NAMES: usize = 3;

pub fn unwritten(folder: &Path) -> String {
    format!(
        "Valgrind could not write in {} when the program ended, as when that has changed its user with setuid or its root. Record as the user that it becomes, or give --massif-out a folder that that user may write in",
        folder.display()
    )
}

pub fn out_of_reach(pid: u32, folder: &Path) -> String {
    format!(
        "process {pid} has changed its root or its user, and can no longer reach {}, so there will be no more checkpoints, and its profile may be lost. Record it without that change",
        folder.display()
    )
}

/// `programs` are the paths of those that called `exec` before any checkpoint.
pub fn replaced(programs: &[String]) -> Option<String> {
    let mut names: Vec<&str> = programs.iter().filter_map(|path| path.rsplit('/').next()).collect();
    names.sort_unstable();
    names.dedup();
    let more = if names.len() > MOST_NAMES { " and others" } else { "" };
    names.truncate(MOST_NAMES);
    (!names.is_empty()).then(|| format!("{}{more} left no profile, because Valgrind writes none for a program that replaces itself with exec, and there had been no checkpoint", names.join(", ")))
}

/// Without `--children`, nothing tells a fork that was killed from one that ran another program.
pub fn unprofiled(count: usize, follows_children: bool) -> Option<String> {
    let processes = if count == 1 { "a process".to_owned() } else { format!("{count} processes") };
    (count > 0).then(|| match follows_children {
        true => format!("{count} of the processes left no profile, as when SIGKILL ends one before any checkpoint"),
        false => format!("{processes} that the program forked left no profile, as when one is killed or runs another program; to follow them, record with --children"),
    })
}

/// What is known of a first process that left no profile.
pub struct Lost<'a> {
    pub process: &'a Process,
    pub status: ExitStatus,
    pub schedule: Schedule,
    pub options: &'a [OsString],
    pub follows_children: bool,
    pub has_vgdb_pipes: bool,
    /// Where its profile was to go.
    pub folder: &'a Path,
}

impl Lost<'_> {
    pub fn failure(&self) -> Failure {
        let (log, status) = (&self.process.log, self.status);
        let may_have_left = log.has_start() && !log.has_failed && !self.follows_children;
        let no_checkpoints = match self.schedule {
            Schedule::Never => Some("leave out --checkpoint 0"),
            _ => {
                has_option(self.options, "--vgdb").then_some("leave out Valgrind's --vgdb options")
            }
        };
        // A kill leaves the pipes behind, so their absence shows an exec.
        let is_killed = killed_by(status) == Some(SIGKILL)
            && (!may_have_left || self.has_vgdb_pipes || no_checkpoints.is_some());
        Failure::new(if log.could_not_write {
            unwritten(self.folder)
        } else if is_killed {
            let advice = no_checkpoints.unwrap_or("one is taken only while the program is busy, so a shorter --checkpoint may catch it");
            format!(
                "the run was ended by SIGKILL, as the out-of-memory killer ends one, before any checkpoint; {advice}"
            )
        } else if may_have_left {
            let checkpoint = self
                .process
                .path
                .as_ref()
                .map(|path| format!(". Its own last checkpoint is in {}", path.display()));
            format!(
                "Valgrind wrote no profile ({status}): the program is a launcher, which replaced itself with another. Record with --children{}",
                checkpoint.unwrap_or_default()
            )
        } else {
            format!("Valgrind wrote no profile ({status})")
        })
    }
}
