//! What each site is called, whose it is, and which frame it becomes.

use std::{borrow::Cow, rc::Rc};

use foldhash::HashMap;

use super::{
    Frame, FrameId, Frames, Granularity, Transform,
    filter::{Role, Roles, Seen},
};
use crate::{
    Tree,
    profile::{Marker, Site, SiteId, SiteKind, SiteTable, StackId},
    symbol::{Evidence, Judge, Owner, ShortName, Verdict, demangle},
    text::base_name,
};

/// A site in one stack. Whose a bare inlined name is depends on its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub site: SiteId,
    pub owner: Owner,
}

/// What all the call sites of one function share.
struct Function<'a> {
    name: Cow<'a, str>,
    /// Of the demangled name, even when that is not shown.
    short: ShortName,
}

pub(super) struct SiteInfo<'a> {
    function: Rc<Function<'a>>,
    address: Option<u64>,
    verdict: Verdict,
    is_inlined: bool,
    frame: Option<FrameId>,
    pub roles: Roles,
    pub is_scaffolding: bool,
    pub is_named: bool,
}

/// How much of its file's path tells a function from others of the same name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distinction {
    FileName,
    Path,
}

/// The sites of one profile that its chosen trees use.
pub(super) struct Names<'a> {
    table: &'a SiteTable,
    transform: &'a Transform,
    program: String,
    /// For each site in the table, its position in `used`.
    positions: Vec<u32>,
    used: Vec<SiteInfo<'a>>,
    seen: Seen,
    namesakes: Rc<HashMap<String, Distinction>>,
}

/// The name of a site's function: its symbol, or else what is known of its place.
pub(super) fn function_name(site: &Site, no_demangle: bool) -> Cow<'_, str> {
    match (&*site.symbol, &*site.object) {
        ("", "") => "[unknown]".into(),
        ("", object) => format!("[{}]", base_name(object)).into(),
        (symbol, _) if no_demangle || site.kind != SiteKind::Code => symbol.into(),
        (symbol, _) => demangle(symbol),
    }
}

impl<'a> Names<'a> {
    /// Each slice holds trees of one profile.
    pub fn of_profiles(profiles: &[&'a [Tree]], transform: &'a Transform) -> Vec<Self> {
        let mut all: Vec<Self> = profiles.iter().map(|trees| Self::new(trees, transform)).collect();
        // Judged within each profile, so that a function still lines up after its file is renamed.
        let mut namesakes = HashMap::default();
        all.iter().for_each(|names| names.find_namesakes(&mut namesakes));
        let namesakes = Rc::new(namesakes);
        all.iter_mut().for_each(|names| names.namesakes = namesakes.clone());
        all
    }

    fn new(trees: &'a [Tree], transform: &'a Transform) -> Self {
        let (table, about) = (&*trees[0].table, &trees[0].about);
        let (used, inlined) = used_sites(trees);
        let mut functions: HashMap<(&str, &str, bool), Rc<Function<'a>>> = HashMap::default();
        let mut function_of = |site: &'a Site| {
            let object = if site.symbol.is_empty() { &*site.object } else { "" };
            let function = functions
                .entry((&site.symbol, object, site.kind == SiteKind::Code))
                .or_insert_with(|| {
                    let demangled = function_name(site, false);
                    let short = if site.kind == SiteKind::Code {
                        ShortName::new(&demangled)
                    } else {
                        ShortName::whole(&demangled)
                    };
                    Rc::new(Function {
                        name: if transform.no_demangle {
                            function_name(site, true)
                        } else {
                            demangled
                        },
                        short,
                    })
                });
            function.clone()
        };
        let functions: Vec<_> = used.iter().map(|&id| function_of(table.site(id))).collect();
        let evidence = used
            .iter()
            .zip(&functions)
            .map(|(&id, function)| Evidence { site: table.site(id), name: &function.short });
        let evidence: Vec<Evidence<'_>> = evidence.collect();
        let judge = Judge::new(about.program(), &evidence);

        let (mut positions, mut infos, mut seen) =
            (vec![u32::MAX; table.sites().len()], vec![], Seen::default());
        for ((id, function), evidence) in used.iter().zip(&functions).zip(&evidence) {
            let site = evidence.site;
            let roles = Roles::of(&function.name, site, transform, &mut seen);
            let verdict = match site.kind {
                SiteKind::Code if roles.has(Role::Own) => Verdict::Is(Owner::Program),
                SiteKind::Code if roles.has(Role::Library) => Verdict::Is(Owner::Library),
                _ => judge.verdict(evidence),
            };
            positions[id.0 as usize] = infos.len() as u32;
            infos.push(SiteInfo {
                function: function.clone(),
                address: site.address,
                verdict,
                is_inlined: inlined[id.0 as usize],
                frame: None,
                roles,
                is_scaffolding: transform.tidy
                    && (verdict == Verdict::Main || Judge::is_scaffolding(&function.short)),
                is_named: !site.symbol.is_empty()
                    && &*site.symbol != "UnknownInlinedFun"
                    && !site.symbol.starts_with('{'),
            });
        }
        Self {
            table,
            transform,
            program: trees[0].module_name.clone(),
            positions,
            used: infos,
            seen,
            namesakes: Rc::default(),
        }
    }

    pub fn site(&self, id: SiteId) -> &SiteInfo<'a> {
        &self.used[self.positions[id.0 as usize] as usize]
    }

    pub fn patterns_seen(self) -> Seen {
        self.seen
    }

    /// Finds the bare names that stand for several functions. Without inline information, one
    /// function's call sites can lie in many headers, so headers count only for inlined frames.
    fn find_namesakes(&self, namesakes: &mut HashMap<String, Distinction>) {
        let is_source = |file: &str| {
            file.rsplit_once('.')
                .is_some_and(|(_, end)| matches!(end, "c" | "cc" | "cpp" | "cxx" | "rs" | "zig"))
        };
        let mut files: HashMap<&str, HashMap<&str, &str>> = HashMap::default();
        for (site, &position) in self.table.sites().iter().zip(&self.positions) {
            let Some(info) = self.used.get(position as usize) else { continue };
            if site.file.is_empty()
                || !info.function.short.is_bare()
                || !(info.is_inlined || is_source(&site.file))
            {
                continue;
            }
            let by_name = files.entry(self.grouping_name(info)).or_default();
            let collides =
                *by_name.entry(base_name(&site.file)).or_insert(&site.file) != &*site.file;
            if collides || by_name.len() > 1 {
                let needed = if collides { Distinction::Path } else { Distinction::FileName };
                let known = namesakes.entry(self.grouping_name(info).to_owned()).or_insert(needed);
                *known = needed.max(*known);
            }
        }
    }

    /// The name under which bare functions would merge.
    fn grouping_name<'i>(&self, info: &'i SiteInfo<'a>) -> &'i str {
        if self.transform.short_names { info.function.short.last() } else { &info.function.name }
    }

    /// Settles whose each site is, from the outermost inwards.
    pub fn judge(&self, sites: &[SiteId], steps: &mut Vec<Step>) {
        steps.clear();
        let mut caller: Option<(Option<u64>, Owner)> = None;
        for (index, &site) in sites.iter().enumerate() {
            let info = self.site(site);
            let callee = || sites.get(index + 1).map(|&callee| self.site(callee));
            let host =
                caller.filter(|(address, _)| *address == info.address).map(|(_, owner)| owner);
            let owner = match info.verdict {
                Verdict::Is(owner) => owner,
                Verdict::Main if callee().is_some_and(|callee| starts_rust(&callee.function)) => {
                    Owner::Runtime
                }
                Verdict::Main => Owner::Program,
                Verdict::RuntimeIfInlined(otherwise) => host.map_or(otherwise, |_| Owner::Runtime),
                Verdict::CallersIfInlined(otherwise) => host.unwrap_or(otherwise),
            };
            caller = Some((info.address, owner));
            steps.push(Step { site, owner });
        }
    }

    /// The stack of frames that the steps become.
    pub fn intern(
        &mut self,
        steps: &[Step],
        frames: &mut Frames,
        (ids, owners): &mut (Vec<FrameId>, Vec<Owner>),
    ) -> StackId {
        let by_module = self.transform.granularity == Granularity::Module;
        ids.clear();
        owners.clear();
        for step in steps {
            let position = self.positions[step.site.0 as usize] as usize;
            let info = &self.used[position];
            let id = match info.frame {
                _ if by_module
                    && info.is_inlined
                    && info.function.short.is_bare()
                    && owners.last() == Some(&step.owner) =>
                {
                    continue;
                }
                _ if by_module => {
                    frames.intern(Frame::named(self.module(*step), SiteKind::Event), "")
                }
                Some(id) => id,
                None => {
                    let (frame, distinction) = self.frame(step.site);
                    *self.used[position].frame.insert(frames.intern(frame, distinction))
                }
            };
            if ids.last() != Some(&id) || !(by_module || self.transform.collapse_recursion) {
                ids.push(id);
                owners.push(step.owner);
            }
        }
        if self.transform.reverse {
            ids.reverse();
            owners.reverse();
        }
        frames.intern_stack(ids, owners)
    }

    /// The frame, and what tells it from others of its name.
    fn frame(&self, id: SiteId) -> (Frame, &'a str) {
        let (site, info) = (self.table.site(id), self.site(id));
        let function = &info.function;
        let name = if self.transform.short_names && !self.transform.no_demangle {
            function.short.path()
        } else {
            function.name.to_string()
        };
        let mut frame =
            Frame { file: site.file.clone(), line: site.line, ..Frame::named(name, site.kind) };
        let granularity = self.transform.granularity;
        if granularity != Granularity::Function && !site.file.is_empty() {
            frame.name += &site.line.map_or_else(
                || format!(" ({})", site.file),
                |line| format!(" ({}:{line})", site.file),
            );
        }
        if let (Granularity::Address, Some(address)) = (granularity, site.address) {
            frame.name += &format!(" 0x{address:X}");
        }
        let distinction =
            match self.namesakes.get(self.grouping_name(info)).filter(|_| function.short.is_bare())
            {
                Some(Distinction::FileName) => base_name(&site.file),
                Some(Distinction::Path) => &site.file,
                None => "",
            };
        frame.has_namesakes = !distinction.is_empty();
        (frame, distinction)
    }

    fn module(&self, step: Step) -> String {
        let (site, function) = (self.table.site(step.site), &self.site(step.site).function);
        let object = base_name(&site.object);
        // A capital marks a class outside any namespace.
        let namespace = function.short.namespace().filter(|name| {
            !name.starts_with(|c: char| c.is_ascii_uppercase()) || function.short.parts().len() > 2
        });
        match (namespace, step.owner) {
            (_, Owner::Group | Owner::Event | Owner::Unknown) => function.name.to_string(),
            (Some(namespace), _) if namespace != "main" => namespace.to_owned(),
            (_, Owner::Runtime) if &*site.symbol == "main" => "std".to_owned(),
            _ if object.contains(".so") || object.starts_with('[') => {
                format!("[{}]", object.trim_matches(['[', ']']))
            }
            (_, Owner::Program) => self.program.clone(),
            (_, Owner::Runtime)
                if site.file.is_empty()
                    || site.file.ends_with(".c")
                    || site.file.ends_with(".S") =>
            {
                "[C runtime]".to_owned()
            }
            (_, Owner::Runtime) => "std".to_owned(),
            _ if site.file.is_empty() => "[unknown library]".to_owned(),
            _ => format!("[{}]", base_name(&site.file)),
        }
    }
}

fn starts_rust(callee: &Function<'_>) -> bool {
    callee.short.last().starts_with("lang_start")
}

/// The sites in the trees' stacks, and for every site in the table whether it was seen inlined.
fn used_sites(trees: &[Tree]) -> (Vec<SiteId>, Vec<bool>) {
    let table = &trees[0].table;
    let addresses: Vec<u64> = table.sites().iter().map(|site| site.address.unwrap_or(0)).collect();
    let (mut is_used, mut inlined) = (vec![false; addresses.len()], vec![false; addresses.len()]);
    let mut is_done = vec![false; table.stack_count()];
    is_used[..Marker::ALL.len()].fill(true);
    for sample in trees.iter().flat_map(|tree| &tree.folded.samples) {
        if std::mem::replace(&mut is_done[sample.stack.0 as usize], true) {
            continue;
        }
        let mut caller = (usize::MAX, 0);
        for site in table.stack(sample.stack).iter().map(|site| site.0 as usize) {
            is_used[site] = true;
            inlined[site] |= caller.0 != site && caller.1 == addresses[site] && caller.1 != 0;
            caller = (site, addresses[site]);
        }
    }
    // Sorted, so that the result does not depend on which other trees were read before these.
    let mut used: Vec<SiteId> =
        (0..addresses.len() as u32).filter(|&site| is_used[site as usize]).map(SiteId).collect();
    used.sort_unstable_by_key(|&id| {
        (table.site(id).address, &table.site(id).symbol, &table.site(id).file)
    });
    (used, inlined)
}
