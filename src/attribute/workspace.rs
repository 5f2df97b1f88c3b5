//! Whose each crate is, where Cargo has said so.

use foldhash::HashMap;

use super::verdict::Owner;
use crate::profile::Crate;

#[derive(Clone, Debug, Default)]
pub(super) struct Workspace {
    folders: HashMap<String, Owner>,
    /// `None` where a member and a dependency have one name.
    crates: HashMap<String, Option<Owner>>,
}

impl Workspace {
    pub fn new(crates: &[Crate]) -> Self {
        let mut workspace = Self::default();
        for Crate { name, folder, is_own } in crates {
            let owner = if *is_own { Owner::Program } else { Owner::Library };
            workspace.folders.insert(folder.clone(), owner);
            let known = workspace.crates.entry(name.clone()).or_insert(Some(owner));
            *known = known.filter(|&known| known == owner);
        }
        workspace
    }

    /// The innermost package decides, since a dependency may be vendored in a member's folder.
    pub fn owner_of_file(&self, file: &str) -> Option<Owner> {
        if self.folders.is_empty() {
            return None;
        }
        file.rmatch_indices('/').find_map(|(end, _)| self.folders.get(&file[..end]).copied())
    }

    pub fn owner_of_crate(&self, name: &str) -> Option<Owner> {
        *self.crates.get(name)?
    }
}
