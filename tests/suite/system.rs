//! Descriptors, signals and threads.

#![cfg(unix)]

use std::{os::unix::process::ExitStatusExt, process::Command, thread::sleep, time::Duration};

use crate::support::*;

const HEAPFLAME: &str = env!("CARGO_BIN_EXE_heapflame");

fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script, HEAPFLAME]).current_dir(folder.path(""));
    command
}

#[test]
fn a_descriptor_that_appends_keeps_the_log() {
    for (path, number) in [("/dev/stderr", 2), ("/dev/fd/1", 1), ("/dev/fd/3", 3), ("link", 2)] {
        let folder = Folder::with(&[("p", &peak_of(&["main 5"])), ("log", "before\n")]);
        let script = format!("ln -s /dev/stderr link; \"$0\" p -f folded -o {path} {number}>>log");
        assert!(shell(&folder, &script).status().unwrap().success());
        assert_eq!(folder.read("log"), "before\nmain 5\n", "{path}");
    }
}

#[test]
fn a_signal_leaves_no_staged_file() {
    for signal in [2, 15] {
        let folder = Folder::with(&[("p", &peak_of(&["main 5"])), ("a.folded", "old")]);
        // Nothing reads the pipe, so the command waits there with its first output staged.
        let script = "mkfifo b.folded; exec \"$0\" p -o a.folded -o b.folded";
        let mut child = shell(&folder, script).spawn().unwrap();
        let is_staged = || folder.names().iter().any(|name| name.starts_with(".heapflame-"));
        while !is_staged() {
            assert!(child.try_wait().unwrap().is_none());
            sleep(Duration::from_millis(5));
        }
        shell(&folder, &format!("kill -{signal} {}", child.id())).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert!(!is_staged() && folder.read("a.folded") == "old");
    }
}

#[test]
fn everything_works_where_no_thread_can_start() {
    let folder = Folder::with(&[("p", &fixture_text("leak.massif"))]);
    let packed = zstd::encode_all(fixture_text("leak.massif").as_bytes(), 1).unwrap();
    std::fs::write(folder.path("z"), packed).unwrap();
    for arguments in ["z -f folded", "report p -f html", "timeline p -f svg", "p -o out.svg"] {
        let mut command = folder.command();
        // No system has room for such a stack.
        command.args(arguments.split(' ')).env("RUST_MIN_STACK", (1u64 << 60).to_string());
        assert!(finish(&mut command).ok() == folder.run(arguments).ok(), "{arguments}");
    }
}
