//! Names from the binaries of real programs, recorded with the real Valgrind.
#![cfg(all(target_os = "linux", feature = "symbols"))]

use crate::support::*;

const MASSIF: &str = "valgrind -q --tool=massif --threshold=0 --massif-out-file=p";
pub const LEAK: &str = "cache_reply cache.c:13";
const UNPROVEN: &str = "matched by addresses alone";

pub fn cache(script: &str) -> Folder {
    let folder = Folder::with(&[("cache.c", &fixture_text("programs/cache.c"))]);
    folder.sh(script);
    folder
}

/// `app` was recorded stripped, and `aside/full` is what it was stripped from.
fn stripped(flags: &str) -> Folder {
    cache(&format!(
        "mkdir aside; cc -g -O2 {flags} cache.c -o aside/full; strip aside/full -o app; {MASSIF} ./app"
    ))
}

#[test]
#[ignore = "needs Valgrind"]
fn an_inlined_async_function_has_its_own_name() {
    let folder = Folder::with(&[("app.rs", &fixture_text("programs/sessions.rs"))]);
    for split in ["off", "unpacked", "packed"] {
        folder.sh(&format!("rustc --edition 2024 -O -C debuginfo=1 -C split-debuginfo={split} app.rs; {MASSIF} ./app"));
        let (holder, err) = folder.first_holder("p");
        assert_eq!(
            (holder.as_str(), err.lines().count()),
            ("app::remember app.rs:9", 1),
            "{split}: {err}"
        );
        assert!(
            err.contains(UNPROVEN)
                && !folder.first_holder("p --no-symbolize").0.contains("remember")
        );
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn a_stripped_programs_debug_file_is_found_wherever_it_is() {
    let folder = stripped("");
    let id = folder.sh("objcopy --only-keep-debug aside/full aside/app.debug; readelf -n app | sed -n 's/.*Build ID: //p'");
    let id = id.trim();
    folder.sh(&format!(
        "mkdir -p cache/{id} ids/.build-id/{}; cp aside/app.debug cache/{id}/debuginfo",
        &id[..2]
    ));
    folder.sh(&format!("cp aside/app.debug ids/.build-id/{}/{}.debug", &id[..2], &id[2..]));
    for binary in ["aside/full", "aside/app.debug", "aside", "ids"] {
        let (holder, err) = folder.first_holder(&format!("p --binary {binary}"));
        assert!(holder == LEAK && !err.contains("warning"), "{binary}: {holder} {err}");
    }
    let cached = finish(folder.command().args(["why", "p"]).env("DEBUGINFOD_CACHE_PATH", "cache"));
    assert!(cached.ok().contains("1. cache_reply"));
    folder.sh(&format!(": > cache/{id}/debuginfo"));
    let missed = finish(folder.command().args(["why", "p"]).env("DEBUGINFOD_CACHE_PATH", "cache"));
    assert!(!missed.err.contains("debuginfo"), "{}", missed.err);
    for method in ["none", "zlib", "zlib-gnu", "zstd"] {
        folder.sh(&format!("objcopy --compress-debug-sections={method} aside/app.debug packed"));
        assert_eq!(folder.first_holder("p --binary packed").0, LEAK, "{method}");
    }
    folder.sh("mv app gone");
    assert!(folder.first_holder("p --binary aside/app.debug").1.contains("only debug information"));
}

#[test]
#[ignore = "needs Valgrind"]
fn a_debug_link_without_a_build_id_goes_by_its_checksum() {
    let folder = stripped("-Wl,--build-id=none");
    folder.sh("mkdir .debug; objcopy --only-keep-debug aside/full .debug/d; objcopy --add-gnu-debuglink=.debug/d app");
    assert_eq!(folder.first_holder("p").0, LEAK);
    folder.sh("echo >> .debug/d");
    let (holder, err) = folder.first_holder("p");
    assert!(holder.starts_with("app+0x") && err.contains(".debug/d as a source"), "{holder} {err}");
}

#[test]
#[ignore = "needs Valgrind"]
fn a_library_is_named_whether_or_not_it_was_stripped() {
    let folder = cache(&format!(
        "cc -g -O2 -shared -fPIC -DLIBRARY cache.c -o libstore.so; cp cache.c main.c
         cc -g -O2 -DCALLER main.c -o app -L. -lstore -Wl,-rpath,'$ORIGIN'; {MASSIF} ./app; mv p whole
         objcopy --only-keep-debug libstore.so store.debug; strip libstore.so; {MASSIF} ./app"
    ));
    assert_eq!(folder.first_holder("p --binary store.debug").0, LEAK);
    assert_eq!(folder.first_holder("whole --binary store.debug").0, LEAK);
    assert_eq!(folder.first_holder("whole --no-symbolize").0, LEAK);
}

#[test]
#[ignore = "needs Valgrind"]
fn split_dwarf_is_read_or_missed_aloud() {
    let folder = stripped("-gsplit-dwarf -gdwarf-4");
    assert_eq!(folder.first_holder("p --binary aside/full").0, LEAK);
    folder.sh("dwp -e aside/full; rm aside/*.dwo");
    assert_eq!(folder.first_holder("p --binary aside/full").0, LEAK);
    folder.sh("rm aside/full.dwp");
    assert!(
        folder.first_holder("p --binary aside/full").1.contains("cache.dwo, which cannot be found")
    );
}

#[test]
#[ignore = "needs Valgrind"]
fn a_rebuilt_binary_is_refused() {
    for flags in ["", "-no-pie"] {
        let folder = stripped(flags);
        let unnamed = folder.run("p -f folded").ok();
        folder.sh(&format!("sed -i 's/memset(kept, 1, bytes);/& usleep(1);/' cache.c; cc -g -O2 {flags} cache.c -o app"));
        for options in ["--symbolize", "--binary app"] {
            let result = folder.run(&format!("p -f folded --strict {options}"));
            assert_eq!(
                result.says("warning: p: rejected ").says("as after a rebuild").ok(),
                unnamed
            );
        }
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn a_build_with_moved_lines_never_overrules_the_profiles() {
    let folder = cache(&format!(
        "cc -g -O2 cache.c -o app; {MASSIF} ./app; sed -i '1s/$/\\n\\n/' cache.c; cc -g -O2 cache.c -o app"
    ));
    let (holder, err) = folder.first_holder("p");
    assert!(
        holder == LEAK && err.contains("has other line numbers") && !err.contains(UNPROVEN),
        "{holder} {err}"
    );
}

#[test]
#[ignore = "needs Valgrind"]
fn names_and_lines_are_those_of_addr2line() {
    let folder = stripped("-no-pie");
    let mut options = heapflame::ReadOptions::default();
    options.binaries = vec![folder.path("aside/full")];
    let tree = heapflame::Profile::open(folder.path("p"), &options)
        .unwrap()
        .tree(&heapflame::Selection::peak());
    let stacks = heapflame::Transform::default().apply(&tree.unwrap()).unwrap();
    let mut compared = 0;
    for (frames, _) in stacks.frames() {
        for location in frames
            .chunk_by(|a, b| a.address == b.address)
            .filter(|location| location[0].owner == heapflame::Owner::Program)
        {
            let spell = |frame: &heapflame::Frame<'_>| {
                format!("{}\n{}:{}\n", frame.name, frame.file.unwrap(), frame.line.unwrap())
            };
            let theirs = folder.sh(&format!(
                "addr2line -f -i -e aside/full {:#x} | sed 's/ (discr.*//'",
                location[0].address.unwrap()
            ));
            assert_eq!(location.iter().rev().map(spell).collect::<String>(), theirs);
            compared += 1;
        }
    }
    assert!(compared >= 10);
}

#[test]
#[ignore = "needs Valgrind"]
fn without_a_debug_file_functions_are_told_apart_and_data_only_suggests_it() {
    let folder = stripped("");
    let start = folder.sh("nm aside/full | sed -n 's/^0*\\(.*\\) t handle$/\\1/p'");
    assert_eq!(folder.first_holder("p").0, format!("app+0x{}", start.trim()));
    assert!(folder.run("why p").ok().contains("without symbols, most of it in app: install"));
    let plain = folder.run("p -f folded").says("pass --symbolize").ok();
    assert!(folder.run("report p").ok().contains("without symbols, most of it in app"));
    let named = folder.run("p -f folded --symbolize").says("most of it in app").ok();
    assert!(!plain.contains("+0x") && named.contains("+0x") && total(&plain) == total(&named));
    let off = folder.run("p -f folded --binary aside/full --no-symbolize");
    assert_eq!((off.out, off.err.as_str()), (plain, ""));
    assert!(folder.run("record -f folded -o - -- ./app").ok().contains("app+0x"));
}

#[test]
#[ignore = "needs Valgrind"]
fn a_diff_shows_no_change_that_only_naming_made() {
    let folder = stripped("");
    folder.sh(&format!("mv p old; cc -g -O2 -falign-functions=256 cache.c -o aside/new; strip aside/new -o app; {MASSIF} ./app"));
    let rows = |options: &str| {
        let result = folder.run(&format!("diff old p -f json {options}"));
        (result.err.contains("only one side"), result.json()["rows"].as_array().unwrap().len())
    };
    assert_eq!(rows("--binary aside/new"), (true, 0));
    assert_eq!(rows("--symbolize"), (true, 0));
    assert_eq!(rows("--binary aside/new --binary aside/full"), (false, 0));
    // Both fit now, but offsets do not line up from one build to the next.
    folder.sh("strip aside/full");
    assert_eq!(rows("--binary aside/full"), (false, 0));
}

#[test]
#[ignore = "needs Valgrind"]
fn a_file_that_is_no_binary_costs_a_warning() {
    let folder = stripped("");
    for (make, words) in [
        ("mkfifo app", "not a regular file"),
        ("ln -s /dev/zero app", "not a regular file"),
        ("truncate -s 500G app", "not an ELF file"),
        ("head -c 9000 aside/full > app", "cut short or corrupt"),
        ("head -c 40 aside/full > app; truncate -s 500G app", "as a source of names"),
    ] {
        folder.sh(&format!("rm app; {make}"));
        for options in ["", "--binary app"] {
            let (holder, err) = folder.first_holder(&format!("p {options}"));
            assert!(
                holder == "[app]" && err.contains("warning: p: rejected") && err.contains(words),
                "{make}: {err}"
            );
        }
    }
    folder.run("why p --binary absent").fails(1, "cannot read --binary absent");
}

#[test]
#[ignore = "needs Valgrind"]
fn no_damage_to_a_binary_panics_or_changes_the_total() {
    let folder = stripped("");
    let whole = std::fs::read(folder.path("aside/full")).unwrap();
    let mut options = heapflame::ReadOptions::default();
    options.binaries = vec![folder.path("app")];
    for at in (0..whole.len())
        .filter(|&at| whole[at] != 0 || at % 8 == 7 && at.min(whole.len() - at) < 3000)
    {
        let mut damaged = whole.clone();
        damaged[at] ^= 0xff;
        std::fs::write(folder.path("app"), damaged).unwrap();
        let tree = heapflame::Profile::open(folder.path("p"), &options)
            .unwrap()
            .tree(&heapflame::Selection::peak())
            .unwrap();
        assert_eq!(
            heapflame::Transform::default().apply(&tree).unwrap().total(),
            tree.snapshot().heap()
        );
    }
}

#[test]
#[ignore = "needs binutils for arm64"]
fn arm64_is_named_at_any_load_address() {
    let function = |number: usize| {
        let call = if number == 3 {
            "blr x1".to_owned()
        } else {
            format!("bl f{}", number.saturating_sub(1))
        };
        format!(
            ".type f{number}, %function\nf{number}:\n{}{call}\nret\n.size f{number}, .-f{number}\n",
            "nop\n".repeat(number)
        )
    };
    let folder = Folder::with(&[("a.s", &(0..6).map(function).collect::<String>())]);
    folder.sh("aarch64-linux-gnu-as -g a.s -o a.o; aarch64-linux-gnu-ld -shared a.o -o liba.so");
    let starts = folder.sh("aarch64-linux-gnu-nm -n liba.so | awk '/ f[0-9]/ { print $1 }'");
    for (bias, is_named) in [(0x18_0000, true), (0x400_0000, true), (0x400_0004, false)] {
        let call = |(start, number): (&str, u64)| {
            format!(
                "???@{:X} (in /lib/liba.so)",
                bias + u64::from_str_radix(start, 16).unwrap() + 4 * number + 3
            )
        };
        let mut frames: Vec<String> = starts.lines().zip(0..).map(call).collect();
        frames.reverse();
        std::fs::write(
            folder.path("p"),
            massif(&[("peak", &placed(&[&(frames.join(";") + " 7")]))]),
        )
        .unwrap();
        assert_eq!(
            folder.run("p -f folded --binary liba.so").ok() == "f5;f4;f3;f2;f1;f0 7\n",
            is_named
        );
    }
}

#[test]
fn a_format_without_addresses_says_that_binaries_are_not_used() {
    run("top --binary .", "main;f 5\n").says("--binary is not used").ok();
}

#[test]
#[ignore = "needs Valgrind"]
fn of_two_builds_with_one_layout_only_the_one_that_ran_gives_names() {
    let folder = stripped("");
    folder.sh("sed s/cache_reply/other_reply/g\\;s/handle/answer/g cache.c > twin.c; cc -g -O2 twin.c -o twin");
    let both = "p --binary twin --binary aside/full";
    let (holder, err) = folder.first_holder(both);
    assert!(
        holder == LEAK && err.contains("rejected twin") && err.contains("likelier"),
        "{holder} {err}"
    );
    folder.sh("rm app");
    let (holder, err) = folder.first_holder(both);
    assert!(holder == "[app]" && err.contains("pass only the one that ran"), "{holder} {err}");
    assert_eq!(folder.first_holder("p --binary aside").0, LEAK);
    folder.sh("mkdir empty; touch -d '1 hour ago' p");
    assert!(folder.first_holder("p --binary empty").1.contains("no file in it fits"));
    folder.sh("cp twin app");
    assert!(folder.first_holder("p").1.contains("newer than the profile"));
}

#[test]
#[ignore = "needs Valgrind"]
fn a_program_of_many_units_is_named_with_or_without_link_time_optimisation() {
    for flags in ["", "-flto"] {
        let folder = cache(&format!(
            "echo '__attribute__((used)) static int f(void) {{ return 1; }}' > other.c; cc -g -c other.c
             cc -g -O2 {flags} cache.c $(yes other.o | head -n 100) -o full; strip full -o app; {MASSIF} ./app"
        ));
        let (holder, err) = folder.first_holder("p --binary full");
        assert!(holder == LEAK && !err.contains("warning"), "{flags}: {holder} {err}");
    }
}

/// The first holder that each command names, with no flag to ask for names.
fn assert_all_name(folder: &Folder, holder: &str) {
    assert!(!folder.first_holder("p --no-symbolize").0.starts_with(holder));
    assert!(folder.first_holder("p").0.starts_with(holder));
    assert_eq!(folder.run("top p --by holder -f json").json()["rows"][0]["name"], holder);
    let (diff, plain) =
        (folder.run("diff p -f json").json(), folder.run("diff p -f json --no-symbolize").json());
    assert_eq!((&diff["holders"][0]["name"], &diff["rows"]), (&holder.into(), &plain["rows"]));
    for picture in ["p -f svg", "diff p -f svg", "timeline p -f svg", "report p -f html"] {
        assert!(folder.run(picture).ok().contains(&format!(">{holder}")), "{picture}");
    }
    // Data keeps the profile's own names, even when it is written beside a picture.
    folder.run("p -o both.svg -o both.folded").ok();
    assert_eq!(folder.read("both.svg"), folder.run("p -f svg").ok());
    assert_eq!(folder.read("both.folded"), folder.run("p -f folded --no-symbolize").ok());
    assert_eq!(folder.run("top p").ok(), folder.run("top p --no-symbolize").ok());
}

#[test]
#[ignore = "needs Valgrind"]
fn every_command_names_the_same_holder_with_no_flag() {
    let rust = Folder::with(&[("app.rs", &fixture_text("programs/sessions.rs"))]);
    rust.sh(&format!(
        "rustc --edition 2024 -O -C debuginfo=1 app.rs; {MASSIF} --detailed-freq=1 ./app"
    ));
    assert_all_name(&rust, "app::remember");

    let c = stripped("");
    c.sh("objcopy --only-keep-debug aside/full aside/app.debug; objcopy --add-gnu-debuglink=aside/app.debug app");
    // Valgrind would follow the link too, so the debug file arrives after the run.
    c.sh(&format!("{MASSIF} --detailed-freq=1 ./app; mv aside/app.debug ."));
    assert_all_name(&c, "cache_reply");
}

#[test]
#[ignore = "needs Valgrind"]
fn a_peak_with_few_addresses_is_named_by_every_command() {
    let step = |name: &str, size: u32| format!("void {name}(void) {{ free(malloc({size})); }}\n");
    let steps = ["a", "b", "c"].map(|name| step(name, 9)).concat() + &step("load", 900_000);
    let source = format!("#include <stdlib.h>\n{steps}int main(void) {{ a(); b(); c(); load(); }}");
    let folder = Folder::with(&[("app.c", &source)]);
    folder.sh(&format!(
        "cc -g app.c -o full; strip full -o app; {MASSIF} --detailed-freq=1 ./app; gzip -k p"
    ));
    for file in ["p", "p.gz"] {
        let top = folder.run(&format!("top {file} --by holder -f json --binary full")).json();
        assert_eq!(top["rows"][0]["name"], "load", "{file}");
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn a_filter_may_know_only_one_kind_of_name() {
    let folder = Folder::with(&[("app.rs", &fixture_text("programs/sessions.rs"))]);
    folder.sh(&format!(
        "rustc --edition 2024 -O -C debuginfo=1 app.rs; {MASSIF} --detailed-freq=1 ./app"
    ));
    // Only the binary has this name.
    for data in ["top p", "diff p", "p -o a.svg -o a.folded"] {
        folder
            .run(&format!("{data} --focus ^app::remember"))
            .fails(1, "; pass --symbolize to match");
    }
    let alone = folder.run("diff p --ignore ^app::remember -f svg").ok();
    let gated = folder.run("diff p --ignore ^app::remember -f svg --fail-above 1GiB");
    assert_eq!(gated.says("the filters keep different stacks").ok(), alone);
    folder
        .run("why p --focus remember|^.async_fn --ignore ^app::remember")
        .fails(1, "leave no stack");

    // Only the profile has this one.
    let bare =
        folder.run(r"p --focus ^\{async_fn -f svg").says("only the profile's own names").ok();
    assert_eq!(bare, folder.run(r"p --focus ^\{async_fn -f svg --no-symbolize").ok());
}

#[test]
#[ignore = "needs Valgrind"]
fn a_section_that_unpacks_out_of_proportion_is_passed_over() {
    let folder = stripped("");
    folder.sh("head -c 130M /dev/zero > s; objcopy --update-section .debug_str=s aside/full; objcopy --compress-debug-sections aside/full");
    assert!(folder.first_holder("p --binary aside/full").1.contains("over 100 times its size"));
}

#[test]
#[ignore = "needs Valgrind"]
fn another_build_of_a_system_library_is_no_news() {
    let folder = Folder::with(&[]);
    let library = folder.sh("ldd /bin/ls | grep -v 'libc[.]' | grep -om1 '/[^ ]*[.]so[^ ]*'");
    let frames =
        (1..40).map(|at| format!("???@{:X} (in {})", 0x485_0000 + at * 0x107, library.trim()));
    let input = massif(&[("peak", &placed(&[&(frames.collect::<Vec<_>>().join(";") + " 9")]))]);
    let result = run("why", &input);
    assert!(!result.err.contains("rejected"), "{}", result.err);
    run(&format!("why --binary {}", library.trim()), &input).says("rejected").ok();
}

const DUMP: &str = "HEAPPROFILE=p LD_PRELOAD=libtcmalloc.so.4 ./app 2>/dev/null; mv p.0001.heap p";

#[test]
#[ignore = "needs gperftools"]
fn code_that_the_linker_dropped_names_nothing() {
    let source = "#include <stdlib.h>\nvoid *kept;\nvoid load(void) { kept = malloc(900000); }\nint main(void) { load(); }\n";
    let dead: String = (0..9)
        .map(|number| {
            format!("void dead{number}(void) {{\n__asm__(\".fill 65536, 1, 0x90\");\n}}\n")
        })
        .collect();
    let folder = Folder::with(&[
        ("app.c", source),
        ("dead.c", &dead),
        ("both.c", &format!("{source}{dead}")),
    ]);
    for (build, holder) in [
        ("cc -c app.c; cc -g app.o dead.c", "load"),
        ("cc -g both.c", "load both.c:3"),
        ("cc -gdwarf-4 both.c", "load both.c:3"),
        ("cc -g -gsplit-dwarf both.c", "load both.c:3"),
    ] {
        folder.sh(&format!("{build} -ffunction-sections -Wl,--gc-sections -o app; {DUMP}"));
        assert_eq!(folder.first_holder("p").0, holder, "{build}");
        assert!(!folder.run("p -f folded").ok().contains("dead"), "{build}");
    }
}

#[test]
#[ignore = "needs Valgrind, heaptrack and gperftools"]
fn a_stack_through_a_signal_handler_fits_its_binary() {
    let source = "#include <signal.h>\n#include <stdlib.h>\n#include <unistd.h>\nvoid *volatile kept;\n\
        void reload(int signal) { kept = malloc(900000); }\nvoid serve(void) { while (!kept); }\n\
        int main(void) { signal(SIGALRM, reload); ualarm(200000, 0); serve(); free(malloc(1)); exit(0); }\n";
    let folder = Folder::with(&[("app.c", source)]);
    folder.sh("cc -g app.c -o app");
    for record in
        [DUMP, &format!("{MASSIF} ./app"), "heaptrack -o run ./app >/dev/null 2>&1; mv run.* p"]
    {
        folder.sh(record);
        let result = folder.run("p -f folded --symbolize --tidy");
        assert!(!result.err.contains("warning"), "{record}: {}", result.err);
        assert!(
            result
                .ok()
                .lines()
                .any(|line| line.contains("main;serve;") && line.ends_with("reload 900000")),
            "{record}"
        );
    }
}

#[test]
#[ignore = "needs heaptrack"]
fn an_old_heaptracks_return_addresses_fit_their_binary() {
    let folder = cache(
        "cc -g -O2 cache.c -o app; heaptrack -o run ./app >/dev/null 2>&1; zstd -dcf run.* > new",
    );
    let aged = |line: &str| match line.split_once(' ') {
        Some(("v", _)) => "v 10200 3\n".to_owned(),
        Some(("i", rest)) => {
            let (address, rest) = rest.split_once(' ').unwrap();
            format!("i {:x} {rest}\n", u64::from_str_radix(address, 16).unwrap() + 1)
        }
        _ => format!("{line}\n"),
    };
    std::fs::write(folder.path("old"), folder.read("new").lines().map(aged).collect::<String>())
        .unwrap();
    let (holder, err) = folder.first_holder("old --binary app");
    assert!(holder == LEAK && !err.contains("warning"), "{holder} {err}");
}

#[test]
#[ignore = "needs gperftools and dwz"]
fn what_dwz_moves_to_a_dwarf_5_supplement_is_read() {
    let folder = cache(&format!("cc -g -O2 cache.c -o app; {DUMP}"));
    let expected = folder.run("p -f folded").ok();
    folder.sh("cp app twin; dwz -5 -m shared.sup app twin");
    assert_eq!(folder.run("p -f folded").ok(), expected);
    folder.sh("rm shared.sup");
    folder.run("p -f folded").says("shared.sup");
}

#[test]
#[ignore = "needs gperftools"]
fn a_stripped_files_mini_debug_info_names_its_functions() {
    let folder = cache(&format!("cc -O1 -fno-inline cache.c -o app; {DUMP}"));
    let expected = folder.run("p -f folded").ok();
    folder.sh("objcopy --only-keep-debug app mini; xz mini; strip app; objcopy --add-section .gnu_debugdata=mini.xz app");
    assert!(expected.contains("main;") && folder.run("p -f folded").ok() == expected);
}
