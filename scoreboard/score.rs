//! Scores the first holder of each profile against the line that its program marks.
//!
//! ```sh
//! cargo test --test scoreboard                  # the stored profiles
//! PROFILES=FOLDER cargo test --test scoreboard  # those that `scoreboard/record` made
//! ```
//!
//! `PROGRAMS` names another folder of programs, and `HEAPFLAME` another build of the command.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

/// From best to worst.
const GRADES: [&str; 5] =
    ["right", "right, as a guess", "not in the profile", "wrong, as a guess", "wrong and sure"];
const MARK: &str = "HOLDER: ";

struct Truth {
    /// The parts of the function's name, innermost first.
    parts: Vec<String>,
    file: String,
    line: usize,
}

fn parts(name: &str) -> Vec<String> {
    let words = name.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn truth(program: &Path) -> Truth {
    let marked = walkdir::WalkDir::new(program).into_iter().find_map(|entry| {
        let entry = entry.unwrap();
        let text = fs::read_to_string(entry.path()).ok()?;
        let (line, name) =
            (1..).zip(text.lines()).find_map(|(at, line)| Some((at, line.split_once(MARK)?.1)))?;
        Some(Truth { parts: parts(name), file: entry.file_name().to_str()?.to_owned(), line })
    });
    marked.unwrap_or_else(|| panic!("{} marks no holder", program.display()))
}

fn heapflame(arguments: &str, profile: &Path, way: &str) -> String {
    let command = env::var("HEAPFLAME").unwrap_or(env!("CARGO_BIN_EXE_heapflame").to_owned());
    let names = if way == "binary" { "--symbolize" } else { "--no-symbolize" };
    let run = Command::new(command).args(arguments.split(' ')).arg(names).arg(profile).output();
    let run = run.unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

/// The place among the grades, and the answer that was given.
fn grade(profile: &Path, way: &str, truth: &Truth) -> (usize, String) {
    let answer: Value = serde_json::from_str(&heapflame("why -f json", profile, way)).unwrap();
    let mut holders = answer["holders"].as_array().unwrap().iter();
    let first = holders.find(|holder| holder["name"] != "[below threshold]").unwrap();
    let (name, file) = (first["name"].as_str().unwrap(), first["file"].as_str());
    // An inlined method has only its bare name.
    let is_named = parts(name).iter().zip(&truth.parts).all(|(given, wanted)| given == wanted);
    let is_placed = file.is_none_or(|file| {
        file.rsplit('/').next() == Some(&truth.file) && first["line"] == truth.line
    });
    // Without debug information, an inlined function leaves no trace.
    let is_absent = || !parts(&heapflame("-f folded", profile, way)).contains(&truth.parts[0]);
    let grade = match (is_named && is_placed, first["certain"] == false) {
        (true, is_guess) => usize::from(is_guess),
        (false, _) if way == "bare" && is_absent() => 2,
        (false, true) => 3,
        (false, false) => 4,
    };
    let place = file.map(|file| format!(" at {file}:{}", first["line"])).unwrap_or_default();
    (grade, format!("{name}{place}"))
}

fn main() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("scoreboard");
    let folder = |variable, default| env::var(variable).map_or(here.join(default), PathBuf::from);
    let files = folder("PROFILES", "profiles").read_dir().unwrap();
    let mut profiles: Vec<PathBuf> = files.map(|entry| entry.unwrap().path()).collect();
    profiles.retain(|path| path.is_file());
    profiles.sort();

    let (mut grades, mut counts) = (BTreeMap::new(), BTreeMap::<&str, [usize; 5]>::new());
    for profile in &profiles {
        let name = profile.file_name().unwrap().to_str().unwrap().trim_end_matches(".xz");
        let (program, way) = name.split_once('.').unwrap();
        let (grade, answer) =
            grade(profile, way, &truth(&folder("PROGRAMS", "programs").join(program)));
        if grade > 0 {
            println!("{name}: {}: {answer}", GRADES[grade]);
        }
        grades.insert(name, grade);
        for row in [way, "~all"] {
            counts.entry(row).or_default()[grade] += 1;
        }
    }
    println!("\n| way | {} |\n|---|{}", GRADES.join(" | "), "--:|".repeat(GRADES.len()));
    for (way, row) in &counts {
        let cells = row.map(|count| count.to_string()).join(" | ");
        println!("| {} | {cells} |", way.trim_start_matches('~'));
    }
    if env::var_os("PROFILES").is_none() {
        let [sure, guessed, ..] = counts["~all"];
        assert!(guessed * 2 <= sure, "over a third of the right answers are marked as guesses");
        hold_to_record(&here.join("grades.tsv"), &grades);
    }
}

/// Fails if any grade is not the recorded one, so that a better one is recorded too.
fn hold_to_record(record: &Path, grades: &BTreeMap<&str, usize>) {
    let rows = grades.iter().map(|(name, &grade)| format!("{name}\t{}\n", GRADES[grade]));
    let now: String = rows.collect();
    if env::var_os("UPDATE_GOLDENS").is_some() {
        return fs::write(record, now).unwrap();
    }
    let before = fs::read_to_string(record).unwrap();
    let is_worse = |row: &&str| {
        let (name, grade) = row.split_once('\t').unwrap();
        let recorded = GRADES.iter().position(|known| *known == grade).unwrap();
        grades.get(name).is_none_or(|&grade| grade > recorded)
    };
    let worse: Vec<&str> = before.lines().filter(is_worse).collect();
    assert!(worse.is_empty(), "these have become worse than they were: {worse:#?}");
    assert!(now == before, "some answers are better or new: record them with UPDATE_GOLDENS=1");
}
