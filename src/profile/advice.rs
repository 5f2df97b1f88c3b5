//! Explaining a choice of snapshot, or why there is none to be made.

use super::{Profile, Series, Tree, TreeState, selection};
use crate::Error;

const OWN_ALLOCATOR: &str = "if the program has its own allocator or is linked statically, rerun \
    Valgrind with --soname-synonyms=somalloc=NONE or --pages-as-heap=yes";

pub(super) fn nothing_to_draw(profile: &Profile) -> Error {
    if profile.about.series != Series::Moments {
        return empty_metric(profile);
    }
    let has_option = |option: &str| profile.about.options.contains(option);
    let any_tree = profile.snapshots.iter().any(|snapshot| snapshot.has_tree());
    let any_heap = profile.snapshots.iter().any(|snapshot| snapshot.heap > 0);
    let problem = if any_tree { "every heap tree is empty" } else { "no snapshot has a heap tree" };
    let cause = if has_option("--heap=no") {
        "the run had --heap=no; rerun Valgrind without it, and with --detailed-freq=1".to_owned()
    } else if any_heap && profile.about.damaged {
        "the trees may have been cut off or left out; get the whole massif.out file, or rerun \
         Valgrind with --detailed-freq=1"
            .to_owned()
    } else if any_heap {
        "Massif keeps a tree for only every tenth snapshot, and for the peak only once memory is \
         freed; rerun Valgrind with --detailed-freq=1"
            .to_owned()
    } else if has_option("--ignore-fn") {
        format!("--ignore-fn may have hidden every allocation; {OWN_ALLOCATOR}")
    } else {
        let more = if any_tree { "" } else { ", and with --detailed-freq=1" };
        format!("Massif saw no call to malloc; {OWN_ALLOCATOR}{more}")
    };
    Error::no_data(format!("{problem}: {cause}"))
}

fn empty_metric(profile: &Profile) -> Error {
    let filled = profile.metrics.iter().filter(|metric| metric.total > 0);
    let others: Vec<&str> = filled.map(|metric| metric.name()).collect();
    let name = profile.metric().name();
    Error::no_data(match others.as_slice() {
        [] => {
            format!("nothing was recorded: every number in this {} input is zero", profile.format())
        }
        _ => format!(
            "the metric `{name}` is empty; with --metric, choose one that is not: {}",
            others.join(", ")
        ),
    })
}

pub(super) fn no_such_tree(profile: &Profile, number: u64, exists: bool) -> Error {
    let numbers =
        || selection::drawable(&profile.snapshots).map(|index| profile.snapshots[index].number);
    let before = numbers().filter(|&other| other < number).max();
    let after = numbers().filter(|&other| other > number).min();
    let problem = match exists {
        true => format!("snapshot {number} has no tree"),
        false => format!("there is no snapshot {number}"),
    };
    match (before, after) {
        (Some(before), Some(after)) => {
            Error::no_data(format!("{problem}; the nearest with a tree are {before} and {after}"))
        }
        (Some(other), None) | (None, Some(other)) => {
            Error::no_data(format!("{problem}; the nearest with a tree is {other}"))
        }
        (None, None) => nothing_to_draw(profile),
    }
}

/// Says when the peak that was chosen is not Massif's, or is not the largest snapshot.
pub(super) fn explain_peak(profile: &Profile, tree: &mut Tree) {
    let peak = tree.snapshot;
    if profile.about.series != Series::Moments || peak.undated {
        return;
    }
    let size = |bytes: u64| profile.metric().unit.format(bytes);
    let chosen = format!("using the largest tree, snapshot {} ({})", peak.number, size(peak.heap));
    match profile.snapshots.iter().rfind(|snapshot| snapshot.marked_peak) {
        _ if peak.marked_peak => {}
        Some(marked) => {
            let (number, heap) = (marked.number, size(marked.heap));
            let flaw = match marked.tree {
                TreeState::Whole => format!("holds only {heap}"),
                TreeState::Cut => format!("({heap}) is cut short"),
                TreeState::Absent => format!("({heap}) has lost its tree"),
            };
            let message = format!("Massif's marked peak, snapshot {number}, {flaw}; {chosen}");
            tree.folded.warnings.note("peak", message);
        }
        None => tree.folded.warnings.note("peak", format!("no peak is marked; {chosen}")),
    }

    let largest = profile.snapshots.iter().rev().max_by_key(|snapshot| snapshot.heap);
    if let Some(larger) =
        largest.filter(|other| selection::exceeds_by_a_percent(other.heap, peak.heap))
    {
        let number = larger.number;
        let remedy = match larger.tree {
            TreeState::Cut => {
                format!("its tree is cut short: --snapshot {number} draws what is left")
            }
            _ if profile.about.damaged => "has no tree in this input".to_owned(),
            _ => "has no tree: rerun Valgrind with --detailed-freq=1".to_owned(),
        };
        let words = format!("{number} is larger ({}) but {remedy}", size(larger.heap));
        tree.folded.warnings.note("larger", format!("snapshot {words}"));
        tree.caveats.push(format!("Snapshot {words}"));
    }
}
