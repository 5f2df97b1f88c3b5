//! Where a file's functions are: by its symbol table, and without names by its unwind tables.

use std::ops::Range;

use ::object::{LittleEndian as LE, elf};
use gimli::{BaseAddresses, CieOrFde, EhFrame, Reader, UnwindSection};

use super::{elf::Elf, outcomes::Flaw, section::Section};

pub(super) struct Symbol {
    pub addresses: Range<u64>,
    /// Its place among the names.
    name: u32,
}

pub(super) struct Symbols {
    /// In order of their starts.
    pub all: Vec<Symbol>,
    names: Section,
    /// False if these are only the exported functions.
    pub is_complete: bool,
}

impl Symbols {
    pub fn read(file: &Elf) -> Result<Self, Flaw> {
        let is_complete = file.has(".symtab");
        let (table, names) =
            if is_complete { (".symtab", ".strtab") } else { (".dynsym", ".dynstr") };
        let (table, mut all) = (file.section(table)?, vec![]);
        let (mut cursor, mut entry) = (table.cursor(), [0; size_of::<elf::Sym64<LE>>()]);
        while cursor.len() >= entry.len() {
            cursor.read_slice(&mut entry).map_err(|_| file.flaw_of_content())?;
            let (symbol, _) =
                ::object::from_bytes::<elf::Sym64<LE>>(&entry).map_err(|()| Flaw::Corrupt)?;
            let start = symbol.st_value.get(LE);
            let addresses = start..start.saturating_add(symbol.st_size.get(LE));
            let is_function = matches!(symbol.st_type(), elf::STT_FUNC | elf::STT_GNU_IFUNC);
            if is_function && symbol.st_shndx.get(LE) != elf::SHN_UNDEF && !addresses.is_empty() {
                all.push(Symbol { addresses, name: symbol.st_name.get(LE) });
            }
        }
        all.sort_by_key(|symbol| symbol.addresses.start);
        Ok(Self { all, names: file.section(names)?, is_complete })
    }

    pub fn name(&self, symbol: &Symbol) -> Option<String> {
        self.names.string_at(symbol.name as usize).filter(|name| !name.is_empty())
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
