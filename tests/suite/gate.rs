//! The limits that fail a CI job.

use crate::support::*;

fn diff(old: &[&str], new: &[&str], arguments: &str) -> Run {
    Folder::with(&[("old", &peak_of(old)), ("new", &peak_of(new))])
        .run(&format!("diff old new {arguments}"))
}

#[test]
fn a_share_and_a_size_fail_only_together() {
    for flag in ["--fail-above", "--fail-holder-above"] {
        for (share, size, status) in [("5%", "99", 3), ("10%", "99", 0), ("5%", "100", 0)] {
            let result = diff(
                &["main;load 1000"],
                &["main;load 1100"],
                &format!("{flag} {share} {flag} {size}"),
            );
            assert_eq!(result.status, status, "{flag} {share} {size}");
        }
        diff(&["main 1"], &["main 1"], &format!("{flag} 1% {flag} 2%"))
            .fails(2, "one share and one size");
    }
}

#[test]
fn a_holder_fails_unless_its_bytes_only_changed_their_name() {
    let old = ["main;serve;load 1000", "main;serve;cache 500", "main;setup;table 300"];
    for (new, grown) in [
        (&old[..], None),
        (&["main;serve;read 1000", old[1], old[2]], None),
        (&["main;serve 1000", old[1], old[2]], None),
        (&["main;serve;load;step 1000", old[1], old[2]], None),
        (&["main;run;read 1000", "main;run;store 500", old[2]], None),
        (&["main;setup;load 1000", old[1], old[2]], None),
        // One shrinks as the other grows, and both are still there.
        (&["main;serve;load 500", "main;serve;cache 1000", old[2]], Some(("cache", 500))),
        (&["main;serve;cache 1500", old[2]], Some(("cache", 500))),
        (&["main;serve;load 100", "main;serve;leak 900", old[1], old[2]], Some(("leak", 0))),
        (&["main;setup;read 1000", old[1], old[2]], Some(("read", 0))),
        (&["main;serve;read 1001", old[1], old[2]], Some(("read", 1000))),
    ] {
        let result = diff(&old, new, "--fail-holder-above 0 -f json");
        let verdict =
            serde_json::from_str::<serde_json::Value>(&result.out).unwrap()["verdict"].clone();
        let first = &verdict["checks"][0]["holders"][0];
        assert_eq!(first["name"].as_str().zip(first["before"].as_u64()), grown, "{new:?}");
        assert_eq!(
            (result.status, &verdict["passed"]),
            (if grown.is_some() { 3 } else { 0 }, &grown.is_none().into())
        );
    }
    diff(&old, &["main;serve;read 1000", old[1], old[2]], "--fail-holder-above 0")
        .says("read (app.c:1) has the bytes that load had")
        .ok();
}

#[test]
fn several_renamings_are_paired_by_their_sizes() {
    let old = ["main;load 1000", "main;cache 400", "main;scratch 8000"];
    let mut result =
        diff(&old, &["main;read 1000", "main;memo 400", "main;tmp 8000"], "--fail-holder-above 0");
    for (new, old) in [("read", "load"), ("memo", "cache"), ("tmp", "scratch")] {
        result = result.says(&format!("{new} (app.c:1) has the bytes that {old} had"));
    }
    result.ok();
    let one_grew =
        diff(&old, &["main;read 1000", "main;memo 900", "main;tmp 8000"], "--fail-holder-above 0");
    assert_eq!(one_grew.says("memo (app.c:1) grew by 500 B").status, 3);
}

#[test]
fn the_markdown_has_the_verdict_then_the_holders_then_the_functions() {
    let limits = "--fail-above 50% --fail-holder-above 10% --fail-holder-above 100 -f markdown";
    let text =
        diff(&["main;load 1000", "main;save 9000"], &["main;load 2000", "main;save 8000"], limits)
            .out;
    let first = "**Failed:** `load` (`app.c:1`) grew by 1000 B (100.0%), and the limit for one holder is 10% or 100 B, whichever is more.";
    assert_eq!(text.lines().next(), Some(first));
    assert!(text.find("| holder |").unwrap() < text.find("| function |").unwrap());
    assert!(diff(&["main 9"], &["main 9"], limits).ok().starts_with("**Passed:** "));
}

#[test]
fn a_budget_needs_no_baseline() {
    let text = peak_of(&["main;load 2048", "main;save 1"]);
    assert_eq!(run("why --fail-above 2049", &text).err, "");
    let over = run("why --fail-above 2KiB -q", &text).says("the total is 2,049 bytes");
    assert!(over.status == 3 && over.out.contains("load"));
    run("why --fail-above 2KiB --ignore save", &text).ok();
    run("why --fail-above 5%", &text).fails(2, "expected a size");
}

#[test]
fn a_pass_on_an_incomplete_profile_is_never_quiet() {
    let whole = fixture_text("inbox.memcheck.txt");
    let cut = &whole[..whole.find("60,328").unwrap()];
    let no_search = "==7== Memcheck, a memory error detector\n";
    let top = fixture_text("inbox.memleak.txt").replace("Top 10", "Top 2");
    let folder =
        Folder::with(&[("whole", &whole), ("cut", cut), ("none", no_search), ("top", &top)]);
    for (arguments, words) in [
        ("why cut --fail-above 1MiB", "ends before its summary"),
        ("why whole none --fail-above 1MiB", "none is left out"),
        ("why top --fail-above 1MiB", "only the 2 largest stacks"),
        ("diff whole cut --fail-above 0", "after: the report"),
        ("diff whole whole --metric reachable --fail-holder-above 0", "in no record"),
    ] {
        let markdown = folder.run(&format!("{arguments} -q -f markdown")).says(words).ok();
        assert!(
            markdown.starts_with("**Passed, but on incomplete data:**") && markdown.contains(words)
        );
        let json = folder.run(&format!("{arguments} -q -f json")).json();
        assert!(json["verdict"]["incomplete"].to_string().contains(words));
    }
    assert_eq!(folder.run("diff whole whole --metric reachable --fail-above 0 -q").err, "");
}

#[test]
fn a_crash_under_memcheck_puts_a_pass_in_doubt() {
    for (signal, is_crash) in [(11, true), (15, false)] {
        let text = format!(
            "==7== Process terminating with default action of signal {signal} (SIG)\n{}",
            crate::leaks::summary(0, 0)
        );
        let xml = fixture_text("inbox.memcheck.xml").replacen(
            "<error>",
            &format!("<fatal_signal>\n<signo>{signal}</signo>\n</fatal_signal>\n<error>"),
            1,
        );
        for log in [format!("==7== Memcheck, a memory error detector\n{text}"), xml] {
            let verdict = run("why --fail-above 1MiB -f json", log).json()["verdict"].to_string();

            assert_eq!(verdict.contains("ended the run"), is_crash, "{verdict}");
        }
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn the_manuals_recipe_catches_a_small_leak_and_a_hidden_growth() {
    let program = "#include <stdlib.h>
        void *volatile kept;
        void *index_words(void) { return malloc(INDEX); }
        void *warm_cache(void) { return malloc(20000000 - INDEX); }
        void answer(void) { kept = malloc(4000); if (!LEAKS) free(kept); }
        int main(void) {
            void *a = index_words(), *b = warm_cache();
            for (int i = 0; i < 200 && LEAKS < 2; i++) answer();
            free(a); free(b);
            for (int i = 0; i < 200 && LEAKS == 2; i++) answer();
        }";
    let folder = Folder::with(&[("app.c", program)]);
    let manual = fixture_text("../docs/leaks.md");
    let recipe = manual.lines().filter_map(|line| line.strip_prefix("heapflame diff baseline"));
    let record = |flags: &str, name: &str| {
        folder.sh(&format!("cc -g {flags} app.c -o app"));
        folder.run(&format!("record -o peak.svg --massif-out {name}.massif -- ./app")).ok();
    };
    record("-DINDEX=200000 -DLEAKS=0", "baseline");
    for (flags, status, at_exit, words) in [
        ("-DINDEX=200000 -DLEAKS=0", 0, 0, "**Passed:**"),
        ("-DINDEX=200000 -DLEAKS=0 -Dwarm_cache=fill_cache", 0, 0, "**Passed:**"),
        ("-DINDEX=200000 -DLEAKS=1", 3, 3, "**Failed:** `answer`"),
        ("-DINDEX=200000 -DLEAKS=2", 0, 3, "**Passed:**"),
        ("-DINDEX=8000000 -DLEAKS=0", 3, 0, "**Failed:** `index_words`"),
    ] {
        record(flags, "new");
        let statuses =
            recipe.clone().map(|rest| folder.run(&format!("diff baseline{rest}")).status);
        assert_eq!(Vec::from_iter(statuses), [status, at_exit], "{flags}");
        assert!(folder.read("growth.md").starts_with(words), "{flags}");
        let result = folder.run("diff baseline.massif new.massif --metric at-exit --fail-above 0");
        assert_eq!(result.status, at_exit, "{flags}");
    }
}
