//! The order of the dumps of one process.

use crate::{
    Warning,
    message::{Advice, Topic},
    profile::{DumpOrder, Origin},
};

const LEAST_UNIX_TIME: u64 = 1_000_000_000;

/// What a series is ordered by, from the best evidence to the worst.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Basis {
    Clock,
    Allocated,
    Names,
    Arrival,
}

fn basis(origin: &Origin) -> Basis {
    let all = |has: fn(&DumpOrder) -> bool| origin.orders.iter().all(has);
    let is_one_run = origin.fingerprint.is_some() && !origin.is_of_program;
    if all(|order| order.nanoseconds.is_some()) {
        Basis::Clock
    } else if all(|order| order.is_named_by_profiler) {
        Basis::Names
    } else if is_one_run && all(|order| order.allocated.is_some()) {
        Basis::Allocated
    } else if all(|order| !order.numbers.is_empty()) {
        Basis::Names
    } else {
        Basis::Arrival
    }
}

/// The place that each dump has now, in the order that they should have.
pub(super) fn sorted(origin: &Origin) -> Vec<usize> {
    let (basis, mut places) = (basis(origin), Vec::from_iter(0..origin.orders.len()));
    places.sort_by_key(|&place| {
        let order = &origin.orders[place];
        match basis {
            Basis::Clock => (order.nanoseconds, &order.numbers[..], order.arrival),
            Basis::Allocated => (order.allocated, &order.numbers[..], order.arrival),
            Basis::Names => (None, &order.numbers[..], order.arrival),
            Basis::Arrival => (None, &[][..], order.arrival),
        }
    });
    places
}

/// Each dump's number, if one number rises from each name to the next and the others stay.
pub(super) fn counters(orders: &[DumpOrder]) -> Option<Vec<u64>> {
    let first = &orders[0].numbers;
    let place = first.iter().zip(&orders[orders.len() - 1].numbers).position(|(a, b)| a != b)?;
    let counter = |DumpOrder { numbers, .. }: &DumpOrder| {
        let is_alike = numbers.len() == first.len()
            && numbers[..place] == first[..place]
            && numbers[place + 1..] == first[place + 1..];
        is_alike.then(|| numbers[place])
    };
    orders
        .iter()
        .map(counter)
        .collect::<Option<Vec<u64>>>()
        .filter(|all| all.is_sorted_by(|a, b| a < b))
}

/// What has to be said of a series that is in order.
pub(super) fn caveats(origin: &Origin) -> impl Iterator<Item = Warning> + use<> {
    let orders = &origin.orders;
    // Without a year in front, the day may come before the month, or the run may pass midnight.
    let has_date = |order: &DumpOrder| {
        order.name.strip_prefix(&origin.stem).is_some_and(|time| {
            time.starts_with("20") && time.bytes().take(4).all(|byte| byte.is_ascii_digit())
        })
    };
    // A number with gaps may be a time of day, such as 2350 and 0005.
    let is_count = |numbers: Vec<u64>| {
        orders.iter().all(|order| order.is_named_by_profiler)
            || numbers[0] >= LEAST_UNIX_TIME
            || numbers.is_sorted_by(|a, b| a + 1 == *b)
    };
    let are_names_clear = || counters(orders).is_some_and(is_count) || orders.iter().all(has_date);
    let by = match basis(origin) {
        Basis::Allocated if !orders.is_sorted_by_key(|order| &order.numbers) => {
            Some("by the bytes ever allocated, and not by their names")
        }
        Basis::Names if !are_names_clear() => Some("by the numbers in their names"),
        Basis::Arrival => Some("as they were given"),
        _ => None,
    };
    let guess = by.map(|by| {
        let ends = [&orders[0], &orders[orders.len() - 1]].map(|order| order.name.clone());
        let advice = Advice::from("if that is wrong, name them like app.0001.heap");
        Warning::from(Topic::GuessedOrder { by, ends }).advise(advice)
    });
    let falls = |pair: &[DumpOrder]| {
        let totals = pair[0].allocated.zip(pair[1].allocated);
        totals.is_some_and(|(earlier, later)| later < earlier - earlier / 10)
    };
    guess.into_iter().chain(orders.windows(2).any(falls).then_some(Topic::SeveralRuns.into()))
}
