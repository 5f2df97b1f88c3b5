//! Spreading a few large jobs over the cores.

use std::{panic, thread};

/// Beyond a few threads, memory bandwidth is the limit.
pub(crate) fn threads() -> usize {
    thread::available_parallelism().map_or(1, |cores| cores.get().min(4))
}

/// Runs each job on a thread of its own, the first on this one. Results keep the jobs' order.
pub(crate) fn map<J: Send, R: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let mut jobs = jobs.into_iter();
    let first = jobs.next();
    thread::scope(|scope| {
        let others: Vec<_> = jobs.map(|job| scope.spawn(|| work(job))).collect();
        let joined = others
            .into_iter()
            .map(|other| other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        first.map(&work).into_iter().chain(joined).collect()
    })
}
