//! Input that cannot be drawn gets its cause named.

use std::io::Read;

use heapflame::{ErrorKind, Profile, ReadOptions};

use crate::support::*;

#[test]
fn the_usual_mix_ups_are_recognised() {
    for (input, words) in [
        (&b""[..], "the input is empty"),
        (b" \n\n", "the input is empty"),
        (b"\x01\x00\x02\xff\x00", "binary data"),
        (b"Dear all,\nit leaks.\n", "no known format, starting `Dear all,`"),
        (b"I have tried it since May 2031\n", "no known format"),
        (b"==7== Invalid read of size 1\n==7==    at 0x1: main (a.c:1)\n", "without a leak search"),
        (
            b"PEAK MEMORY CONSUMERS\n4.00M peak memory consumed over 1 calls from\nload\n",
            "pass the recording",
        ),
        (
            b"      flat  flat%   sum%        cum   cum%\n  64MB 100% 100%  64MB 100%  main.load\n",
            "`pprof -top`",
        ),
        (b"Total: 2.0 MB\n     1.5  75.0%  75.0%      1.5  75.0% load\n", "`jeprof --text`"),
        (b"# callgrind format\nevents: curB curBk totB\n", "--xtree-memory-file=NAME.ms"),
        (b"# callgrind format\nevents: RB PB IB DB DIB\n", "without --xtree-leak"),
        (b"==7== Massif, a heap profiler\n==7== Command: ./app\n", "console log"),
        (
            b"# callgrind format\nversion: 1\ncmd: ./app\nevents: Ir\nfn=main\n3 10\n",
            "callgrind.out",
        ),
        (b"--- heapz 1 ---\nformat = java\n", "pprof -proto"),
        (b"PERFILE2h\0\0\0", "perf script"),
        (b"\x7fELF\x02\x01\0", "heapflame record"),
        (b"\x89PNG\r\n\x1a\n\0", "a picture"),
    ] {
        run("", input).fails(1, words).says("reads Massif files");
    }
    let folder = Folder::with(&[]);
    folder.run(".").fails(1, "a directory");
    folder.run("absent.massif").fails(1, "absent.massif: No such file");
    run("--input-format dhat", peak_of(&["main 1"])).fails(1, "nothing in dhat format");
}

#[test]
fn a_contradiction_in_the_drawn_tree_names_its_line() {
    let text =
        massif(&[("detailed", &tree(&["main;site 10"])), ("peak", &tree(&["main;site 50"]))]);
    for (from, to, words) in [
        ("n0: 10 ", "n0: 11 ", "line 14: a child of 11 bytes is larger"),
        ("n0: 10 ", "n0: 18446744073709551616 ", "line 14: a number or a sum overflows"),
        ("n1: 10 (", "n1: 12 (", "line 12: the tree's root has 12 bytes"),
    ] {
        run("-s 0", text.replace(from, to)).fails(1, words);
        assert_eq!(run("-f folded --strict", text.replace(from, to)).ok(), "main;site 50\n");
    }
    run("", text.replace("mem_heap_B=10", "mem_heap_B=18446744073709551615")).fails(1, "overflows");
    run("", "a;b 18446744073709551615\na;c 1\n").fails(1, "line 2: a number or a sum overflows");
    let under_empty =
        massif(&[("peak", " n0: 5 0x1: a (a.c:1)\n n1: 0 0x2: b (a.c:1)\n  n0: 1 0x3: c (a.c:1)")]);
    run("", under_empty).fails(1, "line 15: a child of 1 bytes");
}

#[test]
fn the_largest_sizes_are_exact() {
    let text = peak_of(&["main;site 18446744073709551600", "main 7"]);
    assert_eq!(run("-f folded", &text).ok(), "main 7\nmain;site 18446744073709551600\n");
    assert_eq!(
        box_of(&boxes(&run("", &text).ok()), "site").tooltip,
        "site (16.0 EiB, 100.00%) at app.c:1"
    );
}

#[test]
fn a_count_sizes_nothing_and_depth_needs_no_recursion() {
    let claims = peak_of(&["main 5"]).replace("n1: 5 (", "n4000000000: 5 (");
    assert_eq!(run("-f folded", claims).says("cut short").ok(), "main 5\n");
    let chain = |depth: usize| {
        massif(&[(
            "peak",
            &format!(
                " n1: 5 0x1: f (a.c:1)\n{}  n0: 5 0x3: main (a.c:1)",
                "  n1: 5 0x2: f (a.c:1)\n".repeat(depth - 2)
            ),
        )])
    };
    assert_eq!(boxes(&run("-f static-svg --all-frames", chain(20_000)).ok()).len(), 20_001);
    run("", chain(20_001)).fails(1, "limit of 20,000 frames");
    run("-f png --all-frames", chain(20_000)).fails(1, "too large to draw; lower --scale");
    run("", "f;".repeat(20_001) + "f 1\n").fails(1, "limit of 20,000 frames");
}

#[test]
fn endless_input_meets_a_limit() {
    let start = peak_of(&["main 5"]);
    let error = Profile::from_reader(
        start.as_bytes().chain(std::io::repeat(b'x')),
        &ReadOptions::default(),
    )
    .unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::TooLarge, Some(14)));
    let error = Profile::from_reader(std::io::repeat(0), &ReadOptions::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownFormat);
    // An xz stream whose block asks for a window of 1 GiB.
    let with_checksum = |bytes: &[u8]| {
        let mut checksum = flate2::Crc::new();
        checksum.update(bytes);
        [bytes, &checksum.sum().to_le_bytes()].concat()
    };
    let xz = [
        b"\xfd7zXZ\0".to_vec(),
        with_checksum(&[0, 1]),
        with_checksum(&[2, 0, 0x21, 1, 36, 0, 0, 0]),
    ];
    run("", xz.concat()).fails(1, "decompressor's window");
    // A zstd frame that asks for a window of 2 GiB.
    run("", [0x28, 0xb5, 0x2f, 0xfd, 0x00, 0xa8, 0x01, 0x00, 0x00])
        .fails(1, "decompressor's window");
}

#[test]
fn no_escape_sequence_reaches_any_output() {
    let hostile = "a\x1b]0;title\x07\u{9b}2J\u{202e}\u{ffff}\x08]]>--&<b>\"'";
    let text = massif(&[
        ("detailed", &tree(&["main 1"])),
        ("peak", &tree(&[&format!("main;{} 9", hostile.replace(';', ","))])),
    ])
    .replace("./app", hostile);
    for arguments in [
        "",
        "-f static-svg",
        "-f folded",
        "-f speedscope",
        "list",
        "list -f json",
        "top",
        "top --by holder",
        "why",
        "why -f markdown",
        "why -f json",
        "top -f markdown",
        "diff",
        "diff -f svg",
        "timeline",
        "report",
        "-s 7",
    ] {
        let Run { out, err, .. } = run(arguments, &text);
        assert!(
            !(out.clone() + &err)
                .contains(['\x1b', '\x07', '\x08', '\u{9b}', '\u{202e}', '\u{ffff}']),
            "{arguments}"
        );
        if out.starts_with("<?xml") {
            roxmltree::Document::parse(&out).unwrap();
        }
    }
    assert!(!run("", hostile).err.contains('\x1b'));
}

#[cfg(target_os = "linux")]
#[test]
fn a_piped_tree_past_the_limit_is_refused_within_a_gibibyte() {
    let script =
        r#"ulimit -v 1048576; { cat; yes " n0: 0 0x1: $(printf %0999d 0) (a.c:1)"; } | "$0""#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_heapflame")]);
    finish_with_input(&mut shell, peak_of(&["main 5"]))
        .fails(1, "limit of 671,088,640 bytes in one tree");
}

#[test]
#[ignore = "takes seconds unoptimised"]
fn a_small_recording_of_many_deep_stacks_is_refused() {
    let recording = |sites: usize| {
        let mut text = "v 10400 3\ns 4 walk\ni 401000 0 1\n".to_owned();
        text.extend((0..10_000 + sites).map(|trace| format!("t 1 {:x}\n", trace.min(10_000))));
        text.extend((0..sites).map(|site| format!("a 8 {:x}\n+ {site:x}\n", 10_001 + site)));
        text + "c 1\n# strings: 1\n# ips: 1\n"
    };
    assert_eq!(holders("", &recording(3)), ["walk 24"]);
    run("why", recording(1700)).fails(1, "stacks that are over 1,000 deep");
}

#[test]
fn folded_stacks_beside_a_refused_table_are_read() {
    let text = "main;load 12\nmain;save 3\npeak heap memory consumption: 15B\n";
    assert_eq!(run("-f folded", text).ok(), "main;load 12\nmain;save 3\n");
}

#[test]
fn joined_pprof_files_are_called_that() {
    let one = std::fs::read(fixture("carts.pprof")).unwrap();
    run("why", one.repeat(2)).fails(1, "several pprof files joined");
}
