//! The tables of holders, and of how they changed.

use super::{
    json::{HolderChangeRow, Json},
    table::{Cell, Table, columns},
};
use crate::{Holder, HolderChange, Stacks, Unit, text::percent};

/// The last columns of both tables.
fn names(holder: &Holder) -> [String; 3] {
    [
        holder.name.clone(),
        holder.lines[0].place().unwrap_or_default(),
        holder.via.clone().unwrap_or_default(),
    ]
}

const NAME_COLUMNS: [(&str, Cell); 3] =
    [("holder", Cell::Name), ("at", Cell::Name), ("via", Cell::Name)];

pub(super) fn largest(stacks: &Stacks, most: usize) -> Table {
    let (all, unit) = (stacks.holders(), stacks.unit());
    let (holders, rest) = all.split_at(most.min(all.len()));
    let mut table = Table { heading: stacks.title(), ..Table::default() };
    table.columns = columns(&[("held", Cell::Number), ("held %", Cell::Number)]);
    table.columns.extend(columns(&NAME_COLUMNS));
    for holder in holders {
        table.cells.extend([
            unit.format(holder.size),
            format!("{:.2}%", percent(holder.size, stacks.total)),
        ]);
        table.cells.extend(names(holder));
    }
    if !rest.is_empty() {
        let size = unit.format(rest.iter().map(|holder| holder.size).sum());
        table.notes.push(format!("{} more, with {size}", rest.len()));
    }
    table.notes.extend(stacks.filter_note());
    table.json =
        Json::TopHolders { total: stacks.total, unit: unit.to_string(), rows: holders.to_vec() };
    table
}

/// The table, unless no holder changed, and its rows for the JSON of the diff.
pub(super) fn changed(
    changes: &[HolderChange],
    unit: Unit,
    most: usize,
) -> (Option<Table>, Vec<HolderChangeRow>) {
    let mut table = Table { heading: "By holder:".to_owned(), ..Table::default() };
    table.columns = columns(&["change", "before", "after"].map(|title| (title, Cell::Number)));
    table.columns.extend(columns(&NAME_COLUMNS));
    let mut rows = vec![];
    for &HolderChange { ref holder, before, after } in changes.iter().take(most) {
        table.cells.extend([
            unit.format_change(before, after),
            unit.format(before),
            unit.format(after),
        ]);
        table.cells.extend(names(holder));
        let Holder { name, file, line, via, .. } = holder.clone();
        rows.push(HolderChangeRow { name, file, line, via, size: [before, after].into() });
    }
    if changes.len() > most {
        table.notes.push(format!("{} more changed by less", changes.len() - most));
    }
    ((!changes.is_empty()).then_some(table), rows)
}
