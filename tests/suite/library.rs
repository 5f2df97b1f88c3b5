//! What a program can do with the library alone.

use std::{error::Error as _, time::Duration};

use heapflame::{
    Call, ErrorKind, Explanation, Owner, Picture, Profile, ProfileBuilder, ReadOptions, Selection,
    Style, TimeUnit, Transform, Trend, Unit,
};

use crate::support::*;

fn open(name: &str) -> Profile {
    Profile::open(fixture(name), &ReadOptions::default()).unwrap()
}

#[test]
fn a_holder_has_its_lines_callers_and_trend() {
    let mut profile = open("holders/pools.massif");
    let why = Explanation::new(&mut profile, &Selection::peak(), &Transform::default()).unwrap();
    let [grown, level, _] = why.stacks().holders() else { panic!() };
    let (line, caller) = (&grown.lines()[0], &grown.callers()[0]);
    assert_eq!(
        (line.line, line.size, line.via.as_deref()),
        (Some(26), 600_000, Some("take_bytes"))
    );
    assert_eq!((caller.name.as_str(), caller.size), ("main", 600_000));
    let Some(Trend::Grew { from, to, .. }) = why.trend(grown) else { panic!() };
    assert_eq!((from.snapshot, from.size, to.snapshot, to.size), (1, 0, 6, 600_000));
    assert!(matches!(why.trend(level), Some(Trend::Level { .. })));

    let other = Transform::default().apply(&open("leak.massif").tree(&Selection::peak()).unwrap());
    assert_eq!(why.trend(&other.unwrap().holders()[0]), None);
}

#[test]
fn a_frame_says_which_rule_judged_it() {
    let text = peak_of(&["main;load (/src/app/load.c:3);xmalloc;deflate (in /lib/libz.so.1) 5"]);
    let mut profile = Profile::from_reader(text.as_bytes(), &ReadOptions::default()).unwrap();
    let mut transform = Transform::default();
    transform.own = vec!["^xmalloc$".parse().unwrap()];
    let stacks = transform.apply(&profile.tree(&Selection::peak()).unwrap()).unwrap();
    let (frames, _) = stacks.frames().next().unwrap();
    let rules: Vec<_> = frames.iter().map(|frame| (frame.owner_rule, frame.wrapper_rule)).collect();
    assert_eq!(
        rules,
        [("main", "no sign"), ("own path", "no sign"), ("told", "name"), ("module", "no sign")]
    );
}

#[test]
fn snapshots_are_chosen_without_parsing_words() {
    let text = massif(&[
        ("detailed", &tree(&["a 1"])),
        ("peak", &tree(&["a 9"])),
        ("detailed", &tree(&["a 2"])),
        ("empty", "3"),
    ]);
    let mut profile = Profile::from_reader(text.as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!(profile.time_unit(), TimeUnit::Instructions);
    assert_eq!(profile.tree(&Selection::last()).unwrap().snapshot().heap(), 2);
    assert_eq!(profile.tree(&Selection::number(0)).unwrap().snapshot().heap(), 1);
}

#[test]
fn an_error_gives_the_systems_own() {
    let error = Profile::open(fixture("absent"), &ReadOptions::default()).unwrap_err();
    let cause = error.source().unwrap().downcast_ref::<std::io::Error>().unwrap();
    assert_eq!(cause.kind(), std::io::ErrorKind::NotFound);
    assert!(
        Profile::from_reader(&b"Hi"[..], &ReadOptions::default()).unwrap_err().source().is_none()
    );
}

#[test]
fn a_built_profile_is_walked_from_its_roots() {
    let mut builder = ProfileBuilder::new("app", Unit::Bytes);
    builder.add(["main", "parse"], 1).unwrap();
    builder.add([Call::new("main").at("a.c", 2), Call::new("_Z4loadv")], 4).unwrap();
    builder.add([Call::new("main").at("a.c", 3), Call::new("_Z4loadv")], 2).unwrap();
    builder
        .add(
            [
                Call::new("main"),
                Call::new("_Z4loadv"),
                Call::new("a\x1bb").in_module("/lib/libz.so"),
            ],
            8,
        )
        .unwrap();
    builder.add([""; 0], 3).unwrap();
    let tree = builder.finish().unwrap().tree(&Selection::peak()).unwrap();
    let stacks = Transform::default().apply(&tree).unwrap();
    let nodes: Vec<_> = stacks
        .walk()
        .unwrap()
        .map(|node| (node.depth, node.name, node.owner, node.own, node.total))
        .collect();
    assert_eq!(
        nodes,
        [
            (0, "main", Owner::Program, 0, 15),
            (1, "load()", Owner::Program, 6, 14),
            (2, r"a\u{1b}b", Owner::Library, 8, 8),
            (1, "parse", Owner::Program, 1, 1),
            (0, "[no stack]", Owner::Unknown, 3, 3),
        ]
    );
}

#[test]
fn a_built_run_has_a_timeline_and_loses_no_stack() {
    let build = |ends_last: bool| {
        let mut builder = ProfileBuilder::new("app", Unit::Bytes);
        builder.add(["main", "load"], 7)?;
        builder.end_snapshot(Duration::from_secs(1))?;
        assert!(builder.end_snapshot(Duration::ZERO).is_err());
        builder.add(["main", "load"], 5)?;
        if ends_last {
            builder.end_snapshot(Duration::from_secs(2))?;
        }
        builder.finish()
    };
    assert_eq!(build(false).unwrap_err().kind(), ErrorKind::InvalidOption);
    let mut profile = build(true).unwrap();
    let times: Vec<_> = profile.snapshots().iter().map(|at| (at.time(), at.heap())).collect();
    assert_eq!(times, [(1000.0, 7), (2000.0, 5)]);
    let all = Transform::default().apply_all(&profile.trees(&Selection::all()).unwrap()).unwrap();
    assert!(
        Picture::timeline(&profile, &all, &Style::default())
            .unwrap()
            .svg()
            .contains("load holds up to 7 B")
    );
}
