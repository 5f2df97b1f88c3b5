//! A run is not lost for a reason that could be known before it, and the cause given is the true one.

#![cfg(target_os = "linux")]

use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use crate::{record::with_main, support::*};

#[test]
#[ignore = "needs Valgrind"]
fn a_folders_name_may_be_any_bytes() {
    let folder = with_main("free(malloc(1));");
    let odd = folder.path("").join(OsStr::from_bytes(b"caf\xe9 100%p"));
    std::fs::create_dir(&odd).unwrap();
    let mut command = folder.command();
    finish(command.current_dir(&odd).env("TMPDIR", &odd).args([
        "record",
        "--massif-out",
        "p",
        "--",
        "../app",
    ]))
    .says("1. main")
    .ok();
    assert!(odd.join("p").exists());
}

#[test]
fn a_name_that_is_too_long_is_refused_before_the_run() {
    let folder = Folder::with(&[]);
    folder
        .run(&format!("record --massif-out {} -- touch ran", "n".repeat(245)))
        .fails(125, "choose a shorter one");
    assert!(folder.names().is_empty());
}

#[test]
#[ignore = "needs Valgrind"]
fn a_profile_that_valgrind_cannot_write_is_not_blamed_on_a_launcher() {
    // Root shuts itself in, and anyone else loses the folder.
    let folder = with_main(r#"if (chroot(".")) rename("out", "gone");"#);
    folder.sh("mkdir out");
    let result = folder
        .run("record --checkpoint 0 --massif-out out/p -- ./app")
        .fails(125, "changed its user with setuid");
    assert!(!result.err.contains("launcher"));
}

#[test]
#[ignore = "needs Valgrind"]
fn a_server_that_gives_up_root_keeps_its_checkpoints_and_its_profile() {
    // For anyone but root the call fails, and this is an ordinary run.
    let folder = with_main(
        r#"if (setuid(65534)) {} kept = malloc(7000000); alarm(120);
           while (access("p", F_OK)) usleep(1000);
           kept = malloc(2000000); free(malloc(0));"#,
    );
    folder.sh("chmod 755 .");
    folder.run("record --checkpoint 2 --massif-out p -o p.svg -- ./app").says("run so far").ok();
    for metric in ["heap", "at-exit"] {
        let stacks = folder.run(&format!("p --strict -f folded --metric {metric}")).ok();
        assert_eq!(stacks, "main 9050000\n");
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn a_lost_tree_at_exit_gets_a_warning_that_stays_in_the_file() {
    // What Valgrind writes there is lost, as on a full disk.
    let folder = with_main(
        r#"char command[99]; sprintf(command, "cd $TMPDIR/heapflame-*; ln -s /dev/null exit.%d.ms", getpid()); system(command); free(kept);"#,
    );
    folder.sh("mkdir tmp");
    finish(folder.command().env("TMPDIR", folder.path("tmp")).args([
        "record",
        "--massif-out",
        "p",
        "--",
        "./app",
    ]))
    .says("at-exit is lost")
    .ok();
    folder.run("why p --strict").fails(1, "at-exit is lost");
}

#[test]
#[ignore = "needs Valgrind"]
fn a_process_without_a_profile_is_told_of_with_its_true_cause() {
    let folder = with_main("usleep(300000); execv(words[1], words + 1);");
    folder
        .run("record --children --checkpoint 99 -- ./app /bin/ls")
        .says("app left no profile, because")
        .ok();
    let killed = finish(folder.command().args([
        "record",
        "--checkpoint",
        "99",
        "--",
        "./app",
        "/bin/sh",
        "-c",
        "kill -KILL $$",
    ]));
    assert!(!killed.fails(125, "Record with --children").err.contains("shorter"));
    let folder = with_main(
        "int fork_id = fork(); if (!fork_id) pause(); usleep(300000); kill(fork_id, SIGKILL); wait(0); free(kept);",
    );
    assert!(
        !folder
            .run("record -- ./app")
            .says("a process that the program forked left no profile")
            .err
            .contains("launcher")
    );
}

#[test]
fn an_empty_checkpoint_may_be_early_unless_another_cause_is_known() {
    for (comment, cause) in [
        ("options --depth=9", "before the program's first allocation"),
        ("static", "linked statically"),
        ("options --heap=no", "without --heap=no"),
    ] {
        let text = format!(
            "desc: (none)\ncmd: ./app\ntime_unit: i\n#heapflame format 1\n#heapflame {comment}\n\
             #heapflame checkpoint 1 killed\n#-----------\nsnapshot=0\n#-----------\ntime=0\n\
             mem_heap_B=0\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=detailed\n\
             n0: 0 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"
        );
        run("why", text).fails(1, cause);
    }
}
