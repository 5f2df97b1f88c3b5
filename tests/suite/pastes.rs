//! What happens to a profile on its way here must not change its stacks.

use std::io::Write;

use proptest::{prelude::*, sample::subsequence};

use crate::{model, support::*};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    Trim,
    Collapse,
    StripIndent,
    Tabs,
    NoBreakSpaces,
    BlankLines,
    Indent,
    Quote,
    TightQuote,
    DeepQuote,
    DotNumbers,
    ColonNumbers,
    CatNumbers,
    IsoTimestamps,
    ClockTimestamps,
    Colours,
    Fences,
    Page,
    Mail,
    Crlf,
    NoFinalNewline,
    /// These two lose what tells the shape.
    DropSeparators,
    DropBars,
}
use Change::*;

const LAYOUT: [Change; 6] = [Trim, Collapse, StripIndent, Tabs, NoBreakSpaces, BlankLines];
const MARGINS: [Change; 10] = [
    Indent,
    Quote,
    TightQuote,
    DeepQuote,
    DotNumbers,
    ColonNumbers,
    CatNumbers,
    IsoTimestamps,
    ClockTimestamps,
    Colours,
];
const CARRIERS: [Change; 5] = [Fences, Page, Mail, Crlf, NoFinalNewline];

fn apply(text: &str, change: Change) -> String {
    let each = |edit: &dyn Fn(usize, &str) -> String| {
        text.lines().zip(1..).map(|(line, number)| edit(number, line) + "\n").collect()
    };
    let blanks = |line: &str| line.len() - line.trim_start_matches(' ').len();
    match change {
        Trim => each(&|_, line| line.trim_end().into()),
        Collapse => each(&|_, line| line.split_whitespace().collect::<Vec<_>>().join(" ")),
        StripIndent => each(&|_, line| line.trim_start().into()),
        Tabs => each(&|_, line| "\t".repeat(blanks(line) / 4) + &line[blanks(line) / 4 * 4..]),
        NoBreakSpaces => text.replace("  ", "\u{a0} "),
        BlankLines => text.replace('\n', "\n\n"),
        Indent => each(&|_, line| format!("    {line}")),
        Quote => each(&|_, line| format!("> {line}")),
        TightQuote => each(&|_, line| format!(">{line}")),
        DeepQuote => each(&|_, line| format!("> > >> {line}")),
        DotNumbers => each(&|number, line| format!("{number}. {line}")),
        ColonNumbers => each(&|number, line| format!("{number:4}: {line}")),
        CatNumbers => each(&|number, line| format!("{number:6}\t{line}")),
        IsoTimestamps => {
            each(&|number, line| format!("2031-05-04T10:11:{:02}.1234567Z {line}", number % 60))
        }
        ClockTimestamps => each(&|number, line| format!("[10:11:{:02}] {line}", number % 60)),
        Colours => each(&|_, line| {
            format!("\x1b[1;32m{}\x1b[0m", line.replace("app", "\x1b[31mapp\x1b[m"))
        }),
        Fences => format!(
            "It grows; see below.\n\n```text\n{text}```\n\nThanks for looking, and happy 2031\n"
        ),
        Page => {
            let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!("<html><body><p>Bug</p>\n<pre class=\"log\">{escaped}</pre>\n</body></html>\n")
        }
        Mail => {
            let encoded =
                quoted_printable::encode_to_str(text.replace('\n', "\r\n")).replace("\r\n", "\n");
            format!(
                "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n{encoded}"
            )
        }
        Crlf => text.replace('\n', "\r\n"),
        NoFinalNewline => text.trim_end().into(),
        DropSeparators => text
            .lines()
            .filter(|line| !line.trim_matches([' ', '|']).is_empty())
            .map(|line| format!("{line}\n"))
            .collect(),
        DropBars => each(&|_, line| line.trim_start_matches([' ', '|']).into()),
    }
}

#[derive(Clone, Copy, Debug)]
enum Packing {
    Plain,
    Bom,
    Latin1,
    Utf16Le,
    Utf16Be,
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

const PACKINGS: [Packing; 9] = {
    use Packing::*;
    [Plain, Bom, Latin1, Utf16Le, Utf16Be, Gzip, Zstd, Xz, Bzip2]
};

fn pack(text: &str, packing: Packing) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    let in_two_members = |compress: &dyn Fn(&[u8]) -> Vec<u8>| {
        text.as_bytes().chunks(text.len() / 2 + 1).flat_map(compress).collect()
    };
    macro_rules! through {
        ($encoder:expr) => {
            in_two_members(&|part| {
                let mut encoder = $encoder;
                encoder.write_all(part).unwrap();
                encoder.finish().unwrap()
            })
        };
    }
    match packing {
        Packing::Plain => text.into(),
        Packing::Bom => marked.into(),
        Packing::Latin1 => text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        Packing::Utf16Le => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Packing::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Packing::Gzip => {
            through!(flate2::write::GzEncoder::new(vec![], flate2::Compression::fast()))
        }
        Packing::Zstd => through!(zstd::Encoder::new(vec![], 1).unwrap()),
        Packing::Xz => through!(liblzma::write::XzEncoder::new(vec![], 0)),
        Packing::Bzip2 => {
            through!(bzip2::write::BzEncoder::new(vec![], bzip2::Compression::fast()))
        }
    }
}

/// Layout first, then margins in any order, some of them added after the mail was encoded.
fn changes() -> impl Strategy<Value = Vec<Change>> {
    let margins = |most| subsequence(&MARGINS[..], 0..=most).prop_shuffle();
    (
        subsequence(&LAYOUT[..], 0..=3),
        margins(2),
        subsequence(&CARRIERS[..3], 0..=2),
        margins(1),
        subsequence(&CARRIERS[3..], 0..=2),
    )
        .prop_map(|(layout, inner, carriers, outer, ends)| {
            [layout, inner, carriers, outer, ends].concat()
        })
}

fn print(trees: &[model::Node], as_report: bool) -> String {
    if as_report { model::report(trees) } else { model::raw(trees) }
}

proptest! {
    #![proptest_config(model::seeded(600))]

    #[test]
    fn any_combination_gives_the_same_stacks(
        trees in model::trees(true),
        as_report: bool,
        changes in changes(),
        packing in prop::sample::select(&PACKINGS[..]),
    ) {
        let text = changes.iter().fold(print(&trees, as_report), |text, &change| apply(&text, change));
        let expected = trees.iter().map(model::Node::folded).collect();
        prop_assert_eq!(read_all(&pack(&text, packing)).map_err(|error| error.to_string()), Ok((expected, vec![])), "{}", text);
    }

    #[test]
    fn a_shape_in_doubt_is_right_or_reported(
        trees in any::<bool>().prop_flat_map(model::trees),
        losses in subsequence(&[DropSeparators, DropBars, Collapse, StripIndent, BlankLines][..], 1..=4),
    ) {
        let text = losses.iter().fold(model::report(&trees), |text, &change| apply(&text, change));
        match read_all(text.as_bytes()) {
            Ok((stacks, warnings)) if warnings.is_empty() => {
                prop_assert_eq!(stacks, trees.iter().map(model::Node::folded).collect::<Vec<_>>(), "{}", text);
            }
            Ok((stacks, _)) => prop_assert!(stacks.iter().map(|stacks| total(stacks)).eq(trees.iter().map(model::Node::bytes))),
            Err(error) => prop_assert!(error.line().is_some(), "{}", error),
        }
    }

    #[test]
    fn elided_lines_are_reported_and_no_byte_is_lost(trees in model::trees(true), as_report: bool, collapse: bool, at: prop::sample::Index, count in 1..4usize) {
        let text = print(&trees[..1], as_report);
        let text = if collapse { apply(&text, Collapse) } else { text };
        let mut lines: Vec<&str> = text.lines().collect();
        let nodes: Vec<usize> = (0..lines.len()).filter(|&line| lines[line].contains("0x") || lines[line].contains("places")).collect();
        let first = *at.get(&nodes);
        lines.splice(first..(first + count).min(nodes[nodes.len() - 1] + 1), ["..."]);
        let text = lines.join("\n") + "\n";
        match read_all(text.as_bytes()) {
            Ok((stacks, warnings)) => prop_assert!(!warnings.is_empty() && total(&stacks[0]) == trees[0].bytes(), "{}", text),
            Err(error) => prop_assert!(error.line().is_some(), "{}", error),
        }
    }
}

#[test]
fn every_format_survives_every_change() {
    let names = [
        "leak.massif",
        "leak.ms_print.txt",
        "leak.xtree.ms",
        "leak.dhat.json",
        "tiles.dhat.json",
        "waits.perf-trace.txt",
        "sizes.argdist.txt",
        "mixed.folded",
    ];
    for name in names {
        let text = fixture_text(name);
        let clean = read_all(text.as_bytes()).unwrap();
        for change in LAYOUT.into_iter().chain(MARGINS).chain(CARRIERS) {
            let (stacks, warnings) = read_all(apply(&text, change).as_bytes())
                .unwrap_or_else(|error| panic!("{name} {change:?}: {error}"));
            assert_eq!(stacks, clean.0, "{name} {change:?}");
            // Among folded stacks, prose that ends in a number is worth a word.
            assert!(
                warnings.is_empty() || (name, change) == ("mixed.folded", Fences),
                "{name} {change:?}: {warnings:?}"
            );
        }
        for packing in PACKINGS {
            assert_eq!(read_all(&pack(&text, packing)).unwrap(), clean, "{name} {packing:?}");
        }
        assert_eq!(read_all(text.replace('\n', "\r").as_bytes()).unwrap(), clean, "{name}");
    }
}

#[test]
fn a_file_reads_as_its_stream_does() {
    let text = fixture_text("leak.massif");
    let expected = run("-f folded", &text).ok();
    let folder = Folder::with(&[]);
    for packing in PACKINGS {
        for changed in [text.clone(), apply(&text, Crlf), apply(&text, Quote), apply(&text, Indent)]
        {
            std::fs::write(folder.path("p"), pack(&changed, packing)).unwrap();
            assert_eq!(folder.run("p -f folded --strict").ok(), expected, "{packing:?}");
        }
    }
}

#[test]
fn a_large_file_is_read_in_shares_with_the_same_result() {
    let stacks: Vec<String> = (1..=24_000)
        .map(|site| {
            format!("main;a_caller_with_a_fairly_long_name_{};site_{site} {site}", site % 7)
        })
        .collect();
    let large = tree(&stacks.iter().map(String::as_str).collect::<Vec<_>>());
    let text =
        massif(&[("detailed", &large), ("peak", &large), ("empty", "5"), ("detailed", &large)]);
    assert!(text.len() > 8 << 20);
    let mut expected: Vec<String> = stacks.iter().map(|stack| format!("{stack}\n")).collect();
    expected.sort();
    let late_child = text.rfind("n0: 24000 ").unwrap();
    let broken = format!("{}n0: 24001 {}", &text[..late_child], &text[late_child + 10..]);
    let folder = Folder::with(&[
        ("whole", &text),
        ("broken", &broken),
        ("cut", &text[..text.rfind(" n1: 23000 ").unwrap()]),
    ]);
    assert!(folder.run("whole -f folded --strict").ok() == expected.concat());
    assert!(run("-s last -f folded --strict", &text).ok() == expected.concat());
    let line = format!("line {}:", text.lines().count());
    folder.run("broken -s 3 -f folded").fails(1, &line);
    run("-s 3 -f folded", &broken).fails(1, &line);
    assert!(folder.run("list cut").says("cut short").ok().ends_with("cut tree\n"));
}

#[test]
fn damage_may_start_late_and_prose_may_be_long() {
    let text = fixture_text("leak.massif");
    let clean = read_all(text.as_bytes()).unwrap();
    let log = "building the project, please wait\n".repeat(9000);
    assert_eq!(
        read_all(format!("{log}{}{log}", apply(&text, IsoTimestamps)).as_bytes()).unwrap(),
        clean
    );

    let padded = text.replacen("#-----------\n", &"#-----------\n".repeat(9000), 1);
    let (start, end) = padded.split_at(padded.rfind("   n").unwrap());
    let (start, end) = (
        start.trim_end_matches(' '),
        format!("{}{end}", &start[start.trim_end_matches(' ').len()..]),
    );
    let folder = Folder::with(&[("p", &format!("{start}{}", apply(&end, Quote)))]);
    assert_eq!(&folder.run("p -f folded --strict").ok(), clean.0.last().unwrap());
}

#[test]
fn fences_may_split_a_tree() {
    for name in ["leak.massif", "leak.ms_print.txt"] {
        let text = fixture_text(name);
        let at = text[..text.rfind("load_routes").unwrap()].rfind('\n').unwrap();
        let split =
            format!("```\n{}\n```\nAnd the rest of it:\n```{}```\n", &text[..at], &text[at..]);
        assert_eq!(
            read_all(split.as_bytes()).unwrap(),
            read_all(text.as_bytes()).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn names_that_look_like_damage_are_left_alone() {
    for name in ["a&lt;b&gt;", "wrap<pre>", "x=3Dy", "vector<code>::at"] {
        let text = peak_of(&["main;NAME 10"]).replace("NAME", name);
        for text in [text.clone(), apply(&text, Quote), run("-f folded", &text).ok()] {
            assert_eq!(
                run("-f folded", text).ok(),
                format!("main;{} 10\n", name.replace(';', ":"))
            );
        }
    }
}

#[test]
fn compressed_data_that_is_cut_keeps_its_start_and_corrupt_data_is_refused() {
    let text = fixture_text("leak.massif");
    for packing in [Packing::Gzip, Packing::Zstd, Packing::Xz, Packing::Bzip2] {
        let mut data = pack(&text, packing);
        let (_, warnings) = read_all(&data[..data.len() - 60])
            .unwrap_or_else(|error| panic!("{packing:?}: {error}"));
        assert!(
            warnings.iter().any(|warning| warning.contains("compressed data is cut short")),
            "{packing:?}"
        );
        data[20..60].fill(0xff);
        assert!(read_all(&data).is_err(), "{packing:?}");
    }
}

#[test]
fn a_value_of_twenty_is_not_quoted_printable() {
    let raw = fixture_text("leak.massif");
    assert!(raw.contains("snapshot=20\n"));
    assert_eq!(
        read_all(apply(&apply(&raw, Quote), Page).as_bytes()).unwrap(),
        read_all(raw.as_bytes()).unwrap()
    );
    let report = fixture_text("leak.ms_print.txt")
        .replace("--time-unit=B", "--depth=20")
        .replace("./leak", &format!("./leak {} --key=", "x".repeat(60)));
    assert!(run("report", report).ok().contains("--depth=20"));
}

#[test]
fn fences_and_page_text_may_stand_anywhere_in_the_other_formats() {
    for name in ["leak.dhat.json", "waits.perf-trace.txt", "sizes.argdist.txt"] {
        let text = fixture_text(name);
        let clean = read_all(text.as_bytes()).unwrap();
        for (at, _) in text.match_indices('\n') {
            let split =
                format!("```\n{}\n```\nAnd the rest of it:\n```{}```\n", &text[..at], &text[at..]);
            assert_eq!(read_all(split.as_bytes()).unwrap(), clean, "{name} at {at}");
        }
    }
    assert_eq!(
        run("-f folded", "<h1>Bug 7</h1><pre>main;a 10\nmain;b&lt;T&gt; 5</pre> by me\n").ok(),
        "main;a 10\nmain;b<T> 5\n"
    );
}
