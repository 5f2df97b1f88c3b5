//! The released public items.

mod promises;

use std::{path::Path, process::Command};

use promises::assert_kept;

/// Each public item with its signature, and each trait that a public type implements.
fn public_items(features: &str) -> Vec<String> {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("api");
    // rustdoc's JSON is unstable, so `public-api` has to match the toolchain.
    let status = Command::new(env!("CARGO"))
        .args(["rustdoc", "--quiet", "--locked", "--lib", "--no-default-features"])
        .args(["--features", features, "--target-dir"])
        .arg(&target)
        .args(["--", "-Zunstable-options", "--output-format=json"])
        .env("RUSTC_BOOTSTRAP", "1")
        .current_dir("../..")
        .status();
    assert!(status.unwrap().success());
    let api = public_api::Builder::from_rustdoc_json(target.join("doc/heapflame.json"));
    let api = api.omit_blanket_impls(true).build().unwrap();
    // Stable Rust cannot name these two traits.
    let is_usable = |item: &String| !item.contains("Freeze") && !item.contains("UnsafeUnpin");
    api.items().map(ToString::to_string).filter(is_usable).collect()
}

#[test]
fn no_released_public_item_goes_or_changes() {
    let always = public_items("");
    let mut with_images = public_items("images");
    with_images.retain(|item| !always.contains(item));
    assert_kept("items.txt", always);
    assert_kept("items-images.txt", with_images);
}
