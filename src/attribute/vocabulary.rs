//! The words that programmers use whatever their program is about.
//!
//! Any other word is a *subject*. `StringBuilder::append` has none, so it could be in any program,
//! and `Journal::append` has one.

use std::sync::LazyLock;

use foldhash::HashMap;

/// From the least to the most telling of general-purpose code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Word {
    Subject,
    /// It says nothing either way, as `get` and `item` do.
    Plain,
    /// It says which kind of container, as `flat` does.
    Qualifier,
    /// It makes a value out of text, bytes or another value.
    Reading,
    /// It gives a value again, or in another form.
    Copying,
    /// It may be a container, but also a game's map or a database's table.
    Vague,
    /// It names a place for anyone's code.
    Utility,
    /// It names a container, or memory as such.
    Store,
}

const STORE: &str = "alloc allocator arena arr array bitset buf buffer bump bytes deque fifo list \
    malloc mem memory obstack pool recycler slab slice str string vec vector";
const UTILITY: &str = "adt collections common container helper io misc os support util";
const VAGUE: &str = "blob builder dense dict grid hash heap map matrix queue region ring scratch \
    set stack stream tab table text tree trie value writer zone";
const COPYING: &str = "clone copy deserialize dup duplicate encode marshal serialize unmarshal";
const READING: &str = "decode decompress merge parse read unpack";
const QUALIFIERS: &str = "aligned bit byte dyn dynamic fixed flat float int linked multi pod ptr \
    slot small typed";
const PLAIN: &str = "acquire add align all allocate and append assign back block borrow capacity \
    cat chunk concat construct create data default element emplace empty ensure entry expand \
    extend fast file fill filled fit format free from get grab grow impl info init inner insert \
    internal into item iter len make more new next node object obtain operator page prepend \
    printf push put raw realloc refill rehash reserve reset resize room row safe size slow split \
    take temp tmp try type with write zero zeroed";

/// A word as short as this is a project's prefix where it comes first, as in `jv_mem_alloc`.
pub(super) const PREFIX_LETTERS: usize = 3;
/// No longer word is tried as a compound, since the ways to split it multiply.
const LONGEST_COMPOUND: usize = 16;

static WORDS: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
    let lists = [
        (STORE, Word::Store),
        (UTILITY, Word::Utility),
        (VAGUE, Word::Vague),
        (COPYING, Word::Copying),
        (READING, Word::Reading),
        (QUALIFIERS, Word::Qualifier),
        (PLAIN, Word::Plain),
    ];
    let each = |(list, kind): (&'static str, Word)| list.split(' ').map(move |word| (word, kind));
    lists.into_iter().flat_map(each).collect()
});

impl Word {
    pub fn in_name(name: &str) -> Vec<Self> {
        Self::all_of(&words(name))
    }

    /// Of each word of a name, less any prefix. A compound such as `bufferpool` counts as its parts.
    pub fn all_of(words: &[String]) -> Vec<Self> {
        let mut kinds = vec![];
        for (at, word) in words.iter().enumerate() {
            let is_prefix = at == 0 && words.len() > 1 && word.len() <= PREFIX_LETTERS;
            match Self::loose_parts_of(word) {
                Some(parts) => kinds.extend(parts),
                None if is_prefix || word.len() <= 2 => {}
                None => kinds.push(Self::Subject),
            }
        }
        kinds
    }

    /// A first letter may qualify the word, as in `hmap`, and a last one changes nothing, as in `utils`.
    fn loose_parts_of(word: &str) -> Option<Vec<Self>> {
        let qualified =
            |word: &str| Some([vec![Self::Qualifier], Self::parts_of(word.get(1..)?)?].concat());
        Self::parts_of(word)
            .or_else(|| qualified(word))
            .or_else(|| Self::parts_of(&word[..word.len() - 1]))
            .or_else(|| qualified(word.strip_suffix('s')?))
    }

    fn parts_of(word: &str) -> Option<Vec<Self>> {
        if let Some(&kind) = WORDS.get(word) {
            return Some(vec![kind]);
        }
        let last_split = if word.len() > LONGEST_COMPOUND { 0 } else { word.len() };
        (3..last_split).find_map(|at| {
            let (first, rest) = word.split_at(at);
            Some([vec![*WORDS.get(first)?], Self::parts_of(rest)?].concat())
        })
    }
}

/// The lower-case words of `sqlite3MemMalloc` or `luaM_malloc_`, without their digits.
pub(super) fn words(name: &str) -> Vec<String> {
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
