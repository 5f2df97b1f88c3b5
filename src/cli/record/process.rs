//! What is learnt of one process while it runs.

use std::path::PathBuf;

use super::{checkpoint::Checkpoints, keep::Places, log::Log, user};

pub struct Process {
    pub log: Log,
    pub checkpoints: Checkpoints,
    /// The most that was seen outside malloc, and the likely cause once that has been much.
    pub outside: u64,
    pub cause: Option<&'static str>,
    /// Where its profile is kept, from the first time that it has been written.
    pub path: Option<PathBuf>,
    pub is_running: bool,
}

impl Process {
    pub fn new(checkpoints: Checkpoints) -> Self {
        Self {
            log: Log::default(),
            checkpoints,
            outside: 0,
            cause: None,
            path: None,
            is_running: true,
        }
    }

    /// Follows a change of user or root. True at the moment when that puts an end to checkpoints.
    pub fn follow_user(&mut self, pid: u32, places: &Places) -> bool {
        if user::has_changed_root(pid) {
            return self.checkpoints.give_up();
        }
        let user = user::changed_user(pid).filter(|&user| self.checkpoints.user != Some(user));
        let Some(user) = user else { return false };
        self.checkpoints.user = Some(user);
        if !places.hand_over(pid, user) {
            return self.checkpoints.give_up();
        }
        // A request from before the change may be stuck.
        self.checkpoints.stop();
        false
    }

    /// Forgets the program that an `exec` has replaced, and gives the place of its last checkpoint.
    pub fn start_afresh(&mut self) -> Option<PathBuf> {
        self.checkpoints.stop();
        (self.checkpoints.taken, self.outside, self.cause) = (None, 0, None);
        self.path.take()
    }
}
