//! The figures of Memcheck's, LeakSanitizer's and memleak's reports.

use crate::support::*;

/// What `fixtures/programs/inbox.cpp` loses.
const LOST: u64 = 3 * 2000 + 8 + 20 * (16 + 3000);

/// A Memcheck record, with its functions innermost first.
pub fn record(heading: &str, place: u32, functions: &str) -> String {
    let mut text = format!("==7== {heading} in loss record {place} of 9\n");
    text += "==7==    at 0x4841: malloc (vg_replace_malloc.c:381)\n";
    for (line, function) in functions.split(' ').enumerate() {
        text += &format!("==7==    by 0x{place}0{line}0: {function} (app.c:{})\n", line + 1);
    }
    text + "==7== \n"
}

pub fn summary(direct: u64, indirect: u64) -> String {
    format!(
        "==7== LEAK SUMMARY:\n==7==    definitely lost: {direct} bytes in 1 blocks\n==7==    indirectly lost: {indirect} bytes in 1 blocks\n\
         ==7==      possibly lost: 0 bytes in 0 blocks\n==7==    still reachable: 0 bytes in 0 blocks\n"
    )
}

fn sanitizer(frames: &str) -> String {
    let frames: String =
        frames.lines().zip(1..).map(|(frame, n)| format!("    #{n} 0x55{n}0 {frame}\n")).collect();
    format!(
        "Direct leak of 9 byte(s) in 1 object(s) allocated from:\n    #0 0x7f00  (/opt/app+0x10)\n{frames}"
    )
}

#[test]
fn every_tool_gives_the_programs_own_figures() {
    for name in ["memcheck.txt", "memcheck.xml", "lsan-gcc.txt", "lsan-clang.txt"] {
        let text = fixture_text(&format!("inbox.{name}"));
        let answer = run("why -n 0 -f json --strict", &text).json();
        assert_eq!(answer["total"], LOST, "{name}");
        let all = answer["holders"].as_array().unwrap();
        let stamp = all.iter().find(|holder| holder["name"] == "inbox::stamp").unwrap();
        assert_eq!(
            [&stamp["size"], &stamp["direct"], &stamp["blocks"], &stamp["line"]],
            [6000, 6000, 3, 35]
        );
    }
    let text = fixture_text("inbox.memcheck.txt");
    assert_eq!(holders("", &text)[0], "inbox::open_folder inbox.cpp:30 60328");
    assert_eq!(holders("--metric possibly-lost", &text), ["inbox::skip_heading inbox.cpp:37 700"]);
    let reachable =
        run("-f folded --metric reachable --strict", &text).says("--show-leak-kinds=all");
    assert_eq!(reachable.ok(), "[not listed] 90000\n");
}

#[test]
fn why_speaks_of_leaks_and_leads_to_the_direct_one() {
    for name in ["memcheck.xml", "lsan-gcc.txt"] {
        let words = run("why", fixture_text(&format!("inbox.{name}"))).ok();
        assert!(
            words.contains("inbox.cpp:20) leaks 58.6 KiB") && !words.contains("holds"),
            "{words}"
        );
        // The smallest direct leak is the one that shares its callers.
        let next_line = words.split_once("look first at").unwrap().1.lines().nth(1).unwrap();
        assert!(
            next_line.contains("inbox::open_folder") && next_line.contains("loses 8 B directly")
        );
    }
    let words = run("why", fixture_text("inbox.memcheck.txt")).ok();
    assert!(words.contains("8 B of it in 1 block, and 58.9 KiB in other blocks"), "{words}");
    assert!(words.contains("700 B possibly lost and 87.9 KiB still reachable"), "{words}");
    let cycle = sanitizer("in link /a.c:1\nin main /a.c:2").replace("Direct", "Indirect");
    assert!(run("why", cycle).ok().contains("may form a cycle"));
}

#[test]
fn indirect_bytes_count_once_whatever_is_listed_or_suppressed() {
    let list = record(
        "1,016 (16 direct, 1,000 indirect) bytes in 1 blocks are definitely lost",
        5,
        "list main",
    );
    let tree = record(
        "3,008 (8 direct, 3,000 indirect) bytes in 1 blocks are definitely lost",
        6,
        "tree main",
    );
    let items = record("900 bytes in 3 blocks are indirectly lost", 4, "item list main");
    for (text, expected) in [
        (list.clone(), "main;list 1016\n"),
        (format!("{list}{items}"), "main;list 116\nmain;list;item 900\n"),
        (format!("{list}{}", summary(16, 100)), "main;list 116\n"),
        (format!("{list}{}", summary(16, 1500)), "[not listed] 500\nmain;list 1016\n"),
        (format!("{list}{tree}{}", summary(24, 1001)), "main;list 266\nmain;tree 759\n"),
    ] {
        assert_eq!(run("-f folded --strict", text).ok(), expected);
    }
    run("top", format!("{list}{tree}{}", summary(24, 1001))).says("shared out in proportion");
}

#[test]
fn other_errors_never_count() {
    let error = "==7== Invalid read of size 1\n==7==    at 0x10: peek (app.c:3)\n==7==  Address 0x4e is 8 bytes inside a block of size 900 free'd\n\
                 ==7==    at 0x4841: free (vg_replace_malloc.c:872)\n==7==    by 0x20: drop (app.c:4)\n";
    let leak = record("5 bytes in 1 blocks are definitely lost", 1, "load main");
    let text = format!("{error}{}{error}", leak.trim_end_matches("==7== \n"));
    assert_eq!(run("-f folded", &text).ok(), "main;load 5\n");
    assert_eq!(run("-f folded", text.replace("==7==", "")).ok(), "main;load 5\n");
}

#[test]
fn searches_are_snapshots_and_processes_add_up() {
    let search = |bytes: u64| {
        record(&format!("{bytes} bytes in 1 blocks are definitely lost"), 1, "load main")
            + &summary(bytes, 0)
    };
    let freed = "==7== All heap blocks were freed -- no leaks are possible\n";
    let one = [search(10), search(30), search(20), freed.to_owned()].concat();
    let both = one.clone() + &search(500).replace("==7==", "==8==");
    for (selection, alone, together) in [("peak", 30, 530), ("first", 10, 510), ("last", 0, 500)] {
        let sum = |text| total(&run(&format!("-f folded -s {selection}"), text).ok());
        assert_eq!((sum(&one), sum(&both)), (alone, together), "{selection}");
    }
    let forked = fixture_text("inbox.memcheck-fork.txt");
    let folded = run("-f folded --strict", &forked).says("2 processes").ok();
    assert_eq!(total(&folded), LOST + 6000);
    assert!(folded.lines().all(|line| line.starts_with("inbox (process ")), "{folded}");
    assert_eq!(holders("", &forked)[1], "inbox::stamp inbox.cpp:35 12000");
}

#[test]
fn a_long_watch_keeps_its_peak_its_end_and_what_was_asked_for() {
    let report = |number: u64| {
        let bytes = if number == 1233 { 99_999 } else { number + 1 };
        format!(
            "[10:00:00] Top 10 stacks with outstanding allocations:\n{bytes} bytes in 1 allocations from stack\nload+0x1 [app]\n"
        )
    };
    let text: String = (0..5002).map(report).collect();
    for (selection, bytes) in [("peak", 99_999), ("last", 5002), ("777", 778)] {
        assert_eq!(
            total(&run(&format!("-f folded -s {selection}"), &text).says("of 5,002 reports").ok()),
            bytes
        );
    }
    assert!(run("list -f json", text).json()["snapshots"].as_array().unwrap().len() <= 1002);
}

#[test]
fn no_leak_is_a_total_of_zero_in_every_output() {
    let clean = "==7== Memcheck, a memory error detector\n==7== All heap blocks were freed -- no leaks are possible\n";
    let folder = Folder::with(&[("clean", clean), ("leaky", &fixture_text("inbox.memcheck.txt"))]);
    assert_eq!(folder.run("why clean -f json --fail-above 0").json()["total"], 0);
    assert_eq!(folder.run("clean -f folded").ok(), "");
    for arguments in [
        "top clean",
        "clean -f svg",
        "clean -f speedscope",
        "report clean",
        "diff clean clean -f svg",
        "report --base leaky clean",
    ] {
        assert!(folder.run(arguments).ok().contains("0 B lost"), "{arguments}");
    }
    folder.run("clean -o a.png -o a.pdf -o a.pb.gz").ok();
    assert_eq!(folder.run("diff leaky clean --fail-above 0").err, "");
    run("why --input-format lsan --fail-above 0 -q", "all tests pass\n")
        .says("there is no report")
        .ok();
    folder.run("why leaky --input-format lsan").fails(1, "pass --input-format memcheck");
}

#[test]
fn a_log_that_cannot_show_its_leaks_says_why() {
    let banner = "==7== Memcheck, a memory error detector\n";
    let rerun = "==7== Rerun with --leak-check=full to see details of leaked memory\n";
    for (text, words) in [
        (
            format!("{banner}==7== HEAP SUMMARY:\n==7==     in use at exit: 5 bytes in 1 blocks\n"),
            "no leak search",
        ),
        (format!("{banner}{}{rerun}", summary(5, 0)), "rerun Valgrind with --leak-check=full"),
        (summary(5, 0), "they were left out"),
        (
            "SUMMARY: LeakSanitizer: 5 byte(s) leaked in 1 allocation(s).\n".to_owned(),
            "they were left out",
        ),
        (
            "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x60\n".to_owned(),
            "heap-use-after-free",
        ),
        ("==7==LeakSanitizer has encountered a fatal error.\n".to_owned(), "before its leak check"),
    ] {
        run("why", text).fails(1, words);
    }
}

#[test]
fn the_sanitizers_frames_split_into_name_and_place() {
    for (frame, expected) in [
        (
            "in Mail::add(char const*, int) const /home/a b/mail.cc:12:3",
            "Mail::add /home/a b/mail.cc:12 9",
        ),
        ("in load(int) src/load.c:7", "load src/load.c:7 9"),
        ("in load(unsigned long) (/opt/app+0x51) (BuildId: 00ff)", "load 9"),
        ("in load+0x58 (app:arm64+0x8988)", "load 9"),
        (" (/opt/app+0x51)", "app+0x51 9"),
        ("in __interceptor_fopen (/opt/app+0x51)\nin load /a/load.c:7", "load /a/load.c:7 9"),
    ] {
        assert_eq!(holders("", &sanitizer(&format!("{frame}\nin main /a/main.c:1"))), [expected]);
    }
    assert!(
        run("why", sanitizer("in xmalloc /a/util.c:3")).ok().contains("-fno-omit-frame-pointer")
    );
}

#[test]
fn memleaks_reports_make_a_timeline_past_midnight() {
    let text = fixture_text("inbox.memleak.txt");
    let list = run("list -f json", &text).json();
    let column = |name: &str| -> Vec<u64> {
        list["snapshots"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row[name].as_u64().unwrap())
            .collect()
    };
    assert_eq!(
        (column("time"), column("heap")),
        (vec![86_390, 86_395, 86_400], vec![0, 9064, 20_000])
    );
    assert_eq!(holders("-s 1", &text), ["inbox::read_body 9000", "[no stack] 64"]);
    assert!(run("timeline -f svg", &text).ok().contains("inbox::read_body"));
    assert!(!run("why", &text).ok().contains("largest stacks"));
    assert!(run("why", text.replace("Top 10", "Top 2")).ok().contains("the 2 largest stacks"));
}

#[test]
fn libbpfs_frames_and_the_kernels_allocators_are_known() {
    let report = |frames: &str| {
        format!(
            "[9:4:5] Top 1 stacks with outstanding allocations:\n8 bytes in 1 allocations from stack\n{frames}"
        )
    };
    for (frames, expected) in [
        (
            "\t0 [<000055d100001010>] _Z4loadv+0x10 /src/a.cc:3\n\t1 [<41d589495541f689>] <null sym>\n",
            "load /src/a.cc:3 8",
        ),
        (
            "\t0 [<000055d100001010>] (2 entries)\n\t\tgrow@0x1000 /src/a.c:3\n\t\tmain@0x1000 /src/a.c:9\n",
            "grow /src/a.c:3 8",
        ),
        (
            "\t0 [<ffffffff81000010>] __kmalloc_noprof+0x10\n\t1 [<ffffffff81000210>] pipe_write+0x10\n",
            "pipe_write 8",
        ),
        (
            "\tkmem_cache_alloc+0x1 [kernel]\n\tkstrdup+0x1 [kernel]\n\tprobe+0x8a [acme]\n",
            "probe 8",
        ),
    ] {
        assert_eq!(holders("--strict", &report(frames)), [expected]);
    }
}

#[test]
#[ignore = "needs Valgrind, g++ and clang's sanitizers"]
fn the_real_tools_agree_with_their_summaries() {
    let folder = Folder::with(&[("inbox.cpp", &fixture_text("programs/inbox.cpp"))]);
    let stated = |file: &str, before: &str| -> u64 {
        let text = folder.read(file).replace(',', "");
        text.split(before)
            .skip(1)
            .map(|rest| rest.split(' ').next().unwrap().parse::<u64>().unwrap())
            .sum()
    };
    let read =
        |arguments: &str| total(&folder.run(&format!("{arguments} -f folded --strict")).ok());
    let flags =
        "-gdwarf-4 -O2 -fno-omit-frame-pointer -fno-optimize-sibling-calls inbox.cpp -o inbox";
    folder.sh(&format!("g++ {flags}"));
    for options in
        ["./inbox", "--show-leak-kinds=all --time-stamp=yes ./inbox fork", "./inbox clean"]
    {
        folder.sh(&format!("valgrind --leak-check=full {options} 2>log; valgrind --xml=yes --xml-file=xml {options} 2>/dev/null"));
        let lost = stated("log", "definitely lost: ") + stated("log", "indirectly lost: ");
        assert_eq!((read("log"), read("xml")), (lost, lost), "{options}");
        assert_eq!(lost == 0, options.ends_with("clean"));
        assert_eq!(read("log --metric reachable"), stated("log", "still reachable: "));
    }
    for compiler in ["g++", "clang++"] {
        folder.sh(&format!("{compiler} -fsanitize=address {flags}; ! ./inbox 2>log; ! ASAN_OPTIONS=symbolize=0 ./inbox 2>offsets"));
        for file in ["log", "offsets"] {
            assert_eq!(
                read(file),
                stated(file, "SUMMARY: AddressSanitizer: "),
                "{compiler} {file}"
            );
            assert_eq!(
                folder.first_holder(file).0,
                "inbox::read_body inbox.cpp:20",
                "{compiler} {file}"
            );
        }
    }
}
