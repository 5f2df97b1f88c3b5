//! The memory map at the end of a dump: `/proc/self/maps`, or lines of `START-END: PATH`.

use crate::{
    Result,
    message::limits,
    profile::{Module, Origin},
    text::parse_hex,
};

const MOST_VARIABLES: usize = 16;
const MOST_PATH_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct Maps {
    /// Those that hold code, in order of their starts once sorted.
    modules: Vec<Module>,
    /// The first of the file's that is not a library.
    executable: Option<Module>,
    /// `$name` and its value.
    variables: Vec<(String, String)>,
    stack_end: Option<u64>,
    /// Whether it has been seen to be the whole of `/proc/self/maps`, with data as well as code.
    has_inodes: bool,
}

/// The first word, and what follows the blanks after it.
fn split_word(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

impl Maps {
    /// False if the line is not the map's.
    pub fn take(&mut self, line: &str) -> Result<bool> {
        if line.len() > MOST_PATH_BYTES {
            return Ok(false);
        }
        let (range, rest) = split_word(line);
        let bounds = range
            .trim_end_matches(':')
            .split_once('-')
            .and_then(|(start, end)| parse_hex(start).zip(parse_hex(end)));
        let Some((start, end)) = bounds else {
            let variable = line.split_once('=').filter(|_| self.variables.len() < MOST_VARIABLES);
            self.variables
                .extend(variable.map(|(name, value)| (format!("${name}"), value.to_owned())));
            return Ok(variable.is_some());
        };
        let (offset, path) = if range.ends_with(':') {
            (0, rest)
        } else {
            let (permissions, rest) = split_word(rest);
            let (offset, rest) = split_word(rest);
            let (inode, path) = split_word(split_word(rest).1);
            self.has_inodes |= inode != "0" && !permissions.contains('x');
            if path == "[stack]" {
                self.stack_end = Some(end);
            }
            (parse_hex(offset).unwrap_or(0), if permissions.contains('x') { path } else { "" })
        };
        let path = path.trim_end_matches(" (deleted)");
        let expanded = self
            .variables
            .iter()
            .find_map(|(name, value)| Some(value.clone() + path.strip_prefix(name)?));
        if let Some(module) =
            Module::at(expanded.as_deref().unwrap_or(path)).filter(|_| start < end)
        {
            let module = Module { range: Some(start..end), offset, ..module };
            if self.executable.is_none() && module.is_executable() {
                self.executable = Some(module.clone());
            }
            self.modules.push(module);
        }
        limits::MODULES.check(self.modules.len()).map(|()| true)
    }

    /// macOS lists its shared cache under each library in it, so of two at one address neither is kept.
    pub fn sort(&mut self) {
        let start = |module: &Module| module.range.as_ref().map(|range| range.start);
        self.modules.sort_by_key(start);
        let alone = self
            .modules
            .chunk_by(|a, b| start(a) == start(b))
            .filter(|same| same.iter().all(|module| module.path == same[0].path));
        self.modules = alone.map(|same| same[0].clone()).collect();
    }

    pub fn module_at(&self, address: u64) -> Option<&Module> {
        Module::find(&self.modules, address)
    }

    /// Linux lists the stack in every map, after all the files. macOS has neither it nor inodes.
    pub fn is_cut(&self) -> bool {
        self.has_inodes && self.stack_end.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.modules.is_empty() && !self.has_inodes
    }

    pub fn executable(&self) -> Option<&Module> {
        self.executable.as_ref()
    }

    /// Addresses are chosen at random for each process, and these two never change in one.
    pub fn origin(&self) -> Origin {
        let fingerprint = self
            .executable
            .as_ref()
            .map(|executable| format!("{} {:?}", executable.path, executable.range));
        let mut origin = Origin::new(fingerprint, None);
        origin.stack_address = self.stack_end;
        origin
    }
}
