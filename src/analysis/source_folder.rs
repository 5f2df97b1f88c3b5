//! Finding the source lines that a profile names, in one folder and nowhere else.
//!
//! A profile's paths are from another machine, and are not to be trusted. They are only compared
//! with the paths that were found in the folder, and never opened.

use std::{
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
};

use foldhash::HashMap;
use walkdir::WalkDir;

use crate::{
    Error, ErrorKind, Result, printable,
    text::{base_name, decode, excerpt},
};

const MOST_FILE_BYTES: u64 = 32 << 20;
const MOST_CANDIDATES: usize = 200;
const LINES_AROUND: u32 = 2;
const MOST_COLUMNS: usize = 160;

#[derive(Clone, Debug)]
pub(crate) struct SourceFolder {
    root: PathBuf,
    /// The regular files, by name, with paths from the root. Links are not followed.
    files: HashMap<OsString, Vec<PathBuf>>,
}

/// What a profile says about a line.
pub(crate) struct Wanted<'a> {
    pub file: &'a str,
    pub line: u32,
    /// The parts of the name of the function that the file should define, if it is known to.
    pub function: &'a [&'a str],
}

pub(crate) enum Quote {
    /// The file's path in the folder, and the numbered lines.
    Lines(String, Vec<(u32, String)>),
    NotFound,
    /// No file of that name has the line and the function.
    Differs,
    /// So many files fit equally well.
    Ambiguous(usize),
}

impl SourceFolder {
    pub fn open(root: &Path) -> Result<Self> {
        fs::read_dir(root).map_err(|error| {
            Error::new(
                ErrorKind::Io,
                format!("cannot read the source folder {}: {error}", root.display()),
            )
        })?;
        // Cargo and other tools tag the folders that they fill.
        let is_source = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !entry.file_type().is_dir()
                || !(entry.file_name().as_encoded_bytes().starts_with(b".")
                    || entry.path().join("CACHEDIR.TAG").exists())
        };
        let mut files: HashMap<OsString, Vec<PathBuf>> = HashMap::default();
        for entry in
            WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_source).flatten()
        {
            if let (true, Ok(path)) = (entry.file_type().is_file(), entry.path().strip_prefix(root))
            {
                files.entry(entry.file_name().to_owned()).or_default().push(path.to_owned());
            }
        }
        Ok(Self { root: root.to_owned(), files })
    }

    /// The paths in the folder that end in the same name as `file`.
    pub fn namesakes_of(&self, file: &str) -> Option<&Vec<PathBuf>> {
        self.files.get(OsStr::new(base_name(file)))
    }

    pub fn quote(&self, wanted: &Wanted<'_>) -> Quote {
        let Some(paths) = self.namesakes_of(wanted.file) else {
            return Quote::NotFound;
        };
        let shared_end = |path: &Path| {
            path.iter()
                .rev()
                .zip(wanted.file.rsplit(['/', '\\']))
                .take_while(|&(ours, theirs)| ours == theirs)
                .count()
        };
        let longest = paths.iter().map(|path| shared_end(path)).max();
        let mut fitting = vec![];
        for path in
            paths.iter().filter(|path| Some(shared_end(path)) == longest).take(MOST_CANDIDATES)
        {
            let Some(text) = self.read(path) else { continue };
            let has_function = wanted
                .function
                .last()
                .is_none_or(|name| text.contains(name.trim_start_matches('~')));
            if has_function && text.lines().nth(wanted.line as usize - 1).is_some() {
                // A crate's folder, and a module's, tends to have its name.
                let is_named = |part: &&&str| {
                    path.iter().any(|name| name.to_string_lossy().replace('-', "_") == ***part)
                };
                fitting.push((
                    wanted.function.iter().filter(is_named).count(),
                    path,
                    around(&text, wanted.line),
                ));
            }
        }
        let best = fitting.iter().map(|&(named, ..)| named).max();
        fitting.retain(|&(named, ..)| Some(named) == best);
        match (fitting.pop(), fitting.len()) {
            (None, _) => Quote::Differs,
            (Some((_, path, lines)), 0) => {
                Quote::Lines(printable(&path.to_string_lossy()).into_owned(), lines)
            }
            (_, others) => Quote::Ambiguous(others + 1),
        }
    }

    fn read(&self, path: &Path) -> Option<String> {
        let path = self.root.join(path);
        path.symlink_metadata()
            .ok()
            .filter(|file| file.is_file() && file.len() <= MOST_FILE_BYTES)?;
        Some(decode(&fs::read(path).ok()?).into_owned())
    }
}

fn around(text: &str, line: u32) -> Vec<(u32, String)> {
    let first = line.saturating_sub(LINES_AROUND).max(1);
    let numbered =
        (first..=line.saturating_add(LINES_AROUND)).zip(text.lines().skip(first as usize - 1));
    let tidy =
        |text: &str| excerpt(&printable(&text.trim_end().replace('\t', "    ")), MOST_COLUMNS);
    numbered.map(|(number, text)| (number, tidy(text))).collect()
}
