//! Holding a dump's stacks against the totals in its header.

use super::{line::Amount, sampling::Sampling};
use crate::Result;

/// One pair of numbers in the header, and what the stacks have of it.
pub(super) struct Totals {
    pub promised: Amount,
    /// The stacks' sum as the dump writes them.
    pub written: Amount,
    /// Their sum once each is scaled.
    pub scaled: Amount,
}

impl Totals {
    /// What no stack has, where the header is the plain sum of the stacks.
    pub fn not_listed(&self, sampling: Sampling) -> Result<Amount> {
        sampling.scaled(self.promised.less(self.written))
    }

    /// Before 5.3, jemalloc's header is the plain sum too. Since then it is made so that it scales to
    /// the scaled sum, but with every count of objects rounded. The file does not say which it is.
    pub fn not_listed_by_jemalloc(&self, sampling: Sampling, has_map: bool) -> Result<Amount> {
        let Self { promised, written, scaled } = *self;
        if sampling.period == 0 || promised == written {
            return self.not_listed(sampling);
        }
        // The map follows the last stack, so with one it takes more to show that stacks are lost.
        let tolerance = scaled.bytes / if has_map { 4 } else { 100 };
        let estimate = sampling.scaled(promised)?;
        let least = sampling.scaled(promised.less(Amount { objects: 1, bytes: 0 }))?;
        let is_plain_sum = !has_map
            && promised.objects > written.objects
            && promised.bytes > written.bytes
            && estimate.bytes < scaled.bytes - tolerance;
        if least.bytes.saturating_sub(scaled.bytes) > tolerance {
            Ok(estimate.less(scaled))
        } else if is_plain_sum {
            self.not_listed(sampling)
        } else {
            Ok(Amount::default())
        }
    }
}
