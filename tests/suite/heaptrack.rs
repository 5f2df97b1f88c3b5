//! heaptrack's recordings.

use proptest::prelude::*;

use crate::support::*;

/// Kind 0 is 16 bytes from `load`, kind 1 is 256 from `add` inlined into `serve`, kind 2 is 1 from `main`.
fn recording(events: &str) -> String {
    "v 10400 3\nX ./app\nI 1000 100\ns 8 /opt/app\ns 4 main\ns 5 app.c\ns 4 load\ns 3 add\ns 5 serve\n\
     i 1010 1 2 3 1e\ni 1020 1 4 3 a\ni 1030 1 5 3 5 6 3 14\nt 1 0\nt 2 1\nt 3 1\na 10 2\na 100 3\na 1 1\n"
        .to_owned()
        + &events.replace(',', "\n")
        + "\n# strings: 6\n# ips: 3\n"
}

#[test]
fn every_metric_is_replayed_in_both_versions() {
    let third = recording("+ 0,+ 1,- 1,c a,R 10,+ 1,+ 1,+ 2,- 0,- 1,c 14,- 2");
    let second = ["s 8 ", "s 4 ", "s 5 ", "s 3 "]
        .iter()
        .fold(third.replace("10400 3", "10200 2"), |text, start| text.replace(start, "s "));
    for text in [&third, &second, &third.replace('\n', "\r\n"), &third.replace('\n', " \n  \n")] {
        for (metric, expected) in [
            ("live", "main 1\nmain;load 16\nmain;serve;add 512\n"),
            ("at-exit", "main;serve;add 256\n"),
            ("allocated", "main 1\nmain;load 16\nmain;serve;add 768\n"),
            ("allocated-blocks", "main 1\nmain;load 1\nmain;serve;add 3\n"),
            ("temporary-blocks", "main;serve;add 1\n"),
        ] {
            assert_eq!(
                run(&format!("-f folded --strict --metric {metric}"), text).ok(),
                expected,
                "{metric}"
            );
        }
    }
    assert_eq!(holders("", &third)[0], "add app.c:5 512");
    assert!(
        run("timeline", &third).ok().contains("resident set, dashed (up to 64.0 KiB, on a scale")
    );
    run("timeline --metric allocated", &third).fails(1, "only `live` has a time axis");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]
    #[test]
    fn every_snapshot_and_moment_is_exact(steps in prop::collection::vec((0..3usize, 0..5u8), 1..1500), asked in 0..4000u64) {
        let (mut events, mut live, mut ticks, mut peak) = (vec!["+ 2".to_owned()], [0, 0, 1], vec![], [0, 0, 1]);
        let bytes = |live: [u64; 3]| live[0] * 16 + live[1] * 256 + live[2];
        for (kind, action) in steps {
            if action < 2 {
                live[kind] += 1;
                events.push(format!("+ {kind}"));
            } else if action == 2 && live[kind] > 1 {
                live[kind] -= 1;
                events.push(format!("- {kind}"));
            } else {
                ticks.push(live);
                events.push(format!("c {:x}", ticks.len() * 10));
            }
            peak = if bytes(live) > bytes(peak) { live } else { peak };
        }
        let spell = |live: [u64; 3]| {
            let lines = [("main", live[2]), ("main;load", live[0] * 16), ("main;serve;add", live[1] * 256)];
            lines.iter().filter(|line| line.1 > 0).map(|(stack, weight)| format!("{stack} {weight}\n")).collect::<String>()
        };
        let text = recording(&events.join(","));
        let at = |selection: &str| run(&format!("-f folded -s {selection}"), &text).ok();
        prop_assert_eq!(at("peak"), spell(peak));
        prop_assert_eq!(at("last"), spell(live));
        prop_assert_eq!(at(&format!("@{asked}")), spell(*ticks.get((asked.max(1) as usize - 1) / 10).unwrap_or(&live)));
        let list = run("list -f json", &text).json();
        let all = read_all(text.as_bytes()).unwrap().0;
        prop_assert!(all.len() <= 102);
        for (snapshot, stacks) in list["snapshots"].as_array().unwrap()[1..].iter().zip(&all) {
            let tick = (snapshot["time"].as_u64().unwrap() as usize / 10).checked_sub(1).map(|tick| ticks[tick]);
            prop_assert!(tick.into_iter().chain([peak, live]).any(|state| spell(state) == *stacks));
            prop_assert_eq!(snapshot["heap"].as_u64(), Some(total(stacks)));
        }
    }
}

#[test]
fn a_cut_recording_is_read_with_a_warning() {
    let text = recording("+ 0,+ 1,+ 1");
    let cut = &text[..text.find("\n# strings").unwrap()];
    assert_eq!(
        total(
            &run("-f folded", cut).says("warning: standard input: the recording ends early").ok()
        ),
        272
    );
    run("-f folded --strict", cut).fails(1, "ends early");
    run("-f folded", recording("+ 0,- 1")).says("1 frees have no allocation").ok();
}

#[test]
fn a_fault_is_given_with_its_line() {
    for (events, words) in [
        ("+ 9", "line 19: allocation 9 is used before"),
        ("t 1 7", "line 19: trace 7 is used before"),
        ("i 1 1 63", "line 19: string 63 is used before"),
        ("+ 0,what", "line 20: `what` is not a line"),
        ("a ffffffffffffffff 1,+ 3,+ 3", "line 21: a number or a sum overflows"),
        ("v 10400 3", "a second recording"),
        ("x 5 ./app", "heaptrack_interpret"),
    ] {
        run("-f folded", recording(events)).fails(1, words);
    }
    run("-f folded", "v 20000 4\nX a\n").fails(1, "of version 4");
}

#[test]
fn an_argument_may_hold_newlines() {
    let text = recording("+ 0").replace("./app", "./app two\nlines\ns 1 x\nI think\n+ 0");
    assert_eq!(run("-f folded --strict", text).ok(), "main;load 16\n");
}

#[test]
fn every_release_gives_the_same_names_and_addresses() {
    let folded = |text: String| run("-f folded --granularity address", text).ok();
    let expected = folded(recording("+ 1"));
    assert_eq!(folded(recording("+ 1").replace("s 3 add", "s a serve::add")), expected);
    assert_eq!(
        folded(
            recording("+ 1")
                .replace("10400", "10200")
                .replace("0 1 2 3", "1 1 2 3")
                .replace("i 1030", "i 1031")
        ),
        expected
    );
    assert!(folded(recording("+ 1").replace("s 3 add", "s 9 Row::add")).contains("Row::add"));
}
