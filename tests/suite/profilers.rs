//! A leaking program under each real profiler, held against that profiler's own tools.
#![cfg(all(target_os = "linux", feature = "symbols"))]

use crate::{
    binaries::{LEAK, cache},
    support::*,
};

fn built(script: &str) -> Folder {
    cache(&format!("cc -g -O2 cache.c -o app; {script}"))
}

fn our_total(folder: &Folder, arguments: &str) -> u64 {
    total(&folder.run(&format!("{arguments} -f folded --strict")).ok())
}

/// From the first line of `jeprof --text` and `google-pprof --text`.
const FIRST_TOTAL: &str = "sed -n 's/^Total: \\([0-9]*\\) B/\\1/p'";

#[test]
#[ignore = "needs heaptrack"]
fn heaptrack() {
    let folder = built(
        "heaptrack -o run ./app; heaptrack_print -f run.* --flamegraph-cost-type peak -F theirs; mv run.* p",
    );
    assert_eq!(folder.first_holder("p").0, LEAK);
    assert_eq!(our_total(&folder, "p"), total(&folder.read("theirs")));
    assert!(folder.run("why p").ok().contains("grew steadily"));
    folder.sh("mv app full; strip full -o app; heaptrack -o run ./app; mv run.* p");
    assert_eq!(folder.first_holder("p --binary full").0, LEAK);
}

#[test]
#[ignore = "needs jemalloc"]
fn jemalloc() {
    let folder = built(
        "MALLOC_CONF=prof:true,prof_final:true,lg_prof_sample:14,lg_prof_interval:19 LD_PRELOAD=libjemalloc.so.2 ./app; cp jeprof.*.f.heap p",
    );
    assert_eq!(folder.first_holder("p").0, LEAK);
    let theirs: u64 = folder
        .sh(&format!("jeprof --text --show_bytes app p | {FIRST_TOTAL}"))
        .trim()
        .parse()
        .unwrap();
    assert!(our_total(&folder, "p").abs_diff(theirs) <= 5);
    assert!(folder.run("p -f folded").ok().contains(";main;serve;handle;cache_reply "));
    assert!(
        folder.run(&format!("why {}", folder.sh("ls jeprof.*"))).ok().contains("grew steadily")
    );
    folder.sh(
        "mkdir -p moved/bin; mv app moved/bin; objcopy --only-keep-debug moved/bin/app renamed",
    );
    assert!(folder.first_holder("p").0.starts_with("app+0x"));
    assert_eq!(folder.first_holder("p --binary moved").0, LEAK);
    folder.sh("cc -g -O1 cache.c -o app");
    let (holder, err) = folder.first_holder("p");
    assert!(holder.starts_with("app+0x") && err.contains("as after a rebuild"), "{holder} {err}");
}

#[test]
#[ignore = "needs gperftools"]
fn tcmalloc() {
    let folder = built(
        "HEAPPROFILE=p HEAP_PROFILE_INUSE_INTERVAL=1000000 LD_PRELOAD=libtcmalloc.so.4 ./app",
    );
    assert_eq!(folder.first_holder(&folder.sh("ls p.*")).0, LEAK);
    let theirs =
        folder.sh(&format!("google-pprof --text --show_bytes app p.0003.heap | {FIRST_TOTAL}"));
    assert_eq!(our_total(&folder, "p.0003.heap").to_string(), theirs.trim());
    folder.sh("heaptrack -o run ./app; mv run.* recording");
    assert!(!folder.run("diff recording p.0003.heap").ok().contains("[app]"));
}

#[test]
#[ignore = "needs Go"]
fn gos_pprof_reads_our_output_with_the_same_total() {
    let folder = Folder::with(&[("p", &fixture_text("holders/relay.massif"))]);
    folder.run("p -o out.pb.gz").ok();
    let top = folder.sh("go tool pprof -top -lines -unit=byte -nodefraction=0 out.pb.gz");
    assert!(top.contains(&format!("100% of {}B total", our_total(&folder, "p"))), "{top}");
    assert!(
        top.contains("File: relay")
            && top.contains("Type: inuse_space")
            && top.contains(" main.rs:"),
        "{top}"
    );
}
