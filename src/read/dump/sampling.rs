//! The kinds of dump, and how each one's own tools scale its samples.

use super::line::Amount;
use crate::{Error, ErrorKind, InputFormat, Result, text::excerpt};

#[derive(Clone, Copy)]
pub(super) struct Sampling {
    /// The mean bytes allocated between samples, or 0 if every allocation counts.
    pub period: u64,
    /// What its first two numbers are of.
    pub meaning: &'static str,
    /// Whether the numbers in brackets are more than a copy of those.
    pub has_totals: bool,
    pub has_map: bool,
    /// Whether the profiler stops listing stacks when its buffer is full.
    pub is_capped: bool,
    /// The most frames that the profiler keeps, where that is fixed.
    pub depth: Option<usize>,
}

impl Sampling {
    pub fn of(format: InputFormat, kind: &str) -> Result<Self> {
        let (name, period) = kind.split_once('/').unwrap_or((kind, "0"));
        let exact = Self {
            period: 0,
            meaning: "in use",
            has_totals: true,
            has_map: true,
            is_capped: false,
            depth: None,
        };
        Ok(match (name, period.trim().parse::<u64>()) {
            ("heap_v2", Ok(period)) if format == InputFormat::Jemalloc => {
                Self { period, depth: Some(128), ..exact }
            }
            ("heap_v2" | "heapz_v2", Ok(period)) => {
                Self { period, has_totals: false, depth: Some(31), ..exact }
            }
            // Go writes twice its period, and at 1 it records everything.
            ("heap", Ok(period)) => {
                Self { period: if period > 2 { period / 2 } else { 0 }, has_map: false, ..exact }
            }
            ("heapprofile", _) => Self { is_capped: true, depth: Some(32), ..exact },
            ("growth" | "growthz", _) => {
                Self { meaning: "of growth", has_totals: false, depth: Some(30), ..exact }
            }
            _ => {
                let message = format!(
                    "this heap profile is of the kind `{}`; heapprofile, heap_v2, heapz_v2, heap and growthz are read",
                    excerpt(kind, 40)
                );
                return Err(Error::new(ErrorKind::UnknownFormat, message));
            }
        })
    }

    /// An allocation of `size` bytes is sampled with a chance of 1 - exp(-size / period).
    pub fn scaled(self, amount: Amount) -> Result<Amount> {
        if self.period == 0 || amount.objects == 0 || amount.bytes == 0 {
            return Ok(amount);
        }
        let size = amount.bytes as f64 / amount.objects as f64;
        let chance = -(-size / self.period as f64).exp_m1();
        let scale = |count: u64| {
            let scaled = (count as f64 / chance).round();
            if scaled < u64::MAX as f64 { Ok(scaled as u64) } else { Err(Error::overflow()) }
        };
        Ok(Amount { objects: scale(amount.objects)?, bytes: scale(amount.bytes)? })
    }
}
