//! Comparing two snapshots.

use serde_json::json;

use crate::support::*;

fn pair(old: &[&str], new: &[&str]) -> Folder {
    Folder::with(&[
        ("old", &peak_of(old)),
        ("new", &peak_of(new).replace("0x109", "0x555").replace("app.c", "renamed.c")),
    ])
}

#[test]
fn stacks_line_up_across_builds_and_vanished_ones_stay() {
    let folder = pair(
        &["main;a::f::h0123456789abcdef 100", "main;gone 50", "main;same 10"],
        &["main;a::f::hfedcba9876543210 400", "main;same 10", "main;new 20"],
    );
    assert_eq!(
        folder.run("diff old new -f folded").ok(),
        "main;a::f 100 400\nmain;gone 50 0\nmain;new 0 20\nmain;same 10 10\n"
    );
    let table = folder.run("diff old new -f json").json();
    assert_eq!(
        (&table["before"], &table["after"], &table["change"]),
        (&json!(160), &json!(430), &json!(270))
    );
    let rows: Vec<_> = table["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| (row["name"].as_str().unwrap(), row["change"].as_i64().unwrap()))
        .collect();
    assert_eq!(rows, [("a::f", 300), ("gone", -50), ("new", 20)]);
    assert!(folder.run("diff old new").ok().contains("+300 B   100 B  400 B  a::f\n"));

    let drawn = boxes(&folder.run("diff old new -f svg").ok());
    assert_eq!(
        box_of(&drawn, "main").tooltip,
        "main (before 160 B, after 430 B, +270 B) chiefly at renamed.c:1"
    );
    assert_eq!(box_of(&drawn, "main").fill, box_of(&drawn, "a::f").fill);
    assert!(
        box_of(&drawn, "gone").width > 10.0
            && box_of(&drawn, "gone").fill != box_of(&drawn, "same").fill
    );

    folder.run("diff old new -o d.speedscope.json").ok();
    let file: serde_json::Value = serde_json::from_str(&folder.read("d.speedscope.json")).unwrap();
    let profiles: Vec<_> = file["profiles"]
        .as_array()
        .unwrap()
        .iter()
        .map(|profile| (profile["name"].as_str().unwrap(), profile["endValue"].as_u64().unwrap()))
        .collect();
    assert_eq!(profiles, [("before", 160), ("after", 430), ("grew", 320), ("shrank", 50)]);
}

#[test]
fn crossing_the_threshold_is_not_growth() {
    let folder = pair(
        &["main;big 99000", "* 900", "*;site 100"],
        &["main;big 99000", "main;crossed 1100", "main;site 100", "main;leak 50000"],
    );
    assert_eq!(
        folder.run("diff old new -f folded").ok(),
        "[below threshold] 900 1100\n[below threshold];site 100 100\nmain;big 99000 99000\nmain;leak 0 50000\n"
    );
    assert!(folder.run("diff new old -f folded").ok().starts_with("[below threshold] 1100 900\n"));
    assert!(
        folder.run("diff old new").ok().contains("+200 B of the change lies below the threshold")
    );
}

#[test]
fn one_file_is_compared_from_its_first_tree_to_its_peak() {
    let text = fixture_text("leak.massif");
    let leak = &run("diff -f json", &text).json()["rows"][0];
    assert_eq!((&leak["name"], &leak["after"]), (&json!("remember_session"), &json!(40 * 4096)));
    assert!(
        run("diff --from last --to first -f json", &text).json()["change"].as_i64().unwrap() < 0
    );
    run("diff --to all", &text).fails(2, "where one is needed");
    run("diff", fixture_text("leak.dhat.json")).fails(1, "name a second file");
}

#[test]
fn growth_past_the_allowance_exits_with_three() {
    let folder = pair(&["main 20480"], &["main 21504"]);
    for (allowance, status) in [
        ("5%", 0),
        ("4.9%", 3),
        ("1KiB", 0),
        ("1023", 3),
        ("1kB", 3),
        ("10MiB", 0),
        ("lots", 2),
        ("NaN%", 2),
    ] {
        let result = folder.run(&format!("diff old new --fail-above {allowance}"));
        assert_eq!(
            (result.status, result.out.contains("+1.0 KiB")),
            (status, status != 2),
            "{allowance}"
        );
    }
    folder.run("diff new old --fail-above 0%").ok();
}

#[test]
fn a_renamed_program_lines_up_and_mixed_formats_get_a_note() {
    let text = peak_of(&["main 5"]);
    let folder = Folder::with(&[
        ("old", &text),
        ("new", &text.replace("./app", "./app-2")),
        ("dhat", &fixture_text("leak.dhat.json")),
    ]);
    assert_eq!(folder.run("diff old new --granularity module -f folded").ok(), "app-2 5 5\n");
    folder.run("diff old dhat").says("massif and dhat can name one stack differently");
}

#[test]
fn different_units_are_not_compared() {
    let folder = Folder::with(&[
        ("heap", &peak_of(&["main 1"])),
        ("trace", &fixture_text("waits.perf-trace.txt")),
    ]);
    folder.run("diff heap trace").fails(1, "counts bytes and another microseconds");
    folder.run("heap trace").fails(1, "counts bytes and another microseconds");
    folder.run("diff trace trace --fail-above 1MiB").fails(2, "a share or a plain number");
}
