//! The default picture: its key, and the folds that keep it short.

use heapflame::{Picture, Profile, ReadOptions, Selection, Style, Transform};
use proptest::prelude::*;

use crate::{model, support::*};

fn height(svg: &str) -> f64 {
    roxmltree::Document::parse(svg)
        .unwrap()
        .root_element()
        .attribute("height")
        .unwrap()
        .parse()
        .unwrap()
}

fn labels(svg: &str) -> Vec<String> {
    boxes(svg).into_iter().map(|drawn| drawn.label).collect()
}

#[test]
fn the_key_names_the_holders_and_their_boxes_carry_its_numbers() {
    let svg = run(
        "",
        peak_of(&["main;a;f (x.c:7);xmalloc 400", "main;b;f (x.c:7);xmalloc 300", "main;g 300"]),
    )
    .ok();
    assert!(
        svg.contains(">f (x.c:7) holds 700 B, 70%<")
            && svg.contains(">g (app.c:1) holds 300 B, 30%<")
    );
    let drawn = boxes(&svg);
    let keyed: Vec<_> = drawn.iter().filter(|drawn| drawn.label.starts_with("1 f (")).collect();
    assert_eq!((keyed.len(), &keyed[0].fill), (2, &keyed[1].fill));
    let fills = ["main", "f (", "g (", "xmalloc"].map(|name| &box_of(&drawn, name).fill);
    assert_eq!(std::collections::HashSet::from(fills).len(), 4);
    assert_eq!(keyed[0].tooltip, "f (400 B, 40.00%) at x.c:7");
}

#[test]
fn a_library_box_is_not_keyed_for_bytes_that_the_program_holds() {
    let drawn = labels(
        &run("", peak_of(&["main;grow (in /lib/libz.so) 990", "*;grow (in /lib/libz.so) 10"])).ok(),
    );
    assert!(drawn.contains(&"grow (990 B)".to_owned()), "{drawn:?}");
}

#[test]
fn an_async_runtime_folds_into_one_box_that_lists_its_frames() {
    let text = fixture_text("holders/relay.massif");
    let (folded, whole) = (run("", &text).ok(), run("--all-frames", &text).ok());
    assert!(height(&folded) <= 800.0 && height(&whole) > 1200.0);
    assert!(!whole.contains(" frames ("));
    let drawn = boxes(&folded);
    let fold = box_of(&drawn, "tokio, ");
    assert!(
        fold.label.contains(" frames (") && fold.tooltip.contains("::Context::run_task at "),
        "{fold:?}"
    );
    assert!(box_of(&drawn, "ledger::Ledger::record").label.starts_with("1 "));
}

#[test]
fn the_library_frames_above_a_holder_stay_while_they_fit() {
    let frames = |name: &str, count, place: &str| {
        (0..count).map(|at| format!("{name}{at} ({place})")).collect::<Vec<_>>().join(";")
    };
    let stack = format!(
        "main;{};held;{} 9",
        frames("event", 60, "in /lib/libloop.so"),
        frames("pass", 20, "in /lib/libopt.so")
    );
    let drawn = labels(&run("", peak_of(&[&stack])).ok());
    assert_eq!(
        drawn[1..5],
        ["main (9 B)", "libloop, 60 frames (9 B)", "1 held (9 B)", "pass0 (9 B)"]
    );
    assert_eq!(drawn.len(), 24);
    let recursive =
        labels(&run("", peak_of(&[&format!("main;{}leaf 9", "walk;".repeat(99))])).ok());
    assert_eq!(recursive[1..], ["main (9 B)", "walk, 99 frames (9 B)", "1 leaf (9 B)"]);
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

fn deep_stacks() -> impl Strategy<Value = String> {
    let frames = |most| {
        prop::collection::vec(prop::sample::select(&NAMES[..]), 0..most)
            .prop_map(|names| names.join(";"))
    };
    let weight = prop_oneof![1..5u32, 100..2000u32];
    (frames(70), prop::collection::vec((frames(90), weight), 1..12)).prop_map(|(shared, stacks)| {
        let line = |(own, weight): &(String, u32)| {
            format!("main;{shared};{own};end {weight}\n").replace(";;", ";").replace(";;", ";")
        };
        stacks.iter().map(line).collect()
    })
}

proptest! {
    #![proptest_config(model::seeded(200))]

    #[test]
    fn folding_fits_the_height_and_changes_no_width(text in deep_stacks(), reverse: bool, icicle: bool, holds_early: bool) {
        let text = if holds_early { text.replace(";end", "") } else { text };
        let mut transform = Transform::default();
        transform.reverse = reverse;
        let mut profile = Profile::from_reader(text.as_bytes(), &ReadOptions::default()).unwrap();
        let stacks = transform.apply(&profile.tree(&Selection::peak()).unwrap()).unwrap();
        let mut style = Style::default();
        style.icicle = icicle;
        let folded = Picture::flame_graph(&stacks, &style).unwrap().svg();
        style.all_frames = true;
        let whole = boxes(&Picture::flame_graph(&stacks, &style).unwrap().svg());
        prop_assert!(height(&folded) <= 800.0);

        // Each box, or each fold's first, is a box of the whole picture with that name and width.
        let drawn = boxes(&folded);
        for shown in &drawn {
            let name = shown.tooltip.lines().nth(1).unwrap_or(shown.tooltip.split(" (").next().unwrap());
            prop_assert!(whole.iter().any(|other| other.width == shown.width && other.tooltip.starts_with(name)), "{:?}", shown);
        }
        let largest = &stacks.holders()[0].name;
        prop_assert!(drawn.iter().any(|shown| shown.tooltip.lines().next().unwrap().starts_with(largest.as_str())), "{}", largest);
    }
}
