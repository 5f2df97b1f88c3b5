//! `drop_frames` and `keep_frames`, with which a file names its allocator's frames.

use regex::Regex;

use crate::{message::Warnings, profile::SourceFrame, symbol::demangle, text::excerpt};

pub(super) struct Dropping {
    drop: Regex,
    keep: Regex,
}

impl Dropping {
    /// `None` if nothing is to be dropped.
    pub fn new(drop: &str, keep: &str, warnings: &mut Warnings) -> Option<Self> {
        let mut whole = |pattern: &str| {
            let compiled = Regex::new(&format!("^({pattern})$")).ok();
            if compiled.is_none() {
                let text = format!(
                    "the file's pattern `{}` for its allocator's frames is not valid, so those stay",
                    excerpt(pattern, 40)
                );
                warnings.push(crate::Warning::caution("drop_frames", text));
            }
            compiled
        };
        (!drop.is_empty()).then(|| Some(Self { drop: whole(drop)?, keep: whole(keep)? }))?
    }

    pub fn drops(&self, frame: &SourceFrame) -> bool {
        let name = demangle(frame.symbol.trim_start_matches('.'));
        let name = without_arguments(&name);
        self.drop.is_match(name) && !self.keep.is_match(name) && !name.is_empty()
    }
}

/// pprof matches a name up to its first bracket that is not part of it.
fn without_arguments(name: &str) -> &str {
    let starts_arguments = |&at: &usize| {
        !(name[at..].starts_with("(anonymous namespace)")
            || (name[..at].ends_with("operator") && name[at..].starts_with("()")))
    };
    name.match_indices('(').map(|(at, _)| at).find(starts_arguments).map_or(name, |at| &name[..at])
}
