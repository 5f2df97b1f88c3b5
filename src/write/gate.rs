//! A gate's verdict in words, and as JSON.

use serde::Serialize;

use super::{
    markdown::{markdown_code, markdown_text},
    sentence::{Sentence, code, placed, plain, render, words},
};
use crate::{
    Allowance, Gate, Unit,
    analysis::{Check, Finding, Grown},
    message::Audience,
    text::percent,
};

/// Of the holders that fail, or that pass as renamed, so many are named.
const MOST_NAMED: usize = 5;

impl Gate {
    /// For a terminal: a line for each finding, and then for each doubt. There are none for a pass
    /// that rests on no guess and is in no doubt.
    pub fn lines(&self) -> Vec<String> {
        let is_news = |check: &&Check| {
            let guesses =
                matches!(&check.finding, Finding::Holders { renamed, .. } if !renamed.is_empty());
            guesses || !check.passes() || (self.passes() && self.is_in_doubt())
        };
        let of_check = |check: &Check| {
            let label = if check.passes() { "passed" } else { "failed" };
            findings(check).into_iter().map(move |finding| format!("{label}: {}", plain(&finding)))
        };
        let doubts =
            self.doubts.iter().map(|doubt| format!("incomplete: {}", doubt.words(Audience::User)));
        self.checks.iter().filter(is_news).flat_map(of_check).chain(doubts).collect()
    }

    pub(super) fn markdown(&self) -> String {
        let verdict = match (self.passes(), self.is_in_doubt()) {
            (true, false) => "Passed",
            (true, true) => "Passed, but on incomplete data",
            (false, _) => "Failed",
        };
        let mut checks: Vec<&Check> = self.checks.iter().collect();
        checks.sort_by_key(|check| check.passes());
        let findings = checks.into_iter().flat_map(findings);
        let mut items = findings
            .map(|finding| render(&finding, markdown_text, markdown_code))
            .chain(self.doubts.iter().map(|doubt| {
                markdown_text(&format!("incomplete: {}", doubt.words(Audience::Reader)))
            }));
        let first = format!("**{verdict}:** {}.\n", items.next().unwrap_or_default());
        let others: String = items.map(|item| format!("- {item}\n")).collect();
        if others.is_empty() { first } else { format!("{first}\n{others}") }
    }
}

/// `5% or 1.0 MiB, whichever is more`
fn limit(Allowance { percent, amount }: Allowance, unit: Unit) -> String {
    match (percent, amount) {
        (Some(share), Some(amount)) => {
            format!("{share}% or {}, whichever is more", unit.format(amount))
        }
        (Some(share), None) => format!("{share}%"),
        (None, amount) => unit.format(amount.unwrap_or(0)),
    }
}

/// `grew by 1.0 MiB (50.0%)`
fn change(before: u64, after: u64, unit: Unit) -> String {
    let amount = unit.format(before.abs_diff(after));
    match before {
        _ if before == after => "did not change".to_owned(),
        _ if before > after => format!("shrank by {amount}"),
        0 => format!("grew by {amount} from nothing"),
        _ => format!("grew by {amount} ({:.1}%)", percent(after - before, before)),
    }
}

fn findings(&Check { allowance, unit, ref finding }: &Check) -> Vec<Sentence> {
    let limit = limit(allowance, unit);
    let (grown, renamed) = match *finding {
        Finding::Budget { total } => {
            // Rounding must not make a total that is over look equal to its limit.
            let total =
                if unit.format(total) == limit { unit.exact(total) } else { unit.format(total) };
            return vec![vec![words(format!("the total is {total}, and the limit is {limit}"))]];
        }
        Finding::Total { before, after } => {
            let change = change(before, after, unit);
            return vec![vec![words(format!(
                "the total {change}, and the limit on its growth is {limit}"
            ))]];
        }
        Finding::Holders { ref grown, ref renamed } => (grown, renamed),
    };
    let name = |grown: &Grown| placed(&grown.holder.name, grown.holder.place().as_deref());
    let over = |grown: &Grown| {
        let mut sentence = name(grown);
        let change = change(grown.before, grown.after, unit);
        sentence.push(words(format!(" {change}, and the limit for one holder is {limit}")));
        sentence
    };
    let taken_for = |grown: &Grown| {
        let mut sentence = name(grown);
        sentence.extend([
            words(" has the bytes that "),
            code(grown.formerly.as_deref().unwrap_or_default()),
        ]);
        sentence.push(words(
            " had at the same place in the tree, which is taken for a renaming or inlining",
        ));
        sentence
    };
    let mut sentences: Vec<Sentence> = grown.iter().take(MOST_NAMED).map(over).collect();
    match grown.len() {
        0 => {
            sentences.push(vec![words(format!("no holder grew by more than the limit of {limit}"))])
        }
        1..=MOST_NAMED => {}
        count => {
            sentences.push(vec![words(format!("{} more holders grew past it", count - MOST_NAMED))])
        }
    }
    sentences.extend(renamed.iter().take(MOST_NAMED).map(taken_for));
    sentences
}

/// `docs/outputs.md` lists these fields, which are promises.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Verdict {
    passed: bool,
    checks: Vec<CheckRow>,
    incomplete: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
struct CheckRow {
    of: &'static str,
    passed: bool,
    percent: Option<f64>,
    amount: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holders: Option<Vec<GrownRow>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    renamed: Option<Vec<GrownRow>>,
}

#[derive(Clone, Debug, Serialize)]
struct GrownRow {
    name: String,
    file: Option<String>,
    line: Option<u32>,
    before: u64,
    after: u64,
    formerly: Option<String>,
}

impl Verdict {
    pub fn of(gate: &Gate) -> Self {
        let rows = |list: &[Grown]| {
            let row = |Grown { holder, before, after, formerly }| GrownRow {
                name: holder.name,
                file: holder.file,
                line: holder.line,
                before,
                after,
                formerly,
            };
            Some(list.iter().cloned().map(row).collect())
        };
        let row = |check: &Check| {
            let (of, holders, renamed) = match &check.finding {
                Finding::Budget { .. } => ("total", None, None),
                Finding::Total { .. } => ("growth", None, None),
                Finding::Holders { grown, renamed } => {
                    ("holder-growth", rows(grown), rows(renamed))
                }
            };
            let Allowance { percent, amount } = check.allowance;
            CheckRow { of, passed: check.passes(), percent, amount, holders, renamed }
        };
        Self {
            passed: gate.passes(),
            checks: gate.checks.iter().map(row).collect(),
            incomplete: gate.doubts.iter().map(ToString::to_string).collect(),
        }
    }
}
