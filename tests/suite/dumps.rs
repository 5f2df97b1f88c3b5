//! The dumps of jemalloc and gperftools, alone and as a series.

use crate::support::*;

fn maps(base: u64) -> String {
    format!(
        "\nMAPPED_LIBRARIES:\n{base:x}-{:x} r-xp 00002000 00:11 7    /opt/my app\n9000-a000 r-xp 0 00:11 8 /opt/libjemalloc.so.2\n",
        base + 0x1000
    )
}

fn exact(bytes: u64, base: u64) -> String {
    format!(
        "heap profile: 1: {bytes} [2: 9999] @ heapprofile\n 1: {bytes} [2: 9999] @ {:#x} {:#x}\n{}",
        base + 0x11,
        base + 0x21,
        maps(base)
    )
}

#[test]
fn each_stack_is_scaled_as_its_own_tool_does() {
    // 1 / (1 - exp(-512 / 1024)) is 2.5415.
    let jemalloc = format!(
        "heap_v2/1024\n  t*: 2: 1024 [0: 0]\n@ 0x9010 0x5011\n  t*: 2: 1024 [0: 0]\n  t3: 2: 1024 [0: 0] worker\n{}",
        maps(0x5000)
    );
    let row = "\n2: 1024 [4: 2048] @ 0x5011\n";
    let gperftools =
        |kind: &str| format!("heap profile: 2: 1024 [4: 2048] @ {kind}{row}{}", maps(0x5000));
    for (text, metric, weight) in [
        (jemalloc.clone(), "inuse_space", 2602),
        (jemalloc.clone(), "inuse_objects", 5),
        (gperftools("heapz_v2/1024"), "inuse_space", 2602),
        (gperftools("heap/2048"), "alloc_space", 5205),
        (gperftools("heap/2"), "inuse_space", 1024),
        (gperftools("heapprofile"), "alloc_objects", 4),
    ] {
        let result = run(&format!("-f folded --strict --metric {metric}"), text)
            .says("pass the files that ran");
        assert_eq!(result.err.contains("estimates"), weight % 4 != 0);
        assert_eq!(result.ok(), format!("my app+0x2010 {weight}\n"));
    }
    assert!(run("-f svg", &jemalloc).ok().contains("estimates, from one sample in about 1.0 KiB"));
    run("top --metric alloc_space", jemalloc).fails(1, "this input has inuse_space, inuse_objects");
}

#[test]
fn names_in_the_dump_are_used_and_the_allocators_frames_dropped() {
    assert!(holders("", &fixture_text("cache.jemalloc-raw.txt"))[0].starts_with("cache_reply "));
    assert!(
        holders("", &fixture_text("carts.gperftools-go.txt"))[0]
            .starts_with("main.openCart example.com/carts/carts.go:20 ")
    );
    let raw = "--- symbol\nbinary=app\n0x10 prof_backtrace_impl\n0x1f large_palloc\n0x2f _rjem_malloc\n\
        0x3f main--It::operator--(int)--tikv_jemallocator::alloc\n---\n--- heap\nheap_v2/0\n@ 0x10 0x20 0x30 0x40\n t*: 1: 8 [0: 0]\n@ 0x10\n t*: 1: 2 [0: 0]\n@\n t*: 1: 1 [0: 0]\n";
    assert_eq!(run("-f folded", raw).ok(), "[no stack] 3\nmain;It::operator--(int) 8\n");
}

#[test]
fn a_short_map_may_use_variables() {
    let text = "heap profile: 1: 8 [1: 8] @ growthz\n1: 8 [1: 8] @ 0x5011 0x7001\n--- Memory map: ---\n\tbuild=/opt\n  5000-6000: $build/app\n";
    assert_eq!(run("-f folded", text).ok(), "0x7000;app+0x10 8\n");
    assert_eq!(run("list -f json", text).json()["command"], "/opt/app");
}

#[test]
fn no_cut_loses_bytes_without_a_warning() {
    for name in [
        "cache.jemalloc.heap",
        "cache.gperftools.heap",
        "carts.gperftools-go.txt",
        "cache.heaptrack.txt",
        "carts.pprof",
    ] {
        let whole = std::fs::read(fixture(name)).unwrap();
        let read = |data: &[u8]| {
            let profile = heapflame::Profile::from_reader(data, &Default::default()).ok()?;
            profile
                .warnings()
                .iter()
                .all(heapflame::Warning::is_note)
                .then(|| profile.peak().map(|peak| peak.heap()))
        };
        let total = read(&whole).unwrap();
        // heaptrack's first line alone is a folded stack.
        for length in "v 10400 3\n".len() + 1..whole.len() {
            assert!(read(&whole[..length]).is_none_or(|cut| cut == total), "{name} at {length}");
        }
    }
}

fn series() -> (Folder, String) {
    let folder = Folder::with(&[
        ("jeprof.8.0.i0.heap", &exact(7, 0x5000)),
        ("other.heap", &exact(9, 0x6000)),
    ]);
    let mut names = vec![];
    for number in [1, 10, 11, 2, 5, 7] {
        names.push(format!("jeprof.7.{number}.i{number}.heap"));
        std::fs::write(
            folder.path(&names[names.len() - 1]),
            exact(if number == 11 { 1 } else { number * 100 }, 0x5000),
        )
        .unwrap();
    }
    (folder, names.join(" "))
}

#[test]
fn the_dumps_of_one_process_are_one_profile_in_numeric_order() {
    let (folder, names) = series();
    let list = folder.run(&format!("list -f json {names}")).json();
    let numbers: Vec<_> = list["snapshots"]
        .as_array()
        .unwrap()
        .iter()
        .map(|snapshot| snapshot["number"].clone())
        .collect();
    assert!(numbers == [1, 2, 5, 7, 10, 11] && list["peak"] == 10, "{list}");
    assert_eq!(total(&folder.run(&format!("{names} -f folded")).ok()), 1000);
    assert_eq!(folder.run(&format!("diff {names} -f json")).json()["change"], 900);
    let why = folder.run(&format!("why {names}"));
    assert_eq!(why.err.matches("only offsets").count(), 1);
    assert!(
        why.ok()
            .contains("grew steadily from 100 B at snapshot 1 to 1000 B at snapshot 10, then fell")
    );
    assert!(folder.run(&format!("timeline {names}")).ok().contains("peak: snapshot 10, 1000 B"));
    assert!(folder.run(&format!("report {names}")).ok().contains("snapshot 10 (peak): 1000 B"));
    folder.run(&format!("{names} -s all -o {{n}}.folded")).ok();
    assert_eq!(total(&folder.read("5.folded")), 500);
}

#[test]
fn different_processes_stay_apart() {
    let (folder, names) = series();
    for (other, bytes) in [("jeprof.8.0.i0.heap", 1007), ("other.heap", 1009)] {
        let stacks = folder.run(&format!("{names} {other} -f folded")).ok();
        assert_eq!((stacks.lines().count(), total(&stacks)), (2, bytes));
        folder.run(&format!("timeline {names} {other}")).fails(2, "are not dumps of one process");
    }
    folder.run("timeline other.heap").fails(1, "name several dumps");
    let massif = Folder::with(&[("a", &peak_of(&["main 5"]))]);
    massif.run("timeline a a").fails(2, "takes one profile");
}

#[test]
fn a_fault_is_given_with_its_place() {
    run("top", "heap profile: 1: 1 [1: 1] @ contention\n")
        .fails(1, "line 1: this heap profile is of the kind `contention`");
    run("top", "heap_v2/99999999999\n@ 0x1\n t*: 99999999999999: 99999999999999 [0: 0]\n")
        .fails(1, "line 2: a number or a sum overflows");
    run("top", exact(5, 0x5000).replace("\n\n", "\n 1: x [1: 1] @ 0x1\n"))
        .says("line 3 is cut short or unreadable")
        .ok();
    run("top", exact(5, 0x5000).repeat(2)).says("several dumps").ok();
}

#[test]
fn a_dump_that_a_kill_cut_short_or_left_empty_stays_in_its_series() {
    let whole = fixture_text("cache.jemalloc.heap");
    let cut = &whole[..whole.find("libc.so").unwrap()];
    let folder =
        Folder::with(&[("j.7.1.i1.heap", &whole), ("j.7.2.i2.heap", cut), ("j.7.3.i3.heap", "")]);
    let result = folder.run("list -f json j.7.1.i1.heap j.7.2.i2.heap j.7.3.i3.heap");
    let list = result.says("memory map is cut short").says("j.7.3.i3.heap is left out").json();
    assert_eq!(list["snapshots"].as_array().unwrap().len(), 2);
    let heading = "MAPPED_LIBRARIES:\n";
    run("why", &whole[..whole.find(heading).unwrap() + heading.len()])
        .says("memory map is cut short")
        .ok();
}

#[test]
fn a_series_that_starts_afresh_says_so() {
    let folder = Folder::with(&[
        ("p.0001.heap", &exact(5, 0x5000)),
        ("p.0002.heap", &exact(5, 0x5000).replace("9999", "70")),
    ]);
    assert!(folder.run("why p.0001.heap p.0002.heap").ok().starts_with("my app, snapshot 1"));
    folder.run("top p.0001.heap p.0002.heap").says("more than one run").ok();
}

#[test]
fn what_the_header_counts_and_no_stack_has_is_not_listed() {
    let capped = exact(500, 0x5000).replacen("1: 500 [2: 9999]", "4: 800 [5: 10299]", 1);
    for (metric, weight) in [("inuse_space", 300), ("inuse_objects", 3), ("alloc_space", 300)] {
        let stacks =
            run(&format!("-f folded --metric {metric}"), &capped).says("reaches 1 MiB").ok();
        assert!(stacks.contains(&format!("[not listed] {weight}\n")), "{stacks}");
    }
    run("top --strict", &capped).fails(1, "300 B that no stack has");
    let only_freed = exact(500, 0x5000).replacen("[2: 9999]", "[5: 10299]", 1);
    run("top --strict", &only_freed).ok();
    run("top --strict --metric alloc_space", &only_freed).fails(1, "[not listed]");
}

#[test]
fn a_cut_jemalloc_dump_keeps_its_total() {
    let whole = fixture_text("cache.jemalloc.heap");
    let expected = total(&run("-f folded --strict", &whole).ok());
    let cut = &whole[..whole.match_indices("\n@ ").nth(1).unwrap().0 + 1];
    let found = total(&run("-f folded", cut).says("the dump is cut short").ok());
    assert!(found.abs_diff(expected) < expected / 100, "{found} {expected}");
    // Before 5.3 the header is a plain sum, which scales to less than its stacks do.
    let old = "heap_v2/100000\n t*: 13: 9000012 [0: 0]\n@ 0x1\n t*: 1: 9000000 [0: 0]\n@ 0x2\n t*: 10: 10 [0: 0]\n";
    assert!(run("-f folded", old).ok().contains("[not listed] 200001\n"));
}

#[test]
fn a_stack_at_gperftools_limit_is_said_to_be_cut() {
    for (kind, depth) in [("heapprofile", 32), ("heap_v2/1", 31), ("growth", 30)] {
        let dump = |depth| {
            format!(
                "heap profile: 1: 800 [1: 800] @ {kind}\n1: 800 [1: 800] @{}\n{}",
                " 0x5011".repeat(depth),
                maps(0x5000)
            )
        };
        run("top", dump(depth))
            .says(&format!("outer frames at depth {depth}: gperftools keeps no more"));
        assert!(!run("top", dump(depth - 1)).err.contains("outer frames"));
    }
}

#[test]
fn a_heap_sample_has_only_what_is_live() {
    run("top --metric alloc_space", exact(5, 0x5000).replace("heapprofile", "heap_v2/1024"))
        .fails(1, "this input has inuse_space, inuse_objects");
}

#[test]
fn a_series_is_ordered_by_its_content_and_whole_names() {
    let sample = |bytes| exact(bytes, 0x5000).replace("heapprofile", "growth");
    let without_map = |bytes| sample(bytes).split("MAPPED").next().unwrap().to_owned();
    let ever = |bytes| ["100", "300", "200"][bytes as usize / 10 - 1];
    let counting = |bytes: u64| exact(bytes, 0x5000).replace("9999", ever(bytes));
    let cases: [(&dyn Fn(u64) -> String, _, _); 8] = [
        (
            &sample,
            ["s-09-50", "s-10-05", "s-10-20"],
            "by the numbers in their names, from s-09-50 to s-10-20",
        ),
        (
            &without_map,
            ["s-09-50.txt", "s-10-05.txt", "s-11-00.txt"],
            "by the numbers in their names",
        ),
        (&sample, ["s-2026-12-31T23.50", "s-2027-01-01T00.05", "s-2027-01-01T01.00"], ""),
        (&sample, ["s-0005", "s-0020", "s-2350"], "from s-0005 to s-2350"),
        (&sample, ["s-1800000000", "s-1800000060", "s-1800000125"], ""),
        (&sample, ["s9-v2", "s10-v2", "s11-v2"], ""),
        (&counting, ["s-23-50", "s-00-05", "s-00-20"], "by the bytes ever allocated"),
        (&counting, ["start", "load", "end"], ""),
    ];
    for (dump, [first, second, third], note) in cases {
        let folder = Folder::with(&[(first, &dump(10)), (second, &dump(30)), (third, &dump(20))]);
        let list = folder.run(&format!("list -f json {third} {first} {second}")).json();
        assert!((0..3).map(|index| &list["snapshots"][index]["heap"]).eq(&[10, 30, 20]), "{list}");
        let gate =
            folder.run(&format!("diff {third} {first} {second} --fail-above 150%")).says(note);
        assert_eq!((gate.status, gate.err.contains("no clock")), (3, !note.is_empty()), "{first}");
    }
    let folder = Folder::with(&[("b", &sample(1)), ("a", &sample(2))]);
    folder.run("timeline b a").says("as they were given, from b to a").ok();
    assert!(folder.run("list b a").ok().contains("as they were given, from b to a"));
}

#[test]
fn either_side_of_a_report_may_be_a_series() {
    let (folder, names) = series();
    let title = |arguments: String| {
        folder.run(&format!("report {arguments} -o r.md")).ok() + &folder.read("r.md")
    };
    assert!(title(format!("--base other.heap {names}")).contains("+991 B"));
    assert!(
        title("--base jeprof.7.2.i2.heap --base jeprof.7.1.i1.heap other.heap".into())
            .contains("191 B")
    );
}
