//! pprof's filters, and Massif's `--alloc-fn`.

use super::{
    draft::Draft,
    options::Transform,
    patterns::{Matches, Purpose},
};
use crate::{
    attribute::SiteId,
    profile::{Marker, StackId, StackTable},
};

/// What the filters that drop stacks have met so far in one.
#[derive(Clone, Copy, Default)]
struct Met {
    focus: bool,
    ignore: bool,
    show_from: bool,
    /// Any frame that is not charged to its caller.
    caller: bool,
}

/// For each stack, whether `--focus`, `--ignore` and `--show-from` keep it.
pub(super) fn kept(
    stacks: &StackTable<SiteId>,
    transform: &Transform,
    matches: &Matches,
) -> Vec<bool> {
    if transform.focus.is_empty() && transform.ignore.is_empty() && transform.show_from.is_empty() {
        return vec![true; stacks.len()];
    }
    let all_met = stacks.scan(Met::default(), |inner, _, site| {
        // The filters do not see the wrappers that `--alloc-fn` removes.
        let inner = if inner.caller { inner } else { Met::default() };
        let has = |purpose| matches.has(site, purpose);
        Met {
            focus: inner.focus || has(Purpose::Focus),
            ignore: inner.ignore || has(Purpose::Ignore),
            show_from: inner.show_from || (has(Purpose::ShowFrom) && !has(Purpose::Hide)),
            caller: inner.caller || !has(Purpose::AllocFn),
        }
    });
    let is_kept = |met: Met| {
        (met.focus || transform.focus.is_empty())
            && (met.show_from || transform.show_from.is_empty())
            && !met.ignore
    };
    all_met.into_iter().map(is_kept).collect()
}

/// Whether any stack ends in a function that `--alloc-fn` names.
pub(super) fn charges_any(stacks: &StackTable<SiteId>, matches: &Matches) -> bool {
    stacks
        .iter()
        .any(|(_, callee, site)| callee == StackId::EMPTY && matches.has(site, Purpose::AllocFn))
}

/// A stack as far as it has been cut.
#[derive(Clone, Copy, Default)]
struct Cut {
    stack: StackId,
    /// The stack as it was at the outermost match of `--show-from` so far.
    shown: Option<StackId>,
    is_pruned: bool,
}

/// Applies `--alloc-fn`, `--hide`, `--show-from` and `--prune-from` to the stacks that are kept.
pub(super) fn cut_frames(draft: &mut Draft, transform: &Transform, matches: &Matches) {
    if !transform.alloc_fn.is_empty() {
        // A wrapper with no known caller keeps its bytes.
        draft.drop_frames(|call| call.is_innermost && matches.has(call.frame, Purpose::AllocFn));
    }
    if transform.hide.is_empty()
        && transform.show_from.is_empty()
        && transform.prune_from.is_empty()
    {
        return;
    }
    draft.rewrite(
        Cut::default(),
        |stacks, mut cut, site, _| {
            if matches.has(site, Purpose::Hide) {
                return cut;
            }
            if !cut.is_pruned && matches.has(site, Purpose::PruneFrom) {
                (cut.stack, cut.is_pruned) = (StackId::EMPTY, true);
            }
            cut.stack = stacks.push(cut.stack, site);
            if matches.has(site, Purpose::ShowFrom) {
                cut.shown = Some(cut.stack);
            }
            cut
        },
        |stacks, cut| match cut.shown.unwrap_or(cut.stack) {
            StackId::EMPTY => stacks.push(StackId::EMPTY, SiteId::of(Marker::Hidden)),
            stack => stack,
        },
    );
}
