//! For each stack, the program's frames from its holder outwards.

use super::{
    holding::Holdings,
    site::{Site, SiteId},
    verdict::Owner,
};
use crate::profile::{StackId, StackTable};

/// With a limit, a deep recursion costs no more to follow than a shallow one.
const MOST_FRAMES: u8 = 64;

#[derive(Debug)]
pub(crate) struct Trails {
    /// For each stack.
    trails: Vec<Trail>,
    /// Each is a frame, and the place of the link before it. The first stands for none.
    links: Vec<(SiteId, u32)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Trail {
    /// The part of the stack that ends with the holder's line.
    held: StackId,
    last_link: u32,
    length: u8,
}

impl Trails {
    pub fn find(stacks: &StackTable<SiteId>, sites: &[Site], holdings: &Holdings) -> Self {
        let mut links = vec![(SiteId::default(), 0)];
        let trails = stacks.scan(Trail::default(), |mut trail, stack, id| {
            let (callee, line) = (stacks.callee(stack), holdings.of(stack).line);
            if callee == StackId::EMPTY || holdings.of(callee).line != line {
                trail = Trail { held: stack, ..Trail::default() };
            }
            let site = &sites[id.index()];
            let is_own = site.owner() == Owner::Program && !site.is_wrapper();
            // A library's frame can give the name that a closure lacks.
            let names_closure =
                || trail.length > 0 && !sites[links[trail.last_link as usize].0.index()].is_named();
            let next = is_own.then_some(id).or(site.closure_of.filter(|_| names_closure()));
            if let Some(next) = next.filter(|&next| {
                trail.length < MOST_FRAMES && next != links[trail.last_link as usize].0
            }) {
                links.push((next, trail.last_link));
                (trail.last_link, trail.length) = (links.len() as u32 - 1, trail.length + 1);
            }
            trail
        });
        Self { trails, links }
    }

    /// The part of the stack that ends with the holder's line.
    pub fn held(&self, stack: StackId) -> StackId {
        self.trails[stack.index()].held
    }

    /// Innermost first, without wrappers.
    pub fn own_frames(&self, stack: StackId) -> Vec<SiteId> {
        let (mut frames, mut link) = (vec![], self.trails[stack.index()].last_link);
        while link > 0 {
            let (site, before) = self.links[link as usize];
            frames.push(site);
            link = before;
        }
        frames.reverse();
        frames
    }
}
