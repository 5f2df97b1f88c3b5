//! A call site: one frame of one location, with all that is known about it.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use super::{
    evidence::Evidence,
    known, libraries,
    paths::package,
    signs::Signs,
    verdict::{Owner, Verdict, Wrapping},
};
use crate::{
    profile::{FrameKind, Marker, Module, SourceFrame},
    symbol::{ShortName, demangle},
    text::base_name,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SiteId(pub u32);

impl SiteId {
    /// A transform's sites start with the markers, in order.
    pub fn of(marker: Marker) -> Self {
        Self(marker as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What all the call sites with one symbol share.
#[derive(Debug)]
pub(crate) struct Symbol {
    /// Demangled or, for code without a symbol, what is known of its place.
    pub name: Box<str>,
    pub short: ShortName,
    function: OnceLock<Box<str>>,
}

impl Symbol {
    pub fn of(frame: &SourceFrame, object: &str) -> Self {
        let name: Cow<'_, str> = match (&*frame.symbol, object) {
            ("", "") => {
                frame.offset.map_or("[unknown]".into(), |address| format!("{address:#x}").into())
            }
            ("", object) => match frame.offset {
                Some(offset) => format!("{}+{offset:#x}", base_name(object)).into(),
                None => format!("[{}]", base_name(object)).into(),
            },
            (symbol, _) if frame.kind == FrameKind::Code => demangle(symbol),
            (symbol, _) => symbol.into(),
        };
        let short = match frame.kind {
            FrameKind::Code if !frame.symbol.is_empty() => ShortName::in_file(&name, &frame.file),
            _ => ShortName::whole(&name),
        };
        Self::new(name.into(), short)
    }

    pub fn new(name: Box<str>, short: ShortName) -> Self {
        Self { name, short, function: OnceLock::new() }
    }

    /// `app::load` for `app::load::<u8>::{closure#0}`.
    pub fn function(&self) -> &str {
        self.function.get_or_init(|| self.short.function_parts().join("::").into())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub frame: SourceFrame,
    pub symbol: Arc<Symbol>,
    /// The symbol that its function has elsewhere, if that has more of its path.
    pub full_name: Option<Arc<Symbol>>,
    pub address: Option<u64>,
    pub module: Option<Arc<Module>>,
    /// Whether it shares its address with the frame that calls it.
    pub is_inlined: bool,
    /// Whether it is the allocator's own. No stack has such a site.
    pub is_allocator: bool,
    /// For `call_once<app::load::{closure_env#0}>`, a site for `app::load`, in which that closure is
    /// written. No stack has that site.
    pub closure_of: Option<SiteId>,
    /// For a nameless `{closure#0}` that was inlined into such a frame, the same site. It is kept
    /// here too because tidying may drop that frame.
    pub written_in: Option<SiteId>,
    pub owner: Verdict<Owner>,
    pub wrapping: Verdict<Wrapping>,
    /// What the last of the wrapper rules weigh.
    pub signs: Signs,
}

impl Site {
    /// A site that has only a name, such as a marker.
    pub fn named(kind: FrameKind, name: &str, owner: Owner) -> Self {
        let frame = SourceFrame::named(kind, name);
        let symbol = Arc::new(Symbol::of(&frame, ""));
        Self { owner: Verdict::of_non_code(owner), ..Self::new(frame, symbol) }
    }

    pub fn new(frame: SourceFrame, symbol: Arc<Symbol>) -> Self {
        Self {
            frame,
            symbol,
            full_name: None,
            address: None,
            module: None,
            is_inlined: false,
            is_allocator: false,
            closure_of: None,
            written_in: None,
            owner: Verdict::of_non_code(Owner::Unknown),
            wrapping: Verdict::of_non_code(Wrapping::No),
            signs: Signs::default(),
        }
    }

    pub fn whole_symbol(&self) -> &Symbol {
        self.full_name.as_ref().unwrap_or(&self.symbol)
    }

    pub fn owner(&self) -> Owner {
        self.owner.answer
    }

    /// Code without a symbol counts as named, after its module.
    pub fn is_named(&self) -> bool {
        self.symbol.short.function_name().is_some()
    }

    /// A closure's type names its method as `app::{impl#0}::load`, where a frame has `app::Store::load`.
    pub fn is_typeless_form_of(&self, other: &Self) -> bool {
        let name = &self.symbol.short;
        self.frame.file.is_empty()
            && name.is_in_nameless_impl()
            && name.function_name() == other.symbol.short.function_name()
    }

    pub fn is_marker(&self) -> bool {
        matches!(self.frame.kind, FrameKind::Marker(_))
    }

    pub fn is_wrapper(&self) -> bool {
        self.wrapping.answer != Wrapping::No
    }

    /// Whether it only starts the program or a thread, or passes a call on.
    pub fn is_scaffolding(&self) -> bool {
        known::is_scaffolding(&self.symbol.short.path(), self.symbol.short.last())
    }

    pub fn evidence(&self) -> Evidence<'_> {
        Evidence {
            kind: self.frame.kind,
            symbol: &self.frame.symbol,
            demangled: &self.symbol,
            name: &self.symbol.short,
            signature: self.frame.signature,
            file: &self.frame.file,
            line: self.frame.line,
            object: self.object(),
            address: self.address,
            is_inlined: self.is_inlined,
            is_allocator: self.is_allocator,
        }
    }

    /// Its module's path, or nothing.
    pub fn object(&self) -> &str {
        self.module.as_ref().map_or("", |module| &module.path)
    }

    /// The crate, namespace or shared object that it is in, if anything says.
    pub fn library(&self) -> Option<&str> {
        // A capital marks a class outside any namespace.
        let namespace =
            self.symbol.short.namespace().filter(|name| name.starts_with(char::is_lowercase));
        let object = base_name(self.object()).split_once(".so").map(|(name, _)| name);
        // `rayon_core` is part of `rayon`, as far as its users care.
        let family = |name| libraries::crate_family(name).unwrap_or(name);
        let of_go =
            || self.symbol.short.is_go.then(|| self.symbol.short.last().split('.').next())?;
        let class =
            || self.symbol.short.namespace().filter(|_| self.symbol.short.parts().len() > 2);
        of_go().or(namespace.or(package(&self.frame.file)).map(family)).or(object).or_else(class)
    }

    /// The function's whole name, as patterns see it.
    pub fn function(&self, no_demangle: bool) -> &str {
        match no_demangle && !self.frame.symbol.is_empty() {
            true => &self.frame.symbol,
            false => &self.symbol.name,
        }
    }
}
