//! Outputs, exit statuses and help.

use std::process::{Command, Stdio};

use crate::support::*;

fn two_trees() -> String {
    massif(&[("detailed", &tree(&["main 1"])), ("peak", &tree(&["main 2"]))])
}

#[test]
fn extensions_pick_formats() {
    let folder = Folder::with(&[("p", &two_trees())]);
    assert_eq!(
        folder.run("p -o a.SVG -o b.json -o c.speedscope.json -o d.folded -o e.pdf").ok(),
        ""
    );
    assert_eq!(
        (folder.read("a.SVG"), folder.read("d.folded")),
        (folder.run("export p").ok(), "main 2\n".into())
    );
    assert_eq!(folder.read("b.json"), folder.read("c.speedscope.json"));
    assert!(std::fs::read(folder.path("e.pdf")).unwrap().starts_with(b"%PDF"));
    folder.run("p -f folded -o f.svg").ok();
    assert_eq!(folder.read("f.svg"), "main 2\n");
    assert_eq!(folder.run("-q top p -o top.md -o -").ok(), folder.run("top p").ok());
    assert!(folder.read("top.md").contains("| `main` |"));
    folder.run("p -o x.jpeg").fails(2, ".svg .png .pdf .speedscope.json .json .folded");
    folder.run("p -f svg -o x -o y").fails(2, "single output");
    folder.run("--tidy top p").fails(2, "put the command before its options");
    folder.run("p -f markdown").fails(2, "possible values");
    folder.run("p -o x.svg -o ./x.svg").fails(2, "two outputs");
}

#[test]
fn each_snapshot_can_have_a_file() {
    let folder = Folder::with(&[("p", &two_trees())]);
    folder.run("p -s all -o s{n}.folded -o all.json").ok();
    assert_eq!(folder.names(), ["all.json", "p", "s0.folded", "s1.folded"]);
    assert_eq!(folder.read("s0.folded"), "main 1\n");
}

#[test]
fn a_failed_run_harms_no_file() {
    let folder =
        Folder::with(&[("p.folded", "main;f 1\n"), ("bad", "nonsense"), ("old.svg", "old")]);
    folder.run("bad -o old.svg").fails(1, "bad: ");
    folder.run("p.folded -o old.svg -o absent/x.svg").fails(1, "cannot write absent/x.svg");
    folder.run("p.folded -o old.svg -o ./p.folded").fails(2, "never overwritten");
    let mut redirected = std::process::Command::new(env!("CARGO_BIN_EXE_heapflame"));
    redirected
        .arg("-o")
        .arg(folder.path("p.folded"))
        .stdin(std::fs::File::open(folder.path("p.folded")).unwrap());
    assert_eq!(redirected.output().unwrap().status.code(), Some(2));
    assert_eq!(
        (folder.read("old.svg"), folder.read("p.folded")),
        ("old".into(), "main;f 1\n".into())
    );
    assert_eq!(folder.names(), ["bad", "old.svg", "p.folded"]);
}

#[cfg(unix)]
#[test]
fn links_modes_and_devices_are_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("p", &two_trees()), ("real", "old")]);
    std::fs::set_permissions(folder.path("real"), std::fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.path("link.folded")).unwrap();
    symlink("p", folder.path("input.svg")).unwrap();
    folder.run("p -o link.folded").ok();
    assert_eq!(
        (folder.read("real"), folder.path("real").metadata().unwrap().permissions().mode() & 0o777),
        ("main 2\n".into(), 0o640)
    );
    folder.run("p -o input.svg").fails(2, "never overwritten");
    assert_eq!(folder.run("p -f folded -o /dev/stdout").ok(), "main 2\n");
    folder.run("p -f folded -o /dev/null").ok();
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in [&["-f", "svg"][..], &["-f", "folded"], &["-f", "speedscope"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_heapflame"));
        let output = command
            .arg(fixture("leak.massif"))
            .args(arguments)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn processes_stand_side_by_side() {
    let folder = Folder::with(&[
        ("m.1", &two_trees()),
        ("m.2", &peak_of(&["main;f 5"])),
        ("m.3", &massif(&[("empty", "0")])),
    ]);
    assert_eq!(
        folder.run("m.1 m.2 m.3 -f folded").says("m.3 is left out").ok(),
        "app (m.1);main 2\napp (m.2);main;f 5\n"
    );
    assert!(folder.run("m.1 m.2").ok().contains("2 processes, each at its own peak"));
    assert_eq!(folder.run("m.1 m.2 -f speedscope").json()["profiles"].as_array().unwrap().len(), 2);
    assert_eq!(folder.run("top m.1 m.2 --reverse -f json").json()["rows"][0]["name"], "f");
    folder.run("m.1 m.3 --strict").fails(1, "m.3: no snapshot");
    folder.run("m.1 m.2 -s all").fails(2, "one snapshot of each");
}

#[test]
fn help_is_short_and_has_longer_forms() {
    let short = run("-h", "").ok();
    assert!(short.lines().count() <= 37 && short.lines().all(|line| line.len() <= 100), "{short}");
    let long = run("--help", "").ok();
    assert!(
        ["Filters:", "Picture:", "Input:", "Examples:"]
            .iter()
            .all(|heading| long.contains(heading))
    );
    assert!(
        ["bash", "zsh", "fish"]
            .iter()
            .all(|shell| run(&format!("completions {shell}"), "").ok().contains("prune-from"))
    );
    assert!(
        run("man", "").ok().contains(r"\-\-prune\-from")
            && run("man diff", "").ok().contains(r"\-\-fail\-above")
    );
}

#[cfg(unix)]
#[test]
fn there_may_be_more_inputs_than_open_files() {
    let folder = Folder::with(&[("top.json", "old")]);
    for number in 0..100 {
        std::fs::write(folder.path(&format!("m.{number}")), peak_of(&["main 7"])).unwrap();
    }
    let mut shell = Command::new("sh");
    let script = r#"ulimit -n 20; "$0" top m.* -o top.json && "$0" top m.* -f json -o m.99"#;
    shell.current_dir(folder.path("")).args(["-c", script, env!("CARGO_BIN_EXE_heapflame")]);
    finish(&mut shell).fails(2, "never overwritten");
    assert!(folder.read("top.json").contains("\"total\": 700,"));
}
