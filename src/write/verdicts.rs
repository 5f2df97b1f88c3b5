//! A holder's heaviest stack, with what the rules said of each frame.

use foldhash::HashSet;
use serde::Serialize;

use super::sentence::{MOST_NAME_CHARACTERS, placed, plain};
use crate::{
    Stacks,
    attribute::{Certainty, Owner, Signs, place},
    text::base_name,
};

/// Of a deeper stack, the innermost so many are shown.
const MOST_FRAMES: usize = 300;

#[derive(Clone, Debug, Serialize)]
pub(super) struct JudgedFrame {
    name: String,
    file: Option<String>,
    line: Option<u32>,
    /// Whether the stack is held at this frame.
    holds: bool,
    owner: Owner,
    owner_rule: &'static str,
    owner_certainty: Certainty,
    wrapper: bool,
    wrapper_rule: &'static str,
    wrapper_certainty: Certainty,
    #[serde(skip)]
    signs: Signs,
}

pub(super) struct JudgedStack {
    pub size: u64,
    /// Innermost first.
    pub frames: Vec<JudgedFrame>,
    left_out: usize,
}

impl JudgedStack {
    pub fn heaviest(stacks: &Stacks, rank: usize) -> Self {
        let (tree, sample) = (&*stacks.tree, stacks.samples_of(rank)[0]);
        let mut sites: Vec<_> = tree.stacks.frames(sample.stack).collect();
        sites.reverse();
        let held_at = sites.iter().position(|&id| id == tree.holdings().of(sample.stack).line);
        let judged = sites.iter().enumerate().take(MOST_FRAMES).map(|(index, &id)| {
            let (site, (file, line)) = (tree.site(id), tree.place(id));
            let name = if site.is_named() { tree.function(id) } else { site.symbol.short.last() };
            JudgedFrame {
                name: name.to_owned(),
                file: (!file.is_empty()).then(|| file.to_owned()),
                line,
                holds: held_at == Some(index),
                owner: site.owner(),
                owner_rule: site.owner.rule,
                owner_certainty: site.owner.certainty,
                wrapper: site.is_wrapper(),
                wrapper_rule: site.wrapping.rule,
                wrapper_certainty: site.wrapping.certainty,
                signs: site.signs,
            }
        });
        let left_out = sites.len().saturating_sub(MOST_FRAMES);
        Self { size: sample.weight, frames: judged.collect(), left_out }
    }

    /// One for each frame, in two columns, with `>` before the holder's. A recursion is shown once.
    pub fn lines(&self) -> Vec<String> {
        let titles: Vec<String> = self.frames.iter().map(JudgedFrame::title).collect();
        let widths = titles.iter().map(|title| title.chars().count());
        let width = widths.filter(|&width| width <= MOST_NAME_CHARACTERS / 2).max().unwrap_or(0);
        let held_at = self.frames.iter().position(|frame| frame.holds).unwrap_or(0);
        let (mut lines, mut seen, mut repeats) = (vec![], HashSet::default(), 0);
        let end_repeats = |repeats: &mut usize| {
            Some(std::mem::take(repeats))
                .filter(|&count| count > 0)
                .map(|count| format!("  ({count} of the frames above, again)"))
        };
        for (index, (frame, title)) in self.frames.iter().zip(&titles).enumerate() {
            if !seen.insert(title) && !frame.holds {
                repeats += 1;
                continue;
            }
            lines.extend(end_repeats(&mut repeats));
            let mark = if frame.holds { '>' } else { ' ' };
            lines.push(format!("{mark} {title:width$}  {}", frame.verdicts(index < held_at)));
        }
        lines.extend(end_repeats(&mut repeats));
        lines.extend((self.left_out > 0).then(|| format!("  ({} more frames)", self.left_out)));
        lines
    }
}

impl JudgedFrame {
    fn title(&self) -> String {
        let place = self.file.as_deref().map(|file| place(base_name(file), self.line));
        plain(&placed(&self.name, place.as_deref()))
    }

    /// `program (own path), wrapper (some signs, a guess: general name +3, two calls +1, two callers +1)`
    fn verdicts(&self, is_passed_over: bool) -> String {
        let reason = |rule: &str, certainty: Certainty| match certainty {
            Certainty::Guess => format!("{rule}, a guess"),
            _ => rule.to_owned(),
        };
        let mut wrapping = reason(self.wrapper_rule, self.wrapper_certainty);
        if self.wrapper_rule.ends_with(" signs") {
            let signs = self.signs.list().map(|(name, points)| format!("{name} {points:+}"));
            wrapping = format!("{wrapping}: {}", signs.collect::<Vec<_>>().join(", "));
        }
        let owner = match self.owner {
            Owner::Program => "program",
            Owner::Library => "library",
            Owner::Runtime => "runtime",
            Owner::Group | Owner::Event | Owner::Unknown => "nobody's",
        };
        let is_unexplained = is_passed_over && self.owner == Owner::Program && !self.wrapper;
        format!(
            "{owner} ({}), {} ({wrapping}){}",
            reason(self.owner_rule, self.owner_certainty),
            if self.wrapper { "wrapper" } else { "no wrapper" },
            if is_unexplained { ", but only a part of its caller" } else { "" }
        )
    }
}
