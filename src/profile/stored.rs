//! What `record` learned from the binaries and from Cargo, and how a recording spells it. This is a
//! stored format: see `docs/recording.md`.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Detail, Module, Signature, SourceFrame};
use crate::printable;

/// Starts each line that `record` adds. Massif's own tools take such a line for a comment.
pub(crate) const STORED_PREFIX: &str = "#heapflame ";
pub(crate) const STORED_VERSION: u64 = 1;
/// In the tree that was live at exit, the label that stands for the callers that are left out.
pub(crate) const OTHER_CALLERS: &str = "*";

#[derive(Clone, Debug, Default)]
pub(crate) struct StoredNames {
    pub files: Vec<(Module, Detail)>,
    /// For an address, its place in `files` and its frames, innermost first. There is at least one.
    pub frames: HashMap<u64, (usize, Vec<SourceFrame>)>,
    /// What was wrong with those files.
    pub warnings: Vec<String>,
}

impl StoredNames {
    #[cfg(feature = "symbols")]
    pub fn detail_of(&self, module: &Module) -> Option<Detail> {
        self.files.iter().find(|(file, _)| file.path == module.path).map(|&(_, detail)| detail)
    }
}

/// A crate that Cargo built for the program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Crate {
    /// As it is spelt in the names of its functions.
    pub name: String,
    /// That of its package.
    pub folder: String,
    /// Whether its package is a member of the workspace.
    pub is_own: bool,
}

pub(crate) const DETAIL_WORDS: [(Detail, &str); 3] =
    [(Detail::Functions, "functions"), (Detail::Symbols, "symbols"), (Detail::Lines, "lines")];
const SIGNATURE_WORDS: [(Signature, &str); 3] = [
    (Signature::SizeToMemory, "size-to-memory"),
    (Signature::Memory, "memory"),
    (Signature::Other, "other"),
];

/// What is not known is left out.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredFrame {
    #[serde(skip_serializing_if = "String::is_empty")]
    symbol: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    signature: String,
}

impl From<&SourceFrame> for StoredFrame {
    fn from(frame: &SourceFrame) -> Self {
        let signature = SIGNATURE_WORDS.iter().find(|(known, _)| *known == frame.signature);
        Self {
            symbol: frame.symbol.to_string(),
            file: frame.file.to_string(),
            line: frame.line,
            offset: frame.offset,
            signature: signature.map_or("", |(_, word)| word).to_owned(),
        }
    }
}

impl From<StoredFrame> for SourceFrame {
    fn from(frame: StoredFrame) -> Self {
        let signature = SIGNATURE_WORDS.iter().find(|(_, word)| *word == frame.signature);
        Self {
            symbol: printable(&frame.symbol).into(),
            file: printable(&frame.file).into(),
            line: frame.line,
            offset: frame.offset,
            signature: signature.map_or(Signature::Unknown, |&(signature, _)| signature),
            ..Self::default()
        }
    }
}
