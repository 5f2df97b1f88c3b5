//! What a file says about the run as a whole.

use super::snapshot::{Metric, TimeUnit};
use crate::{Error, text::base_name, unit};

/// A format that heapflame reads. It parses from, and displays as, its name on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// `massif`: a raw `massif.out` file.
    Massif,
    /// `ms_print`: the report that `ms_print` makes of one.
    MsPrint,
    /// `xtree`: Valgrind's `--xtree-memory` in a `.ms` file.
    Xtree,
    /// `dhat`: JSON from Valgrind's DHAT or the `dhat` crate.
    Dhat,
    /// `perf-trace`: the events and summaries of `perf trace`.
    PerfTrace,
    /// `argdist`: the tables and histograms of BCC's `argdist`.
    Argdist,
    /// `folded`: one `root;...;leaf WEIGHT` on each line.
    Folded,
}

const NAMES: [(InputFormat, &str); 7] = [
    (InputFormat::Massif, "massif"),
    (InputFormat::MsPrint, "ms_print"),
    (InputFormat::Xtree, "xtree"),
    (InputFormat::Dhat, "dhat"),
    (InputFormat::PerfTrace, "perf-trace"),
    (InputFormat::Argdist, "argdist"),
    (InputFormat::Folded, "folded"),
];

impl std::fmt::Display for InputFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(unit::name_of(&NAMES, *self))
    }
}

impl std::str::FromStr for InputFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        unit::named(&NAMES, &name.replace("ms-print", "ms_print"))
    }
}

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

/// The number of callers after which the profiler stopped unwinding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DepthLimit {
    pub frames: usize,
    /// How to get more.
    pub remedy: &'static str,
}

impl DepthLimit {
    /// The last `--depth` among Massif's options, or its default.
    pub fn of_massif(options: &str) -> Self {
        let given = options
            .split_whitespace()
            .rev()
            .find_map(|word| word.strip_prefix("--depth=")?.parse().ok());
        let frames = given.unwrap_or(30);
        Self {
            frames,
            remedy: if frames < 200 {
                "rerun Valgrind with --depth=200"
            } else {
                "Massif's --depth goes no higher"
            },
        }
    }

    /// The default of Valgrind's core, which xtrees and DHAT obey without recording it.
    pub fn of_num_callers() -> Self {
        Self { frames: 12, remedy: "rerun Valgrind with --num-callers=100" }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct About {
    pub format: InputFormat,
    /// The input's file name.
    pub name: String,
    pub command: String,
    /// The profiler's own options.
    pub options: String,
    pub series: Series,
    pub time_unit: TimeUnit,
    pub depth_limit: Option<DepthLimit>,
    /// The one that was chosen.
    pub metric: Metric,
    /// Whether any of the input was missing or in doubt.
    pub damaged: bool,
}

impl About {
    pub fn new(format: InputFormat) -> Self {
        Self {
            format,
            name: String::new(),
            command: String::new(),
            options: String::new(),
            series: Series::Single,
            time_unit: TimeUnit::Unknown,
            depth_limit: None,
            metric: Metric::new("", crate::Unit::Count, ""),
            damaged: false,
        }
    }

    /// The executable's file name, if the command is known.
    pub fn program(&self) -> Option<&str> {
        self.command.split_whitespace().next().map(base_name)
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
