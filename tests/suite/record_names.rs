//! Recordings that give their answer without the binaries.

#![cfg(unix)]

use crate::support::*;

const ASYNC: &str = r#"
use std::task::{Context, Waker};
mod sessions {
    pub async fn remember(kept: &mut Vec<Vec<u8>>) { kept.push(vec![1; SIZE]); }
}
async fn serve(kept: &mut Vec<Vec<u8>>) { for _ in 0..50 { sessions::remember(kept).await } }
fn main() {
    let mut kept = vec![];
    let _ = std::pin::pin!(serve(&mut kept)).poll(&mut Context::from_waker(Waker::noop()));
    std::hint::black_box(&kept);
}"#;

fn record_async(folder: &Folder, size: &str, name: &str) -> String {
    std::fs::write(folder.path("app.rs"), ASYNC.replace("SIZE", size)).unwrap();
    folder.sh("rustc --edition 2024 -O -C debuginfo=1 app.rs");
    let run = folder.run(&format!("record -o {name}.svg --massif-out {name} -- ./app"));
    let said = run.err.clone();
    run.ok();
    said
}

#[test]
#[ignore = "needs Valgrind"]
fn every_command_gives_records_answer_once_the_binary_is_rebuilt_or_gone() {
    let folder = Folder::with(&[]);
    let said = record_async(&folder, "10000", "old");
    assert!(said.contains("1. app::sessions::remember (") && !said.contains("warning"), "{said}");
    let commands = [
        "why --explain",
        "top --by holder",
        "-f svg",
        "timeline",
        "report",
        "-f folded --symbolize",
    ];
    let answers = || {
        commands.map(|command| {
            let run = folder.run(&format!("{command} old"));
            (run.err.clone(), run.ok())
        })
    };
    let at_first = answers();
    assert_eq!(at_first[2].1, folder.read("old.svg"));

    record_async(&folder, "30000", "new");
    assert!(answers() == at_first);
    folder.sh("rm app app.rs; ms_print old >/dev/null");
    assert!(answers() == at_first);
    let diff = folder.run("diff old new --strict -f json");
    assert_eq!(diff.err, "");
    let grown = &diff.json()["holders"][0];
    assert_eq!(
        (&grown["name"], &grown["change"]),
        (&"app::sessions::remember".into(), &1_000_000.into())
    );

    // Data keeps the profiler's own names.
    folder.sh("grep -v '^#heapflame ' old >plain");
    assert_eq!(folder.run("old -f folded").ok(), folder.run("plain -f folded").ok());
}

/// The host loads each plugin in turn, and closes all but the last.
fn with_plugins(second: &str) -> Folder {
    let host = "#include <dlfcn.h>\n\
        int main(int count, char **words) { for (int i = 1; i < count; i++) {\n\
        void *plugin = dlopen(words[i], RTLD_NOW); ((void *(*)(void))dlsym(plugin, \"run\"))();\n\
        if (i + 1 < count) dlclose(plugin); } __builtin_free(__builtin_malloc(1)); }";
    let spell = "void *run(void) __attribute__((alias(\"load_words\")));\n\
        static void *load_words(void) { return __builtin_malloc(900000); }";
    let folder = Folder::with(&[("host.c", host), ("spell.c", spell), ("theme.c", second)]);
    folder.sh("cc -g host.c -o host -ldl; for p in spell theme; do cc -g -shared -fPIC $p.c -o $p.so; done");
    folder
}

#[test]
#[ignore = "needs Valgrind"]
fn a_plugin_that_was_closed_keeps_its_names_though_another_took_its_place() {
    let folder = with_plugins(
        "volatile int dark;\nvoid *run(void) { dark = 1; dark = 2; return __builtin_malloc(200000); }",
    );
    folder.run("record -q --massif-out run -- ./host ./spell.so ./theme.so").ok();
    folder.sh("rm host *.so");
    let run =
        folder.run("top --by holder run").says("same addresses in turn (spell.so and theme.so)");
    assert!(!run.err.contains("rejected"), "{}", run.err);
    let table = run.ok();
    assert!(table.find("load_words").unwrap() < table.find("theme.c:2").unwrap(), "{table}");
    assert_eq!(folder.first_holder("run").0, "load_words spell.c:2");
    assert!(folder.run("run -f svg").ok().contains("same addresses in turn"));
}

#[test]
fn stored_names_that_are_damaged_are_reported_and_stay_text() {
    let profile = |lines: &str| {
        let tree = placed(&["???@109100 (in /w/app) 9"]);
        massif(&[("peak", &tree)]) + "#heapflame format 1\n" + &lines.replace("@", "#heapflame ")
    };
    let frames = r#"@frames 109100 [{"symbol":"keep\u001b[2J","file":"/w/a.c","line":3,"new":1}]"#;
    let whole = format!("@binary lines /w/app\n{frames}\n");
    let named = &holders("--strict", &profile(&whole))[0];
    assert!(named.starts_with("keep") && named.ends_with("/w/a.c:3 9") && !named.contains('\x1b'));
    assert_eq!(holders("--no-symbolize", &profile(&whole)), ["[app] 9"]);
    for damaged in
        [format!("{frames}\n"), whole.replace("}]", ""), whole.replace(frames, "@frames 109100 []")]
    {
        run("why --strict", profile(&damaged)).fails(1, "cut short or unreadable");
    }
    let warned = profile(&format!("{whole}@binary-warning a part was missing\n"));
    run("why", warned).says("warning: ").says("a part was missing").ok();
}

#[test]
fn a_kept_recording_gives_its_stored_names_crates_and_blocks() {
    let text = fixture_text("recorded/format-1-names.massif");
    let first = "store::Journal::accept /opt/demo/vendor/store/src/lib.rs:7 1200000";
    assert_eq!(holders("--strict", &text)[0], first);
    let at_exit = run("why --metric at-exit -f json", &text).json();
    assert_eq!(at_exit["holders"][0]["blocks"], 12);
    assert!(run("--symbolize -f folded", &text).ok().contains("alloc::vec::from_elem"));
    // By its folder alone, the member under `vendor/` would be a library.
    let without_crates = text.replace("#heapflame crate ", "#heapflame later ");
    assert_eq!(run("why -f json", without_crates).json()["holders"][0]["owner"], "library");
}
