//! What a file says about the run as a whole.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use super::{
    format::{InputFormat, PLAIN, Traits},
    location::Module,
    naming::Sources,
    origin::Origin,
    snapshot::{Metric, TimeUnit},
    stored::{Crate, StoredNames},
};
use crate::{
    message::{Advice, Share, Topic, Warning, Warnings},
    text::base_name,
};

/// How the snapshots of a file relate to each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Series {
    /// There is one, which stands for the whole run.
    #[default]
    Single,
    /// Each is the state at a moment, so adding them means nothing.
    Moments,
    /// Each counts what happened since the one before.
    Intervals,
}

/// Where a profile's frames got their names, which says what a binary can add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FrameSource {
    /// They have no return addresses to look up.
    Text,
    /// It gives an inlined function only its bare name, and no module where it knows the line.
    Valgrind,
    /// Another profiler that gives names, lines and modules wherever it found them.
    Profiler,
    /// Most or all have nothing else.
    Addresses,
}

/// The number of callers after which the profiler stopped unwinding.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DepthLimit {
    Recorded(usize),
    /// A deeper stack shows that it was raised. Up to `hidden` callers count, but are not written.
    Unrecorded {
        default: usize,
        hidden: usize,
    },
    /// Go counts inlined frames too, and its limit depends on its version.
    Go,
    /// LeakSanitizer has a limit that may be raised, and loses its way without frame pointers.
    Sanitizer,
}

/// A format's advice on how to get what is lacking, if it has any.
pub(crate) type Remedies = fn(&About, &Topic) -> Option<Advice>;

/// Tells one reading of a file from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ProfileId(u64);

impl ProfileId {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What `heapflame record` noted of a run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recorded {
    /// Those for Valgrind that were not its own defaults.
    pub options: String,
    pub is_static: bool,
    /// The one that ended the run.
    pub signal: Option<u32>,
    /// Known if `cargo heapflame` built the program.
    pub crates: Vec<Crate>,
}

#[derive(Clone, Debug)]
pub(crate) struct About {
    pub id: ProfileId,
    pub format: InputFormat,
    /// The input's file name.
    pub name: String,
    pub command: String,
    /// The profiler's own options.
    pub options: String,
    pub series: Series,
    pub time_unit: TimeUnit,
    pub depth_limit: Option<DepthLimit>,
    /// The snapshot that a report's header gives as the peak, whether or not the text has it.
    pub marked_peak: Option<u64>,
    pub remedies: Remedies,
    pub frame_source: FrameSource,
    pub sources: Sources,
    /// Whether stacks start inside the allocator, rather than at its caller.
    pub has_allocator_frames: bool,
    /// The mean bytes allocated between samples, if the weights are estimates from those.
    pub sample_period: Option<u64>,
    /// The snapshot that was made for each time in [`ReadOptions::keep`](crate::ReadOptions::keep).
    pub moments: Vec<(f64, u64)>,
    /// Set if the file is one of several that a process may have written.
    pub origin: Option<Origin>,
    pub recorded: Option<Recorded>,
    /// Where code was loaded, in order, if the file says that apart from its frames.
    pub modules: Vec<Module>,
    /// The paths of libraries that were loaded at one address, so that the profile's names there may be wrong.
    pub overlapped: Vec<Box<str>>,
    pub stored: Arc<StoredNames>,
    /// What holds for every tree.
    pub caveats: Vec<Warning>,
    /// The metric that the snapshots and trees are in.
    pub metric: Metric,
    /// What of the input was missing or in doubt.
    pub damage: Warnings,
}

impl About {
    pub fn new(format: InputFormat) -> Self {
        Self {
            id: ProfileId::new(),
            format,
            name: String::new(),
            command: String::new(),
            options: String::new(),
            series: Series::Single,
            time_unit: TimeUnit::Unknown,
            depth_limit: None,
            marked_peak: None,
            remedies: |_, _| None,
            frame_source: FrameSource::Text,
            sources: Sources::default(),
            has_allocator_frames: false,
            sample_period: None,
            moments: vec![],
            origin: None,
            recorded: None,
            modules: vec![],
            overlapped: vec![],
            stored: Arc::default(),
            caveats: vec![],
            metric: Metric::new("", crate::Unit::Count, ""),
            damage: Warnings::default(),
        }
    }

    /// A warning with this format's advice on it.
    pub fn warning(&self, topic: Topic, share: Option<Share>) -> Warning {
        Warning { advice: (self.remedies)(self, &topic), share, ..topic.into() }
    }

    pub fn is_damaged(&self) -> bool {
        !self.damage.0.is_empty()
    }

    pub fn traits(&self) -> Traits {
        if self.series == Series::Moments { self.format.traits() } else { PLAIN }
    }

    /// What has to be said of every tree.
    pub fn all_caveats(&self) -> impl Iterator<Item = Warning> {
        let sampled = self.sample_period.map(|period| Topic::Sampled { period }.into());
        self.caveats.iter().cloned().chain(sampled)
    }

    /// The executable as the command names it, if that is known.
    pub fn executable(&self) -> Option<&str> {
        // A dump has only the executable's path, which may have blanks.
        let is_end = |c: char| c.is_whitespace() && self.origin.is_none();
        self.command.split(is_end).find(|word| !word.is_empty())
    }

    /// Its file name.
    pub fn program(&self) -> Option<&str> {
        self.executable().map(base_name)
    }

    /// What to call the profile in a title.
    pub fn subject(&self) -> String {
        match (self.program(), self.name.as_str()) {
            (Some(program), _) => program.to_owned(),
            (None, "") => self.format.to_string(),
            (None, name) => name.to_owned(),
        }
    }
}
