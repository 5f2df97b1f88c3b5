//! The answer in words.

use crate::support::*;

#[test]
fn it_gives_size_line_call_callers_and_growth() {
    assert_eq!(
        run("why -n 2", fixture_text("holders/pools.massif")).ok(),
        "pools, snapshot 6 (peak): 976.6 KiB of heap\n\n\
         1. queue_frame (pools.c:26) holds 585.9 KiB, 60%\n   \
         a guess: if take_bytes is no wrapper or container, the holder is probably take_bytes (pools.c:17); \
         to say so, use --not-alloc-fn '^take_bytes$'\n   inside take_bytes\n   called by main (pools.c:31)\n   \
         grew steadily from 0 B at snapshot 1 to 585.9 KiB at snapshot 6\n\n\
         2. load_atlas (pools.c:22) holds 293.0 KiB, 30%\n   \
         a guess, as number 1 is\n   inside take_bytes\n   called by main (pools.c:29)\n   \
         stayed level from snapshot 1 to 6\n\n\
         1 more, with 97.7 KiB, 10%\n"
    );
}

#[test]
fn it_claims_no_trend_from_few_trees() {
    let trees = [10, 20, 30].map(|bytes| tree(&[&format!("main {bytes}")]));
    let answer = run(
        "why",
        massif(&[("detailed", &trees[0]), ("detailed", &trees[1]), ("peak", &trees[2])]),
    )
    .ok();
    assert!(answer.contains("main (app.c:1) holds 30 B") && !answer.contains("grew"), "{answer}");
}

#[test]
fn it_says_once_what_the_profile_cannot_show() {
    for (input, words) in [
        (
            fixture_text("holders/pools-stripped.massif"),
            "without symbols, most of it in pools: install",
        ),
        (fixture_text("holders/relay.massif"), "rerun Valgrind with --fullpath-after="),
        (peak_of(&["main (in /opt/app) 5"]), "without line numbers: build with -g"),
        (peak_of(&["main 5", "*;f 5"]), "50% is below the threshold, with callers unknown: rerun"),
    ] {
        let Run { out, err, .. } = run("why", input);
        assert!(
            out.split_once("cannot show:").unwrap().1.contains(words) && err.is_empty(),
            "{out}{err}"
        );
    }
    assert!(!run("why", fixture_text("holders/relay-paths.massif")).ok().contains("cannot show"));
    run("why -f json", peak_of(&["main 5", "*;f 5"])).says("below the threshold");
}

#[test]
fn every_format_and_several_files_have_an_answer() {
    for name in ["leak.dhat.json", "leak.xtree.ms", "leak.ms_print.txt"] {
        assert!(
            holders("", &fixture_text(name))[0].starts_with("remember_session leak.c:"),
            "{name}"
        );
    }
    assert!(run("why", fixture_text("waits.perf-trace.txt")).ok().contains(" accounts for "));
    let folder = Folder::with(&[("a", &peak_of(&["main;f 5"])), ("b", &peak_of(&["main;f 7"]))]);
    for options in ["", "--reverse"] {
        assert!(
            folder
                .run(&format!("why a b {options}"))
                .ok()
                .contains("1. f (app.c:1) holds 12 B, 100%")
        );
    }
}

#[test]
fn source_is_quoted_from_the_right_file() {
    let folder = Folder::with(&[("p", &fixture_text("holders/relay.massif"))]);
    for (path, program) in [
        ("ws/relay/src/main.rs", "relay.rs"),
        ("ws/ledger/src/lib.rs", "ledger.rs"),
        ("ws/copy/src/lib.rs", "ledger.rs"),
    ] {
        std::fs::create_dir_all(folder.path(path).parent().unwrap()).unwrap();
        std::fs::copy(fixture("programs").join(program), folder.path(path)).unwrap();
    }
    let answer = folder.run("why p --source ws").ok();
    assert!(
        answer.contains("in ledger/src/lib.rs:\n") && answer.contains(">  9 |     copies.lock()"),
        "{answer}"
    );
    assert!(folder.run("why p --source ws -f markdown").ok().contains("   ```text\n"));

    std::fs::rename(folder.path("ws/ledger"), folder.path("ws/other")).unwrap();
    std::fs::write(folder.path("ws/relay/src/main.rs"), "// Rewritten.\n".repeat(50)).unwrap();
    let answer = folder.run("why p --source ws").ok();
    assert!(
        answer.contains("2 files in the source folder fit")
            && answer.contains("lacks this line or function")
    );
    folder.run("why p --source absent").fails(1, "cannot read the source folder absent");
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_source_folder_is_read() {
    let folder = Folder::with(&[("secret.c", "main SECRET\n")]);
    std::fs::create_dir(folder.path("src")).unwrap();
    std::os::unix::fs::symlink("../secret.c", folder.path("src/secret.c")).unwrap();
    std::os::unix::fs::symlink("..", folder.path("src/up")).unwrap();
    for path in
        ["secret.c", "../secret.c", "up/secret.c", folder.path("secret.c").to_str().unwrap()]
    {
        std::fs::write(folder.path("p"), peak_of(&[&format!("main ({path}:1) 5")])).unwrap();
        assert!(folder.run("why p --source src").ok().contains("no file of that name"), "{path}");
        assert!(folder.run("why p --source .").ok().contains("SECRET"), "{path}");
    }
}

#[test]
fn names_and_source_stay_text() {
    let folder = Folder::with(&[
        ("p", &peak_of(&["main;a`b*c (x.c:1) 5"])),
        ("x.c", "a`b*c \x1b[2J\n```\n"),
    ]);
    let markdown = folder.run("why p --source . -f markdown").ok();
    assert!(
        markdown.contains("1. `` a`b*c `` (`x.c:1`)") && markdown.contains("  2 | ```\n"),
        "{markdown}"
    );
    assert!(!markdown.contains('\x1b'));
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    let folder = Folder::with(&[]);
    for (typed, meant) in
        [("wyh", "why"), ("timline", "timeline"), ("Top", "top"), ("rec", "record")]
    {
        folder
            .run(&format!("{typed} file"))
            .fails(1, &format!("did you mean `heapflame {meant}`?"));
    }
    assert!(!folder.run("massif.out").err.contains("did you mean"));
}

#[test]
fn inlined_methods_with_one_name_are_one_holder_only_if_one_call_leads_to_both() {
    let profile = |second_call: u32, bytes: u32| {
        let second = format!("main@109200 (db.cpp:{second_call});add@109200 (db.cpp:9) {bytes}");
        massif(&[(
            "peak",
            &placed(&["main@109100 (db.cpp:20);add@109100 (db.cpp:6) 500", &second]),
        )])
    };
    assert_eq!(holders("", &profile(20, 400)), ["add db.cpp:6 900"]);
    assert_eq!(holders("", &profile(21, 400)), ["add db.cpp:6 500", "add db.cpp:9 400"]);
    assert!(
        run("timeline", profile(21, 400)).ok().contains(">add holds up to 400 B, at db.cpp:9<")
    );
    let folder = Folder::with(&[("old", &profile(21, 100)), ("new", &profile(21, 400))]);
    let grown = &folder.run("diff old new -f json").json()["holders"][0];
    assert_eq!([&grown["line"], &grown["before"], &grown["after"]], [9, 100, 400]);
}

#[test]
fn a_derived_clone_passes_to_its_caller() {
    let stack = "app::main@109200 (main.rs:5);clone@109200 (store.rs:3);\
        <alloc::string::String as core::clone::Clone>::clone@109100 (string.rs:2352) 900";
    let text = run("why", massif(&[("peak", &placed(&[stack]))])).ok();
    assert!(text.contains("1. app::main (main.rs:5) holds"), "{text}");
}

#[test]
fn a_call_that_carries_only_part_of_a_line_has_its_share() {
    assert!(
        run("why", "main;asprintf 600\nmain;strdup 400\n").ok().contains("inside asprintf (60%)")
    );
}

#[test]
fn several_files_name_the_functions_of_their_closures() {
    let text = fixture_text("holders/relay.massif");
    let folder = Folder::with(&[("a", &text), ("b", &text)]);
    let first =
        |files: &str| folder.run(&format!("why {files} -f json")).json()["holders"][0].clone();
    let (one, both) = (first("a"), first("a b"));
    assert_eq!(both["name"], one["name"]);
    assert_eq!(both["size"], one["size"].as_u64().unwrap() * 2);
}

#[test]
fn the_path_goes_as_far_as_most_of_the_bytes_do() {
    let text = peak_of(&[
        "main;a;serve (s.c:3);walk (w.c:8);walk (w.c:9);filter (f.c:2);redact 30",
        "main;b;serve (s.c:3);walk (w.c:9);filter (f.c:2);redact 30",
        "main;log;redact 40",
    ]);
    let path = run("why -f json", &text).json()["holders"][0]["path"].clone();
    let step = |step: &serde_json::Value| format!("{} {}", step["name"], step["line"]);
    assert_eq!(
        Vec::from_iter(path.as_array().unwrap().iter().map(step)),
        [r#""filter" 2"#, r#""walk" 9"#, r#""serve" 3"#]
    );
    let words = "called by filter (f.c:2) for 60%, from walk (w.c:9), from serve (s.c:3)\n   also called by log for 40%\n";
    assert!(run("why", &text).ok().contains(words));
}

#[test]
fn a_place_deep_in_a_library_is_named() {
    let inside = |last: &str| {
        ["run", "pass", "extend", last].map(|name| format!("{name} (in /lib/libx.so)")).join(";")
    };
    let text =
        peak_of(&[&format!("main;{} 8", inside("build")), &format!("main;{} 2", inside("copy"))]);
    assert!(
        run("why", text)
            .ok()
            .contains("deep in a library, 80% of it under pass > extend > build\n")
    );
}

#[test]
fn a_holders_blocks_are_those_that_the_profile_counts() {
    for (file, bytes, blocks) in [
        ("leak.dhat.json", "at-peak", "at-peak-blocks"),
        ("leak.dhat.json", "allocated", "allocated-blocks"),
        ("leak.xtree.ms", "totB", "totBk"),
        ("carts.pprof", "inuse_space", "inuse_objects"),
        ("cache.jemalloc-raw.txt", "inuse_space", "inuse_objects"),
        ("cache.heaptrack.txt", "allocated", "allocated-blocks"),
    ] {
        let input = std::fs::read(fixture(file)).unwrap();
        let holders = |metric| {
            run(&format!("why -n 0 -f json --metric {metric}"), &input).json()["holders"].take()
        };
        let (holder, counted) = (holders(bytes)[0].take(), holders(blocks));
        let same = counted.as_array().unwrap().iter().find(|other| other["name"] == holder["name"]);
        assert_eq!(holder["blocks"], same.unwrap()["size"], "{file}");
        assert_eq!(same.unwrap().get("blocks"), None);
    }
    assert_eq!(run("why -f json", peak_of(&["main 1"])).json()["holders"][0].get("blocks"), None);
}

#[test]
fn heaptrack_has_the_blocks_of_each_moment() {
    let events = "a 10 1\na 40 1\n+ 0\n+ 0\n+ 0\n+ 1\n- 0\n- 1\nc a\n# ips: 1\n";
    let input = format!("v 10400 3\ns 3 app\ns 4 main\ni 1000 1 2\nt 1 0\n{events}");
    for (metric, words) in [
        ("live", "in 4 blocks, of 28 B on average"),
        ("at-exit", "in 2 blocks, of 16 B on average"),
    ] {
        let text = run(&format!("why --metric {metric}"), &input).ok();
        assert!(text.contains(words), "{text}");
    }
    assert!(!run("list -f json", &input).ok().contains("live-blocks"));
}

#[test]
fn a_source_file_has_to_have_the_function_as_a_whole_word() {
    for (text, is_quoted) in
        [("int download_count, load_all;", false), ("int download_count; void *load() {}", true)]
    {
        let folder = Folder::with(&[("p", &peak_of(&["main;load 900"])), ("app.c", text)]);
        assert_eq!(folder.run("why p --source .").ok().contains("download"), is_quoted);
    }
}
