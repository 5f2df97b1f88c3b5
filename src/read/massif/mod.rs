//! Massif's raw files and ms_print's reports, which one text may mix.
//!
//! Neither format says where it ends, so a file cut between snapshots looks whole. A report has
//! no child counts, and has lost the rest of any name that holds a `#`.
//!
//! The peak is known only at the end, so one pass indexes the snapshots and notes where each
//! tree is. A tree is parsed when it is asked for: `text` to `nodes` to `parents` to `samples`.

mod bars;
mod flattened;
mod header;
mod indentation;
mod index;
mod labels;
mod line;
mod losses;
mod marks;
mod node;
mod nodes;
mod parents;
mod recorded;
mod remedy;
mod run;
mod samples;
mod shape;
mod text;
mod xtree;

use line::Line;
#[cfg(feature = "cli")]
pub(crate) use line::{Dialect, NodeLine};

use super::{
    ReadOptions,
    reader::{Measured, Reader, Reading, Syntax},
};
use crate::{
    Error, InputFormat, Metric, Result, Unit, Warning,
    input::{Lines, Margin},
    message::advice,
    profile::{DepthLimit, FrameSource, Series},
};

pub(super) const READER: Reader = Reader {
    formats: &[InputFormat::Massif, InputFormat::MsPrint, InputFormat::Xtree],
    syntax: Syntax::Text { proof: is_proof, signature: Some(is_signature), read },
};

fn is_proof(line: &str) -> bool {
    match Line::parse(line) {
        _ if flattened::is_flattened(line) => !Margin::may_start(line),
        Line::Number(number) => crate::text::is_digits(number),
        Line::Options(_, format) => format == InputFormat::MsPrint,
        Line::TimeUnit(_) | Line::TreeKind(_) | Line::TableHeader(_) => true,
        Line::Node(node) => node.is_inner() || node.is_massif_root(),
        _ => false,
    }
}

fn is_signature(line: &str) -> bool {
    !matches!(Line::parse(line), Line::Row(_) | Line::Filler | Line::Other)
}

fn read(lines: &mut Lines<'_>, options: &ReadOptions) -> Result<Reading> {
    let (runs, chosen, mut tables) = index::index(lines, options)?;
    let number = options.profile.unwrap_or(1);
    let mut run = chosen.ok_or_else(|| match runs {
        0 => Error::no_data(
            "there is a Massif header but no whole snapshot: the file is cut short, or Valgrind \
             did not finish writing it",
        ),
        1 => Error::no_data(format!("there is no profile {number}: this text has only one")),
        _ => Error::no_data(format!(
            "there is no profile {number}: this text has {runs}, numbered from 1"
        )),
    })?;
    if runs > 1 && options.profile.is_none() {
        let message = format!("this text has {runs} Massif profiles; using the first");
        run.warnings.push(Warning::damage("profiles", message).advise(advice::OTHER_PROFILE));
    }
    if run.is_xtree() {
        return Ok(xtree::reading(run, tables));
    }
    if options.format == Some(InputFormat::Xtree) || run.about.options.starts_with("xtree.") {
        return Err(Error::no_data(
            "no tree here names an xtree metric, such as `curB : currently allocated Bytes`",
        ));
    }

    let mut about = run.about;
    about.series = Series::Moments;
    about.remedies = if run.from_heaptrack { remedy::of_heaptrack } else { remedy::of_massif };
    about.marked_peak =
        run.detailed.iter().flatten().filter(|entry| *entry.1).map(|entry| *entry.0).max();
    if !run.from_heaptrack {
        about.frame_source = FrameSource::Valgrind;
        about.depth_limit = Some(DepthLimit::Recorded(depth_limit(&about.options)));
    }
    let counts_pages = about.options.contains("--pages-as-heap=yes") || run.counts_pages;
    let mut metric =
        Metric::new("heap", Unit::Bytes, if counts_pages { "of mapped pages" } else { "of heap" });
    metric.total = run.snapshots.iter().map(|snapshot| snapshot.heap).max().unwrap_or(0);
    let mut metrics = vec![Measured { metric, snapshots: run.snapshots, slots: run.slots }];
    let (at_exit, blocks) = run.comments.finish(&mut about, &mut tables, &mut run.warnings).unzip();
    metrics.extend(at_exit);
    if about.recorded.is_some() {
        about.remedies = remedy::of_record;
    }
    if metrics.len() > 1 && options.metric.as_deref() == Some("at-exit") {
        (about.series, about.depth_limit) = (Series::Single, None);
    }
    Ok(Reading {
        unlisted: Vec::from_iter(blocks.flatten()),
        about,
        metrics,
        tables,
        warnings: run.warnings,
    })
}

/// The last `--depth` among Massif's options, or its default.
fn depth_limit(options: &str) -> usize {
    let mut last_first = options.split_whitespace().rev();
    last_first.find_map(|word| word.strip_prefix("--depth=")?.parse().ok()).unwrap_or(30)
}
