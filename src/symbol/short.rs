//! Short names: a function's path without generic arguments, parameters or return type.

use std::sync::OnceLock;

const ANONYMOUS: &str = "(anonymous namespace)";
#[rustfmt::skip]
const RUST_CRATES: &[&str] = &[
    "std", "core", "alloc", "hashbrown", "__rustc", "panic_unwind", "compiler_builtins", "dhat",
    "collections", "test",
];
/// How far `<<T as A>::B as C>` is followed before it is left as it is.
const MOST_NESTING: usize = 4;
const OPERATORS: [&str; 43] = [
    " new[]",
    " new []",
    " delete[]",
    " delete []",
    "<=>",
    "<<=",
    ">>=",
    "->*",
    "()",
    "[]",
    "<<",
    ">>",
    "<=",
    ">=",
    "==",
    "!=",
    "&&",
    "||",
    "++",
    "--",
    "->",
    "+=",
    "-=",
    "*=",
    "/=",
    "%=",
    "^=",
    "&=",
    "|=",
    "\"\"",
    "<",
    ">",
    "=",
    "+",
    "-",
    "*",
    "/",
    "%",
    "^",
    "&",
    "|",
    "~",
    "!",
];

#[derive(Clone, Debug)]
pub(super) enum Segment {
    Name(String),
    /// Rust's `<Type>`, `<Type as Trait>` and `<impl Trait for Type>`.
    Qualified {
        own_type: ShortName,
        as_trait: Option<ShortName>,
        is_impl: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ShortName {
    pub(super) segments: Vec<Segment>,
    /// C++ names have a parameter list, and Rust names do not.
    pub has_parameters: bool,
    pub is_go: bool,
    /// The segment that has the function's own name, and that name's length. Many stages ask for it.
    pub(super) own_name: OnceLock<Option<(u32, u32)>>,
}

impl ShortName {
    pub fn new(name: &str) -> Self {
        if let Some(parts) = super::modules::parts(name) {
            let segments = parts.into_iter().map(|part| Segment::Name(part.to_owned())).collect();
            return Self { segments, ..Self::default() };
        }
        let parsed = Self::parse(name, 0);
        if parsed.segments.is_empty() { Self::whole(name) } else { parsed }
    }

    /// Only its file shows that a name is Go's.
    pub fn in_file(name: &str, file: &str) -> Self {
        match super::go::is_go_file(file) {
            true => Self { is_go: true, ..Self::whole(&super::go::short_form(name)) },
            false => Self::new(name),
        }
    }

    /// A name with no parts.
    pub fn whole(name: &str) -> Self {
        Self { segments: vec![Segment::Name(name.to_owned())], ..Self::default() }
    }

    fn parse(name: &str, nesting: usize) -> Self {
        let is_plain = !name.contains(['(', '<', '{']) && !name.contains("::");
        let is_bracketed = name.starts_with(['[', '-', '+']) || name.starts_with("(below main)");
        if is_plain || is_bracketed || nesting > MOST_NESTING {
            return Self::whole(name);
        }
        let mut short = Self::default();
        let (mut current, mut rest) = (String::new(), name);
        // So many bytes at the end have no bracket.
        let plain_end = name.rfind(['(', '<', '{']).map_or(name.len(), |at| name.len() - at - 1);
        while let Some(next) = rest.chars().next() {
            let group = || &rest[..group_length(rest)];
            let used = match next {
                ':' if rest.starts_with("::") => {
                    short.end_segment(&mut current);
                    2
                }
                'o' if current.is_empty() && operator_length(rest) > 0 => {
                    current.push_str(&rest[..operator_length(rest)]);
                    // GCC writes `operator<< <T>`.
                    current.len() + usize::from(rest[current.len()..].starts_with(" <"))
                }
                '<' if current.is_empty()
                    && (rest.len() == name.len() || rest.starts_with("<impl ")) =>
                {
                    let inner = &group()[1..];
                    short
                        .segments
                        .push(qualified(inner.strip_suffix('>').unwrap_or(inner), nesting));
                    group().len()
                }
                '<' => group().len(),
                // No symbol closes a bracket that it has not opened.
                '>' if nesting == 0 && !current.starts_with("operator") => {
                    return Self::whole(name);
                }
                '[' if rest.starts_with("[abi:") => group().len(),
                '{' => {
                    current.push_str(&closure(group()));
                    group().len()
                }
                '(' if rest.starts_with(ANONYMOUS) || current.ends_with('.') => {
                    current.push_str(group());
                    group().len()
                }
                // A function that returns a function pointer has its name inside the type.
                '(' if current.is_empty() && rest.starts_with("(*") => 2,
                '(' => {
                    let after = skip_qualifiers(&rest[group().len()..]);
                    let is_type = current.is_empty() || current == "decltype";
                    short.has_parameters |= !is_type;
                    if !is_type && !after.starts_with("::") && !after.starts_with('.') {
                        break;
                    }
                    rest.len() - after.len()
                }
                // What looked like a name was a return type, unless a location follows it.
                ' ' if rest.starts_with(" (") && !starts_declarator(&current, &rest[1..]) => break,
                ' ' if current.starts_with("operator") => {
                    current.push(' ');
                    1
                }
                ' ' if rest.len() <= plain_end => {
                    current.push_str(rest);
                    rest.len()
                }
                ' ' => {
                    short = Self::default();
                    current.clear();
                    rest.len() - rest.trim_start_matches([' ', '*', '&']).len()
                }
                _ => {
                    current.push(next);
                    next.len_utf8()
                }
            };
            rest = &rest[used..];
        }
        short.end_segment(&mut current);
        short
    }

    fn end_segment(&mut self, current: &mut String) {
        if !current.is_empty() {
            self.segments.push(Segment::Name(std::mem::take(current)));
        }
    }

    /// The whole path: `<alloc::vec::Vec as core::clone::Clone>::clone`.
    pub fn path(&self) -> String {
        let segments = self.segments.iter().map(|segment| match segment {
            Segment::Name(name) => name.clone(),
            Segment::Qualified { own_type, as_trait, is_impl } => match (as_trait, is_impl) {
                (None, false) if own_type.segments.len() > 1 => own_type.path(),
                (None, false) => format!("<{}>", own_type.path()),
                (None, true) => format!("<impl {}>", own_type.path()),
                (Some(as_trait), false) => format!("<{} as {}>", own_type.path(), as_trait.path()),
                (Some(as_trait), true) => {
                    format!("<impl {} for {}>", as_trait.path(), own_type.path())
                }
            },
        });
        segments.collect::<Vec<_>>().join("::")
    }

    /// The parts of a label, outermost first: `alloc`, `vec`, `Vec`, `clone`.
    pub fn parts(&self) -> Vec<String> {
        let mut parts = vec![];
        for segment in &self.segments {
            match segment {
                Segment::Name(name) if name == ANONYMOUS || name == "__cxx11" || name == "__1" => {}
                Segment::Name(name) => parts.push(name.clone()),
                Segment::Qualified { own_type, is_impl: true, .. } => {
                    parts.extend(own_type.parts().pop())
                }
                Segment::Qualified { own_type, as_trait: Some(as_trait), .. }
                    if own_type.segments.len() == 1 =>
                {
                    parts.push(format!(
                        "<{} as {}>",
                        own_type.path(),
                        as_trait.parts().pop().unwrap_or_default()
                    ));
                }
                Segment::Qualified { own_type, .. } => parts.extend(own_type.parts()),
            }
        }
        if parts.iter().all(String::is_empty) { vec![self.path()] } else { parts }
    }

    /// The function's own name.
    pub fn last(&self) -> &str {
        match self.segments.last() {
            Some(Segment::Name(name)) => name,
            _ => "",
        }
    }

    /// Whether nothing in the name says whose function it is.
    pub fn is_bare(&self) -> bool {
        self.segments.len() == 1 && !self.has_parameters
    }

    /// The outermost namespace or crate. Of a type and a trait, an implementation lives with the
    /// one that is not in the standard library.
    pub fn namespace(&self) -> Option<&str> {
        match self.segments.as_slice() {
            [Segment::Qualified { own_type, as_trait, .. }, ..] => {
                let mut both = own_type
                    .namespace()
                    .into_iter()
                    .chain(as_trait.iter().filter_map(Self::namespace));
                let first = both.clone().next();
                both.find(|name| !is_rust_runtime_crate(name)).or(first).or(Some("core"))
            }
            [Segment::Name(first), _, ..] if first != ANONYMOUS => {
                Some(first.trim_start_matches(['&', '*']).trim_start_matches("dyn "))
            }
            _ => None,
        }
    }
}

pub(crate) fn is_rust_runtime_crate(name: &str) -> bool {
    RUST_CRATES.contains(&name)
}

fn qualified(inner: &str, nesting: usize) -> Segment {
    let parse = |text: &str| {
        let text = ["&mut ", "&", "*mut ", "*const ", "dyn "]
            .iter()
            .fold(text, |text, prefix| text.trim_start_matches(prefix));
        match text.starts_with('(') || text.starts_with("fn(") {
            true => ShortName::whole(if text.len() > 12 { "(…)" } else { text }),
            false => Some(ShortName::parse(text, nesting + 1))
                .filter(|name| !name.segments.is_empty())
                .unwrap_or_else(|| ShortName::whole(text)),
        }
    };
    let is_impl = inner.starts_with("impl ");
    let (own_type, as_trait) = match inner.strip_prefix("impl ") {
        Some(inner) => split_outside_groups(inner, " for ")
            .map_or((inner, None), |(as_trait, own)| (own, Some(as_trait))),
        None => split_outside_groups(inner, " as ")
            .map_or((inner, None), |(own, as_trait)| (own, Some(as_trait))),
    };
    Segment::Qualified { own_type: parse(own_type), as_trait: as_trait.map(parse), is_impl }
}

fn split_outside_groups<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let mut at = 0;
    while let Some(next) = text[at..].chars().next() {
        if let Some(after) = text[at..].strip_prefix(separator) {
            return Some((&text[..at], after));
        }
        at += if "<([{".contains(next) { group_length(&text[at..]) } else { next.len_utf8() };
    }
    None
}

/// The length of the bracketed group that starts the text, or all of it if ms_print cut it.
fn group_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let (mut angles, mut brackets, mut at) = (0usize, 0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'o' if at > 0 && text[at..].starts_with("operator") => {
                at += operator_length(&text[at..]).max(1) - 1
            }
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
            // Inside other brackets these may be comparisons.
            b'<' if brackets == 0 => angles += 1,
            b'>' if brackets == 0 && bytes[at - 1] != b'-' => angles = angles.saturating_sub(1),
            _ => {}
        }
        at += 1;
        if angles + brackets == 0 {
            return at;
        }
    }
    text.len()
}

/// The length of `operator<<` and its kin at the start of the text, or 0.
fn operator_length(text: &str) -> usize {
    let Some(rest) = text.strip_prefix("operator") else { return 0 };
    match OPERATORS.iter().find(|operator| rest.starts_with(**operator)) {
        Some(operator) => "operator".len() + operator.len(),
        // `operator new`, and conversions such as `operator std::string`.
        None if rest.starts_with(' ') && !rest.starts_with(" (") => {
            "operator".len() + rest.find(['(', '<', '[']).unwrap_or(rest.len())
        }
        None => 0,
    }
}

/// `{lambda(int)#2}` becomes `{lambda#2}`, and ms_print's stump `{lambda(int)` becomes `{lambda}`.
fn closure(group: &str) -> String {
    match (group.find('('), group.rfind('#').filter(|_| group.ends_with('}'))) {
        (Some(parameters), Some(number)) if parameters < number => {
            [&group[..parameters], &group[number..]].concat()
        }
        (Some(parameters), _) => format!("{}}}", &group[..parameters]),
        _ if group.ends_with('}') => group.to_owned(),
        _ => format!("{group}}}"),
    }
}

fn skip_qualifiers(mut text: &str) -> &str {
    while let Some(rest) = [" const", " volatile", " &&", " &", " noexcept"]
        .iter()
        .find_map(|word| text.strip_prefix(word))
    {
        text = rest;
    }
    text
}

/// Whether a bracket after `before` and a blank goes on with a declaration.
fn starts_declarator(before: &str, text: &str) -> bool {
    before == "decltype" || text.starts_with("(*") || text.starts_with(ANONYMOUS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_parameters_and_return_types_go() {
        for (name, path, label) in [
            ("main", "main", "main"),
            (
                "std::vector<int, std::allocator<int> >::push_back(int const&)",
                "std::vector::push_back",
                "",
            ),
            (
                "Item& std::vector<Item>::emplace_back<Item>(Item&&)",
                "std::vector::emplace_back",
                "",
            ),
            (
                "std::ostream& std::operator<< <std::char_traits<char> >(std::ostream&, char const*)",
                "std::operator<<",
                "",
            ),
            ("bool operator< <int>(A<int>, A<int>)", "operator<", ""),
            ("Log::operator<<(int)", "Log::operator<<", ""),
            ("Log::operator>>(int)", "Log::operator>>", ""),
            ("Ptr<A>::operator->() const", "Ptr::operator->", ""),
            ("std::map<int, int>::operator[](int const&)", "std::map::operator[]", ""),
            ("operator new[](unsigned long)", "operator new[]", ""),
            ("A::operator new(unsigned long)", "A::operator new", ""),
            ("A::operator std::vector<int>() const", "A::operator std::vector", ""),
            ("void call<&A::operator>(A)>(int)", "call", ""),
            ("void f<(1>2)>(int)", "f", ""),
            ("main::{lambda(int)#2}::operator()(int) const", "main::{lambda#2}::operator()", ""),
            ("run(int) const::{lambda()#1}::operator()() const", "run::{lambda#1}::operator()", ""),
            (
                "(anonymous namespace)::W::operator()(int)",
                "(anonymous namespace)::W::operator()",
                "W::operator()",
            ),
            ("int (anonymous namespace)::f<int>(int)", "(anonymous namespace)::f", "f"),
            ("decltype (a->b()) get<A>(A)", "get", ""),
            ("void (*pick<int>(int))(char)", "pick", ""),
            ("unsigned long const* name[abi:cxx11](int) [clone .isra.0]", "name", ""),
            (
                "std::__cxx11::basic_string<char>::reserve(unsigned long)",
                "std::__cxx11::basic_string::reserve",
                "std::basic_string::reserve",
            ),
            (
                "<alloc::vec::Vec<T,A> as core::clone::Clone>::clone",
                "<alloc::vec::Vec as core::clone::Clone>::clone",
                "alloc::vec::Vec::clone",
            ),
            (
                "<F as alloc::boxed::FnBox<A>>::call_box",
                "<F as alloc::boxed::FnBox>::call_box",
                "<F as FnBox>::call_box",
            ),
            ("<[u8; 4] as demo::Mk>::mk", "<[u8; 4] as demo::Mk>::mk", "<[u8; 4] as Mk>::mk"),
            ("<alloc::raw_vec::RawVecInner>::grow", "alloc::raw_vec::RawVecInner::grow", ""),
            ("a::<impl b::Tr for c::Ty<T>>::f", "a::<impl b::Tr for c::Ty>::f", "a::Ty::f"),
            ("demo::call::<fn() -> u8>::{closure#0}", "demo::call::{closure#0}", ""),
            ("std::rt::lang_start::{{closure}}", "std::rt::lang_start::{{closure}}", ""),
            ("main::{lambda(int)", "main::{lambda}", ""),
            ("{closure", "{closure}", ""),
            ("do_call<std::rt::lang_start_internal::{closure_env", "do_call", ""),
            ("void std::__invoke_impl<void, main::{lambda()", "std::__invoke_impl", ""),
            ("(below main)", "(below main)", ""),
            ("[libfoo.so]", "[libfoo.so]", ""),
            ("Extra page, 8192 bytes", "Extra page, 8192 bytes", ""),
            ("app::load (load.rs:3)", "app::load", ""),
            ("<>", "<>", ""),
        ] {
            let short = ShortName::new(name);
            assert_eq!(short.path(), path, "{name}");
            assert_eq!(
                short.parts().join("::"),
                if label.is_empty() { path } else { label },
                "{name}"
            );
        }
    }

    #[test]
    fn an_implementation_lives_with_its_own_crate() {
        let namespace = |name| ShortName::new(name).namespace().map(str::to_owned);
        assert_eq!(namespace("<alloc::vec::Vec<u8> as demo::Fill>::fill").as_deref(), Some("demo"));
        assert_eq!(namespace("<demo::Grid as core::clone::Clone>::clone").as_deref(), Some("demo"));
        assert_eq!(
            namespace("<u8 as alloc::vec::SpecFromElem>::from_elem").as_deref(),
            Some("alloc")
        );
        assert_eq!(namespace("demo::Item* std::__copy<demo::Item>(int)").as_deref(), Some("std"));
        assert_eq!(namespace("allocate<std::string>"), None);
    }
}
