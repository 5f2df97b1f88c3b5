//! The one type for what the user should know about a result.

use std::fmt;

use super::{Advice, Audience, Error, ErrorKind, Result, Share, Topic};

/// Something the user should know about a result, such as damage to the input, or a note on how
/// to read an intact one.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub(crate) topic: Topic,
    pub(crate) severity: Severity,
    pub(crate) share: Option<Share>,
    pub(crate) advice: Option<Advice>,
    /// Which of several processes it concerns.
    pub(crate) process: Option<String>,
    /// How many like it this one stands for, itself included.
    pub(crate) count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Note,
    /// The input is intact, but something that was to go with it cannot be used.
    Caution,
    /// The input is intact, but the profiler did not see much of the memory.
    Unseen,
    /// Some of what the profiler wrote is lost.
    Damage,
}

impl From<Topic> for Warning {
    fn from(topic: Topic) -> Self {
        let severity = match topic {
            Topic::OutsideMalloc { .. } | Topic::LargerAtExit { .. } => Severity::Unseen,
            Topic::Overlapped(_) => Severity::Caution,
            _ => Severity::Note,
        };
        Self { topic, severity, share: None, advice: None, process: None, count: 1 }
    }
}

impl Warning {
    pub(crate) fn note(name: &'static str, text: impl Into<String>) -> Self {
        Topic::Detail { name, text: text.into() }.into()
    }

    pub(crate) fn caution(name: &'static str, text: impl Into<String>) -> Self {
        Self { severity: Severity::Caution, ..Self::note(name, text) }
    }

    pub(crate) fn damage(name: &'static str, text: impl Into<String>) -> Self {
        Self { severity: Severity::Damage, ..Self::note(name, text) }
    }

    pub(crate) fn advise(self, advice: impl Into<Option<Advice>>) -> Self {
        Self { advice: advice.into(), ..self }
    }

    /// Whether a picture has to carry it, for those who see nothing else.
    pub(crate) fn is_caveat(&self) -> bool {
        !matches!(self.topic, Topic::Detail { .. })
    }

    /// How much weight it concerns. One that is about the whole snapshot outweighs any other.
    pub(crate) fn weight(&self) -> u64 {
        match (self.share, &self.topic) {
            (Some(share), _) => share.weight,
            (None, Topic::More(_) | Topic::Sampled { .. }) => 0,
            (None, _) => u64::MAX,
        }
    }

    /// Whether it bears on all of the result, and not on some share of it.
    pub(crate) fn is_of_whole(&self) -> bool {
        self.weight() == u64::MAX
    }

    /// Whether it only says how to read the result, and nothing has gone wrong.
    pub fn is_note(&self) -> bool {
        self.severity == Severity::Note
    }

    /// Whether part of the input is missing or in doubt. With
    /// [`ReadOptions::strict`](crate::ReadOptions::strict) these are errors.
    pub fn is_damage(&self) -> bool {
        matches!(self.severity, Severity::Unseen | Severity::Damage)
    }

    /// Keeps the first warning of each kind, with a count of the others.
    pub fn summarise<'a>(warnings: impl IntoIterator<Item = &'a Warning>) -> Vec<Warning> {
        let mut summary = Warnings::default();
        summary.extend(warnings);
        summary.0
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words(Audience::User))
    }
}

/// A list of warnings that stays short however many are pushed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings(pub Vec<Warning>);

impl Warnings {
    pub fn push(&mut self, warning: impl Into<Warning>) {
        let warning = warning.into();
        match self.0.iter_mut().find(|known| known.topic.is_like(&warning.topic)) {
            Some(known) if (&known.topic, known.share) == (&warning.topic, warning.share) => {}
            Some(known) => known.count += warning.count,
            None => self.0.push(warning),
        }
    }

    pub fn extend<'a>(&mut self, warnings: impl IntoIterator<Item = &'a Warning>) {
        warnings.into_iter().for_each(|warning| self.push(warning.clone()));
    }

    pub fn note(&mut self, name: &'static str, text: impl Into<String>) {
        self.push(Warning::note(name, text));
    }

    pub fn damage(&mut self, name: &'static str, text: impl Into<String>) {
        self.push(Warning::damage(name, text));
    }

    pub fn refuse_damage(&self) -> Result<()> {
        let Some(warning) = self.0.iter().find(|warning| warning.is_damage()) else {
            return Ok(());
        };
        let flag = super::advice::flag("strict");
        Err(Error::new(ErrorKind::Malformed, format!("{warning} (refused by {flag})")))
    }
}
