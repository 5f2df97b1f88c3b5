//! Which of a Rust program's crates are its own, where no full path says.

use foldhash::{HashMap, HashSet};

use super::{
    evidence::Reference, libraries, paths::folders, program::Program, program_name::normal,
};

/// `word_ladder` for `/srv/word-ladder/target/release/deps/bench`.
pub(super) fn package_of(executable: &str) -> Option<String> {
    let (project, _) = executable.rsplit_once("/target/")?;
    folders(&executable[..=project.len()]).last().map(normal)
}

impl Program {
    /// The crates that the program's own call, and that show no sign of being dependencies.
    pub(super) fn called_crates(&self, reference: &Reference<'_>) -> HashSet<String> {
        let frames = &reference.frames;
        let crates: Vec<Option<&str>> = frames.iter().map(|frame| self.namespace(frame)).collect();
        let (mut callees, mut generic) =
            (HashMap::<&str, HashSet<&str>>::default(), HashSet::default());
        reference.walk(None, |callee: Option<usize>, index| {
            let Some(caller) = crates[index] else { return Some(callee) };
            if let Some(callee) = callee.filter(|&callee| self.is_in_crate(&frames[callee])) {
                let frame = &frames[callee];
                // A dependency that was built without debug information has no lines.
                if frame.is_in_rust_file() == self.shows_foreign_folders {
                    callees.entry(caller).or_default().extend(crates[callee]);
                }
                // Without lines, all that sets a library apart is that it is more often generic.
                if frame.file.is_empty() && frame.is_template() {
                    generic.extend(crates[callee]);
                }
            }
            Some(Some(index))
        });
        let mut pending: Vec<&str> =
            callees.keys().copied().filter(|name| self.is_own_crate(name)).collect();
        let mut called = HashSet::default();
        while let Some(caller) = pending.pop() {
            for name in callees.remove(caller).unwrap_or_default() {
                let is_judged =
                    self.namespaces.contains_key(name) || libraries::is_library_crate(name);
                if !is_judged && !generic.contains(name) {
                    called.insert(name.to_owned());
                    pending.push(name);
                }
            }
        }
        called
    }

    /// Crates that start with the same word belong together. So `shop_core` is the program's if
    /// `shop` or `shop_cli` has `main`, or names the project's folder.
    pub(super) fn is_own_crate(&self, name: &str) -> bool {
        let is_sibling = |own: &String| {
            let is_of_family = own.split('_').next() == name.split('_').next();
            own == name || (is_of_family && !libraries::is_library_crate(name))
        };
        self.own_crate.iter().chain(&self.package).any(is_sibling)
    }
}
