//! Demangling, and what makes two frames the same.

use heapflame::demangle;

use crate::support::*;

#[test]
fn symbols_of_every_scheme_are_demangled() {
    for (symbol, name) in [
        (
            "_$LT$F$u20$as$u20$alloc..boxed..FnBox$LT$A$GT$$GT$::call_box::hb525626947faae86",
            "<F as alloc::boxed::FnBox<A>>::call_box",
        ),
        ("app::gr$uf6$$udf$e", "app::größe"),
        ("app::run::_$u7b$$u7b$closure$u7d$$u7d$::hadd", "app::run::{{closure}}::hadd"),
        ("app::run::h0123456789abcdef", "app::run"),
        ("app::run::h0123456789abcdef.llvm.123", "app::run"),
        (
            "<app::Gr$uf6$$udf$e$LT$T$GT$$u20$as$u20$app..Fill$GT$::fill",
            "<app::Größe<T> as app::Fill>::fill",
        ),
        ("_ZN3app3run17h0123456789abcdefE.llvm.1853289815647694970", "app::run"),
        ("_ZN3app3run17h0123456789abcdefE.cold", "app::run.cold"),
        ("__ZN3app3run17h0123456789abcdefE", "app::run"),
        ("_RNvCs1234_3app3run", "app::run"),
        ("_RNvCs1234_3app3run.llvm.77", "app::run"),
        ("_ZN3foo4headE", "foo::head"),
        ("_Z3fooi.isra.0", "foo(int) [clone .isra.0]"),
        ("_Z3fooi.llvm.42", "foo(int)"),
        ("_Znwm@@GLIBCXX_3.4", "operator new(unsigned long)@@GLIBCXX_3.4"),
    ] {
        assert_eq!(demangle(symbol), name);
    }
}

#[test]
fn a_name_that_is_not_mangled_never_changes() {
    for name in [
        "f",
        "i",
        "Ss",
        "_Z3runEV",
        "_Rb_tree_insert",
        "_R",
        "_Z",
        "foo::hadd",
        "printf(char const*, ...)",
        "a$b$c",
        "f.llvm.1",
        "main::$_0::operator()() const",
        "puts@@GLIBC_2.2.5",
    ] {
        assert_eq!(demangle(name), name);
    }
}

#[test]
fn deep_templates_demangle_and_bombs_stay_mangled() {
    let nested = |depth: usize| format!("_Z1f{}i{}", "1AI".repeat(depth), "E".repeat(depth));
    assert_eq!(demangle(&nested(60)).matches("A<").count(), 60);
    assert_eq!(demangle(&nested(9000)), nested(9000));
    // Each parameter is a pair of the one before.
    let doubling: String =
        "0123456789ABCDEFGHIJKLMNOPQRSTUV".chars().map(|id| format!("S_IS{id}_S{id}_E")).collect();
    let bomb = format!("_Z1f1PIiiE{doubling}");
    assert_eq!(demangle(&bomb), bomb);
    assert!(demangle(&bomb[..32]).starts_with("f(P<int, int>, P<P<int, int>"));
}

#[test]
fn mangled_and_demangled_runs_have_the_same_functions() {
    let stacks = |name: &str| run("-f folded --tidy --short-names", fixture_text(name)).ok();
    assert_eq!(stacks("tiles-v0-mangled.massif"), stacks("tiles-v0.massif"));
    for name in ["tiles-legacy.massif", "tiles-legacy-mangled.massif", "search-mangled.massif"] {
        let folded = run("-f folded", fixture_text(name)).ok();
        assert!(!folded.contains('$') && !folded.contains("_ZN"), "{folded}");
    }
    assert!(
        run("-f folded --no-demangle", fixture_text("search-mangled.massif"))
            .ok()
            .contains(";_ZN6search5Index5buildEv;")
    );
}

#[test]
fn granularity_decides_what_merges() {
    let text = peak_of(&[
        "main (m.c:1);f (f.c:1) 1",
        "main (m.c:2);f (f.c:1) 2",
        "main (m.c:2);??? (in /lib/libz.so.1) 4",
        "??? 8",
    ]);
    assert_eq!(run("-f folded", &text).ok(), "[unknown] 8\nmain;[libz.so.1] 4\nmain;f 3\n");
    assert_eq!(
        run("-f folded --granularity line", &text).ok(),
        "[unknown] 8\nmain (m.c:1);f (f.c:1) 1\nmain (m.c:2);[libz.so.1] 4\nmain (m.c:2);f (f.c:1) 2\n"
    );
    assert!(
        run("-f folded --granularity address", &text)
            .ok()
            .contains("main (m.c:2) 0x109101;f (f.c:1) 0x109100 2\n")
    );
    let modules = peak_of(&[
        "main;app::run();app::load();std::vector<int>::resize(int);inflate (in /lib/libz.so.1) 3",
    ]);
    assert_eq!(run("-f folded --granularity module", modules).ok(), "app;std;[libz.so.1] 3\n");
}

#[test]
fn namesakes_in_different_files_are_different_frames() {
    let text = massif(&[(
        "peak",
        " n1: 5 0x1: init (a.rs:1)\n  n0: 5 0x1: app::main (m.rs:1)\n n1: 3 0x2: init (b.rs:1)\n  n0: 3 0x2: app::main (m.rs:2)\n n1: 1 0x3: init (a.rs:9)\n  n0: 1 0x3: app::main (m.rs:3)",
    )]);
    assert_eq!(run("-f folded", &text).ok(), "app::main;init 9\n");
    let tooltips: Vec<String> =
        boxes(&run("--all-frames", &text).ok()).into_iter().map(|drawn| drawn.tooltip).collect();
    assert_eq!(
        tooltips,
        [
            "all (9 B, 100.00%)",
            "app::main (9 B, 100.00%) chiefly at m.rs:1",
            "init (6 B, 66.67%) chiefly at a.rs:1",
            "init (3 B, 33.33%) at b.rs:1"
        ]
    );
    assert!(run("", &text).ok().contains(">init in b.rs  3 B<"));
    let frames = &run("-f speedscope", &text).json()["shared"]["frames"];
    assert_eq!(
        (&frames[1], &frames[2]["file"]),
        (&serde_json::json!({"name": "init", "file": "a.rs", "line": 1}), &"b.rs".into())
    );
    // Without inline information, one function's calls lie in headers too.
    assert_eq!(boxes(&run("", peak_of(&["main (m.c:1) 1", "main (util.h:1) 1"])).ok()).len(), 4);
}
