//! speedscope's own JSON format.

use std::{
    io::{self, Write},
    sync::Arc,
};

use serde::Serialize;

use crate::{
    Diff, Stacks, Unit,
    profile::{Role, Sample},
    transform::{Frame, Frames},
};

struct Profile<'a> {
    name: String,
    unit: Unit,
    frames: &'a Arc<Frames>,
    samples: &'a [Sample],
}

#[derive(Serialize)]
struct FrameEntry<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

/// Writes one speedscope profile for each of the stacks. The file opens on the peak.
///
/// speedscope goes by the file's name, so end that in `.speedscope.json`.
pub fn write_speedscope(all: &[Stacks], out: impl Write) -> io::Result<()> {
    let first = all.first().ok_or_else(|| {
        io::Error::new(io::ErrorKind::InvalidInput, "there are no stacks to write")
    })?;
    let is_one_file = all.iter().all(|stacks| stacks.about.id == first.about.id);
    let profiles = all.iter().map(|stacks| {
        let name = if is_one_file {
            stacks.title()
        } else {
            format!("{}: {}", stacks.about.name, stacks.title())
        };
        let filtered = if stacks.total < stacks.unfiltered {
            format!(", filtered to {}", stacks.unit().format(stacks.total))
        } else {
            String::new()
        };
        Profile {
            name: name + &filtered,
            unit: stacks.unit(),
            frames: &stacks.frames,
            samples: &stacks.samples,
        }
    });
    let active = (0..all.len())
        .rev()
        .max_by_key(|&index| (all[index].role == Role::Peak, all[index].total))
        .unwrap_or(0);
    write(&first.about.subject(), &profiles.collect::<Vec<_>>(), active, out)
}

impl Diff {
    /// Writes the speedscope profiles "before", "after", "grew" and "shrank".
    pub fn write_speedscope(&self, out: impl Write) -> io::Result<()> {
        let rows = self.rows();
        let gain = |from: usize| -> Vec<Sample> {
            let gains = rows.iter().map(|&(stack, weights)| Sample {
                stack,
                weight: weights[1 - from].saturating_sub(weights[from]),
            });
            gains.filter(|sample| sample.weight > 0).collect()
        };
        let (grew, shrank) = (gain(0), gain(1));
        let profiles = [
            ("before", &self.before.samples),
            ("after", &self.after.samples),
            ("grew", &grew),
            ("shrank", &shrank),
        ]
        .map(|(name, samples)| Profile {
            name: name.to_owned(),
            unit: self.after.unit(),
            frames: &self.after.frames,
            samples,
        });
        let active =
            [2, 3, 1].into_iter().find(|&index| !profiles[index].samples.is_empty()).unwrap_or(0);
        write(&self.caption, &profiles, active, out)
    }
}

/// The stacks are nearly all of a large file, so each frame's number is formatted once and copied.
fn write(name: &str, profiles: &[Profile<'_>], active: usize, out: impl Write) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(64 << 10, out);
    let exporter = concat!("heapflame@", env!("CARGO_PKG_VERSION"));
    write!(
        out,
        r#"{{"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"{exporter}","name":"#
    )?;
    serde_json::to_writer(&mut out, name)?;
    write!(out, r#","activeProfileIndex":{active},"profiles":["#)?;

    let (mut shared, mut separator): (Vec<&Frame>, _) = (vec![], "");
    for group in profiles.chunk_by(|a, b| Arc::ptr_eq(a.frames, b.frames)) {
        let frames = group[0].frames;
        let ranks = frames.ranks();
        let numbers: Vec<String> =
            ranks.iter().map(|&rank| format!(",{}", shared.len() + rank as usize)).collect();
        let mut ranked: Vec<(u32, &Frame)> = ranks.iter().copied().zip(frames.list()).collect();
        ranked.sort_unstable_by_key(|&(rank, _)| rank);
        shared.extend(ranked.into_iter().map(|(_, frame)| frame));
        for profile in group {
            out.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
            write_profile(profile, &ranks, &numbers, &mut out)?;
        }
    }
    write!(out, r#"],"shared":{{"frames":"#)?;
    let entries = shared.iter().map(|frame| FrameEntry {
        name: &frame.name,
        file: &frame.file,
        line: frame.line,
    });
    serde_json::to_writer(&mut out, &entries.collect::<Vec<_>>())?;
    writeln!(out, "}}}}")?;
    out.flush()
}

fn write_profile(
    profile: &Profile<'_>,
    ranks: &[u32],
    numbers: &[String],
    out: &mut impl Write,
) -> io::Result<()> {
    let unit = match profile.unit {
        Unit::Bytes => "bytes",
        Unit::Microseconds => "microseconds",
        _ => "none",
    };
    // In order of names, so that speedscope's "time order" view is a flame graph too.
    let mut samples = profile.samples.to_vec();
    samples.sort_unstable_by(|a, b| {
        let (a, b) = (profile.frames.stack(a.stack), profile.frames.stack(b.stack));
        let differing = a.iter().zip(b).find(|(a, b)| a != b);
        differing
            .map_or(a.len().cmp(&b.len()), |(a, b)| ranks[a.0 as usize].cmp(&ranks[b.0 as usize]))
    });
    let weights: Vec<u64> = samples.iter().map(|sample| sample.weight).collect();
    write!(out, r#"{{"type":"sampled","name":"#)?;
    serde_json::to_writer(&mut *out, &profile.name)?;
    write!(
        out,
        r#","unit":"{unit}","startValue":0,"endValue":{},"samples":["#,
        weights.iter().sum::<u64>()
    )?;
    let mut text = vec![];
    for (index, sample) in samples.iter().enumerate() {
        text.clear();
        profile
            .frames
            .stack(sample.stack)
            .iter()
            .for_each(|id| text.extend(numbers[id.0 as usize].as_bytes()));
        out.write_all(if index == 0 { b"[" } else { b",[" })?;
        out.write_all(&text[1..])?;
        out.write_all(b"]")?;
    }
    write!(out, r#"],"weights":"#)?;
    serde_json::to_writer(&mut *out, &weights)?;
    write!(out, "}}")
}
