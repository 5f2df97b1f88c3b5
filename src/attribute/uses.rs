//! How the functions near the allocating end of the peak's stacks are used.
//!
//! ```text
//! main; load_routes; arena_push; arena_grow
//! main; log_access;  arena_push; arena_grow
//! ```
//!
//! Here `arena_grow` has one caller, and calls the allocator itself. `arena_push` has two.

use foldhash::{HashMap, HashSet};

use super::{
    allocating::{Allocating, is_growth_step},
    evidence::{Evidence, Reference},
    names::{Names, is_class},
    paths::{Project, folders},
    verdict::Owner,
};
use crate::{profile::FrameKind, text::base_name};

/// The search goes on past so many functions whose names are not general: a helper, its arena's front,
/// and that one's caller.
const MOST_UNSIGNED: u8 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Use {
    pub names: Names,
    /// How many functions call it. All that are below the threshold count as one.
    pub callers: usize,
    /// At how many lines they call it.
    pub calls: usize,
    /// Whether any of them is in another file.
    pub is_called_from_afar: bool,
    /// Whether any of them is in its own crate, package or outermost namespace.
    pub is_called_in_package: bool,
    /// Whether any of them is not in a library.
    pub is_called_by_program: bool,
    /// Whether any of them is code that a tool wrote.
    pub is_called_by_generated: bool,
    /// At how many lines it allocates.
    pub lines: usize,
    /// Whether only wrappers lie between it and the allocator, and no container.
    pub is_direct: bool,
    /// Whether a function that is plainly named as an allocator calls it.
    pub serves_allocator: bool,
    /// Whether it is the only caller of an own function that is named as an arena's growth is.
    pub has_growth_step: bool,
    /// Whether one macro wrote it and a function that it calls.
    pub is_from_macro: bool,
}

impl Use {
    fn of_name(frame: &Evidence<'_>, project: &Project) -> Self {
        Self { names: Names::of(frame, project), ..Self::default() }
    }

    /// A library may be given a function of the program's to allocate with, and generated code
    /// comes with functions of its own to do so.
    pub fn is_hook(&self) -> bool {
        self.callers > 0
            && !self.is_called_by_program
            && (self.is_direct || self.is_called_by_generated)
    }
}

/// Without files, a class stands for one.
fn is_afar(callee: &Evidence<'_>, caller: &Evidence<'_>) -> bool {
    let class = callee.name.scope_and_name().0;
    let is_other_class = is_class(class) && class != caller.name.scope_and_name().0;
    caller.kind == FrameKind::Code
        && (callee.file != caller.file || (callee.file.is_empty() && is_other_class))
}

/// Only a macro writes two functions on one line, as khash does `kh_put` and `kh_resize`.
fn are_from_one_macro(callee: &Evidence<'_>, caller: &Evidence<'_>) -> bool {
    let prefixes = [callee, caller].map(|frame| {
        frame
            .name
            .last()
            .split_once('_')
            .filter(|_| frame.name.is_bare() && !frame.is_in_rust_file())
    });
    callee.line.is_some()
        && (callee.file, callee.line) == (caller.file, caller.line)
        && matches!(prefixes, [Some((ours, _)), Some((theirs, _))] if ours == theirs && !ours.is_empty())
}

/// Its Go package, crate or outermost namespace.
fn package<'a>(frame: &Evidence<'a>) -> Option<&'a str> {
    if frame.name.is_go { folders(frame.file).last() } else { frame.name.namespace() }
}

/// By [`key`].
#[derive(Clone, Debug, Default)]
pub(super) struct Uses(HashMap<String, Use>);

/// A bare name may be another function's in another file.
pub(super) fn key(frame: &Evidence<'_>) -> String {
    match frame.demangled.function() {
        function if frame.name.is_bare() => [function, "\n", base_name(frame.file)].concat(),
        function => function.to_owned(),
    }
}

/// How far the search has come in one stack.
#[derive(Clone, Copy)]
struct Search {
    /// The latest function that is not the runtime's.
    callee: Option<u32>,
    unsigned: u8,
    is_direct: bool,
}

/// The functions that the search has met, by number.
#[derive(Default)]
struct Met {
    numbers: HashMap<String, u32>,
    /// Each with the position of one of its frames.
    uses: Vec<(Use, usize)>,
    /// For each frame.
    number_of: Vec<Option<u32>>,
}

impl Met {
    fn number(&mut self, frames: &[Evidence<'_>], index: usize, project: &Project) -> u32 {
        *self.number_of[index].get_or_insert_with(|| {
            *self.numbers.entry(key(&frames[index])).or_insert_with(|| {
                self.uses.push((Use::of_name(&frames[index], project), index));
                self.uses.len() as u32 - 1
            })
        })
    }
}

impl Uses {
    pub fn find(reference: &Reference<'_>, owners: &[Owner], project: &Project) -> Self {
        let frames = &reference.frames;
        let mut met = Met { number_of: vec![None; frames.len()], ..Met::default() };
        let (mut calls, mut lines) = (HashSet::default(), HashSet::default());
        let mut calling_lines = HashSet::default();
        let start = Search { callee: None, unsigned: 0, is_direct: true };
        reference.walk(start, |mut search, index| {
            let (frame, number) = (&frames[index], met.number(frames, index, project));
            let names = met.uses[number as usize].0.names;
            if let Some(callee) = search.callee.filter(|&callee| callee != number) {
                met.uses[callee as usize].0.serves_allocator |=
                    names.allocating == Allocating::Generic;
            }
            if owners[index] == Owner::Runtime {
                search.is_direct &= names.allocating == Allocating::Generic;
                return Some(search);
            }
            if search.callee == Some(number) {
                return Some(search);
            }
            calls.extend(search.callee.map(|callee| (callee, number)));
            calling_lines.extend(search.callee.map(|callee| (callee, number, frame.line)));
            lines.insert((number, frame.line));
            met.uses[number as usize].0.is_direct |= search.is_direct;
            let unsigned = search.unsigned + u8::from(!names.are_general());
            let is_direct = search.is_direct && names.allocating >= Allocating::Strong;
            (unsigned < MOST_UNSIGNED && frame.kind == FrameKind::Code).then_some(Search {
                callee: Some(number),
                unsigned,
                is_direct,
            })
        });
        let Met { numbers, mut uses, .. } = met;
        lines.iter().for_each(|&(number, _)| uses[number as usize].0.lines += 1);
        calling_lines.iter().for_each(|&(callee, ..)| uses[callee as usize].0.calls += 1);
        // Two functions that call each other are one recursion, and neither serves the other.
        let one_way = calls.iter().filter(|&&(callee, caller)| !calls.contains(&(caller, callee)));
        one_way.for_each(|&(callee, _)| uses[callee as usize].0.callers += 1);
        for (callee, caller) in calls {
            let (inner, outer) = (uses[callee as usize].1, uses[caller as usize].1);
            let (is_own_callee, is_library_caller) =
                (owners[inner] == Owner::Program, owners[outer] == Owner::Library);
            let (inner, outer) = (&frames[inner], &frames[outer]);
            let used = &mut uses[callee as usize].0;
            used.is_called_from_afar |= is_afar(inner, outer);
            used.is_called_by_program |= !is_library_caller;
            used.is_called_by_generated |=
                project.is_generated(outer.file) || project.seems_generated(outer.file);
            used.is_called_in_package |=
                package(outer).is_none_or(|name| package(inner) == Some(name));
            // All the frames without a symbol in one module look like one function.
            let is_step = used.callers == 1 && !outer.symbol.is_empty() && is_growth_step(inner);
            let calling = &mut uses[caller as usize].0;
            calling.has_growth_step |= is_step && is_own_callee;
            calling.is_from_macro |= are_from_one_macro(inner, outer);
        }
        Self(numbers.into_iter().map(|(key, number)| (key, uses[number as usize].0)).collect())
    }

    /// A function that the peak does not have there has only its names.
    pub fn of(&self, frame: &Evidence<'_>, project: &Project) -> Use {
        self.0.get(&key(frame)).copied().unwrap_or_else(|| Use::of_name(frame, project))
    }

    /// Takes each function's use from whichever of two builds shows more of its callers.
    pub fn learn_from(&mut self, other: &Self) {
        let rank = |used: &Use| {
            (used.callers, used.serves_allocator, used.has_growth_step, used.is_direct, used.lines)
        };
        for (key, theirs) in &other.0 {
            let ours = self.0.entry(key.clone()).or_insert(*theirs);
            *ours = std::cmp::max_by_key(*ours, *theirs, rank);
        }
    }
}
