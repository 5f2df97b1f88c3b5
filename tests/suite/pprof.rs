//! pprof files, read and written.

use crate::support::*;

fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = vec![];
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    [bytes, vec![value as u8]].concat()
}

/// Unpacked, which is the rarer form.
fn numbers(fields: &[(u64, i64)]) -> Vec<u8> {
    fields
        .iter()
        .flat_map(|&(tag, value)| [varint(tag << 3), varint(value as u64)].concat())
        .collect()
}

fn message(tag: u64, content: &[u8]) -> Vec<u8> {
    [&varint(tag << 3 | 2), &varint(content.len() as u64), content].concat()
}

/// One stack of `(function, file)`, innermost first, with a value for each of three types.
fn pprof(frames: &[(&str, &str)], values: [i64; 3], time: i64) -> Vec<u8> {
    let mut strings =
        vec!["", "objects", "count", "space", "bytes", "wait", "nanoseconds", "/opt/app"];
    let mut data: Vec<u8> = [1, 3, 5]
        .iter()
        .flat_map(|&name| message(1, &numbers(&[(1, name), (2, name + 1)])))
        .collect();
    let ids = (1..=frames.len() as i64).map(|index| index * 1000);
    data.extend(message(
        2,
        &numbers(
            &ids.clone()
                .map(|id| (1, id))
                .chain(values.map(|value| (2, value)))
                .collect::<Vec<_>>(),
        ),
    ));
    data.extend([message(3, &numbers(&[(1, 1), (5, 7)])), numbers(&[(9, time)])].concat());
    for (id, (name, file)) in ids.zip(frames) {
        data.extend(message(
            4,
            &[numbers(&[(1, id)]), message(4, &numbers(&[(1, id), (2, 7)]))].concat(),
        ));
        data.extend(message(
            5,
            &numbers(&[(1, id), (2, strings.len() as i64), (4, strings.len() as i64 + 1)]),
        ));
        strings.extend([name, file]);
    }
    data.extend(strings.iter().flat_map(|text| message(6, text.as_bytes())));
    data
}

#[test]
fn the_default_metric_is_in_bytes_and_a_difference_is_refused() {
    let file = pprof(&[("f", "a.c"), ("main", "a.c")], [-2, 64, 5], 0);
    assert_eq!(run("-f folded", &file).ok(), "main;f 64\n");
    assert_eq!(run("-f folded --metric wait", &file).ok(), "main;f 5\n");
    run("-f folded --metric objects", &file).fails(1, "negative values").says("heapflame diff");
    assert!(run("list", &file).ok().contains("it has negative values"));
    run("top", &file[..file.len() - 2]).fails(1, "cut short");
}

#[test]
fn gos_packages_tell_whose_code_a_frame_is() {
    let stack = [
        ("bytes.growSlice", "/usr/local/go/src/bytes/buffer.go"),
        ("github.com/z/json/v2.(*Decoder).Read", "/go/pkg/mod/github.com/z/json/v2@v2.1.0/read.go"),
        (
            "example.com/shop/cart.(*Cart[go.shape.struct { A int; B string }]).Buy.func1",
            "/src/shop/cart/cart.go",
        ),
        ("main.main", "/src/shop/main.go"),
        ("runtime.main", "/usr/local/go/src/runtime/proc.go"),
    ];
    let file = pprof(&stack, [1, 64, 1], 0);
    assert!(run("why", &file).ok().contains("1. cart.(*Cart).Buy (/src/shop/cart/cart.go:7) holds 64 B, 100%\n   inside json.(*Decoder).Read\n   called by main.main"));
    assert_eq!(
        run("-f folded --tidy --short-names", &file).ok(),
        "main.main;cart.(*Cart).Buy.func1;json.(*Decoder).Read;bytes.growSlice 64\n"
    );
    assert_eq!(
        run("-f folded --granularity module", &file).ok(),
        "runtime;main;example.com/shop/cart;github.com/z/json/v2;bytes 64\n"
    );
}

#[test]
fn the_files_of_one_program_are_ordered_by_their_time() {
    let folder = Folder::with(&[]);
    for (name, bytes, seconds) in [("a1", 30, 9), ("b2", 10, 5), ("c3", 20, 7)] {
        std::fs::write(
            folder.path(name),
            pprof(&[("main", "a.c")], [1, bytes, 1], seconds * 1_000_000_000),
        )
        .unwrap();
    }
    let list = folder.run("list -f json a1 b2 c3").json();
    let rows: Vec<String> = list["snapshots"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| format!("{} {}", row["time"], row["heap"]))
        .collect();
    assert_eq!(rows, ["0 10", "2000 20", "4000 30"]);
}

#[test]
fn every_fixture_comes_back_from_pprof_with_its_stacks_and_lines() {
    let folder = Folder::with(&[]);
    for name in [
        "search-mangled.massif",
        "holders/relay.massif",
        "tiles.dhat.json",
        "cache.heaptrack.txt",
        "cache.jemalloc.heap",
        "carts.pprof",
        "waits.perf-trace.txt",
    ] {
        std::fs::copy(fixture(name), folder.path("p")).unwrap();
        folder.run("p -o out.pb.gz").ok();
        let lines = |file: &str| folder.run(&format!("{file} -f folded --granularity line")).ok();
        assert_eq!(lines("out.pb.gz"), lines("p"), "{name}");
        let turned = folder.run("p --reverse -o turned.pb.gz");
        assert_eq!((turned.status, lines("turned.pb.gz")), (0, lines("p")), "{name}");
        let unit = |file: &str| folder.run(&format!("top {file} -f json")).json()["unit"].clone();
        assert_eq!(unit("out.pb.gz"), unit("p"), "{name}");
    }
}

#[test]
fn files_with_different_default_metrics_are_not_compared() {
    let folder = Folder::with(&[]);
    let heap = std::fs::read(fixture("carts.pprof")).unwrap();
    std::fs::write(folder.path("heap"), heap).unwrap();
    folder.run("heap --metric alloc_space -o allocs.pb.gz").ok();
    for command in ["diff", "why", "timeline"] {
        folder
            .run(&format!("{command} heap allocs.pb.gz"))
            .fails(1, "cannot be compared; choose with --metric");
    }
    assert_eq!(
        folder.run("diff heap allocs.pb.gz --metric alloc_space -f json").json()["change"],
        0
    );
}

#[test]
fn a_stack_at_gos_limit_is_said_to_be_cut() {
    let notes = |depth: usize, root| {
        let mut stack = vec![("main.walk", "/src/a.go"); depth - 1];
        stack.push((root, "/src/a.go"));
        run("top", pprof(&stack, [1, 64, 1], 0)).err
    };
    assert!(notes(31, "main.walk").contains("depth 32: build with Go 1.23"));
    assert!(notes(128, "main.walk").contains("depth 128: run again with GODEBUG"));
    assert_eq!(notes(32, "runtime.main") + &notes(60, "main.serve") + &notes(300, "main.walk"), "");
}

#[test]
fn the_frames_that_a_file_names_are_dropped_with_all_that_they_call() {
    let stack = ["refill", "_ZN4pool4takeEm", "pool::warm(int)", "load", "pool::start"]
        .map(|name| (name, "a.cc"));
    let folded = |drop: &str, keep: &str| {
        let patterns = [
            numbers(&[(7, 18), (8, 19)]),
            message(6, drop.as_bytes()),
            message(6, keep.as_bytes()),
        ];
        run("-f folded", [pprof(&stack, [1, 64, 1], 0), patterns.concat()].concat())
    };
    assert_eq!(folded("pool::.*", "").ok(), "pool::start;load 64\n");
    assert_eq!(folded("pool::.*", "pool::warm").ok(), "pool::start;load;pool::warm(int) 64\n");
    assert!(folded("fill", "").ok().ends_with(";refill 64\n"));
    assert!(folded("(", "").says("is not valid").ok().ends_with(";refill 64\n"));
}

#[test]
fn a_go_profile_keeps_its_holder_beside_folded_stacks_without_files() {
    let folder = Folder::with(&[]);
    std::fs::copy(fixture("carts.pprof"), folder.path("new")).unwrap();
    folder.run("new -f folded -o old").ok();
    for order in ["old new", "new old"] {
        let diff = folder.run(&format!("diff {order} --unit bytes -f json")).json();
        assert_eq!(diff["holders"], serde_json::json!([]), "{order}");
    }
}
