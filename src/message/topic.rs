//! What a warning can be about, with its figures.

use crate::Unit;

/// SIGHUP, SIGINT and SIGTERM, with which a server's run is meant to end.
const REQUESTS_TO_STOP: [u32; 3] = [1, 2, 15];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Topic {
    /// Something about one input, which only the code that came across it can describe.
    Detail {
        name: &'static str,
        text: String,
    },

    /// Some of the input is missing or in doubt.
    Incomplete,
    /// The weights are scaled up from one sample in about so many bytes allocated.
    Sampled {
        period: u64,
    },
    /// A series of dumps starts afresh somewhere.
    SeveralRuns,
    /// Nothing proves the order of a series of dumps. `ends` are the first file and the last.
    GuessedOrder {
        by: &'static str,
        ends: [String; 2],
    },
    /// The run had not ended when the profile was written.
    Checkpoint {
        seconds: u64,
        was_killed: bool,
    },
    /// The signal with this number ended the run.
    Signal(u32),
    /// The process had so much memory that the profiler does not see.
    OutsideMalloc {
        bytes: u64,
    },
    /// The process's resident set was many times the most heap that the profiler saw.
    Resident {
        bytes: u64,
        heap: u64,
    },
    /// Go keeps so much beside its heap.
    GoroutineStacks {
        bytes: u64,
    },
    /// The process that was recorded is one that starts other programs.
    Launcher(String),
    /// A fork, which has a profile of its own, had so large a peak.
    LargerFork {
        bytes: u64,
    },
    /// These libraries were loaded at one address, each after another was unloaded.
    Overlapped(String),
    /// So much was live at exit, which is well over any snapshot.
    LargerAtExit {
        bytes: u64,
    },

    /// The profiler stopped unwinding after so many callers.
    CutStacks {
        depth: usize,
    },
    /// Callers that hold under this percentage of a snapshot were left out.
    BelowThreshold {
        threshold: f64,
    },
    /// The stacks were walked by frame pointers, which the code does not keep.
    NoFramePointers,
    NoStack,
    /// A leak report counts these bytes in its summary, and has no record for them.
    NotListed,
    /// A leak report has no summary, and lists no block of this kind.
    NotCounted,
    /// LeakSanitizer printed nothing, as it does when nothing has leaked.
    NoLeakReport,
    /// A report lists only so many of the largest stacks, and gives no total.
    LargestStacksOnly(usize),
    /// `module` is the one without symbols that holds the most.
    NoSymbols {
        module: Option<String>,
    },
    NoLines,
    /// Source files have no folders, which would say whose they are.
    GuessedOwner,
    /// The binaries are at hand, but were not asked for names.
    #[cfg_attr(not(feature = "symbols"), expect(dead_code))]
    NotSymbolized,

    /// No snapshot has a tree with anything in it.
    NoTrees {
        any_heap: bool,
        any_tree: bool,
        is_one_moment: bool,
    },
    /// The text lacks the snapshot that its header gives as the peak.
    PeakLeftOut {
        number: u64,
        shown: u64,
    },
    /// A snapshot is larger than the peak, but its tree is cut short or absent.
    LargerSnapshot {
        number: u64,
        heap: u64,
        is_cut: bool,
    },

    /// The two sides of a diff come from different profilers.
    MixedFormats([String; 2]),
    /// The commands of a diff's two sides name different programs.
    DifferentPrograms([String; 2]),
    /// Little is left on the later side of a diff, as when a run dies at start-up.
    Vanished {
        before: u64,
        after: u64,
        unit: Unit,
    },
    /// Several processes are shown, each at a moment of its own.
    DifferentMoments,
    /// Stands for so many more.
    More(usize),
}

impl Topic {
    /// `None` if the signal is one that people end a run with.
    pub fn crash(signal: u32) -> Option<Self> {
        (!REQUESTS_TO_STOP.contains(&signal)).then_some(Self::Signal(signal))
    }

    /// Whether much of the process's memory is in no stack of the profile.
    pub fn is_of_other_memory(&self) -> bool {
        matches!(
            self,
            Self::OutsideMalloc { .. } | Self::Resident { .. } | Self::GoroutineStacks { .. }
        )
    }

    /// Whether the total is whole, and some of it has no holder.
    pub fn is_of_stacks(&self) -> bool {
        matches!(self, Self::NoStack | Self::NotListed)
    }

    /// Whether memory may be missing from the total, or from the holders.
    pub fn leaves_bytes_out(&self) -> bool {
        self.comes_first()
            || self.is_of_stacks()
            || matches!(
                self,
                Self::Incomplete
                    | Self::Checkpoint { .. }
                    | Self::Signal(_)
                    | Self::LargerFork { .. }
                    | Self::LargerAtExit { .. }
                    | Self::NotCounted
                    | Self::LargestStacksOnly(_)
                    | Self::NoLeakReport
                    | Self::PeakLeftOut { .. }
                    | Self::LargerSnapshot { .. }
                    | Self::Vanished { .. }
            )
    }

    /// Whether the holders may well not be the answer, so that it has to be said before them.
    pub fn comes_first(&self) -> bool {
        self.is_of_other_memory() || matches!(self, Self::Launcher(_))
    }

    /// Whether the two are reported as one, with a count.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Detail { name, .. }, Self::Detail { name: other, .. }) => name == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// How much of a tree a warning concerns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Share {
    pub weight: u64,
    pub total: u64,
    /// The number of the snapshot, where the warning may be read beside those of others.
    pub snapshot: Option<u64>,
}
