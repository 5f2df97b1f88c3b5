//! Learning a [`Program`] from its peak, and judging sites by it.

use super::{
    clues::{Clues, Host, Told},
    evidence::{Evidence, Reference},
    full_names::FullNames,
    program::Program,
    rules,
    signs::Signs,
    site::Site,
    uses::Uses,
    verdict::{Certainty, Owner, Verdict},
    wrapper::WrapperClues,
};
use crate::profile::About;

impl Program {
    /// Each step judges the peak's frames by what the earlier ones found.
    pub fn learn(about: &About, reference: &Reference<'_>) -> Self {
        let mut program = Self::from_frames(about, reference);
        let frames = &reference.frames;
        let owners_by = |program: &Self| -> Vec<Owner> {
            program
                .owners(frames, |_| Told::default())
                .iter()
                .map(|verdict| verdict.answer)
                .collect()
        };
        let mut owners = owners_by(&program);
        program.add_homes(frames, &owners);
        if program.has_inlined_frames {
            owners = owners_by(&program);
        }
        program.uses = Uses::find(reference, &owners, &program.project);
        let own = frames.iter().zip(&owners).filter(|(_, owner)| **owner == Owner::Program);
        program.full_names = FullNames::find(own.map(|(frame, _)| frame));
        program
    }

    /// Gives each site its verdicts. `told` has what the user said of the site at a position.
    pub fn judge(&self, sites: &mut [Site], told: impl Fn(usize) -> Told) {
        let frames: Vec<Evidence<'_>> = sites.iter().map(Site::evidence).collect();
        for (index, owner) in self.owners(&frames, &told).into_iter().enumerate() {
            let frame = &sites[index].evidence();
            let used = self.uses.of(frame, &self.project);
            let is_own = owner.answer == Owner::Program;
            let signs = if is_own { Signs::of(frame, &used) } else { Signs::default() };
            let wrapping = rules::wrapping(&WrapperClues {
                frame,
                owner: owner.answer,
                used,
                signs,
                told: told(index).wrapping,
            });
            let full_name = self.full_names.of(frame);
            let site = &mut sites[index];
            (site.owner, site.wrapping, site.signs, site.full_name) =
                (owner, wrapping, signs, full_name);
        }
    }

    /// The frames of one location are adjacent, innermost first.
    pub(super) fn owners(
        &self,
        frames: &[Evidence<'_>],
        told: impl Fn(usize) -> Told,
    ) -> Vec<Verdict<Owner>> {
        let (mut owners, mut hosts) = (Vec::with_capacity(frames.len()), Vec::<Host<'_>>::new());
        for (index, frame) in frames.iter().enumerate().rev() {
            if !frame.is_inlined {
                hosts.clear();
            }
            // Only the nearest say anything, and a location may have thousands.
            let nearest = &hosts[hosts.len().saturating_sub(64)..];
            let mut owner = rules::owner(&Clues::new(self, frame, nearest, told(index)));
            // What goes with the function around it is no surer than that one.
            let follows = |host: &&Verdict<Owner>| {
                frame.is_inlined
                    && frame.name.is_bare()
                    && host.answer == owner.answer
                    && owner.certainty == Certainty::Likely
                    && !self.is_main_file(frame.file)
            };
            if owners.last().filter(follows).is_some_and(Verdict::is_guess) {
                owner.certainty = Certainty::Guess;
            }
            hosts.push((*frame, owner.answer));
            owners.push(owner);
        }
        owners.reverse();
        owners
    }
}
