//! The kinds of box that an outline has, and which of them a frame stands for.

use foldhash::HashMap;

use crate::{
    attribute::{Owner, Site, SiteId},
    profile::FrameKind,
    text::base_name,
    transform::{CallTree, Label},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PartId(pub u32);

impl PartId {
    /// Stands for callers that there is no room for.
    pub const LEFT_OUT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Function,
    /// A run of a library's frames.
    Library,
    /// A run of frames without symbols in one module.
    Module,
    /// What a holder holds at one line.
    Line,
    LeftOut,
    /// A marker, a process, a thread or an event.
    NotCode,
}

/// A name that an outline's boxes can have.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub role: Role,
    pub text: String,
    pub label: Label,
    pub owner: Owner,
    /// One of the frames that it stands for.
    pub site: SiteId,
    /// For a line, its holder's row in the table of holders, and whether that holder is a guess.
    pub holder: Option<(u32, bool)>,
}

/// What a frame can add to an outline.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Nothing,
    /// A function of the program's, or a frame that is not code.
    Box(PartId),
    /// Each is `None` if the frame does not name it.
    InLibrary {
        function: Option<PartId>,
        library: Option<PartId>,
    },
    /// Code without a symbol, by its offset and by its module alone.
    Nameless {
        function: PartId,
        module: PartId,
    },
}

pub(super) struct Parts<'a> {
    tree: &'a CallTree,
    pub list: Vec<Part>,
    /// By their role, their text, and the file that tells a function from its namesakes.
    ids: HashMap<(Role, &'a str, &'a str), PartId>,
    /// For each site, once it is needed.
    steps: Vec<Option<Step>>,
}

impl<'a> Parts<'a> {
    pub fn new(tree: &'a CallTree) -> Self {
        let mut parts = Self {
            tree,
            list: vec![],
            ids: HashMap::default(),
            steps: vec![None; tree.sites.len()],
        };
        parts.intern(Role::LeftOut, "[more callers]", "", SiteId::default());
        parts
    }

    pub fn add(&mut self, part: Part) -> PartId {
        self.list.push(part);
        PartId(self.list.len() as u32 - 1)
    }

    fn intern(&mut self, role: Role, text: &'a str, file: &'a str, id: SiteId) -> PartId {
        if let Some(&known) = self.ids.get(&(role, text, file)) {
            return known;
        }
        let site = self.tree.site(id);
        let (text_of_part, label) = match (role, text) {
            (Role::Module, "") => ("[unknown]".to_owned(), None),
            (Role::Module, _) => (format!("[{text}]"), None),
            (Role::Function, _) => {
                (text.to_owned(), Some(Label::of_function(text, file, site.symbol.short.is_go)))
            }
            _ => (text.to_owned(), None),
        };
        let label = label.unwrap_or_else(|| Label::whole(&text_of_part));
        let part = self.add(Part {
            role,
            text: text_of_part,
            label,
            owner: site.owner(),
            site: id,
            holder: None,
        });
        self.ids.insert((role, text, file), part);
        part
    }

    /// The box of the function that the site is in, under the name that `why` uses.
    pub fn function(&mut self, id: SiteId) -> PartId {
        let (tree, site) = (self.tree, self.tree.site(id));
        if site.frame.kind != FrameKind::Code {
            return self.intern(Role::NotCode, &site.symbol.name, "", id);
        }
        let text = tree.function(id);
        let has_namesakes = !text.contains("::") && tree.name(id).has_namesakes;
        self.intern(
            Role::Function,
            text,
            if has_namesakes { base_name(&site.frame.file) } else { "" },
            id,
        )
    }

    /// For a run of frames that do not say which library they are in.
    pub fn some_library(&mut self, site: SiteId) -> PartId {
        self.intern(Role::Library, "a library", "", site)
    }

    /// Code without a symbol may have only its module's name, which need not be the same function twice.
    pub fn can_recur(&self, part: PartId) -> bool {
        let Part { role, site, .. } = self.list[part.index()];
        let frame = &self.tree.site(site).frame;
        role == Role::Library
            || (role == Role::Function && (!frame.symbol.is_empty() || frame.offset.is_some()))
    }

    pub fn step(&mut self, id: SiteId) -> Step {
        self.steps[id.index()].unwrap_or_else(|| {
            let step = self.find_step(id);
            *self.steps[id.index()].insert(step)
        })
    }

    /// What [`Self::step`] has found for the site, or nothing if it was never asked.
    pub fn known_step(&self, id: SiteId) -> Step {
        self.steps[id.index()].unwrap_or(Step::Nothing)
    }

    fn find_step(&mut self, id: SiteId) -> Step {
        let site: &'a Site = self.tree.site(id);
        match site.owner() {
            _ if site.frame.kind != FrameKind::Code => Step::Box(self.function(id)),
            _ if site.is_wrapper() => Step::Nothing,
            Owner::Program | Owner::Unknown if site.frame.symbol.is_empty() => {
                let (function, object) = (self.function(id), base_name(site.object()));
                let module = match site.frame.offset {
                    Some(_) => self.intern(Role::Module, object, "", id),
                    None => function,
                };
                Step::Nameless { function, module }
            }
            Owner::Program | Owner::Unknown => {
                let function = site.is_named().then_some(id).or(site.written_in);
                function.map_or(Step::Nothing, |function| Step::Box(self.function(function)))
            }
            Owner::Library => {
                let has_name = site.is_named() && !site.frame.symbol.is_empty() && !site.is_inlined;
                Step::InLibrary {
                    function: has_name.then(|| self.function(id)),
                    library: site.library().map(|name| self.intern(Role::Library, name, "", id)),
                }
            }
            _ => Step::Nothing,
        }
    }
}
