//! `cargo heapflame`, on workspaces that the tests make.

#![cfg(unix)]

use std::{env, fs, path::Path, process::Command};

use crate::support::*;

/// The library is named like a well-known crate and lies in `vendor/`, so only Cargo knows that it is the workspace's.
const WORKSPACE: [(&str, &str); 10] = [
    (
        "Cargo.toml",
        "workspace = { members = ['app', 'vendor/store'], exclude = ['pool'], resolver = '3' }\n\
         profile.release = { strip = true, debug = false }\n",
    ),
    (
        "vendor/store/Cargo.toml",
        "package = { name = 'regex', edition = '2024' }\ndependencies.pool.path = '../../pool'\n",
    ),
    (
        "vendor/store/src/lib.rs",
        "pub trait Sink {\n    fn accept(&self, size: usize);\n}\npub struct Journal;\nimpl Sink for Journal {\n    \
         fn accept(&self, size: usize) {\n        std::hint::black_box(pool::filled(size).leak());\n    }\n}\n\
         pub fn feed(sink: &dyn Sink, count: usize) {\n    for _ in 0..count {\n        \
         std::hint::black_box(sink).accept(10_000);\n    }\n    drop(std::hint::black_box(vec![1]));\n}\n\
         #[test]\nfn fills() {\n    feed(&Journal, 40);\n}\n",
    ),
    ("pool/Cargo.toml", "package = { name = 'pool', edition = '2024' }\n"),
    ("pool/src/lib.rs", "pub fn filled(size: usize) -> Vec<u8> {\n    vec![7; size]\n}\n"),
    (
        "app/Cargo.toml",
        "package = { name = 'app', edition = '2024' }\ndependencies.regex.path = '../vendor/store'\n\
         features.double = []\nbench = [{ name = 'load', harness = false }]\n",
    ),
    (
        "app/src/main.rs",
        "fn main() {\n    let count: usize = std::env::args().nth(1).map_or(100, |count| count.parse().unwrap());\n    \
         regex::feed(&regex::Journal, if cfg!(feature = \"double\") { 2 * count } else { count });\n}\n",
    ),
    ("app/examples/demo.rs", "fn main() {\n    regex::feed(&regex::Journal, 20);\n}\n"),
    (
        "app/tests/soak.rs",
        "#[test]\nfn soaks() {\n    assert!(std::fs::exists(\"tests/soak.rs\").unwrap());\n    regex::feed(&regex::Journal, 30);\n}\n",
    ),
    (
        "app/benches/load.rs",
        "fn main() {\n    assert!(std::env::args().any(|word| word == \"--bench\"));\n    regex::feed(&regex::Journal, 50);\n}\n",
    ),
];

fn project(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[]);
    for (name, text) in files {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        fs::write(folder.path(name), text).unwrap();
    }
    folder
}

fn with_main(source: &str) -> Folder {
    project(&[
        ("Cargo.toml", "package = { name = 'app', edition = '2024' }\n"),
        ("src/main.rs", source),
    ])
}

/// Runs it through Cargo, which finds the subcommand on the PATH.
fn cargo_heapflame(folder: &Folder, arguments: &str) -> Run {
    let built = Path::new(env!("CARGO_BIN_EXE_cargo-heapflame")).parent().unwrap();
    let path = format!("{}:{}", built.display(), env::var("PATH").unwrap());
    let mut cargo = Command::new(env!("CARGO"));
    cargo.arg("heapflame").args(arguments.split_whitespace()).current_dir(folder.path(""));
    // One that is installed in Cargo's home would come first.
    cargo.env("CARGO_HOME", folder.path("target/home")).env("PATH", path);
    finish(cargo.env_remove("CARGO_TARGET_DIR"))
}

#[test]
#[ignore = "needs Valgrind"]
fn it_names_a_leak_in_a_library_for_every_kind_of_target_and_the_file_stands_alone() {
    let folder = project(&WORKSPACE);
    let targets = [
        ("-F double -- 60", "app", 120),
        ("--example demo", "example-demo", 20),
        ("--test soak", "test-soak", 30),
        ("--unit-test -p regex", "unit-test-regex", 40),
        ("--bench", "bench-load", 50),
    ];
    let mut answers = vec![];
    for (arguments, name, _) in targets {
        let run = cargo_heapflame(&folder, arguments)
            .says("1. regex::Journal::accept (")
            .says("lib.rs:7)");
        assert!(
            run.status == 0 && !run.err.contains("guess") && !run.err.contains("warning"),
            "{}",
            run.err
        );
        assert!(folder.read(&format!("heapflame-{name}.svg")).contains("Journal::accept"));
        folder.sh(&format!("cp target/heapflame/{name}.massif.zst ."));
        answers.push(run.err);
    }
    folder.sh("rm -r target");
    for ((_, name, blocks), said) in targets.into_iter().zip(answers) {
        let again = folder.run(&format!("why {name}.massif.zst -n 3")).ok();
        assert!(said.contains(again.trim()), "{said}\n{again}");
        let answer = folder.run(&format!("why {name}.massif.zst --metric at-exit -f json")).json();
        let first = &answer["holders"][0];
        assert_eq!((&first["size"], &first["blocks"]), (&(blocks * 10_000).into(), &blocks.into()));
    }
    assert!(WORKSPACE.iter().all(|(name, text)| folder.read(name) == *text));
}

#[test]
fn a_target_that_is_not_clear_gets_the_choices() {
    let folder = project(&WORKSPACE);
    fs::write(folder.path("vendor/store/src/main.rs"), "fn main() {}").unwrap();
    let refuses = |arguments, words| cargo_heapflame(&folder, arguments).fails(125, words);
    refuses("", "more than one binary; choose one of `-p app --bin app`, `-p regex --bin regex`");
    refuses("--example nope", "no example called `nope`; choose one of `-p app --example demo`");
    refuses("-p regex --test", "no integration test here; choose one of `-p regex --bin regex`");
    refuses("-p pool", "no package `pool`; it has app, regex");
    refuses("--bin app --test soak", "cannot be used with");
    refuses("--bin app -o none/heap.svg", "cannot write none/heap.svg");
    assert!(!folder.path("target/heapflame-release").exists());
    cargo_heapflame(&Folder::with(&[]), "").fails(125, "could not find `Cargo.toml`");
}

#[test]
fn a_missing_valgrind_is_said_before_the_build() {
    let folder = with_main("fn main() {}");
    let mut command = folder.command();
    finish(command.arg("cargo").env("CARGO", env!("CARGO")).env("PATH", ""))
        .fails(125, "apt install valgrind");
    assert!(!folder.path("target").exists());
}

#[test]
#[ignore = "needs Valgrind"]
fn a_failed_build_shows_cargos_errors() {
    cargo_heapflame(&with_main("fn main() { missing() }"), "")
        .says("error[E0425]")
        .fails(125, "the build failed");
}

#[test]
#[ignore = "needs Valgrind"]
fn the_status_is_the_programs_and_old_recordings_go() {
    let folder =
        with_main("fn main() { drop(std::hint::black_box(vec![1; 9999])); std::process::exit(7) }");
    folder.sh("mkdir -p target/heapflame && cd target/heapflame && touch app.massif.123.zst other.massif.zst");
    assert_eq!(cargo_heapflame(&folder, "--dev -o heap.png").status, 7);
    folder.sh("test \"$(echo target/heapflame/*)\" = 'target/heapflame/app.massif.zst target/heapflame/other.massif.zst' -a -s heap.png");
}

#[test]
#[ignore = "needs Valgrind"]
fn an_allocator_that_massif_cannot_see_is_said_before_the_run() {
    let source = "use std::alloc::*;\nstruct BumpMalloc;\n#[global_allocator]\nstatic HEAP: BumpMalloc = BumpMalloc;\n\
        static mut SPACE: [u128; 4096] = [0; 4096];\nstatic mut USED: usize = 0;\n\
        unsafe impl GlobalAlloc for BumpMalloc {\n\
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 { unsafe { let at = USED; USED += layout.size() / 16 + 1; (&raw mut SPACE[at]).cast() } }\n\
        unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}\n}\n\
        fn main() { eprintln!(\"{}\", \"running\".to_uppercase()) }";
    let said = cargo_heapflame(&with_main(source), "").err;
    assert!(
        said.split_once("RUNNING")
            .unwrap()
            .0
            .contains("allocator app::BumpMalloc, and Massif sees nothing"),
        "{said}"
    );
}

#[test]
fn record_sends_cargo_run_here() {
    let folder = Folder::with(&[]);
    folder.run("record -- cargo run --release").fails(125, "use `cargo heapflame`");
    folder.run("record -- none/cargo +stable -q test").fails(125, "`cargo heapflame --test NAME`");
    assert!(folder.names().is_empty());
}

#[test]
#[ignore = "needs Valgrind"]
fn a_test_that_is_named_like_the_runtime_is_the_programs() {
    let folder = with_main("fn main() {}");
    let test = "fn make() -> Vec<u8> { vec![1; 5_000_000] }\n#[test]\nfn big() { std::hint::black_box(make()); }";
    folder.sh(&format!("mkdir tests && printf '%s' '{test}' > tests/test.rs"));
    cargo_heapflame(&folder, "--test --offline")
        .says("1. test::make (")
        .says("called by test::big")
        .ok();
}
