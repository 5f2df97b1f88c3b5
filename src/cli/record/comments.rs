//! The comments that `record` adds to Massif's file. This is a stored format: see `docs/recording.md`.

use std::{
    fmt::Write as _,
    io::{self, BufRead, Write},
    ops::Range,
};

use heapflame::printable;

use super::exit_tree::ExitNode;

const VERSION: u32 = 1;

/// Where one segment of code was loaded.
#[derive(Clone, PartialEq, Eq)]
pub struct Mapping {
    addresses: Range<u64>,
    offset: u64,
    build_id: Vec<u8>,
    pub path: String,
}

impl Mapping {
    /// As when a library is loaded where another was unloaded.
    pub fn collides_with(&self, other: &Self) -> bool {
        self != other
            && self.addresses.start < other.addresses.end
            && other.addresses.start < self.addresses.end
    }
}

/// The code of an ELF file that was loaded `bias` bytes from where it was linked.
#[cfg(feature = "symbols")]
pub fn mappings(path: &str, bias: u64) -> Option<Vec<Mapping>> {
    use object::{
        LittleEndian as LE, ReadCache, elf,
        read::elf::{FileHeader, ProgramHeader},
    };

    std::fs::metadata(path).ok().filter(std::fs::Metadata::is_file)?;
    let data = &ReadCache::new(std::fs::File::open(path).ok()?);
    let segments = elf::FileHeader64::<LE>::parse(data).ok()?.program_headers(LE, data).ok()?;
    let notes = segments.iter().filter_map(|segment| segment.notes(LE, data).ok()?);
    let mut notes = notes.flat_map(|notes| notes.map_while(Result::ok));
    let id = notes
        .find(|note| note.name() == elf::ELF_NOTE_GNU && note.n_type(LE) == elf::NT_GNU_BUILD_ID);
    let code = segments.iter().filter(|segment| {
        segment.p_type(LE) == elf::PT_LOAD && segment.p_flags(LE) & elf::PF_X != 0
    });
    let mapping = |segment: &elf::ProgramHeader64<LE>| {
        let start = segment.p_vaddr(LE).wrapping_add(bias);
        Mapping {
            addresses: start..start.saturating_add(segment.p_memsz(LE)),
            offset: segment.p_offset(LE),
            build_id: id.as_ref().map(|note| note.desc().to_vec()).unwrap_or_default(),
            path: path.to_owned(),
        }
    };
    Some(code.map(mapping).collect())
}

#[cfg(not(feature = "symbols"))]
pub fn mappings(_: &str, _: u64) -> Option<Vec<Mapping>> {
    None
}

#[derive(Default)]
pub struct Comments {
    pub options: String,
    pub is_static: bool,
    pub signal: Option<i32>,
    /// The seconds into the run, and whether it was then killed.
    pub checkpoint: Option<(u64, bool)>,
    /// The bytes outside malloc, and a word for the likely cause.
    pub outside: Option<(u64, &'static str)>,
    pub mappings: Vec<Mapping>,
    pub exit_tree: Vec<ExitNode>,
}

impl Comments {
    /// Copies Massif's file, with the comments between its header and its first snapshot.
    pub fn insert(&self, mut massif: impl BufRead, out: &mut impl Write) -> io::Result<()> {
        let mut line = vec![];
        while massif.read_until(b'\n', &mut line)? > 0 {
            out.write_all(&line)?;
            // The command comes before it, and an argument may hold any line.
            if line.starts_with(b"time_unit: ") && massif.fill_buf()?.starts_with(b"#") {
                break;
            }
            line.clear();
        }
        out.write_all(self.text().as_bytes())?;
        io::copy(&mut massif, out).map(drop)
    }

    fn text(&self) -> String {
        let mut text = String::new();
        let mut add =
            |line: String| _ = writeln!(text, "#heapflame {}", printable(line.trim_end()));
        add(format!("format {VERSION}"));
        if !self.options.is_empty() {
            add(format!("options {}", self.options));
        }
        if self.is_static {
            add("static".to_owned());
        }
        if let Some(signal) = self.signal {
            add(format!("signal {signal}"));
        }
        if let Some((seconds, was_killed)) = self.checkpoint {
            add(format!("checkpoint {seconds} {}", if was_killed { "killed" } else { "running" }));
        }
        if let Some((bytes, cause)) = self.outside {
            add(format!("outside {bytes} {cause}"));
        }
        for Mapping { addresses: Range { start, end }, offset, build_id, path } in &self.mappings {
            let id: String = build_id.iter().map(|byte| format!("{byte:02x}")).collect();
            add(format!(
                "module {start:x} {end:x} {offset:x} {} {path}",
                if id.is_empty() { "-" } else { &id }
            ));
        }
        for ExitNode { depth, bytes, label } in &self.exit_tree {
            add(format!("exit {depth} {bytes} {label}"));
        }
        text
    }
}
