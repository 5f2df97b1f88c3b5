//! Finding the file for each module of a profile.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use foldhash::{HashMap, HashSet};

use super::{
    choice::{Candidate, choose},
    object::Object,
    outcomes::{Flaw, Outcomes},
    placing::{self, Placement},
    search::{Search, executables, real_path},
};
use crate::{
    attribute::{is_allocator_object, is_in_system_folder, is_runtime_object},
    naming::{Group, Wanted},
    profile::{About, Detail, FrameSource, Module, is_executable},
};

impl Group<'_> {
    fn of(path: &str) -> Self {
        Self { module: Module::at(path).unwrap_or_default().into(), inside: vec![] }
    }

    fn has_nameless(&self) -> bool {
        self.inside.iter().any(Wanted::is_nameless)
    }
}

pub(super) struct Placed<'a> {
    pub object: Rc<Object>,
    pub module: Arc<Module>,
    pub placement: Placement<'a>,
}

pub(super) struct Finder<'a> {
    about: &'a About,
    pub search: Search<'a>,
    pub outcomes: Outcomes,
    /// The locations without a module that no file has claimed yet. Valgrind names no module where it
    /// knows the line.
    loose: Vec<Wanted<'a>>,
    pub placed: Vec<Placed<'a>>,
    /// Why each file that the user named was not used.
    given_flaws: HashMap<PathBuf, Flaw>,
}

impl<'a> Finder<'a> {
    pub fn place_all(about: &'a About, groups: &[Group<'a>], loose: Vec<Wanted<'a>>) -> Self {
        let search = Search::new(&about.sources);
        let mut finder = Self {
            about,
            search,
            outcomes: Outcomes::default(),
            loose,
            placed: vec![],
            given_flaws: HashMap::default(),
        };
        groups.iter().for_each(|group| finder.place_module(group));
        // Where every frame of the program has a line, only the command names it.
        if let Some(program) = about.executable()
            && !finder.loose.is_empty()
            && !groups.iter().any(|group| group.module.is_executable())
        {
            finder.place(
                &Group::of(program),
                finder.search.in_folders(program),
                executables(about),
            );
        }
        finder.place_libraries();
        finder
    }

    fn place_module(&mut self, group: &Group<'a>) {
        let (module, name) = (&group.module, group.module.name());
        let is_sparse = self.about.frame_source == FrameSource::Valgrind
            || group.inside.iter().any(|wanted| wanted.outermost.line.is_none());
        let is_wanted = group.has_nameless()
            || (is_sparse && !is_runtime_object(name))
            || self.search.is_given(name);
        if !is_wanted
            || name.starts_with('[')
            || is_allocator_object(name)
            || self.is_settled(module)
        {
            return;
        }
        let mut in_place = self.search.module_paths(module);
        if module.is_executable() {
            in_place.extend(executables(self.about));
        }
        let is_placed = self.place(group, self.search.in_folders(&module.path), in_place);
        if !is_placed && group.has_nameless() && self.about.frame_source == FrameSource::Addresses {
            self.outcomes.unnamed.insert(name.to_owned());
        }
    }

    /// Whether `record` has left nothing to look up, unless the user knows better.
    fn is_settled(&self, module: &Module) -> bool {
        let About { stored, overlapped, sources, .. } = self.about;
        (module.range.is_none() && overlapped.contains(&module.path))
            || (sources.binaries.is_empty() && stored.detail_of(module) == Some(Detail::Lines))
    }

    /// The libraries that no frame names: those that the user gave, and those that the build links to.
    fn place_libraries(&mut self) {
        let mut libraries: Vec<Vec<PathBuf>> =
            self.search.given.iter().map(|path| vec![path.clone()]).collect();
        for Placed { object, .. } in &self.placed {
            let needed = object.file.needed.iter().filter(|name| !is_runtime_object(name));
            libraries.extend(needed.map(|name| self.search.library_paths(&object.file, name)));
        }
        for paths in libraries {
            let is_known = |path: &PathBuf| {
                self.given_flaws.get(path) > Some(&Flaw::Misfit) || self.is_used(path)
            };
            if self.loose.is_empty() || paths.iter().any(is_known) {
                continue;
            }
            // A library that allocates nothing has no address to fit, so a misfit says nothing.
            for path in paths {
                let group = Group::of(&real_path(&path).to_string_lossy());
                if let Ok(candidate) = self.candidate(&group, &path, false) {
                    self.accept(&group, candidate);
                    break;
                }
            }
        }
    }

    /// Tries the files that the user named, whatever they are called, and those at these paths.
    fn place(
        &mut self,
        group: &Group<'a>,
        in_folders: Vec<PathBuf>,
        in_place: Vec<PathBuf>,
    ) -> bool {
        // Without an address of its own, a module can only be told by its kind.
        let may_be_it =
            |path: &&PathBuf| !group.inside.is_empty() || is_executable(&path.to_string_lossy());
        let offered = self.search.given.iter().filter(may_be_it).cloned().chain(in_folders);
        let paths: Vec<(PathBuf, bool)> = offered
            .map(|path| (path, false))
            .chain(in_place.into_iter().map(|path| (path, true)))
            .collect();
        let (mut fitting, mut flawed, mut seen) = (vec![], vec![], HashSet::default());
        for (path, is_in_place) in paths
            .into_iter()
            .filter(|(path, is_in_place)| seen.insert((real_path(path), *is_in_place)))
        {
            match self.candidate(group, &path, is_in_place) {
                Ok(candidate) => fitting.push(candidate),
                Err(flaw) => flawed.push((path, flaw)),
            }
        }
        if fitting.iter().all(|candidate| !candidate.object.debug.has_dwarf())
            && !is_runtime_object(group.module.name())
        {
            let renamed = match &group.module.build_id {
                Some(id) => self.search.with_build_id(id),
                None if group.has_nameless() => self.search.nearest_files(),
                None => vec![],
            };
            fitting
                .extend(renamed.iter().filter_map(|path| self.candidate(group, path, false).ok()));
        }
        let chosen =
            choose(&fitting, self.about.sources.profile_time).map(|index| fitting.remove(index));
        let flaw = if chosen.is_some() { Flaw::Outdone } else { Flaw::Rivalled };
        let is_copy = |other: &Candidate<'_>| {
            chosen.as_ref().is_some_and(|chosen| chosen.is_same_build(other))
        };
        let (copies, others): (Vec<_>, Vec<_>) = fitting.into_iter().partition(is_copy);
        self.outcomes.used.extend(copies.into_iter().map(|copy| copy.path));
        flawed.extend(others.into_iter().map(|other| (other.path, flaw)));
        for (path, flaw) in flawed {
            let has_name = path.file_name().is_some_and(|name| name == group.module.name());
            if !self.search.given.contains(&path) {
                if chosen.is_none() && self.is_worth_saying(group, &path, flaw) {
                    self.outcomes.reject(&path, flaw);
                }
            } else if has_name
                || flaw > Flaw::OtherBuildId
                || (group.module.is_executable() && !self.given_flaws.contains_key(&path))
            {
                self.given_flaws.insert(path, flaw);
            }
        }
        chosen.map(|chosen| self.accept(group, chosen)).is_some()
    }

    fn is_worth_saying(&mut self, group: &Group<'a>, path: &Path, flaw: Flaw) -> bool {
        let object = self.search.object(path, &mut self.outcomes).ok();
        let would_add = |object: &Rc<Object>| object.debug.has_dwarf() || group.has_nameless();
        match flaw {
            Flaw::Script => false,
            // Another machine's system libraries are nearly always other builds than these.
            Flaw::TooFew | Flaw::Misfit | Flaw::OtherBuildId | Flaw::OtherMachine
                if is_runtime_object(group.module.name())
                    || (!group.module.is_executable()
                        && is_in_system_folder(&group.module.path)) =>
            {
                false
            }
            Flaw::TooFew => {
                group.has_nameless() && object.is_some_and(|object| object.symbols.is_complete)
            }
            _ => object.as_ref().is_none_or(would_add),
        }
    }

    fn candidate(
        &mut self,
        group: &Group<'a>,
        path: &Path,
        is_in_place: bool,
    ) -> Result<Candidate<'a>, Flaw> {
        let object = self.search.object(path, &mut self.outcomes)?;
        let placement = placing::place(&object, &group.module, &group.inside, &self.loose)?;
        Ok(Candidate { path: path.to_owned(), object, placement, is_in_place })
    }

    fn accept(&mut self, group: &Group<'a>, candidate: Candidate<'a>) {
        let is_doubtful =
            candidate.is_in_place && !candidate.placement.is_proven && group.has_nameless();
        if is_doubtful
            && candidate.is_newer_than(self.about.sources.profile_time)
            && !is_runtime_object(group.module.name())
        {
            self.outcomes.newer.insert(candidate.object.file.path.display().to_string());
        }
        let Candidate { path, object, placement, .. } = candidate;
        let claimed: HashSet<_> =
            placement.members.iter().map(|(wanted, _)| wanted.location).collect();
        self.loose.retain(|wanted| !claimed.contains(&wanted.location));
        let mut module =
            Module { build_id: object.file.build_id.clone(), ..(*group.module).clone() };
        if group.inside.is_empty() {
            module.path = crate::printable(&real_path(&path).to_string_lossy()).into();
        }
        self.outcomes.used.extend([path, object.file.path.clone(), object.debug.path.clone()]);
        if object.debug.has_dwarf() || group.has_nameless() {
            self.placed.push(Placed { object, module: module.into(), placement });
        }
    }

    fn is_used(&self, path: &Path) -> bool {
        let path = real_path(path);
        self.outcomes.used.iter().any(|used| real_path(used).starts_with(&path))
    }

    /// Rejects each file and folder that the user named and that nothing used.
    pub fn judge_given(&mut self) {
        let sources = &self.about.sources;
        let (used, unused): (Vec<&PathBuf>, Vec<&PathBuf>) =
            sources.binaries.iter().partition(|path| self.is_used(path));
        for path in unused {
            let flaw = match (path.is_dir(), self.search.file(path)) {
                (false, Err(flaw)) => flaw,
                _ if sources.serves_several && !used.is_empty() => continue,
                (true, _)
                    if self.outcomes.rejects_any_in(path)
                        || self.placed.iter().any(|placed| placed.object.debug.has_dwarf()) =>
                {
                    continue;
                }
                (true, _) => Flaw::EmptyFolder,
                (_, Ok(file)) if file.code.is_empty() => Flaw::NotLinked,
                (_, Ok(file)) if !file.has_code => Flaw::NoCode,
                _ => self.given_flaws.get(path).copied().unwrap_or(Flaw::Misfit),
            };
            self.outcomes.reject(path, flaw);
        }
    }
}
