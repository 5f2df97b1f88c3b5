//! The readers, one for each format, and the way in to all of them.

mod argdist;
mod detect;
mod dhat;
mod folded;
mod label;
mod massif;
mod mixup;
mod perf_trace;
mod xtree;

use std::{
    fs::File,
    io::Read,
    path::Path,
    sync::{Arc, atomic::AtomicU64},
    thread,
};

use crate::{
    Error, ErrorKind, InputFormat, Metric, Profile, Result, Selection, Snapshot, Unit, Warning,
    input::{Lines, Progress, Source},
    profile::{About, Folded, Sample, SiteTable, StackId, TreeSlot, TreeState, merge_samples},
    warning::Warnings,
};

/// How to read a profile. The defaults suit any input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, if it should not be told from the content.
    pub format: Option<InputFormat>,
    /// The [`Metric`] to use, if not the format's default.
    pub metric: Option<String>,
    /// Which of several Massif profiles in one text to use, counted from 1.
    pub profile: Option<usize>,
    /// What the numbers of folded stacks count.
    pub unit: Option<Unit>,
    /// Whether argdist ran with `-c`, so that each table includes the ones before it.
    pub cumulative: bool,
    /// Whether damage is an error rather than a warning.
    pub strict: bool,
    /// The trees that will be asked for; all by default. Input that cannot be read twice
    /// (piped, compressed or pasted) forgets the others, which saves time and memory.
    pub keep: Selection,
    /// What to call the input in titles; by default its file name.
    pub name: Option<String>,
    /// A counter to add the bytes read to, for a progress bar on another thread.
    pub progress: Option<Arc<AtomicU64>>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            format: None,
            metric: None,
            profile: None,
            unit: None,
            cumulative: false,
            strict: false,
            keep: Selection::all(),
            name: None,
            progress: None,
        }
    }
}

impl Profile {
    /// Reads a file in any [`InputFormat`], compressed, pasted or clean.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        if path.is_dir() {
            let message =
                format!("this is a directory; name a profile in it. {}", mixup::FORMATS_READ);
            return Err(Error::new(ErrorKind::UnknownFormat, message));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (file, progress) = (File::open(path)?, Progress(options.progress.clone()));
        thread::scope(|scope| read(Source::from_file(file, progress, scope)?, &name, options))
    }

    /// Reads a stream, once, to its end. [`Profile::open`] is faster on a large file.
    pub fn from_reader(reader: impl Read + Send, options: &ReadOptions) -> Result<Self> {
        let progress = Progress(options.progress.clone());
        thread::scope(|scope| read(Source::from_reader(reader, progress, scope)?, "", options))
    }
}

/// One metric's snapshots, and the tree of each.
struct Measured {
    metric: Metric,
    snapshots: Vec<Snapshot>,
    slots: Vec<TreeSlot>,
}

impl Measured {
    fn new(metric: Metric) -> Self {
        Self { metric, snapshots: vec![], slots: vec![] }
    }

    /// Adds a snapshot that weighs what the tally does.
    fn push(&mut self, snapshot: Snapshot, mut tally: Tally) -> Result<()> {
        crate::limits::SNAPSHOTS.check(self.snapshots.len() + 1)?;
        self.metric.total =
            self.metric.total.checked_add(tally.total).ok_or_else(Error::overflow)?;
        merge_samples(&mut tally.samples);
        self.snapshots.push(Snapshot { heap: tally.total, tree: TreeState::Whole, ..snapshot });
        self.slots.push(TreeSlot::Folded(Box::new(Ok(Folded {
            samples: tally.samples,
            ..Folded::default()
        }))));
        Ok(())
    }

    /// A metric that has one value for the whole run.
    fn whole_run(metric: Metric, tally: Tally) -> Result<Self> {
        let mut measured = Self::new(metric);
        measured.push(Snapshot { undated: true, ..Snapshot::default() }, tally)?;
        Ok(measured)
    }
}

/// Weights by stack, with a total that is known to fit.
#[derive(Default)]
struct Tally {
    samples: Vec<Sample>,
    total: u64,
}

impl Tally {
    fn add(&mut self, stack: StackId, weight: u64) -> Result<()> {
        self.total = self.total.checked_add(weight).ok_or_else(Error::overflow)?;
        // Merging before each growth keeps memory in step with the distinct stacks.
        if self.samples.len() == self.samples.capacity() {
            merge_samples(&mut self.samples);
            self.samples.reserve(self.samples.len());
        }
        self.samples.extend((weight > 0).then_some(Sample { stack, weight }));
        Ok(())
    }
}

/// What a reader found.
struct Reading {
    about: About,
    /// The default comes first.
    metrics: Vec<Measured>,
    table: SiteTable,
    warnings: Warnings,
}

impl Reading {
    fn new(format: InputFormat) -> Self {
        Self {
            about: About::new(format),
            metrics: vec![],
            table: SiteTable::default(),
            warnings: Warnings::default(),
        }
    }
}

fn read(source: Source<'_>, name: &str, options: &ReadOptions) -> Result<Profile> {
    let mut lines = Lines::new(source);
    let reader = detect::find_reader(&mut lines, options.format)?;
    let Reading { mut about, mut metrics, table, mut warnings } =
        (reader.read)(&mut lines, options)?;
    if lines.source_was_cut() {
        warnings.damage(
            "compressed",
            "the compressed data is cut short; what came before the cut is used",
        );
    }
    refuse_foreign_options(about.format, options)?;
    if options.strict {
        warnings.refuse_damage()?;
    }

    let listed: Vec<Metric> = metrics.iter().map(|measured| measured.metric.clone()).collect();
    let is_wanted =
        |metric: &Metric| options.metric.as_ref().is_none_or(|name| *name == metric.name);
    let chosen = metrics.swap_remove(listed.iter().position(is_wanted).ok_or_else(|| {
        let names: Vec<&str> = listed.iter().map(Metric::name).collect();
        let wanted = options.metric.as_deref().unwrap_or_default();
        Error::no_data(format!(
            "there is no metric `{wanted}`; this input has {}",
            names.join(", ")
        ))
    })?);
    about.metric = chosen.metric;
    about.damaged = warnings.0.iter().any(Warning::is_damage);
    about.name = options.name.as_deref().unwrap_or(name).to_owned();
    for text in [&mut about.name, &mut about.command, &mut about.options] {
        *text = crate::printable(text).into_owned();
    }
    Ok(Profile {
        about: Arc::new(about),
        metrics: listed,
        snapshots: chosen.snapshots,
        slots: chosen.slots,
        table: Arc::new(table),
        warnings,
        strict: options.strict,
    })
}

/// An option that was quietly ignored would leave the user believing that it had an effect.
fn refuse_foreign_options(format: InputFormat, options: &ReadOptions) -> Result<()> {
    use InputFormat::{Argdist, Folded, Massif, MsPrint, Xtree};
    let foreign = if options.unit.is_some() && format != Folded {
        "--unit is for folded stacks"
    } else if options.cumulative && format != Argdist {
        "--cumulative is for argdist"
    } else if options.profile.is_some_and(|number| number != 1)
        && !matches!(format, Massif | MsPrint | Xtree)
    {
        "--profile is for Massif"
    } else {
        return Ok(());
    };
    Err(Error::no_data(format!("{foreign}, and this input is {format}")))
}
