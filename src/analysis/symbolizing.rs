//! The stage between reading and transforms: names from the binaries, once for all parsed trees.

use std::sync::Arc;

use crate::{Profile, profile::Naming};

impl Profile {
    /// The names for every location that has been parsed, if they are wanted.
    #[cfg(feature = "symbols")]
    pub(super) fn symbolize(&mut self) -> Option<Arc<Naming>> {
        let is_current =
            |naming: &Arc<Naming>| naming.locations.len() == self.tables.location_count();
        if self.symbolizes && !self.naming.as_ref().is_some_and(is_current) {
            let naming = crate::binary::name_locations(&self.about, &self.tables);
            self.naming = Some(Arc::new(naming));
        }
        self.naming.clone()
    }

    #[cfg(not(feature = "symbols"))]
    pub(super) fn symbolize(&mut self) -> Option<Arc<Naming>> {
        self.naming.clone().filter(|_| self.symbolizes)
    }
}
