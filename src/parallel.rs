//! Spreading a few large jobs over the cores.

use std::{panic, sync::mpsc, thread};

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
            scope.spawn(move || own_jobs.try_for_each(|job| sender.send(work(job)).ok()));
            results
        };
        let workers: Vec<_> = (0..threads).map(start).collect();
        for (job, results) in jobs.iter().zip(workers.iter().cycle()) {
            // A worker stops early only by panicking, which the scope passes on.
            let Ok(result) = results.recv() else { return };
            take(job, result);
        }
    });
}
