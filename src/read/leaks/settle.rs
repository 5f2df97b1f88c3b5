//! Giving every byte of a search to one stack, once.
//!
//! Memcheck prints indirectly lost bytes up to twice: in records of their own, and behind the
//! direct record that leads to them.
//!
//! ```text
//! 900 bytes in 3 blocks are indirectly lost
//! 1,016 (16 direct, 1,000 indirect) bytes in 1 blocks are definitely lost
//! ```
//!
//! Here the first stack gets 900 bytes. The second gets its 16, and the 100 that no record has.

use super::search::{Amount, Kind, Losses, Search};
use crate::{Result, profile::StackId};

pub(super) struct Settled<'a> {
    /// Each stack's records, and its bytes and blocks of the kinds that were asked for.
    pub rows: Vec<(StackId, &'a Losses, Amount)>,
    /// What only the summary has.
    pub not_listed: Amount,
    /// Whether several stacks share indirect bytes in a proportion that the report does not give.
    pub is_estimated: bool,
}

pub(super) fn settle<'a>(search: &'a Search, kinds: &[Kind]) -> Result<Settled<'a>> {
    let unrecorded = |kind: Kind| search.total(kind).less(search.recorded.of(kind));
    let behind = search.recorded.behind;
    let to_share = if kinds.contains(&Kind::Indirect) {
        unrecorded(Kind::Indirect).bytes.min(behind)
    } else {
        0
    };

    let mut stacks: Vec<(&StackId, &Losses)> = search.by_stack.iter().collect();
    stacks.sort_unstable_by_key(|&(stack, _)| stack);
    let (mut rows, mut behind_so_far, mut shared) = (vec![], 0, 0);
    for &(&stack, losses) in &stacks {
        // Rounding the running sum makes the shares add up exactly.
        behind_so_far += u128::from(losses.behind);
        let due = (behind_so_far * u128::from(to_share) / u128::from(behind.max(1))) as u64;
        let share = Amount { bytes: due - std::mem::replace(&mut shared, due), blocks: 0 };
        let amount = kinds.iter().try_fold(share, |sum, &kind| sum.plus(losses.of(kind)))?;
        rows.push((stack, losses, amount));
    }
    let missing =
        kinds.iter().try_fold(Amount::default(), |sum, &kind| sum.plus(unrecorded(kind)))?;
    let sharers = stacks.iter().filter(|(_, losses)| losses.behind > 0).count();
    Ok(Settled {
        rows,
        not_listed: missing.less(Amount { bytes: to_share, blocks: 0 }),
        is_estimated: sharers > 1 && to_share > 0 && to_share < behind,
    })
}
