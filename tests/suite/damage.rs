//! Input that has lost something gives what there is, and says what there is not.

use crate::support::*;

const REPORT_TREE: &str = "\
99.00% (1,000B) (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
->60.00% (600B) 0x1: site (a.c:1)
| ->60.00% (600B) 0x2: middle (a.c:2)
|   ->60.00% (600B) 0x3: main (a.c:3)
|     
->40.00% (400B) 0x4: other (a.c:4)
  ->40.00% (400B) 0x5: main (a.c:5)
    
";

fn two_trees() -> String {
    massif(&[
        ("detailed", &tree(&["main;small 100"])),
        ("peak", &tree(&["main;middle;site 600", "main;other 400"])),
    ])
}

#[track_caller]
fn warns(arguments: &str, input: &str, words: &str) -> String {
    run(&format!("{arguments} --strict -f folded"), input).fails(1, "--strict");
    run(&format!("{arguments} -f folded"), input).says(words).ok()
}

#[test]
fn a_cut_at_any_byte_is_reported_unless_it_falls_between_snapshots() {
    for (name, start) in [("leak.massif", "snapshot=34"), ("leak.ms_print.txt", " 34 ")] {
        let whole = fixture_text(name);
        // The snapshots before these only repeat the same cases.
        let last_kept =
            whole.find(if name == "leak.massif" { "snapshot=8" } else { "  8 " }).unwrap();
        let clean = read_all(whole.as_bytes()).unwrap().0;
        for cut in (0..last_kept).chain(whole.rfind(start).unwrap()..whole.len()) {
            let Ok((stacks, warnings)) = read_all(&whole.as_bytes()[..cut]) else { continue };
            let rest = whole[cut..].trim_start_matches([' ', '\n']);
            let is_between = rest.is_empty()
                || (name == "leak.massif" && rest.starts_with("#-----------\nsnapshot="));
            assert!(
                is_between || !warnings.is_empty(),
                "{name} cut before {:?}",
                &whole[cut..(cut + 60).min(whole.len())]
            );
            assert!(
                clean.starts_with(&stacks)
                    || (stacks.len() == 1 && total(&stacks[0]) == total(&clean[0])),
                "{name} cut at {cut}"
            );
        }
    }
}

#[test]
fn no_cut_of_another_format_panics_or_adds_weight() {
    for name in [
        "leak.xtree.ms",
        "leak.dhat.json",
        "waits.perf-trace.txt",
        "sizes.argdist.txt",
        "mixed.folded",
    ] {
        let whole = fixture_text(name);
        let weight = |stacks: Vec<String>| stacks.iter().map(|stacks| total(stacks)).sum::<u64>();
        let most = weight(read_all(whole.as_bytes()).unwrap().0);
        for cut in 0..whole.len() {
            assert!(
                read_all(&whole.as_bytes()[..cut]).map_or(0, |(stacks, _)| weight(stacks)) <= most,
                "{name} cut at {cut}"
            );
        }
    }
}

#[test]
fn a_cut_tree_is_used_only_when_asked_for_or_alone() {
    let text = two_trees();
    let cut = &text[..text.find("   n0: 600").unwrap() + 20];
    assert_eq!(warns("", cut, "cut short inside the tree of snapshot 1"), "main;small 100\n");
    assert_eq!(warns("-s 1", cut, "deepest frame known"), "[no stack] 400\nmiddle;site 600\n");
    let alone = peak_of(&["main;middle;site 600"]);
    assert_eq!(warns("", &alone[..alone.find("   n0").unwrap()], "cut short"), "middle;site 600\n");
    assert!(run("-s 1", cut).ok().contains("The input is incomplete"));
}

#[test]
fn a_tree_alone_is_read() {
    let expected = "main;middle;site 600\nmain;other 400\n";
    assert_eq!(warns("", REPORT_TREE, "a tree alone"), expected);
    let raw = two_trees();
    assert_eq!(warns("", &raw[raw.rfind("n2: 1000").unwrap()..], "a tree alone"), expected);
    assert_eq!(
        warns("", REPORT_TREE.split_once('\n').unwrap().1, "starts in the middle"),
        expected
    );
}

#[test]
fn a_report_without_its_list_has_no_marked_peak() {
    let text = fixture_text("leak.ms_print.txt");
    let without: String = text
        .lines()
        .filter(|line| !line.contains("Detailed snapshots"))
        .map(|line| format!("{line}\n"))
        .collect();
    assert_eq!(warns("", &without, "Detailed snapshots"), run("-f folded", text).ok());
}

#[test]
fn elided_frames_leave_a_mark() {
    let expected = "main;[missing frames];site 600\nmain;other 400\n";
    let raw = two_trees().replace("  n1: 600 0x109001: middle (app.c:1)", "...");
    assert_eq!(warns("", &raw, "line 26: lines of the tree are left out"), expected);
    assert_eq!(
        warns("", &REPORT_TREE.replace("->60.00% (600B) 0x2: middle (a.c:2)", "[...]"), "left out"),
        expected
    );
}

#[test]
fn a_lost_line_is_noticed_although_the_counts_still_add_up() {
    let middle = "  n1: 600 0x109001: middle (app.c:1)\n";
    assert!(warns("", &two_trees().replace(middle, ""), "left out").contains("[missing frames]"));
    let flat = two_trees()
        .replace(middle, "some frames omitted\n")
        .replace("\n   n", "\n n")
        .replace("\n  n", "\n n");
    warns("", &flat, "left out");
}

#[test]
fn a_wrapped_name_is_reported() {
    warns("", &two_trees().replace("middle (app.c:1)", "middle\n(app.c:1)"), "wrapped");
}

#[test]
fn several_profiles_are_counted_and_can_be_chosen() {
    let text =
        format!("{}\nafter the fix:\n{}\n{REPORT_TREE}", two_trees(), peak_of(&["main;fixed 7"]));
    assert_eq!(total(&warns("", &text, "has 3 Massif profiles")), 1000);
    assert_eq!(run("--profile 2 --strict -f folded", &text).ok(), "main;fixed 7\n");
    run("--profile 4", &text).fails(1, "has 3");
}

#[test]
fn warnings_are_counted_not_listed() {
    let text = massif(&vec![("detailed", " n0: 5 0x1: main (a.c:1)"); 3000]);
    let stripped = text.replacen(&format!("n1: 5 {ROOT}\n n0: 5 0x1: main (a.c:1)\n"), "", 2999);
    assert!(run("-f folded", stripped).says("and 2998 more like this").err.lines().count() < 4);
}

#[test]
fn a_command_may_span_lines() {
    let text = two_trees().replace("--fast", "-c 'one\n#two\nsnapshot of three'");
    assert_eq!(
        run("list --strict -f json", text).json()["command"],
        r"./app -c 'one\n#two\nsnapshot of three'"
    );
}

#[test]
fn heaptracks_dialect_is_no_damage() {
    let text = format!(
        "#-----------\nsnapshot=0\n#-----------\ntime=1.5e-02\nmem_heap_B=30\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=detailed\n\
         n5: 30 {ROOT}\n n3: 20 0xab: site (/opt/app)\n  n0: 20 0xcd: main (app.c:1)\n n0: 10 in 3 places, all below massif's threshold (1)\n\
         desc: heaptrack\ncmd: ./app\ntime_unit: s\n"
    );
    for text in [text.clone(), text.replace("\n  n", "\nn").replace("\n n", "\nn")] {
        assert_eq!(run("--strict -f folded", &text).ok(), "[below threshold] 10\nmain;site 20\n");
        let list = run("list -f json", &text).json();
        assert_eq!(
            (&list["command"], &list["snapshots"][0]["time"]),
            (&"./app".into(), &0.015.into())
        );
    }
}

#[test]
fn wrong_counts_yield_to_the_indentation() {
    let text =
        massif(&[("peak", &tree(&["main;middle;site 600", "main;other 400"])), ("empty", "0")]);
    for wrong in [
        text.replace(" n1: 600 0x109000", " n2: 600 0x109000"),
        text.replace(" n1: 600 0x109001", " n0: 600 0x109001"),
    ] {
        assert_eq!(
            warns("", &wrong, "child counts are wrong"),
            "main;middle;site 600\nmain;other 400\n"
        );
    }
}

#[test]
fn a_root_smaller_than_the_heap_leaves_the_rest_without_a_stack() {
    let text = peak_of(&["main 10"]).replace("mem_heap_B=10", "mem_heap_B=15");
    assert_eq!(warns("", &text, "10 of its snapshot's 15"), "[no stack] 5\nmain 10\n");
}

#[test]
fn lines_clipped_at_the_right_margin_are_reported() {
    for name in ["leak.massif", "leak.ms_print.txt"] {
        warns(
            "",
            &fixture_text(name).replace("load_config (leak.c:12)", "load_config (lea"),
            "name is cut short",
        );
    }
}

#[test]
fn losses_in_the_other_formats_are_reported() {
    let (perf, argdist) = (fixture_text("waits.perf-trace.txt"), fixture_text("sizes.argdist.txt"));
    let before = |text: &str, words: &str| text[..text.rfind(words).unwrap()].to_owned();
    warns("", &before(&perf, "clone3"), "may lack its outer frames");
    warns("", &before(&perf, "avg  "), "cut short");
    warns(
        "",
        &perf[perf.find(" Summary").unwrap()..].replacen("   poll ", "[...]\n   poll ", 1),
        "left out",
    );
    warns("", &before(&argdist, "'search'"), "cut short");
    warns("", &before(&argdist, "ENT\n"), "cut short");
    assert_eq!(
        total(&warns("", &argdist.replacen("allocations\n", "allocations\n...\n", 1), "left out")),
        60
    );
    warns("", &fixture_text("leak.dhat.json").repeat(2), "2 DHAT profiles");
}

#[test]
fn a_profile_of_another_kind_in_the_same_text_is_pointed_out() {
    let (perf, massif) = (fixture_text("waits.perf-trace.txt"), two_trees());
    run("--strict", format!("{massif}{perf}")).says("--input-format perf-trace").ok();
    for first in [perf, fixture_text("sizes.argdist.txt"), fixture_text("leak.dhat.json")] {
        let both = format!("{first}{massif}");
        run("", &both).says("--input-format massif").ok();
        assert_eq!(total(&run("--input-format massif -f folded", &both).ok()), 1000);
    }
}
