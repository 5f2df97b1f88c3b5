//! `heapflame.toml`, in which a team corrects the answer once.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use heapflame::Pattern;
use serde::{Deserialize, Deserializer, de::Error};

use super::console::{Console, Failure, Outcome};

const FILE_NAME: &str = "heapflame.toml";

/// Each list has the name of the flag that it adds to.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    #[serde(deserialize_with = "patterns")]
    pub own: Vec<Pattern>,
    #[serde(deserialize_with = "patterns")]
    pub library: Vec<Pattern>,
    #[serde(deserialize_with = "patterns")]
    pub alloc_fn: Vec<Pattern>,
    #[serde(deserialize_with = "patterns")]
    pub not_alloc_fn: Vec<Pattern>,
}

fn patterns<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Pattern>, D::Error> {
    let pattern = |text: &String| {
        let explain = |error| D::Error::custom(format!("'{text}' is {error}"));
        text.parse().map(Pattern::standing).map_err(explain)
    };
    Vec::deserialize(list)?.iter().map(pattern).collect()
}

impl Config {
    /// Reads the nearest file, in the working folder or above it.
    pub fn find(console: Console) -> Outcome<Self> {
        let here = env::current_dir().unwrap_or_default();
        let mut paths = here.ancestors().map(|folder| folder.join(FILE_NAME));
        let Some(path) = paths.find(|path| path.is_file()) else { return Ok(Self::default()) };
        let path = path.strip_prefix(&here).map_or(path.clone(), PathBuf::from);
        let config = Self::read(&path).map_err(|failure| {
            failure.about(path.display()).and("correct it, or pass --no-config")
        })?;
        console.note(format!("using {}; --no-config ignores it", path.display()));
        Ok(config)
    }

    fn read(path: &Path) -> Outcome<Self> {
        let text = fs::read_to_string(path)?;
        toml::from_str(&text).map_err(|error| {
            let before = text.bytes().take(error.span().unwrap_or_default().start);
            let line = before.filter(|&byte| byte == b'\n').count() + 1;
            Failure::new(format!("line {line}: {}", error.message()))
        })
    }
}
