//! What a report says around one snapshot's holders: the run's figures, and the warnings.

use html_escape::encode_text;

use super::parts::Report;
use crate::{
    Stacks, Warning, analysis::Course, message::Audience, profile::Series, text::with_commas,
};

impl Report {
    /// What is said under the title: the user's words, and what the reader should know first.
    pub(super) fn preface(&self, stacks: &Stacks, warnings: &[Warning]) -> Vec<String> {
        let subtitle =
            self.style.subtitle.as_deref().map(|subtitle| crate::printable(subtitle).into_owned());
        // Once names have been looked for, the finding itself says what lacks them.
        let hint = if stacks.was_symbolized { None } else { stacks.symbol_hint() };
        let hint = hint.map(|hint| hint.caveat(Audience::Reader) + ".");
        let warnings = warnings
            .iter()
            .any(|warning| !warning.is_note())
            .then(|| "There are warnings, further down.".to_owned());
        subtitle.into_iter().chain(hint).chain(warnings).collect()
    }

    pub(super) fn warnings_of(&self, stacks: &Stacks) -> Vec<Warning> {
        // A run's warnings already count the damage of all its trees.
        let own = stacks.warnings().iter().filter(|warning| self.is_diff || !warning.is_damage());
        Warning::summarise(self.run_warnings.iter().chain(own))
    }
}

pub(super) fn about_html(course: &Course, stacks: &Stacks, warnings: &[Warning]) -> String {
    let mut html = "<dl>\n".to_owned();
    if !stacks.about.command.is_empty() {
        let command = encode_text(&stacks.about.command);
        html += &format!("<dt>Command</dt><dd><code>{command}</code></dd>\n");
    }
    for (name, value) in figures(course, stacks) {
        html += &format!("<dt>{name}</dt><dd>{}</dd>\n", encode_text(&value));
    }
    let words = warnings.iter().map(|warning| warning.words(Audience::Reader));
    html + "</dl>\n" + &list_html("warnings", "Warnings", words)
}

/// Nothing if there are no items.
pub(super) fn list_html(class: &str, heading: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{}</li>\n", encode_text(&item))).collect();
    if items.is_empty() {
        return items;
    }
    format!("<section class=\"{class}\">\n<h3>{heading}</h3>\n<ul>\n{items}</ul>\n</section>\n")
}

pub(super) fn figures(course: &Course, stacks: &Stacks) -> Vec<(&'static str, String)> {
    let (about, snapshot, unit) = (&stacks.about, &stacks.snapshot, stacks.unit());
    let amount = |value: u64| match (unit.format(value), unit.exact(value)) {
        (rounded, exact) if rounded == exact || value < 1000 => exact,
        (rounded, exact) => format!("{rounded} ({exact})"),
    };
    let input = match about.name.as_str() {
        "" => about.format.to_string(),
        name => format!("{name} ({})", about.format),
    };
    let mut figures = vec![("Input", input)];
    // Where the file was written is of no use to a reader, and names a private folder.
    let is_place = |word: &str| {
        word.starts_with("--massif-out-file") || word.starts_with("--xtree-memory-file")
    };
    let options: Vec<&str> =
        about.options.split_whitespace().filter(|word| !is_place(word)).collect();
    if !options.is_empty() {
        figures.push(("Profiler options", options.join(" ")));
    }
    if !stacks.moment.is_empty() {
        figures.push(("Moment", stacks.moment.clone()));
    }
    if about.series != Series::Moments || !matches!(&*stacks.metric.name, "heap" | "live") {
        figures.extend([("Metric", stacks.metric.name.clone()), ("Total", amount(snapshot.heap))]);
    } else {
        figures.push(("Heap", amount(snapshot.heap)));
        figures.extend(
            about.traits().has_overhead.then(|| ("Allocator overhead", amount(snapshot.overhead))),
        );
        figures.extend((snapshot.stacks > 0).then(|| ("Stacks", amount(snapshot.stacks))));
    }
    if about.series != Series::Moments {
        return figures;
    }
    let snapshots = &course.snapshots;
    if let Some(at_exit) = course.explanation.at_exit() {
        figures.push(("Still allocated at the end", amount(at_exit.metric.total)));
    } else if let [_, .., last] = &snapshots[..] {
        figures.push(("At the last snapshot", amount(last.heap)));
    }
    if snapshots.len() > 1 {
        let with_trees = snapshots.iter().filter(|snapshot| snapshot.has_tree()).count();
        let count = with_commas(snapshots.len() as u64);
        figures.push(("Snapshots", format!("{count}, {with_trees} with a tree")));
    }
    figures
}
