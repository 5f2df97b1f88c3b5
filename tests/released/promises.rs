//! Holding what the product offers now against the lists of what has been released.

use std::{collections::BTreeSet, fs, path::Path};

/// Fails unless every line of `tests/released/<list>` is still offered. With `RELEASE=1`, what is
/// new is added to the list instead of being passed over.
pub fn assert_kept(list: &str, offered: impl IntoIterator<Item = String>) {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let mut path =
        folders.find(|folder| folder.join("tests/released").is_dir()).unwrap().to_owned();
    path.extend(["tests/released", list]);
    let offered: BTreeSet<String> = offered.into_iter().collect();
    let released = fs::read_to_string(&path).unwrap();
    // No program can tell `struct Pattern(_)` from a struct whose private fields have names.
    let is_kept =
        |line: &str| offered.contains(line) || offered.contains(line.trim_end_matches("(_)"));
    let broken: Vec<&str> = released.lines().filter(|line| !is_kept(line)).collect();
    assert!(broken.is_empty(), "released, and now gone or changed:\n{}", broken.join("\n"));
    if std::env::var_os("RELEASE").is_some() {
        let all: BTreeSet<&str> =
            released.lines().chain(offered.iter().map(String::as_str)).collect();
        fs::write(&path, all.into_iter().flat_map(|line| [line, "\n"]).collect::<String>())
            .unwrap();
    } else {
        assert!(!released.is_empty(), "{list} is empty");
    }
}
