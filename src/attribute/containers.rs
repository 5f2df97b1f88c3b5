//! Finding the containers that a project writes for itself, such as `strbuf` or `SmallVec<T>`.
//!
//! ```text
//! main; read_mbox; strbuf_add; strbuf_grow; xrealloc
//! ```
//!
//! Like `std::string`, a `strbuf` holds whatever its caller puts in it. A `RouteTable` has a subject,
//! and is part of the program's logic.

use foldhash::{HashMap, HashSet};

use super::{
    evidence::{Evidence, Reference},
    paths::{is_source_file, stem},
    sign::words,
    uses::key,
    verdict::Owner,
};

/// These name a container wherever they stand.
const NOUNS: &[&str] = &["array", "buf", "deque", "list", "string", "vec", "vector"];
/// These may also be a game's map or a database's table.
const WEAK_NOUNS: &[&str] =
    &["buffer", "builder", "map", "matrix", "queue", "set", "table", "tree"];
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "aligned", "buf", "byte", "dense", "dyn", "dynamic", "flat", "growable", "hash", "int", "linked", "ptr", "ring", "slot", "small", "str", "string",
];
#[rustfmt::skip]
const OPERATIONS: &[&str] = &[
    "add", "append", "emplace", "ensure", "expand", "extend", "grow", "insert", "prepend", "push", "put", "rehash", "reserve", "resize",
];
/// The search ends after so many functions in a row that are in no container.
const MOST_OTHERS: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Container {
    /// It has only the name of one.
    Named,
    /// It has a second sign too, but its name leaves room for a subject, as `Table` does.
    Seeming,
    /// It has a second sign, and a name that can mean nothing else.
    Plain,
}

/// A container's name.
#[derive(Clone)]
struct Name {
    words: Vec<String>,
    /// Whether it is a template, or has a header to itself. Its use can give a second sign too:
    /// several functions call it, or a container's function does.
    has_second_sign: bool,
}

impl Name {
    fn judge(&self, is_used_as_one: bool) -> Container {
        if !self.has_second_sign && !is_used_as_one {
            Container::Named
        } else if is_plain(&self.words)
            && (self.words.len() > 1 || is_one_of(self.words.last(), NOUNS))
        {
            Container::Plain
        } else {
            Container::Seeming
        }
    }
}

/// By each function's [`key`].
#[derive(Clone, Debug, Default)]
pub(super) struct Containers(HashMap<String, Container>);

impl Containers {
    pub fn find(reference: &Reference<'_>, owners: &[Owner]) -> Self {
        let frames = &reference.frames;
        let mut names: Vec<Option<Option<Name>>> = vec![None; frames.len()];
        let mut calls = HashSet::default();
        reference.walk((None, 0), |(callee, others): (Option<usize>, u8), index| {
            if owners[index] == Owner::Runtime {
                return Some((callee, others));
            }
            let frame = &frames[index];
            let inner = callee.filter(|&callee| matches!(names[callee], Some(Some(_))));
            if names[index].is_none() {
                // An inlined method has lost its class, but is still in that one's file.
                let is_beside = |&inner: &usize| {
                    frames[inner].file == frame.file && is_inlined_operation(frame)
                };
                names[index] =
                    Some(named(frame).or_else(|| names[inner.filter(is_beside)?].clone()?));
            }
            calls.extend(inner.map(|inner| (inner, index)));
            let others = if matches!(names[index], Some(Some(_))) { 0 } else { others + 1 };
            (others < MOST_OTHERS).then_some((Some(index), others))
        });
        let name = |index: usize| names[index].as_ref()?.as_ref();
        let (mut callers, mut shown) = (HashMap::default(), HashSet::default());
        for (inner, caller) in calls {
            let function = frames[caller].demangled.function();
            let Some(Name { words: container, .. }) =
                name(inner).filter(|_| frames[inner].demangled.function() != function)
            else {
                continue;
            };
            if name(caller).is_some() || *callers.entry(container).or_insert(function) != function {
                shown.insert(container);
            }
        }
        let judged = (0..frames.len()).filter_map(|index| {
            let name = name(index)?;
            Some((key(&frames[index]), name.judge(shown.contains(&name.words))))
        });
        Self(judged.collect())
    }

    pub fn of(&self, frame: &Evidence<'_>) -> Option<Container> {
        self.0.get(&key(frame)).copied().or_else(|| Some(named(frame)?.judge(false)))
    }

    /// Takes what another build shows too, so that the two agree.
    pub fn learn_from(&mut self, other: &Self) {
        for (key, &theirs) in &other.0 {
            let ours = self.0.entry(key.clone()).or_insert(theirs);
            *ours = theirs.max(*ours);
        }
    }
}

fn is_one_of(word: Option<&String>, list: &[&str]) -> bool {
    word.is_some_and(|word| list.contains(&word.as_str()))
}

/// `push`, or `putsn`
pub(super) fn is_operation(word: &str) -> bool {
    OPERATIONS.iter().any(|start| word.starts_with(start))
}

fn is_inlined_operation(frame: &Evidence<'_>) -> bool {
    frame.is_inlined
        && frame.name.is_bare()
        && is_one_of(words(frame.name.scope_and_name().1).first(), OPERATIONS)
}

/// The container that the function's class, C prefix or header names.
fn named(frame: &Evidence<'_>) -> Option<Name> {
    let (scope, name) = frame.name.scope_and_name();
    if frame.symbol.is_empty() {
        return None;
    }
    if !scope.is_empty() {
        let (class, is_template) =
            (class_words(scope), frame.demangled.name.contains(&format!("{scope}<")));
        let is_operation = || is_one_of(words(name).first(), OPERATIONS);
        let is_container = match is_template {
            true => {
                is_one_of(class.last(), NOUNS)
                    || is_one_of(class.last(), &["map", "matrix", "set"])
                    || is_plain(&class)
            }
            false => is_plain(&class) && (class.len() > 1 || is_operation()),
        };
        return is_container.then_some(Name { words: class, has_second_sign: is_template });
    }
    if frame.is_inlined && !is_source_file(frame.file) {
        let header = class_words(stem(frame.file));
        if is_plain(&header) && (header.len() > 1 || is_one_of(header.last(), NOUNS)) {
            return Some(Name { words: header, has_second_sign: true });
        }
    }
    // In `queue_frame` the first word is a verb, so an operation has to follow it.
    let name = words(name);
    let operation = name.iter().position(|word| is_operation(word))?;
    let prefix = class_words(&name[..operation].join("_"));
    is_plain(&prefix).then_some(Name { words: prefix, has_second_sign: false })
}

/// The words of `Array2D`, `strbuf` or `svector`, with each noun by itself.
fn class_words(class: &str) -> Vec<String> {
    let mut words = words(class);
    words.pop_if(|last| last == "d" || last == "t");
    let nouns = NOUNS.iter().chain(WEAK_NOUNS).chain(&["pool"]);
    let split = words.last().and_then(|last| {
        nouns.into_iter().find_map(|noun| {
            let start = last.strip_suffix(noun)?;
            let is_prefix =
                QUALIFIERS.contains(&start) || (start.len() == 1 && NOUNS.contains(noun));
            is_prefix.then(|| [start.to_owned(), (*noun).to_owned()])
        })
    });
    if let Some(split) = split {
        words.pop();
        words.extend(split);
    }
    words
}

/// Whether a class or file is called `kbuf`, `AlignedVec` or `Int64Builder`.
pub(super) fn names_container(class: &str) -> bool {
    let class = class_words(class);
    is_plain(&class)
        && (is_one_of(class.last(), NOUNS) || is_one_of(class.last(), &["buffer", "builder"]))
}

/// Whether the words name a container and nothing that it might be about.
fn is_plain(class: &[String]) -> bool {
    let Some((noun, before)) = class.split_last() else { return false };
    let is_pool_of_buffers = noun == "pool" && is_one_of(before.last(), &["buf", "byte"]);
    (is_one_of(Some(noun), NOUNS) || is_one_of(Some(noun), WEAK_NOUNS) || is_pool_of_buffers)
        && before.iter().all(|word| word.len() == 1 || QUALIFIERS.contains(&word.as_str()))
}
