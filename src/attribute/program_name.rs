//! Telling what is named after the program.

use super::{known, libraries};
use crate::text::base_name;

#[derive(Clone, Debug, Default)]
pub(super) struct ProgramName {
    /// The executable's file name, in lower case and with underscores for hyphens.
    file: String,
    /// Without a version or a test binary's hash: `lua` for `lua-5.4.4`.
    stem: String,
}

const INTERPRETERS: &[&str] = &["python", "pypy", "ruby", "perl", "php", "node", "nodejs"];

pub(super) fn normal(name: &str) -> String {
    name.to_ascii_lowercase().replace('-', "_")
}

impl ProgramName {
    pub fn new(executable: &str) -> Self {
        let file = normal(base_name(executable));
        let is_hash =
            |end: &str| end.len() == 16 && end.bytes().all(|byte| byte.is_ascii_hexdigit());
        let stem =
            file.rsplit_once('_').filter(|(_, end)| is_hash(end)).map_or(&*file, |(stem, _)| stem);
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '_');
        Self { stem: stem.to_owned(), file }
    }

    /// Whether a folder or a package has the program's name.
    pub fn is(&self, name: &str) -> bool {
        !self.stem.is_empty() && [&self.stem, &self.file].contains(&&normal(name))
    }

    /// `luac` and `sqlite3_analyzer` come with the libraries whose names they start with.
    pub fn is_tool_of(&self, library: &str) -> bool {
        self.file.starts_with(library)
    }

    /// Such a program's own code is not in the executable.
    pub fn is_interpreter(&self) -> bool {
        INTERPRETERS.contains(&self.stem.as_str())
    }

    pub fn is_executable(&self, object: &str) -> bool {
        let name = base_name(object);
        !name.is_empty() && name.len() == self.file.len() && normal(name) == self.file
    }

    /// `katepart` for `kate`, `rustc_driver` for `rustc`, `jq_next` for `jq`. A short name must
    /// be a whole word, since many words start with it by chance.
    pub fn starts(&self, name: &str) -> bool {
        let Some((start, rest)) = name.split_at_checked(self.stem.len()) else { return false };
        let is_same = |(a, b): (u8, u8)| a.to_ascii_lowercase() == b || (a, b) == (b'-', b'_');
        self.stem.len() >= 2
            && start.bytes().zip(self.stem.bytes()).all(is_same)
            && (self.stem.len() >= 4 || !rest.starts_with(|c: char| c.is_ascii_lowercase()))
    }

    /// Like [`Self::starts`], but `testing` is not a program called `test`.
    pub fn starts_namespace(&self, name: &str) -> bool {
        let is_known =
            || libraries::is_library_namespace(name) || libraries::is_library_crate(name);
        self.starts(name)
            && !known::is_runtime_namespace(name)
            && (!name[self.stem.len()..].starts_with(|c: char| c.is_ascii_lowercase())
                || !is_known())
    }

    /// `libjq.so.1` and `libkdeinit4_kate.so` are, but `librustc_llvm.so` is LLVM.
    pub fn is_own_library(&self, object: &str) -> bool {
        let name = base_name(object);
        let name = name.strip_prefix("lib").unwrap_or(name);
        let later_words = || name.split(['_', '-', '.']).skip(1);
        (self.starts(name) || (self.stem.len() >= 4 && later_words().any(|word| word == self.stem)))
            && !later_words().any(libraries::is_library_namespace)
    }
}
