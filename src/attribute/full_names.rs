//! Giving a function the same name wherever it is.
//!
//! ```text
//! pack (main.rs:8)                       inlined, so it has lost its path
//! kmers::pack (main.rs:8)                called through a pointer
//! kmers::impl$3::pack::closure$0         a method's closure, which has lost its type
//! ```

use std::sync::Arc;

use foldhash::HashMap;

use super::{evidence::Evidence, site::Symbol};

/// By file, then by the function's own name. `None` where two functions have both.
#[derive(Clone, Debug, Default)]
pub(super) struct FullNames(HashMap<String, HashMap<String, Option<Known>>>);

#[derive(Clone, Debug)]
struct Known {
    symbol: Arc<Symbol>,
    /// For a method, the lines that it is known to have. Another class may have one of its name.
    lines: Option<(u32, u32)>,
}

fn lacks_path(frame: &Evidence<'_>) -> bool {
    (frame.is_inlined && frame.name.is_bare()) || frame.name.is_in_nameless_impl()
}

impl FullNames {
    pub fn find<'a>(own_frames: impl Iterator<Item = &'a Evidence<'a>> + Clone) -> Self {
        let mut names = Self::default();
        if !own_frames.clone().any(lacks_path) {
            return names;
        }
        for frame in
            own_frames.filter(|frame| frame.name.namespace().is_some() && !lacks_path(frame))
        {
            let (Some(line), (scope, name)) = (frame.line, frame.name.scope_and_name()) else {
                continue;
            };
            let is_method = !scope.starts_with(char::is_lowercase) || frame.name.has_parameters;
            let new = || {
                Some(Known {
                    symbol: frame.demangled.clone(),
                    lines: is_method.then_some((line, line)),
                })
            };
            let known = names
                .0
                .entry(frame.file.to_owned())
                .or_default()
                .entry(name.to_owned())
                .or_insert_with(new);
            known.take_if(|known| known.symbol.function() != frame.demangled.function());
            if let Some(Known { lines: Some((first, last)), .. }) = known {
                (*first, *last) = (line.min(*first), line.max(*last));
            }
        }
        names
    }

    /// The function's symbol with its whole path, if this frame has less.
    pub fn of(&self, frame: &Evidence<'_>) -> Option<Arc<Symbol>> {
        let in_file = self.0.get(frame.file).filter(|_| lacks_path(frame))?;
        let known = in_file.get(frame.name.function_name()?)?.as_ref()?;
        let is_within =
            |(first, last)| frame.line.is_some_and(|line| (first..=last).contains(&line));
        (!frame.is_inlined || known.lines.is_none_or(is_within)).then(|| known.symbol.clone())
    }
}
