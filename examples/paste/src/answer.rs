//! What `heapflame report` does, with only the public library.

use heapflame::{
    Diff, Metric, Picture, Profile, ReadOptions, Report, Selection, Style, Transform, Warning,
    write_speedscope,
};
use serde_json::{Value, json};

pub struct Input<'a> {
    pub name: String,
    pub bytes: &'a [u8],
}

/// An error is words for the user.
type Outcome<T> = Result<T, String>;

/// One input is described, and of two the first is the earlier. `page/page.js` has the answer's type.
pub fn to(inputs: &[Input<'_>]) -> Value {
    let mut warnings = vec![];
    let files = match inputs {
        [only] => describe(only, &mut warnings),
        [old, new] => compare([old, new], &mut warnings),
        _ => Err("give one profile, or two to compare".to_owned()),
    };
    match files {
        Ok(files) => json!({ "files": files, "warnings": warnings }),
        Err(error) => json!({ "error": error, "warnings": warnings }),
    }
}

impl Input<'_> {
    fn read(&self, is_compared: bool, warnings: &mut Vec<String>) -> Outcome<Profile> {
        let mut options = ReadOptions::default();
        options.name = Some(self.name.clone());
        options.keep =
            if is_compared { Selection::peak() } else { Selection::all().and(&Selection::peak()) };
        // A recording has its names in it.
        options.symbolize = Some(true);
        (options.keep_metrics, options.skip_unfit) = (true, is_compared);
        let profile =
            Profile::from_reader(self.bytes, &options).map_err(|error| self.blame(error))?;
        self.warn(profile.warnings(), warnings);
        Ok(profile)
    }

    fn blame(&self, error: heapflame::Error) -> String {
        format!("{}: {error}", self.name)
    }

    fn warn<'a>(&self, new: impl IntoIterator<Item = &'a Warning>, warnings: &mut Vec<String>) {
        for warning in Warning::summarise(new) {
            let kind = if warning.is_note() { "note" } else { "warning" };
            warnings.push(format!("{kind}: {}: {warning}", self.name));
        }
    }
}

fn describe(input: &Input<'_>, warnings: &mut Vec<String>) -> Outcome<Value> {
    let mut profile = input.read(false, warnings)?;
    let (transform, style) = (Transform::default(), Style::default());
    let report = Report::new(&mut profile, &Selection::default(), &transform, &style)
        .map_err(|error| input.blame(error))?;
    input.warn(
        report.warnings().iter().filter(|warning| !profile.warnings().contains(warning)),
        warnings,
    );
    let stacks = report.explanation().stacks();
    let picture = Picture::flame_graph(stacks, &style).map_err(|error| input.blame(error))?;
    files(&report, &picture, |out| write_speedscope(std::slice::from_ref(stacks), out))
}

fn compare([old, new]: [&Input<'_>; 2], warnings: &mut Vec<String>) -> Outcome<Value> {
    let (mut before, mut after) = (old.read(true, warnings)?, new.read(true, warnings)?);
    let words = |error: heapflame::Error| error.to_string();
    Metric::check_comparable(&[&before, &after].map(|side| (side.format(), side.metric())))
        .map_err(words)?;
    let before = before.tree(&Selection::default()).map_err(|error| old.blame(error))?;
    let after = after.tree(&Selection::default()).map_err(|error| new.blame(error))?;
    let diff = Diff::new(&before, &after, &Transform::default()).map_err(words)?;
    old.warn(diff.before().warnings(), warnings);
    new.warn(diff.after().warnings(), warnings);
    let report = Report::from_diff(&diff, &Style::default()).map_err(words)?;
    let picture = Picture::diff(&diff, &Style::default()).map_err(words)?;
    files(&report, &picture, |out| diff.write_speedscope(out))
}

fn files(
    report: &Report,
    picture: &Picture,
    write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>,
) -> Outcome<Value> {
    let mut speedscope = vec![];
    write(&mut speedscope).map_err(|error| error.to_string())?;
    Ok(
        json!({ "html": report.html(), "svg": picture.svg(), "speedscope": String::from_utf8_lossy(&speedscope) }),
    )
}
