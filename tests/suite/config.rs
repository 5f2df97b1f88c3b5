//! `heapflame.toml`.

use crate::support::*;

fn project(config: &str) -> Folder {
    let profile = peak_of(&["main;load;stash 9"]);
    Folder::with(&[("heapflame.toml", config), ("profile", &profile)])
}

#[test]
fn each_list_works_as_its_flag_does() {
    for (config, flags, holder) in [
        ("alloc-fn = ['^stash$']", "", "load"),
        ("library = ['stash', 'load']", "", "main"),
        ("library = ['stash', 'load']\nown = ['load']", "", "load"),
        ("alloc-fn = ['stash']\nnot-alloc-fn = ['stash']", "", "stash"),
        ("\u{feff}alloc-fn = ['stash']\r\n", "--alloc-fn load", "main"),
        ("alloc-fn = ['stash']", "--not-alloc-fn stash", "stash"),
        ("own = ['stash']", "--library stash", "load"),
    ] {
        let (first, err) = project(config).first_holder(&format!("profile {flags}"));
        assert_eq!(first, format!("{holder} app.c:1"), "{config}");
        assert_eq!(err, "heapflame: note: using heapflame.toml; --no-config ignores it\n");
    }
}

#[test]
fn it_is_found_above_the_working_folder_by_every_command_that_names_holders() {
    let folder = project("library = ['stash', 'in another binary']");
    folder.sh("mkdir -p a/b && cp profile a/b");
    for command in ["why", "top", "export", "timeline", "report", "diff profile"] {
        let arguments = command.split(' ').chain(["profile"]);
        let run = finish(folder.command().current_dir(folder.path("a/b")).args(arguments));
        assert!(!run.err.contains("matches nothing"), "{}", run.err);
        run.says("heapflame.toml; --no-config").ok();
    }
}

#[test]
fn no_config_ignores_it() {
    let answer = project("alloc-fn = ['stash'] broken").first_holder("profile --no-config");
    assert_eq!(answer, ("stash app.c:1".to_owned(), String::new()));
}

#[test]
fn a_mistake_in_it_is_an_error_with_its_line() {
    for (config, words) in [
        (
            "own = []\nalloc_fn = []",
            "heapflame.toml: line 2: unknown field `alloc_fn`, expected one of `own`",
        ),
        ("own = ['a(']", "line 1: 'a(' is not a regular expression"),
        ("\n\nown = 'a'", "line 3: invalid type"),
        ("own = [", "correct it, or pass --no-config"),
    ] {
        project(config).run("why profile").fails(1, words);
    }
}
