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
