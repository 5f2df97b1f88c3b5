//! Saying why a snapshot stands for the peak, where that is not plain.

use super::tree::Tree;
use crate::{
    Snapshot, Unit, Warning,
    message::{Topic, advice},
    profile::{TreeState, exceeds_by_a_percent},
};

/// Says when the peak that was chosen is not the marked one, or not the largest snapshot.
pub(super) fn explain(tree: &mut Tree, snapshots: &[Snapshot]) {
    let (chosen, unit) = (tree.snapshot, tree.about.metric.unit);
    if !tree.about.traits().marks_peak || chosen.undated {
        return;
    }
    if !chosen.marked_peak {
        let marked = snapshots.iter().rfind(|snapshot| snapshot.marked_peak).copied();
        tree.warn(match (marked, tree.about.marked_peak) {
            (None, Some(number)) => Topic::PeakLeftOut { number, shown: chosen.number }.into(),
            _ => Warning::note("peak", other_peak(&chosen, marked, unit)),
        });
    }
    if let Some(&larger) = snapshots.iter().rev().max_by_key(|snapshot| snapshot.heap)
        && exceeds_by_a_percent(larger.heap, chosen.heap)
    {
        let (number, is_cut) = (larger.number, larger.tree == TreeState::Cut);
        let warning =
            tree.about.warning(Topic::LargerSnapshot { number, heap: larger.heap, is_cut }, None);
        tree.warn(if is_cut { warning.advise(advice::draw_cut_tree(number)) } else { warning });
    }
}

fn other_peak(chosen: &Snapshot, marked: Option<Snapshot>, unit: Unit) -> String {
    let choice = format!(
        "using the largest tree, snapshot {} ({})",
        chosen.number,
        unit.format(chosen.heap)
    );
    let Some(marked) = marked else { return format!("no peak is marked; {choice}") };
    let heap = unit.format(marked.heap);
    let flaw = match marked.tree {
        TreeState::Whole => format!("holds only {heap}"),
        TreeState::Cut => format!("({heap}) is cut short"),
        TreeState::Absent => format!("({heap}) has lost its tree"),
    };
    format!("Massif's marked peak, snapshot {}, {flaw}; {choice}", marked.number)
}
