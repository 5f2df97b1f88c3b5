//! The speedscope files that a report offers.

use crate::{Diff, Result, analysis::Course, write::write_speedscope};

/// Past this many frames in all, only the snapshot that a course opens on goes into its file.
const MOST_FRAMES: usize = 1_000_000;

#[derive(Clone, Debug)]
pub(super) struct Download {
    pub file: Vec<u8>,
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Holds {
    EverySnapshot,
    OpeningSnapshot,
    Comparison,
}

impl Holds {
    pub fn words(self) -> &'static str {
        match self {
            Self::EverySnapshot => "every snapshot",
            Self::OpeningSnapshot => "this snapshot only",
            Self::Comparison => "both sides, and what changed",
        }
    }
}

impl Download {
    /// Each further metric has a part of the room that the first has.
    pub fn of_each(courses: &[Course]) -> Result<Vec<Self>> {
        let room = |index| if index == 0 { MOST_FRAMES } else { MOST_FRAMES / courses.len() };
        courses.iter().enumerate().map(|(index, course)| Self::of(course, room(index))).collect()
    }

    fn of(Course { trees, explanation, .. }: &Course, most_frames: usize) -> Result<Self> {
        let opening = explanation.stacks();
        let samples = trees.iter().flat_map(|stacks| stacks.tree.merge_by_name(&stacks.samples));
        let is_large =
            opening.tree.has_more_frames(samples.map(|sample| sample.stack), most_frames);
        let (saved, holds) = match &trees[..] {
            [_, _, ..] if !is_large => (&trees[..], Holds::EverySnapshot),
            [only] => (std::slice::from_ref(only), Holds::OpeningSnapshot),
            _ => (std::slice::from_ref(opening), Holds::OpeningSnapshot),
        };
        let mut file = vec![];
        write_speedscope(saved, &mut file)?;
        Ok(Self { file, holds })
    }

    pub fn of_diff(diff: &Diff) -> Result<Self> {
        let mut file = vec![];
        diff.write_speedscope(&mut file)?;
        Ok(Self { file, holds: Holds::Comparison })
    }
}
