//! Finding the C and C++ libraries that are built into a program, where no full path shows them.

use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};

use super::{
    evidence::Evidence,
    known, libraries,
    paths::{has_folder, is_in_header, is_source_file, stem},
    program::Program,
    program_name::normal,
    verdict::Certainty,
};
use crate::text::base_name;

/// The frames in each outermost C++ namespace.
pub(super) type Namespaces<'a, 'b> = HashMap<&'a str, Vec<&'b Evidence<'a>>>;

#[derive(Clone, Debug, Default)]
pub(super) struct Bundled {
    /// The libraries' files, and how certain that is.
    pub files: HashMap<String, Certainty>,
    /// From the first to the last address of each known C library in the executable.
    pub spans: Vec<RangeInclusive<u64>>,
    /// Whether a known library's source lines are there, so that lines do not mark the program's code.
    pub has_system_lines: bool,
}

impl Bundled {
    pub fn find(
        program: &Program,
        frames: &[Evidence<'_>],
        namespaces: &Namespaces<'_, '_>,
    ) -> Self {
        let mut bundled = Self::default();
        bundled.add_known(program, frames);
        bundled.add_header_chains(program, frames);
        bundled.add_namespaces(namespaces);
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
            frame.is_inlined && is_in_header(frame.file) && !has_folder(frame.file)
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
    fn add_namespaces(&mut self, namespaces: &Namespaces<'_, '_>) {
        for (&name, members) in namespaces {
            let is_its_header = |frame: &&Evidence<'_>| {
                !is_source_file(frame.file)
                    && !has_folder(frame.file)
                    && normal(stem(frame.file)) == name
            };
            if members.iter().all(is_its_header) {
                self.add_file(members[0].file, Certainty::Guess);
            }
        }
    }
}

impl Program {
    /// A capital marks a class, which is left out.
    pub(super) fn cpp_namespaces<'a, 'b>(&self, frames: &'b [Evidence<'a>]) -> Namespaces<'a, 'b> {
        let mut members = HashMap::<_, Vec<_>>::default();
        for frame in frames.iter().filter(|frame| !self.is_in_crate(frame) && !frame.name.is_go) {
            if let Some(name) =
                self.namespace(frame).filter(|name| name.starts_with(char::is_lowercase))
            {
                members.entry(name).or_default().push(frame);
            }
        }
        members
    }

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
