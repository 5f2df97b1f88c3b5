//! What `why` says beside the holders, and what it must not say.

use crate::support::*;

#[track_caller]
fn says(arguments: &str, input: impl AsRef<[u8]>, said: &[&str], unsaid: &[&str]) {
    let text = run(&format!("why --no-symbolize {arguments}"), input).ok();
    assert!(said.iter().all(|words| text.contains(words)), "wanted {said:?} in {text}");
    assert!(!unsaid.iter().any(|words| text.contains(words)), "wanted no {unsaid:?} in {text}");
}

#[test]
fn the_runtimes_own_memory_is_explained_without_advice_on_symbols() {
    for (stack, words) in [
        (
            "_dl_init (dl-init.c:9);call_init (dl-init.c:7);??? (in /lib/libstdc++.so.6)",
            "emergency pool",
        ),
        ("??? (in /lib/ld-linux-x86-64.so.2);??? (in /lib/libstdc++.so.6)", "emergency pool"),
        ("call_init (dl-init.c:7);pool (eh_alloc.cc:235)", "emergency pool"),
        (
            "main;puts (ioputs.c:4);_IO_file_doallocate (filedoalloc.c:101)",
            "most of it is stdio's buffer",
        ),
        ("main;dlopen (dlopen.c:8);_dl_new_object (dl-object.c:92)", "dynamic loader"),
    ] {
        let in_libraries = peak_of(&[&format!("{stack} 72704")]).replace("0x10900", "0x490000");
        let input = in_libraries.replace("0x4900002: main", "0x109002: main");
        says("", input, &[words], &["debug symbols"]);
    }
    says(
        "",
        "app::main;std::backtrace_rs::symbolize::resolve;alloc::alloc::alloc 9\n",
        &["to print a backtrace"],
        &[],
    );
    says("", "runtime.newproc1;runtime.malg 9\n", &["each goroutine"], &[]);
}

#[test]
fn the_programs_memory_is_not_taken_for_the_runtimes() {
    for stack in [
        "call_init (dl-init.c:7);load_tables;??? (in /lib/libstdc++.so.6)",
        "main;fail;__cxa_allocate_exception (eh_alloc.cc:284)",
        "call_init (dl-init.c:7);??? (in /usr/lib/libglib-2.0.so.0)",
    ] {
        says("", peak_of(&[&format!("{stack} 72704")]), &[], &["emergency", "loader"]);
    }
}

#[test]
fn markers_and_small_holders_get_no_number() {
    let input = peak_of(&["* 5000", "main;load 3000", "main;parse 1990", "main;log 10"]);
    let rest =
        "1 more, with 10 B, under 1%. Without a known holder: 4.9 KiB, 50%, in [below threshold]";
    says("", &input, &["1. load", "2. parse", rest], &["3. "]);
    says("-n 0", &input, &["3. log"], &["4. "]);
    assert_eq!(holders("", &input).len(), 4);
}

#[test]
fn where_every_holder_is_small_the_largest_are_still_named() {
    let input: String = (0..300).map(|number| format!("main;step{number} 5\n")).collect();
    says("", input, &["5. step", "295 more"], &[]);
}

#[test]
fn memory_far_above_the_heap_is_said_first_and_rules_out_no_leak() {
    let run = |pages: &str| {
        format!(
            "v 10400 3\nI 1000 1\ns 3 app\ns 4 main\ni 1000 1 2\nt 1 0\na 400 1\n+ 0\nc a\nR {pages}\n- 0\nc 14\n# ips: 1\n"
        )
    };
    let first = "of heap\n\nResident memory reached 64.0 MiB, but the heap only 1.0 KiB";
    says("--strict", run("4000"), &[first], &["no block was lost"]);
    says("", run("400"), &["no block was lost"], &["Resident"]);
}

#[test]
fn goroutines_stacks_are_mentioned_when_they_outweigh_the_heap() {
    let dump = |bytes: u64| {
        format!(
            "heap profile: 1: 64 [1: 64] @ heap/2\n1: 64 [1: 64] @ 0x10\n#\t0xf\tmain.main+0x1\tmain.go:3\n\n# runtime.MemStats\n# Stack = {bytes} / {bytes}\n"
        )
    };
    says("", dump(8 << 20), &["goroutines' stacks take up to another 8.0 MiB"], &[]);
    says("", dump(1 << 19), &["main.main"], &["goroutine"]);
    let dumps = [dump(4 << 20), dump(8 << 20), dump(0)];
    let series = Folder::with(&[("h.1", &dumps[0]), ("h.2", &dumps[1]), ("h.3", &dumps[2])]);
    let words = series.run("why h.1 h.2 h.3").ok();
    assert!(words.contains("goroutines' stacks take up to another 8.0 MiB"), "{words}");
}

#[test]
fn a_profile_of_a_launcher_says_that_the_wrong_process_was_recorded() {
    for (command, module, advice) in [
        ("./serve.sh", "/opt/shell", "--trace-children=yes"),
        ("./serve", "/usr/bin/dash", "--trace-children=yes"),
        ("/bin/bash -c ./app", "/usr/bin/bash", "--trace-children=yes"),
        ("make check", "/usr/bin/make", "--trace-children=yes"),
        ("mpiexec.hydra -n 2 ./app", "/usr/bin/mpiexec.hydra", "put the profiler after it"),
    ] {
        let input = peak_of(&[&format!("??? (in {module}) 9")]).replace("./app --fast", command);
        says("", &input, &["of heap\n\nThis is the heap of", advice], &["symbols"]);
        assert!(run("-f svg", &input).ok().contains("This is the heap of"));
        for command in ["why -f json", "top", "-f folded"] {
            run(command, &input).says(advice).ok();
        }
    }
    says("", peak_of(&["main 1"]).replace("./app", "./shash"), &[], &["This is the heap"]);
}

#[test]
fn a_trend_is_not_claimed_across_dips_that_only_the_totals_show() {
    let run = |sizes: [u64; 4], between: u64| {
        let trees = sizes.map(|size| tree(&["main;table 500", &format!("main;parse {size}")]));
        let between = between.to_string();
        massif(
            &trees
                .iter()
                .flat_map(|tree| [("detailed", &**tree), ("empty", &*between)])
                .collect::<Vec<_>>(),
        )
    };
    says("-n 1", run([900; 4], 1400), &["stayed level"], &[]);
    says("-n 1", run([900; 4], 1000), &["parse"], &["stayed level"]);
    says("-n 1", run([1000, 2000, 3000, 4000], 4000), &["grew steadily"], &[]);
    says("-n 1", run([1000, 2000, 3000, 4000], 500), &["parse"], &["grew steadily"]);
}

#[test]
fn bytes_that_were_allocated_in_all_are_not_said_to_be_held() {
    for (file, metric, verb) in [
        ("leak.dhat.json", "allocated", ") allocated "),
        ("leak.xtree.ms", "totB", ") allocated "),
        ("leak.xtree.ms", "totFdB", ") accounts for "),
        ("carts.pprof", "alloc_space", ") allocated "),
        ("cache.heaptrack.txt", "temporary-blocks", ") accounts for "),
    ] {
        let input = std::fs::read(fixture(file)).unwrap();
        says(&format!("--metric {metric}"), &input, &[verb], &[" holds "]);
        assert!(run(&format!("-f svg --metric {metric}"), &input).ok().contains(&verb[1..]));
    }
}

#[test]
fn only_a_sure_library_is_said_to_be_one() {
    says("", peak_of(&["parse (/usr/include/yaml/parse.c:3) 9"]), &["(in a library"], &[]);
    says("", peak_of(&["parse (/w/a/ext/yaml/parse.c:3) 9"]), &["perhaps"], &["(in a library"]);
}

fn dhat_crate(frames: &[&str]) -> String {
    let stack: Vec<usize> = (0..frames.len()).collect();
    let record =
        serde_json::json!({"tb": 9, "tbk": 1, "gb": 9, "gbk": 1, "eb": 0, "ebk": 0, "fs": stack});
    format!(
        r#"{{"dhatFileVersion": 2, "mode": "rust-heap", "bklt": true, "cmd": "app.exe", "pps": [{record}], "ftbl": {frames:?}}}"#
    )
}

#[test]
fn a_stack_that_starts_inside_a_container_was_cut() {
    let inner = "0x1: alloc::raw_vec::finish_grow (raw_vec.rs:1:1)";
    says(
        "",
        dhat_crate(&[inner, "0x2: alloc::vec::Vec<T>::push (mod.rs:1:1)"]),
        &["trim_backtraces"],
        &[],
    );
    says("", dhat_crate(&[inner, "0x2: app::run (main.rs:1:1)"]), &[], &["trim_backtraces"]);
}

#[test]
fn windows_name_for_code_without_symbols_is_no_function() {
    says(
        "",
        dhat_crate(&["0x1: __ImageBase (???:0:0)"]),
        &["[app.exe]", "without symbols", ".pdb"],
        &["__ImageBase"],
    );
}

#[test]
fn what_was_live_at_exit_is_not_blamed_on_what_a_filter_leaves() {
    let input = "v 10400 3\ns 3 app\ns 3 big\ns 5 small\ni 10 1 2\ni 20 1 3\nt 1 0\nt 2 0\na 400 1\na 10 2\n+ 0\n+ 1\nc a\n# ips: 1\n";
    says("", input, &["the largest part by big"], &[]);
    says("--focus small", input, &["still held 16 B"], &["largest part"]);
}
