//! The large inputs: GCC compiling a short file, recorded without a threshold. They are kept
//! between runs.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::Command,
};

/// xz and bzip2 would take too long to compress the large file.
pub const COMPRESSED: [(&str, &str); 4] =
    [("zstd", "large.zst"), ("gzip", "large.gz"), ("xz", "medium.xz"), ("bzip2", "medium.bz2")];

const MEDIUM_TREES: usize = 4;
const MEDIUM_TREE_BYTES: usize = 42_000_000;

const RECORD: &str = r#"
printf '#include <regex>\nint main() { return std::regex_match("aab", std::regex("a+b")); }\n' > r.cpp
g++ -E r.cpp -o r.ii
valgrind -q --tool=massif --threshold=0 --detailed-freq=1 --depth=60 --massif-out-file=part \
    "$(g++ -print-prog-name=cc1plus)" -quiet -fpreprocessed r.ii -o r.s"#;

/// Leaves an optimised Rust program with debug information in `service`.
pub fn make_service() -> io::Result<()> {
    once("service", || match std::env::var_os("HEAPFLAME_BENCH_SERVICE") {
        Some(built) => {
            fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(built), "part").map(|_| ())
        }
        None => shell("rustc --edition 2024 -O -g \"$FIXTURES/sessions.rs\" -o part"),
    })
}

pub fn make() -> io::Result<()> {
    once("large", || shell(RECORD))?;
    once("medium", excerpt)?;
    once("dense", || fs::write("part", crate::generated::dense()))?;
    for (program, file) in COMPRESSED {
        once(file, || {
            shell(&format!(
                "{program} -1 -c {} > part",
                Path::new(file).with_extension("").display()
            ))
        })?;
    }
    Ok(())
}

pub fn once(name: &str, write_part: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    if Path::new(name).exists() {
        return Ok(());
    }
    eprintln!("making {name}");
    write_part()?;
    fs::rename("part", name)
}

/// Has `$FIXTURES` for the folder of the fixtures' programs.
pub fn shell(script: &str) -> io::Result<()> {
    let status = Command::new("sh")
        .args(["-ec", script])
        .env("FIXTURES", concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/programs"))
        .status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("{script}: {status}"))) }
}

/// Four snapshots of the large file, renumbered, that come to about 240 MB.
fn excerpt() -> io::Result<()> {
    let mut out = File::create("part")?;
    let (mut snapshot, mut written) = (None::<String>, 0);
    for line in BufReader::new(File::open("large")?).lines() {
        let line = line? + "\n";
        if line.starts_with("snapshot=") {
            if let Some(text) =
                snapshot.replace(String::new()).filter(|text| text.len() >= MEDIUM_TREE_BYTES)
            {
                write!(out, "#-----------\nsnapshot={written}\n#-----------\n{text}")?;
                written += 1;
            }
        } else if !line.starts_with('#') {
            match &mut snapshot {
                Some(text) => text.push_str(&line),
                None => out.write_all(line.as_bytes())?,
            }
        }
        if written == MEDIUM_TREES {
            return Ok(());
        }
    }
    Err(io::Error::other("this GCC's trees are too small"))
}
