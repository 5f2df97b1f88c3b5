//! Turning a log's searches into metrics and snapshots, and saying what they lack.

use super::{
    log::Log,
    process::{LOST, MOST_SEARCHES, POSSIBLY_LOST, Process, REACHABLE},
    search::{Amount, Kind, Search},
    settle::settle,
};
use crate::{
    InputFormat, Metric, Result, Snapshot, Unit, Warning,
    message::{Share, Topic},
    profile::{About, FrameId, FrameKind, LossPart, Marker, Series, StackId, Time, TimeUnit},
    read::{Reading, Tally, reader::Measured},
    text::with_commas,
};

/// A metric's name, the words for an amount of it, and what it counts.
type Definition = (&'static str, &'static str, &'static [Kind]);

const OF_MEMCHECK: &[Definition] = &[
    ("lost", "lost", LOST),
    ("possibly-lost", "possibly lost", POSSIBLY_LOST),
    ("reachable", "still reachable", REACHABLE),
];
const OF_MEMLEAK: &[Definition] = &[("outstanding", "outstanding", &[Kind::Direct])];

/// What one snapshot is made of: a search of each process, under its frame if there are several.
type Moment<'a> = (Snapshot, Vec<(Option<FrameId>, &'a Search)>);

impl Log<'_> {
    /// Each process must have a search.
    pub fn into_reading(self) -> Result<Reading> {
        let Self { mut reading, mut processes, options, ellipsis, .. } = self;
        for process in processes.iter_mut().filter(|process| process.halvings > 0) {
            process.thin(&options.keep);
        }
        describe(&mut reading, &processes);
        check(&mut reading, &processes, ellipsis);
        let mut roots = vec![];
        for process in processes.iter().filter(|_| processes.len() > 1) {
            roots.push(reading.tables.intern_named(FrameKind::Process, &process.name())?);
        }
        let definitions = match reading.about.format {
            InputFormat::Memcheck => OF_MEMCHECK,
            InputFormat::Memleak => OF_MEMLEAK,
            _ => &OF_MEMCHECK[..1],
        };
        for &definition in definitions {
            add_metric(&mut reading, definition, moments(&processes, &roots, definition.2))?;
        }
        Ok(reading)
    }
}

fn describe(Reading { about, warnings, .. }: &mut Reading, processes: &[Process]) {
    let program = |process: &Process| process.command.split_whitespace().next().map(str::to_owned);
    if processes.iter().all(|process| program(process) == program(&processes[0])) {
        about.command.clone_from(&processes[0].command);
    }
    let last_numbers = processes.iter().filter_map(|process| Some(process.searches.last()?.number));
    let count = last_numbers.max().unwrap_or(0) + 1;
    let has_clock = processes[0].searches.iter().any(|search| search.clock.is_some());
    if count > 1 || about.format == InputFormat::Memleak {
        about.series = Series::Moments;
        about.time_unit = if has_clock { TimeUnit::Clock } else { TimeUnit::Searches };
    }
    let searches = with_commas(count);
    let note = match processes.len() {
        1 if count > MOST_SEARCHES as u64 => format!(
            "of {searches} reports, evenly spaced ones are kept, with the largest and the last"
        ),
        1 if count > 1 && about.format != InputFormat::Memleak => format!(
            "there are {searches} leak searches of one process, so each is a snapshot, and they are not added up"
        ),
        1 => return,
        several if count > 1 => format!(
            "{several} processes are added up: snapshot 0 has the first leak search of each, 1 its largest and 2 its last"
        ),
        several => format!(
            "{several} processes are added up, and a forked one reports what it inherited again"
        ),
    };
    warnings.note("searches", note);
}

/// Holds the records against the summaries.
fn check(Reading { warnings, .. }: &mut Reading, processes: &[Process], ellipsis: Option<u64>) {
    for search in processes.iter().flat_map(|process| &process.searches) {
        let stated = |kind: Kind| Some((search.summary[kind as usize]?, search.recorded.of(kind)));
        let all = [Kind::Direct, Kind::Indirect, Kind::Possible, Kind::Reachable].map(stated);
        if all.iter().flatten().any(|(stated, recorded)| stated.bytes < recorded.bytes) {
            let words =
                "the records add up to more than their summary, so they may be of several runs";
            warnings.damage("summary", words);
        } else if let Some((stated, recorded)) = stated(Kind::Direct)
            && stated.bytes > recorded.bytes
            && !search.is_abridged
        {
            let missing = Unit::Bytes.format(stated.bytes - recorded.bytes);
            warnings.damage("records", format!("the records for {missing} of leaks are left out"));
        }
        if let Some(line) = ellipsis.filter(|_| !search.has_summary()) {
            let words = format!(
                "line {line} stands for lines that are left out, so the total may be too low"
            );
            warnings.damage("ellipsis", words);
        }
    }
}

fn moments<'a>(processes: &'a [Process], roots: &[FrameId], kinds: &[Kind]) -> Vec<Moment<'a>> {
    let numbered = |number: u64, clock: Option<u64>| Snapshot {
        number,
        time: Time::Whole(clock.unwrap_or(number)),
        may_be_zero: true,
        ..Snapshot::default()
    };
    if let [only] = processes {
        let moment =
            |search: &'a Search| (numbered(search.number, search.clock), vec![(None, search)]);
        return only.searches.iter().map(moment).collect();
    }
    // Processes have no clock in common, so each is taken as a file of its own would be.
    let count = if processes.iter().any(|process| process.searches.len() > 1) { 3 } else { 1 };
    let moment = |number: u64| {
        let of_process = |(process, &root): (&'a Process, &FrameId)| {
            let choices =
                [process.searches.first(), process.largest(kinds), process.searches.last()];
            Some((Some(root), choices[number as usize]?))
        };
        (numbered(number, None), processes.iter().zip(roots).filter_map(of_process).collect())
    };
    (0..count).map(moment).collect()
}

fn add_metric(
    reading: &mut Reading,
    definition: Definition,
    moments: Vec<Moment<'_>>,
) -> Result<()> {
    let (name, meaning, kinds) = definition;
    let parts = if kinds == LOST { &LossPart::ALL[..] } else { &[] };
    let mut all = vec![
        Measured::new(Metric::new(name, Unit::Bytes, meaning)),
        Measured::new(Metric::new(&format!("{name}-blocks"), Unit::Blocks, meaning)),
    ];
    all.extend(
        parts.iter().map(|part| Measured::new(Metric::new(part.name(), Unit::Bytes, meaning))),
    );
    for (mut snapshot, searches) in moments {
        snapshot.undated = reading.about.series == Series::Single;
        let mut tallies: Vec<Tally> = all.iter().map(|_| Tally::default()).collect();
        let (mut not_listed, mut is_estimated) = (0, false);
        for &(root, search) in &searches {
            let settled = settle(search, kinds)?;
            let tables = &mut reading.tables;
            let unlisted = tables.intern_call(StackId::EMPTY, &[Marker::NotListed.frame()])?;
            let nothing = Default::default();
            let rest = (unlisted, &nothing, settled.not_listed);
            for (stack, losses, amount) in settled.rows.into_iter().chain([rest]) {
                if amount == Amount::default() {
                    continue;
                }
                let stack = root.map_or(Ok(stack), |root| tables.intern_call(stack, &[root]))?;
                let [direct, indirect] =
                    [Kind::Direct, Kind::Indirect].map(|kind| losses.of(kind).bytes);
                let weights = [amount.bytes, amount.blocks, direct, indirect, losses.behind];
                Tally::add_to_each(&mut tallies, stack, &weights)?;
            }
            not_listed += settled.not_listed.bytes;
            is_estimated |= settled.is_estimated;
        }
        let bytes = &mut tallies[0];
        let number = (!snapshot.undated).then_some(snapshot.number);
        let share = Share { weight: not_listed, total: bytes.total, snapshot: number };
        let searches: Vec<&Search> = searches.into_iter().map(|(_, search)| search).collect();
        bytes.warnings.extend(&lacks(&reading.about, &searches, kinds, share));
        if is_estimated {
            let words = "the report does not say which leaks the indirectly lost bytes belong to, so they are shared out in proportion";
            bytes.warnings.push(
                Warning::note("shared", words)
                    .advise(crate::message::Advice::from(super::memcheck::SHOW_ALL)),
            );
        }
        all.iter_mut()
            .zip(tallies)
            .try_for_each(|(measured, tally)| measured.push(snapshot, tally))?;
    }
    all.iter_mut().for_each(mark_peak);
    reading.metrics.push(all.remove(0));
    reading.unlisted.extend(all);
    Ok(())
}

/// What one tree does not show. `not_listed` is its share that no record has.
fn lacks(about: &About, searches: &[&Search], kinds: &[Kind], not_listed: Share) -> Vec<Warning> {
    let is_uncounted = |search: &&Search| {
        kinds == REACHABLE && !search.has_summary() && search.bytes_of(kinds) == 0
    };
    let full = searches.iter().find(|search| search.is_full);
    [
        (not_listed.weight > 0).then(|| about.warning(Topic::NotListed, Some(not_listed))),
        searches.iter().any(is_uncounted).then(|| about.warning(Topic::NotCounted, None)),
        full.map(|search| about.warning(Topic::LargestStacksOnly(search.record_count), None)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Searches are states, so their sum means nothing. Of equals, the latest lists the most.
fn mark_peak(Measured { metric, snapshots, .. }: &mut Measured) {
    metric.total = snapshots.iter().map(Snapshot::heap).max().unwrap_or(0);
    let mut largest = snapshots.iter_mut().filter(|snapshot| snapshot.heap == metric.total);
    if let Some(latest) = largest.next().and(largest.next_back()) {
        latest.marked_peak = true;
    }
}
