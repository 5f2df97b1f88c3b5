//! `record`, with the real Valgrind.

#![cfg(unix)]

use std::{
    io::{BufRead, BufReader},
    os::unix::process::CommandExt,
    process::{Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::support::*;

fn compiled(source: &str) -> Folder {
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

fn with_main(body: &str) -> Folder {
    compiled(&format!(
        "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(int count, char **words) {{ void *kept = malloc(50000); {body} }}"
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
    let result = finish(
        folder
            .command()
            .args(["record", "--valgrind-arg=--stacks=yes", "--", "./app", "-o $HOME"])
            .write_stdin("x"),
    );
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
        let mut command = Command::new(env!("CARGO_BIN_EXE_heapflame"));
        command
            .args(["record", "-o", "p.folded", "--", "./app"])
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
