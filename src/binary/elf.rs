//! One ELF file: its headers, and the way to its sections. The file is not to be trusted.

use std::{
    fs::File,
    io::{self, Read},
    ops::Range,
    path::{Path, PathBuf},
    rc::Rc,
};

use ::object::{
    LittleEndian as LE, ReadCache, ReadRef, elf,
    read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader},
};

use gimli::Reader;

use super::{
    calls::Machine,
    outcomes::Flaw,
    section::{Budget, Content, Section},
};
use crate::{input::PlainFile, message::limits, text::decode};

/// The most that one of the tables among the headers can take.
const MOST_HEADER_BYTES: u64 = 4 << 20;
/// DWARF packs to about a fifth. What is unpacked stays in memory, so a small file must not fill that.
const MOST_EXPANSION: u64 = 100;
pub(super) const MOST_FREELY_UNPACKED: u64 = 128 << 20;
const MOST_NOTE_SECTIONS: usize = 64;
const MOST_NEEDED: usize = 1000;

/// A part of the file that is loaded and run.
pub(crate) struct CodeSegment {
    pub addresses: Range<u64>,
    pub offset: u64,
}

struct SectionPlace {
    name: Vec<u8>,
    address: u64,
    bytes: Range<u64>,
    is_compressed: bool,
}

pub(crate) struct Elf {
    pub path: PathBuf,
    file: PlainFile,
    budget: Budget,
    pub machine: Machine,
    /// Whether it always runs at the addresses that it was linked for.
    pub is_fixed: bool,
    /// False for a debug file, which keeps the segments' addresses but not their bytes.
    pub has_code: bool,
    pub code: Vec<CodeSegment>,
    /// The addresses of all that is loaded.
    pub image: Range<u64>,
    pub build_id: Option<Box<[u8]>>,
    /// The names of the libraries that it links to, and the folders that it wants them from.
    pub needed: Vec<String>,
    pub run_paths: Vec<String>,
    /// Only those that have bytes in the file.
    sections: Vec<SectionPlace>,
}

/// Keeps a size in a header from sizing a large allocation.
#[derive(Clone, Copy)]
struct Headers<'a>(&'a ReadCache<File>);

impl<'a> ReadRef<'a> for Headers<'a> {
    fn len(self) -> Result<u64, ()> {
        self.0.len()
    }

    fn read_bytes_at(self, offset: u64, size: u64) -> Result<&'a [u8], ()> {
        if size > MOST_HEADER_BYTES { Err(()) } else { self.0.read_bytes_at(offset, size) }
    }

    fn read_bytes_at_until(self, range: Range<u64>, delimiter: u8) -> Result<&'a [u8], ()> {
        self.0.read_bytes_at_until(range, delimiter)
    }
}

impl From<::object::Error> for Flaw {
    fn from(_: ::object::Error) -> Self {
        Self::Corrupt
    }
}

impl Elf {
    pub fn open(path: &Path) -> Result<Self, Flaw> {
        // Opening a FIFO waits, and so does reading some of /proc, whose files have no length.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(Flaw::NotRegular);
        }
        let file = File::open(path)?;
        let plain = PlainFile::new(file.try_clone()?, metadata.len());
        let mut start = [0; 6];
        plain.read_at(0, &mut start)?;
        match start {
            [0x7f, b'E', b'L', b'F', elf::ELFCLASS64, elf::ELFDATA2LSB] => {}
            [0x7f, b'E', b'L', b'F', ..] => return Err(Flaw::OtherMachine),
            [b'#', b'!', ..] => return Err(Flaw::Script),
            _ => return Err(Flaw::NotElf),
        }
        Self::parse(path, plain, Headers(&ReadCache::new(file)))
    }

    fn parse(path: &Path, file: PlainFile, data: Headers<'_>) -> Result<Self, Flaw> {
        let header = elf::FileHeader64::<LE>::parse(data)?;
        let machine = match header.e_machine(LE) {
            elf::EM_X86_64 => Machine::X86_64,
            elf::EM_AARCH64 => Machine::Arm64,
            _ => return Err(Flaw::OtherMachine),
        };
        let mut this = Self {
            path: path.to_owned(),
            file,
            budget: Rc::new(limits::BINARY_BYTES.into()),
            machine,
            is_fixed: header.e_type(LE) == elf::ET_EXEC,
            has_code: false,
            code: vec![],
            image: 0..0,
            build_id: None,
            needed: vec![],
            run_paths: vec![],
            sections: vec![],
        };
        this.read_segments(header.program_headers(LE, data)?)?;
        this.read_sections(header, data)?;
        Ok(this)
    }

    fn read_segments(&mut self, segments: &[elf::ProgramHeader64<LE>]) -> Result<(), Flaw> {
        let mut image: Option<Range<u64>> = None;
        for segment in segments.iter().filter(|segment| segment.p_type(LE) == elf::PT_LOAD) {
            let addresses = span(segment.p_vaddr(LE), segment.p_memsz(LE))?;
            let known = image.unwrap_or(addresses.clone());
            image = Some(known.start.min(addresses.start)..known.end.max(addresses.end));
            if segment.p_flags(LE) & elf::PF_X != 0 {
                let bytes = span(segment.p_offset(LE), segment.p_filesz(LE))?;
                self.has_code |= !bytes.is_empty() && bytes.end <= self.file.len;
                self.code.push(CodeSegment { addresses, offset: bytes.start });
            }
        }
        let size =
            |segment: &CodeSegment| u128::from(segment.addresses.end - segment.addresses.start);
        if self.code.iter().map(size).sum::<u128>() > limits::BINARY_BYTES as u128
            || self.code.len() > 64
        {
            return Err(Flaw::TooLarge);
        }
        self.image = image.unwrap_or_default();
        Ok(())
    }

    fn read_sections(
        &mut self,
        header: &elf::FileHeader64<LE>,
        data: Headers<'_>,
    ) -> Result<(), Flaw> {
        let table = header.sections(LE, data)?;
        for section in table.iter() {
            let name = table.section_name(LE, section).unwrap_or_default();
            if section.sh_type(LE) == elf::SHT_NOBITS {
                self.has_code &= name != b".text";
            } else if section.sh_type(LE) != elf::SHT_NULL && name.len() < 32 {
                let bytes = span(section.sh_offset(LE), section.sh_size(LE))?;
                if bytes.end > self.file.len {
                    return Err(Flaw::Corrupt);
                }
                let is_compressed = section.sh_flags(LE) & u64::from(elf::SHF_COMPRESSED) != 0;
                let address = section.sh_addr(LE);
                self.sections.push(SectionPlace {
                    name: name.to_owned(),
                    address,
                    bytes,
                    is_compressed,
                });
            }
        }
        let is_note = |section: &&elf::SectionHeader64<LE>| section.sh_type(LE) == elf::SHT_NOTE;
        for section in table.iter().filter(is_note).take(MOST_NOTE_SECTIONS) {
            for note in
                section.notes(LE, data).into_iter().flatten().flatten().map_while(Result::ok)
            {
                if note.name() == elf::ELF_NOTE_GNU && note.n_type(LE) == elf::NT_GNU_BUILD_ID {
                    self.build_id =
                        Some(note.desc().into()).filter(|_| (2..=64).contains(&note.desc().len()));
                }
            }
        }
        if let Ok(Some((entries, link))) = table.dynamic(LE, data) {
            let strings = table.strings(LE, data, link).unwrap_or_default();
            for entry in entries.iter().take(MOST_NEEDED) {
                let text = || decode(entry.string(LE, strings).unwrap_or_default());
                match entry.tag(LE) {
                    elf::DT_NEEDED => self.needed.push(text().into_owned()),
                    elf::DT_RPATH | elf::DT_RUNPATH => {
                        self.run_paths = text().split(':').take(64).map(str::to_owned).collect();
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn place(&self, name: &str) -> Option<&SectionPlace> {
        self.sections.iter().find(|section| section.name == name.as_bytes())
    }

    pub fn has(&self, name: &str) -> bool {
        self.place(name).is_some()
    }

    pub fn has_dwarf(&self) -> bool {
        self.has(".debug_info") || self.has(".zdebug_info")
    }

    pub fn address_of(&self, name: &str) -> u64 {
        self.place(name).map_or(0, |place| place.address)
    }

    /// Why its sections could not be read.
    pub fn flaw_of_content(&self) -> Flaw {
        let took_too_much = self.budget.get() < limits::BINARY_BYTES / 1000;
        if took_too_much { Flaw::TooLarge } else { Flaw::Corrupt }
    }

    /// A section that is absent is empty.
    pub(super) fn section(&self, name: &str) -> Result<Section, Flaw> {
        let places = (self.place(name), self.place(&name.replacen('.', ".z", 1)));
        let (content, size) = match places {
            (Some(place), _) if place.is_compressed => self.compressed(place)?,
            (Some(SectionPlace { bytes, .. }), _) => {
                (Content::Plain(self.file.clone(), bytes.start), bytes.end - bytes.start)
            }
            // The older GNU form: `ZLIB`, and the size with its high byte first.
            (None, Some(place)) => {
                let (mut stream, mut start) = (self.stream(place.bytes.clone()), [0; 12]);
                stream.read_exact(&mut start).map_err(|_| Flaw::Corrupt)?;
                let [_, _, _, _, size @ ..] = start;
                (Content::packed(flate2::read::ZlibDecoder::new(stream)), u64::from_be_bytes(size))
            }
            (None, None) => return Ok(Section::empty()),
        };
        let stored = places.0.or(places.1).map_or(0, |place| place.bytes.end - place.bytes.start);
        if size > stored.saturating_mul(MOST_EXPANSION).max(MOST_FREELY_UNPACKED) {
            return Err(Flaw::Overpacked);
        }
        let size = usize::try_from(size).ok().filter(|&size| size / 8 <= limits::BINARY_BYTES);
        Ok(Section::new(content, size.ok_or(Flaw::TooLarge)?, self.budget.clone()))
    }

    fn compressed(&self, place: &SectionPlace) -> Result<(Content, u64), Flaw> {
        type Header = elf::CompressionHeader64<LE>;
        let (mut stream, mut start) = (self.stream(place.bytes.clone()), [0; size_of::<Header>()]);
        stream.read_exact(&mut start).map_err(|_| Flaw::Corrupt)?;
        let (header, _) = ::object::from_bytes::<Header>(&start).map_err(|()| Flaw::Corrupt)?;
        let content = match header.ch_type.get(LE) {
            elf::ELFCOMPRESS_ZLIB => Content::packed(flate2::read::ZlibDecoder::new(stream)),
            elf::ELFCOMPRESS_ZSTD => Content::packed(zstd::Decoder::new(stream)?),
            _ => return Err(Flaw::Corrupt),
        };
        Ok((content, header.ch_size.get(LE)))
    }

    fn stream(&self, bytes: Range<u64>) -> Stream {
        Stream { file: self.file.clone(), bytes }
    }

    /// A section's bytes as the file has them.
    pub fn stored(&self, section: &str) -> Option<impl Read + use<>> {
        Some(self.stream(self.place(section)?.bytes.clone()))
    }

    /// The file name in `.gnu_debuglink` or `.gnu_debugaltlink`, and the bytes after it.
    pub fn link(&self, section: &str) -> Option<(String, Vec<u8>)> {
        let mut bytes = vec![];
        self.stored(section)?.take(8192).read_to_end(&mut bytes).ok()?;
        let end = memchr::memchr(0, &bytes)?;
        Some((decode(&bytes[..end]).into_owned(), bytes[end + 1..].to_vec()))
    }

    /// The name and the id of the file into which `dwz` moved some of this one's DWARF.
    pub fn shared_dwarf(&self) -> Option<(String, Vec<u8>)> {
        self.link(".gnu_debugaltlink")
            .or_else(|| self.supplement().filter(|(name, _)| !name.is_empty()))
    }

    /// DWARF 5's `.debug_sup`. The shared file has one too, with the same id and no name.
    pub fn supplement(&self) -> Option<(String, Vec<u8>)> {
        let section = self.section(".debug_sup").ok()?;
        let mut cursor = section.cursor();
        // Its version, and whether it is the shared file's.
        cursor.skip(3).ok()?;
        let name = cursor.read_null_terminated_slice().ok()?.to_string_lossy().ok()?.into_owned();
        let length = cursor.read_uleb128().ok()?.try_into().ok()?;
        Some((name, cursor.split(length).ok()?.to_slice().ok()?.into_owned()))
    }

    /// The checksum that a debug link has of its file.
    pub fn checksum(&self) -> Option<u32> {
        if self.file.len > limits::BINARY_BYTES as u64 {
            return None;
        }
        let mut summed = flate2::CrcReader::new(self.stream(0..self.file.len));
        io::copy(&mut summed, &mut io::sink()).ok()?;
        Some(summed.crc().sum())
    }

    pub fn segment_at(&self, address: u64) -> Option<&CodeSegment> {
        self.code.iter().find(|segment| segment.addresses.contains(&address))
    }

    /// Whether the code at this address is that to which a signal handler returns.
    pub fn returns_from_signal(&self, address: u64) -> bool {
        let Some(segment) = self.segment_at(address).filter(|_| self.has_code) else {
            return false;
        };
        let (mut code, offset) =
            ([0; 16], segment.offset.saturating_add(address - segment.addresses.start));
        self.file.read_at(offset, &mut code).is_ok()
            && code.starts_with(self.machine.signal_return())
    }

    /// Whether the byte at this address is the last of a call instruction.
    pub fn ends_call(&self, address: u64) -> bool {
        let Some(segment) = self.segment_at(address).filter(|_| self.has_code) else {
            return false;
        };
        let (mut code, position) = ([0; 8], address - segment.addresses.start);
        let before = position.min(7);
        let offset = segment.offset.saturating_add(position - before);
        self.file.read_at(offset, &mut code[7 - before as usize..]).is_ok()
            && self
                .machine
                .ends_in_call(code, address + 1, |target| self.segment_at(target).is_some())
    }
}

fn span(start: u64, size: u64) -> Result<Range<u64>, Flaw> {
    Ok(start..start.checked_add(size).ok_or(Flaw::Corrupt)?)
}

struct Stream {
    file: PlainFile,
    bytes: Range<u64>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = (self.bytes.end - self.bytes.start).min(buffer.len() as u64) as usize;
        let count = self.file.read_at(self.bytes.start, &mut buffer[..wanted])?;
        self.bytes.start += count as u64;
        Ok(count)
    }
}
