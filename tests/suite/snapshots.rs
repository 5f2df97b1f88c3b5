//! Choosing and listing snapshots.

use serde_json::json;

use crate::support::*;

/// Each tree has one frame, named after its snapshot.
fn profile(snapshots: &[(&str, u64)]) -> String {
    let body = |(number, &(kind, heap)): (usize, &(&str, u64))| match (kind, heap) {
        ("empty", _) | (_, 0) => heap.to_string(),
        _ => tree(&[&format!("s{number} {heap}")]),
    };
    let bodies: Vec<String> = snapshots.iter().enumerate().map(body).collect();
    massif(
        &snapshots
            .iter()
            .zip(&bodies)
            .map(|((kind, _), body)| (*kind, body.as_str()))
            .collect::<Vec<_>>(),
    )
}

/// From a file, which is read again, and from a pipe, which keeps only some trees.
fn chosen(arguments: &str, text: &str) -> Run {
    let piped = run(&format!("-f folded {arguments}"), text);
    assert_eq!(
        Folder::with(&[("p", text)]).run(&format!("p -f folded {arguments}")).out,
        piped.out
    );
    piped
}

#[test]
fn the_marked_peak_stands_until_a_tree_is_over_a_percent_larger() {
    let within = chosen("", &profile(&[("peak", 1000), ("detailed", 1010), ("empty", 1010)]));
    assert_eq!((within.out.as_str(), within.err.as_str()), ("s0 1000\n", ""));
    let beyond = profile(&[("peak", 1000), ("detailed", 1011), ("detailed", 1011)]);
    assert_eq!(chosen("", &beyond).says("marked peak, snapshot 0").ok(), "s1 1011\n");
    assert_eq!(
        chosen("", &profile(&[("detailed", 1005), ("peak", 1000), ("detailed", 1011)])).ok(),
        "s2 1011\n"
    );
    assert_eq!(
        chosen("", &profile(&[("detailed", 5), ("detailed", 9), ("detailed", 9)]))
            .says("no peak is marked")
            .ok(),
        "s1 9\n"
    );
    chosen("", &profile(&[("peak", 1000), ("empty", 1011)]))
        .says("snapshot 1 is larger")
        .says("--detailed-freq=1");
    assert_eq!(chosen("-q", &beyond).err, "");
}

#[test]
fn every_way_of_naming_a_snapshot() {
    let text = profile(&[
        ("detailed", 0),
        ("detailed", 10),
        ("empty", 20),
        ("empty", 25),
        ("peak", 30),
        ("detailed", 5),
        ("detailed", 0),
    ]);
    for (selection, expected) in [
        ("first", "s1 10"),
        ("last", "s5 5"),
        ("5", "s5 5"),
        ("@240", "s1 10"),
        ("@2.6e2", "s4 30"),
        ("@9999", "s5 5"),
        ("4,peak", "s4 30"),
    ] {
        assert_eq!(
            chosen(&format!("-s {selection}"), &text).ok().trim_end(),
            expected,
            "{selection}"
        );
    }
    let totals = |selection: &str| {
        let file = run(&format!("-f speedscope -s {selection}"), &text).json();
        (
            file["profiles"]
                .as_array()
                .unwrap()
                .iter()
                .map(|profile| profile["endValue"].as_u64().unwrap())
                .collect::<Vec<_>>(),
            file["activeProfileIndex"].clone(),
        )
    };
    assert_eq!(totals("all"), (vec![10, 30, 5], json!(1)));
    assert_eq!(totals("last,first"), (vec![5, 10], json!(1)));
    chosen("-s 2", &text).fails(1, "snapshot 2 has no tree; the nearest with a tree are 1 and 4");
    chosen("-s 99", &text).fails(1, "no snapshot 99; the nearest with a tree is 5");
    chosen("-s 0", &text).fails(1, "snapshot 0 is empty");
    chosen("-s sum", &text).fails(1, "moments");
    chosen("-s all", &text).fails(2, "{n}");
    chosen("-s biggest", &text).fails(2, "expected peak");
    chosen("-s @1,234", &text).fails(2, "without commas");
}

#[test]
fn a_file_without_stacks_names_the_option_that_helps() {
    chosen("", &profile(&[("empty", 10)])).fails(1, "--detailed-freq=1");
    chosen("", &profile(&[("detailed", 0)]))
        .fails(1, "--soname-synonyms=somalloc=NONE")
        .says("--pages-as-heap=yes");
}

#[test]
fn list_gives_every_snapshot() {
    let text = profile(&[("empty", 1024), ("peak", 2048), ("detailed", 4096)]);
    let list = run("list -f json", &text).json();
    assert_eq!(
        list["snapshots"][0],
        json!({"number": 0, "time": 0, "heap": 1024, "overhead": 8, "stacks": 0, "has_tree": false})
    );
    assert_eq!(
        (&list["peak"], &list["marked_peak"], &list["snapshots"][2]["has_tree"]),
        (&json!(2), &json!(1), &json!(true))
    );
    assert_eq!(
        run("list", &text).ok(),
        "./app --fast (massif)\n\n\
         n  time (i)     heap  overhead  stacks\n\
         0         0  1.0 KiB       8 B     0 B  #####\n\
         1       100  2.0 KiB       8 B     0 B  ##########            tree, marked by Massif\n\
         2       200  4.0 KiB       8 B     0 B  ####################  tree, peak\n"
    );
}

#[test]
fn missing_callers_are_noted_past_a_tenth() {
    for (stack, words) in
        [("*;site", "below the threshold"), ("c;b;a", "depth 3: rerun Valgrind with --depth=200")]
    {
        let text = |bytes: u64| {
            peak_of(&[&format!("main;b;a {}", 100 - bytes), &format!("{stack} {bytes}")])
                .replace("(none)", "--depth=3")
        };
        assert_eq!(run("", text(10)).err, "");
        assert!(
            run("--subtitle mine", text(11))
                .says("11% of snapshot 0")
                .says(words)
                .ok()
                .contains(words)
        );
    }
    // Inlined frames share an address, and do not count towards the depth.
    let inlined = massif(&[(
        "peak",
        " n1: 5 0x1: a (a.h:1)\n  n1: 5 0x1: b (a.c:1)\n   n0: 5 0x2: c (a.c:2)",
    )]);
    assert_eq!(run("", inlined.replace("(none)", "--depth=3")).err, "");
    run("", massif(&[("peak", "40")])).says("100% of snapshot 0 has no stack");
}
