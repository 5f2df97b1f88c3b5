//! The limits that make `diff` and `why` fail.

use heapflame::{Allowance, Gate, Unit};

use super::console::{Console, Failure, Outcome, say};

const PAST_THE_LIMIT: u8 = 3;

#[derive(Clone, Copy)]
pub enum Limit {
    Percent(f64),
    Bytes(u64),
    /// In the profile's own unit.
    Plain(u64),
}

pub fn growth(text: &str) -> Result<Limit, &'static str> {
    let parsed = match text.strip_suffix('%') {
        Some(share) => share
            .trim()
            .parse()
            .ok()
            .filter(|share| (0.0..f64::INFINITY).contains(share))
            .map(Limit::Percent),
        None => size(text).ok(),
    };
    parsed.ok_or("expected a share such as 5%, a size such as 10MiB, or a whole number")
}

pub fn size(text: &str) -> Result<Limit, &'static str> {
    let in_bytes = || text.parse().ok().map(|bytesize::ByteSize(bytes)| Limit::Bytes(bytes));
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let parsed = text.parse().ok().map(Limit::Plain).or_else(|| in_bytes().filter(|_| is_number));
    parsed.ok_or("expected a size such as 10MiB, or a whole number")
}

/// What the values of one flag come to, if it was given.
pub fn allowance(flag: &str, limits: &[Limit], unit: Unit) -> Outcome<Option<Allowance>> {
    let mut allowance = Allowance::default();
    for &limit in limits {
        let is_repeated = match limit {
            Limit::Bytes(_) if unit != Unit::Bytes => {
                return Err(Failure::usage(format!(
                    "this input counts {unit}, so {flag} takes no size: give a share or a plain number"
                )));
            }
            Limit::Percent(share) => allowance.percent.replace(share).is_some(),
            Limit::Bytes(amount) | Limit::Plain(amount) => {
                allowance.amount.replace(amount).is_some()
            }
        };
        if is_repeated {
            return Err(Failure::usage(format!("{flag} takes at most one share and one size")));
        }
    }
    Ok((!limits.is_empty()).then_some(allowance))
}

/// Prints the verdict, and gives the exit status. Only a pass that is in no doubt can be quiet.
pub fn conclude(gate: Option<&Gate>, console: Console) -> u8 {
    let Some(gate) = gate else { return 0 };
    if !console.quiet || !gate.passes() || gate.is_in_doubt() {
        gate.lines().into_iter().for_each(|line| say("", line));
    }
    if gate.passes() { 0 } else { PAST_THE_LIMIT }
}
