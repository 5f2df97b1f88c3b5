//! What Valgrind's tools have in common.

use crate::profile::{About, Lack};

/// The default of `--num-callers`, which xtrees and DHAT obey without recording it.
pub(super) const DEFAULT_CALLERS: usize = 12;

/// Massif has its own option for the depth.
pub(super) fn remedy(_: &About, lack: Lack) -> Option<String> {
    match lack {
        Lack::OuterFrames { .. } => Some("rerun Valgrind with --num-callers=100".to_owned()),
        Lack::Stack => Some("try Valgrind's --keep-debuginfo=yes".to_owned()),
        Lack::Symbols => Some(
            "install its debug symbols, or build it with -g and do not strip it, and record again"
                .to_owned(),
        ),
        Lack::Lines => {
            Some("build with -g, or in Cargo's profile with debug = 1, and record again".to_owned())
        }
        Lack::Paths => {
            Some("rerun Valgrind with --fullpath-after=, or pass --own or --library".to_owned())
        }
        _ => None,
    }
}
