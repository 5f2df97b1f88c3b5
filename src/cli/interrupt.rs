//! Removing half-written outputs when SIGINT or SIGTERM ends the process.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, Once, PoisonError},
};

static STAGED: Mutex<Vec<PathBuf>> = Mutex::new(vec![]);

/// The files to remove. A signal waits while this is held.
pub fn staged_files() -> MutexGuard<'static, Vec<PathBuf>> {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(watch);
    STAGED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The thread takes the signals itself, so that they still end a process that cannot start it.
#[cfg(unix)]
fn watch() {
    use signal_hook::{
        consts::{SIGINT, SIGTERM},
        iterator::Signals,
        low_level::emulate_default_handler,
    };

    let (starting, started) = std::sync::mpsc::channel::<()>();
    let _ = std::thread::Builder::new().spawn(move || {
        let signals = Signals::new([SIGINT, SIGTERM]);
        drop(starting);
        if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
            let staged = STAGED.lock().unwrap_or_else(PoisonError::into_inner);
            for path in staged.iter() {
                let _ = std::fs::remove_file(path);
            }
            let _ = emulate_default_handler(signal);
        }
    });
    let _ = started.recv();
}

#[cfg(not(unix))]
fn watch() {}
