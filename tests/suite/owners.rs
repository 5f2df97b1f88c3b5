//! Whose code a frame is.

use heapflame::{Owner, Profile, ReadOptions, Selection, Stacks, Transform};
use proptest::prelude::*;

use crate::{model, support::*};

fn read(text: &str, selection: &str, transform: &Transform) -> Vec<Stacks> {
    let mut options = ReadOptions::default();
    options.keep = selection.parse().unwrap();
    let mut profile = Profile::from_reader(text.as_bytes(), &options).unwrap();
    transform.apply_all(&profile.trees(&options.keep).unwrap()).unwrap()
}

/// A letter for the owner of each frame of the first stack, outermost first.
fn owners_with(command: &str, stacks: &[&str], transform: &Transform) -> String {
    let text = massif(&[("peak", &placed(stacks))]).replace("./app", command);
    let all = read(&text, "peak", transform);
    let weight: u64 = stacks[0].rsplit_once(' ').unwrap().1.parse().unwrap();
    let (frames, _) = all[0].frames().find(|&(_, other)| other == weight).unwrap();
    frames.iter().map(|frame| format!("{:?}", frame.owner).remove(0)).collect()
}

fn owners(command: &str, stacks: &[&str]) -> String {
    owners_with(command, stacks, &Transform::default())
}

#[test]
fn evidence_beats_the_lists_of_names() {
    for (stack, expected) in [
        (
            "main@109100 (a.cc:1);core::Engine::load()@109200 (a.cc:2);alloc::Pool::grow()@109300 (b.cc:3) 9",
            "PPP",
        ),
        (
            "main@109100 (a.c:1);slurp@109200 (fileops.c:2);_IO_file_open@4900000 (fileops.c:9) 9",
            "PPR",
        ),
        ("main@109100 (a.c:1);getline@109200 (text.c:2);getline@4900000 (getline.c:9) 9", "PPR"),
        (
            "main@109100 (a.cc:1);fmt::pad()@109200 (a.cc:2);fmt::v9::grow()@109300 (format.h:3) 9",
            "PPL",
        ),
        ("main@109100 (a.c:1);mmap@4900000 (mmap64.c:46);__mmap64@4900000 (mmap64.c:58) 9", "PRR"),
        (
            "main@109100 (/w/vendor/app/a.c:1);f@109200 (/w/vendor/app/x/f.c:1);g@109300 (/w/vendor/app/vendor/g.c:1) 9",
            "PPL",
        ),
    ] {
        assert_eq!(owners("./app", &[stack]), expected, "{stack}");
    }
}

#[test]
fn a_library_named_after_the_program_or_built_with_it_is_its_own() {
    let stack = "main@109100 (in /usr/bin/jq);jq_next@4860000 (in /lib/libjq.so.1);onig_new@4A00000 (in /lib/libonig.so.5) 9";
    assert_eq!(owners("jq", &[stack]), "PPL");
    assert_eq!(owners("jq", &[&stack.replace("libjq", "libjquery")]), "PLL");
    assert_eq!(
        owners(
            "jq",
            &["main@109100 (main.c:1);jq_next@4860000 (execute.c:1);jv_new@4861000 (jv.c:1) 9"]
        ),
        "PPP"
    );
    let built = "main@109100 (in /w/build/app);run@4860000 (in /w/build/lib/libengine.so);z@4A00000 (in /lib/libz.so.1) 9";
    assert_eq!(owners("./app", &[built]), "PPL");
    let sources = "main@109100 (/w/app/src/a.c:1);run@4860000 (/w/app/engine/e.c:1);z@4A00000 (/build/zlib/z.c:1) 9";
    assert_eq!(owners("./app", &[sources]), "PPL");
}

#[test]
fn a_bare_inlined_name_goes_with_its_host_unless_its_file_says_otherwise() {
    let stack = "main@109100 (a.cc:1);nlohmann::parse()@109200 (parser.hpp:1);key@109200 (sax.hpp:2);\
        allocate@109200 (new_allocator.h:3);operator()@109200 (a.cc:4) 9";
    assert_eq!(owners("./app", &[stack]), "PLLRP");
}

#[test]
fn a_library_is_not_the_program_for_being_built_into_it() {
    for (inside, expected) in [
        ("shop::Item::_InternalParse()@109300 (item.pb.cc:9)", "PPL"),
        ("shop::Item::_InternalParse()@109300 (in /w/app)", "PPL"),
        ("SDL_CreateSurface@109300 (SDL_surface.c:9);fill@109400 (SDL_surface.c:2)", "PPLL"),
        ("QByteArray::resize(int)@5000000 (qbytearray.cpp:9)", "PPL"),
        ("QPlot::draw()@109300 (qplot.cpp:9)", "PPP"),
        (
            "Matrix@109200 (Matrix.h:9);resize@109200 (Storage.h:2);grow@109200 (Memory.h:2)",
            "PPLLL",
        ),
        ("add@109200 (book.h:9);grow@109200 (shelf.h:2)", "PPPP"),
        ("stash::store::put()@109300 (stash.hpp:9)", "PPL"),
        (
            "sqlite3_step@200000 (in /w/app);fetch@210000 (in /w/app);sqlite3Malloc@220000 (in /w/app)",
            "PPLLL",
        ),
    ] {
        let stack = format!("main@109100 (a.cc:1);load()@109200 (a.cc:2);{inside} 9");
        assert_eq!(owners("./app", &[&stack]), expected, "{inside}");
    }
    let outside = "main@109100 (/w/src/a.c:1);read@109200 (/w/ext/csv/csv.c:2) 9";
    assert_eq!(owners("./app", &[outside]), "PL");
}

#[test]
fn lines_outside_the_executable_are_the_programs_unless_the_system_has_them_too() {
    let own = "main@109100 (a.c:1);draw@4850000 (tiles.c:2) 9";
    assert_eq!(owners("./app", &[own]), "PP");
    assert_eq!(
        owners("./app", &[own, "main@109100 (a.c:1);g_strdup@4A00000 (gstrfuncs.c:2) 1"]),
        "PL"
    );
    let loader =
        "main@4001200 (a.c:1);_dl_open@4016000 (dl-open.c:2);openaux@4017000 (dl-deps.c:3) 9";
    assert_eq!(owners("./app", &[loader]), "PRR");
    let of_32_bits = "main@8048100 (a.c:1);malloc@41D0000 (malloc.c:2);brk@4250000 (brk.c:3) 9";
    assert_eq!(owners("./app", &[of_32_bits]), "PRR");
}

#[test]
fn an_extension_is_the_program_and_its_interpreter_is_not() {
    let stack = "main@109100 (in /usr/bin/python3);fill@4A00000 (in /w/grid.cpython-311.so);\
        PyList_New@109200 (in /usr/bin/python3) 9";
    assert_eq!(owners("python3", &[stack]), "LPL");
}

#[test]
fn a_crate_is_judged_by_more_than_the_first_word_of_its_name() {
    let called = |name: &str| {
        let frames = ["std::rt::lang_start", "app::main", name].into_iter().zip(1..);
        let frames =
            frames.map(|(name, at)| format!("{name}@109{at}00 (in /w/shop/target/release/app)"));
        owners("./app", &[&(frames.collect::<Vec<_>>().join(";") + " 9")]).pop().unwrap()
    };
    let crates =
        ["image_cache::get", "shop::Tree<K>::add", "serde_json::parse", "slabs::Tree<K>::add"];
    assert_eq!(crates.map(called), ['P', 'P', 'L', 'L']);
}

#[test]
fn a_workspace_is_the_program_and_its_dependencies_are_not() {
    for name in ["relay", "relay-paths"] {
        let all =
            read(&fixture_text(&format!("holders/{name}.massif")), "peak", &Transform::default());
        let mut own_files = std::collections::BTreeSet::new();
        for frame in all[0].frames().flat_map(|(frames, _)| frames) {
            assert!(
                !frame.name.starts_with("tokio::") || frame.owner == Owner::Library,
                "{frame:?}"
            );
            if frame.owner == Owner::Program {
                own_files.insert(frame.file.unwrap().rsplit('/').next().unwrap());
            }
        }
        assert_eq!(Vec::from_iter(own_files), ["lib.rs", "main.rs"], "{name}");
    }
    let modules =
        run("--granularity module -f folded", fixture_text("holders/relay-paths.massif")).ok();
    assert!(modules.contains("tokio;relay;ledger;") && !modules.contains(".rs]"), "{modules}");
}

#[test]
fn own_and_library_do_not_match_inside_arguments() {
    let stack = "main@109100 (a.cc:1);app::keep<zip::File>(zip::File)@109200 (a.cc:2);zip::open()@109300 (z.cc:1);\
        std::vector<app::Item>::resize(int)@109400 (stl_vector.h:1) 9";
    for (own, library, expected) in [("app::", "zip::", "PPLR"), ("nothing", "keep<zip", "PLPR")] {
        let mut transform = Transform::default();
        (transform.own, transform.library) =
            (vec![own.parse().unwrap()], vec![library.parse().unwrap()]);
        assert_eq!(owners_with("./app", &[stack], &transform), expected);
    }
}

#[test]
fn frames_keep_their_location() {
    let text =
        massif(&[("peak", &placed(&["main@109100 (in /opt/app);xmalloc@109200 (a.c:7) 9"]))]);
    let all = read(&text, "peak", &Transform::default());
    let (frames, _) = all[0].frames().next().unwrap();
    let facts: Vec<_> = frames
        .iter()
        .map(|f| (f.name, f.file, f.line, f.address, f.module, f.is_wrapper))
        .collect();
    assert_eq!(
        facts,
        [
            ("main", None, None, Some(0x10_9100), Some("/opt/app"), false),
            ("xmalloc", Some("a.c"), Some(7), Some(0x10_9200), None, true)
        ]
    );
}

fn judged(stacks: &Stacks) -> Vec<String> {
    let describe =
        |(frames, weight): (Vec<heapflame::Frame<'_>>, u64)| format!("{frames:?} {weight}");
    let mut all: Vec<String> = stacks.frames().map(describe).collect();
    all.sort();
    all
}

fn assert_owners_stand(text: &str) {
    let transform = Transform::default();
    for together in read(text, "all", &transform) {
        let alone = read(text, &together.snapshot().number().to_string(), &transform);
        assert_eq!(judged(&alone[0]), judged(&together));
    }
}

#[test]
fn only_the_peak_decides_owners() {
    // Alone, the first tree would not show that the executable is at low addresses.
    let (early, peak) =
        (placed(&["init@4860000 (/z/plugin.c:1) 1"]), placed(&["main@109100 (a.c:1) 9"]));
    let text = massif(&[("detailed", &early), ("peak", &peak), ("empty", "0")]);
    let first = read(&text, "0", &Transform::default());
    assert_eq!(first[0].frames().next().unwrap().0[0].owner, Owner::Library);
    assert_owners_stand(&text);
    for name in ["search.massif", "tiles-v0.massif", "holders/pools.massif", "holders/relay.massif"]
    {
        assert_owners_stand(&fixture_text(name));
    }
    let broken_peak = text.replace("n0: 9 ", "n0: 10 ");
    assert_eq!(
        Profile::from_reader(broken_peak.as_bytes(), &ReadOptions::default())
            .unwrap()
            .trees(&Selection::first())
            .unwrap()
            .len(),
        1
    );
}

proptest! {
    #![proptest_config(model::seeded(150))]

    #[test]
    fn a_snapshots_owners_do_not_depend_on_the_selection(trees in model::trees(true), more in model::trees(true)) {
        assert_owners_stand(&model::raw(&[trees, more].concat()));
    }
}

#[test]
fn a_crate_and_its_executable_are_one_module() {
    let text = peak_of(&["shop_server::main (main.rs:1);load (main.rs:9) 5"])
        .replace("./app", "./shop-server");
    assert_eq!(run("--granularity module -f folded", text).ok(), "shop_server 5\n");
}

#[test]
fn go_is_known_in_folded_stacks_too() {
    let stack =
        "runtime.main;main.main;a.io/shop.Load;bytes.Clone;runtime.growslice;runtime.mallocgc 9\n";
    assert_eq!(holders("", stack), ["a.io/shop.Load 9"]);
}
