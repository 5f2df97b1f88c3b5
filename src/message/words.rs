//! The words for each warning.

use super::{Audience, Share, Topic, Warning};
use crate::{Unit, printable, text::rough_share};

impl Warning {
    /// On a line of its own, where it has to say which snapshot it is about.
    pub(crate) fn words(&self, audience: Audience) -> String {
        let whole = self.share.map_or(String::new(), |share| match share.snapshot {
            Some(number) => format!("of snapshot {number} "),
            None => "of the total ".to_owned(),
        });
        let text = self.sentence(audience, &whole);
        match self.count {
            1 => text,
            count => format!("{text} (and {} more like this)", count - 1),
        }
    }

    /// Under a title that names the snapshot.
    pub(crate) fn caveat(&self, audience: Audience) -> String {
        let mut text = self.sentence(audience, "");
        // The others start with a name, whose case has to stay.
        let starts_with_name =
            self.process.is_some() || matches!(self.topic, Topic::MixedFormats(_));
        if let Some(first) = text.get_mut(..1).filter(|_| !starts_with_name) {
            first.make_ascii_uppercase();
        }
        text
    }

    fn sentence(&self, audience: Audience, whole: &str) -> String {
        let mut text = String::new();
        text.extend(self.process.as_ref().map(|process| format!("{process}: ")));
        text.extend(self.share.map(|Share { weight, total, .. }| rough_share(weight, total) + " "));
        text += whole;
        text += &self.topic.words();
        if let Some(advice) = self.advice.as_ref().and_then(|advice| advice.words(audience)) {
            text += if self.is_caveat() { ": " } else { "; " };
            text += advice;
        }
        printable(&text).into_owned()
    }
}

impl Topic {
    /// Those that have a share go on from it: `12% has no stack`.
    fn words(&self) -> String {
        let size = |bytes: &u64| Unit::Bytes.format(*bytes);
        match self {
            Self::Detail { text, .. } => text.clone(),
            Self::Incomplete => "the input is incomplete: see heapflame's warnings".to_owned(),
            Self::Sampled { period } => {
                format!(
                    "the figures are estimates, from one sample in about {} allocated",
                    size(period)
                )
            }
            Self::SeveralRuns => {
                "the bytes ever allocated fall from one file to the next, so these \
                                  are of more than one run"
                    .to_owned()
            }
            Self::GuessedOrder { by, ends: [first, last] } => {
                format!("the dumps have no clock, so they are ordered {by}, from {first} to {last}")
            }
            Self::Checkpoint { seconds, was_killed } => format!(
                "this is a checkpoint from {seconds} s into a run that {}, so it lacks any later growth",
                if *was_killed { "was then killed" } else { "had not ended" }
            ),
            Self::Signal(number) => format!("signal {number} ended the run, so it may not have done its work"),
            Self::OutsideMalloc { bytes } => {
                format!("up to {} lay outside malloc, and is not in this profile", size(bytes))
            }
            Self::Resident { bytes, heap } => format!(
                "resident memory reached {}, but the heap only {}, so most of the memory is not in this profile",
                size(bytes),
                size(heap)
            ),
            Self::GoroutineStacks { bytes } => format!(
                "the goroutines' stacks take up to another {}, which is not in this profile",
                size(bytes)
            ),
            Self::Launcher(name) => {
                format!("this is the heap of {name}, and not of any program that it started")
            }
            Self::Overlapped(libraries) => format!(
                "several libraries had the same addresses in turn ({libraries}), so a frame of one may lack its name or have another's"
            ),
            Self::LargerFork { bytes } => format!(
                "a fork of the program had a far larger heap, of {}, which is not in this profile",
                size(bytes)
            ),
            Self::LargerAtExit { bytes } => format!(
                "the heap grew to {} after Massif's last snapshot, so the true peak is missing",
                size(bytes)
            ),
            Self::CutStacks { depth } => format!("lost its outer frames at depth {depth}"),
            Self::BelowThreshold { .. } => {
                "is below the threshold, with callers unknown".to_owned()
            }
            Self::NoFramePointers => "has stacks that end after a call or two".to_owned(),
            Self::NoStack => "has no stack".to_owned(),
            Self::NotListed => "is in the summary but in no record".to_owned(),
            Self::NotCounted => {
                "the report neither lists nor counts such blocks, so there may be some".to_owned()
            }
            Self::NoLeakReport => "there is no report, which means no leak only if the program ran to its end under LeakSanitizer".to_owned(),
            Self::LargestStacksOnly(count) => {
                format!("only the {count} largest stacks are listed, so the total may be higher")
            }
            Self::NoSymbols { module: None } => "is held by code without symbols".to_owned(),
            Self::NoSymbols { module: Some(module) } => {
                format!("is held by code without symbols, most of it in {module}")
            }
            Self::NoLines => "is held by functions without line numbers".to_owned(),
            Self::GuessedOwner => {
                "depends on a guess at which code is the program's own".to_owned()
            }
            Self::NotSymbolized => "is held by code that the profile does not name".to_owned(),
            Self::NoTrees { any_tree: true, .. } => "every heap tree is empty".to_owned(),
            Self::NoTrees { .. } => "no snapshot has a heap tree".to_owned(),
            Self::PeakLeftOut { number, shown } => format!(
                "Massif's peak, snapshot {number}, is not in this text; snapshot {shown} has the largest tree that is"
            ),
            Self::LargerSnapshot { number, heap, is_cut } => {
                let flaw = if *is_cut { "its tree is cut short" } else { "has no tree" };
                format!("snapshot {number} is larger ({}) but {flaw}", size(heap))
            }
            Self::MixedFormats([before, after]) => format!(
                "{before} and {after} can name one stack differently, which then shows as a change"
            ),
            Self::DifferentPrograms([before, after]) => {
                format!("the two commands name different programs, {before} and {after}")
            }
            Self::Vanished { before, after, unit } => format!(
                "the heap all but vanished, from {} to {}: check that the later run did its work",
                unit.format(*before),
                unit.format(*after)
            ),
            Self::DifferentMoments => "the snapshots are from different moments, so the total may \
                                       never have been in use at once"
                .to_owned(),
            Self::More(count) => format!("… and {count} more notes like these"),
        }
    }
}
