//! Finding the C and C++ libraries that are built into a program, where no full path shows them.

use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};

use super::{
    evidence::{Evidence, Reference},
    known, libraries,
    paths::{has_folder, is_source_file, stem},
    program::Program,
    program_name::normal,
    verdict::Certainty,
};
use crate::text::base_name;

#[derive(Clone, Debug, Default)]
pub(super) struct Bundled {
    /// The libraries' files, and how certain that is.
    pub files: HashMap<String, Certainty>,
    /// From the first to the last address of each known C library in the executable.
    pub spans: Vec<RangeInclusive<u64>>,
    /// The namespaces and C prefixes that are used as a library is, but may well be the program's.
    pub utilities: HashSet<String>,
    /// Those of them that have no lines, though the executable has some.
    pub lineless: HashSet<String>,
    /// Whether a known library's source lines are there, so that lines do not mark the program's code.
    pub has_system_lines: bool,
}

impl Bundled {
    pub fn find(program: &Program, reference: &Reference<'_>) -> Self {
        let mut bundled = Self::default();
        bundled.add_known(program, &reference.frames);
        bundled.add_header_chains(program, &reference.frames);

        bundled.add_namespaces(program, &reference.frames);
        bundled.add_prefixes(program, reference);
        bundled.add_called_namespaces(program, reference);
        bundled.find_lineless(program, &reference.frames);
        bundled
    }

    fn add_file(&mut self, file: &str, certainty: Certainty) {
        if !file.is_empty() {
            let known = self.files.entry(file.to_owned()).or_insert(certainty);
            *known = certainty.min(*known);
        }
    }

    fn add_known(&mut self, program: &Program, frames: &[Evidence<'_>]) {
        let mut spans = HashMap::<&str, (u64, u64)>::default();
        let has_qt = frames.iter().any(|frame| program.is_of_qt(frame));
        for frame in frames.iter().filter(|frame| !program.is_main_file(frame.file)) {
            let is_inside = program.is_in_executable(frame);
            if has_qt && libraries::may_be_qt_header(base_name(frame.file)) {
                self.add_file(frame.file, Certainty::Likely);
            }
            let library = program.c_library(frame);
            if let Some((prefix, certainty)) = library {
                self.add_file(frame.file, certainty);
                if let Some(address) =
                    frame.address.filter(|_| is_inside == Some(true) && !frame.is_inlined)
                {
                    let (first, last) = spans.entry(prefix).or_insert((address, address));
                    (*first, *last) = (address.min(*first), address.max(*last));
                }
            }
            self.has_system_lines |= (library.is_some() || program.is_of_qt(frame))
                && is_inside == Some(false)
                && is_source_file(frame.file);
        }
        self.spans = spans.into_values().map(|(first, last)| first..=last).collect();
    }

    /// An inlined function has no namespace, but a library of templates goes through many headers:
    ///
    /// ```text
    /// checkpoint (kalman.cpp); Matrix (Matrix.h); resize (DenseStorage.h); aligned_malloc (Memory.h)
    /// ```
    fn add_header_chains(&mut self, program: &Program, frames: &[Evidence<'_>]) {
        let sources = frames.iter().filter(|frame| is_source_file(frame.file));
        let own_stems: HashSet<&str> = sources.map(|frame| stem(frame.file)).collect();
        let is_of_library = |frame: &&Evidence<'_>| {
            frame.name.namespace().is_some_and(libraries::is_library_namespace)
        };
        let library_files: HashSet<&str> =
            frames.iter().filter(is_of_library).map(|frame| frame.file).collect();
        let is_header = |frame: &&Evidence<'_>| {
            frame.is_inlined
                && !frame.file.is_empty()
                && !has_folder(frame.file)
                && !is_source_file(frame.file)
        };
        for location in frames.split_inclusive(|frame| !frame.is_inlined) {
            let headers = location
                .iter()
                .take_while(is_header)
                .filter(|frame| !known::is_runtime_file(frame.file));
            // The program's own headers often end otherwise than the library's.
            let ending = |frame: &Evidence<'_>| frame.file.ends_with(".h");
            let first = headers.clone().next().map(ending);
            let chain: Vec<&Evidence<'_>> = headers
                .take_while(|frame| {
                    Some(ending(frame)) == first && !own_stems.contains(stem(frame.file))
                })
                .collect();
            let files: HashSet<&str> = chain.iter().map(|frame| frame.file).collect();
            let names_library = || {
                chain.iter().any(|frame| {
                    libraries::is_mentioned_in(frame.symbol) || library_files.contains(frame.file)
                })
            };
            let certainty = match files.len() {
                2.. if !program.is_rust && names_library() => Certainty::Likely,
                2 if chain.len() >= 4 => Certainty::Guess,
                3.. => Certainty::Guess,
                _ => continue,
            };
            files.iter().for_each(|file| self.add_file(file, certainty));
        }
    }

    /// A namespace that lies wholly in `stash.hpp`, and is called `stash`, is a single-header library.
    /// One that has nothing but templates, and no lines, may be.
    fn add_namespaces(&mut self, program: &Program, frames: &[Evidence<'_>]) {
        let mut members = HashMap::<&str, Vec<&Evidence<'_>>>::default();
        for frame in frames.iter().filter(|frame| !program.is_in_crate(frame) && !frame.name.is_go)
        {
            if let Some(name) =
                program.namespace(frame).filter(|name| name.starts_with(char::is_lowercase))
            {
                members.entry(name).or_default().push(frame);
            }
        }
        for (name, members) in members {
            let is_its_header = |frame: &&Evidence<'_>| {
                !is_source_file(frame.file)
                    && !has_folder(frame.file)
                    && normal(stem(frame.file)) == name
            };
            if members.iter().all(is_its_header) {
                self.add_file(members[0].file, Certainty::Guess);
            } else if members.iter().all(|frame| frame.file.is_empty() && frame.is_template()) {
                self.utilities.insert(name.to_owned());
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
                self.utilities.insert(callee.to_owned());
            }
            Some(namespace.filter(|name| nesting.contains(name)))
        });
    }

    /// People build all their own code with debug information, or none of it.
    fn find_lineless(&mut self, program: &Program, frames: &[Evidence<'_>]) {
        if program.has_lines {
            let placed = frames.iter().filter(|frame| !frame.file.is_empty());
            let with_lines: HashSet<&str> = placed.filter_map(group).collect();
            let lineless = self.utilities.iter().filter(|name| !with_lines.contains(name.as_str()));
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
        self.utilities.extend(shared.map(|(prefix, _)| (*prefix).to_owned()));
    }
}

/// Its outermost namespace or C prefix.
pub(super) fn group<'a>(frame: &Evidence<'a>) -> Option<&'a str> {
    frame.name.namespace().or(c_prefix(frame))
}

/// `twine` for `twine_write`.
pub(super) fn c_prefix<'a>(frame: &Evidence<'a>) -> Option<&'a str> {
    let is_c = frame.name.is_bare() && (frame.file.is_empty() || frame.file.ends_with(".c"));
    Some(frame.name.last().split_once('_')?.0).filter(|prefix| is_c && !prefix.is_empty())
}

impl Program {
    /// Qt's own source files are not in the executable, though its templates are.
    pub(super) fn is_of_qt(&self, frame: &Evidence<'_>) -> bool {
        let is_own_file = || {
            !frame.file.is_empty()
                && (!base_name(frame.file).starts_with('q')
                    || (is_source_file(frame.file) && self.is_in_executable(frame) == Some(true)))
        };
        frame.name.namespace().is_some_and(libraries::is_qt_class) && !is_own_file()
    }

    /// The prefix of the known C library that the function is named for. The name alone is a guess,
    /// since programs name their bindings so too.
    pub(super) fn c_library(&self, frame: &Evidence<'_>) -> Option<(&'static str, Certainty)> {
        let name = frame.name.last();
        if frame.name.namespace().is_some() || frame.name.is_go || self.project.name.starts(name) {
            return None;
        }
        let is_outside = frame.object.is_empty() && self.is_in_executable(frame) == Some(false);
        let prefix = libraries::c_prefix(name, is_outside)?;
        if self.project.name.is_tool_of(prefix) {
            return None;
        }
        let has_second_sign = is_outside || libraries::is_c_library_file(base_name(frame.file));
        Some((prefix, if has_second_sign { Certainty::Likely } else { Certainty::Guess }))
    }
}
