//! Finding the namespaces and C prefixes that are used as a library is, but may well be the program's.

use foldhash::{HashMap, HashSet};

use super::{
    bundled::Namespaces,
    evidence::{Evidence, Reference},
    known,
    paths::has_folder,
    program::Program,
};

#[derive(Clone, Debug, Default)]
pub(super) struct Utilities {
    groups: HashSet<String>,
    /// Those of them that have no lines, though the executable has some.
    lineless: HashSet<String>,
}

impl Utilities {
    pub fn find(
        program: &Program,
        reference: &Reference<'_>,
        namespaces: &Namespaces<'_, '_>,
    ) -> Self {
        let mut utilities = Self::default();
        utilities.add_template_namespaces(namespaces);
        utilities.add_called_namespaces(program, reference);
        utilities.add_prefixes(program, reference);
        utilities.find_lineless(program, &reference.frames);
        utilities
    }

    pub fn contain(&self, frame: &Evidence<'_>) -> bool {
        group(frame).is_some_and(|name| self.groups.contains(name))
    }

    pub fn lack_lines_of(&self, frame: &Evidence<'_>) -> bool {
        group(frame).is_some_and(|name| self.lineless.contains(name))
    }

    /// A namespace that has nothing but templates, and no lines, may be a header-only library.
    fn add_template_namespaces(&mut self, namespaces: &Namespaces<'_, '_>) {
        for (&name, members) in namespaces {
            if members.iter().all(|frame| frame.file.is_empty() && frame.is_template()) {
                self.groups.insert(name.to_owned());
            }
        }
    }

    /// A C++ library has a namespace of its own, which the program calls into from outside.
    /// `main` does so with the program's own namespace too.
    fn add_called_namespaces(&mut self, program: &Program, reference: &Reference<'_>) {
        let frames = &reference.frames;
        // A class looks like a namespace, unless another class is seen inside it.
        let is_nested = |frame: &&Evidence<'_>| {
            !["", frame.name.namespace().unwrap_or_default()]
                .contains(&frame.name.scope_and_name().0)
        };
        let nesting: HashSet<&str> =
            frames.iter().filter(is_nested).filter_map(|frame| program.namespace(frame)).collect();
        reference.walk(None, |callee: Option<&str>, index| {
            let frame = &frames[index];
            let namespace = program.namespace(frame);
            let is_runtime = namespace != frame.name.namespace();
            // An inlined function has lost its namespace.
            if is_runtime || !frame.name.has_parameters {
                return Some(callee);
            }
            if let Some(callee) = callee.filter(|&callee| Some(callee) != namespace) {
                self.groups.insert(callee.to_owned());
            }
            Some(namespace.filter(|name| nesting.contains(name)))
        });
    }

    /// People build all their own code with debug information, or none of it.
    fn find_lineless(&mut self, program: &Program, frames: &[Evidence<'_>]) {
        if program.has_lines {
            let placed = frames.iter().filter(|frame| !frame.file.is_empty());
            let with_lines: HashSet<&str> = placed.filter_map(group).collect();
            let lineless = self.groups.iter().filter(|name| !with_lines.contains(name.as_str()));
            self.lineless = lineless.cloned().collect();
        }
    }

    /// A C library's functions share a prefix, call each other, and are called from several places.
    fn add_prefixes(&mut self, program: &Program, reference: &Reference<'_>) {
        let frames = &reference.frames;
        let (mut inner, mut outer) =
            (HashSet::default(), HashMap::<&str, HashSet<&str>>::default());
        reference.walk(None, |callee: Option<usize>, index| {
            let frame = &frames[index];
            if has_folder(frame.file) || known::is_runtime_function(frame.name.last()) {
                return callee.is_none().then_some(None);
            }
            let Some(callee) = callee.map(|callee| &frames[callee]) else {
                return Some(Some(index));
            };
            let prefix = c_prefix(callee).filter(|prefix| !program.project.name.starts(prefix))?;
            if c_prefix(frame) != Some(prefix) {
                outer
                    .entry(prefix)
                    .or_default()
                    .extend(Some(frame.symbol).filter(|name| !name.is_empty()));
                return None;
            }
            inner.extend((frame.symbol != callee.symbol).then_some(prefix));
            Some(Some(index))
        });
        let shared =
            outer.iter().filter(|(prefix, callers)| callers.len() > 1 && inner.contains(*prefix));
        self.groups.extend(shared.map(|(prefix, _)| (*prefix).to_owned()));
    }
}

/// Its outermost namespace or C prefix.
fn group<'a>(frame: &Evidence<'a>) -> Option<&'a str> {
    frame.name.namespace().or(c_prefix(frame))
}

/// `twine` for `twine_write`.
pub(super) fn c_prefix<'a>(frame: &Evidence<'a>) -> Option<&'a str> {
    let is_c = frame.name.is_bare() && (frame.file.is_empty() || frame.file.ends_with(".c"));
    Some(frame.name.last().split_once('_')?.0).filter(|prefix| is_c && !prefix.is_empty())
}
