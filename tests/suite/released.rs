//! The released JSON fields and exit statuses.

#[path = "../released/promises.rs"]
mod promises;

use promises::assert_kept;
use serde_json::Value;

use crate::support::*;

fn add_fields(path: String, value: &Value, fields: &mut Vec<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(number) if number.is_f64() => "a decimal",
        Value::Number(_) => "an integer",
        Value::String(_) => "a string",
        Value::Array(items) => {
            items.iter().for_each(|item| add_fields(format!("{path}[]"), item, fields));
            "a list"
        }
        Value::Object(members) => {
            members
                .iter()
                .for_each(|(key, item)| add_fields(format!("{path}.{key}"), item, fields));
            "an object"
        }
    };
    fields.push(format!("{path} is {kind}"));
}

#[test]
fn no_released_json_field_goes_or_changes() {
    let mut fields = vec![];
    for arguments in [
        "list leak.massif -f json",
        "list mixed.folded -f json",
        "top leak.massif -f json",
        "top mixed.folded -f json",
        "top leak.massif --by holder -f json",
        "why leak.massif -f json",
        "diff leak.massif -f json",
        "export leak.massif -f speedscope",
        "diff leak.massif -f speedscope",
        "why holders/pools.massif --explain -f json",
        "why inbox.memcheck.txt --fail-above 1GiB -f json",
        "diff leak.massif --fail-above 1GiB --fail-holder-above 9000% -f json",
    ] {
        let output = finish(command().current_dir(fixture("")).args(arguments.split(' ')));
        add_fields(format!("{arguments}: "), &output.json(), &mut fields);
    }
    assert_kept("json.txt", fields);
}

#[test]
fn no_released_exit_status_changes() {
    let text = fixture_text("leak.massif");
    let folder =
        Folder::with(&[("whole", &text), ("cut", &text[..text.len() - 30]), ("prose", "Hi")]);
    let mut lines = [
        "--help",
        "--version",
        "man",
        "completions bash",
        "diff whole --fail-above 1KiB",
        "diff whole --fail-above 1GiB",
        "diff whole --fail-above lots",
        "diff whole --fail-holder-above 1KiB",
        "why whole --fail-above 1KiB",
        "why whole --fail-above 1GiB",
        "cargo --no-such-flag",
        "export whole -s 999",
        "export whole -s all",
        "export whole --focus nothing",
        "export whole -o whole -f svg",
        "export whole -o absent/peak.svg",
        "open whole --no-browser --timeout 0 --viewer http://127.0.0.1:1 -o whole.json",
        "record",
        "record --no-such-flag",
        "record -o absent/peak.svg -- true",
    ]
    .map(str::to_owned)
    .to_vec();
    for name in ["", "why ", "export ", "list ", "top ", "timeline ", "diff ", "report "] {
        for rest in ["whole", "cut", "cut --strict", "prose", "absent", "whole --no-such-flag"] {
            lines.push(format!("{name}{rest}"));
        }
    }
    let status = |line: &String| format!("{line}: {}", folder.run(line).status);
    assert_kept("statuses.txt", lines.iter().map(status));
}
