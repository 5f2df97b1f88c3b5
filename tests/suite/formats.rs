//! perf trace, argdist, DHAT, xtree and folded stacks.

use crate::support::*;

#[track_caller]
fn stacks(arguments: &str, input: &str) -> String {
    run(&format!("-f folded {arguments}"), input).ok()
}

const TRACE: &str = "\
$ perf trace --call-graph dwarf ./app
     0.100 ( 0.051 ms): app/7 open(filename: /a/1 read(x), flags: = 0) = -1 ENOENT (No such file or directory)
                                       open64@@GLIBC_2.2.5 (/usr/lib/libc.so.6)
                                       [0x55aa] (/opt/app)
the program prints this (for example)
     0.200 ( 0.004 ms): app/8 poll(nfds: 1)                    ...
     0.300 ( 0.000 ms): app/7 minfault [main+0x1] => 0x7f (?.)
                                       main (/opt/app)
     0.200 (30.090 ms): a (b); c/7 d/8  ... [continued]: poll()) = 0 (Timeout)
                                       A<(B)1, C>::wait (inlined)
         ? (         ): app/7  ... [continued]: execve()) = 0
    40.000 app/7 sched:sched_switch(prev_pid: 7)
    41.000 (         ): app/7 exit_group()                     = ?
";

#[test]
fn perf_events_count_each_finished_call_once() {
    assert_eq!(
        stacks("--strict", TRACE),
        "a (b): c/7 d/8;A<(B)1, C>::wait;poll 30090\napp/7;[0x55aa];open64@@GLIBC_2.2.5;open 51\n"
    );
    assert_eq!(total(&stacks("--metric calls", TRACE)), 3);
    assert_eq!(total(&stacks("--metric failed-calls", TRACE)), 1);
    assert_eq!(
        stacks("--metric events", TRACE),
        "app/7;main;minfault 1\napp/7;sched:sched_switch 1\n"
    );
    assert_eq!(total(&stacks("", &TRACE.repeat(2))), 2 * 30141);
    assert_eq!(stacks("--metric summary-time", TRACE), "");
    run("--metric bytes", TRACE).fails(1, "this input has time, calls");
    run("--strict", format!("{TRACE}LOST 12 events!\n")).fails(1, "too low");
    run("--strict", &TRACE[..TRACE.find(" = 0 (Time").unwrap()])
        .fails(1, "line 9: this call is cut short");
    assert_eq!(
        stacks("--metric calls", "t/184 clock_nanosleep(0, 0) = 0\n"),
        "t/184;clock_nanosleep 1\n"
    );
}

#[test]
fn a_thread_goes_by_its_last_name() {
    let text = "1.000 ( 0.001 ms): sh/5 read() = 1\n2.000 ( 0.002 ms): app/5 read() = 1\n3.000 ( 0.004 ms): 6 read() = 1\n4.000 ( 0.008 ms): read() = 1\n";
    assert_eq!(stacks("", text), "6;read 4\napp/5;read 3\nread 8\n");
}

#[test]
fn perf_summaries_have_three_layouts_and_are_never_added_to_events() {
    for row in [
        "read 4 1.000 2.000 3.000 9.00%",
        "read 4 8.000 1.000 2.000 3.000 9.00%",
        "read 4 1 8.000 1.000 2.000 3.000 9.00%",
    ] {
        let text = format!(
            " Summary of events:\n\n my (app) (7), 8 events, 99.6%, 3 minfaults, 0.000 msec\n\n   {row}\n\t\tENOENT: 1\n"
        );
        assert_eq!(
            (stacks("--strict", &text), stacks("--metric summary-calls", &text)),
            ("my (app)/7;read 8000\n".into(), "my (app)/7;read 4\n".into())
        );
    }
    let text = fixture_text("waits.perf-trace.txt");
    assert_eq!(
        (total(&stacks("--metric calls", &text)), total(&stacks("--metric summary-calls", &text))),
        (6, 6)
    );
    assert!(
        total(&stacks("", &text)).abs_diff(total(&stacks("--metric summary-time", &text))) <= 6
    );
}

#[test]
fn perf_output_survives_losing_its_line_ends() {
    let text = fixture_text("waits.perf-trace.txt");
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for metric in ["--metric time", "--metric calls", "--metric summary-time"] {
        assert_eq!(stacks(metric, &flat), stacks(metric, &text));
    }
}

#[test]
fn argdist_intervals_are_snapshots() {
    let text = fixture_text("sizes.argdist.txt");
    assert_eq!(
        stacks("--strict", &text),
        "allocations;it's, a = é;64 5\nallocations;search;32 6\nallocations;tiles;4096 12\nallocations;tiles;64 30\nsize;0 -> 1\u{200b} 2\nsize;2 -> 3\u{200b} 1\nsize;4 -> 7\u{200b} 4\n"
    );
    assert_eq!(stacks("-s peak", &text), "allocations;tiles;4096 10\nallocations;tiles;64 23\n");
    assert_eq!(stacks("-s @00:00:01", &text), stacks("-s last", &text));
    assert!(run("list", &text).ok().contains("1  23:59:59     33  ####################  peak"));
    assert_eq!(run("diff -f json", &text).json()["change"], 14);
}

#[test]
fn argdist_rows_never_join_the_wrong_probe() {
    let text =
        fixture_text("sizes.argdist.txt").replacen(": count     distribution", "(garbled)", 1);
    assert!(
        run("-f folded", text)
            .says("line 8: these rows have no heading")
            .ok()
            .contains("[unknown probe];4 -> 7\u{200b} 4\n")
    );
}

#[test]
fn argdists_cumulative_tables_are_subtracted() {
    let table = |second: u32, count: u32| {
        format!(
            "[01:00:0{second}]\np:c:malloc()\n\tCOUNT      EVENT\n\t{count}          total calls\n"
        )
    };
    let text = [table(1, 2), table(2, 5), table(3, 6)].concat();
    assert_eq!(total(&run("-f folded", &text).says("pass --cumulative").ok()), 13);
    assert_eq!(
        (total(&stacks("--cumulative", &text)), total(&stacks("--cumulative -s 1", &text))),
        (6, 3)
    );
    assert_eq!(total(&stacks("", &format!("# argdist -p 1 -c -C 'p:c:malloc()'\n{text}"))), 6);
    run("--cumulative", text + &table(4, 1)).fails(1, "line 13: a count falls");
}

#[test]
fn three_profilers_agree_on_one_program() {
    let (dhat, xtree) = (fixture_text("leak.dhat.json"), fixture_text("leak.xtree.ms"));
    let (kept, buffers) = (30_000 + 12_000 + 40 * 4096, 40 * 2000);
    assert_eq!(total(&stacks("", &fixture_text("leak.massif"))), kept + 2000);
    assert_eq!(total(&stacks("", &dhat)), kept + 2000);
    for (dhat_metric, xtree_metric, expected) in [
        ("at-exit", "curB", kept),
        ("at-exit-blocks", "curBk", 42),
        ("allocated", "totB", kept + buffers + 8),
        ("allocated-blocks", "totBk", 83),
    ] {
        let from_xtree = stacks(&format!("--metric {xtree_metric}"), &xtree);
        assert_eq!(
            (total(&from_xtree), stacks(&format!("--hide ^malloc$ --metric {dhat_metric}"), &dhat)),
            (expected, from_xtree)
        );
    }
    assert_eq!(total(&stacks("", &xtree)), kept);
}

#[test]
fn dhat_modes_without_lifetimes_have_only_totals() {
    let file = |extra: &str, stack: &str| {
        format!(
            r#"{{"dhatFileVersion":2,"mode":"ad-hoc","bklt":false{extra},"pps":[{{"tb":7,"tbk":2,"fs":{stack}}}],"ftbl":["[root]","0x1: f (a.c:1)"]}}"#
        )
    };
    assert!(run("", file(r#","bsu":"units""#, "[1]")).ok().contains("7 units in all"));
    assert!(run("", file(r#","verb":"Copied""#, "[1]")).ok().contains("7 B copied in all"));
    assert_eq!(stacks("", &file("", "[]")), "[no stack] 7\n");
    run("--metric at-peak", file("", "[1]")).fails(1, "allocated, allocated-blocks");
    run("", file("", "[2]")).fails(1, "names frame 2");
    run("", &fixture_text("leak.dhat.json")[..500]).fails(1, "cut short");
}

#[test]
fn folded_stacks_are_demangled_and_our_own_read_back_unchanged() {
    let text = fixture_text("mixed.folded");
    assert!(stacks("--strict", &text).contains("main;search::Index::build() 1000\n"));
    run("--strict", format!("{text}main;half 1.5\n")).fails(1, "line 8 is left out");
    run("--unit bytes", fixture_text("leak.massif")).fails(1, "--unit is for folded");
    for name in ["search.massif", "tiles-v0.massif", "waits.perf-trace.txt", "sizes.argdist.txt"] {
        for options in ["", "--granularity address", "--reverse --overhead"] {
            let ours = stacks(options, &fixture_text(name));
            assert_eq!(stacks("--strict", &ours), ours, "{name} {options}");
        }
    }
    for ours in [
        "main 19000\n",
        "[no stack] 5\n",
        "12 monkeys;a 3\nb 1\n",
        "my function 3\n",
        "200 OK;a 1\n404 Gone;b 2\n",
    ] {
        assert_eq!(stacks("--strict", ours), ours);
    }
}

#[test]
fn every_output_follows_the_metrics_unit() {
    for (name, options, speedscope, amount) in [
        ("waits.perf-trace.txt", "", "microseconds", " ms"),
        ("waits.perf-trace.txt", "--metric calls", "none", "6 calls"),
        ("sizes.argdist.txt", "", "none", "60 calls"),
        ("leak.xtree.ms", "--metric curBk", "none", "42 blocks"),
        ("mixed.folded", "", "none", "7,500"),
        ("mixed.folded", "--unit bytes", "bytes", "7.3 KiB"),
    ] {
        let text = fixture_text(name);
        assert_eq!(
            run(&format!("-f speedscope {options}"), &text).json()["profiles"][0]["unit"],
            speedscope
        );
        assert!(
            boxes(&run(options, &text).ok())[0].tooltip.ends_with(&format!("{amount}, 100.00%)")),
            "{name} {options}"
        );
        assert!(
            ["top", "list"]
                .iter()
                .all(|command| run(&format!("{command} {options}"), &text).ok().contains(amount)),
            "{name} {options}"
        );
    }
}

#[test]
fn the_two_weights_of_a_diff_are_no_part_of_a_name() {
    let both = run("-f folded", "main;load 1000 5000\nmain;warm 3000 0\nidle 0 7\n");
    assert_eq!(both.says("the later side").ok(), "idle 7\nmain;load 5000\n");
    assert_eq!(holders("", "main;worker 1 500\nmain;load 3\n"), ["worker 1 500", "load 3"]);
}
