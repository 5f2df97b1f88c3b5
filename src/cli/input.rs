//! The files that a command was given.

use std::{
    collections::HashMap,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use super::console::{Failure, Outcome};

/// A file, or standard input.
#[derive(Clone)]
pub struct Input {
    path: Option<PathBuf>,
    /// Another input has the same file name, so titles need the whole path.
    pub has_namesake: bool,
}

impl Input {
    pub fn new(path: &Path) -> Self {
        Self { path: (path != Path::new("-")).then(|| path.to_owned()), has_namesake: false }
    }

    /// The files named, or else standard input if something is piped to it.
    pub fn all(paths: &[PathBuf]) -> Outcome<Vec<Self>> {
        let mut inputs: Vec<Self> = paths.iter().map(|path| Self::new(path)).collect();
        let mut counts: HashMap<String, usize> = HashMap::new();
        inputs.iter().for_each(|input| *counts.entry(input.file_name()).or_default() += 1);
        inputs.iter_mut().for_each(|input| input.has_namesake = counts[&input.file_name()] > 1);
        if inputs.is_empty() && io::stdin().is_terminal() {
            Err(Failure::usage(
                "name a profile, such as massif.out.1234, or pipe one in; see --help",
            ))
        } else if inputs.iter().filter(|input| input.path.is_none()).count() > 1 {
            Err(Failure::usage("standard input can be read only once"))
        } else {
            Ok(if inputs.is_empty() { vec![Self::new(Path::new("-"))] } else { inputs })
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// For messages.
    pub fn name(&self) -> String {
        self.path().map_or("standard input".to_owned(), |path| path.display().to_string())
    }

    /// For the names of outputs.
    pub fn file_name(&self) -> String {
        self.path()
            .and_then(Path::file_name)
            .map_or("stdin".into(), |name| name.to_string_lossy())
            .into_owned()
    }

    pub fn blame(&self, error: heapflame::Error) -> Failure {
        Failure::from(error).about(self.name())
    }
}
