//! Libraries that are often linked into a program, for profiles without the paths that would tell.

#[rustfmt::skip]
const CPP_NAMESPACES: &[&str] = &[
    "absl", "asio", "boost", "cv", "Eigen", "fmt", "google", "llvm", "nlohmann", "QtPrivate",
    "rapidjson", "spdlog", "tbb", "tinyxml2", "toml",
];
/// A crate belongs if it has one of these names, or starts with one and an underscore.
const CRATE_FAMILIES: &[&str] =
    &["crossbeam", "rand", "rayon", "regex", "serde", "tokio", "toml", "tracing", "zstd"];
/// These start with ordinary words, as a workspace's `image_cache` does.
#[rustfmt::skip]
const CRATES: &[&str] = &[
    "base64", "bumpalo", "bytes", "flate2", "hashbrown", "image", "indexmap", "mio", "parking_lot",
    "quick_xml",
];
const C_PREFIXES: &[&str] = &["SDL_", "IMG_", "stbi", "stbds_", "sqlite3", "lua", "FT_"];
/// A program may use these too, so they count only in a shared library.
const SHARED_C_PREFIXES: &[&str] =
    &["g_", "gtk_", "gst_", "av_", "png_", "xml", "Fc", "Py", "_Py", "rb_"];
const C_FILE_PREFIXES: &[&str] = &["SDL", "IMG", "stb_", "sqlite3."];

pub(super) fn is_library_namespace(name: &str) -> bool {
    CPP_NAMESPACES.contains(&name)
}

/// Whether a known library is among the template arguments of a name.
pub(super) fn is_mentioned_in(name: &str) -> bool {
    let mut paths = name.split(['<', ' ', ',']).skip(1);
    paths.any(|path| path.split_once("::").is_some_and(|(first, _)| is_library_namespace(first)))
}

pub(super) fn is_library_crate(name: &str) -> bool {
    CRATES.contains(&name) || crate_family(name).is_some()
}

/// `tokio` for `tokio_util` or `tokio-util`.
pub(super) fn crate_family(name: &str) -> Option<&str> {
    name.split(['_', '-']).next().filter(|first| CRATE_FAMILIES.contains(first))
}

pub(super) fn c_prefix(function: &str, is_in_shared_library: bool) -> Option<&'static str> {
    let shared = SHARED_C_PREFIXES.iter().filter(|_| is_in_shared_library);
    C_PREFIXES.iter().chain(shared).copied().find(|prefix| {
        let ends_word = |rest: &str| prefix.ends_with('_') || !rest.starts_with(char::is_lowercase);
        function.strip_prefix(prefix).is_some_and(ends_word)
    })
}

pub(super) fn is_c_library_file(name: &str) -> bool {
    C_FILE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// `QByteArray`
pub(super) fn is_qt_class(name: &str) -> bool {
    name.strip_prefix('Q').is_some_and(|rest| {
        rest.starts_with(char::is_uppercase) && rest.contains(char::is_lowercase)
    })
}

/// `qlist.h` may be, but not `queue.h`.
pub(super) fn may_be_qt_header(name: &str) -> bool {
    name.starts_with('q') && !name.starts_with("qu") && name.ends_with(".h")
}
