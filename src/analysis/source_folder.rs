//! Finding the source lines that a profile names, in one folder and nowhere else.
//!
//! A profile's paths are from another machine, and are not to be trusted. They are only compared
//! with the paths that were found in the folder, and never opened.

use std::{
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use foldhash::HashMap;
use walkdir::WalkDir;

use crate::{
    Error, Result, printable,
    text::{base_name, decode, excerpt},
};

const MOST_FILE_BYTES: u64 = 32 << 20;
const MOST_CANDIDATES: usize = 200;
const LINES_AROUND: u32 = 2;
const MOST_COLUMNS: usize = 160;

#[derive(Clone, Debug)]
pub(crate) struct SourceFolder {
    root: PathBuf,
    /// The regular files, by name, in the order of their paths read backwards. Links are not followed.
    files: HashMap<OsString, Vec<SourceFile>>,
}

#[derive(Clone, Debug)]
struct SourceFile {
    /// From the root.
    path: PathBuf,
    /// Read once, however many functions it has. `None` if it cannot be.
    text: OnceLock<Option<Text>>,
}

#[derive(Clone, Debug)]
struct Text {
    whole: String,
    /// Where each line starts, and then where the last one ends.
    starts: Vec<usize>,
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
            Error::io(format!("cannot read the source folder {}: {error}", root.display()), error)
        })?;
        // Cargo and other tools tag the folders that they fill.
        let is_source = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !entry.file_type().is_dir()
                || !(entry.file_name().as_encoded_bytes().starts_with(b".")
                    || entry.path().join("CACHEDIR.TAG").exists())
        };
        let mut files: HashMap<OsString, Vec<SourceFile>> = HashMap::default();
        for entry in
            WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_source).flatten()
        {
            if let (true, Ok(path)) = (entry.file_type().is_file(), entry.path().strip_prefix(root))
            {
                let file = SourceFile { path: path.to_owned(), text: OnceLock::new() };
                files.entry(entry.file_name().to_owned()).or_default().push(file);
            }
        }
        for namesakes in files.values_mut() {
            namesakes.sort_by(|a, b| a.path.iter().rev().cmp(b.path.iter().rev()));
        }
        Ok(Self { root: root.to_owned(), files })
    }

    /// The files that share the longest end of their paths with `file`, and at least its name.
    fn nearest_to(&self, file: &str) -> &[SourceFile] {
        let mut nearest =
            self.files.get(OsStr::new(base_name(file))).map_or(&[][..], Vec::as_slice);
        for (depth, folder) in file.rsplit(['/', '\\']).enumerate().skip(1) {
            let order = |other: &SourceFile| {
                other.path.iter().nth_back(depth).cmp(&Some(OsStr::new(folder)))
            };
            let start = nearest.partition_point(|other| order(other).is_lt());
            match &nearest[start..nearest.partition_point(|other| order(other).is_le())] {
                [] => break,
                nearer => nearest = nearer,
            }
        }
        nearest
    }

    pub fn has_file_named_as(&self, file: &str) -> bool {
        self.files.contains_key(OsStr::new(base_name(file)))
    }

    pub fn quote(&self, wanted: &Wanted<'_>) -> Quote {
        if !self.has_file_named_as(wanted.file) {
            return Quote::NotFound;
        }
        let mut fitting = vec![];
        for SourceFile { path, text } in self.nearest_to(wanted.file).iter().take(MOST_CANDIDATES) {
            if let Some(text) = text.get_or_init(|| Text::read(&self.root.join(path)))
                && text.has(wanted)
            {
                // A crate's folder, and a module's, tends to have its name.
                let is_named = |part: &&&str| {
                    path.iter().any(|name| name.to_string_lossy().replace('-', "_") == ***part)
                };
                fitting.push((wanted.function.iter().filter(is_named).count(), path, text));
            }
        }
        let best = fitting.iter().map(|&(named, ..)| named).max();
        fitting.retain(|&(named, ..)| Some(named) == best);
        match fitting[..] {
            [] => Quote::Differs,
            [(_, path, text)] => Quote::Lines(
                printable(&path.to_string_lossy()).into_owned(),
                text.around(wanted.line),
            ),
            _ => Quote::Ambiguous(fitting.len()),
        }
    }
}

impl Text {
    fn read(path: &Path) -> Option<Self> {
        path.symlink_metadata()
            .ok()
            .filter(|file| file.is_file() && file.len() <= MOST_FILE_BYTES)?;
        let (whole, mut starts) = (decode(&fs::read(path).ok()?).into_owned(), vec![0]);
        whole
            .split_inclusive('\n')
            .for_each(|line| starts.push(starts[starts.len() - 1] + line.len()));
        Some(Self { whole, starts })
    }

    fn has(&self, wanted: &Wanted<'_>) -> bool {
        let Some(&end) = self.starts.get(wanted.line as usize) else { return false };
        let name = wanted.function.last().map_or("", |name| name.trim_start_matches('~'));
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_whole = |at: usize| {
            let goes_on =
                name.ends_with(in_word) && self.whole[at + name.len()..].starts_with(in_word);
            !(goes_on || self.whole[..at].ends_with(in_word))
        };
        // A function's name is nearly always a little above its line.
        let above = self.whole[..end].rmatch_indices(name).map(|(at, _)| at);
        above.chain(self.whole[end..].match_indices(name).map(|(at, _)| end + at)).any(is_whole)
    }

    fn around(&self, line: u32) -> Vec<(u32, String)> {
        let first = line.saturating_sub(LINES_AROUND).max(1);
        let lines = self.whole[self.starts[first as usize - 1]..].lines();
        let tidy =
            |text: &str| excerpt(&printable(&text.trim_end().replace('\t', "    ")), MOST_COLUMNS);
        (first..=line.saturating_add(LINES_AROUND)).zip(lines.map(tidy)).collect()
    }
}
