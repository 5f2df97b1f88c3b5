//! An explanation in words, as text, Markdown, HTML and JSON.

use std::fmt::Write;

use html_escape::encode_text;

use super::{
    json::Json,
    markdown::{markdown_code, markdown_text},
};
use crate::{
    Caller, Explanation, HeldLine, Holder, Unit,
    analysis::{Point, Quote, Trend, Wanted},
    attribute::Owner,
    message::{Audience, advice},
    text::{excerpt, percent, rough_share},
};

const MOST_NAME_CHARACTERS: usize = 100;
/// Of a holder's other lines and of its callers, the few that matter.
const MOST_DETAILS: usize = 3;
const LEAST_DETAIL_PERCENT: f64 = 10.0;
const CANNOT_SHOW: &str = "What this profile cannot show";

enum Span {
    Words(String),
    /// The user's text.
    Code(String),
}

type Sentence = Vec<Span>;

fn words(text: impl Into<String>) -> Span {
    Span::Words(text.into())
}

fn code(text: &str) -> Span {
    Span::Code(excerpt(text, MOST_NAME_CHARACTERS))
}

/// What is said of one holder.
struct Entry {
    /// The first is the headline.
    sentences: Vec<Sentence>,
    /// Source lines, with their numbers in front.
    quoted: Vec<String>,
}

fn render(
    sentence: &Sentence,
    words: impl Fn(&str) -> String,
    code: impl Fn(&str) -> String,
) -> String {
    let span = |span: &Span| match span {
        Span::Words(text) => words(text),
        Span::Code(text) => code(text),
    };
    sentence.iter().map(span).collect()
}

impl Explanation {
    /// For a terminal, with the `most` largest holders.
    pub fn text(&self, most: usize) -> String {
        let mut text = format!("{}\n", self.stacks.title());
        for (entry, rank) in self.entries(most).zip(1..) {
            let mut margin = format!("\n{rank}. ");
            for sentence in &entry.sentences {
                let _ =
                    writeln!(text, "{margin}{}", render(sentence, str::to_owned, str::to_owned));
                margin = " ".repeat(margin.trim_start_matches('\n').len());
            }
            entry.quoted.iter().for_each(|line| text.extend([&margin, line, "\n"]));
        }
        self.notes(most, Audience::User).for_each(|note| text.extend(["\n", &note, "\n"]));
        if !self.caveats.is_empty() {
            let _ = writeln!(text, "\n{CANNOT_SHOW}:");
            self.caveats(Audience::User).for_each(|caveat| text.extend(["- ", &caveat, "\n"]));
        }
        text
    }

    /// The same as GitHub-flavoured Markdown.
    pub fn markdown(&self, most: usize) -> String {
        format!(
            "{}\n\n{}",
            markdown_text(&self.stacks.title()),
            self.markdown_holders(most, Audience::User)
        )
    }

    /// One JSON object, with exact numbers. `docs/outputs.md` lists its fields.
    pub fn json(&self, most: usize) -> String {
        let holders = self.stacks.largest_holders(most).collect();
        Json::Why { total: self.stacks.total, unit: self.stacks.unit().to_string(), holders }.text()
    }

    pub(super) fn markdown_holders(&self, most: usize, audience: Audience) -> String {
        let mut text = String::new();
        for (entry, rank) in self.entries(most).zip(1..) {
            let mut margin = format!("{rank}. ");
            let indent = " ".repeat(margin.len());
            for sentence in &entry.sentences {
                let _ =
                    writeln!(text, "{margin}{}", render(sentence, markdown_text, markdown_code));
                margin = format!("{indent}- ");
            }
            if !entry.quoted.is_empty() {
                // Each line starts with its number, so none can close the fence.
                let fenced = ["```text"]
                    .into_iter()
                    .chain(entry.quoted.iter().map(String::as_str))
                    .chain(["```"]);
                text.push('\n');
                fenced.for_each(|line| text.extend([&indent, line, "\n"]));
            }
        }
        self.notes(most, audience)
            .for_each(|note| text.extend(["\n", &markdown_text(&note), "\n"]));
        if !self.caveats.is_empty() {
            let _ = writeln!(text, "\n{CANNOT_SHOW}:\n");
            self.caveats(audience)
                .for_each(|caveat| text.extend(["- ", &markdown_text(&caveat), "\n"]));
        }
        text
    }

    pub(super) fn html_holders(&self, most: usize) -> String {
        let escape = |text: &str| encode_text(text).into_owned();
        let mut html = String::from("<ol>\n");
        for entry in self.entries(most) {
            let line = |sentence| {
                render(sentence, escape, |text| format!("<code>{}</code>", escape(text)))
            };
            let lines: Vec<String> = entry.sentences.iter().map(line).collect();
            let _ = writeln!(
                html,
                "<li><strong>{}</strong><br>{}</li>",
                lines[0],
                lines[1..].join("<br>")
            );
        }
        html.push_str("</ol>\n");
        // A comparison in the page keeps only the caveats.
        let (plain, caveat) = ("<p>", "<p class=\"caveat\">");
        let mut add = |start: &str, note: Option<String>| {
            html.extend(note.map(|note| format!("{start}{}</p>\n", escape(&note))));
        };
        add(plain, self.rest_note(most));
        add(caveat, self.stacks.filter_note());
        add(plain, self.exit_note(Audience::Reader));
        self.caveats(Audience::Reader).for_each(|text| add(caveat, Some(text + ".")));
        html
    }

    fn caveats(&self, audience: Audience) -> impl Iterator<Item = String> {
        self.caveats.iter().map(move |caveat| caveat.caveat(audience))
    }

    fn notes(&self, most: usize, audience: Audience) -> impl Iterator<Item = String> {
        [self.rest_note(most), self.stacks.filter_note(), self.exit_note(audience)]
            .into_iter()
            .flatten()
    }

    fn rest_note(&self, most: usize) -> Option<String> {
        let (count, size) = self.stacks.smaller_holders(most)?;
        Some(format!("{count} more, with {}", self.size_and_share(size)))
    }

    fn exit_note(&self, audience: Audience) -> Option<String> {
        let at_exit = self.at_exit()?;
        let amount = at_exit.metric.unit.format(at_exit.metric.total);
        if at_exit.metric.total == 0 {
            return Some("Nothing was still allocated at exit, so no block was lost.".to_owned());
        }
        let when = at_exit.metric.meaning.trim_start_matches("still allocated ");
        let largest =
            at_exit.stacks.iter().flat_map(|stacks| stacks.largest_holders(1)).next().map(
                |holder| match holder.owner {
                    Owner::Unknown => ", the largest part without a known holder".to_owned(),
                    _ => format!(
                        ", the largest part by {}",
                        excerpt(&holder.title(), 2 * MOST_NAME_CHARACTERS)
                    ),
                },
            );
        Some(format!(
            "{amount} was still allocated {when}{}. That need not be a leak: a program may keep memory to the end on purpose{}.",
            largest.unwrap_or_default(),
            advice::SEE_AT_EXIT
                .words(audience)
                .map(|words| format!(" ({words})"))
                .unwrap_or_default()
        ))
    }

    fn held_at_exit(&self, holder: &Holder) -> Option<String> {
        let run = self.run.as_ref().filter(|_| holder.owner != Owner::Unknown)?;
        Some(match run.held_at_exit(&self.stacks, holder.rank)? {
            0 => "held nothing at the end".to_owned(),
            held => format!("still held {} at the end", self.stacks.unit().format(held)),
        })
    }

    fn size_and_share(&self, size: u64) -> String {
        format!("{}, {}", self.stacks.unit().format(size), rough_share(size, self.stacks.total))
    }

    fn entries(&self, most: usize) -> impl Iterator<Item = Entry> {
        self.stacks.largest_holders(most).map(|holder| {
            let holder = &holder;
            let mut entry = Entry { sentences: vec![self.headline(holder)], quoted: vec![] };
            if let Some(call) = self.stacks.inlined_at(holder) {
                entry
                    .sentences
                    .push(vec![words("in a nameless function, inlined at "), code(&call)]);
            }
            entry.sentences.extend(self.lines(holder));
            entry.sentences.extend(self.callers(holder));
            entry.sentences.extend(
                self.trend(holder).map(|trend| vec![words(describe(trend, self.stacks.unit()))]),
            );
            entry.sentences.extend(self.held_at_exit(holder).map(|text| vec![words(text)]));
            self.add_source(holder, &mut entry);
            entry
        })
    }

    fn headline(&self, holder: &Holder) -> Sentence {
        let mut sentence = vec![code(&holder.name)];
        if let Some(place) = holder.place() {
            sentence.extend([words(" ("), code(&place), words(")")]);
        }
        let whose = match holder.owner {
            Owner::Library => " (in a library, with none of the program's code on the stack)",
            Owner::Runtime => " (in the runtime, with none of the program's code on the stack)",
            _ => "",
        };
        sentence.push(words(format!(
            " {} {}{whose}",
            self.stacks.unit().holds(),
            self.size_and_share(holder.size)
        )));
        sentence
    }

    /// The call that it makes or, where it holds much at several lines, each of those.
    fn lines(&self, holder: &Holder) -> Vec<Sentence> {
        let via = |line: &HeldLine| {
            let mut sentence = vec![words("via "), code(line.via.as_deref()?)];
            if percent(line.via_size, line.size) < 100.0 - LEAST_DETAIL_PERCENT {
                sentence.push(words(format!(" ({})", rough_share(line.via_size, line.size))));
            }
            Some(sentence)
        };
        let matters = |line: &&HeldLine| percent(line.size, holder.size) >= LEAST_DETAIL_PERCENT;
        if percent(holder.lines[0].size, holder.size) > 100.0 - LEAST_DETAIL_PERCENT {
            return via(&holder.lines[0]).into_iter().collect();
        }
        let sentence = |line: &HeldLine| {
            let mut sentence = vec![words(self.stacks.unit().format(line.size))];
            if let Some(place) = line.place() {
                sentence.extend([words(" at "), code(&place)]);
            }
            if let Some(via) = via(line) {
                sentence.push(words(" "));
                sentence.extend(via);
            }
            sentence
        };
        let others = holder.lines[1..].iter().filter(matters);
        holder.lines[..1].iter().chain(others).take(MOST_DETAILS).map(sentence).collect()
    }

    fn callers(&self, holder: &Holder) -> Option<Sentence> {
        let mut sentence = vec![];
        for (index, Caller { name, size: weight }) in
            holder.callers.iter().take(MOST_DETAILS).enumerate()
        {
            if index > 0 && percent(*weight, holder.size) < LEAST_DETAIL_PERCENT {
                break;
            }
            sentence.extend([words(if index == 0 { "called by " } else { ", " }), code(name)]);
            if *weight < holder.size {
                sentence.push(words(format!(" ({})", rough_share(*weight, holder.size))));
            }
        }
        (!sentence.is_empty()).then_some(sentence)
    }

    /// A library's files are not in the folder, though files of the same names may be.
    fn add_source(&self, holder: &Holder, entry: &mut Entry) {
        let (Some(folder), Some(file), Some(line), Owner::Program) =
            (&self.source, &holder.file, holder.line, holder.owner)
        else {
            return;
        };
        let tree = &self.stacks.tree;
        let mut holdings = self
            .stacks
            .ranking()
            .holdings_of(holder.rank)
            .iter()
            .map(|(holding, _)| tree.site(holding.function));
        let defining = holdings
            .find(|site| *site.frame.file == **file && site.symbol.short.function_name().is_some());
        let words_of_name =
            defining.map(|site| site.symbol.short.source_words()).unwrap_or_default();
        let function: Vec<&str> = words_of_name.iter().map(String::as_str).collect();
        let problem = match folder.quote(&Wanted { file, line, function: &function }) {
            Quote::Lines(path, lines) => {
                let width = lines.last().map_or(0, |(number, _)| number.to_string().len());
                let mark = |number: u32| if number == line { '>' } else { ' ' };
                entry.quoted = lines
                    .iter()
                    .map(|(number, text)| {
                        format!("{} {number:width$} | {text}", mark(*number)).trim_end().to_owned()
                    })
                    .collect();
                return entry.sentences.push(vec![words("in "), code(&path), words(":")]);
            }
            Quote::NotFound => "the source folder has no file of that name".to_owned(),
            Quote::Differs => {
                "the file of that name in the source folder lacks this line or function".to_owned()
            }
            Quote::Ambiguous(count) => format!(
                "{count} files in the source folder fit; name a folder with only the right one"
            ),
        };
        entry.sentences.push(vec![words(format!("not quoted: {problem}"))]);
    }
}

fn describe(trend: Trend, unit: Unit) -> String {
    let at = |point: Point| format!("{} at snapshot {}", unit.format(point.size), point.snapshot);
    match trend {
        Trend::Grew { from, to, then } => {
            let then = then.map(|last| format!(", then fell to {}", at(last))).unwrap_or_default();
            format!("grew steadily from {} to {}{then}", at(from), at(to))
        }
        Trend::Level { from, to } => {
            format!("stayed level from snapshot {} to {}", from.snapshot, to.snapshot)
        }
    }
}
