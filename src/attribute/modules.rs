//! Whose an executable or a shared library is, by its name and its folder.

use super::{known, paths::folders, program::Program, verdict::Owner};
use crate::{profile::is_executable, text::base_name};

#[rustfmt::skip]
const SYSTEM_FOLDERS: &[&str] = &[
    "usr", "bin", "sbin", "lib", "lib32", "lib64", "nix", "gnu", "snap", "system", "System",
];

/// `/usr/src/app` is where containers build their programs.
pub(crate) fn is_in_system_folder(path: &str) -> bool {
    folders(path).nth(1).is_some_and(|top| SYSTEM_FOLDERS.contains(&top))
        && !path.starts_with("/usr/src/")
}

impl Program {
    /// `None` for a library that is neither the system's nor plainly the project's.
    pub(super) fn of_object(&self, object: &str) -> Option<Owner> {
        let (name, project) = (base_name(object), &self.project);
        if known::is_runtime_object(name) {
            Some(Owner::Runtime)
        } else if is_executable(name) || project.name.is_own_library(name) {
            Some(Owner::Program)
        } else if !object.starts_with('/')
            || is_in_system_folder(object)
            || project.foreign_owner(object).is_some()
        {
            Some(Owner::Library)
        } else {
            self.is_built_with_program(object).then_some(Owner::Program)
        }
    }

    /// A `bin` folder has whatever was installed there, and so has the `lib` beside it.
    fn is_built_with_program(&self, object: &str) -> bool {
        let executable = &self.project.executable;
        let is_beside = executable.rsplit_once('/').is_some_and(|(folder, _)| {
            folder.starts_with('/')
                && base_name(folder) != "bin"
                && object.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
        });
        is_beside
            || self.project.contains(object)
            || (!has_version(object) && folders(object).any(|folder| self.project.name.is(folder)))
    }
}

/// A library that is installed for others to use nearly always has one: `libz.so.1`.
pub(super) fn has_version(object: &str) -> bool {
    base_name(object).contains(".so.")
}
