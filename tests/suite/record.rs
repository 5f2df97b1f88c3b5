//! What `record` answers and keeps, with the real Valgrind.

#![cfg(unix)]

use std::{
    io::{BufRead, BufReader},
    os::unix::process::CommandExt,
    process::{Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::support::*;

pub fn compiled(source: &str) -> Folder {
    let folder = Folder::with(&[("app.c", source)]);
    assert!(
        Command::new("cc")
            .args(["-g", "-O0", "app.c", "-o", "app"])
            .current_dir(folder.path(""))
            .status()
            .unwrap()
            .success()
    );
    folder
}

pub fn with_main(body: &str) -> Folder {
    compiled(&format!(
        "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <sys/epoll.h>\n#include <sys/mman.h>\n#include <sys/wait.h>\n#include <unistd.h>\nint main(int count, char **words) {{ void *kept = malloc(50000); {body} }}"
    ))
}

#[test]
fn records_own_failures_exit_with_125() {
    let folder = Folder::with(&[]);
    finish(folder.command().env("PATH", folder.path("")).args(["record", "--", "true"]))
        .fails(125, "apt install valgrind");
    folder.run("record -o absent/x.svg -- true").fails(125, "cannot write");
    folder.run("record --valgrind-arg --massif-out-file=x -- true").fails(125, "--massif-out PATH");
    folder.run("record").fails(125, "PROGRAM");
    folder.run("record --massif-out - -- true").fails(125, "standard output is the program's");
    assert!(folder.names().is_empty());
}

#[test]
#[ignore = "needs Valgrind"]
fn the_diff_of_a_recorded_leak_has_the_leak_on_top() {
    let folder = compiled(&fixture_text("programs/leak.c"));
    folder.run("record -o peak.svg --massif-out run.massif -- ./app").ok();
    assert!(folder.read("peak.svg").contains("remember_session (160.0 KiB"));
    let top =
        &folder.run("diff run.massif --from first --to last --strict -f json").json()["rows"][0];
    assert_eq!((&top["name"], &top["change"]), (&"remember_session".into(), &(40 * 4096).into()));
}

#[test]
#[ignore = "needs Valgrind"]
fn the_program_keeps_its_streams_arguments_and_status() {
    let folder =
        with_main(r#"printf("%c %s", getchar(), words[1]); fputs("oops", stderr); exit(7);"#);
    let arguments = ["record", "--valgrind-arg=--stacks=yes", "--", "./app", "-o $HOME"];
    let result = finish_with_input(folder.command().args(arguments), "x");
    assert_eq!((result.status, result.out.as_str()), (7, "x -o $HOME"), "{}", result.err);
    result.says("oops").says("wrote heapflame-app.svg");
    let names = folder.names();
    assert!(names.len() == 4 && folder.read(&names[3]).contains("--stacks=yes"), "{names:?}");
}

#[test]
#[ignore = "needs Valgrind"]
fn what_massif_cannot_see_is_explained() {
    with_main("kept = malloc(9); _exit(0);")
        .run("record -- ./app")
        .says("the last growth may be missing")
        .ok();
    with_main("").run("record -- ./absent").fails(125, "wrote no profile");
}

#[test]
#[ignore = "needs Valgrind"]
fn an_interrupted_run_is_drawn_and_a_killed_one_explained() {
    for (signal, to_group, status) in
        [(Signal::INT, true, 130), (Signal::TERM, false, 143), (Signal::KILL, false, 125)]
    {
        let folder = with_main(
            r#"free(malloc(1)); printf("%d\n", getpid()); fflush(stdout); for (;;) sleep(1);"#,
        );
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_heapflame"));
        command
            .args(["record", "--checkpoint", "0", "-o", "p.folded", "--", "./app"])
            .current_dir(folder.path(""))
            .process_group(0);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let program = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        match (signal, to_group) {
            (Signal::KILL, _) => {
                kill_process(Pid::from_raw(program.parse().unwrap()).unwrap(), signal)
            }
            (_, true) => kill_process_group(Pid::from_child(&child), signal),
            (_, false) => kill_process(Pid::from_child(&child), signal),
        }
        .unwrap();
        let output = child.wait_with_output().unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{err}");
        assert!(
            if status == 125 {
                err.contains("out-of-memory killer")
            } else {
                folder.read("p.folded").starts_with("main 5000")
            },
            "{err}"
        );
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn traced_children_get_a_root_each() {
    let folder = with_main(r#"free(kept); if (count == 1) return system("./app child");"#);
    folder.run("record -o p.folded -- --trace-children=yes ./app").ok();
    assert_eq!(
        folder
            .read("p.folded")
            .lines()
            .filter(|line| line.starts_with("app (massif.out.") && line.ends_with(";main 50000"))
            .count(),
        2
    );
}

#[test]
fn mistakes_are_found_before_the_run() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("d.svg")).unwrap();
    for (options, words) in [
        ("--massif-out d.svg", "it is a directory"),
        ("-o d.svg", "it is a directory"),
        ("--massif-out absent/p", "cannot write absent/p"),
        ("-o a.svg --massif-out a.svg", "two outputs"),
        ("-s all -o a.svg", "several snapshots"),
        ("--children -s all -o {n}.svg", "with --children"),
        ("--width 1", "width"),
        ("--binary absent", "cannot read --binary"),
        ("--checkpoint soon", "number of seconds"),
    ] {
        folder.run(&format!("record {options} -- touch ran")).fails(125, words);
    }
    assert_eq!(folder.names(), ["d.svg"]);
}

#[test]
#[ignore = "needs Valgrind"]
fn it_ends_with_the_answer_and_what_was_live_at_exit() {
    let folder = compiled(&fixture_text("programs/cache.c"));
    let result = folder.run("record -o report.html -o p.pb.gz --massif-out p -- ./app 10");
    let result = result
        .says("1. cache_reply (")
        .says("app.c:13) holds 640.0 KiB")
        .says("still held 640.0 KiB at the end");
    let result = result
        .says("942.7 KiB was still allocated at exit")
        .says("need not be a leak")
        .says("wrote report.html");
    assert!(
        !result.err.contains("==") && !result.err.contains("addresses alone"),
        "{}",
        result.err
    );
    result.says("kept the profile as p\n").ok();
    assert_eq!(
        total(&folder.run("p --metric at-exit -f folded --strict").ok()),
        10 * 65536 + 10_005 + 300_000
    );
    assert!(folder.read("report.html").contains("942.7 KiB was still allocated at exit"));

    // ms_print passes over the comments, and without them the snapshots are the same.
    folder.sh("grep -v '^#heapflame' p > plain; ms_print p > a; ms_print plain | sed 's/plain$/p/' | cmp - a");
    let snapshots =
        |file: &str| folder.run(&format!("list {file} -f json")).json()["snapshots"].clone();
    assert_eq!(snapshots("p"), snapshots("plain"));
    folder.run("diff plain p --metric at-exit").fails(1, "only some of the massif inputs");

    // Every address of this build fits, so only the build id tells it from the one that ran.
    folder.sh("sed -i s/200000/200001/ app.c; cc -g -O0 app.c -o app");
    folder.run("why p --binary app").says("its build id does not match").ok();
    with_main("free(kept);")
        .run("record -- ./app")
        .says("Nothing was still allocated at exit")
        .ok();
}

#[test]
fn a_small_holder_is_not_called_the_largest_part_of_what_is_left_at_exit() {
    let why = |known: u64| {
        let unknown = 100 - known;
        let exit = format!(
            "#heapflame format 1\n#heapflame exit 0 100\n#heapflame exit 1 {known} 0x10: keep (app.c:3)\n\
             #heapflame exit 1 {unknown} 0x20: ???\n"
        );
        run("why", peak_of(&["main;keep 500"]) + &exit).ok()
    };
    assert!(why(90).contains("the largest part by keep (app.c:3)"), "{}", why(90));
    assert!(why(10).contains("the largest part without a known holder"), "{}", why(10));
}

#[test]
fn a_profile_of_format_1_opens_whole() {
    let text = fixture_text("recorded/format-1.massif");
    assert_eq!(holders("", &text)[1], "cache_reply /opt/demo/cache.c:13 196608");
    assert_eq!(total(&run("--metric at-exit -f folded --strict", &text).ok()), 499_609);
    let killed = fixture_text("recorded/format-1-killed.massif");
    for command in ["-f svg", "timeline", "report", "why"] {
        let page = run(command, &killed).says("warning: ").ok();
        assert!(
            page.contains("was then killed")
                && page.contains("outside malloc")
                && !page.contains("incomplete"),
            "{command}"
        );
    }
    run("--strict", &killed).fails(1, "outside malloc");

    run("top", text.replace("format 1", "format 2")).says("upgrade heapflame").ok();
    let cut: String = text
        .lines()
        .filter(|line| !line.contains("exit 2 100000"))
        .flat_map(|line| [line, "\n"])
        .collect();
    run("top", cut.replace("exit 1 100000", "exit 1 1"))
        .says("what was live at exit is left out")
        .ok();
}

#[test]
#[ignore = "needs Valgrind"]
fn memory_outside_malloc_is_a_warning_that_stays_with_the_profile() {
    let arena = with_main(
        "free(kept); memset(mmap(0, 64 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, 64 << 20); sleep(2);",
    );
    arena
        .run("record --massif-out p -- ./app")
        .says("MiB lay outside malloc")
        .says("record with --mmap")
        .ok();
    assert!(arena.read("heapflame-app.svg").contains("outside malloc"));
    arena.run("diff p p --strict --fail-above 5%").fails(1, "outside malloc");
    let pages = arena.run("record --mmap --massif-out pages -- ./app");
    assert!(
        !pages.err.contains("--mmap") && !pages.err.contains("outside malloc"),
        "{}",
        pages.err
    );
    assert!(pages.err.contains("1. main (") && pages.err.contains("holds 64."), "{}", pages.err);

    let blocks = with_main(
        "for (int i = 0; i < 1000000; i++) *(char *)malloc(8) = 1; free(kept); sleep(2);",
    );
    blocks.run("record --strict -- ./app").ok();
}

#[test]
#[ignore = "needs Valgrind"]
fn a_launcher_is_told_of_children_wherever_that_option_is_set() {
    let folder = with_main("kept = malloc(900000); free(kept);");
    folder.sh("printf '#!/bin/sh\\n./app\\nexit\\n' > forks; printf '#!/bin/sh\\nexec ./app\\n' > execs; chmod +x forks execs");
    folder.run("record -- ./forks").says("to follow them, record with --children").ok();
    folder.run("record -- ./execs").fails(125, "Record with --children");
    let draws_child = |result: Run| {
        assert!(
            !result.err.contains("--children") && result.err.contains("1. main ("),
            "{}",
            result.err
        );
        assert!(result.ok().contains("main 950000\n"));
    };
    draws_child(folder.run("record -f folded -o - --children -- ./forks"));
    draws_child(folder.run("record -f folded -o - --children -- ./execs"));
    let arguments = ["record", "-f", "folded", "-o", "-", "--", "./forks"];
    draws_child(finish(
        folder.command().env("VALGRIND_OPTS", "--trace-children=yes").args(arguments),
    ));
    folder.sh("echo --trace-children=yes > .valgrindrc");
    draws_child(finish(folder.command().args(arguments)));
}

#[test]
#[ignore = "needs Valgrind"]
fn it_is_a_runner_for_cargo() {
    let source = fixture_text("programs/sessions.rs") + "#[test]\nfn serves() { main() }\n";
    let manifest =
        "package = { name = 'app', edition = '2024' }\nbin = [{ name = 'app', path = 'app.rs' }]\n";
    let folder = Folder::with(&[("app.rs", &source), ("Cargo.toml", manifest)]);
    let runner = format!(
        "target.'cfg(unix)'.runner = ['{}', 'record', '--']",
        env!("CARGO_BIN_EXE_heapflame")
    );
    for command in ["run", "test"] {
        let mut cargo = std::process::Command::new(env!("CARGO"));
        cargo
            .args([command, "--offline", "--target-dir", "target", "--config", &runner])
            .current_dir(folder.path(""));
        finish(&mut cargo).says("1. app::remember (").says("app.rs:9)").ok();
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn advice_is_in_records_own_flags_and_valgrinds_warnings_are_passed_on() {
    let folder = with_main("syscall(999); free(kept);");
    folder.run("record -- ./app").says("WARNING: unhandled").ok();
    folder.sh("cc -static app.c -o app");
    let result = folder
        .run("record -- ./app")
        .fails(125, "linked statically")
        .says("record with --mmap")
        .says("kept the profile as");
    assert!(!result.err.contains("somalloc"));
}

#[test]
#[ignore = "needs Valgrind"]
fn a_link_or_a_pipe_for_the_profile_stays_one() {
    let folder = with_main("free(kept);");
    let record = format!("{} record -q -o p.svg", env!("CARGO_BIN_EXE_heapflame"));
    folder.sh(&format!(
        "ln -s behind link; {record} --massif-out link -- ./app; test -L link
         mkfifo pipe; cat pipe > piped & {record} --massif-out pipe -- ./app; wait; test -p pipe"
    ));
    for file in ["behind", "piped"] {
        assert_eq!(folder.run(&format!("{file} -f folded --strict")).ok(), "main 50000\n");
    }
    assert_eq!(folder.names(), ["app", "app.c", "behind", "link", "p.svg", "pipe", "piped"]);
}

#[test]
#[ignore = "needs Valgrind"]
fn a_profile_that_the_disk_cut_short_is_kept_but_not_believed() {
    let folder = with_main("free(kept);");
    for size in ["0", "-30"] {
        let valgrind = folder.sh("command -v valgrind");
        folder.sh(&format!("rm -f massif.out.*; mkdir -p bin; printf '#!/bin/sh\\n{} \"$@\"\\ntruncate -s {size} massif.out.*\\n' > bin/valgrind; chmod +x bin/*", valgrind.trim()));
        let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
        let result = finish(folder.command().env("PATH", path).args(["record", "--", "./app"]))
            .fails(125, "as on a full disk");
        assert!(!result.err.contains("freed") && folder.names().len() == 4, "{}", result.err);
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn growth_after_the_last_snapshot_is_a_warning() {
    let folder =
        with_main("for (int i = 0; i < 3000; i++) malloc(100); free(kept); malloc(50000000);");
    folder.run("record --massif-out p -- ./app").says("The heap grew to 48.0 MiB").ok();
    assert!(folder.read("heapflame-app.svg").contains("the true peak is missing"));
    folder.run("diff p p --strict --fail-above 5%").fails(1, "--metric at-exit");
    assert_eq!(folder.run("p --metric at-exit --strict -f folded").ok(), "main 50300000\n");
}

#[test]
#[ignore = "needs Valgrind"]
fn shared_memory_is_outside_malloc_too() {
    with_main("free(kept); memset(mmap(0, 64 << 20, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 1, 64 << 20); sleep(2);")
        .run("record -- ./app")
        .says("MiB lay outside malloc")
        .ok();
}

#[test]
#[ignore = "needs Valgrind"]
fn no_process_is_left_out_without_a_word() {
    let forks = with_main("if (!fork()) free(malloc(9000000)); else wait(0); free(kept);");
    let words = "fork of the program had a far larger heap, of 8.6 MiB";
    forks.run("record --massif-out app.massif -o peak.svg -- ./app").says(words).ok();
    forks.run("why app.massif --fail-above 1MiB -q").says(words).ok();

    let kills = with_main(
        "int child = fork(); if (!child) pause(); sleep(2); kill(child, SIGKILL); wait(0); free(kept);",
    );
    kills
        .run("record --children --checkpoint 0 -- ./app")
        .says("1 of the processes left no profile")
        .ok();

    // On a busy machine the first checkpoint can come before the allocation, so it waits for two.
    let execs = with_main(
        r#"if (count == 1) { malloc(7000000);
           for (int i = 0; i < 2; i++) for (remove("p"); access("p", F_OK);) usleep(1000);
           execl("./app", "app", "again", NULL); } free(kept);"#,
    );
    execs
        .run("record --children --checkpoint 1 --massif-out p -- ./app")
        .says("holds 6.7 MiB")
        .ok();
    assert_eq!(execs.run("p --strict -f folded").ok(), "main 50000\n");
}

#[test]
#[ignore = "needs Valgrind"]
fn the_blocks_that_were_live_at_exit_are_counted() {
    let folder = with_main("for (int i = 0; i < 300; i++) kept = malloc(100); kept = malloc(0);");
    folder.run("record -q --massif-out p -- ./app").ok();
    assert!(folder.read("p").contains("#heapflame exit 0 80000\n#heapflame exit-blocks 302\n"));
    let answer = folder.run("why p --metric at-exit --strict -f json").json();
    assert_eq!(answer["holders"][0]["blocks"], 301);
}

#[test]
#[ignore = "needs Valgrind"]
fn a_recording_is_compressed_as_its_name_says() {
    let folder = with_main("if (fork() == 0) kept = malloc(7000); else wait(0);");
    for (ending, tool) in [("zst", "zstd"), ("gz", "gzip"), ("xz", "xz")] {
        folder.run(&format!("record -q --massif-out p.{ending} -- ./app")).ok();
        folder.sh(&format!("{tool} -dc p.{ending} > parent && {tool} -dc p.*.{ending} > child"));
        assert_eq!(folder.run("parent --metric at-exit -f folded").ok(), "main 50000\n");
        assert_eq!(folder.run("child --metric at-exit -f folded").ok(), "main 57000\n");
    }
}

#[test]
fn the_last_word_on_children_counts_before_the_run() {
    let folder = Folder::with(&[(".valgrindrc", "--trace-children=yes")]);
    folder.run("record -o x{n}.svg -- true").fails(125, "all share one picture");
    folder
        .run("record --valgrind-arg=--trace-children=no -- cargo run")
        .fails(125, "cargo heapflame");
}
