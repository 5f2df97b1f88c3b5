//! Leak reports as people paste them.

use crate::{
    leaks::{record, summary},
    support::*,
};

const REPORTS: [&str; 5] =
    ["memcheck.txt", "memcheck-fork.txt", "memcheck.xml", "lsan-clang.txt", "memleak.txt"];

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().zip(1..).map(|(line, number)| change(number, line) + "\n").collect()
}

#[test]
fn a_paste_gives_the_clean_reports_stacks() {
    for name in REPORTS {
        let text = fixture_text(&format!("inbox.{name}"));
        let clean = run("-f folded --strict", &text).ok();
        let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        for (kind, paste) in [
            (
                "fence",
                format!("It loses 9,000 bytes in 3 blocks:\n\n```text\n{text}```\n\nAny idea?"),
            ),
            ("mail", each_line(&text, |_, line| format!("> > {line}\r"))),
            ("encoded mail", quoted_printable::encode_to_str(text.replace('\n', "\r\n"))),
            ("CI", each_line(&text, |n, line| format!("2031-03-09T14:02:17.{n:07}Z 7: {line}"))),
            ("numbered", each_line(&text, |n, line| format!("{n:>6}\t{line}"))),
            ("colour", each_line(&text, |_, line| format!("\x1b[1m{line}\x1b[0m"))),
            ("unindented", each_line(&text, |_, line| line.trim().to_owned())),
            ("double-spaced", text.replace('\n', "\n\n")),
            ("the program's output", each_line(&text, |n, line| format!("{line}\nstep {n} done"))),
            ("web page", format!("<html><pre>{escaped}</pre></html>")),
            ("entities", escaped),
        ] {
            let result = run("-f folded --strict", paste);
            assert_eq!(result.out, clean, "{name}, {kind}: {}", result.err);
        }
    }
}

#[test]
fn memcheck_lines_may_lose_their_ids_or_follow_other_text() {
    let text = fixture_text("inbox.memcheck.txt");
    let clean = run("-f folded", &text).ok();
    for paste in [
        each_line(&text, |_, line| line.splitn(3, "==").last().unwrap().to_owned()),
        each_line(&text, |_, line| format!("logs/a.txt:{line}")),
        each_line(&text, |_, line| format!("working...{line}")),
        text.replace(" in loss record", " in loss\nrecord"),
    ] {
        assert_eq!(run("-f folded --strict", paste).ok(), clean);
    }
}

#[test]
fn the_mixed_lines_of_two_processes_are_parted() {
    for (name, id) in [("memcheck.txt", "=="), ("lsan-gcc.txt", "==ERROR")] {
        let text = fixture_text(&format!("inbox.{name}"));
        let pid =
            text.split(id).find_map(|piece| piece.rsplit('=').next()?.parse::<u32>().ok()).unwrap();
        let other = |line: &str| line.replace(&format!("=={pid}=="), "==1==");
        let mixed = each_line(&text, |_, line| format!("7: {line}\n8: {}", other(line)));
        let doubled = |holder: &String| {
            let (name, size) = holder.rsplit_once(' ').unwrap();
            format!("{name} {}", size.parse::<u64>().unwrap() * 2)
        };
        assert_eq!(
            holders("--strict", &mixed),
            Vec::from_iter(holders("", &text).iter().map(doubled))
        );
    }
}

#[test]
fn what_a_paste_leaves_out_is_said() {
    let leak = record("5 bytes in 1 blocks are definitely lost", 1, "load main");
    for text in
        [format!("{leak}{}", summary(12, 0)), format!("{}and the largest:\n{leak}", summary(12, 0))]
    {
        assert_eq!(
            run("-f folded", text).says("records for 7 B").ok(),
            "[not listed] 7\nmain;load 5\n"
        );
    }
    run("top --strict", format!("{leak}...\n")).fails(1, "lines that are left out");
    let gap = leak.replace("load (app.c:1)\n", "load (app.c:1)\n==7==    ...\n");
    assert_eq!(run("-f folded", gap).ok(), "main;[missing frames];load 5\n");
}

#[test]
fn a_report_that_is_cut_anywhere_is_never_too_low_in_silence() {
    for name in ["memcheck.txt", "memcheck.xml", "lsan-clang.txt"] {
        let text = fixture_text(&format!("inbox.{name}"));
        let whole = read_all(text.as_bytes()).unwrap().0;
        for length in (0..text.len()).step_by(7) {
            if let Ok((stacks, damage)) = read_all(&text.as_bytes()[..length]) {
                assert!(stacks == whole || !damage.is_empty(), "{name} cut at {length}");
            }
        }
    }
}

#[test]
fn a_profile_beside_a_leak_report_is_the_one_that_is_read() {
    let text = fixture_text("inbox.memcheck.txt") + &peak_of(&["main;load 12"]);
    assert_eq!(run("-f folded", &text).ok(), "main;load 12\n");
    assert_eq!(total(&run("-f folded --input-format memcheck", &text).ok()), 66_328);
}

#[test]
fn xml_that_mail_has_wrapped_loses_no_record_in_silence() {
    let text = fixture_text("inbox.memcheck.xml");
    let clean = run("-f folded", &text).ok();
    for blank in [" in loss", " bytes in", " inbox::stamp"] {
        let wrapped = text.replace(blank, &blank.replacen(' ', "\n", 1));
        assert_ne!(wrapped, text);
        assert_eq!(run("-f folded --strict", wrapped).ok(), clean, "{blank}");
    }
    run("top --strict", text.replacen("definitely lost", "defini\ntely lost", 1))
        .fails(1, "cannot be read");
}
