//! Changes to a program that must not change its holders, tried on the scoreboard's profiles.

use std::io::Read;

use heapflame::{Holder, Owner, Profile, ReadOptions, Selection, Transform};

use crate::support::fixture;

/// The name and the text of each Massif profile.
fn stored() -> impl Iterator<Item = (String, String)> {
    let paths =
        fixture("../scoreboard/profiles").read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "xz")).map(|path| {
        let mut text = String::new();
        let file = std::fs::File::open(&path).unwrap();
        liblzma::read::XzDecoder::new(file).read_to_string(&mut text).unwrap();
        (path.file_name().unwrap().to_str().unwrap().to_owned(), text)
    })
}

fn holders(text: &str) -> Vec<Holder> {
    let mut profile = Profile::from_reader(text.as_bytes(), &ReadOptions::default()).unwrap();
    let tree = profile.tree(&Selection::peak()).unwrap();
    Transform::default().apply(&tree).unwrap().holders().to_vec()
}

#[test]
fn moving_the_project_changes_no_holder() {
    let sizes = |text: &str| -> Vec<_> {
        holders(text).into_iter().map(|holder| (holder.name, holder.line, holder.size)).collect()
    };
    let mut moved = 0;
    for (name, text) in stored() {
        let recorded = if name.contains(".bare") {
            "/opt/demo/build/bare/"
        } else {
            "/opt/demo/build/optimised/"
        };
        let before = sizes(&text);
        for folder in [
            "/home/robin/",
            "/home/dev/vendor/third_party/",
            "/Users/kim/My Projects/glibc-tools/",
            "/srv/ext/generated/tools-1.2.3/",
            "/usr/src/",
            "/",
        ] {
            assert_eq!(sizes(&text.replace(recorded, folder)), before, "{name} in {folder}");
        }
        moved += usize::from(text.contains(recorded));
    }
    assert!(moved > 50, "{moved}");
}

#[test]
fn renaming_a_function_with_one_caller_changes_no_holder() {
    let sizes = |holders: &[Holder]| holders.iter().map(|holder| holder.size).collect::<Vec<_>>();
    let mut renamed = 0;
    for (name, text) in stored() {
        let before = holders(&text);
        let function = before[0].name.rsplit("::").next().unwrap();
        let word = regex::Regex::new(&format!(r"\b{}([ (<:])", regex::escape(function))).unwrap();
        if before[0].owner != Owner::Program
            || !before[0].certain
            || before[0].callers().len() != 1
            || function == "main"
            || !word.is_match(&text)
        {
            continue;
        }
        for new in [
            "decode_chunk",
            "malloc_rays",
            "take_bytes",
            "alloc_rows",
            "pool_stats",
            "grow_index",
            "get_buffer",
        ] {
            let after = holders(&word.replace_all(&text, format!("{new}$1")));
            assert!(
                after[0].name.ends_with(new),
                "{name}: {function} as {new} gives {}",
                after[0].name
            );
            assert_eq!(sizes(&after), sizes(&before), "{name}: {function} as {new}");
        }
        renamed += 1;
    }
    assert!(renamed > 30, "{renamed}");
}
