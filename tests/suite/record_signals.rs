//! `record` when the run is killed, interrupted or left behind.
#![cfg(target_os = "linux")]

use std::{
    io::{BufRead, BufReader},
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::{record::with_main, support::*};

const READY: &str = r#"printf("%d\n", getpid()); fflush(stdout);"#;

/// Gives `record` and the program, once that has printed its process id.
fn start(folder: &Folder, options: &str) -> (Child, Pid) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_heapflame"));
    command
        .arg("record")
        .args(options.split_whitespace())
        .args(["--", "./app"])
        .env("TMPDIR", folder.path(""));
    command
        .current_dir(folder.path(""))
        .process_group(0)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (child, Pid::from_raw(line.parse().unwrap()).unwrap())
}

fn end(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: String::new(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

#[track_caller]
fn wait_until(is_done: impl Fn() -> bool) {
    assert!((0..1200).any(|_| {
        sleep(Duration::from_millis(50));
        is_done()
    }));
}

#[test]
#[ignore = "needs Valgrind"]
fn after_sigkill_the_last_checkpoint_is_the_profile() {
    let folder =
        with_main(&format!("{READY} for (;;) {{ kept = malloc(100000); usleep(300000); }}"));
    let (record, program) = start(&folder, "--massif-out p -o p.svg");
    wait_until(|| total(&folder.run("p -f folded").out) > 300_000);
    folder.run("why p --strict -f json").says("a run that had not ended").ok();
    kill_process(program, Signal::KILL).unwrap();
    end(record).fails(137, "a run that was then killed").says("1. main (");
    assert!(folder.read("p.svg").contains("was then killed"));
    folder.sh("ms_print p");
    assert_eq!(folder.names(), ["app", "app.c", "p", "p.svg"]);
}

#[test]
#[ignore = "needs Valgrind"]
fn checkpoints_do_not_interrupt_an_idle_server() {
    let folder = with_main(
        "struct epoll_event event; free(kept); return epoll_wait(epoll_create1(0), &event, 1, 4000);",
    );
    folder.run("record --checkpoint 0.2 -- ./app").ok();
}

#[test]
#[ignore = "needs Valgrind"]
fn a_signal_reaches_the_program_once_however_it_was_sent() {
    let folder = with_main(&format!(
        "static volatile int seen; void count_it(int _) {{ seen++; }} signal(SIGINT, count_it); free(kept); {READY}
         while (!seen) usleep(1000); for (int i = 0; i < 100; i++) usleep(10000); return seen;"
    ));
    for send in [kill_process_group, kill_process] {
        let (record, _) = start(&folder, "");
        send(Pid::from_child(&record), Signal::INT).unwrap();
        end(record).fails(1, "kept the profile");
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn a_hangup_strands_nothing() {
    let folder = with_main(&format!("free(malloc(1)); {READY} for (;;) sleep(1);"));
    let (record, _) = start(&folder, "--massif-out p -o p.svg");
    kill_process_group(Pid::from_child(&record), Signal::HUP).unwrap();
    end(record).fails(129, "still allocated when signal 1 ended the run");
    assert_eq!(folder.names(), ["app", "app.c", "p", "p.svg"]);
}

#[test]
#[ignore = "needs Valgrind"]
fn once_valgrind_has_ended_a_signal_ends_record() {
    let folder = with_main(&format!("free(kept); {READY}"));
    folder.sh("mkfifo unread.svg");
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        folder.sh("rm -f p");
        let (mut record, _) = start(&folder, "--checkpoint 0 --massif-out p -o unread.svg");
        wait_until(|| folder.path("p").exists());
        kill_process(Pid::from_child(&record), signal).unwrap();
        assert_eq!(record.wait().unwrap().signal(), Some(signal.as_raw()));
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn a_daemon_that_outlives_its_parent_leaves_its_profile() {
    let folder = with_main(&format!(
        r#"free(kept); {READY} if (fork()) return 0; setsid(); close(1); close(2);
        while (access("go", F_OK)) usleep(10000); if (!fork()) free(malloc(777777));"#
    ));
    let (mut record, _) = start(&folder, "");
    assert!(record.wait().unwrap().success());
    folder.sh("touch go");
    let holds_it = |name: &String| {
        name.starts_with("massif.out.")
            && folder.run(&format!("{name} -f folded")).out.contains("main 777777\n")
    };
    wait_until(|| folder.names().iter().any(holds_it));
    end(record).says("is still running; when it ends, its profile will be massif.out.");
}
