//! What all the trees of a profile share of its code: names from the binaries, and whose it is.

use std::sync::{Arc, OnceLock};

use crate::{
    Warning,
    attribute::Program,
    naming::{Groups, lay_over},
    profile::{About, FrameSource, Naming, Sample, Tables},
};

/// Each part is worked out when it is first needed, and never again.
#[derive(Debug, Default)]
pub(crate) struct Code {
    /// How many locations had been parsed when it was made.
    pub location_count: usize,
    /// Names from the binaries. They lie over the locations, which stay as they were read.
    pub naming: Option<Naming>,
    /// The stacks that the program is learned from, whichever snapshot is shown. `None` if the
    /// peak's tree cannot be read.
    pub peak: Option<Arc<[Sample]>>,
    pub program: OnceLock<Arc<Program>>,
    symbolized: OnceLock<Option<Arc<Self>>>,
}

impl Code {
    pub fn new(tables: &Tables, peak: Option<Arc<[Sample]>>) -> Self {
        Self { location_count: tables.location_count(), peak, ..Self::default() }
    }

    /// The same code under other names, so that the program has to be learned anew.
    pub fn with_naming(&self, naming: Option<Naming>) -> Arc<Self> {
        let (location_count, peak) = (self.location_count, self.peak.clone());
        Arc::new(Self { location_count, naming, peak, ..Self::default() })
    }

    /// The same code with names from the binaries. `None` if it has those, or has no addresses.
    pub(super) fn symbolized(&self, about: &About, tables: &Tables) -> Option<&Arc<Self>> {
        let named = || Some(self.with_naming(Some(name_locations(about, tables)?)));
        self.naming.is_none().then(|| self.symbolized.get_or_init(named))?.as_ref()
    }
}

fn name_locations(about: &About, tables: &Tables) -> Option<Naming> {
    let reads_files = cfg!(feature = "symbols") && about.frame_source != FrameSource::Text;
    if !reads_files && about.stored.files.is_empty() {
        return None;
    }
    let groups = Groups::of(about, tables);
    #[cfg(feature = "symbols")]
    let (from_files, mut warnings) = crate::binary::look_up(about, tables, &groups);
    #[cfg(not(feature = "symbols"))]
    let (from_files, mut warnings) = (vec![], crate::message::Warnings::default());
    // Files that the user names may make up for what `record` lacked.
    for text in about.stored.warnings.iter().filter(|_| about.sources.binaries.is_empty()) {
        if !warnings.0.iter().any(|warning| warning.to_string() == *text) {
            warnings.push(Warning::caution("stored", text));
        }
    }
    Some(Naming { warnings, ..lay_over(about, tables, &groups, from_files) })
}
