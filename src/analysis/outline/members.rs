//! Which of a stack's frames each of its boxes stands for.

use super::{Outline, PartId, Role, parts::Step};
use crate::{attribute::SiteId, profile::StackId};

impl Outline<'_> {
    /// Each frame, outermost first, with the place of its box among [`Self::boxes`]. Start-up code has none.
    pub fn members(&self, stack: StackId) -> Vec<(SiteId, Option<usize>)> {
        let (tree, route) = (&*self.trees[0].tree, self.routes[&stack]);
        let steps = self.steps(route);
        let role = |at: usize| steps.get(at).map(|(part, _)| self.parts()[part.index()].role);
        let frames: Vec<SiteId> = tree.stacks.frames(stack).collect();
        let line = tree.holdings().of(stack).line;
        let (callers, held) =
            frames.split_at(frames.iter().rposition(|&site| site == line).unwrap_or(0));
        let first_top = steps.len() - self.paths.frames(route.top).count();

        // `next` is the number of boxes that have been reached.
        let (mut members, mut next) = (Vec::<(SiteId, usize)>::new(), 0);
        for &site in callers {
            let (parts, is_in_library) = match self.parts.known_step(site) {
                Step::Box(part) => ([Some(part), None], false),
                Step::Nameless { function, module } => ([Some(function), Some(module)], false),
                Step::InLibrary { function, .. } => ([function, None], true),
                Step::Nothing => ([None; 2], false),
            };
            let is_at =
                |at: usize| steps.get(at).is_some_and(|&(part, _)| parts.contains(&Some(part)));
            if next < first_top
                && (is_at(next) || (is_in_library && role(next) == Some(Role::Library)))
            {
                next += 1;
            } else if next > 1 && role(next - 1) == Some(Role::Library) && is_at(next - 2) {
                // The library has called back the function that called it, so it was part of a recursion.
                members
                    .iter_mut()
                    .rev()
                    .take_while(|(_, reached)| *reached == next)
                    .for_each(|(_, reached)| *reached -= 1);
                next -= 1;
            }
            members.push((site, next));
        }
        members.push((held[0], first_top.max(1)));
        next = (first_top + 1).min(steps.len());
        for &site in &held[1..] {
            next +=
                usize::from(steps.get(next).is_some_and(|(part, _)| {
                    self.parts()[part.index()].text == tree.function(site)
                }));
            members.push((site, next));
        }

        // Boxes that are left out together have one place.
        let mut places = vec![None];
        for (at, &(_, shown)) in steps.iter().enumerate() {
            let is_joined = at > 0 && shown == PartId::LEFT_OUT && steps[at - 1].1 == shown;
            places.push(Some(places[at].map_or(0, |place| place + usize::from(!is_joined))));
        }
        members.into_iter().map(|(site, reached)| (site, places[reached])).collect()
    }
}
