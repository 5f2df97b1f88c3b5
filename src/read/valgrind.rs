//! What Valgrind's tools have in common.

use crate::profile::{About, Lack};

/// The default of `--num-callers`, which xtrees and DHAT obey without recording it.
pub(super) const DEFAULT_CALLERS: usize = 12;

/// For the formats that obey `--num-callers`.
pub(super) fn remedy(_: &About, lack: Lack) -> Option<String> {
    match lack {
        Lack::OuterFrames { .. } => Some("rerun Valgrind with --num-callers=100".to_owned()),
        Lack::Stack => Some("try Valgrind's --keep-debuginfo=yes".to_owned()),
        _ => None,
    }
}
