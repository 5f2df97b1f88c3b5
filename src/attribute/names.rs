//! What the names around a function say of whether it is general-purpose code.
//!
//! A function's *home* is its class or, if it has none, its file or module. Like `std::string`, a
//! `StrBuf` holds whatever its caller puts in it. A `RouteTable` has a subject, and is part of the
//! program's logic.

use super::{
    allocating::Allocating,
    evidence::Evidence,
    paths::{Project, is_in_header, stem},
    vocabulary::{Word, words},
};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Names {
    pub home: Topic,
    pub deed: Deed,
    pub allocating: Allocating,
    /// What its own name is about. `strbuf_add` and `allocate_memory` are general, and `take_bytes` is vague.
    pub own: Topic,
    /// Whether another of its names, such as its folder's, is that of a place for anyone's code.
    pub is_in_shared_place: bool,
}

impl Names {
    pub fn of(frame: &Evidence<'_>, project: &Project) -> Self {
        let (scope, home) = (frame.name.scope_and_name().0, home_of(frame));
        // A program that is called `memory` is about memory, and so is its main file.
        let is_programs = |name: &str| project.name.is(name) || name == stem(&project.main_file);
        let mut home_kinds = Word::in_name(home);
        if is_class(scope) {
            // A file of helpers is for anyone, but a `NodeHelper` is about nodes.
            home_kinds.retain(|&kind| kind != Word::Utility);
        } else if is_programs(home) {
            home_kinds.clear();
        }
        let folder = project.inner_folders(frame.file).filter(|folder| *folder != "src").last();
        let places = [Some(stem(frame.file)), folder, Some(scope), frame.name.namespace()];
        let mut places = places.into_iter().flatten().filter(|place| *place != home);
        let allocating = Allocating::of(frame);
        Self {
            home: Topic::of(&home_kinds),
            deed: Deed::of(frame),
            allocating,
            own: own_topic(frame, allocating),
            is_in_shared_place: places.any(|place| is_shared(place) && !is_programs(place)),
        }
    }

    /// Whether its home's name or its own is a general one.
    pub fn are_general(&self) -> bool {
        self.home.max(self.own) >= Topic::Vague
    }
}

pub(super) fn is_class(scope: &str) -> bool {
    scope.starts_with(char::is_uppercase)
}

fn home_of<'a>(frame: &Evidence<'a>) -> &'a str {
    match (frame.name.scope_and_name().0, stem(frame.file)) {
        (scope, "" | "lib" | "mod") => scope,
        (scope, _) if is_class(scope) => scope,
        (_, file) => file,
    }
}

fn is_shared(place: &str) -> bool {
    let kinds = Word::in_name(place);
    Topic::of(&kinds) == Topic::General || kinds.last() == Some(&Word::Utility)
}

fn own_topic(frame: &Evidence<'_>, allocating: Allocating) -> Topic {
    let (scope, name) = frame.name.scope_and_name();
    let kinds = Word::in_name(name);
    // `strbuf_add` belongs to a container, while in `fill_buffer` that is only what is worked on.
    let is_of_container = matches!(kinds[..], [Word::Store, Word::Plain, ..])
        || (Topic::of(&kinds) == Topic::General && kinds.last() < Some(&Word::Vague));
    match allocating {
        Allocating::Strong | Allocating::Generic => Topic::General,
        _ if is_of_container && !is_class(scope) => Topic::General,
        Allocating::Weak => Topic::Vague,
        Allocating::Maker | Allocating::None => Topic::Subject,
    }
}

/// What a whole name is about, from the most special to the most general.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    /// `Journal`
    #[default]
    Subject,
    /// `AudioBuffer`
    StoreOfSubject,
    /// `Grid`
    Vague,
    /// `StringBuilder`, `HashMap`, `util`
    General,
}

impl Topic {
    fn of(kinds: &[Word]) -> Self {
        let has = |kind| kinds.contains(&kind);
        // In English the last noun says what a thing is, and those before it say which kind.
        match kinds {
            [.., Word::Store] if has(Word::Subject) => Self::StoreOfSubject,
            _ if has(Word::Subject) => Self::Subject,
            [.., Word::Qualifier | Word::Vague, Word::Vague] => Self::General,
            [.., Word::Vague] => Self::Vague,
            _ if has(Word::Store) || has(Word::Utility) => Self::General,
            _ => Self::Subject,
        }
    }
}

/// What a function's own name says beyond the name of its home.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Deed {
    /// `load_rules`
    #[default]
    Subject,
    /// `lease` or `lease_copy`, where the one unknown word stands as a verb does.
    Verb,
    /// `push_back`
    Plain,
    /// `decode_frame`, or a constructor. It hands on what it makes.
    Makes,
    /// `clone`, `Marshal`, `to_bytes`
    Copies,
}

impl Deed {
    pub fn of(frame: &Evidence<'_>) -> Self {
        let (name, home) = (words(frame.name.scope_and_name().1), words(home_of(frame)));
        // An inlined constructor has only its class's name, which its file often has too.
        if frame.name.is_constructor() || (frame.is_inlined && !name.is_empty() && name == home) {
            // The compiler writes a class's copy constructor where the class is declared.
            let is_default_copy = is_copy_constructor(frame) && is_in_header(frame.file);
            return if is_default_copy { Self::Copies } else { Self::Makes };
        }
        // To encode is the very job of an `Encoder`.
        let is_added = |word: &&String| {
            !home.iter().any(|own| own == *word || own.strip_suffix('r') == Some(word))
        };
        let added: Vec<String> = name.iter().filter(is_added).cloned().collect();
        let kinds = Word::all_of(&added);
        // To copy a file is work, and makes no value.
        let copies = kinds.contains(&Word::Copying) && !name.iter().any(|word| word == "file");
        let converts = name.first().is_some_and(|first| first == "to");
        match kinds.iter().rposition(|&kind| kind == Word::Subject) {
            _ if kinds.is_empty() => Self::Subject,
            None if copies || converts => Self::Copies,
            _ if kinds.contains(&Word::Reading) => Self::Makes,
            None => Self::Plain,
            Some(0) => Self::Verb,
            Some(_) => Self::Subject,
        }
    }
}

/// `Image::Image(Image const&)`
fn is_copy_constructor(frame: &Evidence<'_>) -> bool {
    let Some(before) = frame.demangled.name.strip_suffix(" const&)") else { return false };
    let (_, parameter) = before.rsplit_once('(').unwrap_or_default();
    let class = parameter.split('<').next().and_then(|path| path.rsplit("::").next());
    class == Some(frame.name.last())
}
