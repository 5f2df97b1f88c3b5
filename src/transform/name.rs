//! The names under which call sites merge into one box or row.

use std::sync::Arc;

use crate::{
    profile::{FrameKind, Interner},
    symbol::UNKNOWN_INLINED,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NameId(pub u32);

/// A function, a line, an address or a module, as the granularity has it.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    /// How much of the text is the function's; the rest is its line or address.
    pub function_length: usize,
    pub kind: FrameKind,
    /// Of the earliest call site that it stands for.
    pub file: Arc<str>,
    pub line: Option<u32>,
    /// Whether only its file tells it from another name.
    pub has_namesakes: bool,
}

impl Name {
    pub fn new(text: String, kind: FrameKind) -> Self {
        let file = Arc::default();
        Self { function_length: text.len(), text, kind, file, line: None, has_namesakes: false }
    }

    pub fn function(&self) -> &str {
        &self.text[..self.function_length]
    }

    /// The text, with the file where the text alone says too little.
    pub fn distinct(&self) -> String {
        let is_vague = self.has_namesakes || self.text == UNKNOWN_INLINED;
        match is_vague && !self.file.is_empty() && self.function_length == self.text.len() {
            true => format!("{} ({})", self.text, self.file),
            false => self.text.clone(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// Each name's text and distinction. It and `list` are in the order of [`NameId`].
    keys: Interner<u8>,
    list: Vec<Name>,
}

impl Names {
    /// `distinction` tells the name from others with its text.
    pub fn intern(&mut self, name: Name, distinction: &str) -> NameId {
        let (id, is_new) = self.keys.intern([&name.text, "\n", distinction].concat().as_bytes());
        if is_new {
            self.list.push(name);
        } else {
            let known = &mut self.list[id as usize];
            let rank = |name: &Name| {
                (name.file.is_empty(), name.file.ends_with(".h"), name.line.is_none(), name.line)
            };
            if (rank(&name), &name.file) < (rank(known), &known.file) {
                *known = name;
            }
        }
        NameId(id)
    }

    pub fn get(&self, id: NameId) -> &Name {
        &self.list[id.0 as usize]
    }

    pub fn list(&self) -> &[Name] {
        &self.list
    }

    /// Each name's place in the order of their texts, which unlike its id does not depend on how
    /// the input was read.
    pub fn ranks(&self) -> Vec<u32> {
        let mut order: Vec<usize> = (0..self.list.len()).collect();
        order.sort_unstable_by_key(|&index| self.keys.get(index as u32));
        let mut ranks = vec![0; order.len()];
        order.into_iter().zip(0..).for_each(|(index, rank)| ranks[index] = rank);
        ranks
    }
}
