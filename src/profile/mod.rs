//! The plain data that every reader fills: snapshots, metrics, locations and stacks.

mod about;
mod comparable;
mod format;
mod interner;
mod location;
mod measured;
mod naming;
mod origin;
pub(crate) mod pprof;
mod resolve;
mod selection;
mod stored;

mod snapshot;
mod stack_table;
mod tables;

pub(crate) use about::{About, DepthLimit, FrameSource, Recorded, Series};
pub use format::InputFormat;

pub(crate) use interner::Interner;
pub(crate) use location::{
    FrameId, FrameKind, FrameLabel, KERNEL, LocationId, Marker, Module, Signature, SourceFrame,
    is_executable,
};
pub(crate) use naming::{Detail, Named, Naming, Sources};
pub(crate) use origin::{DumpOrder, Origin};
pub use selection::Selection;
pub(crate) use selection::{Chosen, drawable, exceeds_by_a_percent};
pub(crate) use snapshot::{LossPart, Time, TreeState};
pub use snapshot::{Metric, Snapshot, TimeUnit};
pub(crate) use stack_table::{Sample, StackId, StackInterner, StackTable, merge_samples};
pub use stored::Crate;
pub(crate) use stored::{
    DETAIL_WORDS, OTHER_CALLERS, STORED_PREFIX, STORED_VERSION, StoredFrame, StoredNames,
};
pub(crate) use tables::Tables;

pub(crate) use measured::{Measured, Parsing, TreeSamples, TreeSlot, Unparsed, is_small_tree};
