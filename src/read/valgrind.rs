//! What Valgrind's tools have in common.

use crate::{
    InputFormat,
    message::{Advice, Topic, advice},
    profile::{About, DepthLimit},
};

/// Xtrees and DHAT obey `--num-callers` without recording it. Its default of 12 counts `malloc`,
/// which they mostly leave out.
pub(super) const DEPTH_LIMIT: DepthLimit = DepthLimit::Unrecorded { default: 11, hidden: 0 };
/// Massif's xtree ignores `--num-callers`, and goes this much deeper than `--depth`.
const MASSIF_XTREE_EXTRA: usize = 49;

/// Massif has its own option for the depth.
pub(super) fn remedy(about: &About, topic: &Topic) -> Option<Advice> {
    match *topic {
        Topic::CutStacks { depth }
            if about.format == InputFormat::Xtree && depth > MASSIF_XTREE_EXTRA =>
        {
            Some("rerun Massif with --depth=200, or another tool with --num-callers=500".into())
        }
        Topic::CutStacks { depth } => Some(
            format!("rerun Valgrind with --num-callers={}", if depth < 99 { 100 } else { 500 })
                .into(),
        ),
        Topic::NoStack => Some("try Valgrind's --keep-debuginfo=yes".into()),
        Topic::NoSymbols { .. } | Topic::NoLines => super::remedy::of_build(about, topic),
        Topic::Launcher(_) => Some("rerun Valgrind with --trace-children=yes".into()),
        Topic::GuessedOwner => Some(advice::FULL_PATHS),
        _ => None,
    }
}
