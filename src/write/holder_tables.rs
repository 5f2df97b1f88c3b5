//! The tables of holders, and of how they changed.

use super::{
    guess,
    json::{GuessRow, HolderChangeRow, HolderRow, Json},
    table::{Cell, Table, columns},
};
use crate::{Diff, Holder, HolderChange, Stacks, text::percent};

/// The last columns of both tables.
fn names(holder: &Holder) -> [String; 3] {
    [
        holder.name.clone(),
        holder.place().unwrap_or_default(),
        holder.via.clone().unwrap_or_default(),
    ]
}

const NAME_COLUMNS: [(&str, Cell); 3] =
    [("holder", Cell::Name), ("at", Cell::Name), ("via", Cell::Name)];

pub(super) fn largest(stacks: &Stacks, most: usize) -> Table {
    let (holders, unit) = (stacks.largest_holders(most).collect::<Vec<_>>(), stacks.unit());
    let mut table = Table { heading: stacks.title(), ..Table::default() };
    table.columns = columns(&[("held", Cell::Number), ("held %", Cell::Number)]);
    table.columns.extend(columns(&NAME_COLUMNS));
    for holder in &holders {
        table.cells.extend([
            unit.format(holder.size),
            format!("{:.2}%", percent(holder.size, stacks.total)),
        ]);
        table.cells.extend(names(holder));
    }
    if let Some((count, size)) = stacks.smaller_holders(most) {
        table.notes.push(format!("{count} more, with {}", unit.format(size)));
    }
    table.notes.extend(holders.iter().filter_map(guess::note));
    table.notes.extend(stacks.filter_note());
    let rows = holders.into_iter().map(|holder| HolderRow::new(holder, stacks)).collect();
    table.json = Json::TopHolders { total: stacks.total, unit: unit.to_string(), rows };
    table
}

/// The table, unless no holder changed, and its rows for the JSON of the diff.
pub(super) fn changed(diff: &Diff, most: usize) -> (Option<Table>, Vec<HolderChangeRow>) {
    let (changes, unit) = (diff.changed_rows(), diff.after.unit());
    let mut table = Table { heading: "By holder:".to_owned(), ..Table::default() };
    table.columns = columns(&["change", "before", "after"].map(|title| (title, Cell::Number)));
    table.columns.extend(columns(&NAME_COLUMNS));
    let mut rows = vec![];
    for HolderChange { holder, before, after } in
        changes.iter().take(most).map(|row| diff.describe(row))
    {
        table.cells.extend([
            unit.format_change(before, after),
            unit.format(before),
            unit.format(after),
        ]);
        table.cells.extend(names(&holder));
        table.notes.extend(guess::note(&holder));
        let guess = GuessRow::of(&holder);
        let Holder { name, file, line, via, certain, .. } = holder;
        rows.push(HolderChangeRow {
            name,
            file,
            line,
            via,
            certain,
            guess,
            size: [before, after].into(),
        });
    }
    if changes.len() > most {
        table.notes.insert(0, format!("{} more changed by less", changes.len() - most));
    }
    ((!changes.is_empty()).then_some(table), rows)
}
