//! Who holds each byte, in every command.

use heapflame::{Granularity, Profile, ReadOptions, Selection, Transform};
use proptest::prelude::*;
use serde_json::json;

use crate::{model, support::*};

fn recorded(name: &str) -> String {
    fixture_text(&format!("holders/{name}.massif"))
}

#[test]
fn a_chain_of_wrappers_is_passed_over_by_name_and_by_shape() {
    assert_eq!(
        holders("", &recorded("pools")),
        [
            "queue_frame pools.c:26 600000",
            "load_atlas pools.c:22 300000",
            "load_names pools.c:24 100000"
        ]
    );
    assert_eq!(holders("", &recorded("pools-stripped")), ["[pools] 1000000"]);
    let inside =
        peak_of(&["main;load;xmalloc;??? (in /opt/app) 7", "main;load;??? (in /opt/app) 2"]);
    assert_eq!(holders("", &inside), ["load app.c:1 7", "[app] 2"]);
    assert_eq!(holders("--alloc-fn ^queue", &recorded("pools"))[0], "main pools.c:31 600000");
}

#[test]
fn a_function_with_a_purpose_is_no_wrapper_however_many_call_it() {
    let with_callers = |name: &str, count: u64| {
        let stacks: Vec<String> =
            (0..count).map(|caller| format!("main;caller_{caller};{name} 1")).collect();
        holders("", &peak_of(&stacks.iter().map(String::as_str).collect::<Vec<_>>())).len()
    };
    assert_eq!(
        [with_callers("remember", 9), with_callers("obtain", 2), with_callers("need", 9)],
        [1, 1, 1]
    );
    assert_eq!(with_callers("obtain", 3), 3);
    let test = peak_of(&["main;test_malloc();std::vector<int>::resize(int) 5"]);
    assert_eq!(holders("", &test), ["test_malloc app.c:1 5"]);
}

#[test]
fn a_workspace_on_an_async_runtime_has_the_same_holders_with_and_without_paths() {
    let plain = holders("", &recorded("relay"));
    assert_eq!(
        plain[..2],
        ["ledger::Ledger::record lib.rs:9 1000000", "relay::serve main.rs:9 600000"]
    );
    assert!(plain[2].starts_with("relay::main main.rs:24 "));
    let full = holders("", &recorded("relay-paths")).join("\n");
    assert_eq!(
        full.replace("/opt/demo/ledger/src/", "").replace("/opt/demo/relay/src/", ""),
        plain.join("\n")
    );
}

#[test]
fn a_header_only_library_is_not_the_program_and_a_lambda_counts_for_its_function() {
    for (name, file) in [("stock", "stock.cpp"), ("stock-paths", "/opt/demo/stock.cpp")] {
        let answer = run("why -f json", recorded(name)).json();
        let facts = |at: usize| {
            ["name", "file", "line", "via"].map(|key| answer["holders"][at][key].clone())
        };
        assert_eq!(
            facts(0),
            [json!("read_stock"), json!(file), json!(17), json!("basic_json::parse")]
        );
        assert_eq!(facts(1)[..3], [json!("Shelf::watch"), json!(file), json!(10)]);
    }
}

#[test]
fn a_closure_keeps_its_own_line() {
    let text = massif(&[(
        "peak",
        &placed(&[
            "app::main@109100 (main.rs:3);app::serve::{{closure}}@109200 (main.rs:20);{async_fn#0}@109200 (main.rs:9) 7",
            "app::main@109110 (main.rs:4);app::each@109300 (main.rs:30);call_once<app::fill::{closure_env#0}>@109300 (function.rs:1);\
             UnknownInlinedFun@109300 (main.rs:40) 5",
        ]),
    )]);
    for options in ["", "--tidy"] {
        assert_eq!(holders(options, &text), ["app::serve main.rs:9 7", "app::fill main.rs:40 5"]);
    }
}

#[test]
fn a_methods_closure_has_the_methods_name_and_is_not_its_own_caller() {
    let stack = "app::main@109100 (main.rs:3);app::Room::send@109200 (room.rs:8);\
                 call_once<app::{impl#0}::send::{closure_env#0}>@109200 (function.rs:1);{closure#0}@109200 (room.rs:9) 5";
    let holder = &run("why -f json", massif(&[("peak", &placed(&[stack]))])).json()["holders"][0];
    assert_eq!([&holder["name"], &holder["path"][0]["name"]], ["app::Room::send", "app::main"]);
}

#[test]
fn a_function_inlined_from_a_header_of_the_c_library_is_the_runtimes() {
    let stack = "main@109100 (a.c:3);getline@109100 (stdio.h:120) 5";
    assert_eq!(holders("", &massif(&[("peak", &placed(&[stack]))])), ["main a.c:3 5"]);
}

#[test]
fn without_the_programs_code_a_library_or_a_marker_or_the_leaf_holds() {
    let text = peak_of(&[
        "run (in /lib/libz.so);grow (in /lib/libz.so);zcalloc (in /lib/libz.so) 8",
        "*;xmalloc 4",
        "_dl_init (dl-init.c:1);??? (in /lib/libstdc++.so.6) 2",
    ]);
    assert_eq!(holders("", &text), ["grow 8", "[below threshold] 4", "[libstdc++.so.6] 2"]);
}

#[test]
fn functions_with_one_bare_name_stay_apart() {
    let text = peak_of(&["main;init (a.c:1) 5", "main;init (b.c:2) 3", "main;init (a.c:9) 1"]);
    assert_eq!(holders("", &text), ["init a.c:1 6", "init b.c:2 3"]);
}

#[test]
fn top_ranks_by_own_total_or_holder() {
    let text = peak_of(&["main;f (a.c:1);xmalloc 5", "main;f (a.c:2);xmalloc 4", "main;g 6"]);
    let first =
        |arguments: &str| run(&format!("top -f json {arguments}"), &text).json()["rows"][0].clone();
    assert_eq!([&first("")["name"], &first("--by total")["name"]], ["xmalloc", "main"]);
    assert_eq!(
        first("--by holder"),
        json!({
            "name": "f", "file": "a.c", "line": 1, "size": 9, "via": "xmalloc",
            "owner": "program", "certain": true, "guess": null,
            "lines": [
                {"file": "a.c", "line": 1, "size": 5, "via": "xmalloc"},
                {"file": "a.c", "line": 2, "size": 4, "via": "xmalloc"},
            ],
            "path": [{"name": "main", "file": "app.c", "line": 1, "size": 9}],
        })
    );
    let lines = run("top --by holder --granularity line", &text).ok();
    assert!(lines.ends_with("6 B  40.00%  g       app.c:1\n 5 B  33.33%  f       a.c:1    xmalloc\n 4 B  26.67%  f       a.c:2    xmalloc\n"), "{lines}");
}

#[test]
fn a_renamed_caller_cannot_hide_what_grew() {
    let folder = Folder::with(&[
        (
            "old",
            &peak_of(&[
                "main;before;cache (a.c:1);xmalloc 100",
                "main;before;cache (a.c:9);xstrdup 50",
            ]),
        ),
        (
            "new",
            &peak_of(&[
                "main;after;cache (a.c:3);xmalloc 100",
                "main;after;cache (a.c:11);xstrdup 80",
            ]),
        ),
    ]);
    assert_eq!(
        folder.run("diff old new -f json").json()["holders"],
        json!([{"name": "cache", "file": "a.c", "line": 11, "via": "xstrdup", "certain": true, "guess": null, "before": 150, "after": 180, "change": 30}])
    );
    assert!(
        folder
            .run("diff old new")
            .ok()
            .ends_with("+30 B   150 B  180 B  cache   a.c:11  xstrdup\n")
    );
    assert!(
        folder
            .run("diff old new -f svg")
            .ok()
            .contains(">cache grew by 30 B, to 180 B, at a.c:11<")
    );
}

#[test]
fn the_timeline_and_the_report_have_the_same_holders() {
    let text = recorded("pools");
    assert!(
        run("timeline", &text)
            .ok()
            .contains(">queue_frame (a guess) holds up to 585.9 KiB, at pools.c:26<")
    );
    let report = run("report", &text).ok();
    let holder = report
        .find("<code>queue_frame</code> (<code>pools.c:26</code>) holds 585.9 KiB, 60%")
        .unwrap();
    assert!(holder < report.find("<dl>").unwrap());
}

#[test]
fn the_timelines_label_is_of_its_dot() {
    let text = massif(&[("empty", "0"), ("peak", &tree(&["main 4096"])), ("empty", "8192")])
        .replace("extra_B=8", "extra_B=2048");
    let svg = run("timeline", &text).ok();
    assert!(svg.contains(">largest tree: snapshot 1, 4.0 KiB<"));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let dot = document.descendants().find(|node| node.has_tag_name("circle")).unwrap();
    let tick = document
        .descendants()
        .find(|node| node.has_tag_name("text") && node.text() == Some("4 KiB"))
        .unwrap();
    let grid_line = tick.prev_sibling_element().unwrap().attribute("d").unwrap();
    assert!(grid_line.contains(&format!(" {}H", dot.attribute("cy").unwrap())), "{grid_line}");
}

proptest! {
    #![proptest_config(model::seeded(200))]

    #[test]
    fn holders_add_up_to_the_total(
        trees in model::trees(true),
        switches: [bool; 5],
        granularity in prop::sample::select(&[Granularity::Function, Granularity::Line, Granularity::Module][..]),
        patterns in prop::array::uniform3(prop::sample::select(&["std", ".", "load|parse", "^app", "nothing"][..])),
    ) {
        let mut transform = Transform::default();
        [transform.tidy, transform.short_names, transform.collapse_recursion, transform.reverse, transform.overhead] = switches;
        transform.granularity = granularity;
        [transform.hide, transform.alloc_fn, transform.library] = patterns.map(|pattern| vec![pattern.parse().unwrap()]);
        let mut profile = Profile::from_reader(model::raw(&trees).as_bytes(), &ReadOptions::default()).unwrap();
        let stacks = transform.apply(&profile.tree(&Selection::first()).unwrap()).unwrap();
        let sizes: Vec<u64> = stacks.holders().iter().map(|holder| holder.size).collect();
        prop_assert_eq!(sizes.iter().sum::<u64>(), stacks.total());
        prop_assert!(sizes.is_sorted_by(|a, b| a >= b));
    }
}

#[test]
fn a_function_is_one_holder_where_it_is_inlined_and_where_it_is_not() {
    let with_whole = |whole: &str| {
        let called = format!("app::main@109100 (main.rs:1);{whole} 4");
        let inlined = "app::main@109200 (main.rs:2);pack@109200 (main.rs:8) 5";
        holders("", &massif(&[("peak", &placed(&[&called, inlined]))]))
    };
    assert_eq!(with_whole("app::pack@109300 (main.rs:9)"), ["app::pack main.rs:8 9"]);
    assert_eq!(with_whole("app::Bag::pack@109300 (main.rs:8)"), ["app::Bag::pack main.rs:8 9"]);
    assert_eq!(with_whole("app::Bag::pack@109300 (main.rs:30)").len(), 2);
    let closure = peak_of(&[
        "app::Bag::pack (bag.rs:4);app::impl$3::pack::closure$0 (bag.rs:6) 5",
        "app::Bag::pack (bag.rs:2) 4",
    ]);
    assert_eq!(holders("", &closure), ["app::Bag::pack bag.rs:6 9"]);
}

#[test]
fn a_stack_that_ends_in_the_runtime_goes_to_its_container_and_not_to_the_allocator() {
    let cut = "std::vector<int>::resize(int) (stl_vector.h:3);std::vector<int>::_M_default_append(int) (vector.tcc:2);\
        std::allocator<int>::allocate(int) (allocator.h:1) 9";
    assert_eq!(holders("", &peak_of(&[cut])), ["std::vector::resize stl_vector.h:3 9"]);
    let goroutine =
        "runtime.newproc1 (proc.go:3);runtime.malg (proc.go:2);runtime.mallocgc (malloc.go:1) 9";
    assert_eq!(holders("", &peak_of(&[goroutine])), ["runtime.malg proc.go:2 9"]);
}
