//! An explanation in words, as text, Markdown, HTML and JSON.

use std::fmt::Write;

use html_escape::encode_text;

use super::{
    entry::{Entry, Listing, name_of},
    json::{HolderRow, Json},
    markdown::{markdown_code, markdown_text},
    sentence::{MOST_NAME_CHARACTERS, plain, render},
};
use crate::{
    Explanation,
    attribute::{Owner, Ranked},
    message::{Advice, Audience, advice},
    text::{excerpt, listed},
};

const CANNOT_SHOW: &str = "What this profile cannot show";

impl Explanation {
    /// For a terminal, with the `most` largest holders. Those too small to matter are only
    /// counted, unless `most` is `usize::MAX`.
    pub fn text(&self, most: usize) -> String {
        let mut text = format!("{}\n", self.stacks.title());
        self.openers(Audience::User).for_each(|opener| text.extend(["\n", &opener, "\n"]));
        for (entry, rank) in self.entries(most).zip(1..) {
            let mut margin = format!("\n{rank}. ");
            for sentence in &entry.sentences {
                let _ = writeln!(text, "{margin}{}", plain(sentence));
                margin = " ".repeat(margin.trim_start_matches('\n').len());
            }
            for Listing { heading, lines } in entry.listings {
                let lines = [plain(&heading)].into_iter().chain(lines);
                lines.for_each(|line| text.extend([&margin, &line, "\n"]));
            }
        }
        self.notes(most, Audience::User).for_each(|note| text.extend(["\n", &note, "\n"]));
        if self.caveats(Audience::User).next().is_some() {
            let _ = writeln!(text, "\n{CANNOT_SHOW}:");
            self.caveats(Audience::User).for_each(|caveat| text.extend(["- ", &caveat, "\n"]));
        }
        text
    }

    /// The same as GitHub-flavoured Markdown.
    pub fn markdown(&self, most: usize) -> String {
        format!(
            "{}{}\n\n{}",
            self.gate.as_ref().map(|gate| gate.markdown() + "\n").unwrap_or_default(),
            markdown_text(&self.stacks.title()),
            self.markdown_holders(most, Audience::User)
        )
    }

    /// One JSON object, with exact numbers. `docs/outputs.md` lists its fields.
    pub fn json(&self, most: usize) -> String {
        let row = |holder| HolderRow::explained(holder, self);
        let holders = self.stacks.largest_holders(most).map(row).collect();
        Json::Why { total: self.stacks.total, unit: self.stacks.unit().to_string(), holders }
            .text(self.gate.as_ref())
    }

    pub(super) fn markdown_holders(&self, most: usize, audience: Audience) -> String {
        let mut text: String =
            self.openers(audience).map(|opener| markdown_text(&opener) + "\n\n").collect();
        for (entry, rank) in self.entries(most).zip(1..) {
            let mut margin = format!("{rank}. ");
            let indent = " ".repeat(margin.len());
            for sentence in &entry.sentences {
                let _ =
                    writeln!(text, "{margin}{}", render(sentence, markdown_text, markdown_code));
                margin = format!("{indent}- ");
            }
            for Listing { heading, lines } in &entry.listings {
                let _ = writeln!(text, "{margin}{}", render(heading, markdown_text, markdown_code));
                if !lines.is_empty() {
                    // No line is only backticks, so none can close the fence.
                    let fenced = ["```text"]
                        .into_iter()
                        .chain(lines.iter().map(String::as_str))
                        .chain(["```"]);
                    text.push('\n');
                    fenced.for_each(|line| text.extend([&indent, line, "\n"]));
                }
            }
        }
        self.notes(most, audience)
            .for_each(|note| text.extend(["\n", &markdown_text(&note), "\n"]));
        if self.caveats(audience).next().is_some() {
            let _ = writeln!(text, "\n{CANNOT_SHOW}:\n");
            self.caveats(audience)
                .for_each(|caveat| text.extend(["- ", &markdown_text(&caveat), "\n"]));
        }
        text
    }

    pub(super) fn html_holders(&self, most: usize) -> String {
        let escape = |text: &str| encode_text(text).into_owned();
        // A comparison in the page keeps only the caveats.
        let (plain, caveat) = ("<p>", "<p class=\"caveat\">");
        let paragraph = |start: &str, text: String| format!("{start}{}</p>\n", escape(&text));
        let mut html: String =
            self.openers(Audience::Reader).map(|text| paragraph(caveat, text)).collect();
        html.push_str("<ol>\n");
        for entry in self.entries(most) {
            let line = |sentence| {
                render(sentence, escape, |text| format!("<code>{}</code>", escape(text)))
            };
            let lines: Vec<String> = entry.sentences.iter().map(line).collect();
            let _ = writeln!(
                html,
                "<li><strong>{}</strong><div>{}</div></li>",
                lines[0],
                lines[1..].join("<br>")
            );
        }
        html.push_str("</ol>\n");
        html.extend(self.rest_note(most).map(|text| paragraph(plain, text)));
        html.extend(self.stacks.filter_note().map(|text| paragraph(caveat, text)));
        html.extend(self.exit_note(Audience::Reader).map(|text| paragraph(plain, text)));
        html.extend(self.caveats(Audience::Reader).map(|text| paragraph(caveat, text + ".")));
        html
    }

    /// What has to be known before the holders are read.
    fn openers(&self, audience: Audience) -> impl Iterator<Item = String> {
        let first = self.caveats.iter().filter(|caveat| caveat.topic.comes_first());
        first.map(move |caveat| caveat.caveat(audience) + ".")
    }

    fn caveats(&self, audience: Audience) -> impl Iterator<Item = String> {
        let others = self.caveats.iter().filter(|caveat| !caveat.topic.comes_first());
        others.map(move |caveat| caveat.caveat(audience))
    }

    fn notes(&self, most: usize, audience: Audience) -> impl Iterator<Item = String> {
        [
            self.rest_note(most),
            self.stacks.filter_note(),
            self.exit_note(audience),
            self.kinds_note(audience),
        ]
        .into_iter()
        .flatten()
    }

    /// The ranks of the holders that get a number. With no limit, the small ones do too.
    fn numbered(&self, most: usize) -> Vec<usize> {
        match most {
            usize::MAX => self.stacks.known_holders().collect(),
            _ => self.stacks.leaders().take(most).collect(),
        }
    }

    /// Accounts for all that has no number.
    fn rest_note(&self, most: usize) -> Option<String> {
        let (stacks, numbered) = (&self.stacks, self.numbered(most));
        let holders = stacks.ranking().holders.iter().enumerate();
        let (unknown, mut rest): (Vec<_>, Vec<_>) =
            holders.partition(|&(rank, _)| stacks.is_marker(rank));
        rest.drain(..numbered.len());
        let sum = |holders: &[(usize, &Ranked)]| {
            self.size_and_share(holders.iter().map(|(_, holder)| holder.size).sum())
        };
        let more = (!rest.is_empty()).then(|| format!("{} more, with {}", rest.len(), sum(&rest)));
        let names = unknown.iter().map(|(_, holder)| stacks.tree.function(holder.key.function));
        let unknown = (!unknown.is_empty())
            .then(|| format!("Without a known holder: {}, in {}", sum(&unknown), listed(names)));
        more.into_iter().chain(unknown).reduce(|more, unknown| format!("{more}. {unknown}"))
    }

    fn kinds_note(&self, audience: Audience) -> Option<String> {
        if self.other_kinds.is_empty() {
            return None;
        }
        let amounts = listed(self.other_kinds.iter().map(|kind| kind.describe(kind.total)));
        let advice = advice::see_metrics(self.other_kinds.iter().map(|kind| kind.name()));
        Some(format!("The report also counts {amounts}{}.", in_brackets(&advice, audience)))
    }

    fn exit_note(&self, audience: Audience) -> Option<String> {
        let at_exit = self.at_exit()?;
        let amount = at_exit.metric.unit.format(at_exit.metric.total);
        if at_exit.metric.total == 0 {
            let words = match self.caveats.iter().any(|caveat| caveat.topic.is_of_other_memory()) {
                true => {
                    "The blocks that this profile saw were all freed by the end. The other memory may still have leaked."
                }
                false => "Nothing was still allocated at exit, so no block was lost.",
            };
            return Some(words.to_owned());
        }
        let when = at_exit.metric.meaning.trim_start_matches("still allocated ");
        // The amount is of everything, so what the filters leave may not have its largest part.
        let largest =
            at_exit.stacks.as_ref().filter(|stacks| stacks.total == stacks.unfiltered).map(
                |stacks| {
                    let holder = stacks.holder(0);
                    match stacks.upkeep(0) {
                        Some(upkeep) => format!(", the largest part as {}", name_of(upkeep)),
                        None if holder.owner == Owner::Unknown => {
                            ", the largest part without a known holder".to_owned()
                        }
                        None => format!(
                            ", the largest part by {}",
                            excerpt(&holder.title(), 2 * MOST_NAME_CHARACTERS)
                        ),
                    }
                },
            );
        Some(format!(
            "{amount} was still allocated {when}{}. That need not be a leak: a program may keep memory to the end on purpose{}.",
            largest.unwrap_or_default(),
            in_brackets(&advice::SEE_AT_EXIT, audience)
        ))
    }

    fn entries(&self, most: usize) -> impl Iterator<Item = Entry> {
        let mut guesses = foldhash::HashMap::default();
        self.numbered(most).into_iter().zip(1..).map(move |(rank, number)| {
            let holder = self.stacks.holder(rank);
            let first = holder.guess.clone().map(|guess| *guesses.entry(guess).or_insert(number));
            self.entry(&holder, first.filter(|&first| first < number))
        })
    }
}

/// The advice in brackets, or nothing if this audience could not follow it.
fn in_brackets(advice: &Advice, audience: Audience) -> String {
    advice.words(audience).map(|words| format!(" ({words})")).unwrap_or_default()
}
