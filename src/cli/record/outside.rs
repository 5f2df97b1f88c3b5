//! The memory that a process under Valgrind has, and that Massif does not see.

use std::{fs, io::Read};

use super::proc;

/// Programs that use only malloc have up to about 2 MiB.
const LEAST_BYTES: u64 = 16 << 20;
const MOST_SEARCHED_BYTES: u64 = 512 << 20;

/// The bytes that it has touched in mappings without a name. Valgrind's own memory and the heap that
/// it hands out are executable, and so do not count; nor does the data that follows its tool's file.
pub fn measure(pid: u32) -> Option<u64> {
    let text = proc::read(pid, "smaps")?;
    let (mut bytes, mut counted_field, mut tool_end) = (0, None, "");
    for line in text.lines() {
        let mut words = line.split_ascii_whitespace();
        let Some(first) = words.next() else { continue };
        if counted_field == Some(first) {
            bytes += words.next()?.parse::<u64>().ok()? << 10;
        } else if let Some((start, end)) = first.split_once('-').filter(|_| !first.ends_with(':')) {
            let (permissions, name) = (words.next(), words.nth(3));
            let is_nameless = name.is_none_or(|name| name.starts_with("[anon:"));
            counted_field = match permissions {
                Some("rw-p") if is_nameless && start != tool_end => Some("Anonymous:"),
                // Linux gives this name to shared memory without a file.
                Some("rw-s") if name == Some("/dev/zero") => Some("Rss:"),
                _ => None,
            };
            tool_end = if line.contains("/massif-") { end } else { "" };
        }
    }
    Some(bytes)
}

/// `peak` is Massif's, with its overhead.
pub fn is_much(bytes: u64, peak: u64) -> bool {
    bytes > LEAST_BYTES.max(peak)
}

/// A word for the likely cause. `objects` are the files that the process loaded, its executable first.
pub fn cause(objects: &[String], is_static: bool) -> &'static str {
    let names = || objects.iter().filter_map(|path| path.rsplit('/').next());
    let mut code = vec![];
    if let Some(Ok(file)) = objects.first().map(fs::File::open) {
        let _ = file.take(MOST_SEARCHED_BYTES).read_to_end(&mut code);
    }
    let has = |text: &[u8]| memchr::memmem::find(&code, text).is_some();
    if names().any(|name| name.starts_with("python") || name.starts_with("libpython"))
        && std::env::var_os("PYTHONMALLOC").is_none_or(|value| value != "malloc")
    {
        "python"
    } else if has(b"\xff Go buildinf:") {
        "go"
    } else if has(b"<jemalloc>: ") {
        "jemalloc"
    } else if is_static {
        "static"
    } else if has(b"mimalloc: ") || has(b"src/tcmalloc.cc") {
        "allocator"
    } else {
        "unknown"
    }
}
