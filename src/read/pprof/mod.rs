//! pprof's protocol buffer.
//!
//! Its values are already scaled. The strings may come last, so nothing of a cut file can be named.
//! Labels are passed over.

mod dropping;
mod fields;
mod places;

use std::io::BufRead;

use dropping::Dropping;
use fields::Fault;
use places::{Place, Strings, intern_locations, malformed, modules};
use prost::Message;

use super::{
    ReadOptions,
    reader::{Measured, Reader, Reading, Syntax, Tally},
    remedy,
};
use crate::{
    Error, ErrorKind, InputFormat, Metric, Result, Selection, Unit,
    input::{Bytes, hold},
    message::{advice, limits},
    profile::{DepthLimit, FrameSource, Origin, pprof},
};

pub(super) const READER: Reader = Reader {
    formats: &[InputFormat::Pprof],
    syntax: Syntax::Binary { is_start: fields::is_start, read },
};

/// A sample's place in the data, and its bytes.
type Encoded<'a> = (usize, &'a [u8]);

/// Everything but the samples, and those still encoded.
fn decode(data: &[u8]) -> Result<(pprof::Profile, Vec<Encoded<'_>>)> {
    let (mut profile, mut samples, mut rest) = (pprof::Profile::default(), vec![], data);
    let mut line_count = 0;
    while !rest.is_empty() {
        let at = data.len() - rest.len();
        let field = fields::split_off(&mut rest).map_err(|fault| match fault {
            Fault::Cut => Error::new(ErrorKind::Malformed, format!("the pprof file is cut short at byte {}; its names may come last, so none of it can be drawn", data.len())),
            Fault::Foreign => malformed(format!("byte {at} starts no field of pprof's")),
        })?;
        limits::LINE_BYTES.check(field.content.len())?;
        if field.tag == fields::SAMPLE {
            samples.push((at, field.content));
        } else {
            let known = profile.locations.len();
            profile
                .merge(field.whole)
                .map_err(|error| malformed(format!("at byte {at}, {error}")))?;
            line_count += profile.locations[known..]
                .iter()
                .map(|location| location.lines.len().max(1))
                .sum::<usize>();
            // Nothing reads them, and no limit counts them.
            profile.comments.clear();
        }
        limits::RECORDS.check(samples.len().max(profile.strings.len()))?;
        limits::FRAMES.check(line_count.max(profile.functions.len()))?;
        limits::MODULES.check(profile.mappings.len())?;
        limits::METRICS.check(profile.sample_types.len())?;
    }
    Ok((profile, samples))
}

/// Protocol buffers merge when they are joined. Each file then adds its sample types, and a table
/// of strings that starts with the empty one.
fn is_joined(profile: &pprof::Profile, samples: &[Encoded<'_>]) -> bool {
    let has_too_few_values = |&(_, encoded): &Encoded<'_>| {
        pprof::Sample::decode(encoded)
            .is_ok_and(|sample| sample.values.len() < profile.sample_types.len())
    };
    profile.strings.iter().filter(|string| string.is_empty()).count() > 1
        && samples.first().is_some_and(has_too_few_values)
}

fn read(bytes: &mut Bytes<'_>, options: &ReadOptions) -> Result<Reading> {
    let mut data = vec![];
    while let more @ [_, ..] = bytes.fill_buf()? {
        let length = more.len();
        hold(&mut data, more)?;
        bytes.consume(length);
    }
    let (profile, samples) = decode(&data)?;
    if profile.sample_types.is_empty() || profile.strings.is_empty() {
        return Err(malformed("it has no sample types or no strings, and may be cut short"));
    }
    if is_joined(&profile, &samples) {
        return Err(Error::new(
            ErrorKind::Malformed,
            "this is several pprof files joined into one, whose names can no longer be told apart; \
             pass them as separate files, or merge them with `pprof -proto A B`",
        ));
    }
    let (mut reading, strings) = (Reading::new(InputFormat::Pprof), Strings::new(&profile)?);
    let modules = modules(&profile, &strings)?;
    let keep_frames = strings.get(profile.keep_frames)?;
    let dropping =
        Dropping::new(&strings.get(profile.drop_frames)?, &keep_frames, &mut reading.warnings);
    let locations =
        intern_locations(&profile, &strings, &modules, dropping.as_ref(), &mut reading.tables)?;
    // `None` once a value has been negative.
    let mut tallies: Vec<Option<Tally>> =
        profile.sample_types.iter().map(|_| Some(Tally::default())).collect();
    let (mut sample, mut places, mut stack) = (pprof::Sample::default(), vec![], vec![]);
    for (at, encoded) in samples {
        let at_this_sample =
            |problem: String| malformed(format!("the sample at byte {at} {problem}"));
        sample.clear();
        sample
            .merge(encoded)
            .map_err(|error| at_this_sample(format!("cannot be decoded ({error})")))?;
        if sample.values.len() != tallies.len() {
            return Err(at_this_sample(format!(
                "has {} values for {} sample types",
                sample.values.len(),
                tallies.len()
            )));
        }
        places.clear();
        for id in &sample.location_ids {
            places.push(*locations.get(id).ok_or_else(|| {
                at_this_sample(format!("names location {id}, which the file lacks"))
            })?);
        }
        stack.clear();
        stack.extend(Place::stack(&places));
        let stack = reading.tables.intern_locations(&stack)?;
        for (tally, &value) in tallies.iter_mut().zip(&sample.values) {
            match (tally.as_mut(), u64::try_from(value)) {
                (Some(tally), Ok(weight)) => tally.add(stack, weight)?,
                _ => *tally = None,
            }
        }
    }
    add_metrics(&mut reading, &profile, &strings, tallies, options)?;
    // The first mapping is the executable.
    let executable = profile.mappings.first().and_then(|mapping| modules.get(&mapping.id));
    let about = &mut reading.about;
    about.command = executable.map(|module| module.path.to_string()).unwrap_or_default();
    (about.has_allocator_frames, about.remedies) =
        (*keep_frames != *pprof::EVERY_FRAME, remedy::of_build);
    // What heapflame wrote of a profile without such frames is named as that profile was.
    about.frame_source = match reading.metrics[0].metric.unit {
        _ if about.has_allocator_frames => FrameSource::Addresses,
        Unit::Bytes | Unit::Blocks => FrameSource::Valgrind,
        _ => FrameSource::Text,
    };
    let is_go = |function: &pprof::Function| {
        strings.get(function.filename).is_ok_and(|file| file.ends_with(".go"))
    };
    // Go's other profiles, such as that of the CPU, have other limits.
    let is_go_heap = profile.functions.iter().any(is_go)
        && reading.metrics.iter().any(|measured| measured.metric.unit == Unit::Bytes);
    about.depth_limit = is_go_heap.then_some(DepthLimit::Go);
    let samples_bytes = profile
        .period_type
        .as_ref()
        .is_some_and(|kind| strings.get(kind.unit).is_ok_and(|unit| &*unit == "bytes"));
    about.sample_period =
        u64::try_from(profile.period).ok().filter(|&period| period > 1 && samples_bytes);
    let fingerprint = executable.map(|module| format!("{} {:?}", module.name(), module.build_id));
    let mut origin =
        Origin::new(fingerprint, u64::try_from(profile.time_nanos).ok().filter(|&time| time > 0));
    origin.is_of_program = true;
    about.origin = Some(origin);
    Ok(reading)
}

fn add_metrics(
    reading: &mut Reading,
    profile: &pprof::Profile,
    strings: &Strings,
    tallies: Vec<Option<Tally>>,
    options: &ReadOptions,
) -> Result<()> {
    let mut metrics = vec![];
    for kind in &profile.sample_types {
        metrics.push(metric(&strings.get(kind.name)?, &strings.get(kind.unit)?));
    }
    let named = strings.get(profile.default_sample_type)?;
    let own = metrics.iter().position(|metric| *metric.name == *named).unwrap_or(metrics.len() - 1);
    let in_bytes =
        [own].into_iter().chain(0..metrics.len()).find(|&index| metrics[index].unit == Unit::Bytes);
    if in_bytes.is_none() && !metrics.iter().any(|metric| metric.unit == Unit::Blocks) {
        reading.warnings.note(
            "not heap",
            "no metric of this pprof file is in bytes, so it is not a heap profile",
        );
    }
    let default = in_bytes.unwrap_or(own);
    let chosen = metrics
        .iter()
        .position(|metric| options.metric.as_ref() == Some(&metric.name))
        .unwrap_or(default);
    // Listing the metrics needs no tree, and shows which of the others can be used.
    if tallies[chosen].is_none() && options.keep != Selection::none() {
        let message = format!(
            "the metric `{}` has negative values, so it is a difference between two profiles",
            metrics[chosen].name
        );
        return Err(Error::new(ErrorKind::Malformed, message).advise(advice::DIFF_INSTEAD));
    }
    for (mut metric, tally) in metrics.into_iter().zip(tallies) {
        if tally.is_none() {
            "is not read: it has negative values".clone_into(&mut metric.meaning);
        }
        reading.metrics.push(Measured::whole_run(metric, tally.unwrap_or_default())?);
    }
    reading.metrics[..=default].rotate_right(1);
    Ok(())
}

fn metric(name: &str, unit: &str) -> Metric {
    let meaning = match name {
        _ if name.starts_with("inuse") => "in use".to_owned(),
        _ if name.starts_with("alloc") => "allocated in all".to_owned(),
        _ => format!("of {name}"),
    };
    match unit {
        "bytes" | "byte" => Metric::new(name, Unit::Bytes, &meaning),
        "microseconds" => Metric::new(name, Unit::Microseconds, &meaning),
        "count" if name.ends_with("objects") || name.starts_with("alloc") => {
            Metric::new(name, Unit::Blocks, &meaning)
        }
        "count" | "" => Metric::new(name, Unit::Count, name),
        _ => Metric::new(name, Unit::Count, &format!("{unit} {meaning}")),
    }
}
