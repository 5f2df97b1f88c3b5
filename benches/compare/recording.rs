//! `record` beside plain Valgrind, with the options that ask for as much of a profile.

use std::io;

use crate::{
    comparison::{self, Target},
    measure::{HEAPFLAME, Job},
    recorded::{make_service, once, shell},
};

const MASSIF: &str = "-q --tool=massif --depth=200 --threshold=0.1 --detailed-freq=1 --peak-inaccuracy=0.1 --massif-out-file=out.massif";

pub fn run() -> io::Result<()> {
    make_service()?;
    once("search.ii", || {
        shell(
            "g++ -E \"$FIXTURES/search.cpp\" -o part; ln -sf \"$(g++ -print-prog-name=cc1plus)\" .",
        )
    })?;
    let row = |(work, command): (&str, &str)| {
        let ours = Job::new(
            HEAPFLAME,
            &format!("record -q -o out.svg --massif-out out.massif -- {command}"),
        );
        (
            format!("`record`, {work}"),
            ours,
            Job::new("valgrind", &format!("{MASSIF} {command}")),
            Target::AtMost(1.3),
            3,
        )
    };
    println!();
    comparison::print(
        [
            ("the service", "./service"),
            ("a compiler", "./cc1plus -quiet -fpreprocessed search.ii -o search.s"),
        ]
        .map(row)
        .into(),
    )
}
