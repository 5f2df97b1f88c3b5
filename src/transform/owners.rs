//! Settling whose code each site is, and which are allocator wrappers.

use super::{
    draft::Draft,
    patterns::{Matches, Role},
    site::{Site, SiteId},
};
use crate::{
    profile::FrameKind,
    symbol::{Owner, Wrapping},
};

pub(super) fn settle(draft: &mut Draft, matches: &Matches) {
    for part in &draft.parts {
        let sites = &mut draft.sites[part.sites.clone()];
        let has =
            |offset: usize, role| matches.has(SiteId((part.sites.start + offset) as u32), role);
        let frames: Vec<_> = sites.iter().map(Site::evidence).collect();
        let given = |offset: usize| match frames[offset].kind {
            FrameKind::Code if has(offset, Role::Own) => Some(Owner::Program),
            FrameKind::Code if has(offset, Role::Library) => Some(Owner::Library),
            _ => None,
        };
        let owners = part.program.owners(&frames, given);
        let is_guessed: Vec<bool> = (0..frames.len())
            .map(|offset| given(offset).is_none() && part.program.is_guessed(&frames[offset]))
            .collect();
        for (offset, site) in sites.iter_mut().enumerate() {
            (site.owner, site.is_owner_guessed) = (owners[offset], is_guessed[offset]);
            if site.frame.kind == FrameKind::Code && has(offset, Role::AllocFn) {
                site.wrapping = Wrapping::Always;
            } else if site.frame.kind == FrameKind::Code && !site.frame.symbol.is_empty() {
                site.wrapping = part.program.wrapping(site.short_name());
            }
        }
    }
}
