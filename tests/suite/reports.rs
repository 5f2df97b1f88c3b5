//! The timeline and the report. What they do in a browser is tested in `tests/browser`.

use crate::support::*;

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .map(str::to_owned)
        .collect()
}

#[test]
fn the_timeline_names_holders_rather_than_wrappers() {
    let svg = run("timeline", fixture_text("leak.massif")).ok();
    let texts = texts(&svg);
    for words in [
        "remember_session holds up to 160.0 KiB, at leak.c:16",
        "load_config holds up to 29.3 KiB, at leak.c:12",
        "allocator overhead",
        "200 KiB",
        "bytes allocated and freed",
    ] {
        assert!(texts.iter().any(|text| text == words), "{words} in {texts:?}");
    }
    assert!(
        !svg.contains("xmalloc") && texts.iter().any(|text| text.starts_with("peak: snapshot"))
    );
    assert_eq!(svg.matches("<circle").count(), fixture_text("leak.massif").matches(ROOT).count());
}

#[test]
fn a_templates_instances_share_a_band() {
    let svg =
        run("timeline", peak_of(&["main;Farm<int>::sow() 30", "main;Farm<char>::sow() 40"])).ok();
    assert_eq!(
        texts(&svg).iter().filter(|text| text.starts_with("Farm")).collect::<Vec<_>>(),
        ["Farm::sow holds up to 70 B, at app.c:1"]
    );
}

#[test]
fn the_timeline_needs_no_trees_and_no_elapsed_time() {
    for snapshots in [
        &[("empty", "0")][..],
        &[("empty", "10"), ("empty", "2048")],
        &[("detailed", "0"), ("peak", "7")],
    ] {
        for text in [massif(snapshots), massif(snapshots).replace("time=100", "time=0")] {
            let svg = run("timeline", text).ok();
            assert!(
                !texts(&svg).is_empty() && !svg.contains("NaN") && !svg.contains("inf"),
                "{svg}"
            );
        }
    }
    assert!(
        texts(&run("timeline", fixture_text("sizes.argdist.txt")).ok())
            .contains(&"00:00:01".to_owned())
    );
    run("timeline", fixture_text("leak.dhat.json")).fails(1, "no time axis");
}

#[test]
fn every_format_has_a_report() {
    for name in [
        "leak.massif",
        "leak.dhat.json",
        "leak.xtree.ms",
        "waits.perf-trace.txt",
        "sizes.argdist.txt",
        "mixed.folded",
    ] {
        let html = run("report", fixture_text(name)).ok();
        assert!(
            html.contains("<div class=\"finding card\"><ol>\n<li>")
                && html.contains("<figure class=\"card\"><svg"),
            "{name}"
        );
    }
    let text = fixture_text("leak.massif");
    assert!(run("report", &text[..text.len() - 30]).ok().contains("<li>the input is cut short"));
}

#[test]
fn a_report_of_many_snapshots_stays_small() {
    let stacks: Vec<String> =
        (1..=100).map(|id| format!("main;caller_{id};middle_{id};site_{id} {id}")).collect();
    let body = tree(&stacks.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(run("report", massif(&vec![("detailed", body.as_str()); 60])).ok().len() < 300_000);
    let page = run("report", massif(&vec![("detailed", tree(&["main 5"]).as_str()); 1000])).ok();
    assert!(page.contains("Of 1,000 snapshots with a tree, this page has the peak and 200"));
}

#[test]
fn a_markdown_report_has_its_pictures_beside_it() {
    let folder =
        Folder::with(&[("p", &fixture_text("leak.massif").replace("./leak\n", "./<b>*leak*\n"))]);
    finish(folder.command().args(["report", "p", "-o", "my (1).md"])).ok();
    assert_eq!(
        folder.names(),
        [
            "my (1)-flame.svg",
            "my (1)-growth.svg",
            "my (1)-timeline.svg",
            "my (1).md",
            "my (1).speedscope.json",
            "p"
        ]
    );
    let markdown = folder.read("my (1).md");
    assert!(
        markdown.starts_with("# &lt;b&gt;\\*leak\\*: ")
            && markdown.contains("![Flame graph](my%20%281%29-flame.svg)"),
        "{markdown}"
    );
    folder.run("report p -f markdown").fails(2, "-o report.md");
}

#[test]
fn a_report_of_many_deep_stacks_says_what_it_shortened() {
    let stack = |id: usize| {
        (0..100).map(|level| format!("f{};", id >> (level % 14) & 7)).collect::<String>()
    };
    let stacks: String = (1..=9000).map(|id| format!("{}alloc {id}\n", stack(id))).collect();
    let page = run("report", stacks).ok();
    assert!(
        page.len() < 2_000_000 && page.contains("its smallest stacks, up to 20.3% of a snapshot")
    );
}

#[test]
fn a_report_compares_two_files() {
    let folder =
        Folder::with(&[("old", &peak_of(&["main;f 5"])), ("new", &peak_of(&["main;f 9"]))]);
    folder.run("report --base old new -o r.html -o r.md").ok();
    assert!(folder.read("r.html").contains("5 B to 9 B of heap (+4 B"));
    let markdown = folder.read("r.md");
    assert_eq!(markdown.lines().nth(2), Some("## What changed"), "{markdown}");
    folder.run("report old new").fails(2, "report --base OLD NEW");
    folder.run("report --base old new -o old -f html").fails(2, "it is an input");
}

#[test]
fn a_source_folder_without_the_programs_files_is_noted() {
    let folder = Folder::with(&[("profile", &fixture_text("leak.massif"))]);
    let words = "the source folder has none of the program";
    assert!(folder.run("report profile --source .").says(words).ok().contains(words));
    std::fs::write(folder.path("leak.c"), "").unwrap();
    assert!(!folder.run("report profile --source .").ok().contains(words));
}

#[test]
fn a_page_and_a_picture_name_no_flag_of_the_command() {
    let recorded = fixture_text("recorded/format-1.massif");
    assert!(run("why", &recorded).ok().contains("--metric at-exit"));
    assert!(!run("report -f html", &recorded).ok().contains("--metric"));
    let unitless = run("report -f html", "main;load 5\n").says("pass --unit bytes").ok();
    assert!(unitless.contains("do not say what they count") && !unitless.contains("--unit"));
}

#[test]
fn a_markdown_report_says_what_the_profile_cannot_show() {
    let folder = Folder::with(&[("p", &peak_of(&["main;??? (in /opt/app) 7"]))]);
    folder.run("report p -o r.md").ok();
    assert!(folder.read("r.md").contains("is held by code without symbols"));
}

/// Each corner of a polygon or a line, as `x` and `y`.
fn corners(node: roxmltree::Node) -> Vec<(f64, f64)> {
    let corner = |text: &str| {
        text.split_once(',').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).unwrap()
    };
    node.attribute("points").unwrap().split(' ').map(corner).collect()
}

#[test]
fn the_bands_stay_under_the_total_and_have_the_keys_colours() {
    let (early, peak) =
        (tree(&["main;early 6000", "main;late 100"]), tree(&["main;late 7000", "main;early 1000"]));
    for snapshots in [
        &[("detailed", &*early), ("empty", "500"), ("peak", &peak), ("empty", "900")][..],
        &[("empty", "10"), ("empty", "20"), ("peak", &peak), ("empty", "30")],
    ] {
        let (text, svg) = (massif(snapshots), run("timeline", massif(snapshots)).ok());
        let document = roxmltree::Document::parse(&svg).unwrap();
        let named = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
        let total = corners(named("polyline").next().unwrap());
        for (x, y) in named("polygon").take(2).flat_map(corners) {
            let pair = total.windows(2).find(|pair| x <= pair[1].0).unwrap();
            let line =
                pair[0].1 + (pair[1].1 - pair[0].1) * (x - pair[0].0) / (pair[1].0 - pair[0].0);
            assert!(y > line - 0.3, "{x},{y} is above {line}");
        }
        let drawn = boxes(&run("", &text).ok());
        let keyed = ["1 ", "2 "].map(|key| {
            drawn.iter().find(|drawn| drawn.label.starts_with(key)).map(|drawn| &*drawn.fill)
        });
        assert_eq!(
            named("polygon").take(2).map(|band| band.attribute("fill")).collect::<Vec<_>>(),
            keyed
        );
    }
}
