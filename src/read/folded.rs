//! Folded stacks: `root;...;leaf WEIGHT`.
//!
//! The format does not say what the weights count, and a cut inside the last one cannot be told
//! from a missing newline.

use super::{
    ReadOptions,
    reader::{Measured, Reading, Tally},
};
use crate::{
    Error, InputFormat, Metric, Result, Unit, Warning,
    input::{Aside, Lines, Margin, may_be_cut_record},
    message::advice,
    profile::{FrameId, FrameKind, Marker, SourceFrame, StackId, Tables},
    text::{END_OF_NAME, is_digits, parse_digits},
};

/// The stack and the weight's digits.
fn split(line: &str) -> Option<(&str, &str)> {
    let (stack, weight) = line.trim().rsplit_once([' ', '\t'])?;
    // Some tools write whole numbers as `12.0`.
    let whole =
        weight.split_once('.').filter(|(_, decimals)| decimals.bytes().all(|digit| digit == b'0'));
    let weight = whole.map_or(weight, |(whole, _)| whole);
    is_digits(weight).then_some((stack.trim_end(), weight))
}

/// Prose puts a blank after its semicolons.
fn has_frames(stack: &str) -> bool {
    stack.split(';').skip(1).any(|frame| !frame.starts_with(' '))
}

/// `main 2.5`, but no sentence that ends in a version.
fn ends_in_fraction(line: &str) -> bool {
    line.trim().rsplit_once([' ', '\t']).is_some_and(|(name, weight)| {
        weight.contains(|c: char| c.is_ascii_digit())
            && weight.parse::<f64>().is_ok()
            && is_name(name)
    })
}

fn is_name(text: &str) -> bool {
    text.split_whitespace().count() <= 3 || text.contains(['(', '[', '<', ':'])
}

fn is_ignorable(line: &str) -> bool {
    line.trim().is_empty() || Aside::of(line) == Aside::Fence || line.starts_with("# ")
}

/// The margin of the sample's stacks, if it is folded stacks.
pub(super) fn margin(sample: &[String], forced: bool, is_start: bool) -> Option<Margin> {
    let lines: Vec<_> = sample
        .iter()
        .map(String::as_str)
        .enumerate()
        .filter(|(_, line)| !is_ignorable(line))
        .collect();
    let weighted: Vec<_> =
        lines.iter().copied().filter(|(_, line)| split(line).is_some()).collect();
    let stacks: Vec<_> = weighted.iter().copied().filter(|(_, line)| has_frames(line)).collect();
    let has_prose = weighted.len() < lines.len();
    let is_folded = if stacks.is_empty() {
        // Stacks of one frame look like any list of numbers, so there must be nothing else.

        // One line may be longer than the sample.
        let is_long =
            matches!(sample, [line] if line.len() > 60_000 && line.matches(';').count() > 100);
        is_long || (is_start && !has_prose && weighted.iter().any(|(_, line)| is_name(line)))
    } else {
        stacks.len() * 50 >= lines.len() - weighted.len()
    };
    (is_folded || (forced && !weighted.is_empty()))
        .then(|| Margin::common(if has_prose && !stacks.is_empty() { &stacks } else { &weighted }))
}

/// Weights on lines with one frame, which among prose may be prose themselves.
#[derive(Default)]
struct Singles {
    /// Since the last line that was not a stack.
    block: Vec<(StackId, u64, u64)>,
    block_has_frames: bool,
    /// In blocks with no longer stack.
    doubtful: Vec<(StackId, u64, u64)>,
}

impl Singles {
    fn end_block(&mut self, tally: &mut Tally) -> Result<()> {
        if std::mem::take(&mut self.block_has_frames) {
            return self
                .block
                .drain(..)
                .try_for_each(|(stack, weight, _)| tally.add(stack, weight));
        }
        self.doubtful.append(&mut self.block);
        Ok(())
    }
}

pub(super) fn read(lines: &mut Lines<'_>, options: &ReadOptions) -> Result<Reading> {
    let mut reading = Reading::new(InputFormat::Folded);
    let (mut tally, mut singles) = (Tally::default(), Singles::default());
    let (mut has_prose, mut any_frames, mut is_differential) = (false, false, true);
    // What the lines come to if each has two weights, as in `main;load 1000 5000`.
    let (mut later_side, mut frames) = (Tally::default(), vec![]);
    while lines.advance()? {
        if split(lines.text()).is_none() && !is_ignorable(lines.text()) {
            lines.start_mending()?;
        }
        let (line, number) = (lines.text(), lines.number());
        let at_this_line = |error: Error| error.at(number);
        let Some((stack, weight)) = split(line).filter(|_| !is_ignorable(line)) else {
            let (aside, line) = (lines.set_aside(), lines.text());
            singles.end_block(&mut tally).map_err(at_this_line)?;
            has_prose |= !line.trim().is_empty() && !line.starts_with("# ");
            let is_cut = !lines.terminated() && may_be_cut_record(line);
            if (has_frames(line) || ends_in_fraction(line) || aside == Aside::Ellipsis || is_cut)
                && !is_ignorable(line)
            {
                let message =
                    format!("line {number} is left out: it does not end in a whole number");
                reading.warnings.damage("line", message);
            }
            continue;
        };
        let weight = parse_digits(weight).map_err(at_this_line)?;
        let shorter = split(stack).filter(|(rest, _)| is_differential && !rest.ends_with("->"));
        is_differential = shorter.is_some();
        if let Some((stack, _)) = shorter {
            let id = intern(stack, &mut reading.tables, &mut frames).map_err(at_this_line)?;
            later_side.add(id, weight).map_err(at_this_line)?;
        }
        let id = intern(stack, &mut reading.tables, &mut frames).map_err(at_this_line)?;
        if has_frames(stack) {
            (singles.block_has_frames, any_frames) = (true, true);
            tally.add(id, weight).map_err(at_this_line)?;
        } else {
            singles.block.push((id, weight, number));
        }
    }
    singles.end_block(&mut tally)?;
    for (stack, weight, number) in singles.doubtful {
        match has_prose && any_frames {
            true => reading.warnings.damage(
                "prose",
                format!("line {number} ends in a number but is taken for prose, not a stack"),
            ),
            false => tally.add(stack, weight).map_err(|error| error.at(number))?,
        }
    }

    if is_differential && later_side.total == tally.total && tally.total > 0 {
        let message =
            "every line ends in two numbers, as a diff's do, so this shows the later side";
        reading.warnings.note("differential", message);
        tally = later_side;
    }
    if options.unit.is_none() {
        let note = Warning::note("unit", "folded stacks do not say what they count");
        reading.warnings.push(note.advise(advice::IN_BYTES));
    }
    let metric = Metric::new("weight", options.unit.unwrap_or(Unit::Count), "in all");
    reading.metrics.push(Measured::whole_run(metric, tally)?);
    Ok(reading)
}

/// `frames` is only room to work in.
fn intern(stack: &str, tables: &mut Tables, frames: &mut Vec<FrameId>) -> Result<StackId> {
    frames.clear();
    // heaptrack ends each stack with a semicolon.
    for name in stack.strip_suffix([';', END_OF_NAME]).unwrap_or(stack).split(';') {
        let code = |name: &str| SourceFrame::named(FrameKind::Code, name).into();
        frames.push(match Marker::named(name) {
            Some(marker) => marker.frame(),
            None => tables.intern_label(name.as_bytes(), code)?,
        });
    }
    tables.intern_stack(frames)
}
