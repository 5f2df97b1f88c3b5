//! The model that every reader fills: snapshots, metrics, locations and stacks.

mod about;

mod format;
mod indexed;
mod interner;

mod location;
mod naming;
mod origin;
pub(crate) mod pprof;
mod resolve;
mod selection;
mod series;
mod snapshot;
mod stack_table;
mod tables;
mod tree;

pub(crate) use about::{About, DepthLimit, FrameSource, Recorded, Series};
pub use format::InputFormat;
pub(crate) use indexed::Measured;
pub use indexed::Profile;
pub(crate) use interner::Interner;
pub(crate) use location::{
    FrameId, FrameKind, FrameLabel, LocationId, Marker, Module, SourceFrame, is_executable,
};
#[cfg(feature = "symbols")]
pub(crate) use naming::{Detail, Named};
pub(crate) use naming::{Naming, Sources};
pub(crate) use origin::Origin;
pub use selection::Selection;
pub(crate) use selection::{Chosen, drawable, exceeds_by_a_percent};
pub use snapshot::{Metric, Snapshot};
pub(crate) use snapshot::{Time, TimeUnit, TreeState};
pub(crate) use stack_table::{Sample, StackId, StackInterner, StackTable, merge_samples};
pub(crate) use tables::Tables;
pub use tree::Tree;
pub(crate) use tree::{Parsing, Role, TreeSamples, TreeSlot, Unparsed};
