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
        "main (before 160 B, after 430 B, +270 B) at renamed.c:1 and other lines"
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
    assert_eq!(folder.run("diff old new -f json").json()["below_threshold"]["change"], 200);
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

#[test]
fn a_filter_sees_a_stack_that_crossed_the_threshold() {
    let folder =
        pair(&["main;big 99000", "* 900"], &["main;big 99000", "main;cache 1500", "* 400"]);
    for (filter, status) in
        [("--focus cache|big", 3), ("--focus cache", 3), ("--ignore cache", 0), ("--ignore big", 3)]
    {
        let result = folder.run(&format!("diff old new --fail-above 900 {filter}"));
        assert_eq!(result.status, status, "{filter}");
    }
    folder.run("diff old new --focus cache").says("matches nothing in the earlier profile");
    folder.run("diff old new --ignore app.c").says("matches nothing in the later profile");
}

#[test]
fn one_call_site_hides_no_more_than_the_threshold() {
    let folder = pair(&["main;base 46000", "* 54000"], &["main;base 46000", "main;cache 100000"]);
    assert_eq!(
        folder.run("diff old new -f folded").ok(),
        "[below threshold] 54000 0\nmain;base 46000 46000\nmain;cache 0 100000\n"
    );
}

#[test]
fn the_remark_on_the_threshold_needs_a_hundredth_of_the_change() {
    for (below, is_said) in [(900, false), (990, false), (1010, true)] {
        let after = [&format!("main;big {}", 109900 - below), &format!("* {below}")];
        let folder = pair(&["main;big 99000", "* 900"], &after.map(String::as_str));
        assert_eq!(folder.run("diff old new").ok().contains("lies below"), is_said, "{below}");
    }
}

#[test]
fn frames_match_whatever_the_spelling_of_their_paths() {
    let profile = |[runtime, own, library]: [&str; 3]| {
        let tree = format!(
            "n3: 700 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 n1: 400 0x10: alloc ({runtime}:9)\n  n0: 400 0x10: main (main.rs:3)
 n1: 200 0x20: alloc ({own}:5)\n  n0: 200 0x20: main (main.rs:4)
 n0: 100 0x30: ??? (in {library})\n"
        );
        massif(&[("peak", &tree)])
    };
    let spellings = [
        ["alloc.rs", "alloc.rs", "/lib/libstd-0123456789abcdef.so"],
        ["library/alloc/src/alloc.rs", "alloc.rs", "/lib/libstd-0123456789abcdef.so"],
        ["alloc.rs", "src/alloc.rs", "/lib/libstd-0123456789abcdef.so"],
        [
            "/rustc/11aa/library/alloc/src/alloc.rs",
            "/a/app/src/alloc.rs",
            "/a/libstd-aaaaaaaaaaaaaaaa.so",
        ],
        [
            "/rustc/22bb/library/alloc/src/alloc.rs",
            "/ci/src/alloc.rs",
            "/b/libstd-bbbbbbbbbbbbbbbb.so",
        ],
    ];
    for (old, new) in spellings.iter().flat_map(|old| spellings.iter().map(move |new| (old, new))) {
        let folder = Folder::with(&[("old", &profile(*old)), ("new", &profile(*new))]);
        for granularity in ["function", "line"] {
            let table = folder.run(&format!("diff old new -f json --granularity {granularity}"));
            assert_eq!(table.json()["rows"], json!([]), "{old:?} {new:?} {granularity}");
        }
    }
}

#[test]
fn jeprofs_addresses_and_inline_marks_are_no_change() {
    let folder = Folder::with(&[
        ("old", "main<0000000000001060>;load<0000000000001180>;grow[inline];Box<12345678> 5\n"),
        ("new", "main<0000000000001070>;load[inline];grow<00000000000011a0>;Box<12345678> 7\n"),
    ]);
    assert_eq!(folder.run("diff old new -f folded").ok(), "main;load;grow;Box<12345678> 5 7\n");
}

#[test]
fn folded_stacks_serve_as_a_baseline_for_the_profile_that_they_came_from() {
    for name in ["search.massif", "holders/relay.massif"] {
        let text = fixture_text(name);
        let folder = Folder::with(&[("old", &run("-f folded", &text).ok()), ("new", &text)]);
        assert_eq!(folder.run("diff old new --unit bytes -f json").json()["rows"], json!([]));
    }
}

#[test]
fn an_option_applies_to_the_inputs_that_it_fits() {
    let folder = Folder::with(&[("a", &peak_of(&["main;f 5"])), ("b", "main;f 8\n")]);
    assert_eq!(folder.run("diff a b --unit bytes -f folded").ok(), "main;f 5 8\n");
    assert_eq!(folder.run("top a b --unit bytes -f json").json()["total"], 13);
    folder.run("diff a a --unit bytes").fails(1, "--unit is for folded stacks");
    folder.run("top a b --unit bytes --cumulative").fails(1, "--cumulative is for argdist");
    folder.run("diff a b --unit bytes --metric nope").fails(1, "no metric `nope`");
}

#[test]
fn another_program_and_a_vanished_heap_are_remarked_on() {
    let old = peak_of(&["main 5000"]);
    let notes = |new: &str| Folder::with(&[("old", &old), ("new", new)]).run("diff old new").err;
    assert!(notes(&old.replace("./app", "./other")).contains("different programs, app and other"));
    assert!(notes(&peak_of(&["main 40"])).contains("all but vanished"));
    assert!(notes(&peak_of(&["_dl_init (dl-init.c:9) 2000"])).contains("all but vanished"));
    assert_eq!(notes(&peak_of(&["main 2000"]).replace("./app", "/ci/app --fast")), "");
}

mod properties {
    use heapflame::{Diff, Profile, ReadOptions, Selection, Transform, Tree};
    use proptest::prelude::*;

    use crate::support::peak_of;

    /// Weights lie around the threshold of the large stack that every tree has.
    fn tree() -> impl Strategy<Value = Tree> {
        let stack = ("([a-d*];)([a-d];){0,2}", 1..2500u64)
            .prop_map(|(frames, weight)| format!("{} {weight}", frames.trim_end_matches(';')));
        prop::collection::vec(stack, 1..12).prop_map(|mut stacks| {
            stacks.push("a;b;big 100000".to_owned());
            let text = peak_of(&stacks.iter().map(String::as_str).collect::<Vec<_>>());
            let mut profile =
                Profile::from_reader(text.as_bytes(), &ReadOptions::default()).unwrap();
            profile.tree(&Selection::peak()).unwrap()
        })
    }

    fn transform() -> impl Strategy<Value = Transform> {
        let patterns = || prop::collection::vec("[a-d]|below", 0..2);
        [patterns(), patterns(), patterns(), patterns()].prop_map(|lists| {
            let mut transform = Transform::default();
            [transform.focus, transform.ignore, transform.show_from, transform.hide] =
                lists.map(|list| {
                    list.iter().map(|text| format!("^.?{text}").parse().unwrap()).collect()
                });
            transform
        })
    }

    fn rows(diff: &Diff, is_swapped: bool) -> Vec<String> {
        let mut folded = vec![];
        diff.write_folded(&mut folded).unwrap();
        let row = |line: &str| {
            let [new, old, stack] = line.rsplitn(3, ' ').collect::<Vec<_>>()[..] else { panic!() };
            if is_swapped { format!("{stack} {new} {old}") } else { line.to_owned() }
        };
        String::from_utf8(folded).unwrap().lines().map(row).collect()
    }

    proptest! {
        #[test]
        fn each_side_totals_what_it_does_alone(old in tree(), new in tree(), transform in transform()) {
            let alone = [&old, &new].map(|tree| transform.apply(tree).map_or(0, |stacks| stacks.total()));
            let sides = Diff::new(&old, &new, &transform)
                .map_or([0, 0], |diff| [diff.before().total(), diff.after().total()]);
            prop_assert_eq!(sides, alone);
        }

        #[test]
        fn swapping_the_sides_negates_the_change(old in tree(), new in tree(), transform in transform()) {
            let forwards = Diff::new(&old, &new, &transform).ok().map(|diff| rows(&diff, false));
            let backwards = Diff::new(&new, &old, &transform).ok().map(|diff| rows(&diff, true));
            prop_assert_eq!(forwards, backwards);
        }
    }
}

#[test]
fn a_holder_whose_old_stack_fell_below_the_threshold_is_not_called_new() {
    let folder = pair(&["main;cache;xmalloc 900"], &["main;cache 200000", "* 3000"]);
    for (order, words) in [
        ("old new", "cache grew by 195.3 KiB, in stacks that are new"),
        ("new old", "cache shrank by 195.3 KiB, in stacks that are gone"),
    ] {
        let picture = folder.run(&format!("diff {order} -f static-svg")).ok();
        assert!(picture.contains(words), "{picture}");
    }
}
