//! Saying what an input is, when it is not a profile that can be read.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::{
    Error, ErrorKind, InputFormat,
    message::advice,
    text::{decode, excerpt},
};

pub(crate) const FORMATS_READ: &str = "heapflame reads Massif files, ms_print reports, xtree .ms files, \
    DHAT JSON, heaptrack recordings, jemalloc and gperftools dumps, pprof files, the leak reports of Memcheck, \
    LeakSanitizer and BCC memleak, perf trace output, BCC argdist output and folded stacks";

const RUN_MASSIF: &str =
    "run `valgrind --tool=massif PROGRAM` and pass the massif.out.PID that it writes";

const NO_LEAK_SEARCH: (&str, &str) = (
    "a Valgrind log without a leak search",
    "run Valgrind with --leak-check=full, and keep the whole log",
);

const HEAPTRACK_PRINT: [&str; 6] = [
    "PEAK MEMORY CONSUMERS",
    "MOST CALLS TO ALLOCATION FUNCTIONS",
    "peak memory consumed over ",
    " calls to allocation functions with ",
    "peak heap memory consumption: ",
    "total memory leaked: ",
];

/// A row has a size and two shares, and then a size, a share and a name: `1.5 75.0% 75.0% 2.0 100.0% load`.
static JEPROF_TABLE: LazyLock<Regex> = LazyLock::new(|| {
    let (size, share) = (r"-?[0-9.]+[a-zA-Z]* +", r"-?[0-9.]+% +");
    Regex::new(&format!(r"(?-u){size}{share}{share}{size}{share}\S")).expect("the pattern is valid")
});

/// What the input is, and what to do instead.
pub(super) fn recognise(head: &[u8]) -> Option<(&'static str, &'static str)> {
    let starts = |text: &str| head.starts_with(text.as_bytes());
    let has = |text: &str| memchr::memmem::find(head, text.as_bytes()).is_some();
    Some(if starts("PERFILE2") || starts("2ELIFREP") {
        (
            "perf.data",
            "run `perf script | inferno-collapse-perf` and pass the folded stacks, or pass the \
             text that `perf trace --call-graph dwarf` prints",
        )
    } else if starts("\x7fELF") {
        ("a binary program or core file", "to profile a program, run `heapflame record -- PROGRAM`")
    } else if starts("PK\x03\x04") || head.get(257..262) == Some(b"ustar") {
        ("a binary archive", "unpack it and pass the profile inside")
    } else if starts("--- heapz 1 ---") || starts("--- profile") {
        (
            "a profile in one of pprof's older layouts",
            "run `pprof -proto FILE > heap.pb.gz` and pass that",
        )
    } else if has("\nevents: curB") {
        (
            "an xtree in Callgrind format",
            "rerun Valgrind with --xtree-memory-file=NAME.ms, and pass that file",
        )
    } else if has("\nevents: RB ") {
        (
            "Memcheck's leak xtree in Callgrind format",
            "rerun Valgrind with --leak-check=full and without --xtree-leak, and pass its log",
        )
    } else if starts("# callgrind format") || has("\ncreator: callgrind") || has("\nevents: Ir") {
        (
            "a callgrind.out or cachegrind.out file, which holds no heap data (see callgrind_annotate)",
            RUN_MASSIF,
        )
    } else if has("== Massif, a heap profiler") {
        ("Massif's console log", "pass the massif.out.PID file that the run wrote")
    } else if has("== DHAT, a dynamic heap") {
        ("DHAT's console log", "pass the dhat.out.PID file that the run wrote")
    } else if has("== ERROR SUMMARY:") {
        NO_LEAK_SEARCH
    } else if starts("heap_v2/") || starts("heap profile:") {
        ("a heap dump whose first line is cut short or unreadable", "get another copy")
    } else if head.trim_ascii_start().starts_with(b"# strings: 0") {
        (
            "a heaptrack recording with nothing in it, as a shell script leaves",
            "run heaptrack on the program itself",
        )
    } else if has("speedscope.app/file-format-schema") {
        ("a speedscope file", "open it in speedscope, or pass the profile that it was made from")
    } else if head.starts_with(b"\x89PNG")
        || starts("%PDF")
        || (starts("<") && has("<svg ") && !has("<html"))
    {
        ("a picture", "pass the profile that it was made from")
    } else {
        return None;
    })
}

/// The same for what other tools print, which may stand beside folded stacks that can be read.
fn recognise_summary(head: &[u8]) -> Option<(&'static str, &'static str)> {
    let has = |text: &str| memchr::memmem::find(head, text.as_bytes()).is_some();
    Some(if HEAPTRACK_PRINT.iter().any(|heading| has(heading)) {
        (
            "the text of heaptrack_print, which has rounded sizes and only the largest stacks",
            "pass the recording that it was made from, such as heaptrack.PROGRAM.PID.zst or .gz",
        )
    } else if has("Showing nodes accounting for") || (has(" flat% ") && has(" cum%")) {
        (
            "a table from `pprof -top`, which has no stacks",
            "pass the profile that it was made from, such as heap.pb.gz or a .heap dump",
        )
    } else if JEPROF_TABLE.is_match(head) {
        (
            "a table from `jeprof --text` or `pprof --text`, which has no stacks",
            "pass the .heap dump that it was made from, with its program at hand for the names",
        )
    } else if has("==    at 0x") {
        NO_LEAK_SEARCH
    } else {
        return None;
    })
}

pub(super) fn is_binary(head: &[u8]) -> bool {
    head.contains(&0)
}

pub(super) fn refusal(head: &[u8], wanted: Option<InputFormat>, cut: bool) -> Error {
    let text = decode(head);
    let first_line = text
        .lines()
        .map(|line| line.trim_matches([' ', '\t', '\u{feff}']))
        .find(|line| !line.is_empty());
    let found = match (recognise(head).or_else(|| recognise_summary(head)), first_line, wanted) {
        (Some((what, instead)), ..) => format!("this is {what}: {instead}"),
        _ if cut => "the compressed data is cut short, before any profile in it".to_owned(),
        (_, None, _) => "the input is empty".to_owned(),
        _ if is_binary(head) => "this is binary data".to_owned(),
        (_, _, Some(format)) => {
            let problem = format!("found nothing in {format} format");
            return Error::new(ErrorKind::UnknownFormat, problem).advise(advice::DETECT_FORMAT);
        }
        (_, Some(line), None) => {
            format!("this is text in no known format, starting `{}`", excerpt(line, 60))
        }
    };
    Error::new(ErrorKind::UnknownFormat, format!("{found}. {FORMATS_READ}"))
}
