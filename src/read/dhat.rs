//! DHAT's JSON, from Valgrind and from the `dhat` crate.
//!
//! It has totals for each stack but no timeline. Its per-stack maximum (`mb`) is not offered:
//! the maxima fall at different moments, so they add up to nothing real.

use serde::Deserialize;

use super::{
    ReadOptions, label,
    reader::{Measured, Reader, Reading, Syntax, Tally},
    valgrind,
};
use crate::{
    Error, ErrorKind, InputFormat, Metric, Result, Unit,
    input::{Aside, Lines, hold},
    message::{Topic, Warnings},
    profile::{DepthLimit, FrameId, FrameLabel, FrameSource, Marker, Module},
};

const FIRST_KEY: &str = "\"dhatFileVersion\"";

#[derive(Deserialize)]
struct File {
    #[serde(rename = "dhatFileVersion")]
    version: u64,
    #[serde(default)]
    mode: String,
    #[serde(default)]
    verb: String,
    #[serde(rename = "bklt")]
    has_lifetimes: bool,
    #[serde(rename = "bsu")]
    unit_name: Option<String>,
    #[serde(default)]
    cmd: String,
    #[serde(rename = "pps")]
    records: Vec<Record>,
    #[serde(rename = "ftbl")]
    frames: Vec<String>,
}

#[derive(Deserialize)]
struct Record {
    tb: u64,
    tbk: u64,
    gb: Option<u64>,
    gbk: Option<u64>,
    eb: Option<u64>,
    ebk: Option<u64>,
    /// Innermost first.
    fs: Vec<u32>,
}

pub(super) const READER: Reader = Reader {
    formats: &[InputFormat::Dhat],
    syntax: Syntax::Text { proof: is_proof, signature: None, read },
};

fn is_proof(line: &str) -> bool {
    line.starts_with(['{', ',', '"']) && line.contains(FIRST_KEY)
}

fn read(lines: &mut Lines<'_>, _: &ReadOptions) -> Result<Reading> {
    let mut reading = Reading::new(InputFormat::Dhat);
    let file = parse(lines, &mut reading.warnings)?;
    if file.version != 2 {
        let message = format!(
            "this DHAT file is of version {}; version 2 (Valgrind 3.17 and later) is read",
            file.version
        );
        return Err(Error::new(ErrorKind::UnknownFormat, message));
    }
    let mut sites: Vec<Option<FrameId>> = vec![None; file.frames.len()];
    let mut tallies: [Tally; 6] = Default::default();
    for record in &file.records {
        let mut stack = vec![];
        for &index in record.fs.iter().rev() {
            let index = index as usize;
            let frame = file.frames.get(index).ok_or_else(|| {
                Error::new(
                    ErrorKind::Malformed,
                    format!("a DHAT stack names frame {index}, but `ftbl` has {}", sites.len()),
                )
            })?;
            stack.push(match sites[index] {
                Some(site) => site,
                None if frame == "[root]" => Marker::NoStack.frame(),
                None => *sites[index].insert(
                    reading
                        .tables
                        .intern_label(frame.as_bytes(), |text| parse_label(text, &file.cmd))?,
                ),
            });
        }
        let stack = reading.tables.intern_stack(&stack)?;
        let weights =
            [record.gb, Some(record.tb), record.eb, record.gbk, Some(record.tbk), record.ebk];
        if file.has_lifetimes && weights.contains(&None) {
            return Err(Error::new(
                ErrorKind::Malformed,
                "a DHAT record lacks one of `gb`, `gbk`, `eb` and `ebk`",
            ));
        }
        Tally::add_to_each(&mut tallies, stack, &weights.map(Option::unwrap_or_default))?;
    }

    let counts_bytes = file.unit_name.as_deref().is_none_or(|name| name == "bytes");
    let (amount, pieces) =
        if counts_bytes { (Unit::Bytes, Unit::Blocks) } else { (Unit::Count, Unit::Events) };
    let total = |unit| match (unit, file.verb.as_str()) {
        (Unit::Count, _) => "units in all",
        (Unit::Events, _) => "in all",
        (_, "Copied") => "copied in all",
        _ => "allocated in all",
    };
    let metrics = [
        Metric::new("at-peak", amount, "at the peak"),
        Metric::new("allocated", amount, total(amount)),
        Metric::new("at-exit", amount, "at exit"),
        Metric::new("at-peak-blocks", pieces, "at the peak"),
        Metric::new("allocated-blocks", pieces, total(pieces)),
        Metric::new("at-exit-blocks", pieces, "at exit"),
    ];
    for (metric, tally) in metrics.into_iter().zip(tallies) {
        if file.has_lifetimes || metric.name.starts_with("allocated") {
            reading.metrics.push(Measured::whole_run(metric, tally)?);
        }
    }
    reading.about.command = file.cmd;
    if file.mode.starts_with("rust") {
        // It counts the allocator's own frames, and then hides them.
        reading.about.depth_limit = Some(DepthLimit::Unrecorded { default: 10, hidden: 3 });
        reading.about.remedies = |_, topic| {
            match topic {
Topic::CutStacks { .. } => Some("build the profiler with dhat::Profiler::builder().trim_backtraces(None)".into()),
Topic::NoSymbols { .. } | Topic::NoLines => Some("set debug = 1 in Cargo's profile, keep any .pdb file beside the program, and run it again".into()),
_ => None,
}
        };
    } else {
        reading.about.depth_limit = Some(valgrind::DEPTH_LIMIT);
        reading.about.remedies = valgrind::remedy;
        reading.about.frame_source = FrameSource::Valgrind;
    }
    Ok(reading)
}

/// On Windows, code without symbols takes the name of the nearest that is exported.
fn parse_label(text: &str, command: &str) -> FrameLabel {
    let mut label = label::parse(text);
    if &*label.frame.symbol == "__ImageBase" {
        label.frame.symbol = "".into();
        label.module = Module::at(command.split(' ').next().unwrap_or_default());
    }
    label
}

/// Parses the first object that holds [`FIRST_KEY`], whatever text is around it.
fn parse(lines: &mut Lines<'_>, warnings: &mut Warnings) -> Result<File> {
    let (mut json, mut lines_before, mut files) = (vec![], 0, 0);
    let mut has_started = false;
    while lines.advance()? {
        files += usize::from(lines.text().contains(FIRST_KEY));
        let start = lines.text().trim_start();
        let opens_object = start.starts_with('{');
        // JSON can break its lines anywhere, so only fences rule a line out.
        let is_sure = files > 0
            && start.starts_with(['{', ',', '"'])
            && Aside::of(start) != Aside::Fence
            && !lines.is_between_fences();
        let is_prose = !is_sure && matches!(lines.set_aside(), Aside::Fence | Aside::BetweenFences);
        if !has_started && (opens_object || json.is_empty()) {
            json.clear();
            lines_before = lines.number() - 1;
        }
        has_started = files > 0;
        if has_started || !json.is_empty() || opens_object {
            if !is_prose {
                hold(&mut json, lines.text().as_bytes())?;
            }
            hold(&mut json, b"\n")?;
        }
    }
    if files > 1 {
        warnings
            .damage("profiles", format!("this text has {files} DHAT profiles; using the first"));
    }
    File::deserialize(&mut serde_json::Deserializer::from_slice(json.trim_ascii_end())).map_err(|error| {
        let line = lines_before + error.line() as u64;
        if error.is_eof() {
            let message = "the DHAT file is cut short; its frame names come last, so none of it can be drawn";
            return Error::malformed(line, message);
        }
        let words = error.to_string();
        let cause = words.rsplit_once(" at line ").map_or(&*words, |(cause, _)| cause);
        Error::malformed(line, format!("the DHAT file is malformed: {cause}"))
    })
}
