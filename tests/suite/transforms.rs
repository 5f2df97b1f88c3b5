//! Filters, tidying and `top`.

use heapflame::{Granularity, Profile, ReadOptions, Selection, Transform};
use proptest::prelude::*;
use serde_json::json;

use crate::{model, support::*};

#[track_caller]
fn stacks(arguments: &str, input: &[&str]) -> String {
    run(&format!("-f folded {arguments}"), peak_of(input)).ok().trim_end().replace('\n', ", ")
}

#[test]
fn filters_mean_what_pprofs_do() {
    let input = ["A;B;C;B;D 1", "A;E (lib/e.c:1) 2"];
    for (arguments, expected) in [
        ("--focus C", "A;B;C;B;D 1"),
        ("--focus lib/", "A;E 2"),
        ("--focus C --focus E", "A;B;C;B;D 1, A;E 2"),
        ("--ignore C", "A;E 2"),
        ("--hide B", "A;C;D 1, A;E 2"),
        ("--hide ^[AE]", "B;C;B;D 1, [hidden] 2"),
        ("--focus C --hide C", "A;B;B;D 1"),
        ("--show-from B", "B;C;B;D 1"),
        ("--prune-from B", "A;B;C;B 1, A;E 2"),
        ("--alloc-fn ^[DB]$", "A;B;C 1, A;E 2"),
        ("--alloc-fn .", "A 3"),
        ("--reverse --prune-from C", "C;B;A 1, E;A 2"),
        ("--overhead", "A;B;C;B;D 1, A;E 2, [allocator overhead] 8"),
    ] {
        assert_eq!(stacks(arguments, &input), expected, "{arguments}");
    }
    let text = peak_of(&input);
    run("--ignore Z", &text).says("--ignore 'Z' matches nothing");
    run("--alloc-fn C", &text).says("add the wrappers that it calls");
    run("--focus Z", &text).fails(1, "--focus 'Z' matches nothing");
    run("--focus (", &text).fails(2, "not a regular expression");
    assert!(run("--focus C", &text).ok().contains("Filtered to 1 B, 33.33% of the whole"));
}

#[test]
fn threshold_nodes_and_unclaimed_bytes_get_frames() {
    let text = massif(&[(
        "peak",
        " n2: 10 0x1: site (a.c:1)\n  n0: 4 0x2: main (a.c:2)\n  n0: 1 in 1 place, below massif's threshold (01.00%)",
    )]);
    let text = text
        .replace("mem_heap_B=10", "mem_heap_B=12")
        .replace("n1: 10 (", "n1: 12 (")
        .replace("mem_stacks_B=0", "mem_stacks_B=7");
    assert_eq!(
        run("-f folded --strict --overhead", &text).ok(),
        "[allocator overhead] 8\n[below threshold];site 1\n[no stack] 2\n[stacks] 7\nmain;site 4\nsite 5\n"
    );
    assert!(run("-f folded --reverse", &text).ok().contains("site;[below threshold] 1\n"));
}

#[test]
fn names_and_recursion_can_be_merged() {
    assert_eq!(
        stacks("--short-names", &["main;void C<int>::f<1>(int) 1", "main;C<long>::f() const 2"]),
        "main;C::f 3"
    );
    assert_eq!(stacks("--collapse-recursion", &["main;f;f;f;g;f 1"]), "main;f;g;f 1");
}

#[test]
fn tidy_leaves_the_program_and_what_it_called() {
    let tidy = |name: &str| run("-f folded --tidy --short-names", fixture_text(name)).ok();
    let cpp = tidy("search-mangled.massif");
    assert!(
        cpp.contains("main;search::Index::build;search::Index::add_term;std::map::operator[] "),
        "{cpp}"
    );
    assert!(
        cpp.contains("\nmain::{lambda#1}::operator();search::Cache::warm_up;std::vector::resize "),
        "{cpp}"
    );
    for name in ["tiles-legacy.massif", "tiles-v0.massif"] {
        assert!(
            tidy(name).contains("tiles::main;tiles::größe;from_elem 90000\n"),
            "{}",
            tidy(name)
        );
    }
    assert_eq!(
        stacks(
            "--tidy",
            &["_dl_init (dl-init.c:1);??? (in /lib/libstdc++.so.6) 1", "clone (clone.S:1) 2"]
        ),
        "_dl_init 1, clone 2"
    );
    assert_eq!(
        stacks("--tidy --own std::b", &["main;std::a();std::b();std::c();std::d() 1"]),
        "main;std::a();std::b();std::c() 1"
    );
}

#[test]
fn names_cut_by_ms_print_are_judged_by_their_neighbours() {
    let text = massif(&[(
        "peak",
        " n1: 8 0x4002000: app::main (main.rs:3)\n  n1: 8 0x401D000: {closure\n   n1: 8 0x401D000: try<isize, std::rt::lang_start_internal::{closure_env\n    \
         n1: 8 0x401D000: std::rt::lang_start_internal (rt.rs:164)\n     n0: 8 0x4002600: main (in /opt/app)",
    )]);
    assert_eq!(run("-f folded --tidy", text).ok(), "app::main 8\n");
}

#[test]
fn top_counts_recursion_once_and_sorts_by_own() {
    let text = peak_of(&["main;f;f;g 5", "main;f;f 7", "main 1"]);
    let row = |name, own, total| json!({"name": name, "file": "app.c", "own": own, "total": total});
    for direction in ["", "--reverse"] {
        let top = run(&format!("top -f json {direction}"), &text).json();
        assert_eq!(
            top,
            json!({"total": 13, "unit": "bytes", "rows": [row("f", 7, 12), row("g", 5, 5), row("main", 1, 13)]})
        );
    }
    assert_eq!(run("top -n 1 -f json", &text).json()["rows"].as_array().unwrap().len(), 1);
    assert!(
        run("top -f markdown", peak_of(&["operator|(`a`<b>) 1"]))
            .ok()
            .contains("| `` operator\\|(`a`<b>) `` |")
    );
}

#[test]
fn top_names_the_holder_behind_a_wrapper() {
    let text =
        peak_of(&["a;g_malloc;raw_malloc 5", "b;g_malloc;raw_malloc 5", "*;raw_malloc 1", "c 3"]);
    run("top", &text).says("a (app.c:1) holds 5 B, 36%");
    let tree = Profile::from_reader(text.as_bytes(), &ReadOptions::default())
        .unwrap()
        .tree(&Selection::peak());
    let hint = Transform::default().apply(&tree.unwrap()).unwrap().wrapper_hint().unwrap();
    assert!(hint.to_string().contains("--alloc-fn '^(raw_malloc|g_malloc)$'"));
    assert_eq!(run("top --alloc-fn ^(raw_malloc|g_malloc)$", &text).err, "");
    assert_eq!(run("top", peak_of(&["main;site 9", "other 1"])).err, "");
}

proptest! {
    #![proptest_config(model::seeded(150))]

    #[test]
    fn only_filters_that_drop_stacks_change_the_total(
        trees in model::trees(true),
        switches: [bool; 5],
        granularity in prop::sample::select(&[Granularity::Function, Granularity::Line, Granularity::Address, Granularity::Module][..]),
        patterns in prop::array::uniform6(prop::sample::select(&["std", ".", "load|parse", "^app", "threshold", "nothing"][..])),
    ) {
        let mut transform = Transform::default();
        [transform.tidy, transform.short_names, transform.collapse_recursion, transform.reverse, transform.no_demangle] = switches;
        transform.granularity = granularity;
        let [hide, prune_from, alloc_fn, own, library, dropped] = patterns.map(|pattern| vec![pattern.parse().unwrap()]);
        (transform.hide, transform.prune_from, transform.alloc_fn, transform.own, transform.library) = (hide, prune_from, alloc_fn, own, library);
        let mut profile = Profile::from_reader(model::raw(&trees).as_bytes(), &ReadOptions::default()).unwrap();
        let tree = profile.tree(&Selection::first()).unwrap();
        let stacks = transform.apply(&tree).unwrap();
        prop_assert_eq!(total(&folded(&stacks)), trees[0].bytes());
        prop_assert_eq!(stacks.top().iter().map(|function| function.own).sum::<u64>(), trees[0].bytes());

        let (mut focused, mut ignoring) = (transform.clone(), transform);
        (focused.focus, ignoring.ignore) = (dropped.clone(), dropped);
        let kept = |transform: Transform| transform.apply(&tree).map_or(0, |stacks| stacks.total());
        prop_assert_eq!(kept(focused) + kept(ignoring), trees[0].bytes());
    }
}
