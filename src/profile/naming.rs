//! What the binaries say about a profile's locations. It lies over the tables, which stay as read.

use std::{borrow::Cow, collections::BTreeSet, path::PathBuf, sync::Arc, time::SystemTime};

use foldhash::HashMap;

use super::{LocationId, Module, SourceFrame, Tables};
use crate::message::Warnings;

/// Where names may be taken from.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "symbols"), expect(dead_code))]
pub(crate) struct Sources {
    /// The files and folders that the user named.
    pub binaries: Vec<PathBuf>,
    pub profile_folder: Option<PathBuf>,
    pub profile_time: Option<SystemTime>,
    /// Whether the files are for other profiles too, so that some need not fit this one.
    pub serves_several: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub module: Arc<Module>,
    /// Never empty. Innermost first.
    pub frames: Box<[SourceFrame]>,
}

/// How much a module's file said about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    /// Where its functions start, and the names of those that it exports.
    Functions,
    Symbols,
    Lines,
    /// Lines, but only for some locations.
    Mixed,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Naming {
    /// In the order of [`LocationId`].
    pub locations: Vec<Option<Named>>,
    /// By [`Module::identity`], for every module that the profile or a file showed.
    pub details: HashMap<String, Detail>,
    pub warnings: Warnings,
}

impl Naming {
    pub fn get(&self, id: LocationId) -> Option<&Named> {
        self.locations.get(id.0 as usize)?.as_ref()
    }

    /// Without the names that another profile could not have had, which a diff would take for
    /// changes. Adds the modules that lose theirs to `dropped`.
    pub fn in_common(
        &self,
        tables: &Tables,
        other: Option<&Self>,
        dropped: &mut BTreeSet<String>,
    ) -> Cow<'_, Self> {
        let mut common = Cow::Borrowed(self);
        for (named, index) in self.locations.iter().zip(0..) {
            let Some(Named { module, .. }) = named else { continue };
            let identity = module.identity();
            let is_kept = match other.map(|other| other.details.get(&identity)) {
                Some(Some(detail)) => {
                    self.details.get(&identity) == Some(detail) && *detail != Detail::Mixed
                }
                // The other may have it too, among the locations that name no module.
                Some(None) => {
                    tables.location(LocationId(index)).module.is_some() && !module.is_executable()
                }
                None => false,
            };
            if !is_kept {
                common.to_mut().locations[index as usize] = None;
                dropped.insert(module.name().to_owned());
            }
        }
        common
    }
}
