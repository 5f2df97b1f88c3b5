//! Which functions allocate for their callers.

use crate::support::*;

/// The name of the first holder, where the stacks are written as for [`tree`].
pub fn first(stacks: &[&str]) -> String {
    holders("", &peak_of(stacks))[0].split(' ').next().unwrap().to_owned()
}

fn first_in_json(profile: &str) -> serde_json::Value {
    run("why -f json", profile).json()["holders"][0].clone()
}

#[test]
fn an_arena_and_its_helpers_are_passed_over() {
    let stacks = ["main;log;arena_push;arena_grow 900", "main;route;arena_push;arena_grow 100"];
    assert_eq!(first(&stacks), "log");
    let callers = ["log", "route", "parse"];
    let stacks =
        callers.map(|name| format!("main;{name};shelf_take (shelf.c:9);restock (shelf.c:3) 5"));
    assert_eq!(holders("", &peak_of(&stacks.each_ref().map(String::as_str))).len(), 3);
}

#[test]
fn all_that_an_allocator_calls_is_its_own() {
    for inside in [
        "__rust_alloc_zeroed (main.rs:2);count_block (main.rs:9)",
        "<Counting as core::alloc::global::GlobalAlloc>::alloc (main.rs:9)",
        "malloc (malloc.c:9);carve_top (malloc.c:3);sbrk (sbrk.c:1);brk (brk.c:1)",
    ] {
        assert_eq!(first(&[&format!("main;render;{inside} 5")]), "render", "{inside}");
    }
}

#[test]
fn a_name_with_a_subject_needs_a_second_sign() {
    assert_eq!(first(&["main;prepare;malloc_rays 5"]), "malloc_rays");
    let decoded =
        ["main;play;decode_chunk 5", "main;seek;decode_chunk 5", "main;peek;decode_chunk 5"];
    assert_eq!(first(&decoded), "decode_chunk");
}

#[test]
fn a_wrapper_does_not_make_one_of_its_namesake() {
    let stacks = [
        "main;walk();World::chunk();Pool::chunk() 9",
        "main;spawn();Pool::chunk() 1",
        "main;light();Pool::chunk() 1",
    ];
    assert_eq!(first(&stacks), "World::chunk");
}

#[test]
fn the_projects_own_containers_are_passed_over() {
    for inside in [
        "strbuf_add;strbuf_grow;xrealloc",
        "util::SegVec<Row>::push(Row);util::SegVec<Row>::open_segment()",
        "pano::Array2D<int>::reshape() (Array2D.h:9);pano::acquire(int) (Array2D.h:2)",
        "HashMap::insert(int);HashMap::rehash()",
        "bufpool.Clone (bufpool.go:2);bufpool.Get (bufpool.go:9)",
    ] {
        assert_eq!(
            holders("", &peak_of(&[&format!("main;load;{inside} 9")])),
            ["load app.c:1 9"],
            "{inside}"
        );
    }
    let shared = peak_of(&["main;load;linked_list_append 9", "main;save;linked_list_append 1"]);
    assert_eq!(holders("", &shared), ["load app.c:1 9", "save app.c:1 1"]);
    let stacks = ["load", "save"].map(|caller| {
        format!("main;{caller};gc_array_append_vals (gc.c:9);gc_array_expand (gc.c:3) 9")
    });
    assert_eq!(first(&[&stacks[0], &stacks[1]]), "load");
    let inlined =
        placed(&["main@109100 (a.cpp:1);load@109200 (a.cpp:5);reshape@109200 (Array2D.h:9) 9"]);
    assert_eq!(holders("", &massif(&[("peak", &inlined)])), ["load a.cpp:5 9"]);
}

#[test]
fn a_container_with_a_subject_or_one_use_is_the_holder() {
    for (function, certain) in [
        ("RouteTable::insert(int)", true),
        ("LruCache<Page>::put(Page)", true),
        ("Map::load()", true),
        ("queue_frame", true),
        ("playlist_add", true),
        ("list_append", false),
    ] {
        let answer = run("why -f json", peak_of(&[&format!("main;load;{function} 9")])).json();
        let holder = &answer["holders"][0];
        assert_eq!(
            (&holder["path"][0]["name"], &holder["certain"]),
            (&"load".into(), &certain.into()),
            "{function}"
        );
    }
}

#[test]
fn a_helper_of_a_wrapper_can_be_named_as_the_holder() {
    let input =
        peak_of(&["main;parse (parse.c:2);arena_push (arena.c:9);arena_grow (arena.c:4) 9"]);
    assert_eq!(holders("", &input), ["parse parse.c:2 9"]);
    assert_eq!(holders("--not-alloc-fn ^arena_grow$", &input), ["arena_grow arena.c:4 9"]);
}

#[test]
fn an_arenas_file_does_not_make_a_wrapper_of_all_that_is_in_it() {
    assert_eq!(
        holders("", &peak_of(&["main (arena.c:9);scratch (arena.c:4) 9"])),
        ["scratch arena.c:4 9"]
    );
}

#[test]
fn a_plain_verb_in_a_file_about_memory_is_a_wrapper() {
    let input = peak_of(&["main;load;eng::Acquire(int) (Memory.cpp:9) 9"]);
    assert_eq!(holders("", &input), ["load app.c:1 9"]);
}

#[test]
fn a_function_that_only_allocates_for_other_files_is_a_guess() {
    for (file, certain) in [("samples.c", false), ("app.c", true)] {
        let stacks =
            ["echo", "track"].map(|caller| format!("main;{caller};make_samples ({file}:9) 9"));
        let answer = run("why -f json", peak_of(&[&stacks[0], &stacks[1]])).json();
        assert_eq!(
            (&answer["holders"][0]["name"], &answer["holders"][0]["certain"]),
            (&"make_samples".into(), &certain.into())
        );
    }
}

#[test]
fn a_small_helper_is_a_guess_and_a_method_with_a_subject_is_not() {
    for (stacks, certain) in [
        (&["main;put (db.c:4);pack (record.c:9) 9"][..], true),
        (&["main;put (db.c:4);read_file (record.c:9) 9"], false),
        (&["main;put (db.c:4);load_rules (record.c:9) 9"], true),
        (&["main;put (db.c:4);pack_order (util.c:9) 9"], false),
        (&["main;app::put() (db.cc:4);app::Cache::gulp() (cache.cc:9) 9"], true),
    ] {
        let holder = first_in_json(&peak_of(stacks));
        assert_eq!(
            (&holder["line"], &holder["certain"]),
            (&9.into(), &certain.into()),
            "{stacks:?}"
        );
    }
}

#[test]
fn a_copy_and_what_makes_it_count_for_whoever_asked() {
    for (inner, holder) in [
        ("Image::copy() (image.cc:9);Image::Image(int) (image.cc:3)", "undo"),
        ("av_packet_clone (packet.c:9);av_new_packet (packet.c:3)", "undo"),
        ("vstring_alloc (vstring.c:9)", "undo"),
        ("Int64Builder::append_value(long) (builder.cc:9)", "undo"),
        // These have a subject, or work of their own.
        ("copy_frame (codec.c:9)", "copy_frame"),
        ("copy_file (backup.c:9)", "copy_file"),
        ("Image::copy() (image.cc:9);remember_tile (tiles.cc:3)", "remember_tile"),
        ("Image::Image(int) (image.cc:3)", "Image::Image"),
    ] {
        assert_eq!(first(&[&format!("main;undo;{inner} 9")]), holder, "{inner}");
    }
}

#[test]
fn an_arenas_header_and_its_source_file_are_one() {
    let stack = "main;load;arena_alloc (arena.h:4);start_slab (arena.c:9) 9";
    assert_eq!(first(&[stack]), "load");
}

#[test]
fn a_part_of_a_likely_helper_is_a_guess_whose_flag_passes_over_both() {
    let stacks = ["mux", "log"]
        .map(|caller| format!("main;{caller};track_write (track.c:24);check_space (track.c:14) 9"));
    let profile = peak_of(&[&stacks[0], &stacks[1]]);
    assert!(run("why", &profile).ok().contains("use --alloc-fn '^track_write$'"));
    assert_eq!(holders("--alloc-fn ^track_write$", &profile), ["log app.c:1 9", "mux app.c:1 9"]);
}

#[test]
fn a_function_that_only_a_library_calls_to_allocate_is_a_guess() {
    for (callers, certain) in [
        ("track (/w/a/flow.c:2);fit (/w/a/vendor/array.c:3)", false),
        ("track (/w/a/flow.c:2)", true),
    ] {
        let profile =
            peak_of(&[&format!("main (/w/a/main.c:1);{callers};renew (/w/a/host.c:9) 9")]);
        let holder = first_in_json(&profile);
        assert_eq!(
            (&holder["line"], &holder["certain"]),
            (&9.into(), &certain.into()),
            "{callers}"
        );
    }
}

#[test]
fn signs_add_up_from_a_sure_holder_to_a_sure_wrapper() {
    for (function, holder, certain) in [
        ("Ledger::post(Order<int>) (ledger.cc:9)", "Ledger::post", true),
        ("Ledger<Order>::post() (ledger.cc:9)", "Ledger::post", false),
        ("Jagged<Order>::post() (jagged.h:9)", "rest", false),
        ("Recycler<Order>::restock() (recycler.h:9)", "rest", true),
        ("region_text (region.c:9)", "rest", false),
        ("concat (xalloc.c:9)", "rest", false),
        ("kh_put_ids (ids.c:5);kh_resize_ids (ids.c:6)", "kh_resize_ids", true),
        ("kh_put_ids (ids.c:5);kh_resize_ids (ids.c:5)", "rest", true),
        ("ids_put (ids.h:5);ids_resize (ids.h:5)", "rest", true),
        ("ipq_alloc (defrag.c:9)", "rest", false),
        ("px_alloc (defrag.c:9)", "rest", true),
        ("checked_calloc (solve.c:9)", "rest", true),
        ("Status::MergeFrom(Status const&) (status.cc:9)", "Status::MergeFrom", false),
        ("hm_put (hmap.c:9)", "rest", false),
        ("Order::Order(Order const&) (types.h:9)", "rest", true),
        ("Order::to_bytes() (order.cc:9)", "rest", true),
        ("Encoder::encode() (encoder.cc:9)", "Encoder::encode", true),
    ] {
        let profile = peak_of(&[&format!("main;rest (book.cc:2);{function} 9")]);
        let first = first_in_json(&profile);
        assert_eq!(
            (&first["name"], &first["certain"]),
            (&holder.into(), &certain.into()),
            "{function}"
        );
    }
}

#[test]
fn a_general_name_alone_makes_no_wrapper() {
    for function in ["Pool::fill()", "StringBuilder::append(char)", "take_bytes", "list_append"] {
        let holder = first(&[&format!("main;load;{function} 9")]);
        assert!(function.starts_with(&holder), "{function}: {holder}");
    }
}

#[test]
fn a_librarys_growth_is_no_sign_of_a_wrapper() {
    let stack = "main (/w/a/main.c:1);take_bytes (/w/a/main.c:2);grow (/w/a/vendor/array.c:9) 9";
    assert_eq!(first(&[stack]), "take_bytes");
}

#[test]
fn a_program_that_is_named_for_memory_has_no_general_home() {
    let stacks = ["save", "load"].map(|caller| format!("memory::main (in /w/memory);memory::{caller} (in /w/memory);memory::link (in /w/memory) 9"));
    let profile = peak_of(&[&stacks[0], &stacks[1]]).replace("cmd: ./app", "cmd: /w/memory");
    assert!(holders("", &profile)[0].starts_with("memory::link"));
}

#[test]
fn the_projects_own_folder_is_no_shared_place() {
    for (root, folder, is_shared) in
        [("notepad", "", false), ("utils", "", false), ("notepad", "utils/", true)]
    {
        let stack = format!(
            "main (/w/{root}/main.cc:1);Buffer::append() (/w/{root}/{folder}editor.cc:5) 9"
        );
        let text = run("why --explain", peak_of(&[&stack])).ok();
        assert_eq!(text.contains("shared place"), is_shared, "{text}");
    }
}

#[test]
fn explain_lists_the_signs_with_their_points() {
    let text = run("why --explain", peak_of(&["main;load;concat (xalloc.c:9) 9"])).ok();
    assert!(
        text.contains(
            "wrapper (some signs, a guess: general home +4, plain deed +1, other file +1)"
        ),
        "{text}"
    );
}

#[test]
fn a_source_file_with_a_second_ending_seems_generated() {
    for (file, holder) in [
        ("trip.msg.cpp", "on_fix"),
        ("trip.test.cpp", "note_position"),
        ("trip.cpp", "note_position"),
    ] {
        assert_eq!(first(&[&format!("main;on_fix;note_position ({file}:9) 9")]), holder, "{file}");
    }
}

#[test]
fn a_threads_generated_code_is_known_by_the_executables_folder() {
    let profile =
        peak_of(&["on_fix (/w/fleet/src/recorder.c:2);add_position (/w/fleet/gen/wire.c:9) 9"]);
    assert!(
        holders("", &profile.replace("cmd: ./app", "cmd: /w/fleet/app"))[0].starts_with("on_fix")
    );
}
