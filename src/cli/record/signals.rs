//! Outliving the signals that end the program, and letting each reach it exactly once.

pub use system::{Signals, killed_by};

#[cfg(unix)]
mod system {
    use std::{
        io,
        os::unix::process::ExitStatusExt,
        path::{Path, PathBuf},
        process::{Child, Command, ExitStatus, Stdio},
        sync::Arc,
        thread,
        time::Duration,
    };

    use rustix::process::{Pid, Signal, getpgid, getpgrp, kill_process};
    use signal_hook::{
        consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM},
        flag::register_conditional_default,
        low_level::emulate_default_handler,
    };

    use crate::cli::interrupt::staged_files;

    /// How long a signal may take to end the witness, in steps.
    const WAIT: (u32, Duration) = (20, Duration::from_millis(10));

    pub struct Signals {
        caught: signal_hook::iterator::Signals,
        catches_hangup: bool,
        /// An idle process in our group. A signal does not say whether it was sent to the whole
        /// group, and so has reached the program already; if it was, it ends this process too.
        witness: Option<Child>,
        folder: PathBuf,
    }

    pub fn killed_by(status: ExitStatus) -> Option<i32> {
        status.signal()
    }

    /// Catching it would undo `nohup` for the program.
    fn ignores_hangup() -> bool {
        let status = crate::cli::record::proc::read("self", "status").unwrap_or_default();
        let mask = status
            .lines()
            .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        mask.is_none_or(|mask| mask & 1 << (SIGHUP - 1) != 0)
    }

    impl Signals {
        /// The witness runs in `folder`, where a core dump does no harm.
        pub fn catch(folder: &Path) -> io::Result<Self> {
            let catches_hangup = !ignores_hangup();
            let caught = signal_hook::iterator::Signals::new([SIGINT, SIGQUIT, SIGTERM])?;
            if catches_hangup {
                caught.add_signal(SIGHUP)?;
            }
            let mut signals =
                Self { caught, catches_hangup, witness: None, folder: folder.to_owned() };
            signals.start_witness();
            Ok(signals)
        }

        /// It ends by itself when its input closes, as it does if we are killed.
        fn start_witness(&mut self) {
            self.witness = ["/bin/cat", "cat"].into_iter().find_map(|program| {
                let mut cat = Command::new(program);
                cat.current_dir(&self.folder)
                    .stdin(Stdio::piped())
                    .stdout(Stdio::null())
                    .stderr(Stdio::null())
                    .spawn()
                    .ok()
            });
        }

        fn witness_ends(&mut self) -> bool {
            let Some(witness) = &mut self.witness else { return false };
            (0..WAIT.0).any(|_| {
                thread::sleep(WAIT.1);
                matches!(witness.try_wait(), Ok(Some(_)))
            })
        }

        /// Sends the program what has come for us alone.
        pub fn pass_on(&mut self, program: &Child) {
            let pending: Vec<i32> = self.caught.pending().collect();
            if pending.is_empty() {
                return;
            }
            let pid = Pid::from_child(program);
            let was_for_group = self.witness_ends();
            if was_for_group {
                // `timeout` sends one to us and another to the group.
                self.forget();
                self.start_witness();
            }
            if !was_for_group || getpgid(Some(pid)).is_ok_and(|group| group != getpgrp()) {
                for signal in pending.into_iter().filter_map(Signal::from_named_raw) {
                    let _ = kill_process(pid, signal);
                }
            }
        }

        /// Drops those that have come so far.
        pub fn forget(&mut self) {
            self.caught.pending().for_each(drop);
        }

        /// From here on a signal ends us again, and so does one that came after the program's end.
        pub fn release(mut self) {
            // This starts the thread that takes SIGINT and SIGTERM.
            drop(staged_files());
            for signal in [SIGQUIT, SIGHUP]
                .into_iter()
                .filter(|&signal| signal != SIGHUP || self.catches_hangup)
            {
                let _ = register_conditional_default(signal, Arc::new(true.into()));
            }
            if let Some(signal) = self.caught.pending().next() {
                let _ = emulate_default_handler(signal);
            }
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::{
        io,
        path::Path,
        process::{Child, ExitStatus},
    };

    pub struct Signals;

    pub fn killed_by(_: ExitStatus) -> Option<i32> {
        None
    }

    impl Signals {
        pub fn catch(_: &Path) -> io::Result<Self> {
            Ok(Self)
        }
        pub fn pass_on(&mut self, _: &Child) {}
        pub fn forget(&mut self) {}
        pub fn release(self) {}
    }
}
