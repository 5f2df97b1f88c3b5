//! People trim and annotate what they paste. The reading is theirs, or comes with a warning.

use proptest::{prelude::*, sample::Index};

use crate::{model, support::*};

#[derive(Clone, Copy, Debug)]
enum Edit {
    DeleteSeparator,
    InsertMark(&'static str),
    TypeOverMargin(&'static str),
    Remark(&'static str),
    RemoveAddresses,
}
use Edit::*;

const EDITS: [Edit; 9] = [
    DeleteSeparator,
    InsertMark("HERE "),
    InsertMark("==> "),
    InsertMark("* "),
    TypeOverMargin("1=>"),
    TypeOverMargin("!"),
    Remark("  <-- peak"),
    Remark(" # as in (util.c:2)"),
    RemoveAddresses,
];

fn is_frame(line: &str) -> bool {
    line.contains(" 0x")
}

fn is_separator(line: &str) -> bool {
    line.contains('|') && line.trim_matches([' ', '|']).is_empty()
}

fn is_row_or_field(line: &str) -> bool {
    line.starts_with("heap_tree=")
        || line.starts_with("mem_heap_B=")
        || (line.split_whitespace().count() == 6 && !line.contains(char::is_alphabetic))
}

fn apply(text: &str, edit: Edit, at: Index) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let fits = |line: &str| match edit {
        DeleteSeparator => is_separator(line),
        Remark(_) => is_frame(line) || is_row_or_field(line),
        _ => is_frame(line),
    };
    let places: Vec<usize> = (0..lines.len()).filter(|&line| fits(&lines[line])).collect();
    if places.is_empty() {
        return text.to_owned();
    }
    let place = *at.get(&places);
    let line = &mut lines[place];
    let margin = line.len() - line.trim_start_matches([' ', '|']).len();
    match edit {
        DeleteSeparator => drop(lines.remove(place)),
        InsertMark(mark) => line.insert_str(margin / 2 * at.index(3) / 2 * 2, mark),
        TypeOverMargin(mark) if margin > mark.len() => {
            line.replace_range(margin - mark.len() - 1..margin - 1, mark)
        }
        TypeOverMargin(_) => {}
        Remark(remark) => line.push_str(remark),
        RemoveAddresses => {
            return regex::Regex::new("0x[0-9A-F]+: ").unwrap().replace_all(text, "").into();
        }
    }
    lines.join("\n") + "\n"
}

fn read(text: &str) -> Result<(Vec<String>, Vec<String>), String> {
    read_all(text.as_bytes()).map_err(|error| error.to_string())
}

/// A report's tree, without the header and the rows.
fn tree_lines(tree: &model::Node) -> Vec<String> {
    let text = model::report(std::slice::from_ref(tree));
    text.lines().skip_while(|line| !line.contains(ROOT)).map(str::to_owned).collect()
}

proptest! {
    #![proptest_config(model::seeded(2000))]

    #[test]
    fn one_edit_changes_no_stack(trees in model::trees(false), as_report: bool, edit in prop::sample::select(&EDITS[..]), at: Index) {
        let text = apply(&if as_report { model::report(&trees) } else { model::raw(&trees) }, edit, at);
        let expected: Vec<String> = trees.iter().map(model::Node::folded).collect();
        prop_assert_eq!(read(&text).map(|(stacks, _)| stacks), Ok(expected), "{}", text);
    }

    #[test]
    fn lines_deleted_from_a_chain_leave_a_marked_gap(trees in model::trees(false), at: Index) {
        let mut lines: Vec<String> = model::report(&trees[..1]).lines().map(str::to_owned).collect();
        let inner: Vec<usize> = (1..lines.len() - 1).filter(|&line| is_frame(&lines[line]) && lines[line + 1].contains("->") && is_frame(&lines[line - 1])).collect();
        if !inner.is_empty() {
            lines.remove(*at.get(&inner));
            let text = lines.join("\n") + "\n";
            let (stacks, warnings) = read(&text).unwrap();
            prop_assert!(stacks[0].contains("[missing frames]") && total(&stacks[0]) == trees[0].bytes(), "{}", text);
            prop_assert!(warnings.iter().any(|warning| warning.contains("left out")), "{}", text);
        }
    }

    #[test]
    fn a_list_of_sites_is_no_chain(trees in model::trees(false), has_arrows: bool) {
        let sites = tree_lines(&trees[0]).into_iter().filter(|line| line.starts_with("->"));
        let text: String = sites.map(|line| format!("{}\n", &line[if has_arrows { 0 } else { 2 }..])).collect();
        prop_assert_eq!(read(&text).map(|(stacks, _)| stacks), Ok(vec![trees[0].sites().folded()]), "{}", text);
    }

    #[test]
    fn a_profile_on_one_line_is_right_or_reported(trees in model::trees(false), as_report: bool, blank in "| ") {
        let text = if as_report { model::report(&trees) } else { model::raw(&trees) }.replace('\n', &blank) + "\n";
        let expected: Vec<String> = trees.iter().map(model::Node::folded).collect();
        match read(&text) {
            Ok((stacks, _)) if stacks == expected => {}
            Ok((_, warnings)) => prop_assert!(as_report && warnings.iter().any(|warning| warning.contains("guess")), "{}", text),
            Err(error) => prop_assert!(as_report && error.contains("shape cannot be recovered"), "{}", text),
        }
}
}

#[test]
fn real_profiles_are_read_from_one_line() {
    for name in ["leak.massif", "leak.ms_print.txt", "search.massif"] {
        let text = fixture_text(name);
        assert_eq!(run("-f folded", text.replace('\n', " ")).ok(), run("-f folded", &text).ok());
    }
}

#[test]
fn the_sites_of_several_snapshots_are_kept_apart() {
    let text = "->60.00% (600B) 0x1: a (a.c:1)\n->40.00% (400B) 0x2: b (a.c:2)\n\
                ->75.00% (1,500B) 0x1: a (a.c:1)\n->25.00% (500B) 0x2: b (a.c:2)\n";
    assert_eq!(run("-f folded", text).says("2 Massif profiles").ok(), "a 600\nb 400\n");
    assert_eq!(run("-f folded --profile 2", text).ok(), "a 1500\nb 500\n");
}

#[test]
fn a_paste_without_the_marked_peak_calls_no_snapshot_the_peak() {
    let text = fixture_text("leak.ms_print.txt");
    let start = text[..text.rfind("useful-heap").unwrap()].rsplit_once('\n').unwrap().0;
    let start = &start[..start.len() / 2];
    let table = run("top", start).says("is not in this text").ok();
    assert!(table.contains("(largest tree)") && !table.contains("(peak)"), "{table}");
}

#[test]
fn a_cut_paste_is_not_told_to_rerun_valgrind() {
    let text = format!("100.00% (900B) {ROOT}\n->33.33% (300B) 0x1: main (a.c:1)\n...\n");
    let result = run("-f folded", text).says("has no stack: get the whole of the profile");
    assert!(!result.err.contains("Valgrind"));
}

#[test]
fn a_perf_event_may_follow_the_programs_output_on_its_line() {
    let text = "   0.000 ( 1.000 ms): app/7 read(fd: 3) = 9\n   load (/bin/app)\n\
                saving (2 of 3)...   2.000 ( 4.000 ms): app/7 fsync(fd: 3) = 0\n   save (/bin/app)\n";
    assert_eq!(run("-f folded", text).ok(), "app/7;load;read 1000\napp/7;save;fsync 4000\n");
}

#[test]
fn a_deleted_allocation_site_leaves_a_marked_gap() {
    let raw = peak_of(&["main 900", "main;load;grow 300"]);
    let raw: String = raw.split_inclusive('\n').filter(|line| !line.contains("grow")).collect();
    let report = format!(
        "100.00% (1,200B) {ROOT}\n->75.00% (900B) 0x1: main (a.c:1)\n| \n  ->25.00% (300B) 0x3: load (a.c:3)\n    ->25.00% (300B) 0x4: main (a.c:4)\n\n"
    );
    for text in [raw, report] {
        let stacks = run("-f folded", text).says("left out").ok();
        assert_eq!(stacks, "main 900\nmain;load;[missing frames] 300\n");
    }
}

#[test]
fn a_list_of_raw_sites_is_no_chain() {
    let text =
        " n1: 800 0x1: grow (a.c:1)\n n1: 300 0x2: load (a.c:2)\n n0: 200 0x3: main (a.c:3)\n";
    assert_eq!(run("-f folded", text).ok(), "grow 800\nload 300\nmain 200\n");
}
