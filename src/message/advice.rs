//! The next step after a warning or an error. Outside `cli/`, only this file names heapflame's
//! flags, so that a page or a picture can do without them.

use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    /// Whoever ran heapflame, and can run it again with other options.
    User,
    /// Whoever was sent a page or a picture.
    Reader,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Advice {
    to_user: Cow<'static, str>,
    to_reader: Option<Cow<'static, str>>,
}

/// Advice that suits anyone, such as how to build or to profile the program.
impl<T: Into<Cow<'static, str>>> From<T> for Advice {
    fn from(text: T) -> Self {
        let text = text.into();
        Self { to_reader: Some(text.clone()), to_user: text }
    }
}

impl Advice {
    pub fn words(&self, audience: Audience) -> Option<&str> {
        match audience {
            Audience::User => Some(&self.to_user),
            Audience::Reader => self.to_reader.as_deref(),
        }
    }

    /// With more words at its end.
    pub fn and(self, more: &'static str) -> Self {
        Self { to_user: self.to_user + more, to_reader: self.to_reader.map(|text| text + more) }
    }
}

const fn to_user(text: &'static str) -> Advice {
    Advice { to_user: Cow::Borrowed(text), to_reader: None }
}

const fn to_both(to_user: &'static str, to_reader: &'static str) -> Advice {
    Advice { to_user: Cow::Borrowed(to_user), to_reader: Some(Cow::Borrowed(to_reader)) }
}

fn made_for_user(text: String) -> Advice {
    Advice { to_user: text.into(), to_reader: None }
}

/// The command's flag for a field of `ReadOptions`, `Transform` or `Style`.
pub(crate) fn flag(field: &str) -> String {
    format!("--{}", field.replace('_', "-"))
}

pub(crate) const OTHER_SNAPSHOT: Advice = to_user("choose another with --snapshot");
pub(crate) const OTHER_PROFILE: Advice = to_user("choose with --profile N");
pub(crate) const COMMON_UNIT: Advice = to_user("choose with --metric or --unit");
pub(crate) const COMMON_METRIC: Advice = to_user("choose with --metric");
pub(crate) const IN_BYTES: Advice = to_user("for bytes, pass --unit bytes");
pub(crate) const DETECT_FORMAT: Advice = to_user("leave out --input-format to detect it");
pub(crate) const CUMULATIVE: Advice = to_both(
    "if argdist ran with -c, pass --cumulative, or the sum is too high",
    "if argdist ran with -c, the sum is too high",
);
pub(crate) const NOT_CUMULATIVE: Advice = to_user("leave out --cumulative");
pub(crate) const DIFF_INSTEAD: Advice =
    to_user("pass those two to `heapflame diff`, or choose another with --metric");
pub(crate) const TOP_INSTEAD: Advice = to_user("use `heapflame top` or a flame graph");
pub(crate) const SEE_HOLDERS: Advice = to_user("see `heapflame why`, or pass --by holder");
pub(crate) const SEE_AT_EXIT: Advice = to_user("see --metric at-exit");
pub(crate) const RECORD_TO_EXIT: Advice = to_user(
    "`heapflame record` adds it when the program ends, but not to a checkpoint or with --mmap",
);
pub(crate) const RECORD_CHILDREN: Advice =
    to_both("record again with --children", "record again with Valgrind's --trace-children=yes");
pub(crate) const FEWER_FRAMES: Advice = to_user("draw a picture, or pass --collapse-recursion");
pub(crate) const FEWER_BOXES: Advice = to_user("raise --min-width");
#[cfg(feature = "images")]
pub(crate) const FEWER_PIXELS: Advice = to_user(
    "lower --scale or --width, make it shorter with --min-width, --tidy or --collapse-recursion, or write SVG or PDF",
);

pub(crate) const NAME_OWNERS: Advice =
    to_both("pass --own or --library", "heapflame can be told which is");
pub(crate) const FULL_PATHS: Advice = to_both(
    "rerun Valgrind with --fullpath-after=, or pass --own or --library",
    "rerun Valgrind with --fullpath-after=",
);
pub(crate) const DEBUG_FILE: Advice = to_both(
    "install its debug symbols, or pass its debug file or an unstripped copy with --binary",
    "its debug symbols would name it",
);
pub(crate) const LINES_FROM_BINARY: Advice = to_user("pass a build with -g with --binary");
pub(crate) const BOTH_BUILDS: Advice = to_user("pass both builds with --binary");

#[cfg(feature = "symbols")]
pub(crate) mod binaries {
    use super::{Advice, to_both, to_user};

    pub(crate) const SYMBOLIZE: Advice = to_both(
        "pass --symbolize to take names from the binaries",
        "with names from the binaries, the holders may be other functions",
    );
    pub(crate) const WITH_ITS_CODE: Advice = to_user("pass that with --binary too");
    pub(crate) const THE_BUILD_THAT_RAN: Advice = to_user("pass the build that ran with --binary");
    pub(crate) const THE_FOLDER: Advice = to_user("pass the folder with --binary");
    pub(crate) const THE_FILES_THAT_RAN: Advice =
        to_user("for names, pass the files that ran, or their folder, with --binary");
}

pub(crate) fn draw_cut_tree(snapshot: u64) -> Advice {
    made_for_user(format!("--snapshot {snapshot} draws what is left"))
}

pub(crate) fn other_metric(names: &[&str]) -> Advice {
    made_for_user(format!("with --metric, choose one that is not: {}", names.join(", ")))
}

pub(crate) fn see_metrics<'a>(names: impl Iterator<Item = &'a str>) -> Advice {
    made_for_user(format!("see --metric {}", Vec::from_iter(names).join(" or ")))
}

pub(crate) fn read_as(format: &str) -> Advice {
    made_for_user(format!("to read that, pass --input-format {format}"))
}

pub(crate) fn charge_callers(pattern: &str) -> Advice {
    made_for_user(format!("to charge its callers instead, pass --alloc-fn '^({pattern})$'"))
}

/// For a run of `heapflame record`, with one more of Valgrind's options.
pub(crate) fn record_with(option: &str) -> Advice {
    Advice {
        to_user: format!("record again with --valgrind-arg={option}").into(),
        to_reader: Some(format!("record again with Valgrind's {option}").into()),
    }
}

/// Ends the sentence that `start` begins.
pub(crate) fn record_pages(start: &str) -> Advice {
    Advice {
        to_user: format!("{start} record with --mmap").into(),
        to_reader: Some(format!("{start} record its mapped pages").into()),
    }
}
