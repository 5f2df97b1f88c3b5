//! What a profile can lack.

/// Something that a profile lacks, and that another way of recording might supply.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Lack {
    /// The profiler stopped unwinding after so many callers.
    OuterFrames { depth: usize },
    /// Callers that hold under this percentage of a snapshot were left out.
    SmallCallers { threshold: f64 },
    /// Some weight has no frame at all.
    Stack,
    /// Code has no symbols.
    Symbols,
    /// Functions have no source lines.
    Lines,
    /// Source files have no folders, which would say whose they are.
    Paths,
    /// The largest snapshot has no tree.
    LargestTree,
    /// No snapshot has a tree with anything in it.
    Trees { any_heap: bool, any_tree: bool, is_one_moment: bool },
}
