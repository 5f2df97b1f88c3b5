//! A profile's addresses, by the module that each is in.

use std::sync::Arc;

use foldhash::HashMap;

use super::addresses::{self, Wanted};
use crate::profile::{About, FrameSource, Module, Tables};

/// A module, and the locations that the profile says are in it.
pub(crate) struct Group<'a> {
    pub module: Arc<Module>,
    pub inside: Vec<Wanted<'a>>,
}

pub(crate) struct Groups<'a> {
    pub known: Vec<Group<'a>>,
    /// Valgrind names no module where it knows the line.
    pub loose: Vec<Wanted<'a>>,
}

impl<'a> Groups<'a> {
    pub fn of(about: &About, tables: &'a Tables) -> Self {
        let (mut known, mut loose, mut positions) = (vec![], vec![], HashMap::default());
        for wanted in addresses::list(tables) {
            let labelled = tables.location(wanted.location).module.as_deref();
            let Some(module) = Module::find(&about.modules, wanted.address).or(labelled) else {
                loose.extend((about.frame_source == FrameSource::Valgrind).then_some(wanted));
                continue;
            };
            let position = *positions.entry(std::ptr::from_ref(module)).or_insert_with(|| {
                known.push(Group { module: Arc::new(module.clone()), inside: vec![] });
                known.len() - 1
            });
            known[position].inside.push(wanted);
        }
        Self { known, loose }
    }

    pub fn all(&self) -> impl Iterator<Item = &Wanted<'a>> {
        self.known.iter().flat_map(|group| &group.inside).chain(&self.loose)
    }
}
