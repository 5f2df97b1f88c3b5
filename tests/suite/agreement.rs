//! Every command gives the same holders for one file.

use std::{collections::BTreeMap, io::Read};

use base64::{Engine, engine::general_purpose::STANDARD};
use heapflame::{
    Diff, Explanation, Granularity, Picture, Profile, RankBy, ReadOptions, Report, Selection,
    Style, Table, Transform,
};
use proptest::prelude::*;
use serde_json::Value;

use crate::{model, support::*};

/// Namesakes in two files and a header, inlined methods of one name, a wrapper and a library.
const STACKS: [&str; 12] = [
    "main@109000 (main.cpp:1);load@109100 (main.cpp:10)",
    "main@109000 (main.cpp:1);load@109110 (main.cpp:11);xmalloc@109900 (util.c:2)",
    "main@109010 (main.cpp:2);init@109200 (net.c:5)",
    "main@109020 (main.cpp:3);init@109300 (db.c:5)",
    "main@109020 (main.cpp:3);init@109310 (list.h:9)",
    "main@109400 (main.cpp:4);grow@109400 (db.cpp:6)",
    "main@109410 (main.cpp:5);grow@109410 (db.cpp:40)",
    "main@109420 (main.cpp:4);grow@109420 (db.cpp:44)",
    "main@109430 (main.cpp:6);grow@109430 (db.cpp:90)",
    "main@109030 (main.cpp:7);app::Cache<int>::put(int)@109500 (cache.h:3)",
    "main@109040 (main.cpp:8);app::Cache<char>::put(char)@109600 (cache.h:3)",
    "start_thread@4900000 (in /lib/libc.so.6);z_open@5000000 (in /lib/libz.so.1)",
];

type Sizes = Vec<(String, u64)>;

fn sizes(rows: &Value) -> Sizes {
    let row =
        |row: &Value| (row["name"].as_str().unwrap().to_owned(), row["size"].as_u64().unwrap());
    rows.as_array().unwrap().iter().map(row).collect()
}

fn texts(picture: &Picture) -> Vec<String> {
    let svg = picture.static_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| Some(node.text()?.to_owned())).collect()
}

/// Each snapshot's holders, as the page's viewer adds them up.
fn in_page(html: &str) -> Vec<Sizes> {
    let packed = html.split_once("application/gzip\">").unwrap().1.split_once('<').unwrap().0;
    let mut json = String::new();
    flate2::read::GzDecoder::new(&*STANDARD.decode(packed).unwrap())
        .read_to_string(&mut json)
        .unwrap();
    let data: Value = serde_json::from_str(&json).unwrap();
    let mut weights = BTreeMap::new();
    let snapshot = |snapshot: &Value| {
        let mut stack = 0;
        for change in snapshot["changes"].as_array().unwrap().chunks(2) {
            stack += change[0].as_u64().unwrap() as usize;
            weights.insert(stack, change[1].as_u64().unwrap());
        }
        let mut held = BTreeMap::<usize, u64>::new();
        for (&stack, &weight) in weights.iter().filter(|(_, weight)| **weight > 0) {
            *held.entry(data["stacks"][stack][1].as_u64().unwrap() as usize).or_default() += weight;
        }
        let name = |holder: usize| data["holders"][holder]["name"].as_str().unwrap().to_owned();
        let mut sizes: Sizes =
            held.into_iter().map(|(holder, size)| (name(holder), size)).collect();
        sizes.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
        sizes
    };
    data["metrics"][0]["snapshots"].as_array().unwrap().iter().map(snapshot).collect()
}

proptest! {
    #![proptest_config(model::seeded(60))]

    #[test]
    fn names_sizes_order_and_numbers_agree(
        // Few sizes, so that ties are common. None is so small that it gets no band.
        run in prop::collection::vec(prop::collection::btree_map(0..STACKS.len(), 10..14u64, 1..10), 2..6),
        by_line: bool,
    ) {
        let tree = |sizes: &BTreeMap<usize, u64>| {
            let stacks: Vec<String> = sizes.iter().map(|(&stack, size)| format!("{} {size}", STACKS[stack])).collect();
            placed(&stacks.iter().map(String::as_str).collect::<Vec<_>>())
        };
        let trees: Vec<String> = run.iter().map(tree).collect();
        let text = massif(&trees.iter().map(|tree| ("detailed", tree.as_str())).collect::<Vec<_>>());
        // Each command reads the file afresh.
        let open = || Profile::from_reader(text.as_bytes(), &ReadOptions::default()).unwrap();
        let numbered = |number: usize| number.to_string().parse::<Selection>().unwrap();
        let (mut transform, style) = (Transform::default(), Style::default());
        transform.granularity = if by_line { Granularity::Line } else { Granularity::Function };
        let json = |text: String| serde_json::from_str::<Value>(&text).unwrap();

        let mut answers = vec![];
        for number in 0..run.len() {
            let why = Explanation::new(&mut open(), &numbered(number), &transform).unwrap();
            let answer = sizes(&json(why.json(usize::MAX))["holders"]);
            let stacks = transform.apply(&open().tree(&numbered(number)).unwrap()).unwrap();
            let top = Table::top_by(&stacks, RankBy::Holder, usize::MAX);
            prop_assert_eq!(&sizes(&json(top.json())["rows"]), &answer);
            let texts = texts(&Picture::flame_graph(&stacks, &style).unwrap());
            for ((name, size), rank) in answer.iter().zip(1..=3) {
                let line = &texts[texts.iter().position(|text| *text == rank.to_string()).unwrap() + 1];
                prop_assert!(line.starts_with(name) && line.contains(&format!("holds {size} B")), "{}", line);
            }
            answers.push(answer);
        }

        let report = Report::new(&mut open(), &Selection::peak(), &transform, &style).unwrap();
        prop_assert_eq!(&in_page(&report.html()), &answers);

        let mut profile = open();
        let all = profile.trees(&Selection::all()).unwrap();
        let timeline = Picture::timeline(&profile, &transform.apply_all(&all).unwrap(), &style).unwrap();
        let bands: Vec<String> = texts(&timeline).into_iter().filter(|text| text.contains("up to ") && !text.contains("over time")).collect();
        let is_band_of = |band: &String, (name, size): &(String, u64)| band.starts_with(name) && band.contains(&format!("up to {size} B"));
        let at_peak = &answers[profile.peak().unwrap().number() as usize];
        prop_assert!(bands.iter().zip(at_peak).take(3).all(|(band, (name, _))| band.starts_with(name)), "{:?}", bands);
        prop_assert!(bands.iter().all(|band| answers.iter().flatten().any(|holder| is_band_of(band, holder))), "{:?}", bands);

        // With the changed holders taken from each side, what is left of the two is the same.
        let mut sides = [answers[0].clone(), answers[1].clone()];
        for change in Diff::new(&all[0], &all[1], &transform).unwrap().holders() {
            for (side, size) in sides.iter_mut().zip([change.before, change.after]).filter(|(_, size)| *size > 0) {
                let place = side.iter().position(|holder| *holder == (change.holder.name.clone(), size));
                side.remove(place.unwrap());
            }
        }
        prop_assert_eq!(&sides[0], &sides[1]);
    }
}

#[test]
fn a_holder_is_not_given_the_past_of_its_namesake() {
    let tree = |file: &str, size: u64| tree(&[&format!("main;init ({file}:5) {size}")]);
    let trees = [tree("net.c", 10), tree("net.c", 20), tree("net.c", 30), tree("db.c", 40)];
    let text = massif(&trees.iter().map(|tree| ("detailed", tree.as_str())).collect::<Vec<_>>());
    assert!(!run("why", &text).ok().contains("grew"));
    assert!(run("why", text.replace("db.c", "net.c")).ok().contains("grew steadily"));
    assert_eq!(run("diff -f json", &text).json()["holders"].as_array().unwrap().len(), 2);
}

/// Every holder, with its size and line.
fn all_holders(profile: &[u8]) -> Vec<String> {
    let mut profile = Profile::from_reader(profile, &ReadOptions::default()).unwrap();
    let why = Explanation::new(&mut profile, &Selection::default(), &Transform::default()).unwrap();
    let answer: Value = serde_json::from_str(&why.json(usize::MAX)).unwrap();
    let describe =
        |holder: &Value| format!("{} {} {}", holder["name"], holder["size"], holder["line"]);
    answer["holders"].as_array().unwrap().iter().map(describe).collect()
}

fn as_pprof(profile: &[u8]) -> Vec<u8> {
    let mut profile = Profile::from_reader(profile, &ReadOptions::default()).unwrap();
    let mut file = vec![];
    Transform::default()
        .apply(&profile.tree(&Selection::default()).unwrap())
        .unwrap()
        .write_pprof(&mut file)
        .unwrap();
    file
}

/// Code without symbols, and allocators' names in the middle of a stack.
const ODD_STACKS: [&str; 4] = [
    "main@109050 (in /app);read@109700 (in /app);xmalloc@109710 (in /app);???@109720 (in /app)",
    "main@109060 (in /app);???@5100000 (in /lib/libz.so.1)",
    "main@109070 (main.cpp:9);mmap@4900100 (mmap.c:5);???@4900200 (in /lib/libc.so.6)",
    "_dl_init@4000100 (dl-init.c:7);malloc@4900300 (malloc.c:3);brk@4900400 (brk.c:3)",
];

proptest! {
    #![proptest_config(model::seeded(100))]

    #[test]
    fn a_profile_and_its_pprof_file_have_the_same_holders(
        sizes in prop::collection::btree_map(0..STACKS.len() + ODD_STACKS.len(), 1..99u64, 1..10),
    ) {
        let all = [&STACKS[..], &ODD_STACKS].concat();
        let stacks: Vec<String> = sizes.iter().map(|(&stack, size)| format!("{} {size}", all[stack])).collect();
        let text = massif(&[("peak", &placed(&stacks.iter().map(String::as_str).collect::<Vec<_>>()))]);
        prop_assert_eq!(all_holders(&as_pprof(text.as_bytes())), all_holders(text.as_bytes()));
    }
}

#[test]
fn fixtures_of_each_format_keep_their_holders_in_pprof() {
    for name in [
        "holders/relay.massif",
        "tiles.dhat.json",
        "cache.heaptrack.txt",
        "cache.jemalloc.heap",
        "carts.pprof",
        "waits.perf-trace.txt",
    ] {
        let profile = std::fs::read(fixture(name)).unwrap();
        assert_eq!(all_holders(&as_pprof(&profile)), all_holders(&profile), "{name}");
    }
}
