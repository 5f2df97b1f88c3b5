//! What taking names from the binary adds to `why`, beside binutils' addr2line.

use std::io;

use crate::{
    measure::{HEAPFLAME, Job, side_by_side},
    recorded::{make_service, once, shell},
};

/// One small program, linked with many copies of a C++ file that has much debug information.
const BUILD_BULKY: &str = r#"
printf '#include <regex>\n__attribute__((used)) static bool f(char *s) { return std::regex_match(s, std::regex(s)); }\n' > bulk.cpp
g++ -g -c bulk.cpp
gcc -g -O2 -c "$FIXTURES/cache.c"
g++ -no-pie cache.o $(yes bulk.o | head -n 500) -o part"#;

const MASSIF: &str = "valgrind -q --tool=massif --depth=200 --threshold=0.1 --detailed-freq=1 --massif-out-file=part";

pub fn run() -> io::Result<()> {
    make_service()?;
    once("service.massif", || shell(&format!("{MASSIF} ./service > /dev/null")))?;
    once("bulky", || shell(BUILD_BULKY))?;
    once("bulky.massif", || shell(&format!("strip bulky -o slim; {MASSIF} ./slim")))?;
    println!(
        "\n| Binary | Its size | Time added | Memory added | `addr2line`, for `main` alone |\n|---|--:|--:|--:|--:|"
    );
    for binary in ["service", "bulky"] {
        let [named, plain] = [&format!("--binary {binary}"), "--no-symbolize"]
            .map(|option| Job::new(HEAPFLAME, &format!("why {binary}.massif -q {option}")));
        let [with, without] = side_by_side([&named, &plain], 11)?;
        let peer = Job::new("addr2line", &format!("-f -i -e {binary} main"));
        println!(
            "| {binary} | {:.0} MB | {:.3} s | {:.0} MB | {:.3} s, {:.0} MB |",
            std::fs::metadata(binary)?.len() as f64 / 1e6,
            with - without,
            (named.peak_bytes()? - plain.peak_bytes()?) / 1e6,
            peer.seconds()?,
            peer.peak_bytes()? / 1e6
        );
    }
    Ok(())
}
