//! Every fixture through every writer.

use std::{fs, path::Path};

use crate::support::*;

/// inferno's script is not ours to pin.
fn without_script(svg: &str) -> String {
    match (svg.find("<script>"), svg.find("</script>")) {
        (Some(start), Some(end)) => format!("{}<script>{}", &svg[..start], &svg[end..]),
        _ => svg.to_owned(),
    }
}

#[test]
fn outputs_match_their_goldens() {
    let goldens = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/goldens");
    let names = fs::read_dir(fixture(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<String> =
        names.filter(|name| name.contains('.') && name != "README.md").collect();
    assert!(names.len() >= 15);
    let mut stale = vec![];
    for name in names {
        for (arguments, ending) in [
            ("-f folded", "folded"),
            ("-f speedscope", "speedscope.json"),
            ("-f svg --tidy", "svg"),
            ("top", "top.txt"),
        ] {
            // Piped, so that the format is told without the file's name.
            let output = without_script(
                &run(&format!("{arguments} --strict"), fs::read(fixture(&name)).unwrap()).ok(),
            );
            let output =
                output.replace(concat!("heapflame@", env!("CARGO_PKG_VERSION")), "heapflame");
            let golden = goldens.join(format!("{name}.{ending}"));
            if std::env::var_os("UPDATE_GOLDENS").is_some() {
                fs::write(&golden, &output).unwrap();
            }
            stale.extend((fs::read_to_string(&golden).ok() != Some(output)).then_some(golden));
        }
    }
    assert!(
        stale.is_empty(),
        "if the change is meant, run `UPDATE_GOLDENS=1 cargo test` and read the diff: {stale:#?}"
    );
}

#[test]
fn a_report_has_the_stacks_of_its_raw_file() {
    for name in ["leak", "search-mangled"] {
        let totals = |ending: &str| {
            read_all(fixture_text(&format!("{name}.{ending}")).as_bytes()).unwrap().0
        };
        assert_eq!(totals("ms_print.txt"), totals("massif"));
    }
}
