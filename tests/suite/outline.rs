//! The default picture: its key, and the outline that it draws.

use std::collections::BTreeMap;

use heapflame::{Picture, Profile, ReadOptions, Selection, Stacks, Style, Transform};
use proptest::prelude::*;

use crate::{model, support::*};

fn outline(stacks: &[&str]) -> String {
    run("-f folded --outline", peak_of(stacks)).ok()
}

fn labels(svg: &str) -> Vec<String> {
    boxes(svg).into_iter().map(|drawn| drawn.label).collect()
}

fn rows(drawn: &[DrawnBox]) -> usize {
    drawn.iter().map(|drawn| drawn.y as u32).collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn it_has_the_programs_functions_a_box_for_each_library_and_the_holders_lines() {
    let library =
        "run (in /lib/libloop.so.1);poll (in /lib/libloop.so.1);notify (in /lib/libsignal.so.1)";
    for (stack, expected) in [
        ("(below main) (libc-start.c:3);main;load (x.c:7);xmalloc", "main;load;x.c:7 xmalloc"),
        (&format!("main;{library};serve"), "main;libloop;serve;app.c:1"),
        ("main;walk;walk;visit;walk;visit;leaf", "main;walk;visit;leaf;app.c:1"),
        ("main;eval;import;eval;leaf", "main;eval;import;leaf;app.c:1"),
        ("main;walk;visit;walk (app.c:9)", "main;walk;app.c:9"),
        (
            "main;app::run() (a.cc:3);std::invoke();app::run()::{lambda()#1}::operator()() const (a.cc:5)",
            "main;app::run;a.cc:5",
        ),
        ("*;load (in /opt/app)", "[below threshold];load;[line unknown]"),
        ("main;??? (in /opt/app);??? (in /opt/app);a;b;c", "main;[app];a;b;c;app.c:1"),
    ] {
        assert_eq!(outline(&[&format!("{stack} 9")]), format!("{expected} 9\n"));
    }
}

#[test]
fn it_shows_where_in_a_library_the_bytes_come_from() {
    let passes: Vec<String> = (0..9).map(|at| format!("pass{at} (in /lib/libopt.so.1)")).collect();
    let deep = format!("main;compile;{} 90", passes.join(";"));
    assert_eq!(
        outline(&[&deep, "main;compile;pass0 (in /lib/libopt.so.1) 10"]),
        "main;compile;app.c:1 pass0 10\nmain;compile;app.c:1 pass0;pass6;pass7;pass8 90\n"
    );
    let alone = outline(&[&format!("{} 9", passes.join(";"))]);
    assert_eq!(alone, "pass0;pass1;pass2;pass3;pass4;pass5;pass6;pass7;pass8;[line unknown] 9\n");
}

#[test]
fn only_the_lines_carry_the_keys_numbers_and_colours() {
    let stacks =
        ["main;a;f (x.c:7);xmalloc 400", "main;b;f (x.c:7);xmalloc 300", "main;a;f (x.c:8);g 300"];
    let svg = run("--not-alloc-fn ^f$", peak_of(&stacks)).ok();
    for words in
        [">f holds 700 B, 70%, at x.c:7<", ">g holds 300 B, 30%, at app.c:1<", "--all-frames"]
    {
        assert!(svg.contains(words), "{words}");
    }
    let drawn = boxes(&svg);
    let fill = &box_of(&drawn, "x.c:7").fill;
    let keyed: Vec<&str> =
        drawn.iter().filter(|drawn| drawn.fill == *fill).map(|drawn| &*drawn.label).collect();
    assert_eq!(keyed, ["1 x.c:7 xmalloc  400 B", "1 x.c:7 xmalloc  300 B"]);
    assert_eq!(box_of(&drawn, "f (700 B").label, "f  700 B");
}

#[test]
fn a_guess_looks_like_one() {
    let svg = run("", fixture_text("holders/pools.massif")).ok();
    assert!(labels(&svg).iter().any(|label| label.starts_with("1? pools.c:26")));
    assert!(
        svg.contains("stroke-dasharray")
            && !run("", peak_of(&["main 1"])).ok().contains("stroke-dasharray")
    );
}

#[test]
fn a_tooltip_lists_the_frames_that_its_box_stands_for() {
    let text = fixture_text("holders/relay.massif");
    let (drawn, whole) = (boxes(&run("", &text).ok()), boxes(&run("--all-frames", &text).ok()));
    assert!(rows(&drawn) <= 8 && rows(&whole) > 50);
    let library = box_of(&drawn, "tokio (");
    assert!(library.tooltip.contains("::Context::run_task at "), "{library:?}");
    assert!(drawn[0].tooltip.contains("start_thread"), "{:?}", drawn[0]);
    assert!(whole.iter().any(|drawn| drawn.label.starts_with("1? ledger::Ledger::record")));
}

#[test]
fn reversed_it_starts_from_the_lines() {
    let svg = run(
        "--reverse",
        peak_of(&["main;a;f (x.c:7) 400", "main;b;f (x.c:7) 300"]).replace("x.c", "app.c"),
    )
    .ok();
    assert_eq!(labels(&svg)[1..4], ["1 app.c:7  700 B", "f  700 B", "a  400 B"]);
}

#[test]
fn speedscope_and_pprof_get_the_same_short_stacks() {
    let folder = Folder::with(&[("p", &fixture_text("holders/shop.massif"))]);
    folder.run("p --outline -o o.folded -o o.pprof -o o.speedscope.json").ok();
    let expected = folder.read("o.folded");
    assert!(expected.contains("shop::main;shop::serve;tokio;shop::handle_request;"), "{expected}");
    assert_eq!(folder.run("o.pprof -f folded --no-symbolize").ok(), expected);
    assert!(folder.read("o.speedscope.json").contains("\"sessions.rs:11 to_owned\""));
    assert!(folder.run("p -f folded").ok().len() > 20 * expected.len());
}

#[test]
fn a_diff_leads_with_what_changed_most_either_way_and_follows_renamed_callers() {
    let old = peak_of(&[
        "main;setup;read (a.c:5) 4000",
        "main;load (a.c:9) 5000",
        "main;log (a.c:2) 100",
    ]);
    let new = peak_of(&["main;prepare;read (a.c:7) 4000", "main;log (a.c:2) 900"]);
    let folder = Folder::with(&[("old", &old), ("new", &new)]);
    let svg = folder.run("diff old new -f svg").ok();
    let [gone, grown] =
        [">load is gone, and had 4.9 KiB, at a.c:9<", ">log grew by 800 B, to 900 B, at a.c:2<"]
            .map(|words| svg.find(words));
    assert!(gone.unwrap() < grown.unwrap() && svg.contains("renamed or inlined"));
    let drawn = labels(&svg);
    assert_eq!(
        drawn[2..7],
        [
            "load  -4.9 KiB",
            "1 a.c:9  -4.9 KiB",
            "prepare  3.9 KiB",
            "read  3.9 KiB",
            "a.c:7  3.9 KiB"
        ]
    );
    assert!(
        folder
            .run("diff old new -f folded --outline")
            .ok()
            .contains("main;prepare;read;a.c:7 4000 4000\n")
    );
}

#[test]
fn a_holder_that_moves_between_two_callers_that_both_remain_is_not_matched() {
    let side = |caller| peak_of(&[&format!("main;{caller};read 4000"), "main;a 10", "main;b 10"]);
    let folder = Folder::with(&[("old", &side("a")), ("new", &side("b"))]);
    let folded = folder.run("diff old new -f folded --outline").ok();
    assert!(folded.contains("main;a;read;app.c:1 4000 0\n"), "{folded}");
}

const NAMES: [&str; 9] = [
    "load",
    "parse",
    "a",
    "b",
    "std::vector::grow()",
    "std::allocate()",
    "boost::run()",
    "boost::poll()",
    "xmalloc",
];

/// Stacks with recursion and libraries, and some with a long way of functions that are all different.
fn deep_stacks() -> impl Strategy<Value = String> {
    let frames = |most| {
        prop::collection::vec(prop::sample::select(&NAMES[..]), 0..most)
            .prop_map(|names| names.join(";"))
    };
    let weight = prop_oneof![1..5u32, 100..2000u32];
    let stack = (frames(20), prop_oneof![Just(0), 0..60usize], frames(20), weight);
    prop::collection::vec(stack, 1..12).prop_map(|stacks| {
        let line = |(outer, steps, inner, weight): &(String, usize, String, u32)| {
            let way: String = (0..*steps).map(|step| format!("step{step};")).collect();
            format!("main;{outer};{way}{inner};end{weight} {weight}\n")
                .replace(";;", ";")
                .replace(";;", ";")
        };
        stacks.iter().map(line).collect()
    })
}

fn stacks_of(text: &str, reverse: bool) -> Stacks {
    let mut transform = Transform::default();
    transform.reverse = reverse;
    let mut profile = Profile::from_reader(text.as_bytes(), &ReadOptions::default()).unwrap();
    transform.apply(&profile.tree(&Selection::peak()).unwrap()).unwrap()
}

/// The weight of the stacks through each name.
fn totals(stacks: &Stacks) -> BTreeMap<String, u64> {
    let mut totals = BTreeMap::new();
    for (mut names, weight) in stacks.iter() {
        names.sort_unstable();
        names.dedup();
        names.into_iter().for_each(|name| *totals.entry(name.to_owned()).or_default() += weight);
    }
    totals
}

/// The count in a tooltip, as in `load (1,200, 50.00%)`.
fn weight(drawn: &DrawnBox) -> u64 {
    drawn
        .tooltip
        .split_once(" (")
        .unwrap()
        .1
        .split_once(", ")
        .unwrap()
        .0
        .replace(',', "")
        .parse()
        .unwrap()
}

proptest! {
    #![proptest_config(model::seeded(200))]

    #[test]
    fn without_recursion_every_function_is_as_wide_as_in_the_full_tree(
        stacks in prop::collection::vec((prop::sample::subsequence(&NAMES[..], 0..9).prop_shuffle(), 1..999u32), 1..12),
    ) {
        let line = |(names, weight): &(Vec<&str>, u32)| format!("{} {weight}\n", [&["main"], &names[..]].concat().join(";"));
        let whole = stacks_of(&stacks.iter().map(line).collect::<String>(), false);
        let (expected, found) = (totals(&whole), totals(&whole.outline()));
        for name in ["main", "load", "parse", "a", "b"] {
            prop_assert_eq!(found.get(name), expected.get(name), "{}", name);
        }
    }

    #[test]
    fn every_holder_is_drawn_whole_in_a_short_picture(text in deep_stacks(), reverse: bool, holds_early: bool) {
        let text = if holds_early { regex::Regex::new(r";end\d+").unwrap().replace_all(&text, "").into() } else { text };
        let stacks = stacks_of(&text, reverse);
        let drawn = boxes(&Picture::flame_graph(&stacks, &Style::default()).unwrap().svg());
        prop_assert!(rows(&drawn) <= 28, "{}", rows(&drawn));
        if !holds_early {
            let (expected, found) = (totals(&stacks), totals(&stacks.outline()));
            prop_assert!(["main", "load", "parse", "a", "b"].iter().all(|name| found.get(*name) == expected.get(*name)), "{:?}", found);
        }
        prop_assert_eq!((weight(&drawn[0]), stacks.outline().total()), (stacks.total(), stacks.total()));

        let heading = |drawn: &DrawnBox| drawn.tooltip.lines().next().unwrap().trim_end_matches(':').replace(", as a guess", "");
        for (rank, holder) in stacks.holders().iter().enumerate() {
            let lines = || drawn.iter().filter(|drawn| heading(drawn).ends_with(&format!("%) in {}", holder.name)));
            prop_assert_eq!(lines().map(weight).sum::<u64>(), holder.size, "{}", holder.name);
            if rank < 3 && holder.size * 100 >= stacks.total() {
                let fill = &lines().next().unwrap().fill;
                prop_assert_eq!(drawn.iter().filter(|drawn| drawn.fill == *fill).map(weight).sum::<u64>(), holder.size);
            }
        }
    }
}

#[test]
fn a_holder_without_a_wide_box_gets_a_note() {
    let stacks: String =
        (0..9).map(|caller| format!("main;caller{caller};xstep;leaf 9\n")).collect();
    assert!(run("", &stacks).ok().contains("leaf is spread over 9 small boxes; --reverse"));
    assert!(!run("--reverse", &stacks).ok().contains("spread over"));
}
