//! Naming a profile's locations: finding a file for each module, and then reading each file once.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use foldhash::{HashMap, HashSet};

use super::{
    addresses::{self, Wanted},
    lookup, merge,
    object::Object,
    placing::{self, Placement},
    search::{Search, executables, real_path},
    verdicts::{Flaw, Verdicts},
};
use crate::{
    profile::{About, Detail, Frame, FrameSource, Module, Named, Naming, Sources, Tables},
    symbol::{is_allocator_object, is_runtime_object},
};

/// A module, and the locations that the profile says are in it.
struct Group<'a> {
    module: Arc<Module>,
    inside: Vec<Wanted<'a>>,
}

impl Group<'_> {
    fn has_nameless(&self) -> bool {
        self.inside.iter().any(Wanted::is_nameless)
    }
}

struct Placed<'a> {
    object: Rc<Object>,
    module: Arc<Module>,
    placement: Placement<'a>,
}

struct Stage<'a> {
    about: &'a About,
    search: Search<'a>,
    verdicts: Verdicts,
    /// The locations without a module that no file has claimed yet. Valgrind names no module where it
    /// knows the line.
    loose: Vec<Wanted<'a>>,
    placed: Vec<Placed<'a>>,
    /// Why each file that the user named did not fit.
    given_flaws: HashMap<PathBuf, Flaw>,
}

pub(crate) fn name_locations(about: &About, tables: &Tables, sources: &Sources) -> Naming {
    let (groups, mut loose) = group(tables, &about.modules);
    if about.frame_source != FrameSource::Valgrind {
        loose.clear();
    }
    let mut stage = Stage {
        about,
        search: Search::new(sources),
        verdicts: Verdicts::default(),
        loose,
        placed: vec![],
        given_flaws: HashMap::default(),
    };
    let mut naming = Naming { locations: vec![None; tables.location_count()], ..Naming::default() };
    for group in &groups {
        naming.details.insert(group.module.identity(), Detail::None);
        stage.place_group(group, sources);
    }
    if !groups.iter().any(|group| group.module.is_executable()) {
        stage.place_executable(sources);
    }
    stage.place_libraries();
    stage.look_up(tables, &mut naming);
    stage.judge_given(sources);
    naming.warnings = stage.verdicts.warnings();
    naming
}

/// The groups, and the locations that are in none.
fn group<'a>(tables: &'a Tables, recorded: &[Module]) -> (Vec<Group<'a>>, Vec<Wanted<'a>>) {
    let (mut groups, mut loose, mut positions) = (vec![], vec![], HashMap::default());
    for wanted in addresses::list(tables) {
        let labelled = tables.location(wanted.location).module.as_deref();
        let Some(module) = Module::find(recorded, wanted.address).or(labelled) else {
            loose.push(wanted);
            continue;
        };
        let position = *positions.entry(std::ptr::from_ref(module)).or_insert_with(|| {
            groups.push(Group { module: Arc::new(module.clone()), inside: vec![] });
            groups.len() - 1
        });
        groups[position].inside.push(wanted);
    }
    (groups, loose)
}

impl<'a> Stage<'a> {
    fn place_group(&mut self, group: &Group<'a>, sources: &Sources) {
        let (module, name) = (&group.module, group.module.name());
        let is_runtime = is_runtime_object(name);
        let is_sparse = self.about.frame_source == FrameSource::Valgrind
            || group.inside.iter().any(|wanted| wanted.outermost.line.is_none());
        let is_wanted = group.has_nameless() || (is_sparse && !is_runtime) || self.is_given(name);
        if !is_wanted || name.starts_with('[') || is_allocator_object(name) {
            return;
        }
        let mut paths = self.search.module_paths(module);
        if module.is_executable() {
            paths.extend(executables(&self.about.command, sources));
        }
        let is_placed = self.try_given(group)
            || self.try_paths(group, &paths)
            || module
                .build_id
                .as_ref()
                .is_some_and(|id| self.try_paths(group, &self.search.with_build_id(id)));
        if !is_placed && group.has_nameless() && self.about.frame_source == FrameSource::Addresses {
            self.verdicts.unnamed.insert(name.to_owned());
        }
    }

    /// For a program whose every frame has a line, so that only the command names it.
    fn place_executable(&mut self, sources: &Sources) {
        let program = self.about.command.split_whitespace().next().unwrap_or_default();
        let Some(module) = Module::at(program).filter(|_| !self.loose.is_empty()) else { return };
        let mut paths = self.search.in_folders(program);
        paths.extend(executables(&self.about.command, sources));
        let group = Group { module: module.into(), inside: vec![] };
        let _ = self.try_given(&group) || self.try_paths(&group, &paths);
    }

    /// The same for libraries: those that the user named, and those that the build links to.
    fn place_libraries(&mut self) {
        let mut libraries: Vec<Vec<PathBuf>> =
            self.search.given.iter().map(|path| vec![path.clone()]).collect();
        for Placed { object, .. } in &self.placed {
            let needed = object.file.needed.iter().filter(|name| !is_runtime_object(name));
            libraries.extend(needed.map(|name| self.search.library_paths(&object.file, name)));
        }
        for paths in libraries {
            let is_known = |path: &PathBuf| self.verdicts.is_rejected(path) || self.is_used(path);
            if self.loose.is_empty() || paths.iter().any(is_known) {
                continue;
            }
            // A library that allocates nothing has no address to fit, so a misfit says nothing.
            paths.iter().any(|path| {
                let module = Module::at(&real_path(path).to_string_lossy()).unwrap_or_default();
                self.try_path(&Group { module: module.into(), inside: vec![] }, path).is_ok()
            });
        }
    }

    fn is_given(&self, name: &str) -> bool {
        self.search.given.iter().any(|path| path.file_name().is_some_and(|given| given == name))
    }

    fn is_used(&self, path: &Path) -> bool {
        let path = real_path(path);
        self.verdicts.used.iter().any(|used| real_path(used) == path)
    }

    /// The user's files may have been renamed, so each is tried for every module.
    fn try_given(&mut self, group: &Group<'a>) -> bool {
        let has_name =
            |path: &Path| path.file_name().is_some_and(|name| name == group.module.name());
        let mut given = self.search.given.clone();
        given.sort_by_key(|path| !has_name(path));
        // Without an address of its own, a module can only be told by its kind.
        given.retain(|path| {
            !group.inside.is_empty()
                || Module::at(&path.to_string_lossy()).is_some_and(|module| module.is_executable())
        });
        for path in given {
            let Err(flaw) = self.try_path(group, &path) else { return true };
            if has_name(&path)
                || (group.module.is_executable() && !self.given_flaws.contains_key(&path))
            {
                self.given_flaws.insert(path, flaw);
            }
        }
        false
    }

    /// Files that do not fit are reported only if none does.
    fn try_paths(&mut self, group: &Group<'a>, paths: &[PathBuf]) -> bool {
        let (mut flawed, mut seen) = (vec![], HashSet::default());
        seen.extend(self.search.given.iter().map(|path| real_path(path)));
        for path in paths.iter().filter(|path| seen.insert(real_path(path))) {
            match self.try_path(group, path) {
                Ok(()) => return true,
                Err(flaw) => flawed.push((path, flaw)),
            }
        }
        for (path, flaw) in flawed {
            if self.is_worth_saying(group, path, flaw) {
                self.verdicts.reject(path, flaw);
            }
        }
        false
    }

    fn is_worth_saying(&mut self, group: &Group<'a>, path: &Path, flaw: Flaw) -> bool {
        let has_symbols = self
            .search
            .object(path, &mut self.verdicts)
            .is_ok_and(|object| object.symbols.is_complete);
        match flaw {
            Flaw::Script => false,
            Flaw::TooFew | Flaw::Misfit if is_runtime_object(group.module.name()) => false,
            Flaw::TooFew => group.has_nameless() && has_symbols,
            _ => true,
        }
    }

    fn try_path(&mut self, group: &Group<'a>, path: &Path) -> Result<(), Flaw> {
        let object = self.search.object(path, &mut self.verdicts)?;
        let adds_nothing = !object.debug.has_dwarf() && !group.has_nameless();
        if adds_nothing && !self.search.given.iter().any(|given| given == path) {
            return Ok(());
        }
        let placement = placing::place(&object, &group.module, &group.inside, &self.loose)?;
        self.verdicts.used.extend([
            path.to_owned(),
            object.file.path.clone(),
            object.debug.path.clone(),
        ]);
        let claimed: HashSet<_> =
            placement.members.iter().map(|(wanted, _)| wanted.location).collect();
        self.loose.retain(|wanted| !claimed.contains(&wanted.location));
        let mut module =
            Module { build_id: object.file.build_id.clone(), ..(*group.module).clone() };
        if group.inside.is_empty() {
            module.path = crate::printable(&real_path(path).to_string_lossy()).into();
        }
        if !adds_nothing {
            self.placed.push(Placed { object, module: module.into(), placement });
        }
        Ok(())
    }

    fn look_up(&mut self, tables: &Tables, naming: &mut Naming) {
        let mut placed = std::mem::take(&mut self.placed);
        // Dumps of several runs have one file at many addresses.
        placed.sort_by(|a, b| a.object.file.path.cmp(&b.object.file.path));
        for same in placed.chunk_by(|a, b| Rc::ptr_eq(&a.object, &b.object)) {
            let (object, name) = (&same[0].object, same[0].module.name());
            let members = same.iter().flat_map(|placed| &placed.placement.members);
            let mut addresses: Vec<u64> = members.map(|&(_, address)| address).collect();
            addresses.sort_unstable();
            addresses.dedup();
            // The C library's DWARF takes longer to unpack than all the rest, for lines that nobody needs.
            let reads_dwarf =
                object.debug.has_dwarf() && (!is_runtime_object(name) || self.is_given(name));
            let frames =
                lookup::frames(object, &addresses, reads_dwarf, &self.search, &mut self.verdicts);
            let found: HashMap<u64, Vec<Frame>> = addresses.into_iter().zip(frames).collect();
            for placed in same {
                self.name_members(placed, &found, tables, naming);
            }
        }
    }

    fn name_members(
        &mut self,
        placed: &Placed<'a>,
        found: &HashMap<u64, Vec<Frame>>,
        tables: &Tables,
        naming: &mut Naming,
    ) {
        let Placed { object, module, placement: Placement { members, is_proven } } = placed;
        let given = |wanted: &Wanted<'_>| -> Vec<&Frame> {
            tables.location(wanted.location).frames.iter().map(|&id| tables.frame(id)).collect()
        };
        let is_edited = !is_proven
            && members
                .iter()
                .any(|(wanted, address)| merge::contradicts(&given(wanted), &found[address]));
        let mut detail = match found.values().flatten().any(|frame| frame.line.is_some()) {
            true => Detail::Lines,
            false if object.symbols.is_complete => Detail::Symbols,
            false => Detail::Functions,
        };
        for (wanted, address) in members {
            let given = given(wanted);
            let frames =
                merge::merge(&given, found[address].clone(), !is_edited).unwrap_or_else(|| {
                    detail = if is_edited { Detail::Mixed } else { detail };
                    given.into_iter().cloned().collect()
                });
            naming.locations[wanted.location.0 as usize] =
                Some(Named { module: module.clone(), frames: frames.into() });
        }
        naming.details.insert(module.identity(), detail);
        let path = object.file.path.display().to_string();
        if is_edited {
            self.verdicts.edited.insert(path);
        } else if !is_proven && !is_runtime_object(module.name()) {
            self.verdicts.unproven.insert(path);
        }
    }

    /// Rejects each file that the user named and that nothing used.
    fn judge_given(&mut self, sources: &Sources) {
        let (used, unused): (Vec<&PathBuf>, Vec<&PathBuf>) =
            self.search.given.iter().partition(|path| self.is_used(path));
        for path in unused {
            let flaw = match self.search.file(path) {
                Err(flaw) => flaw,
                Ok(_) if sources.serves_several && !used.is_empty() => continue,
                Ok(file) if !file.has_code => Flaw::NoCode,
                Ok(_) => self.given_flaws.get(path).copied().unwrap_or(Flaw::Misfit),
            };
            self.verdicts.reject(path, flaw);
        }
    }
}
