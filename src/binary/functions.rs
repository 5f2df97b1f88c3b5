//! Where a file's functions are: by its symbol table, and without names by its unwind tables.

use std::{io::Read, ops::Range};

use ::object::{
    LittleEndian as LE, elf,
    read::elf::{FileHeader, SectionHeader},
};
use gimli::{BaseAddresses, CieOrFde, EhFrame, Reader, UnwindSection};

use super::{
    elf::{Elf, MOST_FREELY_UNPACKED},
    outcomes::Flaw,
    section::Section,
};

pub(super) struct Symbol {
    pub addresses: Range<u64>,
    /// Its table, and its place among that table's names.
    name: (u8, u32),
}

pub(super) struct Symbols {
    /// In order of their starts.
    pub all: Vec<Symbol>,
    names: Vec<Section>,
    /// False if these are only the exported functions.
    pub is_complete: bool,
}

impl Symbols {
    pub fn read(file: &Elf) -> Result<Self, Flaw> {
        let mut symbols = Self { all: vec![], names: vec![], is_complete: file.has(".symtab") };
        let (table, names) =
            if symbols.is_complete { (".symtab", ".strtab") } else { (".dynsym", ".dynstr") };
        symbols.add(file, &file.section(table)?, file.section(names)?)?;
        if !symbols.is_complete
            && let Some([table, names]) = mini_debug_info(file)
        {
            symbols.add(file, &table, names)?;
            symbols.is_complete = true;
        }
        symbols.all.sort_by_key(|symbol| symbol.addresses.start);
        Ok(symbols)
    }

    fn add(&mut self, file: &Elf, table: &Section, names: Section) -> Result<(), Flaw> {
        let (mut cursor, mut entry) = (table.cursor(), [0; size_of::<elf::Sym64<LE>>()]);
        while cursor.len() >= entry.len() {
            cursor.read_slice(&mut entry).map_err(|_| file.flaw_of_content())?;
            let (symbol, _) =
                ::object::from_bytes::<elf::Sym64<LE>>(&entry).map_err(|()| Flaw::Corrupt)?;
            let start = symbol.st_value.get(LE);
            let addresses = start..start.saturating_add(symbol.st_size.get(LE));
            let is_function = matches!(symbol.st_type(), elf::STT_FUNC | elf::STT_GNU_IFUNC);
            if is_function && symbol.st_shndx.get(LE) != elf::SHN_UNDEF && !addresses.is_empty() {
                self.all.push(Symbol {
                    addresses,
                    name: (self.names.len() as u8, symbol.st_name.get(LE)),
                });
            }
        }
        self.names.push(names);
        Ok(())
    }

    pub fn name(&self, symbol: &Symbol) -> Option<String> {
        let (table, offset) = symbol.name;
        self.names[usize::from(table)].string_at(offset as usize).filter(|name| !name.is_empty())
    }

    /// Each name of the function that holds the address.
    pub fn names_at(&self, address: u64) -> impl Iterator<Item = String> {
        let before =
            &self.all[..self.all.partition_point(|symbol| symbol.addresses.start <= address)];
        let start = before.last().map(|symbol| symbol.addresses.start);
        let aliases =
            before.iter().rev().take_while(move |symbol| Some(symbol.addresses.start) == start);
        aliases
            .filter(move |symbol| symbol.addresses.contains(&address))
            .filter_map(|symbol| self.name(symbol))
    }

    /// The plainest of those: `strdup` rather than `__GI___strdup`.
    pub fn name_at(&self, address: u64) -> Option<String> {
        let rank = |name: &String| (name.starts_with("__"), name.len(), name.clone());
        self.names_at(address).min_by_key(rank)
    }
}

/// The symbols and their names in `.gnu_debugdata`. That is a small ELF file under xz, in which Fedora
/// and Android keep the functions that a stripped file does not export.
fn mini_debug_info(file: &Elf) -> Option<[Section; 2]> {
    let limit = MOST_FREELY_UNPACKED;
    let decoder = liblzma::stream::Stream::new_stream_decoder(limit, 0).ok()?;
    let mut bytes = vec![];
    liblzma::read::XzDecoder::new_stream(file.stored(".gnu_debugdata")?, decoder)
        .take(limit)
        .read_to_end(&mut bytes)
        .ok()?;
    let sections = elf::FileHeader64::<LE>::parse(&*bytes).ok()?.sections(LE, &*bytes).ok()?;
    let section = |name: &[u8]| {
        Some(Section::of(sections.section_by_name(LE, name)?.1.data(LE, &*bytes).ok()?.to_vec()))
    };
    Some([section(b".symtab")?, section(b".strtab")?])
}

/// The functions that `.eh_frame` lists, which even a stripped file has. In order of their starts.
pub(super) struct Unwound(Vec<Range<u64>>);

impl Unwound {
    /// A table that cannot be read to its end gives what came before.
    pub fn read(file: &Elf) -> Self {
        let section = file.section(".eh_frame").unwrap_or_else(|_| Section::empty());
        let mut table = EhFrame::from(section.cursor());
        table.set_address_size(8);
        let bases = BaseAddresses::default()
            .set_eh_frame(file.address_of(".eh_frame"))
            .set_text(file.address_of(".text"));
        let (mut entries, mut functions) = (table.entries(&bases), vec![]);
        while let Ok(Some(entry)) = entries.next() {
            if let CieOrFde::Fde(function) = entry
                && let Ok(function) = function.parse(EhFrame::cie_from_offset)
            {
                functions.push(function.initial_address()..function.end_address());
            }
        }
        functions.sort_by_key(|function| function.start);
        Self(functions)
    }

    pub fn start_of(&self, address: u64) -> Option<u64> {
        let before = &self.0[..self.0.partition_point(|function| function.start <= address)];
        before.last().filter(|function| function.contains(&address)).map(|function| function.start)
    }
}

pub(super) fn is_mangled(symbol: &str) -> bool {
    symbol.starts_with("_Z") || symbol.starts_with("_R")
}
