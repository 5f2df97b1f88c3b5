//! Spreading a few large jobs over the cores.

use std::{
    panic,
    sync::{Arc, LazyLock, Mutex, mpsc},
    thread::{self, Scope, ScopedJoinHandle},
};

/// Beyond a few threads, memory bandwidth is the limit.
pub(crate) fn threads() -> usize {
    // Asking reads several files.
    static THREADS: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, |cores| cores.get().min(4)));
    *THREADS
}

/// Starts the work on a thread. Where the system has none to give, the job comes back.
pub(crate) fn try_spawn<'a, J: Send + 'a, R: Send + 'a>(
    scope: &'a Scope<'a, '_>,
    job: J,
    work: impl FnOnce(J) -> R + Send + 'a,
) -> Result<ScopedJoinHandle<'a, R>, J> {
    // A thread that waited for its job would be woken on this core, and share it for milliseconds.
    let waiting = Arc::new(Mutex::new(Some(job)));
    let take = |waiting: &Mutex<Option<J>>| {
        waiting.lock().ok().and_then(|mut job| job.take()).expect("the job is taken only once")
    };
    let handed = waiting.clone();
    let spawned = thread::Builder::new().spawn_scoped(scope, move || work(take(&handed)));
    spawned.map_err(|_| take(&waiting))
}

/// Runs each job on a thread of its own, the first on this one. Results keep the jobs' order.
pub(crate) fn map<J: Send, R: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let mut jobs = jobs.into_iter();
    let first = jobs.next();
    thread::scope(|scope| {
        let others: Vec<_> = jobs.map(|job| try_spawn(scope, job, &work)).collect();
        let joined = others.into_iter().map(|other| other.map_or_else(&work, join));
        first.map(&work).into_iter().chain(joined).collect()
    })
}

/// Does two things side by side, if they are large enough to be worth a thread.
pub(crate) fn both<A, B: Send>(
    is_large: bool,
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if !is_large {
        return (first(), second());
    }
    thread::scope(|scope| {
        let second = try_spawn(scope, second, |second| second());
        (first(), second.map_or_else(|second| second(), join))
    })
}

fn join<R>(thread: ScopedJoinHandle<'_, R>) -> R {
    thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}

/// Works on several jobs at once, and hands each result to `take` on this thread, in the jobs'
/// order. Only a few results are ever waiting.
pub(crate) fn in_order<'a, J: Sync, R: Send>(
    jobs: &'a [J],
    work: impl Fn(&'a J) -> R + Sync,
    mut take: impl FnMut(&J, R),
) {
    let (threads, work) = (threads(), &work);
    thread::scope(|scope| {
        let start = |first: usize| {
            let (sender, results) = mpsc::sync_channel(1);
            let mut own_jobs = jobs.iter().skip(first).step_by(threads);
            let run = move || own_jobs.try_for_each(|job| sender.send(work(job)).ok());
            thread::Builder::new().spawn_scoped(scope, run).ok().map(|_| results)
        };
        let workers: Vec<_> = (0..threads).map(start).collect();
        for (job, results) in jobs.iter().zip(workers.iter().cycle()) {
            // A worker stops early only by panicking, which the scope passes on.
            let Ok(result) = results.as_ref().map_or_else(|| Ok(work(job)), mpsc::Receiver::recv)
            else {
                return;
            };
            take(job, result);
        }
    });
}
