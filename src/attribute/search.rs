//! Going outwards through one stack's frames, to find its [`Holding`].

use super::{
    doubt::{Assumed, Doubt},
    holding::Holding,
    site::{Site, SiteId},
    verdict::{Certainty, Owner, Wrapping},
    wrapper::is_part_of,
};
use crate::{
    profile::FrameKind,
    symbol::{ShortName, UNKNOWN_INLINED, is_closure},
};

pub(super) struct Sites<'a> {
    pub sites: &'a [Site],
    pub by_module: bool,
}

impl Sites<'_> {
    fn site(&self, id: SiteId) -> &Site {
        &self.sites[id.index()]
    }
}

/// What the frames so far, from the innermost, have shown.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Search {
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

    /// The innermost frame that only a guess keeps from being the holder.
    passed: Option<Doubt>,
    /// The latest frame that a derive macro wrote.
    derived: Option<SiteId>,
    /// No later frame can change the result.
    is_over: bool,
}

impl Search {
    pub fn result(&self) -> Holding {
        let alone =
            |site| Holding { line: site, function: site, via: None, caller: None, doubt: None };
        // A wrapper that nothing is known to call is all that there is of the program.
        let found = self.own.or(self.library).or(self.marker.map(alone)).or(self.own_wrapper);
        found.unwrap_or(alone(self.runtime.or(self.leaf).unwrap_or_default()))
    }

    /// Whether that frame could still change the result.
    pub fn is_open_to(&self, site: &Site) -> bool {
        !self.is_over || site.wrapping.answer == Wrapping::Allocator
    }

    pub fn with(mut self, id: SiteId, code: &Sites<'_>) -> Self {
        let site = code.site(id);
        match site.frame.kind {
            FrameKind::Process => return self,
            FrameKind::Marker(_) => self.marker = Some(id),
            _ => {}
        }
        self.leaf.get_or_insert(id);
        let by_module = code.by_module;
        let is_named = by_module || site.is_named();
        let is_wrapper = site.is_wrapper() && !by_module;
        let inside = self.own.map(|holding| holding.function);
        if is_wrapper {
            self.leave_out_insides(site, code);
        }
        if self.own.is_none() && self.passed.is_none() && is_named && !by_module {
            self.passed = doubt_of_passing(id, inside, site);
        }
        let here = Holding { line: id, function: id, via: self.callee, caller: None, doubt: None };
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
                let doubt = self.passed.or_else(|| doubt_of_main(id, site).filter(|_| !by_module));
                let mut holding = advance(self.own, Holding { doubt, ..here }, is_named, code);
                if !code.site(holding.function).is_named() {
                    holding.function = site.written_in.unwrap_or(holding.function);
                }
                if self.own.is_some() && holding.doubt.is_none() && !by_module {
                    holding.doubt = doubt_of_holder(&holding, id, code);
                }
                let may_be_doubted =
                    holding.doubt.is_none() && code.site(holding.line).owner.is_guess();
                // The search goes on one frame past the caller, since a wrapper there could show that
                // the holder and its caller are its own parts.
                self.is_over =
                    self.own.is_some_and(|known| known.caller.is_some()) && !may_be_doubted;
                self.own = Some(holding);
            }
            Owner::Library if is_named && !is_wrapper && self.own.is_none() => {
                self.library = Some(advance(self.library, here, true, code));
            }
            Owner::Runtime if is_wrapper && self.own.is_none() => self.runtime = None,
            Owner::Runtime if is_named && self.own.is_none() => {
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
        let is_programs = wrapper.owner() == Owner::Program;
        let is_part = |id: SiteId| {
            let site = code.site(id);
            let is_told_otherwise =
                site.wrapping.certainty == Certainty::Certain && !site.is_wrapper();
            !is_told_otherwise
                && (site.frame.symbol.is_empty()
                    || (is_programs && site.signs.has_hint_of_kind())
                    || is_part_of(&site.evidence(), &wrapper.evidence()))
        };
        let is_inside =
            |holding: &mut Holding| is_part(holding.line) && holding.caller.is_none_or(is_part);
        self.own.take_if(is_inside);
        self.library.take_if(is_inside);
        // What seems to be a wrapper is one, if a sure wrapper calls it.
        let is_settled = |doubt: &mut Doubt| {
            is_part(doubt.frame)
                || (is_programs && doubt.assumed == Assumed::Wrapper && doubt.other == doubt.frame)
        };
        self.passed.take_if(|doubt| !wrapper.wrapping.is_guess() && is_settled(doubt));
    }

    /// Takes a frame that has a closure of the program's `function` among its generic arguments.
    fn name_closure(&mut self, function: SiteId, site: &Site, code: &Sites<'_>) {
        match &mut self.own {
            Some(holding) if !code.site(holding.function).is_named() => holding.function = function,
            // Without debug information, a closure has no frame apart from the one that invokes it.
            None if site.frame.file.is_empty()
                && site.owner() == Owner::Runtime
                && site.is_scaffolding() =>
            {
                self.own = Some(Holding {
                    line: function,
                    function,
                    via: self.callee,
                    caller: None,
                    doubt: self.passed,
                });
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

/// `inside` is the function that would hold the stack, if the site were no wrapper with that as its part.
fn doubt_of_passing(frame: SiteId, inside: Option<SiteId>, site: &Site) -> Option<Doubt> {
    if site.owner() == Owner::Program && site.is_wrapper() && site.wrapping.is_guess() {
        return Some(Doubt { assumed: Assumed::Wrapper, frame, other: inside.unwrap_or(frame) });
    }
    site.is_library_by_guess().then_some(Doubt { assumed: Assumed::Library, frame, other: frame })
}

/// A compiler inlines a function that has one caller, so much of a program ends up in `main`.
fn doubt_of_main(frame: SiteId, site: &Site) -> Option<Doubt> {
    let has_only_symbol = site.frame.file.is_empty() && !site.object().is_empty();
    (has_only_symbol && site.symbol.short.last() == "main").then_some(Doubt {
        assumed: Assumed::NothingInlined,
        frame,
        other: frame,
    })
}

/// What a frame of the program's, further out than the holder's line, shows to be in doubt.
fn doubt_of_holder(holding: &Holding, other: SiteId, code: &Sites<'_>) -> Option<Doubt> {
    let (line, function, next) =
        (code.site(holding.line), code.site(holding.function), code.site(other));
    let is_other_crate = || {
        let crates = [function, next].map(|site| site.symbol.short.namespace());
        !function.symbol.short.has_parameters
            && matches!(crates, [Some(ours), Some(theirs)] if ours != theirs)
    };
    let is_nameless_function = || {
        let name = line.symbol.short.last();
        name == UNKNOWN_INLINED || name.starts_with("{async_fn")
    };
    // A closure lies in the file of the function that it is written in.
    let may_be_other_function = next.address == line.address
        || (other == holding.function && next.frame.file != line.frame.file);
    // If the caller only allocates for others, so do its own parts.
    let is_helper_around = |&caller: &SiteId| {
        let site = code.site(caller);
        caller != other
            && site.wrapping.is_guess()
            && site.signs.are_nearly_some()
            && is_part_of(&line.evidence(), &site.evidence())
    };
    let (assumed, frame) = if line.is_inlined && may_be_other_function && is_nameless_function() {
        (Assumed::Name, holding.line)
    } else if holding.caller == Some(other) && function.wrapping.is_guess() {
        (Assumed::NoWrapper, holding.function)
    } else if let Some(caller) = holding.caller.filter(is_helper_around) {
        (Assumed::NoWrapper, caller)
    } else if line.owner.is_guess()
        && next.is_named()
        && (!next.owner.is_guess() || is_other_crate())
    {
        (Assumed::Own, holding.line)
    } else {
        return None;
    };
    Some(Doubt { assumed, frame, other })
}

fn is_in_standard_library(site: &Site) -> bool {
    (site.symbol.short.namespace().is_some() || site.frame.file.ends_with(".rs"))
        && !site.is_scaffolding()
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
    let is_unnamed = |site| !code.by_module && !code.site(site).is_named();
    // A nameless closure calls on behalf of the function that it is written in.
    let written_in = code.site(here.line).written_in.filter(|_| !is_unnamed(holding.function));
    let Some(named) =
        here_is_named.then_some(here.line).or(written_in).filter(|_| holding.caller.is_none())
    else {
        return holding;
    };
    let (function, next) =
        (&code.site(holding.function).whole_symbol().short, &code.site(named).whole_symbol().short);
    if is_unnamed(holding.function)
        || code.site(holding.function).is_typeless_form_of(code.site(named))
    {
        holding.function = named;
    } else if code.by_module || !(function.is_same_function(next) || is_bare_form(next, function)) {
        holding.caller = Some(named);
    }
    holding
}
