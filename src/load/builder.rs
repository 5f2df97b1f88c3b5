//! Making a profile from a program's own stacks and weights.

use std::time::Duration;

use super::{open::load, profile::Profile};
use crate::{
    Error, InputFormat, Metric, ReadOptions, Result, Snapshot, Unit,
    profile::{Measured, Module, Series, SourceFrame, Time, TimeUnit},
    read::{Reading, Tally},
};

/// One frame of a stack for a [`ProfileBuilder`]. A function's name converts into one.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    function: &'a str,
    place: Option<(&'a str, u32)>,
    module: &'a str,
}

impl<'a> Call<'a> {
    /// A call in this function, whose name may be mangled.
    pub fn new(function: &'a str) -> Self {
        Self { function, place: None, module: "" }
    }

    /// With its source file and line. A full path helps to tell whose code it is.
    #[must_use]
    pub fn at(self, file: &'a str, line: u32) -> Self {
        Self { place: Some((file, line)), ..self }
    }

    /// With the path of its executable or shared library.
    #[must_use]
    pub fn in_module(self, module: &'a str) -> Self {
        Self { module, ..self }
    }
}

impl<'a> From<&'a str> for Call<'a> {
    fn from(function: &'a str) -> Self {
        Self::new(function)
    }
}

/// Makes a [`Profile`] from stacks and their weights, without a file. Its [format](Profile::format)
/// is that of folded stacks.
///
/// ```
/// use heapflame::{Call, ProfileBuilder, Selection, Transform, Unit};
///
/// let mut builder = ProfileBuilder::new("app", Unit::Bytes);
/// builder.add(["main", "parse"], 1024)?;
/// builder.add([Call::new("main"), Call::new("load").at("app.c", 3), Call::new("xmalloc")], 4096)?;
/// let stacks = Transform::default().apply(&builder.finish()?.tree(&Selection::peak())?)?;
/// assert_eq!(stacks.holders()[0].name, "load");
/// # Ok::<(), heapflame::Error>(())
/// ```
pub struct ProfileBuilder {
    reading: Reading,
    measured: Measured,
    /// The stacks since the last snapshot.
    tally: Tally,
}

impl ProfileBuilder {
    /// `program` is the executable's name or path, which helps to tell its own code from libraries.
    pub fn new(program: &str, unit: Unit) -> Self {
        let mut reading = Reading::new(InputFormat::Folded);
        program.clone_into(&mut reading.about.command);
        Self {
            reading,
            measured: Measured::new(Metric::new("weight", unit, "in all")),
            tally: Tally::default(),
        }
    }

    /// Adds weight to a stack, whose calls come outermost first. It fails past the limits on any input.
    pub fn add<'a>(
        &mut self,
        stack: impl IntoIterator<Item = impl Into<Call<'a>>>,
        weight: u64,
    ) -> Result<()> {
        let (tables, mut locations) = (&mut self.reading.tables, vec![]);
        for Call { function, place, module } in stack.into_iter().map(Into::into) {
            let (file, line) = place.unwrap_or_default();
            let line = Some(line).filter(|&line| line > 0);
            let frame = SourceFrame {
                symbol: function.into(),
                file: file.into(),
                line,
                ..SourceFrame::default()
            };
            locations.push(tables.intern_place(None, Module::at(module).as_ref(), vec![frame])?);
        }
        locations.reverse();
        self.tally.add(tables.intern_locations(&locations)?, weight)
    }

    /// Makes the stacks since the last snapshot into one: all that was held at this time into the
    /// run. Snapshots are numbered from 0. A profile with none has only totals.
    pub fn end_snapshot(&mut self, time: Duration) -> Result<()> {
        let (number, time) = (self.measured.snapshots.len() as u64, time.as_secs_f64() * 1000.0);
        if self.measured.snapshots.last().is_some_and(|last| last.time() > time) {
            return Err(Error::invalid_option(
                "a snapshot's time is earlier than that of the one before",
            ));
        }
        let snapshot = Snapshot { number, time: Time::Decimal(time), ..Snapshot::default() };
        // Moments do not add up, so the metric's total is the largest of them.
        let largest = std::mem::take(&mut self.measured.metric.total).max(self.tally.total);
        self.measured.push(snapshot, std::mem::take(&mut self.tally))?;
        self.measured.metric.total = largest;
        Ok(())
    }

    /// Fails if stacks were added after the last of some snapshots, since they have no time.
    pub fn finish(mut self) -> Result<Profile> {
        if self.measured.snapshots.is_empty() {
            self.measured = Measured::whole_run(self.measured.metric, self.tally)?;
        } else if self.tally.total > 0 {
            return Err(Error::invalid_option(
                "stacks were added after the last snapshot; call end_snapshot",
            ));
        } else {
            (self.reading.about.series, self.reading.about.time_unit) =
                (Series::Moments, TimeUnit::Milliseconds);
        }
        self.reading.metrics.push(self.measured);
        load(self.reading, None, &ReadOptions::default())
    }
}
