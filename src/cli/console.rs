//! Everything that goes to standard error.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    sync::{
        atomic::{AtomicU64, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use heapflame::{ErrorKind, Warning, printable};
use indicatif::{ProgressBar, ProgressStyle};

pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command stopped, and the status that says so.
pub struct Failure {
    status: u8,
    message: String,
}

impl Failure {
    pub const USAGE: u8 = 2;

    pub fn new(message: impl Display) -> Self {
        Self { status: 1, message: message.to_string() }
    }

    pub fn usage(message: impl Display) -> Self {
        Self { status: Self::USAGE, message: message.to_string() }
    }

    /// Says which file it concerns.
    pub fn about(self, file: impl Display) -> Self {
        Self { message: format!("{file}: {}", self.message), ..self }
    }

    pub fn and(self, fix: &str) -> Self {
        Self { message: format!("{}; {fix}", self.message), ..self }
    }

    pub fn report(self) -> u8 {
        say("error: ", self.message);
        self.status
    }
}

impl From<heapflame::Error> for Failure {
    fn from(error: heapflame::Error) -> Self {
        if error.kind() == ErrorKind::InvalidOption { Self::usage(error) } else { Self::new(error) }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}

/// Unlike `eprintln!`, this survives a closed standard error.
pub fn say(label: &str, message: impl Display) {
    let _ = io::stderr()
        .write_all(format!("heapflame: {label}{}\n", printable(&message.to_string())).as_bytes());
}

#[derive(Clone, Copy)]
pub struct Console {
    pub quiet: bool,
}

impl Console {
    pub fn note(self, message: impl Display) {
        if !self.quiet {
            say("note: ", message);
        }
    }

    pub fn warn(self, message: impl Display) {
        if !self.quiet {
            say("warning: ", message);
        }
    }

    /// Prints one line for each kind of warning.
    pub fn warnings<'a>(self, file: &str, warnings: impl IntoIterator<Item = &'a Warning>) {
        for warning in Warning::summarise(warnings) {
            let print = if warning.is_note() { Self::note } else { Self::warn };
            print(self, format!("{file}: {warning}"));
        }
    }

    /// Shows a bar on a terminal once the work has taken a while. `read` counts bytes up to `size`.
    pub fn with_progress<T>(
        self,
        read: &AtomicU64,
        size: Option<u64>,
        work: impl FnOnce() -> T,
    ) -> T {
        if self.quiet || !io::stderr().is_terminal() {
            return work();
        }
        let (working, done) = mpsc::channel::<()>();
        thread::scope(|scope| {
            // Without a thread there is no bar, and no harm.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                let goes_on = |wait| {
                    done.recv_timeout(Duration::from_millis(wait)) == Err(RecvTimeoutError::Timeout)
                };
                // Nothing is drawn over a paste that is still being typed in.
                while read.load(Ordering::Relaxed) < 1 << 20 {
                    if !goes_on(100) {
                        return;
                    }
                }
                let (bar, layout) = match size {
                    Some(size) => (
                        ProgressBar::new(size),
                        "reading {wide_bar} {binary_bytes} of {binary_total_bytes}",
                    ),
                    None => {
                        (ProgressBar::no_length(), "reading {binary_bytes}, {binary_bytes_per_sec}")
                    }
                };
                bar.set_style(
                    ProgressStyle::with_template(layout)
                        .unwrap_or_else(|_| ProgressStyle::default_bar()),
                );
                while goes_on(100) {
                    bar.set_position(read.load(Ordering::Relaxed).min(size.unwrap_or(u64::MAX)));
                }
                bar.finish_and_clear();
            });
            let _working = working;
            work()
        })
    }
}
