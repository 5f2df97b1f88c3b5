//! The JavaScript that pages and pictures share, and joining its modules without a build step.

pub(super) const UNITS: &str = include_str!("units.js");
pub(super) const LABELS: &str = include_str!("labels.js");
pub(super) const MATCHING: &str = include_str!("matching.js");

/// One block with every module's code. So each name may be declared in only one of them, each import
/// has to be one line, and a module has to come after those whose constants it uses as it loads.
pub(super) fn bundle(modules: &[&str]) -> String {
    let lines = modules
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import "));
    let code = lines.map(|line| line.strip_prefix("export ").unwrap_or(line));
    ["{"].into_iter().chain(code).chain(["}\n"]).collect::<Vec<_>>().join("\n")
}
