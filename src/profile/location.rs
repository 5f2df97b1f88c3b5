//! Places in the program, as the input gave them.

use std::{ops::Range, sync::Arc};

use crate::text::{base_name, without_build_hash};

/// A frame that stands for missing knowledge rather than for code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    BelowThreshold,
    NoStack,
    Missing,
    Overhead,
    ThreadStacks,
    Hidden,
    NotListed,
}

impl Marker {
    pub const ALL: [Self; 7] = [
        Self::BelowThreshold,
        Self::NoStack,
        Self::Missing,
        Self::Overhead,
        Self::ThreadStacks,
        Self::Hidden,
        Self::NotListed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::BelowThreshold => "[below threshold]",
            Self::NoStack => "[no stack]",
            Self::Missing => "[missing frames]",
            Self::Overhead => "[allocator overhead]",
            Self::ThreadStacks => "[stacks]",
            Self::Hidden => "[hidden]",
            Self::NotListed => "[not listed]",
        }
    }

    /// The marker with this name, as in a file that heapflame wrote.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|marker| marker.name() == name)
    }

    /// Every table starts with the markers, in order.
    pub fn frame(self) -> FrameId {
        FrameId(self as u32)
    }

    pub fn location(self) -> LocationId {
        LocationId(self as u32)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FrameKind {
    #[default]
    Code,
    Marker(Marker),
    /// A thread or probe that groups the frames above it.
    Group,
    /// One of several profiles that are shown side by side, or one of the processes in a leak log.
    Process,
    /// What was counted: a system call, an event or a probe's value.
    Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FrameId(pub u32);

/// A function, and the line in it that made a call. An empty text means that it is not known.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceFrame {
    pub kind: FrameKind,
    pub symbol: Arc<str>,
    pub file: Arc<str>,
    pub line: Option<u32>,
    /// For code without a symbol, the place in its module that tells it from other such code.
    pub offset: Option<u64>,
    /// perf marks an inlined frame, and leaves out its module, which may not be its caller's.
    /// Valgrind's inlined frames show only by sharing an address.
    pub is_marked_inlined: bool,
    pub signature: Signature,
}

/// What a binary's debug information says that a function takes and returns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Signature {
    #[default]
    Unknown,
    /// It takes a size, and returns untyped memory, as `malloc` does.
    SizeToMemory,
    /// It returns untyped memory, as a pool of one size of block does.
    Memory,
    /// It returns something else.
    Other,
}

impl SourceFrame {
    pub fn named(kind: FrameKind, name: &str) -> Self {
        Self { kind, symbol: name.into(), ..Self::default() }
    }
}

/// What memleak calls the kernel's own module.
pub(crate) const KERNEL: &str = "kernel";

/// An executable or a shared library, as the profiled process had it mapped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Module {
    pub path: Box<str>,
    /// The addresses that it took up, where the profile records them.
    pub range: Option<Range<u64>>,
    /// The place in the file of the range's start.
    pub offset: u64,
    pub build_id: Option<Box<[u8]>>,
}

impl Module {
    /// The one that holds the address, of some that are in order of their starts.
    pub fn find(modules: &[Self], address: u64) -> Option<&Self> {
        let after = modules.partition_point(|module| {
            module.range.as_ref().is_some_and(|range| range.start <= address)
        });
        modules[..after].last().filter(|module| module.holds(address))
    }

    pub fn holds(&self, address: u64) -> bool {
        self.range.as_ref().is_some_and(|range| range.contains(&address))
    }

    pub fn name(&self) -> &str {
        base_name(&self.path)
    }

    /// Where an address is in its file, if the profile says how that was mapped.
    pub fn offset_of(&self, address: u64) -> Option<u64> {
        address.checked_sub(self.range.as_ref()?.start)?.checked_add(self.offset)
    }

    /// Judged by its name.
    pub fn is_executable(&self) -> bool {
        is_executable(&self.path)
    }

    /// What it has in common with its other builds. Any executable stands for the program.
    pub fn identity(&self) -> String {
        if self.is_executable() {
            String::new()
        } else {
            without_build_hash(self.name()).into_owned()
        }
    }

    /// Whether the two are one build, as far as the profiles can tell.
    pub fn is_same_build(&self, other: &Self) -> bool {
        let extent = |module: &Self| {
            module.range.as_ref().map(|range| (module.offset, range.end - range.start))
        };
        match (&self.build_id, &other.build_id) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => extent(self).is_some() && extent(self) == extent(other),
        }
    }

    /// `None` if the path is empty.
    pub fn at(path: &str) -> Option<Self> {
        (!path.is_empty()).then(|| Self { path: crate::printable(path).into(), ..Self::default() })
    }
}

pub(crate) fn is_executable(path: &str) -> bool {
    let name = base_name(path);
    !(name.contains(".so") || name.ends_with(".dylib") || name.starts_with('['))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LocationId(pub u32);

/// A return address in a module. Stacks are made of locations, so giving one other frames changes
/// no stack.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub address: Option<u64>,
    pub module: Option<Arc<Module>>,
}

/// What one label in the input says: a frame, and where its location is.
#[derive(Default)]
pub(crate) struct FrameLabel {
    pub frame: SourceFrame,
    pub address: Option<u64>,
    pub module: Option<Module>,
}

impl From<SourceFrame> for FrameLabel {
    fn from(frame: SourceFrame) -> Self {
        Self { frame, ..Self::default() }
    }
}
