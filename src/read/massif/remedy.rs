//! How to get from Massif what a profile lacks.

use crate::{
    InputFormat,
    profile::{About, Lack},
    read::valgrind,
};

const MOST_DEPTH: usize = 200;
const OWN_ALLOCATOR: &str = "if the program has its own allocator, rerun Valgrind with \
    --soname-synonyms=somalloc=NONE; if it is linked statically, only --pages-as-heap=yes sees its memory";

pub(super) fn of_massif(about: &About, lack: Lack) -> Option<String> {
    Some(match lack {
        Lack::OuterFrames { depth: ..MOST_DEPTH } => {
            format!("rerun Valgrind with --depth={MOST_DEPTH}")
        }
        Lack::OuterFrames { .. } => "Massif's --depth goes no higher".to_owned(),
        Lack::SmallCallers { threshold } => {
            let lower = [0.1, 0.01].into_iter().find(|&lower| lower < threshold).unwrap_or(0.0);
            match about.format {
                InputFormat::MsPrint => {
                    format!("pass --threshold={lower} to Valgrind and ms_print")
                }
                _ => format!("rerun Valgrind with --threshold={lower}"),
            }
        }
        Lack::Stack if about.format == InputFormat::MsPrint => {
            "lines may have been deleted from the report; read the massif.out file itself"
                .to_owned()
        }
        Lack::Stack => "try Valgrind's --threshold=0 and --keep-debuginfo=yes".to_owned(),
        Lack::Symbols | Lack::Lines | Lack::Paths => return valgrind::remedy(about, lack),
        Lack::LargestTree if about.damaged => return None,
        Lack::LargestTree => "rerun Valgrind with --detailed-freq=1".to_owned(),
        // A run's own first snapshot is at time 0.
        Lack::Trees { any_heap: true, any_tree: false, is_one_moment: true } if !about.damaged => {
            "vgdb's `snapshot` writes only sizes; use `vgdb detailed_snapshot FILE`".to_owned()
        }
        Lack::Trees { any_heap, any_tree, .. } => for_trees(about, any_heap, any_tree),
    })
}

/// In the flags of `heapflame record`, and never one that the run had.
pub(super) fn of_record(about: &About, lack: Lack) -> Option<String> {
    let recorded = about.recorded.as_ref()?;
    let had = |option: &str| recorded.options.split(' ').any(|word| word.starts_with(option));
    let with =
        |option: &str| (!had(option)).then(|| format!("record again with --valgrind-arg={option}"));
    let without = |option: &str| had(option).then(|| format!("record again without {option}"));
    match lack {
        Lack::OuterFrames { depth: ..MOST_DEPTH } => without("--depth"),
        Lack::OuterFrames { .. } | Lack::Symbols | Lack::Lines => of_massif(about, lack),
        Lack::SmallCallers { threshold } if threshold > 0.1 => without("--threshold"),
        Lack::SmallCallers { threshold } if threshold > 0.01 => with("--threshold=0.01"),
        Lack::SmallCallers { threshold } if threshold > 0.0 => Some("record again with --valgrind-arg=--threshold=0".to_owned()),
        Lack::SmallCallers { .. } => None,
        Lack::Stack => with("--keep-debuginfo=yes"),
        Lack::Paths => Some("pass --own or --library".to_owned()),
        Lack::LargestTree | Lack::Trees { any_heap: true, .. } => without("--detailed-freq"),
        Lack::Trees { .. } => without("--heap=no").or_else(|| without("--ignore-fn")).or_else(|| {
            let advice = match recorded.is_static {
                true => "the program is linked statically, so Massif cannot see its calls to malloc; link it dynamically, or record with --mmap",
                false => "Massif saw no call to malloc; if the program gets its memory in another way, record with --mmap",
            };
            (!had("--pages-as-heap=yes")).then(|| advice.to_owned())
        }),
    }
}

/// For the Massif file that `heaptrack_print -M` writes.
pub(super) fn of_heaptrack(about: &About, lack: Lack) -> Option<String> {
    Some(match lack {
        Lack::SmallCallers { .. } | Lack::LargestTree | Lack::Stack | Lack::Trees { .. } => {
"heaptrack_print leaves frames out of the Massif files that it writes; pass heaptrack's own recording instead".to_owned()
}
Lack::Symbols | Lack::Lines => return valgrind::remedy(about, lack),
        Lack::OuterFrames { .. } | Lack::Paths => return None,
    })
}

fn for_trees(about: &About, any_heap: bool, any_tree: bool) -> String {
    let has_option = |option: &str| about.options.contains(option);
    if has_option("--heap=no") {
        "the run had --heap=no; rerun Valgrind without it, and with --detailed-freq=1".to_owned()
    } else if any_heap && about.damaged {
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
