//! Finding the files that may be a module, and the debug files that belong to one.

use std::{
    cell::{OnceCell, RefCell},
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    rc::Rc,
};

use foldhash::HashMap;
use walkdir::WalkDir;

use super::{
    elf::Elf,
    object::Object,
    outcomes::{Flaw, Outcomes},
};
use crate::{
    profile::{About, Module, Sources},
    text::{base_name, hex},
};

const SYSTEM_DEBUG_FOLDER: &str = "/usr/lib/debug";
const MOST_FOLDER_ENTRIES: usize = 500_000;
/// Finding a file by its build id alone means opening each.
const MOST_FILES_BY_ID: usize = 5_000;
const MOST_FILES_BY_ADDRESSES: usize = 50;

pub(super) struct Search<'a> {
    sources: &'a Sources,
    /// The files and the folders that the user named.
    pub given: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    by_name: OnceCell<HashMap<OsString, Vec<PathBuf>>>,
    by_id: OnceCell<HashMap<Box<[u8]>, Vec<PathBuf>>>,
    /// By their real paths, so that each is read once.
    files: RefCell<HashMap<PathBuf, Result<Rc<Elf>, Flaw>>>,
    objects: RefCell<HashMap<PathBuf, Result<Rc<Object>, Flaw>>>,
}

/// Where the program may be: here, beside the profile, or on the `PATH`.
pub(crate) fn executables(about: &About) -> Vec<PathBuf> {
    let Some(program) = about.executable() else { return vec![] };
    if !program.contains('/') {
        return folders_in("PATH")
            .map(|folder| folder.join(program))
            .filter(|path| path.is_file())
            .take(1)
            .collect();
    }
    let beside = about.sources.profile_folder.iter().map(|folder| folder.join(program));
    [program.into()].into_iter().chain(beside).collect()
}

fn folders_in(variable: &str) -> impl Iterator<Item = PathBuf> + use<> {
    env::split_paths(&env::var_os(variable).unwrap_or_default()).collect::<Vec<_>>().into_iter()
}

fn debuginfod_caches() -> Vec<PathBuf> {
    let under = |variable: &str, folder: &str| {
        env::var_os(variable)
            .filter(|path| !path.is_empty())
            .map(|path| Path::new(&path).join(folder))
    };
    [
        under("DEBUGINFOD_CACHE_PATH", ""),
        under("XDG_CACHE_HOME", "debuginfod_client"),
        under("HOME", ".cache/debuginfod_client"),
        under("HOME", ".debuginfod_client_cache"),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub(super) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn folder_of(file: &Elf) -> PathBuf {
    real_path(&file.path).parent().map(Path::to_owned).unwrap_or_default()
}

impl<'a> Search<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let (folders, given) = sources.binaries.iter().cloned().partition(|path| path.is_dir());
        Self {
            sources,
            given,
            folders,
            by_name: OnceCell::new(),
            by_id: OnceCell::new(),
            files: RefCell::default(),
            objects: RefCell::default(),
        }
    }

    pub fn file(&self, path: &Path) -> Result<Rc<Elf>, Flaw> {
        self.files
            .borrow_mut()
            .entry(real_path(path))
            .or_insert_with(|| Elf::open(path).map(Rc::new))
            .clone()
    }

    pub fn object(&self, path: &Path, outcomes: &mut Outcomes) -> Result<Rc<Object>, Flaw> {
        let open = || {
            let file = self.file(path)?;
            let debug = self.debug_file(&file, outcomes);
            Object::new(file, debug).map(Rc::new)
        };
        self.objects.borrow_mut().entry(real_path(path)).or_insert_with(open).clone()
    }

    pub fn is_given(&self, name: &str) -> bool {
        self.given.iter().any(|path| path.file_name().is_some_and(|given| given == name))
    }

    /// The paths at which a module may be, apart from those that the user named.
    pub fn module_paths(&self, module: &Module) -> Vec<PathBuf> {
        let mut paths = vec![PathBuf::from(&*module.path)];
        paths.extend(self.sources.profile_folder.iter().map(|folder| folder.join(module.name())));
        if let Some(id) = &module.build_id {
            paths.extend(self.by_build_id(id, "", "executable"));
            paths.extend(self.by_build_id(id, ".debug", "debuginfo"));
        }
        paths
    }

    /// Where an executable finds a library that is not the system's.
    pub fn library_paths(&self, executable: &Elf, name: &str) -> Vec<PathBuf> {
        let origin = folder_of(executable);
        let origin_text = origin.to_string_lossy();
        let expand = |path: &String| {
            path.replace("${ORIGIN}", &origin_text).replace("$ORIGIN", &origin_text).into()
        };
        let folders = executable.run_paths.iter().map(expand).chain(folders_in("LD_LIBRARY_PATH"));
        let own = folders.chain([origin.clone()]).map(|folder: PathBuf| folder.join(name));
        self.in_folders(name).into_iter().chain(own).filter(|path| path.exists()).collect()
    }

    /// The files in the user's folders that have this path's name, the whole path first.
    pub fn in_folders(&self, path: &str) -> Vec<PathBuf> {
        let rooted = self.folders.iter().map(|folder| folder.join(path.trim_start_matches('/')));
        let named = self.by_name().get(&OsString::from(base_name(path))).into_iter().flatten();
        rooted.filter(|path| path.exists()).chain(named.cloned()).collect()
    }

    fn by_name(&self) -> &HashMap<OsString, Vec<PathBuf>> {
        self.by_name.get_or_init(|| {
            let mut by_name: HashMap<OsString, Vec<PathBuf>> = HashMap::default();
            for folder in &self.folders {
                let entries =
                    WalkDir::new(folder).sort_by_file_name().into_iter().take(MOST_FOLDER_ENTRIES);
                for entry in entries.flatten().filter(|entry| !entry.file_type().is_dir()) {
                    by_name
                        .entry(entry.file_name().to_owned())
                        .or_default()
                        .push(entry.into_path());
                }
            }
            by_name
        })
    }

    /// The files in the user's folders, the least deep first.
    fn nearest(&self, most: usize) -> impl Iterator<Item = &PathBuf> {
        let mut paths: Vec<&PathBuf> = self.by_name().values().flatten().collect();
        paths.sort_by_cached_key(|&path| (path.components().count(), path));
        paths.into_iter().take(most)
    }

    /// Those worth testing by their addresses, whatever their names.
    pub fn nearest_files(&self) -> Vec<PathBuf> {
        self.nearest(MOST_FILES_BY_ADDRESSES).cloned().collect()
    }

    /// The files of any name in the user's folders that have this build id.
    pub fn with_build_id(&self, id: &[u8]) -> Vec<PathBuf> {
        let by_id = self.by_id.get_or_init(|| {
            let mut by_id: HashMap<Box<[u8]>, Vec<PathBuf>> = HashMap::default();
            for path in self.nearest(MOST_FILES_BY_ID) {
                if let Ok(Elf { build_id: Some(id), .. }) = Elf::open(path) {
                    by_id.entry(id).or_default().push(path.clone());
                }
            }
            by_id
        });
        by_id.get(id).cloned().unwrap_or_default()
    }

    fn by_build_id(&self, id: &[u8], extension: &str, cached_name: &str) -> Vec<PathBuf> {
        let digits = hex(id);
        let Some((first, rest)) = digits.split_at_checked(2) else { return vec![] };
        let roots =
            self.folders.iter().map(PathBuf::as_path).chain([Path::new(SYSTEM_DEBUG_FOLDER)]);
        let installed = roots.map(|root| root.join(format!(".build-id/{first}/{rest}{extension}")));
        let cached =
            debuginfod_caches().into_iter().map(|cache| cache.join(&digits).join(cached_name));
        // debuginfod notes a file that no server has with an empty one.
        installed
            .chain(cached.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)))
            .collect()
    }

    /// The separate file with a stripped one's DWARF or, failing that, its symbols.
    fn debug_file(&self, file: &Elf, outcomes: &mut Outcomes) -> Option<Rc<Elf>> {
        if file.has_dwarf() {
            return None;
        }
        let link = file.link(".gnu_debuglink");
        let checksum =
            link.as_ref().and_then(|(_, rest)| rest.last_chunk().copied()).map(u32::from_le_bytes);
        let belongs = |debug: &Elf| match (&file.build_id, &debug.build_id) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => checksum.is_some() && debug.checksum() == checksum,
        };
        let mut expected = vec![];
        if let Some(id) = &file.build_id {
            expected.extend(self.by_build_id(id, ".debug", "debuginfo"));
        }
        if let Some((name, _)) = &link {
            let (name, folder) = (base_name(name), folder_of(file));
            let mirrored =
                Path::new(SYSTEM_DEBUG_FOLDER).join(folder.strip_prefix("/").unwrap_or(&folder));
            expected.extend([
                folder.join(name),
                folder.join(".debug").join(name),
                mirrored.join(name),
            ]);
            expected.extend(self.in_folders(name));
        }
        let by_id = file.build_id.iter().flat_map(|id| self.with_build_id(id));
        let (mut with_symbols, mut flawed) = (None, vec![]);
        for path in self.given.iter().chain(&expected).cloned().chain(by_id) {
            match self.file(&path) {
                Ok(debug) if !debug.has_dwarf() && !debug.has(".symtab") => {}
                Ok(debug) if !belongs(&debug) => flawed.push((path, Flaw::OtherBuildId)),
                Ok(debug) if debug.has_dwarf() => return Some(debug),
                Ok(debug) => with_symbols = Some(debug),
                Err(flaw) => flawed.push((path, flaw)),
            }
        }
        for (path, flaw) in flawed.into_iter().filter(|(path, _)| expected.contains(path)) {
            outcomes.reject(&path, flaw);
        }
        with_symbols
    }

    /// The file into which `dwz` moved what several debug files share.
    pub fn shared_dwarf(&self, debug: &Elf, name: &str, id: &[u8]) -> Option<Rc<Elf>> {
        let known = self.given.iter().cloned().chain([folder_of(debug).join(name)]);
        let mut paths =
            known.chain(self.by_build_id(id, ".debug", "debuginfo")).chain(self.in_folders(name));
        let has_id = |file: &Rc<Elf>| {
            file.build_id.as_deref() == Some(id)
                || file.supplement() == Some((String::new(), id.to_vec()))
        };
        paths.find_map(|path| self.file(&path).ok().filter(has_id))
    }

    /// Where a `.dwo` or `.dwp` file may be, if it was written to this path.
    pub fn split_dwarf_paths(&self, object: &Object, written: &Path) -> Vec<PathBuf> {
        let name = written.file_name().unwrap_or_default();
        let given = self.given.iter().filter(|path| path.file_name() == Some(name)).cloned();
        let beside = [&object.debug, &object.file].map(|file| folder_of(file).join(name));
        given
            .chain([written.to_owned()])
            .chain(beside)
            .chain(self.in_folders(&name.to_string_lossy()))
            .collect()
    }
}
