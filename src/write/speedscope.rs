//! speedscope's own JSON format.

use std::{
    io::{self, Write},
    ops::Range,
    sync::Arc,
};

use foldhash::HashMap;
use serde::Serialize;

use super::whole::check_size;
use crate::{
    Diff, Stacks, Unit,
    load::Role,
    profile::{Sample, StackId},
    transform::Name,
};

struct Profile<'a> {
    name: String,
    /// Gives the call tree, the unit and the direction.
    stacks: &'a Stacks,
    /// One for each distinct stack.
    samples: Vec<Sample>,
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
            stacks,
            samples: stacks.tree.merge_by_name(&stacks.samples),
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
        let whole = |side: &Stacks| side.tree.merge_by_name(&side.samples);
        let profiles = [
            ("before", whole(&self.before)),
            ("after", whole(&self.after)),
            ("grew", gain(0)),
            ("shrank", gain(1)),
        ]
        .map(|(name, samples)| Profile {
            name: name.to_owned(),
            stacks: &self.after,
            samples,
        });
        let active =
            [2, 3, 1].into_iter().find(|&index| !profiles[index].samples.is_empty()).unwrap_or(0);
        write(&self.caption, &profiles, active, out)
    }
}

fn write(name: &str, profiles: &[Profile<'_>], active: usize, out: impl Write) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(64 << 10, out);
    let exporter = concat!("heapflame@", env!("CARGO_PKG_VERSION"));
    write!(
        out,
        r#"{{"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"{exporter}","name":"#
    )?;
    serde_json::to_writer(&mut out, name)?;
    write!(out, r#","activeProfileIndex":{active},"profiles":["#)?;

    let (mut shared, mut separator): (Vec<&Name>, _) = (vec![], "");
    let share_stacks =
        |a: &Profile<'_>, b: &Profile<'_>| Arc::ptr_eq(&a.stacks.tree, &b.stacks.tree);
    for group in profiles.chunk_by(share_stacks) {
        let names = &group[0].stacks.tree.names;
        let ranks = names.ranks();
        let spelled = Spelled::new(group, &ranks, shared.len())?;
        let mut ranked: Vec<(u32, &Name)> = ranks.iter().copied().zip(names.list()).collect();
        ranked.sort_unstable_by_key(|&(rank, _)| rank);
        shared.extend(ranked.into_iter().map(|(_, name)| name));
        for profile in group {
            out.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
            write_profile(profile, &spelled, &mut out)?;
        }
    }
    write!(out, r#"],"shared":{{"frames":"#)?;
    let entries = shared.iter().map(|frame| FrameEntry {
        name: &frame.text,
        file: &frame.file,
        line: frame.line,
    });
    serde_json::to_writer(&mut out, &entries.collect::<Vec<_>>())?;
    writeln!(out, "}}}}")?;
    out.flush()
}

/// The stacks of the profiles that share a call tree, as JSON lists. They are nearly all of a
/// large file, and snapshots share most of them, so each is sorted and formatted once.
struct Spelled {
    text: Vec<u8>,
    /// Where each stack is in the text, which has them in order of their names. That makes
    /// speedscope's "time order" view a flame graph too.
    places: HashMap<StackId, Range<usize>>,
}

impl Spelled {
    /// A name's number in the file is its rank plus `first_number`.
    fn new(group: &[Profile<'_>], ranks: &[u32], first_number: usize) -> io::Result<Self> {
        let Stacks { tree, reversed, .. } = group[0].stacks;
        let samples = group.iter().flat_map(|profile| &profile.samples);
        let mut places: HashMap<_, _> = samples.map(|sample| (sample.stack, 0..0)).collect();
        let mut stacks: Vec<StackId> = places.keys().copied().collect();
        stacks.sort_unstable();
        check_size(tree, stacks.iter().copied())?;

        let (mut names, mut all_ranks, mut sorted) = (vec![], vec![], vec![]);
        for stack in stacks {
            tree.spell(stack, *reversed, &mut names);
            sorted.push((all_ranks.len()..all_ranks.len() + names.len(), stack));
            all_ranks.extend(names.iter().map(|id| ranks[id.0 as usize]));
        }
        sorted.sort_unstable_by_key(|(range, _)| &all_ranks[range.clone()]);

        let numbers: Vec<String> =
            (0..ranks.len()).map(|rank| format!("{},", first_number + rank)).collect();
        let mut text = vec![];
        for (range, stack) in sorted {
            let start = text.len();
            for &rank in &all_ranks[range] {
                text.extend(numbers[rank as usize].as_bytes());
            }
            // Without the last comma.
            places.insert(stack, start..text.len() - 1);
        }
        Ok(Self { text, places })
    }
}

fn write_profile(profile: &Profile<'_>, spelled: &Spelled, out: &mut impl Write) -> io::Result<()> {
    let unit = match profile.stacks.unit() {
        Unit::Bytes => "bytes",
        Unit::Microseconds => "microseconds",
        _ => "none",
    };
    let mut samples: Vec<(&Range<usize>, u64)> = profile
        .samples
        .iter()
        .map(|sample| (&spelled.places[&sample.stack], sample.weight))
        .collect();
    samples.sort_unstable_by_key(|(place, _)| place.start);
    let weights: Vec<u64> = samples.iter().map(|&(_, weight)| weight).collect();
    write!(out, r#"{{"type":"sampled","name":"#)?;
    serde_json::to_writer(&mut *out, &profile.name)?;
    write!(
        out,
        r#","unit":"{unit}","startValue":0,"endValue":{},"samples":["#,
        weights.iter().sum::<u64>()
    )?;
    for (index, (place, _)) in samples.into_iter().enumerate() {
        out.write_all(if index == 0 { b"[" } else { b",[" })?;
        out.write_all(&spelled.text[place.clone()])?;
        out.write_all(b"]")?;
    }
    write!(out, r#"],"weights":"#)?;
    serde_json::to_writer(&mut *out, &weights)?;
    write!(out, "}}")
}
