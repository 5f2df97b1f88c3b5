//! The one definition of who holds a stack's weight.
//!
//! ```text
//! main; serve; handle; {closure}; xmalloc; Vec::push; alloc
//!       caller holder  its line   via
//! ```
//!
//! The holder is the innermost frame that is the program's own and not an allocator wrapper. A
//! stack without one goes to its innermost such frame in a library, and else to its marker or leaf.

use crate::{
    Granularity,
    profile::FrameKind,
    symbol::{Owner, ShortName, Wrapping, is_closure, is_scaffolding},
    transform::{CallTree, Holding, Holdings, Site, SiteId},
};

impl CallTree {
    pub(super) fn holdings(&self) -> &Holdings {
        self.holdings.get_or_init(|| {
            let mut searches = vec![Search::default()];
            let places = self.stacks.scan(0, |inner: u32, _, site| {
                let search = &searches[inner as usize];
                if search.is_over {
                    return inner;
                }
                match search.with(site, self) {
                    next if next == *search => inner,
                    next => {
                        searches.push(next);
                        searches.len() as u32 - 1
                    }
                }
            });
            Holdings { places, list: searches.iter().map(Search::result).collect() }
        })
    }
}

/// What the frames so far, from the innermost, have shown.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Search {
    own: Option<Holding>,
    library: Option<Holding>,
    /// The outermost of each.
    marker: Option<SiteId>,
    own_wrapper: Option<Holding>,
    leaf: Option<SiteId>,
    /// The latest named frame, and whether that is any other than an allocator.
    callee: Option<SiteId>,
    callee_has_purpose: bool,
    /// The latest frame that a macro wrote.
    derived: Option<SiteId>,
    /// No later frame can change the result.
    is_over: bool,
}

impl Search {
    fn result(&self) -> Holding {
        let alone = |site| Holding { line: site, function: site, via: None, caller: None };
        // A wrapper that nothing is known to call is all that there is of the program.
        let found = self.own.or(self.library).or(self.marker.map(alone)).or(self.own_wrapper);
        found.unwrap_or(alone(self.leaf.unwrap_or_default()))
    }

    fn with(mut self, id: SiteId, tree: &CallTree) -> Self {
        let site = tree.site(id);
        match site.frame.kind {
            FrameKind::Process => return self,
            FrameKind::Marker(_) => self.marker = Some(id),
            _ => {}
        }
        self.leaf.get_or_insert(id);
        // A module stands for all its functions.
        let by_module = tree.granularity == Granularity::Module;
        let is_named = by_module || is_named(site);
        // Code without a symbol that a wrapper calls is the inside of that wrapper.
        let is_inside = |holding: &Holding| {
            holding.caller.is_none() && tree.site(holding.line).frame.symbol.is_empty()
        };
        if site.wrapping != Wrapping::No && !by_module {
            self.own.take_if(|holding| is_inside(holding));
            self.library.take_if(|holding| is_inside(holding));
        }
        let is_wrapper = !by_module
            && match site.wrapping {
                Wrapping::No => false,
                Wrapping::WhereItCallsAllocator => !self.callee_has_purpose,
                Wrapping::Always => true,
            };
        let here = Holding { line: id, function: id, via: self.callee, caller: None };
        if let Some(function) = site.closure_of {
            self.name_closure(function, site, tree);
        }
        let is_derived = !by_module && self.is_derived(site, tree);
        if is_derived {
            self.derived = Some(id);
        }
        match site.owner {
            Owner::Program if is_wrapper => self.own_wrapper = Some(here),
            Owner::Program if is_derived => {}
            Owner::Program => {
                let mut holding = advance(self.own, here, is_named, tree);
                if tree.site(holding.function).symbol.short.function_name().is_none() {
                    holding.function = site.stands_in.unwrap_or(holding.function);
                }
                (self.own, self.is_over) = (Some(holding), holding.caller.is_some());
            }
            Owner::Library if is_named && !is_wrapper && self.own.is_none() => {
                self.library = Some(advance(self.library, here, true, tree));
            }
            _ => {}
        }
        if is_named && site.frame.kind == FrameKind::Code && self.own.is_none() {
            self.callee = Some(id);
            self.callee_has_purpose = !is_wrapper && !site.frame.symbol.is_empty();
        }
        self
    }

    /// Takes a frame that has a closure of the program's `function` among its generic arguments.
    fn name_closure(&mut self, function: SiteId, site: &Site, tree: &CallTree) {
        let short = &site.symbol.short;
        match &mut self.own {
            Some(holding) if !is_named(tree.site(holding.function)) => holding.function = function,
            // Without debug information, a closure has no frame apart from the one that invokes it.
            None if site.frame.file.is_empty()
                && site.owner == Owner::Runtime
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
    fn is_derived(&self, site: &Site, tree: &CallTree) -> bool {
        let is_on_its_line = |derived: SiteId| {
            let derived = &tree.site(derived).frame;
            derived.line.is_some()
                && (&derived.file, derived.line) == (&site.frame.file, site.frame.line)
        };
        let is_generated = || site.symbol.name.contains("::_::<impl serde");
        let calls_clone =
            || self.callee.is_some_and(|id| tree.site(id).symbol.short.last() == "clone");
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

/// Code without a symbol counts as named, after its module.
fn is_named(site: &Site) -> bool {
    site.symbol.short.function_name().is_some()
}

/// Valgrind names a closure's frame in full, and the function that it is inlined into without its path.
fn is_bare_form(bare: &ShortName, whole: &ShortName) -> bool {
    bare.is_bare() && is_closure(whole.last()) && bare.function_name() == whole.function_name()
}

/// The holding after one more frame of its owner.
fn advance(known: Option<Holding>, here: Holding, here_is_named: bool, tree: &CallTree) -> Holding {
    let Some(mut holding) = known else { return here };
    if !here_is_named || holding.caller.is_some() {
        return holding;
    }
    let (function, next) =
        (&tree.site(holding.function).symbol.short, &tree.site(here.line).symbol.short);
    if function.function_name().is_none() && tree.granularity != Granularity::Module {
        holding.function = here.line;
    } else if tree.granularity == Granularity::Module
        || !(function.is_same_function(next) || is_bare_form(next, function))
    {
        holding.caller = Some(here.line);
    }
    holding
}
