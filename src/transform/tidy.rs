//! Reducing a stack to what the program's author would recognise.
//!
//! ```text
//! _start; lang_start; app::main; app::load; Vec::push; RawVec::grow; alloc
//!                     app::main; app::load; Vec::push
//! ```

use super::naming::{Names, Step};
use crate::symbol::Owner;

pub(super) fn apply(steps: &mut Vec<Step>, names: &Names<'_>) {
    let is_runtime = |step: &Step| step.owner == Owner::Runtime;
    let is_caller = |step: &Step| matches!(step.owner, Owner::Program | Owner::Library);
    let (first_caller, last_caller) =
        (steps.iter().position(is_caller), steps.iter().rposition(is_caller));
    let (mut kept, mut start) = (vec![], 0);
    for run in steps.chunk_by(|a, b| is_runtime(a) == is_runtime(b)) {
        let useful = || run.iter().filter(|step| !names.site(step.site).is_scaffolding);
        let called = useful().find(|step| names.site(step.site).is_named).or(useful().next());
        if !is_runtime(&run[0]) {
            kept.extend(run);
        } else if last_caller.is_none_or(|last| start > last) {
            // Even scaffolding stays where it is all that says who allocated.
            kept.extend(called.or(run.last().filter(|_| last_caller.is_none())));
        } else if first_caller.is_some_and(|first| start > first) {
            kept.extend(called);
        }
        start += run.len();
    }
    *steps = kept;
}
