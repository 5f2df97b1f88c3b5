//! Settling whose code each site is.

use super::{
    draft::Draft,
    patterns::{Matches, Role},
    site::{Site, SiteId},
};
use crate::{
    profile::FrameKind,
    symbol::{Evidence, Judge, Owner, Verdict},
};

pub(super) fn settle(draft: &mut Draft, matches: &Matches) {
    // In Rust, `main` is a stub that starts the runtime.
    let starts_rust: Vec<bool> =
        draft.sites.iter().map(|site| site.symbol.short.last().starts_with("lang_start")).collect();
    let mut is_stub = vec![false; draft.sites.len()];
    for (_, callee, site) in draft.stacks.iter() {
        is_stub[site.index()] |= starts_rust[draft.stacks.frame(callee).index()];
    }
    for part in &draft.parts {
        let verdicts = verdicts(part.program.as_deref(), &draft.sites[part.sites.clone()]);
        // From the outermost frame of each location inwards.
        for (index, verdict) in part.sites.clone().zip(verdicts).rev() {
            let (site, id) = (&draft.sites[index], SiteId(index as u32));
            let host = site.is_inlined.then(|| draft.sites[index + 1].owner);
            let is_code = site.frame.kind == FrameKind::Code;
            draft.sites[index].owner = match verdict {
                _ if is_code && matches.has(id, Role::Own) => Owner::Program,
                _ if is_code && matches.has(id, Role::Library) => Owner::Library,
                Verdict::Is(owner) => owner,
                Verdict::Main if is_stub[index] => Owner::Runtime,
                Verdict::Main => Owner::Program,
                Verdict::RuntimeIfInlined(otherwise) => host.map_or(otherwise, |_| Owner::Runtime),
                Verdict::CallersIfInlined(otherwise) => host.unwrap_or(otherwise),
            };
        }
    }
}

fn verdicts(program: Option<&str>, sites: &[Site]) -> Vec<Verdict> {
    let evidence = sites.iter().map(|site| Evidence {
        kind: site.frame.kind,
        symbol: &site.frame.symbol,
        file: &site.frame.file,
        object: site.object(),
        address: site.address,
        is_marked_inlined: site.frame.is_marked_inlined,
        name: &site.symbol.short,
    });
    // Sorted, so that the result does not depend on which other trees were read before these.
    let mut sorted: Vec<Evidence<'_>> = evidence.clone().collect();
    sorted.sort_unstable_by_key(|frame| (frame.address, frame.symbol, frame.file));
    let judge = Judge::new(program, &sorted);
    evidence.map(|frame| judge.verdict(&frame)).collect()
}
