//! Inputs with very many of one thing. Each is written under a name, and gives the arguments that
//! stand for it.

use std::{fmt::Write, fs, io};

use crate::{generated, recorded::shell};

const MAP: &str = "\nMAPPED_LIBRARIES:\n00400000-00500000 r-xp 00000000 00:00 1 /srv/app\n";

/// Trees in which each of `count` functions holds something, at the place that `place` gives it.
fn holding_trees(trees: usize, count: usize, place: fn(usize) -> String) -> String {
    generated::file((1..=trees).map(|number| {
        let mut text = generated::snapshot(number, number * count, count);
        for holder in 0..count {
            let (address, place) = (0x20_0000 + holder * 16, place(holder));
            let _ = writeln!(text, " n1: {number} 0x{address:X}: keep_{holder} (/srv/{place})");
            let _ = writeln!(text, "  n0: {number} 0x109000: main (/srv/main.c:1)");
        }
        text
    }))
}

fn in_one_file(holder: usize) -> String {
    format!("all.c:{}", holder + 1)
}

fn definition(holder: usize) -> String {
    format!("void *keep_{holder}(int size) {{ return malloc(size); }}\n")
}

fn empty_folder(name: &str) -> io::Result<String> {
    let folder = format!("{name}.d");
    shell(&format!("rm -rf {folder}; mkdir {folder}")).map(|()| folder)
}

pub fn holders(name: &str, count: usize) -> io::Result<String> {
    fs::write(name, holding_trees(40, count, in_one_file)).map(|()| name.to_owned())
}

pub fn holders_in_one_source(name: &str, count: usize) -> io::Result<String> {
    let folder = empty_folder(name)?;
    fs::write(format!("{folder}/all.c"), (0..count).map(definition).collect::<String>())?;
    fs::write(name, holding_trees(1, count, in_one_file))?;
    Ok(format!("{name} --source {folder}"))
}

pub fn sources_of_one_name(name: &str, count: usize) -> io::Result<String> {
    let folder = empty_folder(name)?;
    for holder in 0..count {
        fs::create_dir(format!("{folder}/{holder}"))?;
        fs::write(format!("{folder}/{holder}/util.c"), definition(holder))?;
    }
    fs::write(name, holding_trees(1, count, |holder| format!("{holder}/util.c:1")))?;
    Ok(format!("{name} --source {folder}"))
}

pub fn massif_files(name: &str, count: usize) -> io::Result<String> {
    files(name, count, |number| number.to_string(), &generated::tiny_trees(3))
}

pub fn jemalloc_processes(name: &str, count: usize) -> io::Result<String> {
    let sizes = "  t*: 2: 9000000 [0: 0]\n";
    let dump = format!("heap_v2/524288\n{sizes}@ 0x401000 0x402000\n{sizes}{MAP}");
    files(name, count, |pid| format!("jeprof.{pid}.0.f.heap"), &dump)
}

fn files(name: &str, count: usize, file: fn(usize) -> String, text: &str) -> io::Result<String> {
    let folder = empty_folder(name)?;
    let paths: Vec<String> =
        (0..count).map(|number| format!("{folder}/{}", file(number))).collect();
    paths.iter().try_for_each(|path| fs::write(path, text))?;
    Ok(paths.join(" "))
}

/// A heaptrack recording in which every allocation site has the same 10,000 callers.
pub fn sites_under_a_chain(name: &str, count: usize) -> io::Result<String> {
    const DEPTH: usize = 10_000;
    let mut text = "v 10400 3\nX ./app\ns 8 /srv/app\ns 5 visit\n".to_owned();
    for trace in 1..=DEPTH + count {
        let caller = DEPTH.min(trace - 1);
        let _ = writeln!(text, "i {:x} 1 2\nt {trace:x} {caller:x}", 0x40_0000 + trace);
    }
    for site in 0..count {
        let _ = writeln!(text, "a 20 {:x}\n+ {site:x}", DEPTH + site + 1);
    }
    let _ = writeln!(text, "c 1\n# strings: 2\n# ips: {}", DEPTH + count);
    fs::write(name, text).map(|()| name.to_owned())
}

/// A gperftools dump whose stacks spell their numbers in binary.
pub fn distinct_stacks(name: &str, count: usize) -> io::Result<String> {
    let mut text = format!("heap profile: {count}: {count} [{count}: {count}] @ heapprofile\n");
    for number in 0..count {
        text += "1: 1 [1: 1] @";
        text.extend((0..30).rev().map(|bit| [" 0x401000", " 0x402000"][number >> bit & 1]));
        text.push('\n');
    }
    fs::write(name, text + MAP).map(|()| name.to_owned())
}

/// A program whose compressed `.debug_str` is one string of so many MiB.
pub fn packed_strings(name: &str, mebibytes: usize) -> io::Result<String> {
    shell(&format!(
        r#"cc -g -O2 "$FIXTURES/cache.c" -o whole
        valgrind -q --tool=massif --massif-out-file={name} ./whole > /dev/null
        head -c {mebibytes}M /dev/zero | tr '\0' a > strings
        objcopy --update-section .debug_str=strings whole
        objcopy --compress-debug-sections whole {name}.elf
        rm whole strings"#
    ))?;
    Ok(format!("{name} --binary {name}.elf"))
}
