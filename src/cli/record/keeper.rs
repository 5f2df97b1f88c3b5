//! Making the profile that is kept, from Massif's file and all that `record` has to add.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter},
    path::Path,
};

use heapflame::{
    ReadOptions,
    record::{Comments, Crate},
};
use tempfile::NamedTempFile;

use super::compression;
use crate::cli::output::{resolve, stand_in_for};

pub struct Keeper {
    /// They say whether to read the binaries, and where those are.
    pub options: ReadOptions,
    pub crates: Vec<Crate>,
}

impl Keeper {
    /// Replaces the file at `path`, or behind it, in one step.
    pub fn write(
        &self,
        massif: &Path,
        mut comments: Comments,
        with_names: bool,
        path: &Path,
    ) -> io::Result<()> {
        let place = resolve(path)?;
        comments.crates.clone_from(&self.crates);
        if with_names && self.options.symbolize == Some(true) {
            self.add_names(massif, &mut comments, &place)?;
        }
        let staged = stage(massif, &comments, &place, compression::ending(path))?;
        staged.persist(place).map(drop).map_err(|failure| failure.error)
    }

    /// A profile that cannot be read is still kept, and the answer then says what is wrong with it.
    #[cfg(feature = "symbols")]
    fn add_names(&self, massif: &Path, comments: &mut Comments, place: &Path) -> io::Result<()> {
        let draft = stage(massif, comments, place, None)?;
        if let Ok(mut profile) = heapflame::Profile::open(&draft, &self.options) {
            comments.add_names(&mut profile);
        }
        Ok(())
    }

    #[cfg(not(feature = "symbols"))]
    fn add_names(&self, _: &Path, _: &mut Comments, _: &Path) -> io::Result<()> {
        Ok(())
    }
}

fn stage(
    massif: &Path,
    comments: &Comments,
    place: &Path,
    ending: Option<&str>,
) -> io::Result<NamedTempFile> {
    let staged = stand_in_for(place, |path| File::create_new(path))?;
    let massif = BufReader::with_capacity(1 << 20, File::open(massif)?);
    compression::write(ending, BufWriter::new(staged.as_file()), |mut out| {
        comments.insert(massif, &mut out)
    })?;
    Ok(staged)
}
