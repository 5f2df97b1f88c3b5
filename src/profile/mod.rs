//! The model that every reader fills: snapshots, metrics, sites and stacks.

mod about;
mod finding;
mod indexed;
mod resolve;
mod selection;
mod site;
mod snapshot;
mod tree;

pub use about::InputFormat;
pub(crate) use about::{About, Lack, Series};
pub(crate) use finding::Finding;
pub use indexed::Profile;
pub use selection::Selection;
pub(crate) use selection::{Chosen, exceeds_by_a_percent};
pub(crate) use site::{Marker, Sample, Site, SiteId, SiteKind, SiteTable, StackId, merge_samples};
pub use snapshot::{Metric, Snapshot};
pub(crate) use snapshot::{Time, TimeUnit, TreeState};
pub use tree::Tree;
pub(crate) use tree::{Folded, Role, TreeSlot, Unfolded};
