//! Holders that rest on a guess, and the ways to settle it.

use serde_json::Value;

use crate::support::*;

fn first(arguments: &str, input: &str) -> Value {
    run(&format!("why -f json {arguments}"), input).json()["holders"][0].clone()
}

fn vendored() -> String {
    peak_of(&["main (/w/a/main.c:1);load (/w/a/load.c:2);split_cells (/w/a/ext/csv/csv.c:3) 9"])
}

#[test]
fn the_flag_that_a_guess_names_gives_its_other_answer() {
    let plugin = "main@109100 (a.c:1);draw@4850000 (map.c:2);fill@4850100 (tile's.c:2) 9";
    for (input, holder, other, flag) in [
        (vendored(), "load", "split_cells", "--own"),
        (massif(&[("peak", &placed(&[plugin]))]), "fill", "main", "--library"),
        (peak_of(&["main;Image::allocate(int) 9"]), "Image::allocate", "main", "--alloc-fn"),
        (fixture_text("holders/pools.massif"), "queue_frame", "take_bytes", "--not-alloc-fn"),
    ] {
        let guessed = first("", &input);
        let guess = &guessed["guess"];
        assert_eq!([&guessed["name"], &guess["other"], &guess["flag"]], [holder, other, flag]);
        assert_eq!(guessed["certain"], false);
        let pattern = guess["pattern"].as_str().unwrap();
        let settled = first(&format!("{flag} {pattern}"), &input);
        assert_eq!((&settled["name"], &settled["certain"]), (&other.into(), &true.into()));
        assert!(!pattern.contains('\''), "{pattern}");
    }
}

#[test]
fn every_output_marks_a_guess() {
    let folder = Folder::with(&[("new", &vendored()), ("old", &peak_of(&["main 1"]))]);
    for command in [
        "why new",
        "why new -f markdown",
        "top new --by holder",
        "diff old new",
        "diff old new -f static-svg --width 2000",
        "new -f static-svg --width 2000",
        "timeline new --width 2000",
        "report new",
        "report new -f markdown -o report.md",
    ] {
        let out = folder.run(command).ok();
        let out = if out.is_empty() { folder.read("report.md") } else { out };
        for words in ["a guess", "the holder is", "--own"] {
            assert!(out.replace("\\-", "-").contains(words), "{command} lacks {words}: {out}");
        }
    }
}

#[test]
fn the_first_place_is_a_guess_where_a_passed_function_would_be_larger() {
    let shared = ["log", "route", "parse"].map(|name| format!("main;{name};take_bytes 4"));
    let holder = first("", &peak_of(&["main;index 5", &shared[0], &shared[1], &shared[2]]));
    assert_eq!([&holder["name"], &holder["guess"]["other"]], ["index", "take_bytes"]);
}

#[test]
fn a_line_in_a_nameless_function_is_not_surely_its_callers() {
    for between in
        ["", "transform@109200 (stl_algo.h:4);", "std::generate()@109300 (stl_algo.h:4);"]
    {
        let at = if between.contains("@109300") { 109300 } else { 109200 };
        let stack = format!(
            "main@109100 (a.c:1);serve@109200 (a.c:2);{between}UnknownInlinedFun@{at} (b.c:7) 9"
        );
        let holder = first("", &massif(&[("peak", &placed(&[&stack]))]));
        assert_eq!((&holder["name"], &holder["certain"]), (&"serve".into(), &false.into()));
    }
}

#[test]
fn a_known_namespace_confirms_a_header_that_seems_bundled() {
    for (namespace, certain) in [("absl", true), ("tally", false)] {
        let stack = format!(
            "main@109100 (a.cc:1);note@109200 (a.cc:2);at@109200 (lookup.h:1);find@109200 (probe.h:2);\
             prepare@109200 (slots.h:3);{namespace}::Slots::widen()@109300 (slots.h:4) 9"
        );
        let holder = first("", &massif(&[("peak", &placed(&[&stack]))]));
        assert_eq!((&holder["name"], &holder["certain"]), (&"note".into(), &certain.into()));
    }
}

#[test]
fn a_namespace_that_is_called_from_outside_may_be_a_library() {
    for (callers, certain) in [("main;add_rule(int)", false), ("main;re::Set::add()", true)] {
        let holder =
            first("", &peak_of(&[&format!("{callers};re::Prog::flatten() (prog.cc:9) 9")]));
        assert_eq!(
            (&holder["name"], &holder["certain"]),
            (&"re::Prog::flatten".into(), &certain.into())
        );
    }
}

#[test]
fn a_namespace_without_lines_in_a_program_with_them_seems_to_be_a_library() {
    let holder = first("", &peak_of(&["main;add_rule(int);re::Prog::flatten() (in /w/app) 9"]));
    assert_eq!([&holder["name"], &holder["guess"]["other"]], ["add_rule", "re::Prog::flatten"]);
}

#[test]
fn the_note_on_a_wrapper_that_stays_in_the_stacks_says_that_the_flag_worked() {
    let input = peak_of(&["main;load;keep;strdup 9"]);
    assert!(run("why --alloc-fn ^keep$", &input).err.contains("passes its memory to its caller"));
    assert_eq!(run("why --alloc-fn ^keep$ --not-alloc-fn ^keep$", &input).err, "");
}

#[test]
fn explain_gives_every_frames_verdicts_and_their_rules() {
    let input = vendored().replace("split_cells", "xmalloc");
    let text = run("why --explain", &input).ok();
    let stack = "   its heaviest stack, with 9 B, from the allocation outwards, and the rule behind each verdict:
     xmalloc (csv.c:3)  library (outside folder, a guess), wrapper (name)
   > load (load.c:2)    program (own path), no wrapper (no sign)
     main (main.c:1)    program (main), no wrapper (no sign)
";
    assert!(text.contains(stack), "{text}");
    assert!(
        run("why --explain -f markdown", &input).ok().contains("```text\n     xmalloc (csv.c:3)")
    );
    let stack = &first("--explain", &input)["stack"];
    assert_eq!(
        [&stack[0]["owner_rule"], &stack[0]["owner_certainty"]],
        ["outside folder", "guess"]
    );
    assert_eq!([&stack[0]["wrapper"], &stack[1]["holds"]], [true, true]);
    assert_eq!(first("", &input).get("stack"), None);
}

#[test]
fn explain_shows_a_recursion_once() {
    let text = run("why --explain", format!("main;{}leaf 9\n", "even;odd;".repeat(50))).ok();
    assert_eq!(text.matches("\n     odd ").count(), 1, "{text}");
    assert!(text.contains("(98 of the frames above, again)\n     main"), "{text}");
}

#[test]
fn one_flag_confirms_a_guess_that_spans_several_files() {
    let input = peak_of(&[
        "main (/w/a/main.c:1);load (/w/a/load.c:2);read (/w/a/ext/csv/csv.c:3);keep (/w/a/ext/mem/m.c:4) 9",
    ]);
    let pattern = first("", &input)["guess"]["pattern"].as_str().unwrap().to_owned();
    let confirmed = first(&format!("--library {pattern}"), &input);
    assert_eq!((&confirmed["name"], &confirmed["certain"]), (&"load".into(), &true.into()));
    assert_eq!(first(&format!("--own {pattern}"), &input)["name"], "keep");
}

#[test]
fn main_without_debug_information_may_stand_for_an_inlined_function() {
    for (main, certain) in [("main (in /w/app) 9", false), ("main (app.c:3) 9", true)] {
        assert_eq!(first("", &peak_of(&[main]))["certain"], certain, "{main}");
    }
}
