//! The function that a person would name: without closures, or the endings that compilers add.

use super::short::{Segment, ShortName};

/// What Valgrind calls an inlined function that has no name. Names from binaries use it too.
pub(crate) const UNKNOWN_INLINED: &str = "UnknownInlinedFun";

const CLONE_ENDINGS: [&str; 9] = [
    "@",
    ".part.",
    ".isra.",
    ".constprop.",
    ".cold",
    ".lto_priv.",
    ".llvm.",
    "._omp_fn.",
    "__anon_",
];

/// `{{closure}}`, `{async_fn#0}`, `{lambda#1}`, Clang's `$_0` and `'lambda'`, and MSVC's `closure$0`.
/// An `{impl#3}` or `impl$3` counts too, since it is just as nameless.
pub(crate) fn is_closure(part: &str) -> bool {
    let is_numbered = |(kind, number): (&str, &str)| {
        matches!(kind, "closure" | "async_fn" | "async_block" | "impl")
            && crate::text::is_digits(number)
    };
    part.starts_with(['{', '\''])
        || part.starts_with("$_")
        || part.split_once('$').is_some_and(is_numbered)
}

/// What is left of a lambda's name where it was inlined, or follows it where it was not.
fn is_call_operator(part: &str) -> bool {
    matches!(part, "operator()" | "_FUN" | "__invoke")
}

fn without_endings(name: &str) -> &str {
    let may_have_one =
        memchr::memchr2(b'@', b'.', name.as_bytes()).is_some() || name.contains("__anon_");
    if name.starts_with('[') || !may_have_one {
        return name;
    }
    let end =
        CLONE_ENDINGS.iter().filter_map(|ending| name.find(ending)).filter(|&at| at > 0).min();
    &name[..end.unwrap_or(name.len())]
}

impl Segment {
    fn name(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Qualified { .. } => None,
        }
    }
}

impl ShortName {
    /// The own name of the function, or of the one that a closure stands in. `None` if it has none.
    pub fn function_name(&self) -> Option<&str> {
        let (segment, length) = (*self.own_name.get_or_init(|| self.find_own_name()))?;
        self.segments[segment as usize].name()?.get(..length as usize)
    }

    fn find_own_name(&self) -> Option<(u32, u32)> {
        if self.is_go {
            let name = self.last();
            return Some((0, super::go::closure_start(name).unwrap_or(name.len()) as u32));
        }
        let numbered = self.segments.iter().enumerate().rev();
        let mut names = numbered.filter_map(|(at, segment)| Some((at, segment.name()?))).peekable();
        let (_, last) = *names.peek()?;
        if is_call_operator(last) && names.clone().nth(1).is_none_or(|(_, name)| is_closure(name)) {
            names.next();
        }
        let (at, name) = names.find(|(_, name)| !is_closure(name))?;
        (name != UNKNOWN_INLINED).then(|| (at as u32, without_endings(name).len() as u32))
    }

    /// The class or module that the function is in, and its own name. Either may be empty.
    pub fn scope_and_name(&self) -> (&str, &str) {
        let Some((at, _)) = *self.own_name.get_or_init(|| self.find_own_name()) else {
            return ("", "");
        };
        let name = self.function_name().unwrap_or_default();
        // Go and Zig join the parts with dots: `slab.(*Slab).refill`.
        if let Some((path, name)) = name.rsplit_once('.') {
            let scope = path.rsplit('.').next().unwrap_or(path);
            return (scope.trim_matches(['(', '*', ')']), name);
        }
        let scope = match self.segments[..at as usize].last() {
            Some(Segment::Name(scope)) if !is_closure(scope) && !scope.starts_with('(') => scope,
            Some(Segment::Qualified { own_type, .. }) => own_type.last(),
            _ => "",
        };
        (scope, name)
    }

    /// The function's own name with its namespaces, as parts: `store`, `Index`, `add`.
    pub fn function_parts(&self) -> Vec<String> {
        let mut parts = self.parts();
        let Some(name) = self.function_name() else { return parts };
        let last = parts.iter().rposition(|part| without_endings(part) == name);
        parts.truncate(last.unwrap_or(parts.len() - 1));
        parts.retain(|part| !is_closure(part));
        parts.push(name.to_owned());
        parts
    }

    /// The words of the function's name that its source should have too.
    pub fn source_words(&self) -> Vec<String> {
        let parts = if self.function_name().is_some() { self.function_parts() } else { vec![] };
        let words =
            parts.iter().flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words
            .filter(|word| {
                !word.is_empty() && !word.starts_with("__") && !word.starts_with("_GLOBAL")
            })
            .map(str::to_owned)
            .collect()
    }

    pub fn is_same_function(&self, other: &Self) -> bool {
        self.function_name() == other.function_name()
            && self.function_parts() == other.function_parts()
    }

    /// `app::main`, or a closure in it.
    pub fn is_crate_main(&self) -> bool {
        matches!(self.segments.as_slice(), [Segment::Name(_), Segment::Name(second), ..] if second == "main")
            && self.function_name() == Some("main")
    }

    /// Whether what follows the outermost namespace is named as a Rust module is.
    pub fn is_in_module(&self) -> bool {
        match self.segments.as_slice() {
            [Segment::Qualified { .. }, ..] => true,
            [_, Segment::Name(second), _, ..] => {
                second.starts_with(|c: char| c.is_ascii_lowercase())
            }
            _ => false,
        }
    }

    /// Debug information has `{impl#3}` or `impl$3` where a symbol has the type.
    pub fn is_in_nameless_impl(&self) -> bool {
        let mut names = self.segments.iter().filter_map(Segment::name);
        names.any(|name| name.starts_with("{impl#") || name.starts_with("impl$"))
    }

    pub fn is_trait_method(&self) -> bool {
        matches!(self.segments.first(), Some(Segment::Qualified { .. }))
    }

    pub fn is_constructor(&self) -> bool {
        let mut names = self.segments.iter().rev().filter_map(Segment::name);
        names.next().is_some_and(|last| !is_closure(last) && names.next() == Some(last))
    }
}

/// The functions whose closures a name has among its generic arguments:
///
/// ```text
/// call_once<app::load::{closure_env#0}>                                    app::load
/// std::_Function_handler<void (), Server::start()::{lambda()#1}>::_M_invoke   Server::start()
/// ```
pub(crate) fn functions_of_closures(name: &str) -> impl Iterator<Item = &str> {
    let is_closure = |rest: &str| {
        ["{closure", "{async_", "{lambda", "<lambda", "$_"]
            .iter()
            .any(|start| rest.starts_with(start))
    };
    let arguments = name.find('<').map_or("", |at| &name[at..]);
    let ends =
        arguments.match_indices("::").filter(move |&(at, _)| is_closure(&arguments[at + 2..]));
    ends.take(16).map(move |(end, _)| last_path(&arguments[..end]))
}

/// The qualified name that ends the text, with any arguments and parameters of its own.
fn last_path(text: &str) -> &str {
    let mut depth = 0usize;
    for (at, byte) in text.bytes().enumerate().rev() {
        match byte {
            b')' | b'>' | b'}' | b']' => depth += 1,
            b'(' | b'<' | b'{' | b'[' if depth > 0 => depth -= 1,
            b' ' if text[at..].starts_with(" const") => {}
            b'(' | b'<' | b'[' | b' ' | b',' | b'&' | b'*' if depth == 0 => return &text[at + 1..],
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closure_counts_for_the_function_that_it_stands_in() {
        for (name, function) in [
            ("gateway::handle::{{closure}}", Some("gateway::handle")),
            ("app::run::<u8>::{closure#0}::{closure#1}", Some("app::run")),
            ("Server::start()::{lambda(int)#2}::operator()(int) const", Some("Server::start")),
            ("main::$_0::operator()() const", Some("main")),
            ("Hasher::operator()(int) const", Some("Hasher::operator()")),
            ("<app::Grid as core::clone::Clone>::clone", Some("app::Grid::clone")),
            ("luaV_concat.part.0", Some("luaV_concat")),
            ("ops.im2col__anon_24730", Some("ops.im2col")),
            ("[libfoo.part.so]", Some("[libfoo.part.so]")),
            ("atlas::sheet::impl$3::pack::closure$0", Some("atlas::sheet::pack")),
            ("__grid_ops_MOD_apply_halo", Some("grid_ops::apply_halo")),
            ("grid_ops_mp_apply_halo_", Some("grid_ops::apply_halo")),
            ("$s7Planner9TileCacheC6refillyyF", Some("Planner::TileCache::refill")),
            ("$s7Planner5RouteCACycfC", Some("Planner::Route")),
            ("$ss12_ArrayBufferV7reserveyySiF", Some("Swift::_ArrayBuffer::reserve")),
            ("$sSa6appendyyxnF", Some("Swift::append")),
            ("$s99x", Some("$s99x")),
            ("{async_fn#0}", None),
            ("operator()", None),
            ("UnknownInlinedFun", None),
        ] {
            let short = ShortName::new(name);
            let whole = short.function_name().map(|_| short.function_parts().join("::"));
            assert_eq!(whole.as_deref(), function, "{name}");
        }
    }

    #[test]
    fn generic_arguments_name_the_functions_of_their_closures() {
        for (name, functions) in [
            ("call_once<(&str), &mut app::load::{closure_env#0}>", &["app::load"][..]),
            (
                "f<a::b::{closure_env#0}<u8>, c::{impl#1}::d::{async_fn_env#0}>",
                &["a::b", "c::{impl#1}::d"],
            ),
            (
                "std::H<void (int), A<int>::run(int, char) const::{lambda()#1}>::go()",
                &["A<int>::run(int, char) const"],
            ),
            ("__invoke_r<void, main()::<lambda(int)>&, int>", &["main()"]),
            ("app::load::{closure#0}", &[]),
        ] {
            assert_eq!(functions_of_closures(name).collect::<Vec<_>>(), functions, "{name}");
        }
    }
}
