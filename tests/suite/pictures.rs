//! Flame graphs in every form.

use crate::support::*;

const AWKWARD: [&str; 9] = [
    "foo",
    "foo::h",
    "worker 3",
    "# comment",
    "name_[k]",
    "-",
    "all",
    "a]]>b--c&\"d\"",
    "漢字のとても長い関数の名前",
];

fn awkward() -> String {
    let stacks: Vec<String> = AWKWARD
        .iter()
        .map(|name| format!("{name} 100"))
        .chain(["foo;bar 100".to_owned()])
        .collect();
    peak_of(&stacks.iter().map(String::as_str).collect::<Vec<_>>())
        .replace("bar (", "f<[u8; 32]> (")
}

#[test]
fn each_frame_is_one_box_whatever_its_name() {
    for options in ["", "--colors rust", "--icicle", "-f static-svg", "--width 200 --font-size 100"]
    {
        assert_eq!(boxes(&run(options, awkward()).ok()).len(), 2 * AWKWARD.len() + 3, "{options}");
        let drawn = boxes(&run(&format!("--all-frames {options}"), awkward()).ok());
        assert_eq!(drawn.len(), AWKWARD.len() + 2, "{options}");
        assert_eq!(
            (box_of(&drawn, "foo (").width, box_of(&drawn, "f<[u8; 32]> (100 B, 10.00%)").width),
            (20.0, 10.0)
        );
        assert!(
            AWKWARD[1..].iter().all(|name| box_of(&drawn, &format!("{name} (100 B")).width == 10.0)
        );
        assert_eq!(box_of(&drawn, "foo (").y > drawn[0].y, options == "--icicle");
    }
}

#[test]
fn inferno_reads_our_folded_stacks_with_the_same_total() {
    let (folded, mut svg) = (run("-f folded", awkward()).ok(), vec![]);
    inferno::flamegraph::from_lines(&mut Default::default(), folded.lines(), &mut svg).unwrap();
    assert!(String::from_utf8(svg).unwrap().contains("total_samples=\"1000\""));
    assert_eq!(run("-f folded", &folded).ok(), folded);
}

#[test]
fn both_svgs_show_the_same_and_the_static_one_stands_alone() {
    let text = fixture_text("search.massif");
    let (interactive, fixed) = (run("", &text).ok(), run("-f static-svg", &text).ok());
    assert_eq!(boxes(&interactive), boxes(&fixed));
    assert_eq!(interactive, run("", &text).ok());
    let outside = fixed.replace("http://www.w3.org/2000/svg", "");
    assert!(
        ["<script", "onload", "http", "href", "Search<"].iter().all(|word| !outside.contains(word))
    );
}

#[test]
fn labels_lose_namespaces_then_the_size_then_the_names_end() {
    let name = "void outer::inner::Thing<int>::compute_all(int) const";
    for (share, label) in [
        (500, "outer::inner::Thing::compute_all  500 B"),
        (200, "Thing::compute_all  200 B"),
        (130, "compute_all  130 B"),
        (80, "compute_all"),
        (50, "compu…"),
        (10, ""),
    ] {
        let drawn = boxes(
            &run(
                "",
                peak_of(&[&format!("{name};held {share}"), &format!("rest {}", 1000 - share)]),
            )
            .ok(),
        );
        assert_eq!(
            (box_of(&drawn, name).label.as_str(), drawn[0].label.as_str()),
            (label, "all  1000 B")
        );
    }
}

#[test]
fn a_label_is_never_cut_inside_a_number() {
    for share in (20..130).step_by(5) {
        let stacks = [
            format!("stage_20261227;held (allocations.c:12345) {share}"),
            format!("rest {}", 1000 - share),
        ];
        for drawn in boxes(&run("", peak_of(&[&stacks[0], &stacks[1]])).ok()) {
            let is_cut = drawn
                .label
                .strip_suffix('…')
                .is_some_and(|kept| kept.ends_with(|c: char| c.is_ascii_digit()));
            assert!(
                !is_cut
                    && (!drawn.label.contains(":1")
                        || drawn.label.contains(":12345")
                        || drawn.label.contains("app.c")),
                "{drawn:?}"
            );
        }
    }
}

#[test]
fn a_closure_is_labelled_by_its_function() {
    let names = [
        "ns::run()::{lambda(int)#2}::operator()(int) const",
        "std::function<void ()>::operator()() const",
    ];
    let drawn = boxes(
        &run(
            "--all-frames",
            peak_of(&[&format!("{};a 170", names[0]), &format!("{};b 195", names[1]), "rest 635"]),
        )
        .ok(),
    );
    assert_eq!(
        names.map(|name| box_of(&drawn, name).label.as_str()),
        ["ns::run::{lambda#2}  170 B", "function::operator()  195 B"]
    );
}

#[test]
fn colour_says_whose_code_a_frame_is() {
    let text = peak_of(&[
        "main;load;held;inflate (in /usr/lib/libz.so.1);std::locale::init() 5",
        "*;vendored;held 5",
    ]);
    let fills = |options: &str| {
        let drawn = boxes(&run(&format!("--all-frames {options}"), &text).ok());
        ["main", "load", "inflate", "std::", "[below", "vendored"]
            .map(|name| box_of(&drawn, name).fill.clone())
    };
    let [main, own, library, runtime, unknown, _] = fills("");
    assert_eq!(
        std::collections::HashSet::from([&main, &own, &library, &runtime, &unknown]).len(),
        4
    );
    assert_eq!((&main, unknown.as_str()), (&own, "#d2d4d7"));
    assert_eq!(
        (&fills("--own libz --own std")[2], &fills("--library vendored")[5]),
        (&own, &library)
    );
    assert_ne!(fills("--theme dark")[1], own);
    assert_ne!(fills("--colors hot")[1], own);
    assert_eq!(fills("--colors hot"), fills("-c hot"));
}

#[test]
fn thin_boxes_are_left_out_but_keep_their_room() {
    let text = peak_of(&["main;wide 960", "main;thin 20", "speck 20"]);
    let drawn = boxes(&run("--minwidth 5", text).ok());
    assert_eq!(
        drawn.iter().map(|drawn| (drawn.x, drawn.width)).collect::<Vec<_>>(),
        [(0.0, 100.0), (0.0, 98.0), (0.0, 96.0), (0.0, 96.0)]
    );

    let many: String = (0..4000)
        .map(|id| format!("main;{}leaf{id} {}\n", format!("caller_{id};").repeat(8), 1000 + id))
        .collect();
    let svg = run("", many).ok();
    assert!(svg.len() < 4_000_000 && boxes(&svg).len() > 5000);
}

#[test]
fn titles_say_what_is_shown() {
    let text = peak_of(&["main 698351616"]);
    assert!(run("", &text).ok().contains(">app, snapshot 0 (peak): 666.0 MiB of heap<"));
    let own = run("--title <T> --subtitle &S", &text).ok();
    assert!(own.contains(">&lt;T&gt;<") && own.contains(">&amp;S<"));
    for options in ["--width 0", "--font-size 0", "--min-width NaN", "--scale 0", "--colors plaid"]
    {
        run(options, &text).fails(2, options.split(' ').next().unwrap());
    }
}

fn pixels(folder: &Folder, arguments: &str) -> resvg::tiny_skia::Pixmap {
    let mut command = folder.command();
    // With this configuration the font database finds no system font.
    command.env("FONTCONFIG_FILE", folder.path("fonts.conf")).env("HOME", folder.path(""));
    finish(command.args(arguments.split(' ')).args(["-o", "out.png"])).ok();
    resvg::tiny_skia::Pixmap::load_png(folder.path("out.png")).unwrap()
}

#[test]
fn a_png_has_its_text_without_system_fonts() {
    let folder = Folder::with(&[
        ("a", &peak_of(&["i 1"])),
        ("b", &peak_of(&["длинное_имя_функции_MMMMMMMM 1"])),
        ("fonts.conf", "<fontconfig/>"),
    ]);
    let ink = |picture: resvg::tiny_skia::Pixmap| {
        picture.pixels().iter().filter(|pixel| pixel.red() < 120).count()
    };
    let (short, long) = (ink(pixels(&folder, "a")), ink(pixels(&folder, "b")));
    assert!(short > 500 && long > short + 200, "{short} {long}");
    assert_eq!(
        (pixels(&folder, "a").width(), pixels(&folder, "a --scale 2").width()),
        (1200, 2400)
    );
}

#[test]
#[ignore = "needs pdftotext"]
fn a_pdfs_text_can_be_extracted() {
    let folder = Folder::with(&[("p", &fixture_text("tiles-v0.massif"))]);
    folder.run("p --tidy -o p.pdf").ok();
    let output = std::process::Command::new("pdftotext")
        .arg(folder.path("p.pdf"))
        .arg("-")
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("tiles::größe holds 87.9 KiB") && text.contains("of heap"), "{text}");
}

#[test]
fn infernos_script_comes_with_its_licence_notice() {
    let output = run("", peak_of(&["main 1"])).ok();
    let notice = output.find("Common Development and Distribution License").unwrap();
    assert!(notice < output.find("function init(").unwrap());
}

#[test]
fn a_deep_chain_with_bytes_at_each_level_is_drawn_from_its_allocation_site() {
    let depth = 20_000;
    let line = |level| {
        format!(
            "  n{}: {} 0x{level:X}: f{level} (a.c:1)\n",
            u8::from(level < depth),
            depth + 1 - level
        )
    };
    let chain: String = (1..=depth).map(line).collect();
    let text = massif(&[("peak", &chain[1..])]);
    let drawn = boxes(&run("--reverse --all-frames --min-width 0 -f static-svg", &text).ok());
    assert_eq!(drawn.len(), depth + 1);
    for level in [1, 63, 64, 65, 10_001, depth] {
        let DrawnBox { x, y, width, .. } = *box_of(&drawn, &format!("f{level} ("));
        let expected = (depth + 1 - level) as f64 / 200.0;
        assert_eq!((x, y, width), (0.0, 21.0 * (depth - level) as f64, expected));
    }
    assert_eq!(run("top -f json", &text).json()["rows"][0]["own"], depth);
    assert!(boxes(&run("-f static-svg", &text).ok()).len() < 3000);
    run("-f folded", &text).fails(1, "written out whole");
}
