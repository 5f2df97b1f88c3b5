//! What a tree cannot show, as data. `analysis` finds these, and the format supplies the remedy.

use super::{InputFormat, Lack, Snapshot, TreeState};
use crate::{
    Unit, Warning,
    text::{percent, rough_share},
};

#[derive(Clone, Debug)]
pub(crate) enum Finding {
    /// Some of the input is missing or in doubt.
    Incomplete,
    /// The weights are scaled up from one sample in about so many bytes allocated.
    Sampled { period: u64 },
    /// A series of dumps starts afresh somewhere.
    SeveralRuns,
    /// The run had not ended when the profile was written.
    Checkpoint { seconds: u64, was_killed: bool },
    /// The process had so much memory that the profiler does not see.
    OutsideMalloc { bytes: u64, advice: &'static str },
    /// So much was live at exit, which is well over any snapshot.
    LargerAtExit { bytes: u64 },
    /// So much of a snapshot starts from a false root, or from none.
    MissingCallers { snapshot: Snapshot, weight: u64, lack: Lack, remedy: Option<String> },
    /// So much is held by code without symbols, lines or a certain owner.
    /// `module` is the one without symbols that holds the most.
    MissingNames {
        lack: Lack,
        weight: u64,
        total: u64,
        module: Option<String>,
        remedy: Option<String>,
    },
    /// The largest tree stands in for the peak that the file marks, or for the lack of one.
    OtherPeak { chosen: Snapshot, marked: Option<Snapshot>, unit: Unit },
    /// The text lacks the snapshot that its header gives as the peak.
    PeakLeftOut { number: u64, shown: u64 },
    /// A snapshot is larger than the peak, but cannot be drawn whole.
    LargerSnapshot { larger: Snapshot, unit: Unit, remedy: Option<String> },
    /// The two sides of a diff come from different profilers.
    MixedFormats { before: InputFormat, after: InputFormat },
    /// The commands of a diff's two sides name different programs.
    DifferentPrograms { before: String, after: String },
    /// Little is left on the later side of a diff, as when a run dies at start-up.
    Vanished { before: u64, after: u64, unit: Unit },
    /// Several processes are shown, each at a moment of its own.
    DifferentMoments,
    /// It concerns one of several processes.
    InProcess { process: String, finding: Box<Finding> },
    /// Stands for so many more.
    More(usize),
}

impl Finding {
    /// How much weight it concerns. One that is about the whole snapshot outweighs any other.
    pub fn weight(&self) -> u64 {
        match self {
            Self::MissingCallers { weight, .. } | Self::MissingNames { weight, .. } => *weight,
            Self::InProcess { finding, .. } => finding.weight(),
            Self::More(_) | Self::Sampled { .. } => 0,
            _ => u64::MAX,
        }
    }

    /// What to tell the user who ran the command.
    pub fn note(&self) -> Option<Warning> {
        Some(match self {
            Self::MissingCallers { snapshot, weight, lack, remedy } => {
                let place = match snapshot.undated {
                    true => "the total".to_owned(),
                    false => format!("snapshot {}", snapshot.number),
                };
                let (topic, words) = missing_callers(*lack, remedy);
                Warning::note(topic, format!("{} of {place} {words}", share(*weight, snapshot)))
            }
            Self::OtherPeak { chosen, marked, unit } => {
                Warning::note("peak", other_peak(chosen, marked.as_ref(), *unit))
            }
            Self::PeakLeftOut { .. } => Warning::note("peak", self.caveat()?),
            Self::LargerSnapshot { larger, unit, remedy } => {
                Warning::note("larger", format!("snapshot {}", is_larger(larger, *unit, remedy)))
            }
            Self::Sampled { period } => {
                Warning::note("sampled", format!("the figures {}", are_estimates(*period)))
            }
            Self::SeveralRuns => Warning::note("runs", self.caveat()?),
            Self::Checkpoint { .. } => Warning::note("checkpoint", self.caveat()?),
            Self::MixedFormats { .. } => Warning::note("formats", self.caveat()?),
            Self::DifferentPrograms { .. } => Warning::note("programs", self.caveat()?),
            Self::Vanished { .. } => Warning::note("vanished", self.caveat()?),
            Self::Incomplete
            | Self::OutsideMalloc { .. }
            | Self::LargerAtExit { .. }
            | Self::MissingNames { .. }
            | Self::DifferentMoments
            | Self::InProcess { .. }
            | Self::More(_) => {
                return None;
            }
        })
    }

    /// What a picture has to carry with it, for those who see nothing else.
    pub fn caveat(&self) -> Option<String> {
        Some(match self {
            Self::Incomplete => "The input is incomplete: see heapflame's warnings".to_owned(),
            Self::MissingCallers { snapshot, weight, lack, remedy } => {
                format!("{} {}", share(*weight, snapshot), missing_callers(*lack, remedy).1)
            }
            Self::MissingNames { lack, weight, total, module, remedy } => {
                let problem = match (lack, module) {
                    (Lack::Symbols, Some(module)) => {
                        format!("is held by code without symbols, most of it in {module}")
                    }
                    (Lack::Symbols, None) => "is held by code without symbols".to_owned(),
                    (Lack::Lines, _) => "is held by functions without line numbers".to_owned(),
                    _ => "depends on a guess at which code is the program's own".to_owned(),
                };
                format!("{} {}", rough_share(*weight, *total), with_remedy(&problem, remedy))
            }
            Self::Sampled { period } => format!("The figures {}", are_estimates(*period)),
            Self::Checkpoint { seconds, was_killed } => format!(
                "This is a checkpoint from {seconds} s into a run that {}, so it lacks any later growth",
                if *was_killed { "was then killed" } else { "had not ended" }
            ),
            Self::OutsideMalloc { bytes, advice } => format!(
                "Up to {} lay outside malloc, and is not in this profile. {advice}",
                Unit::Bytes.format(*bytes)
            ),
            Self::LargerAtExit { bytes } => format!(
                "The heap grew to {} after Massif's last snapshot, so the true peak is missing: see --metric at-exit",
                Unit::Bytes.format(*bytes)
            ),
            Self::SeveralRuns => "The bytes ever allocated fall from one file to the next, so these are of more than one run".to_owned(),
            Self::OtherPeak { .. } => return None,
            Self::PeakLeftOut { number, shown } => format!(
                "Massif's peak, snapshot {number}, is not in this text; snapshot {shown} has the largest tree that is"
            ),
            Self::LargerSnapshot { larger, unit, remedy } => {
                format!("Snapshot {}", is_larger(larger, *unit, remedy))
            }
            Self::MixedFormats { before, after } => format!(
                "{before} and {after} can name one stack differently, which then shows as a change"
            ),
            Self::DifferentPrograms { before, after } => {
                format!("the two commands name different programs, {before} and {after}")
            }
            Self::Vanished { before, after, unit } => format!(
                "the heap all but vanished, from {} to {}: check that the later run did its work",
                unit.format(*before),
                unit.format(*after)
            ),
            Self::DifferentMoments => "The snapshots are from different moments, so the total may \
                                       never have been in use at once"
                .to_owned(),
            Self::InProcess { process, finding } => format!("{process}: {}", finding.caveat()?),
            Self::More(count) => format!("… and {count} more notes like these"),
        })
    }
}

fn share(weight: u64, snapshot: &Snapshot) -> String {
    let share = percent(weight, snapshot.heap);
    format!("{share:.*}%", usize::from(share < 1.0))
}

fn are_estimates(period: u64) -> String {
    format!("are estimates, from one sample in about {} allocated", Unit::Bytes.format(period))
}

fn with_remedy(problem: &str, remedy: &Option<String>) -> String {
    match remedy {
        Some(remedy) => format!("{problem}: {remedy}"),
        None => problem.to_owned(),
    }
}

/// The warning's topic, and the words that follow the share.
fn missing_callers(lack: Lack, remedy: &Option<String>) -> (&'static str, String) {
    let (topic, problem) = match lack {
        Lack::OuterFrames { depth } => ("depth", format!("lost its outer frames at depth {depth}")),
        Lack::SmallCallers { .. } => {
            ("threshold", "is below the threshold, with callers unknown".to_owned())
        }
        _ => ("no stack", "has no stack".to_owned()),
    };
    (topic, with_remedy(&problem, remedy))
}

fn other_peak(chosen: &Snapshot, marked: Option<&Snapshot>, unit: Unit) -> String {
    let choice = format!(
        "using the largest tree, snapshot {} ({})",
        chosen.number,
        unit.format(chosen.heap)
    );
    let Some(marked) = marked else { return format!("no peak is marked; {choice}") };
    let heap = unit.format(marked.heap);
    let flaw = match marked.tree {
        TreeState::Whole => format!("holds only {heap}"),
        TreeState::Cut => format!("({heap}) is cut short"),
        TreeState::Absent => format!("({heap}) has lost its tree"),
    };
    format!("Massif's marked peak, snapshot {}, {flaw}; {choice}", marked.number)
}

fn is_larger(larger: &Snapshot, unit: Unit, remedy: &Option<String>) -> String {
    let number = larger.number;
    let flaw = match (larger.tree, remedy) {
        (TreeState::Cut, _) => {
            format!("its tree is cut short: --snapshot {number} draws what is left")
        }
        (_, None) => "has no tree in this input".to_owned(),
        (_, Some(remedy)) => format!("has no tree: {remedy}"),
    };
    format!("{number} is larger ({}) but {flaw}", unit.format(larger.heap))
}
