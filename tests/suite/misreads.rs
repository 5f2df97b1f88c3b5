//! Whole input that is easy to take for something else, and advice that has to fit its tool.

use std::io::Write;

use serde_json::json;

use crate::support::*;

fn dhat(mode: &str, stacks: &[Vec<String>]) -> String {
    let mut frames = vec!["[root]".to_owned()];
    let mut record = |stack: &Vec<String>| {
        let first = frames.len();
        let label = |(depth, name)| format!("0x{:X}: {name} (a.c:1)", 0x1000 + first + depth);
        frames.extend(stack.iter().enumerate().map(label));
        json!({"tb": 50, "tbk": 1, "fs": (first..frames.len()).collect::<Vec<_>>()})
    };
    let records: Vec<_> = stacks.iter().map(&mut record).collect();
    json!({"dhatFileVersion": 2, "mode": mode, "bklt": false, "pps": records, "ftbl": frames})
        .to_string()
}

/// Innermost first.
fn chain(depth: usize, root: &str) -> Vec<String> {
    (1..depth).map(|level| format!("f{level}")).chain([root.to_owned()]).collect()
}

#[test]
fn each_tools_depth_limit_is_noticed() {
    for (mode, depth, root, advice) in [
        ("heap", 11, "walk", Some("--num-callers")),
        ("heap", 29, "walk", Some("--num-callers")),
        ("heap", 11, "main", None),
        ("heap", 10, "walk", None),
        ("rust-heap", 8, "app::walk", Some("trim_backtraces(None)")),
        ("rust-heap", 10, "app::main", None),
        ("rust-heap", 40, "_start", None),
    ] {
        let notes = run("-f folded", dhat(mode, &[chain(depth, root)])).err;
        assert!(advice.map_or(notes.is_empty(), |advice| notes.contains(advice)), "{notes}");
    }
    run("-f folded", fixture_text("tiles.dhat.json")).says("67% of the total lost its outer");
    for (depth, advice) in [(11, "--num-callers=100"), (79, "--depth=200")] {
        let text = peak_of(&[&format!("{} 50", chain(depth, "walk").join(";"))]);
        run("-f folded", text.replace(ROOT, "curB : currently allocated Bytes")).says(advice);
    }
}

#[test]
fn a_wrapped_duration_counts_as_a_call_without_time() {
    let text = "0.000 ( 3.500 ms): app/7 read(fd: 3) = 9\n\
                4.000 (18446744073661.203 ms): app/7 read(fd: 3) = 9\n";
    assert_eq!(run("-f folded", text).says("warning").says("line 2").ok(), "app/7;read 3500\n");
    assert_eq!(run("-f folded --metric calls", text).ok(), "app/7;read 2\n");
}

#[test]
fn clean_input_is_not_repaired() {
    let text = peak_of(&["main;grab<table> 5"]).replace("--fast", "'\n<html><pre>x =3D y</pre>\n'");
    assert_eq!(run("-f folded", text).ok(), "main;grab<table> 5\n");
    for text in ["1 worker;load 10\n2 worker;load 20\n", "10:00:01;load 1\n10:00:02;load 2\n"] {
        assert_eq!(run("-f folded", text).ok(), text);
    }
}

#[test]
fn a_folded_fraction_is_reported_wherever_it_stands() {
    run("-f folded", "main 2.5\nmain;load 5\n").says("line 1 is left out");
    run("-f folded", "main;load 5\nmain 1e3\n").says("line 2 is left out");
}

#[test]
fn each_argdist_run_has_its_own_flag() {
    let one = |flag: &str, counts: [u32; 2]| {
        let table = |count| format!("probe\n\tCOUNT      EVENT\n\t{count}          size = 16\n");
        format!("# argdist {flag} -C 'p:c:malloc()'\n{}", counts.map(table).concat())
    };
    let text = [one("-c", [5, 8]), one("", [4, 2]), one("-c", [1, 3])].concat();
    assert_eq!(run("-f folded", text).ok(), "probe;16 17\n");
}

#[test]
fn vgdb_and_heaptrack_get_advice_of_their_own() {
    let moment = massif(&[("empty", "500")]).replace("time=0", "time=77");
    run("-f folded", moment).fails(1, "vgdb detailed_snapshot");
    let frameless = peak_of(&["main 5"]).replace("(none)", "heaptrack").replace("n0: 5", "n0: 0");
    assert!(!run("-f folded", frameless).says("heaptrack_print").err.contains("Valgrind"));
}

#[test]
fn zeros_may_follow_gzip_data_but_nothing_else_may() {
    let mut gzip = flate2::write::GzEncoder::new(vec![], flate2::Compression::fast());
    gzip.write_all(peak_of(&["main 5"]).as_bytes()).unwrap();
    let data = gzip.finish().unwrap();
    for zeros in [1, 512, 200_000] {
        let padded = [data.clone(), vec![0; zeros]].concat();
        assert_eq!(run("-f folded --strict", padded).ok(), "main 5\n");
    }
    run("-f folded", [data, b"\0\0what is all this?".to_vec()].concat()).fails(1, "corrupt");
}

#[test]
fn a_symbol_that_will_not_parse_keeps_its_qualified_name() {
    let returns = "N9__gnu_cxx11__enable_ifIXsrSt11__is_scalarIT0_E7__valueEvE6__typeE";
    for (start, name) in [
        ("_ZSt9__fill_a1IPiiE", "std::__fill_a1"),
        ("_Z4fillIPiiE", "fill"),
        ("_ZN3app4Grid4fillIPiiEE", "app::Grid::fill<int*, int>"),
    ] {
        assert_eq!(heapflame::demangle(&format!("{start}{returns}T_S8_RKS4_")), name);
    }
}

#[test]
fn a_last_frame_that_ends_in_a_number_reads_back_in_inferno() {
    let text = run("-f folded", fixture_text("sizes.argdist.txt")).ok();
    let (mut options, mut svg) = (inferno::flamegraph::Options::default(), vec![]);
    inferno::flamegraph::from_lines(&mut options, text.lines(), &mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap().replace('\u{200b}', "");
    assert!(svg.contains("all (60 samples, 100%)") && svg.contains("4 -&gt; 7 (4 samples"));
    assert_eq!(run("-f folded", &text).ok(), text);
}

#[test]
fn a_recording_on_one_line_keeps_its_comments() {
    let comments = "time_unit: i\n#heapflame format 1\n#heapflame outside 209715200 unknown\n#heapflame exit 0 9\n#heapflame exit 1 9 0x1: load (a.c:3)\n";
    let line = peak_of(&["main;load 900"]).replace("time_unit: i\n", comments).replace('\n', " ");
    assert_eq!(
        run("-f folded --metric at-exit", &line).says("200.0 MiB lay outside").ok(),
        "load 9\n"
    );
}

#[test]
fn no_argument_passes_for_a_snapshot() {
    for argument in [
        "snapshot=5",
        "#-----------\nsnapshot=0\n#-----------\ntime=0",
        "time_unit: ms\nsnapshot=1",
    ] {
        let text = peak_of(&["main 900"]).replace("--fast", &format!("a\n{argument}"));
        for text in [text.clone(), text.repeat(2)] {
            let list = run("list -f json --strict --profile 1", text).json();
            assert_eq!(list["snapshots"].as_array().unwrap().len(), 1, "{argument}");
        }
    }
    assert_eq!(
        run("-f folded", peak_of(&["main 900"]).replace("time_unit: i\n", "")).ok(),
        "main 900\n"
    );
}
