//! A few large jobs on rayon's threads, or on this one where the system has none to give.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

/// The global pool is for the program that uses this library to set up.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().num_threads(threads()).build().ok());

/// Beyond a few threads, memory bandwidth is the limit.
pub(crate) fn threads() -> usize {
    // Asking reads several files.
    static THREADS: LazyLock<usize> = LazyLock::new(|| {
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4))
    });
    *THREADS
}

/// Results keep the jobs' order.
pub(crate) fn map<J: Send, R: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let jobs: Vec<J> = jobs.into_iter().collect();
    match pool_if(jobs.len() > 1) {
        Some(pool) => pool.install(|| jobs.into_par_iter().map(&work).collect()),
        None => jobs.into_iter().map(work).collect(),
    }
}

/// Does the first on this thread, and the second beside it if they are large enough for that to pay.
pub(crate) fn both<A, B: Send>(
    is_large: bool,
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let Some(pool) = pool_if(is_large) else { return (first(), second()) };
    let mut other = None;
    let own = pool.in_place_scope(|scope| {
        scope.spawn(|_| other = Some(second()));
        first()
    });
    (own, other.expect("a scope waits for its jobs"))
}

/// Hands each result to `take` on this thread, in the jobs' order, while the next few are worked on.
pub(crate) fn in_order<'a, J: Sync, R: Send>(
    jobs: &'a [J],
    work: impl Fn(&'a J) -> R + Sync,
    mut take: impl FnMut(&J, R),
) {
    let mut take_all =
        |done: Vec<(&J, R)>| done.into_iter().for_each(|(job, result)| take(job, result));
    let mut done = vec![];
    for batch in jobs.chunks(threads()) {
        done = both(true, || take_all(done), || map(batch, |job| (job, work(job)))).1;
    }
    take_all(done);
}

fn pool_if(is_worth_it: bool) -> Option<&'static ThreadPool> {
    if is_worth_it { POOL.as_ref() } else { None }
}
