//! What a function's name suggests of whether it allocates for others.
//!
//! A name is read as words. Some speak of allocating, some are plain, and any other is a *subject*:
//! the thing that the function is about. `xmalloc` has none, and `malloc_rays` has one.

use super::{
    evidence::Evidence,
    names::is_class,
    paths::stem,
    vocabulary::{PREFIX_LETTERS, Word, words},
};

/// How plainly a name speaks of allocating, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Allocating {
    #[default]
    None,
    /// `alloc_node` makes one kind of thing, and so is no wrapper, though it may look like one.
    Maker,
    /// `take_bytes`, `shelf_take`, `TilePool::get`
    Weak,
    /// `malloc_rays`, `Image::allocate`, `Pool::chunk`
    Strong,
    /// `xmalloc`, `jv_mem_alloc`, `Arena::push`
    Generic,
}

const MALLOC_WORDS: &[&str] =
    &["malloc", "calloc", "realloc", "memalign", "strdup", "strndup", "memdup"];
const ALLOC_WORDS: &[&str] = &["alloc", "allocate", "reallocate", "doallocate"];
const ARENA_WORDS: &[&str] = &["allocator", "arena", "bump", "mempool", "obstack", "slab"];
/// These name an arena in one program, and something else in another.
const POOL_WORDS: &[&str] = &["pool", "region", "scratch", "zone"];
const MEMORY_WORDS: &[&str] = &["bytes", "heap", "mem", "memory", "raw"];
const TAKING_WORDS: &[&str] = &["acquire", "borrow", "carve", "grab", "obtain", "take"];
const GROWING_WORDS: &[&str] =
    &["expand", "extend", "grow", "more", "refill", "rehash", "replenish"];
#[rustfmt::skip]
const PLAIN_WORDS: &[&str] = &[
    "aligned", "checked", "die", "impl", "internal", "must", "safe", "slice", "slow", "try", "usable", "zero", "zeroed",
];

fn has_any(words: &[String], list: &[&str]) -> bool {
    words.iter().any(|word| list.contains(&word.as_str()))
}

/// `ztrymalloc`, `mallocz`, and short forms such as `palloc`.
fn is_malloc(word: &str) -> bool {
    let is_short_form = word.ends_with("alloc") && (6..=7).contains(&word.len());
    !matches!(word, "prealloc" | "dealloc")
        && (is_short_form
            || word == "mallocz"
            || MALLOC_WORDS.iter().any(|end| word.ends_with(end)))
}

fn is_subject(word: &str) -> bool {
    let lists = [
        ALLOC_WORDS,
        ARENA_WORDS,
        POOL_WORDS,
        MEMORY_WORDS,
        TAKING_WORDS,
        GROWING_WORDS,
        PLAIN_WORDS,
    ];
    word.len() > 2 && !is_malloc(word) && !lists.iter().any(|list| list.contains(&word))
}

/// The subjects, less any prefix.
fn subjects(words: &[String]) -> impl Iterator<Item = &str> {
    let has_prefix = words.len() > 1 && words[0].len() <= PREFIX_LETTERS;
    words[usize::from(has_prefix)..].iter().map(String::as_str).filter(|word| is_subject(word))
}

fn has_subject(words: &[String]) -> bool {
    subjects(words).next().is_some()
}

/// Whether the function is named as an arena's step for getting more memory is: `grow`, `new_block`.
pub(super) fn is_growth_step(frame: &Evidence<'_>) -> bool {
    let words = words(frame.name.scope_and_name().1);
    has_any(&words, GROWING_WORDS)
        || (has_any(&words, &["add", "new"]) && has_any(&words, &["block", "chunk", "page"]))
}

/// Whether the name is only `alloc`, after a word that is taken for a prefix because it is so short.
pub(super) fn may_have_short_subject(frame: &Evidence<'_>) -> bool {
    matches!(
        &words(frame.name.scope_and_name().1)[..],
        [first, last] if first.len() == PREFIX_LETTERS && is_subject(first) && ALLOC_WORDS.contains(&last.as_str())
    )
}

impl Allocating {
    pub fn of(frame: &Evidence<'_>) -> Self {
        let (scope, name) = frame.name.scope_and_name();
        if frame.symbol.is_empty() || frame.name.is_constructor() {
            return Self::None;
        }
        let (name, file) = (words(name), words(stem(frame.file)));
        if is_plain_taking(&name, &file) {
            return Self::Generic;
        }
        let if_plain = |words: Vec<String>| if has_subject(&words) { vec![] } else { words };
        let class = match scope {
            // An inlined method has lost its class, but `arena.rs` says as much.
            "" => if_plain(file),
            _ if is_class(scope) => words(scope),
            // A module or namespace says nothing against its functions.
            _ => if_plain(words(scope)),
        };
        // A function that was not inlined has all of its name, so its file says less.
        let most = if scope.is_empty() && !frame.is_inlined { Self::Strong } else { Self::Generic };
        let of_arena = Self::of_arena(&class, &name).min(most).max(Self::of_arena(&[], &name));
        of_arena.max(Self::of_allocator(&class, &name))
    }

    fn of_allocator(class: &[String], name: &[String]) -> Self {
        let last_subject = name.iter().rposition(|word| is_subject(word));
        let ends_plainly = |at: usize| last_subject.is_none_or(|subject| subject < at);
        if let Some(at) = name.iter().position(|word| is_malloc(word)) {
            // Nobody names a function for its purpose with `xmalloc`, as in `ruby_xmalloc`.
            let is_coined = !MALLOC_WORDS.contains(&name[at].as_str()) && ends_plainly(at);
            return if is_coined || !has_subject(name) { Self::Generic } else { Self::Strong };
        }
        match name.iter().position(|word| ALLOC_WORDS.contains(&word.as_str())) {
            Some(at) if has_subject(name) => {
                if ends_plainly(at) {
                    Self::Weak
                } else {
                    Self::Maker
                }
            }
            // A small program's `allocate_memory` is often the very function that is wanted.
            Some(at)
                if has_subject(class) || (name[at] != "alloc" && has_any(name, MEMORY_WORDS)) =>
            {
                Self::Strong
            }
            Some(_) => Self::Generic,
            None if name.last().is_some_and(|last| TAKING_WORDS.contains(&last.as_str())) => {
                Self::Weak
            }
            None if has_any(name, MEMORY_WORDS) && has_only_arena_work(name) => Self::Weak,
            None => Self::None,
        }
    }

    fn of_arena(class: &[String], name: &[String]) -> Self {
        let all = [class, name].concat();
        let is_pool = has_any(&all, POOL_WORDS);
        let is_arena = has_any(&all, ARENA_WORDS) || (is_pool && has_any(&all, MEMORY_WORDS));
        if !is_arena && !is_pool {
            return Self::None;
        }
        // What stands before the noun only says which arena it is, as in `node_arena_push`.
        let is_noun = |word: &String| {
            [ARENA_WORDS, POOL_WORDS].iter().any(|list| list.contains(&word.as_str()))
        };
        let (kind, work) = all.split_at(all.iter().position(is_noun).unwrap_or(0));
        let is_of_thing = subjects(&all[..=kind.len()]).any(|word| !is_arena_work(word));
        match (is_arena, is_of_thing, has_only_arena_work(work) && work.len() > 1) {
            (true, _, true) => Self::Generic,
            (false, false, true) if has_any(work, ALLOC_WORDS) => Self::Generic,
            (false, false, true) => Self::Strong,
            // A nameless function in an arena's file.
            (true, _, false) if name.is_empty() => Self::Generic,
            (false, true, false) => Self::None,
            _ => Self::Weak,
        }
    }
}

/// `acquire` in `memory.cpp`
fn is_plain_taking(name: &[String], file: &[String]) -> bool {
    has_any(name, TAKING_WORDS)
        && [MEMORY_WORDS, ALLOC_WORDS, ARENA_WORDS].iter().any(|list| has_any(file, list))
        && !has_subject(name)
        && !has_subject(file)
}

fn has_only_arena_work(words: &[String]) -> bool {
    subjects(words).all(is_arena_work)
}

/// `arena_new_block` says no more than `arena_grow`.
fn is_arena_work(word: &str) -> bool {
    Word::in_name(word)
        .iter()
        .all(|kind| !matches!(kind, Word::Subject | Word::Reading | Word::Vague))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        attribute::{Owner, Site},
        profile::FrameKind,
    };

    #[test]
    fn a_name_is_a_stronger_sign_the_less_it_says_of_a_subject() {
        for (expected, names) in [
            (
                Allocating::Generic,
                "luaM_malloc_ zrealloc_usable ztrycalloc l_alloc jv_mem_alloc rawCAlloc xstrdup \
                 ruby_xmalloc2 g_slice_alloc CRYPTO_zalloc palloc0 av_mallocz allocate do_allocate \
                 aligned_alloc arena_grow node_arena_push MemoryPool::add_page px_pool_alloc",
            ),
            (
                Allocating::Strong,
                "malloc_rays sqlite3Malloc Image::allocate allocate_memory Pool::chunk",
            ),
            (
                Allocating::Weak,
                "take_bytes get_memory shelf_take TilePool::get node_alloc arena_setup",
            ),
            (Allocating::Maker, "alloc_node allocateBtreePage"),
            (
                Allocating::None,
                "decode_chunk read_bytes World::chunk preallocate_buffers prealloc duplicate \
                 dealloc ThreadPool::submit Arena::Arena take_snapshot",
            ),
        ] {
            for name in names.split(' ') {
                let site = Site::named(FrameKind::Code, name, Owner::Unknown);
                assert_eq!(Allocating::of(&site.evidence()), expected, "{name}");
            }
        }
    }
}
