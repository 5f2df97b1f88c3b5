//! The one definition of who holds a stack's weight.
//!
//! ```text
//! main; serve; handle; {closure}; xmalloc; Vec::push; alloc
//!       caller holder  its line   via
//! ```
//!
//! The holder is the innermost frame that is the program's own and not an allocator wrapper. A
//! stack without one goes to its innermost such frame in a library, and else to its marker or the runtime.

use super::{
    known::is_scaffolding,
    site::{Site, SiteId},
    verdict::{Owner, Wrapping},
    wrapper::is_part_of,
};
use crate::{
    profile::{FrameKind, StackId, StackTable},
    symbol::{ShortName, is_closure},
};

/// Who holds one stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Holding {
    /// The call whose line it is.
    pub line: SiteId,
    /// The same site or, where that is in a closure, the named function around the closure.
    pub function: SiteId,
    /// The named function that was called there, unless that is the allocator itself.
    pub via: Option<SiteId>,
    /// The next other function of the holder's owner.
    pub caller: Option<SiteId>,
}

/// The holding of each stack in a call tree.
#[derive(Debug)]
pub(crate) struct Holdings {
    /// For each stack, its place in `list`. Most frames change nothing, so most are shared.
    places: Vec<u32>,
    list: Vec<Holding>,
}

impl Holdings {
    /// With `by_module`, a module stands for all its functions.
    pub fn find(stacks: &StackTable<SiteId>, sites: &[Site], by_module: bool) -> Self {
        let (code, mut searches) = (&Sites { sites, by_module }, vec![Search::default()]);
        let places = stacks.scan(0, |inner: u32, _, site| {
            let search = &searches[inner as usize];
            if search.is_over && code.site(site).wrapping.answer != Wrapping::Allocator {
                return inner;
            }
            match search.with(site, code) {
                next if next == *search => inner,
                next => {
                    searches.push(next);
                    searches.len() as u32 - 1
                }
            }
        });
        Self { places, list: searches.iter().map(Search::result).collect() }
    }

    /// Of a stack that is not empty.
    pub fn of(&self, stack: StackId) -> Holding {
        self.list[self.places[stack.index()] as usize]
    }
}

struct Sites<'a> {
    sites: &'a [Site],
    by_module: bool,
}

impl Sites<'_> {
    fn site(&self, id: SiteId) -> &Site {
        &self.sites[id.index()]
    }
}

/// What the frames so far, from the innermost, have shown.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Search {
    /// The innermost function of the program's that is no wrapper.
    own: Option<Holding>,
    /// The innermost function of a library's that is no wrapper.
    library: Option<Holding>,
    /// The outermost marker, such as `[below threshold]`.
    marker: Option<SiteId>,
    /// The outermost wrapper of the program's.
    own_wrapper: Option<Holding>,
    /// The innermost function of the runtime's that is no wrapper, or the container's method that it serves.
    runtime: Option<SiteId>,
    /// The innermost frame of all.
    leaf: Option<SiteId>,
    /// The latest frame with a name, which the next frame calls.
    callee: Option<SiteId>,

    /// The latest frame that a derive macro wrote.
    derived: Option<SiteId>,
    /// No later frame can change the result.
    is_over: bool,
}

impl Search {
    fn result(&self) -> Holding {
        let alone = |site| Holding { line: site, function: site, via: None, caller: None };
        // A wrapper that nothing is known to call is all that there is of the program.
        let found = self.own.or(self.library).or(self.marker.map(alone)).or(self.own_wrapper);
        found.unwrap_or(alone(self.runtime.or(self.leaf).unwrap_or_default()))
    }

    fn with(mut self, id: SiteId, code: &Sites<'_>) -> Self {
        let site = code.site(id);
        match site.frame.kind {
            FrameKind::Process => return self,
            FrameKind::Marker(_) => self.marker = Some(id),
            _ => {}
        }
        self.leaf.get_or_insert(id);
        let by_module = code.by_module;
        let is_named = by_module || is_named(site);
        let is_wrapper = site.is_wrapper() && !by_module;
        if is_wrapper {
            self.leave_out_insides(site, code);
        }
        let here = Holding { line: id, function: id, via: self.callee, caller: None };
        if let Some(function) = site.closure_of {
            self.name_closure(function, site, code);
        }
        let is_derived = !by_module && self.is_derived(site, code);
        if is_derived {
            self.derived = Some(id);
        }
        match site.owner() {
            Owner::Program if is_wrapper => self.own_wrapper = Some(here),
            Owner::Program if is_derived => {}
            Owner::Program => {
                let mut holding = advance(self.own, here, is_named, code);
                if code.site(holding.function).symbol.short.function_name().is_none() {
                    holding.function = site.written_in.unwrap_or(holding.function);
                }
                // Until then, a wrapper could still show that the holder and its caller are its own parts.
                self.is_over = self.own.is_some_and(|known| known.caller.is_some());
                self.own = Some(holding);
            }
            Owner::Library if is_named && !is_wrapper && self.own.is_none() => {
                self.library = Some(advance(self.library, here, true, code));
            }
            Owner::Runtime if is_named && !is_wrapper && self.own.is_none() => {
                let goes_on = self.runtime == self.callee && is_in_standard_library(site);
                self.runtime = self.runtime.filter(|_| !goes_on).or(Some(id));
            }
            _ => {}
        }
        if is_named && site.frame.kind == FrameKind::Code && self.own.is_none() {
            self.callee = Some(id);
        }
        self
    }

    /// Forgets the frames so far that are only the inside of this wrapper.
    fn leave_out_insides(&mut self, wrapper: &Site, code: &Sites<'_>) {
        if wrapper.wrapping.answer == Wrapping::Allocator {
            *self = Self { leaf: self.leaf, ..Self::default() };
        }
        let is_part = |id: SiteId| {
            let site = code.site(id);
            site.frame.symbol.is_empty() || is_part_of(&site.evidence(), &wrapper.evidence())
        };
        let is_inside =
            |holding: &mut Holding| is_part(holding.line) && holding.caller.is_none_or(is_part);
        self.own.take_if(is_inside);
        self.library.take_if(is_inside);
    }

    /// Takes a frame that has a closure of the program's `function` among its generic arguments.
    fn name_closure(&mut self, function: SiteId, site: &Site, code: &Sites<'_>) {
        let short = &site.symbol.short;
        match &mut self.own {
            Some(holding) if !is_named(code.site(holding.function)) => holding.function = function,
            // Without debug information, a closure has no frame apart from the one that invokes it.
            None if site.frame.file.is_empty()
                && site.owner() == Owner::Runtime
                && is_scaffolding(&short.path(), short.last()) =>
            {
                self.own =
                    Some(Holding { line: function, function, via: self.callee, caller: None });
            }
            _ => {}
        }
    }

    /// serde's derive writes a visitor into the program's crate, all on the attribute's line.
    /// `derive(Clone)` is alike. Nobody can change that code, so the function that asked for the value holds it.
    fn is_derived(&self, site: &Site, code: &Sites<'_>) -> bool {
        let is_on_its_line = |derived: SiteId| {
            let derived = &code.site(derived).frame;
            derived.line.is_some()
                && (&derived.file, derived.line) == (&site.frame.file, site.frame.line)
        };
        let is_generated = || site.symbol.name.contains("::_::<impl serde");
        let calls_clone =
            || self.callee.is_some_and(|id| code.site(id).symbol.short.last() == "clone");
        match site.symbol.short.last() {
            "visit_map" | "visit_seq" | "visit_enum" => {
                (site.is_inlined && site.symbol.short.is_bare()) || is_generated()
            }
            "deserialize" if is_generated() => true,
            "clone" if site.frame.file.ends_with(".rs") && calls_clone() => true,
            _ => self.derived.is_some_and(is_on_its_line),
        }
    }
}

fn is_in_standard_library(site: &Site) -> bool {
    let short = &site.symbol.short;
    short.namespace().is_some() && !is_scaffolding(&short.path(), short.last())
}

/// Code without a symbol counts as named, after its module.
fn is_named(site: &Site) -> bool {
    site.symbol.short.function_name().is_some()
}

/// Valgrind names a closure's frame in full, and the function that it is inlined into without its path.
fn is_bare_form(bare: &ShortName, whole: &ShortName) -> bool {
    bare.is_bare() && is_closure(whole.last()) && bare.function_name() == whole.function_name()
}

/// The holding after one more frame of its owner.
fn advance(
    known: Option<Holding>,
    here: Holding,
    here_is_named: bool,
    code: &Sites<'_>,
) -> Holding {
    let Some(mut holding) = known else { return here };
    if !here_is_named || holding.caller.is_some() {
        return holding;
    }
    let (function, next) = (
        &code.site(holding.function).whole_symbol().short,
        &code.site(here.line).whole_symbol().short,
    );
    if function.function_name().is_none() && !code.by_module {
        holding.function = here.line;
    } else if code.by_module || !(function.is_same_function(next) || is_bare_form(next, function)) {
        holding.caller = Some(here.line);
    }
    holding
}
