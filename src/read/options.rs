//! The choices that a reader leaves to its caller.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::AtomicU64},
};

use crate::{Error, InputFormat, Result, Selection, Unit, message::advice};

/// How to read a profile. The defaults suit any input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, if it should not be told from the content.
    pub format: Option<InputFormat>,
    /// The [`Metric`](crate::Metric) to use, if not the format's default.
    pub metric: Option<String>,
    /// Which of several Massif profiles in one text to use, counted from 1.
    pub profile: Option<usize>,
    /// What the numbers of folded stacks count.
    pub unit: Option<Unit>,
    /// Whether argdist ran with `-c`, so that each table includes the ones before it.
    pub cumulative: bool,
    /// Whether to pass over an option that does not fit the input, rather than refuse it: for
    /// reading several inputs alike. A metric is passed over only where there is no choice.
    pub skip_unfit: bool,
    /// Whether damage is an error rather than a warning.
    pub strict: bool,
    /// The trees that will be asked for; all by default. Input that cannot be read twice
    /// (piped, compressed or pasted) forgets the others, which saves time and memory.
    pub keep: Selection,
    /// Whether to keep the metrics that were not chosen too, for a [`Report`](crate::Report) to offer.
    pub keep_metrics: bool,
    /// Whether to take names, inlined frames and lines from the binaries that ran. By default that
    /// is done if the format has only addresses, or there are any `binaries`. Without the `symbols`
    /// feature it never is.
    pub symbolize: Option<bool>,
    /// Executables, libraries, debug files and folders of them, to try before those that the profile names.
    pub binaries: Vec<PathBuf>,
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
            skip_unfit: false,
            strict: false,
            keep: Selection::all(),
            keep_metrics: false,
            symbolize: None,
            binaries: vec![],
            name: None,
            progress: None,
        }
    }
}

impl ReadOptions {
    /// Fails if an option is for none of these formats, and so would have no effect. Reading checks
    /// this itself, unless `skip_unfit` is set.
    pub fn refuse_unfit(&self, formats: &[InputFormat]) -> Result<()> {
        use InputFormat::{Argdist, Folded, Massif, MsPrint, Xtree};
        let lacks =
            |fitting: &[InputFormat]| !formats.iter().any(|format| fitting.contains(format));
        let (option, fitting) = if self.unit.is_some() && lacks(&[Folded]) {
            ("unit", "folded stacks")
        } else if self.cumulative && lacks(&[Argdist]) {
            ("cumulative", "argdist")
        } else if self.profile.is_some_and(|number| number != 1) && lacks(&[Massif, MsPrint, Xtree])
        {
            ("profile", "Massif")
        } else {
            return Ok(());
        };
        let unfit = format!("{} is for {fitting}", advice::flag(option));
        Err(Error::no_data(match formats {
            [only] => format!("{unfit}, and this input is {only}"),
            _ => format!("{unfit}, and none of the inputs is"),
        }))
    }
}
