//! What `why` says of one holder.

use super::{
    guess,
    sentence::{Sentence, code, placed, words},
    verdicts::JudgedStack,
};
use crate::{
    Caller, Explanation, HeldLine, Holder, Unit,
    analysis::{DirectLeak, Point, Quote, Step, Trend, Wanted},
    attribute::{Owner, Upkeep},
    text::{percent, rough_share},
};

/// Of a holder's other lines and of its callers, the few that matter.
const MOST_DETAILS: usize = 3;
const LEAST_DETAIL_PERCENT: f64 = 10.0;
const MOST_STEPS: usize = 4;

pub(super) struct Entry {
    /// The first is the headline.
    pub sentences: Vec<Sentence>,
    pub listings: Vec<Listing>,
}

/// Lines that keep their layout, such as source code.
pub(super) struct Listing {
    pub heading: Sentence,
    pub lines: Vec<String>,
}

impl Explanation {
    fn held_at_exit(&self, holder: &Holder) -> Option<String> {
        let run = self.run.as_ref().filter(|_| holder.owner != Owner::Unknown)?;
        Some(match run.held_at_exit(&self.stacks, holder.rank)? {
            0 => "held nothing at the end".to_owned(),
            held => format!("still held {} at the end", self.stacks.unit().format(held)),
        })
    }

    fn upkeep(&self, holder: &Holder) -> Option<String> {
        let upkeep = self.stacks.upkeep(holder.rank)?;
        let subject = if holder.owner == Owner::Program { "most of it is" } else { "this is" };
        let remark = match upkeep {
            Upkeep::ExceptionPool => {
                ", which that library takes at start-up in any process, and is not yours to fix"
            }
            Upkeep::StreamBuffer => ", which lasts until the stream is closed",
            Upkeep::Loader => ", which lasts while they are loaded or running",
            Upkeep::Backtrace => ", which RUST_BACKTRACE=0 turns off for a panic",
            Upkeep::Goroutines => {
                ", so it grows with their number; a goroutine profile shows where they wait"
            }
        };
        Some(format!("{subject} {}{remark}", name_of(upkeep)))
    }

    fn in_blocks(&self, holder: &Holder) -> Option<String> {
        let (count, carried) = (self.blocks(holder)?, self.stacks.carried(holder.rank));
        let (blocks, mean) = (Unit::Blocks.format(count), holder.size.checked_div(count)?);
        Some(match count {
            _ if carried > 0 => format!(
                "{} of it in {blocks}, and {} in other blocks that are lost with {}",
                Unit::Bytes.format(holder.size - carried),
                Unit::Bytes.format(carried),
                if count == 1 { "it" } else { "them" }
            ),
            1 => format!("in {blocks}"),
            _ => format!("in {blocks}, of {} on average", Unit::Bytes.format(mean)),
        })
    }

    /// Freeing a list frees its items, so the bug behind an indirect leak is at a direct one.
    fn direct_leaks(&self, holder: &Holder) -> Vec<Sentence> {
        let stacks = &self.stacks;
        if !matches!(stacks.direct_and_indirect(holder.rank), Some((0, _)))
            || stacks.carried(holder.rank) > 0
        {
            return vec![];
        }
        let start = "lost only indirectly, since other lost blocks point to these";
        if stacks.known_holders().next() != Some(holder.rank) {
            return vec![vec![words(start)]];
        }
        let (leaks, count) = stacks.direct_leaks_near(holder.rank, MOST_DETAILS);
        let end = match count {
            0 if stacks.total < stacks.unfiltered => {
                "; the filters leave no direct leak".to_owned()
            }
            0 => "; no direct leak is listed, so they may form a cycle".to_owned(),
            1 => "; unless they form a cycle, look first at the direct leak:".to_owned(),
            _ => format!(
                "; unless they form a cycle, look first at the {count} direct leaks, here by the callers that they share with it:"
            ),
        };
        let sentence = |DirectLeak { holder, behind }| {
            let mut sentence = placed(&holder.name, holder.place().as_deref());
            sentence.push(words(format!(" loses {} directly", Unit::Bytes.format(holder.size))));
            sentence.extend(
                (behind > 0)
                    .then(|| words(format!(", and {} with it", Unit::Bytes.format(behind)))),
            );
            sentence
        };
        [vec![words(format!("{start}{end}"))]]
            .into_iter()
            .chain(leaks.into_iter().map(sentence))
            .collect()
    }

    pub(super) fn size_and_share(&self, size: u64) -> String {
        format!("{}, {}", self.stacks.unit().format(size), rough_share(size, self.stacks.total))
    }

    /// `same_guess` is the number of an earlier holder that rests on the same guess.
    pub(super) fn entry(&self, holder: &Holder, same_guess: Option<usize>) -> Entry {
        let mut sentences = vec![self.headline(holder)];
        sentences.extend(holder.guess.as_ref().map(|guess| match same_guess {
            Some(number) => vec![words(format!("a guess, as number {number} is"))],
            None => [words("a guess: ")].into_iter().chain(guess::otherwise(guess)).collect(),
        }));
        if let Some(call) = self.stacks.inlined_at(holder) {
            sentences.push(vec![words("in a nameless function, inlined at "), code(&call)]);
        }
        sentences.extend(self.upkeep(holder).map(|text| vec![words(text)]));
        sentences.extend(self.in_blocks(holder).map(|text| vec![words(text)]));
        sentences.extend(self.lines(holder));
        sentences.extend(self.deep_place(holder));
        sentences.extend(self.callers(holder));
        sentences.extend(self.direct_leaks(holder));
        let trend = self.trend(holder).map(|trend| describe(trend, self.stacks.unit()));
        sentences.extend(
            trend.into_iter().chain(self.held_at_exit(holder)).map(|text| vec![words(text)]),
        );
        let listings = self.source(holder).into_iter().chain(self.verdicts(holder)).collect();
        Entry { sentences, listings }
    }

    fn verdicts(&self, holder: &Holder) -> Option<Listing> {
        let stack =
            self.shows_verdicts.then(|| JudgedStack::heaviest(&self.stacks, holder.rank))?;
        let size = self.stacks.unit().format(stack.size);
        let heading = words(format!(
            "its heaviest stack, with {size}, from the allocation outwards, and the rule behind each verdict:"
        ));
        Some(Listing { heading: vec![heading], lines: stack.lines() })
    }

    fn headline(&self, holder: &Holder) -> Sentence {
        let mut sentence = placed(&holder.name, holder.place().as_deref());
        let function =
            self.stacks.tree.site(self.stacks.ranking().holders[holder.rank].key.function);
        let whose = match holder.owner {
            Owner::Library if function.owner.is_guess() => " (perhaps in a library)",
            Owner::Library => " (in a library, with none of the program's code on the stack)",
            Owner::Runtime => " (in the runtime, with none of the program's code on the stack)",
            _ => "",
        };
        sentence.push(words(format!(
            " {} {}{whose}",
            self.stacks.metric.verb(),
            self.size_and_share(holder.size)
        )));
        sentence
    }

    /// The call that it makes or, where it holds much at several lines, each of those.
    fn lines(&self, holder: &Holder) -> Vec<Sentence> {
        // A tail call leaves no frame, so the words must not say that the holder calls that function itself.
        let via = |line: &HeldLine| {
            let mut sentence = vec![words("inside "), code(line.via.as_deref()?)];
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

    /// The end of the way that most of the bytes go into a library, if that is far from the call.
    fn deep_place(&self, holder: &Holder) -> Option<Sentence> {
        let path = self.stacks.deep_place(holder.rank);
        let last = path.last()?;
        let mut sentence = vec![words("deep in a library, ")];
        if last.size < holder.size {
            sentence.push(words(format!("{} of it ", rough_share(last.size, holder.size))));
        }
        for (index, step) in path.iter().enumerate() {
            let name = self.stacks.tree.function(step.function);
            sentence.extend([words(if index == 0 { "under " } else { " > " }), code(name)]);
        }
        Some(sentence)
    }

    /// The path, and any other callers that matter.
    fn callers(&self, holder: &Holder) -> Vec<Sentence> {
        let (tree, path) = (&*self.stacks.tree, self.stacks.path(holder.rank));
        let share = |size: u64| words(format!(" for {}", rough_share(size, holder.size)));
        let (mut along, mut before) = (vec![], holder.size);
        for &Step { function, line, size } in path.iter().take(MOST_STEPS) {
            along.push(words(if along.is_empty() { "called by " } else { ", from " }));
            along.extend(placed(tree.function(function), tree.short_place(line).as_deref()));
            if percent(before - size, holder.size) >= LEAST_DETAIL_PERCENT {
                along.push(share(size));
                before = size;
            }
        }
        let mut others = vec![];
        let on_path = path.first().map(|step| tree.function(step.function));
        let callers = holder.callers.iter().filter(|caller| Some(caller.name.as_str()) != on_path);
        for Caller { name, size } in callers.take(MOST_DETAILS) {
            let is_first = path.is_empty() && others.is_empty();
            if is_first || percent(*size, holder.size) >= LEAST_DETAIL_PERCENT {
                let start = if is_first {
                    "called by "
                } else if others.is_empty() {
                    "also called by "
                } else {
                    ", "
                };
                others.extend([words(start), code(name)]);
                others.extend((*size < holder.size).then(|| share(*size)));
            }
        }
        [along, others].into_iter().filter(|sentence| !sentence.is_empty()).collect()
    }

    /// A library's files are not in the folder, though files of the same names may be.
    fn source(&self, holder: &Holder) -> Option<Listing> {
        let (Some(folder), Some(file), Some(line), Owner::Program) =
            (&self.source, &holder.file, holder.line, holder.owner)
        else {
            return None;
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
                let lines = lines
                    .iter()
                    .map(|(number, text)| {
                        format!("{} {number:width$} | {text}", mark(*number)).trim_end().to_owned()
                    })
                    .collect();
                return Some(Listing {
                    heading: vec![words("in "), code(&path), words(":")],
                    lines,
                });
            }
            Quote::NotFound => "the source folder has no file of that name".to_owned(),
            Quote::Differs => {
                "the file of that name in the source folder lacks this line or function".to_owned()
            }
            Quote::Ambiguous(count) => format!(
                "{count} files in the source folder fit; name a folder with only the right one"
            ),
        };
        Some(Listing { heading: vec![words(format!("not quoted: {problem}"))], lines: vec![] })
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

pub(super) fn name_of(upkeep: Upkeep) -> &'static str {
    match upkeep {
        Upkeep::ExceptionPool => "libstdc++'s emergency pool for exceptions",
        Upkeep::StreamBuffer => "stdio's buffer for a stream",
        Upkeep::Loader => "the dynamic loader's memory for libraries and threads",
        Upkeep::Backtrace => "the debug information that Rust reads to print a backtrace",
        Upkeep::Goroutines => "the Go runtime's record of each goroutine",
    }
}
