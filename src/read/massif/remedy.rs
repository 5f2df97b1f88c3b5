//! How to get from Massif what a profile lacks.

use crate::{
    InputFormat, Warning,
    message::{Advice, Topic, advice},
    profile::About,
    read::valgrind,
};

const MOST_DEPTH: usize = 200;
const STATIC_PROGRAM: &str = "the program is linked statically, so Massif cannot see its calls to malloc; link it dynamically, or";
const NO_MALLOC: &str =
    "Massif saw no call to malloc; if the program gets its memory in another way,";
const OWN_ALLOCATOR: &str = "if the program has its own allocator, rerun Valgrind with \
    --soname-synonyms=somalloc=NONE; if it is linked statically, only --pages-as-heap=yes sees its memory";

pub(super) fn of_massif(about: &About, topic: &Topic) -> Option<Advice> {
    let remedy = match *topic {
        Topic::CutStacks { depth: ..MOST_DEPTH } => {
            format!("rerun Valgrind with --depth={MOST_DEPTH}")
        }
        Topic::CutStacks { .. } => "Massif's --depth goes no higher".to_owned(),
        Topic::BelowThreshold { threshold } => {
            let lower = [0.1, 0.01].into_iter().find(|&lower| lower < threshold).unwrap_or(0.0);
            match about.format {
                InputFormat::MsPrint => {
                    format!("pass --threshold={lower} to Valgrind and ms_print")
                }
                _ => format!("rerun Valgrind with --threshold={lower}"),
            }
        }
        Topic::NoStack if about.format == InputFormat::MsPrint => {
            "lines may have been deleted from the report; read the massif.out file itself"
                .to_owned()
        }
        Topic::NoStack => "try Valgrind's --threshold=0 and --keep-debuginfo=yes".to_owned(),
        Topic::NoSymbols { .. } | Topic::NoLines | Topic::GuessedOwner | Topic::Launcher(_) => {
            return valgrind::remedy(about, topic);
        }
        Topic::LargerSnapshot { .. } if about.is_damaged() => return None,
        Topic::LargerSnapshot { .. } => "rerun Valgrind with --detailed-freq=1".to_owned(),
        // A run's own first snapshot is at time 0.
        Topic::NoTrees { any_heap: true, any_tree: false, is_one_moment: true }
            if !about.is_damaged() =>
        {
            "vgdb's `snapshot` writes only sizes; use `vgdb detailed_snapshot FILE`".to_owned()
        }
        Topic::NoTrees { any_heap, any_tree, .. } => for_trees(about, any_heap, any_tree),
        _ => return None,
    };
    Some(remedy.into())
}

/// Never an option that the run had.
pub(super) fn of_record(about: &About, topic: &Topic) -> Option<Advice> {
    let recorded = about.recorded.as_ref()?;
    let had = |option: &str| recorded.options.split(' ').any(|word| word.starts_with(option));
    let with = |option: &str| (!had(option)).then(|| advice::record_with(option));
    let without =
        |option: &str| had(option).then(|| format!("record again without {option}").into());
    match *topic {
        Topic::CutStacks { depth: ..MOST_DEPTH } => without("--depth"),
        Topic::BelowThreshold { threshold } if threshold > 0.1 => without("--threshold"),
        Topic::BelowThreshold { threshold } if threshold > 0.01 => with("--threshold=0.01"),
        Topic::BelowThreshold { threshold } => {
            (threshold > 0.0).then(|| advice::record_with("--threshold=0"))
        }
        Topic::NoStack => with("--keep-debuginfo=yes"),
        Topic::GuessedOwner => Some(advice::NAME_OWNERS),
        Topic::Launcher(_) => Some(advice::RECORD_CHILDREN),
        Topic::LargerSnapshot { .. } | Topic::NoTrees { any_heap: true, .. } => {
            without("--detailed-freq")
        }

        Topic::NoTrees { .. } => {
            without("--heap=no").or_else(|| without("--ignore-fn")).or_else(|| {
                let is_checkpoint =
                    |caveat: &Warning| matches!(caveat.topic, Topic::Checkpoint { .. });
                if !recorded.is_static && about.caveats.iter().any(is_checkpoint) {
                    return Some(
                        "this checkpoint may be from before the program's first allocation".into(),
                    );
                }
                let cause = if recorded.is_static { STATIC_PROGRAM } else { NO_MALLOC };
                (!had("--pages-as-heap=yes")).then(|| advice::record_pages(cause))
            })
        }
        _ => of_massif(about, topic),
    }
}

/// For the Massif file that `heaptrack_print -M` writes.
pub(super) fn of_heaptrack(about: &About, topic: &Topic) -> Option<Advice> {
    Some(match *topic {
        Topic::BelowThreshold { .. } | Topic::LargerSnapshot { .. } | Topic::NoStack | Topic::NoTrees { .. } => {
"heaptrack_print leaves frames out of the Massif files that it writes; pass heaptrack's own recording instead".into()
}
Topic::NoSymbols { .. } | Topic::NoLines => return valgrind::remedy(about, topic),
        _ => return None,
    })
}

fn for_trees(about: &About, any_heap: bool, any_tree: bool) -> String {
    let has_option = |option: &str| about.options.contains(option);
    if has_option("--heap=no") {
        "the run had --heap=no; rerun Valgrind without it, and with --detailed-freq=1".to_owned()
    } else if any_heap && about.is_damaged() {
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
    }
}
