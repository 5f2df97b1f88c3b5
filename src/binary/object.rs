//! An executable or library, together with the debug file that belongs to it.

use std::{cell::OnceCell, rc::Rc};

use super::{
    elf::Elf,
    functions::{Symbols, Unwound},
    outcomes::Flaw,
};

pub(super) struct Object {
    pub file: Rc<Elf>,
    /// Where its symbols and DWARF are, which is `file` unless that was stripped.
    pub debug: Rc<Elf>,
    pub symbols: Symbols,
    unwound: OnceCell<Unwound>,
}

impl Object {
    pub fn new(file: Rc<Elf>, debug: Option<Rc<Elf>>) -> Result<Self, Flaw> {
        let debug = debug.unwrap_or_else(|| file.clone());
        let symbols = Symbols::read(if debug.has(".symtab") { &debug } else { &file })?;
        Ok(Self { file, debug, symbols, unwound: OnceCell::new() })
    }

    pub fn unwound(&self) -> &Unwound {
        self.unwound.get_or_init(|| Unwound::read(&self.file))
    }
}
