//! Saying when names from the binaries would help, or why they did not.

use super::explanation::missing_names;
use crate::{Stacks, Warning, message::Topic};

impl Stacks {
    /// Where much is held by code without a name, suggests `--symbolize` or, if that was used, the
    /// debug symbols that would name the most. For a profile of a shell, it suggests recording the program instead.
    pub fn symbol_hint(&self) -> Option<Warning> {
        if let Some(wrong_process) = self.launcher() {
            return Some(wrong_process);
        }
        if !self.was_symbolized {
            return self.suggest_symbolizing();
        }
        let is_of_symbols = |warning: &Warning| matches!(warning.topic, Topic::NoSymbols { .. });
        missing_names(self).into_iter().find(is_of_symbols)
    }

    #[cfg(feature = "symbols")]
    fn suggest_symbolizing(&self) -> Option<Warning> {
        use crate::{
            attribute::Site,
            binary::executables,
            message::{Share, advice::binaries},
            profile::{FrameKind, FrameSource},
        };

        let is_vague = |site: &Site| {
            site.frame.kind == FrameKind::Code
                && (site.frame.symbol.is_empty() || site.symbol.short.function_name().is_none())
        };
        if self.about.frame_source == FrameSource::Text || !self.tree.sites.iter().any(is_vague) {
            return None;
        }
        let has_executable = executables(&self.about).iter().any(|path| path.is_file());
        let mut is_here = foldhash::HashMap::default();
        let mut weight = 0;
        for &(holding, held) in &self.ranking().holdings {
            let site = self.tree.site(holding.line);
            let has_file = |path: &&str| {
                if path.is_empty() { has_executable } else { std::path::Path::new(path).is_file() }
            };
            let is_stored =
                || site.address.is_some_and(|at| self.about.stored.frames.contains_key(&at));
            if is_vague(site)
                && (is_stored() || *is_here.entry(site.object()).or_insert_with_key(has_file))
            {
                weight += held;
            }
        }
        let share = Some(Share { weight, total: self.total, snapshot: None });
        (weight > self.total / 10)
            .then(|| Warning { share, ..Topic::NotSymbolized.into() }.advise(binaries::SYMBOLIZE))
    }

    #[cfg(not(feature = "symbols"))]
    fn suggest_symbolizing(&self) -> Option<Warning> {
        None
    }
}
