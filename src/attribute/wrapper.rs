//! Recognising the functions that allocate on their callers' behalf, by name and by shape.

use foldhash::{HashMap, HashSet};

use super::{
    evidence::Reference,
    verdict::{Owner, Wrapping},
};

/// A word that ends in one of these makes a wrapper: `ztrymalloc`.
#[rustfmt::skip]
const ALLOCATOR_WORDS: &[&str] = &[
    "malloc", "calloc", "realloc", "memalign", "strdup", "strndup", "memdup",
];
/// Beside `alloc`, these say nothing of what is allocated.
#[rustfmt::skip]
const PLAIN_WORDS: &[&str] = &[
    "aligned", "bytes", "c", "checked", "do", "heap", "impl", "internal", "mem", "memory", "must",
    "raw", "safe", "slice", "try", "unguarded", "x", "zero", "zeroed",
];
/// With `alloc`, the words that suggest a wrapper if the function's use agrees.
#[rustfmt::skip]
const HINT_WORDS: &[&str] = &[
    "mem", "memory", "grab", "obtain", "bytes", "chunk",
];
/// A function with one of these has a purpose of its own, however many call it.
#[rustfmt::skip]
const PURPOSE_WORDS: &[&str] = &[
    "add", "append", "build", "cache", "clone", "copy", "create", "init", "insert", "intern",
    "leak", "load", "log", "make", "new", "parse", "push", "put", "read", "record", "register",
    "remember", "save", "store", "track",
];

/// A chain of wrappers that only their shape gives away is followed this far.
const MOST_LAYERS: usize = 3;
const CALLERS_WITH_HINT: usize = 3;
const CALLERS_WITHOUT_HINT: usize = 6;

/// The lower-case words of `sqlite3MemMalloc` or `luaM_malloc_`, without their digits.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    let mut characters = name.chars().peekable();
    while let Some(c) = characters.next() {
        let before_lower = characters.peek().is_some_and(char::is_ascii_lowercase);
        if !c.is_ascii_alphabetic() || (c.is_ascii_uppercase() && (after_lower || before_lower)) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| c.is_ascii_alphabetic()) {
            word.push(c.to_ascii_lowercase());
        }
        after_lower = c.is_ascii_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// `name` is the function's own, without its namespace.
pub(super) fn wrapping_by_name(name: &str) -> Wrapping {
    let mentions = |text: &[u8]| {
        name.as_bytes().windows(text.len()).any(|part| part.eq_ignore_ascii_case(text))
    };
    if name.starts_with("operator new") {
        return Wrapping::Always;
    }
    if !(mentions(b"alloc") || mentions(b"dup") || mentions(b"memalign")) {
        return Wrapping::No;
    }
    let words = words(name);
    let is_allocator = |word: &String| {
        let is_short_form =
            word.len() <= "zxalloc".len() && word.len() > "alloc".len() && word.ends_with("alloc");
        !matches!(word.as_str(), "prealloc" | "dealloc")
            && (is_short_form
                || word == "mallocz"
                || ALLOCATOR_WORDS.iter().any(|end| word.ends_with(end)))
    };
    let is_plain = |word: &String| word == "alloc" || PLAIN_WORDS.contains(&word.as_str());
    // A project's prefix comes first: `jv_mem_alloc`.
    let unprefixed =
        words.iter().skip(usize::from(words.first().is_some_and(|first| first.len() <= 3)));
    if matches!(words.concat().as_str(), "alloc" | "allocate" | "doallocate" | "alloczeroed") {
        Wrapping::Always
    } else if words.iter().any(is_allocator)
        || (words.iter().any(|word| word == "alloc") && unprefixed.clone().all(is_plain))
    {
        Wrapping::WhereItCallsAllocator
    } else {
        Wrapping::No
    }
}

/// How a function that comes right after the known wrappers is used.
#[derive(Default)]
struct Use<'a> {
    /// The lines at which it allocates.
    lines: HashSet<Option<u32>>,
    callers: HashSet<&'a str>,
    is_own: bool,
}

/// The functions' uses in order of arrival, which is far quicker to go through than a map's order.
#[derive(Default)]
struct Uses<'a> {
    list: Vec<(&'a str, Use<'a>)>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Uses<'a> {
    fn of(&mut self, name: &'a str) -> &mut Use<'a> {
        let place = *self.places.entry(name).or_insert_with(|| {
            self.list.push((name, Use::default()));
            self.list.len() - 1
        });
        &mut self.list[place].1
    }
}

/// How far the search has come in one stack.
#[derive(Clone, Copy)]
enum Stage {
    InWrappers,
    /// The frame at this position.
    After(u32),
}

/// The functions that allocate at one or two lines for many callers. Code without a name is never
/// among them, since that may be a whole executable.
pub(super) fn find_by_shape(reference: &Reference<'_>, owners: &[Owner]) -> HashSet<String> {
    let names: Vec<&str> = reference
        .frames
        .iter()
        .map(|frame| frame.name.function_name().unwrap_or_default())
        .collect();
    let mut wrappers = HashSet::<String>::default();
    for layer in 0..MOST_LAYERS {
        let mut uses = Uses::default();
        let mut has_known_wrapper = layer > 0;
        reference.walk(Stage::InWrappers, |stage, index| {
            let (frame, name) = (&reference.frames[index], names[index]);
            match stage {
                Stage::InWrappers
                    if wrappers.contains(name) || wrapping_by_name(name) != Wrapping::No =>
                {
                    has_known_wrapper |= owners[index] == Owner::Program;
                    Some(stage)
                }
                Stage::InWrappers if frame.symbol.is_empty() || owners[index] > Owner::Library => {
                    None
                }
                Stage::InWrappers => {
                    let used = uses.of(name);
                    used.lines.insert(frame.line);
                    used.is_own = owners[index] == Owner::Program && !frame.name.is_constructor();
                    Some(Stage::After(index as u32))
                }
                Stage::After(callee) if names[callee as usize] == name => Some(stage),
                Stage::After(callee) => {
                    uses.of(names[callee as usize]).callers.insert(name);
                    None
                }
            }
        });
        // A true wrapper leaves the program no other way to the allocator.
        let is_only_way =
            !has_known_wrapper && uses.list.iter().filter(|(_, used)| used.is_own).count() == 1;
        let found = uses
            .list
            .into_iter()
            .filter(|(name, used)| used.is_shaped_like_wrapper(name, is_only_way));
        let known = wrappers.len();
        wrappers.extend(found.map(|(name, _)| name.to_owned()));
        if wrappers.len() == known {
            break;
        }
    }
    wrappers
}

impl Use<'_> {
    fn is_shaped_like_wrapper(&self, name: &str, is_only_way: bool) -> bool {
        if self.callers.len() < CALLERS_WITH_HINT || self.lines.len() > 2 || name.is_empty() {
            return false;
        }
        let words = words(name);
        let has_any = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
        let has_hint = words.iter().any(|word| word.starts_with("alloc")) || has_any(HINT_WORDS);
        let is_funnel = is_only_way
            && self.is_own
            && self.lines.len() == 1
            && self.callers.len() >= CALLERS_WITHOUT_HINT;
        !has_any(PURPOSE_WORDS) && (has_hint || is_funnel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_makes_a_wrapper_only_by_its_words() {
        let wrappers = "sqlite3MemMalloc sqlite3DbMallocRawNN luaM_malloc_ zrealloc_usable ztrycalloc l_alloc \
            jv_mem_alloc rawCAlloc xstrdup ruby_xmalloc2 g_slice_alloc CRYPTO_zalloc palloc0 av_mallocz \
            qemu_try_memalign allocate do_allocate PyMem_RawMalloc aligned_alloc";
        for name in wrappers.split(' ') {
            assert_ne!(wrapping_by_name(name), Wrapping::No, "{name}");
        }
        let others = "preallocate_buffers prealloc allocate_memory alloc_node pcache1Alloc reallocate \
            duplicate allocateBtreePage local_location dealloc";
        for name in others.split(' ') {
            assert_eq!(wrapping_by_name(name), Wrapping::No, "{name}");
        }
    }
}
