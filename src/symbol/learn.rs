//! Learning a [`Program`] from its peak, each step judging by what the earlier ones found.

use super::{
    judge::Host,
    owner::{Evidence, Owner, Reference},
    program::Program,
    short::ShortName,
    wrapper::{self, Wrapping},
};

impl Program {
    pub fn learn(executable: &str, reference: &Reference<'_>) -> Self {
        let mut program = Self::from_frames(executable, reference);
        let frames = &reference.frames;
        let mut owners = program.owners(frames, |_| None);
        program.add_homes(frames, &owners);
        if program.has_inlined_frames {
            owners = program.owners(frames, |_| None);
        }
        program.wrappers = wrapper::find_by_shape(reference, &owners);
        program
    }

    /// The owner of each frame, unless `given` has one for its position. The frames of one location
    /// are adjacent, innermost first.
    pub fn owners(
        &self,
        frames: &[Evidence<'_>],
        given: impl Fn(usize) -> Option<Owner>,
    ) -> Vec<Owner> {
        let (mut owners, mut hosts) = (vec![Owner::Unknown; frames.len()], Vec::<Host<'_>>::new());
        for (index, frame) in frames.iter().enumerate().rev() {
            if !frame.is_inlined {
                hosts.clear();
            }
            // Only the nearest say anything, and a location may have thousands.
            let nearest = &hosts[hosts.len().saturating_sub(64)..];
            owners[index] = given(index).unwrap_or_else(|| self.owner(frame, nearest));
            hosts.push((*frame, owners[index]));
        }
        owners
    }

    pub fn wrapping(&self, name: &ShortName) -> Wrapping {
        wrapper::wrapping(name, &self.wrappers)
    }
}
