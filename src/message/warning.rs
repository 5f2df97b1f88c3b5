//! What the user should know about a result.

use std::fmt;

use crate::{Error, ErrorKind, Result};

/// Something the user should know about a result: either damage to the input, or a note on how
/// to read an intact one.
#[derive(Clone, Debug)]
pub struct Warning {
    /// Warnings on one topic are reported once, with a count.
    topic: &'static str,
    message: String,
    level: Level,
    count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Note,
    /// The input is intact, but something that was to go with it cannot be used.
    Caution,
    /// The input is intact, but the profiler did not see much of the memory.
    Unseen,
    Damage,
}

impl Warning {
    pub(crate) fn note(topic: &'static str, message: impl AsRef<str>) -> Self {
        let message = crate::printable(message.as_ref()).into_owned();
        Self { topic, message, level: Level::Note, count: 1 }
    }

    pub(crate) fn damage(topic: &'static str, message: impl AsRef<str>) -> Self {
        Self { level: Level::Damage, ..Self::note(topic, message) }
    }

    pub(crate) fn caution(topic: &'static str, message: impl AsRef<str>) -> Self {
        Self { level: Level::Caution, ..Self::note(topic, message) }
    }

    pub(crate) fn unseen(topic: &'static str, message: impl AsRef<str>) -> Self {
        Self { level: Level::Unseen, ..Self::note(topic, message) }
    }

    /// Whether some of what the profiler wrote is lost.
    pub(crate) fn is_loss(&self) -> bool {
        self.level == Level::Damage
    }

    /// Whether it only says how to read the result, and nothing has gone wrong.
    pub fn is_note(&self) -> bool {
        self.level == Level::Note
    }

    /// Whether part of the input is missing or in doubt. With
    /// [`ReadOptions::strict`](crate::ReadOptions::strict) these are errors.
    pub fn is_damage(&self) -> bool {
        matches!(self.level, Level::Unseen | Level::Damage)
    }

    /// Keeps the first warning of each kind, with a count of the others.
    pub fn summarise<'a>(warnings: impl IntoIterator<Item = &'a Warning>) -> Vec<Warning> {
        let mut summary = Warnings::default();
        for warning in warnings {
            summary.push(warning.clone());
        }
        summary.0
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match self.count {
            1 => Ok(()),
            count => write!(f, " (and {} more like this)", count - 1),
        }
    }
}

/// A list of warnings that stays short however many are pushed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings(pub Vec<Warning>);

impl Warnings {
    pub fn push(&mut self, warning: Warning) {
        match self.0.iter_mut().find(|known| known.topic == warning.topic) {
            Some(known) if known.message == warning.message => {}
            Some(known) => known.count += warning.count,
            None => self.0.push(warning),
        }
    }

    pub fn note(&mut self, topic: &'static str, message: impl AsRef<str>) {
        self.push(Warning::note(topic, message));
    }

    pub fn damage(&mut self, topic: &'static str, message: impl AsRef<str>) {
        self.push(Warning::damage(topic, message));
    }

    pub fn refuse_damage(&self) -> Result<()> {
        match self.0.iter().find(|warning| warning.is_damage()) {
            Some(warning) => {
                Err(Error::new(ErrorKind::Malformed, format!("{warning} (refused by --strict)")))
            }
            None => Ok(()),
        }
    }
}
