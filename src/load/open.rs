//! Opening an input, and making a profile of what its reader found.

use std::{fs::File, io::Read, path::Path, sync::Arc, thread};

use super::profile::Profile;
use crate::{
    Error, ErrorKind, InputFormat, Metric, ReadOptions, Result, Warning,
    input::{Bytes, Progress, Source},
    message::{Severity, Topic, advice},
    profile::{About, FrameSource, Measured, Sources, TreeState},
    read::{
        FORMATS_READ, Reading,
        detect::{self, READERS},
    },
};

impl Profile {
    /// Reads a file in any [`InputFormat`], compressed, pasted or clean.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        if path.is_dir() {
            let message = format!("this is a directory; name a profile in it. {FORMATS_READ}");
            return Err(Error::new(ErrorKind::UnknownFormat, message));
        }

        let (file, progress) = (File::open(path)?, Progress(options.progress.clone()));
        thread::scope(|scope| {
            read(
                Source::from_file(file, progress, detect::is_binary_format, scope)?,
                Some(path),
                options,
            )
        })
    }

    /// Reads a stream, once, to its end. [`Profile::open`] is faster on a large file.
    pub fn from_reader(reader: impl Read + Send, options: &ReadOptions) -> Result<Self> {
        let progress = Progress(options.progress.clone());
        thread::scope(|scope| {
            read(
                Source::from_reader(reader, progress, detect::is_binary_format, scope)?,
                None,
                options,
            )
        })
    }
}

fn read(source: Source<'_>, path: Option<&Path>, options: &ReadOptions) -> Result<Profile> {
    for binary in &options.binaries {
        binary.metadata().map_err(|error| {
            Error::io(
                format!("cannot read {} {}: {error}", advice::flag("binary"), binary.display()),
                error,
            )
        })?;
    }
    load(detect::read(Bytes::new(source), READERS, options)?, path, options)
}

/// Chooses the metric, and settles what does not depend on the format.
pub(super) fn load(
    reading: Reading,
    path: Option<&Path>,
    options: &ReadOptions,
) -> Result<Profile> {
    let Reading { mut about, mut metrics, unlisted, tables, mut warnings } = reading;
    if !options.skip_unfit {
        options.refuse_unfit(&[about.format])?;
    }
    if let Some(caveat) = larger_at_exit(&about, &metrics, options) {
        warnings.push(caveat.clone());
        about.caveats.push(caveat);
    }
    if options.strict {
        warnings.refuse_damage()?;
    }

    let listed: Vec<Metric> = metrics.iter().map(|measured| measured.metric.clone()).collect();
    let wanted = options.metric.as_ref().filter(|_| !options.skip_unfit || listed.len() > 1);
    let is_wanted = |metric: &Metric| wanted.is_none_or(|name| *name == metric.name);
    let mut chosen = metrics.remove(listed.iter().position(is_wanted).ok_or_else(|| {
        let names: Vec<&str> = listed.iter().map(Metric::name).collect();
        let wanted = options.metric.as_deref().unwrap_or_default();
        let could_be_recorded = wanted == "at-exit" && about.format == InputFormat::Massif;
        Error::no_data(format!(
            "there is no metric `{wanted}`; this input has {}",
            names.join(", ")
        ))
        .advise(could_be_recorded.then_some(advice::RECORD_TO_EXIT))
    })?);
    // An empty metric is an answer if it was asked for, or is compared with other inputs. Someone who
    // gave one file and no metric is better served by an error that names the others.
    let is_compared = options.skip_unfit && listed.iter().any(|metric| metric.total > 0);
    if let [only] = &mut chosen.snapshots[..]
        && only.tree == TreeState::Whole
        && (wanted.is_some() || is_compared)
    {
        only.may_be_zero = true;
    }
    let goes_with = |other: &Measured| other.metric.goes_with(&chosen.metric);
    metrics.retain(|other| options.keep_metrics || other.metric.is_at_exit() || goes_with(other));
    metrics.extend(unlisted.into_iter().filter(|other| options.keep_metrics || goes_with(other)));
    about.metric = chosen.metric.clone();
    metrics.insert(0, chosen);
    about.damage.extend(warnings.0.iter().filter(|warning| warning.severity == Severity::Damage));
    let file_name = path.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    about.name = options.name.as_deref().unwrap_or(&file_name).to_owned();
    if let Some(origin) = &mut about.origin {
        origin.learn_from(
            &file_name,
            listed.iter().find(|metric| metric.name == "alloc_space").map(|metric| metric.total),
        );
    }
    about.sources = Sources {
        binaries: options.binaries.clone(),
        profile_folder: path.and_then(Path::parent).map(Path::to_owned),
        profile_time: path.and_then(|path| {
            path.metadata().ok().filter(std::fs::Metadata::is_file)?.modified().ok()
        }),
        serves_several: options.skip_unfit,
    };
    let by_default = about.frame_source == FrameSource::Addresses || !options.binaries.is_empty();
    let symbolizes = options.symbolize.unwrap_or(by_default);
    if about.frame_source == FrameSource::Text
        && !options.binaries.is_empty()
        && !options.skip_unfit
    {
        warnings.note(
            "binaries",
            format!(
                "{} is not used: this {} input has no addresses to look up",
                advice::flag("binary"),
                about.format
            ),
        );
    }
    for text in [&mut about.name, &mut about.command, &mut about.options] {
        *text = crate::printable(text).into_owned();
    }
    Ok(Profile {
        about: Arc::new(about),
        metrics: listed,
        measured: metrics,
        tables: Arc::new(tables),
        warnings,
        strict: options.strict,
        symbolizes,
        code: None,
    })
}

/// Massif looks for a peak only before a free, so it misses what a program allocates last and keeps.
fn larger_at_exit(about: &About, metrics: &[Measured], options: &ReadOptions) -> Option<Warning> {
    let [heap, at_exit] = metrics else { return None };
    // Valgrind leaves ignored functions out of the snapshots, but not out of the tree at exit.
    let is_comparable = !about.recorded.as_ref()?.options.contains("--ignore-fn");
    let peak = heap.snapshots.iter().map(|snapshot| snapshot.heap).max()?;
    let bytes = at_exit.metric.total;
    let is_chosen = options.metric.as_ref() == Some(&at_exit.metric.name);
    (is_comparable && !is_chosen && bytes.saturating_sub(peak) > peak / 10)
        .then(|| Warning::from(Topic::LargerAtExit { bytes }).advise(advice::SEE_AT_EXIT))
}
