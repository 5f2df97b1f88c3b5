//! heaptrack's, jemalloc's and Go's files, beside their own tools.

use std::{fs, io, process::Command};

use crate::{
    comparison::{self, Target},
    measure::{HEAPFLAME, Job},
    recorded::{make_service, once, shell},
};

/// 20 million allocations of 64 sizes, from 256 stacks.
const CHURN: &str = "#include <stdlib.h>
void *slots[1 << 16];
void left(unsigned bits, int depth);
void right(unsigned bits, int depth) { left(bits, depth); }
void left(unsigned bits, int depth) {
    if (depth == 0) { free(slots[bits >> 8]); slots[bits >> 8] = malloc(16 + bits % 64 * 8); }
    else if (bits & 1) right(bits >> 1, depth - 1);
    else left(bits >> 1, depth - 1);
}
int main(void) { for (int i = 0; i < 20000000; i++) left(rand(), 8); }
";

/// Every allocation of 300,000 random walks through four functions.
const WALKS: &str = r#"package main
import ("math/rand"; "os"; "runtime"; "runtime/pprof")
var kept [][]byte
var steps []func(int)
func step(depth int) {
    if depth == 0 { kept = append(kept, make([]byte, 64)) } else { steps[rand.Intn(4)](depth - 1) }
}
func main() {
    runtime.MemProfileRate = 1
    steps = []func(int){func(d int) { step(d) }, func(d int) { step(d) }, func(d int) { step(d) }, func(d int) { step(d) }}
    for i := 0; i < 300000; i++ { step(12) }
    runtime.GC()
    pprof.WriteHeapProfile(os.Stdout)
}
"#;

pub fn run() -> io::Result<()> {
    once("churn.zst", || {
        fs::write("churn.c", CHURN)?;
        shell(
            "gcc -g churn.c -o churn; heaptrack -o recording ./churn > /dev/null; mv recording.zst part",
        )
    })?;
    make_service()?;
    once("service.heap", || {
        shell("MALLOC_CONF=prof:true,prof_gdump:true,lg_prof_sample:12,prof_prefix:dump LD_PRELOAD=libjemalloc.so.2 ./service > /dev/null
               mv \"$(ls -S dump.*.heap | head -n 1)\" part; rm -f dump.*.heap")
    })?;
    once("walks.pb.gz", || {
        fs::write("walks.go", WALKS).and_then(|()| shell("go run walks.go > part"))
    })?;
    // This builds it, and gives its path.
    let pprof = Command::new("go").args(["tool", "-n", "pprof"]).output()?.stdout;
    let ours = |arguments: &str| Job::new(HEAPFLAME, &format!("{arguments} -q"));
    let row = |work: &str, arguments, peer, target, runs| {
        (work.to_owned(), ours(arguments), peer, target, runs)
    };
    let print = Job::new("heaptrack_print", "--flamegraph-cost-type peak -F out.folded churn.zst");
    let top = Job::new(String::from_utf8_lossy(&pprof).trim(), "-top walks.pb.gz");
    println!();
    comparison::print(vec![
        row("peak SVG, heaptrack", "churn.zst -o out.svg", print, Target::TimesFaster(3.0), 3),
        row(
            "peak SVG, heaptrack",
            "churn.zst -o out.svg",
            Job::new("zstd", "-dc churn.zst"),
            Target::AtMost(2.0),
            5,
        ),
        row(
            "SVG with names, jemalloc",
            "service.heap -o out.svg",
            Job::new("jeprof", "--collapsed service service.heap"),
            Target::TimesFaster(15.0),
            5,
        ),
        row("`top`, pprof", "top walks.pb.gz", top, Target::TimesFaster(1.0), 3),
    ])
}
