//! The tables of snapshots, of functions and of changes.

use super::{
    holder_tables,
    json::{ChangeRow, Json, List},
    table::{Cell, Table, columns},
};
use crate::{
    Diff, Metric, Profile, Stacks, Unit,
    message::Audience,
    profile::{Series, TimeUnit, TreeState},
    text::{excerpt, listed, percent, with_commas},
};

const BAR_WIDTH: u128 = 20;

/// What [`Table::top_by`] ranks by. It parses from `own`, `total` or `holder`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RankBy {
    /// The weight of the stacks that end in a function.
    #[default]
    Own,
    /// The weight of the stacks that pass through it.
    Total,
    /// The weight that it is the [`Holder`](crate::Holder) of.
    Holder,
}

impl std::str::FromStr for RankBy {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        crate::text::named(
            &[(Self::Own, "own"), (Self::Total, "total"), (Self::Holder, "holder")],
            name,
        )
    }
}

fn bar(value: u64, most: u64) -> String {
    "#".repeat((u128::from(value) * BAR_WIDTH).div_ceil(u128::from(most.max(1))) as usize)
}

impl Table {
    /// A profile's snapshots or, if it has no time axis, its metrics.
    pub fn list(profile: &Profile) -> Self {
        let about = &profile.about;
        let mut table = Self { json: Json::List(List::of(profile)), ..Self::default() };
        let subject =
            if about.command.is_empty() { about.subject() } else { excerpt(&about.command, 100) };
        table.heading = format!("{subject} ({})", about.format);
        if about.series == Series::Single {
            table.columns =
                columns(&[("metric", Cell::Words), ("total", Cell::Number), ("", Cell::Words)]);
            for metric in profile.metrics() {
                let chosen = if metric.name == about.metric.name { "  <- selected" } else { "" };
                table.cells.extend([
                    metric.name.clone(),
                    metric.unit.format(metric.total),
                    format!("{}{chosen}", metric.meaning),
                ]);
            }
            return table;
        }

        let notes = about.caveats.iter().filter(|caveat| caveat.is_note());
        table.notes.extend(notes.map(|note| note.caveat(Audience::User)));
        let is_heap = about.series == Series::Moments;
        let time = match about.time_unit {
            TimeUnit::Clock
            | TimeUnit::Intervals
            | TimeUnit::Dumps
            | TimeUnit::Searches
            | TimeUnit::Unknown => "time".to_owned(),
            unit => format!("time ({})", unit.code()),
        };
        table.columns = columns(&[
            ("n", Cell::Number),
            (&time, Cell::Number),
            (&about.metric.name, Cell::Number),
        ]);
        if about.traits().has_overhead {
            table.columns.extend(columns(&[("overhead", Cell::Number), ("stacks", Cell::Number)]));
        }
        let has_resident = profile.snapshots().iter().any(|snapshot| snapshot.resident > 0);
        if has_resident {
            table.columns.extend(columns(&[("resident", Cell::Number)]));
        }
        table.columns.extend(columns(&[("", Cell::Words), ("", Cell::Words)]));
        let most = profile.snapshots().iter().map(|snapshot| snapshot.heap).max().unwrap_or(0);
        let peak = profile.peak_index();
        for (index, snapshot) in profile.snapshots().iter().enumerate() {
            let size = |value: u64| {
                if is_heap { about.metric.unit.format(value) } else { with_commas(value) }
            };
            let mut row = vec![
                snapshot.number.to_string(),
                about.time_unit.format(snapshot.time),
                size(snapshot.heap),
            ];
            row.extend(
                [snapshot.overhead, snapshot.stacks]
                    .into_iter()
                    .filter(|_| about.traits().has_overhead)
                    .map(size),
            );
            if has_resident {
                row.push(if snapshot.resident > 0 {
                    Unit::Bytes.format(snapshot.resident)
                } else {
                    String::new()
                });
            }
            let marks = [
                (about.traits().omits_trees && snapshot.tree == TreeState::Whole, "tree"),
                (snapshot.tree == TreeState::Cut, "cut tree"),
                (peak == Some(index), "peak"),
                (snapshot.marked_peak && peak != Some(index), "marked by Massif"),
            ];
            let marks: Vec<&str> =
                marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
            row.extend([bar(snapshot.heap, most), marks.join(", ")]);
            table.cells.extend(row);
        }
        if profile.metrics().len() > 1 {
            table
                .notes
                .push(format!("metrics: {}", listed(profile.metrics().iter().map(Metric::name))));
        }
        if !is_heap {
            table.notes.push(format!("sum: {}", about.metric.describe(about.metric.total)));
        }
        table
    }

    /// The first `most` functions by own weight.
    pub fn top(stacks: &Stacks, most: usize) -> Self {
        Self::top_by(stacks, RankBy::Own, most)
    }

    /// The first `most` functions or holders, in that order.
    pub fn top_by(stacks: &Stacks, order: RankBy, most: usize) -> Self {
        if order == RankBy::Holder {
            return holder_tables::largest(stacks, most);
        }
        let (mut ranking, unit) = (stacks.functions_by_own(), stacks.unit());
        if order == RankBy::Total {
            ranking.sort_by_key(|(_, weights)| std::cmp::Reverse(weights.total));
        }
        let shown = &ranking[..most.min(ranking.len())];
        let share = |weight: u64| format!("{:.2}%", percent(weight, stacks.total));
        let rows = shown.iter().map(|&(id, weights)| {
            let name = stacks.tree.names.get(id).distinct();
            vec![
                unit.format(weights.own),
                share(weights.own),
                unit.format(weights.total),
                share(weights.total),
                name,
            ]
        });
        let rest: u64 = ranking[shown.len()..].iter().map(|(_, weights)| weights.own).sum();
        let more = (shown.len() < ranking.len()).then(|| {
            format!(
                "{} more functions, which own {}",
                ranking.len() - shown.len(),
                unit.format(rest)
            )
        });
        let functions = shown.iter().map(|&(id, weights)| stacks.function(id, weights)).collect();
        let number = Cell::Number;
        Self {
            heading: stacks.title(),
            columns: columns(&[
                ("own", number),
                ("own %", number),
                ("total", number),
                ("total %", number),
                ("function", Cell::Name),
            ]),
            cells: rows.flatten().collect(),
            notes: more.into_iter().chain(stacks.filter_note()).collect(),
            sequel: None,
            gate: None,
            json: Json::Top { total: stacks.total, unit: unit.to_string(), rows: functions },
        }
    }

    /// The `most` largest changes in a function's own weight, and then in a holder's.
    pub fn changes(diff: &Diff, most: usize) -> Self {
        Self::changes_with_holders(diff, diff, most)
    }

    /// The same, with the holders from another diff of the same trees, such as one of those that
    /// [`Tree::symbolize_all`](crate::Tree::symbolize_all) gives.
    pub fn changes_with_holders(diff: &Diff, holders: &Diff, most: usize) -> Self {
        let (changes, unit, names) =
            (diff.changes(most), diff.after.unit(), &diff.after.tree.names);
        let shown = &changes[..most.min(changes.len())];
        let rows = shown.iter().map(|&(id, [before, after])| {
            vec![
                unit.format_change(before, after),
                unit.format(before),
                unit.format(after),
                names.get(id).distinct(),
            ]
        });
        let json_rows = shown.iter().map(|&(id, own)| {
            let name = names.get(id);
            ChangeRow {
                name: name.text.clone(),
                file: Some(name.file.to_string()).filter(|file| !file.is_empty()),
                own: own.into(),
            }
        });
        let (mut sequel, holder_rows) = holder_tables::changed(holders, most);
        if let Some(sequel) = sequel.as_mut().filter(|_| holders.summary() != diff.summary()) {
            sequel.heading = format!(
                "By holder, where the filters match names from the binaries: {}",
                holders.summary()
            );
        }
        let more = match changes.len() - shown.len() {
            0 if changes.is_empty() => Some("No function's own share changed".to_owned()),
            0 => None,
            count => Some(format!("{count} more changed by less")),
        };
        let number = Cell::Number;
        Self {
            heading: diff.title(),
            columns: columns(&[
                ("change", number),
                ("before", number),
                ("after", number),
                ("function", Cell::Name),
            ]),
            cells: rows.flatten().collect(),
            notes: more.into_iter().chain(diff.threshold_note()).collect(),
            sequel: sequel.map(Box::new),
            gate: None,
            json: Json::Changes {
                total: [diff.before.total, diff.after.total].into(),
                unit: unit.to_string(),
                below_threshold: diff.below_threshold.into(),
                rows: json_rows.collect(),
                holders: holder_rows,
            },
        }
    }
}
