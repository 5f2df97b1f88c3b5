//! Rust legacy, Rust v0 and Itanium C++ symbols, and what Valgrind leaves of them.

use std::{
    borrow::Cow,
    fmt::{self, Write},
};

use crate::message::limits::DEMANGLED_BYTES;

/// Deep enough for a hundred nested templates.
const CPP_RECURSION: u32 = 512;
/// The most stack that the demanglers use at their recursion limits, with room to spare.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 6 << 20 } else { 1536 << 10 };

/// Demangles a Rust or C++ symbol. Hashes and `.llvm.N` go, and other endings stay. A name that
/// is not mangled, or would be absurdly long, comes back unchanged.
///
/// ```
/// assert_eq!(heapflame::demangle("_ZN3app4load17h0123456789abcdefE"), "app::load");
/// assert_eq!(heapflame::demangle("_ZN3app4loadEi"), "app::load(int)");
/// assert_eq!(heapflame::demangle("main"), "main");
/// ```
pub fn demangle(name: &str) -> Cow<'_, str> {
    if name.len() > DEMANGLED_BYTES {
        return Cow::Borrowed(name);
    }
    let is_mangled = ["_Z", "__Z", "_R", "__R"].iter().any(|prefix| name.starts_with(prefix));
    // Symbol versions, and the location that folded stacks may add, defeat both demanglers.
    let end = name.find('@').into_iter().chain(name.find(" (").filter(|_| is_mangled)).min();
    let (symbol, ending) = name.split_at(end.unwrap_or(name.len()));
    let symbol = without_llvm_suffix(symbol);
    let demangled = if !is_mangled {
        half_demangled_rust(&symbol)
    } else if symbol.trim_start_matches('_').starts_with('R') || is_legacy_rust(&symbol) {
        rust(&symbol)
    } else {
        cpp(&symbol).or_else(|| cpp_name_alone(&symbol))
    };
    match demangled.filter(|text| !text.is_empty()) {
        Some(text) => Cow::Owned(crate::printable(&text).into_owned() + ending),
        None => Cow::Borrowed(name),
    }
}

fn without_llvm_suffix(symbol: &str) -> Cow<'_, str> {
    match symbol.split_once(".llvm.") {
        Some((start, rest)) => {
            Cow::Owned([start, rest.trim_start_matches(|c: char| c.is_ascii_hexdigit())].concat())
        }
        None => Cow::Borrowed(symbol),
    }
}

fn is_hash(text: &str) -> bool {
    text.len() == 17
        && text.starts_with('h')
        && text[1..].bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The C++ variable `_ZN3foo4headE` is a valid legacy symbol too; only the hash tells them apart.
fn is_legacy_rust(symbol: &str) -> bool {
    symbol.match_indices("17h").any(|(at, _)| {
        let after = symbol.get(at + 19..).and_then(|rest| rest.strip_prefix('E'));
        symbol.get(at + 2..at + 19).is_some_and(is_hash)
            && after.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    })
}

fn rust(symbol: &str) -> Option<String> {
    let demangled = rustc_demangle::try_demangle(symbol).ok()?;
    let text = with_enough_stack(|| {
        let mut text = Capped::default();
        write!(text, "{demangled:#}").ok().map(|()| text.0)
    })?;
    let gave_up = ["{invalid syntax}", "{recursion limit reached}", "{size limit reached}"];
    (!gave_up.iter().any(|words| text.contains(words))).then_some(text)
}

fn cpp(symbol: &str) -> Option<String> {
    with_enough_stack(|| {
        let parse = cpp_demangle::ParseOptions::default().recursion_limit(CPP_RECURSION);
        let parsed = cpp_demangle::Symbol::new_with_options(symbol, &parse).ok()?;
        let mut text = Capped::default();
        parsed
            .structured_demangle(
                &mut text,
                &cpp_demangle::DemangleOptions::new().recursion_limit(CPP_RECURSION),
            )
            .ok()?;
        Some(text.0)
    })
}

/// The function's qualified name, where its return type or parameters will not parse. The start of
/// a symbol, up to the end of its name, is a symbol too: that of a variable.
fn cpp_name_alone(symbol: &str) -> Option<String> {
    const MOST_TRIES: usize = 100;
    let name = symbol.trim_start_matches('_').strip_prefix('Z')?;
    if name.starts_with('N') {
        // Template arguments end in `E` as the name does, and only a parse tells which is which.
        let mut ends = symbol.match_indices('E').take(MOST_TRIES);
        return ends.find_map(|(at, _)| cpp(&symbol[..=at]));
    }
    let counted = name.strip_prefix("St").unwrap_or(name).trim_start_matches('L');
    let text = counted.trim_start_matches(|c: char| c.is_ascii_digit());
    let length: usize = counted[..counted.len() - text.len()].parse().ok()?;
    let rest = text.get(length..).filter(|rest| rest.starts_with(['I', 'B']))?;
    cpp(&symbol[..symbol.len() - rest.len()])
}

/// The demanglers recurse, and the caller's thread may have little stack.
fn with_enough_stack(work: impl FnOnce() -> Option<String>) -> Option<String> {
    stacker::maybe_grow(STACK_BYTES, 4 * STACK_BYTES, work)
}

/// Puts `a::_$LT$b$GT$::h0123456789abcdef` back into mangled form, and demangles that.
fn half_demangled_rust(name: &str) -> Option<String> {
    let hashed = name.rsplit_once("::").and_then(|(path, last)| {
        let (hash, ending) = last.split_at(last.find(['.', ' ']).unwrap_or(last.len()));
        is_hash(hash).then_some((path, ending))
    });
    let (path, ending) = hashed.or_else(|| has_rust_escape(name).then_some((name, "")))?;
    let segments = path.split("::").map(|segment| {
        // The dummy hash keeps a segment such as `hadd` from being taken for one.
        let is_escaped = segment.contains('$') || segment.contains("..");
        let decoded =
            is_escaped.then(|| rust(&format!("_ZN{}{segment}17h0000000000000000E", segment.len())));
        decoded.flatten().unwrap_or_else(|| segment.to_owned())
    });
    Some(segments.collect::<Vec<_>>().join("::") + ending)
}

fn has_rust_escape(name: &str) -> bool {
    let before_last = name.rsplit_once('$').map_or("", |(before, _)| before);
    before_last.split('$').skip(1).any(|code| {
        let is_character = |hex: &str| {
            hex.len() >= 2 && hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        };
        (matches!(code, "LT" | "GT" | "RF" | "BP" | "LP" | "RP")
            || code.strip_prefix('u').is_some_and(is_character))
            && name.contains("::")
    })
}

/// A symbol of a few hundred bytes can expand to hundreds of megabytes.
#[derive(Default)]
struct Capped(String);

impl Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > DEMANGLED_BYTES {
            return Err(fmt::Error);
        }
        self.0.push_str(text);
        Ok(())
    }
}
