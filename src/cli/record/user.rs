//! Keeping Valgrind's files within reach of a program that gives up root.
//!
//! Valgrind opens its pipes again for each checkpoint, and its results at the end, as whichever
//! user the program is by then. It waits for ever on a vgdb that it may not signal, so vgdb has to
//! run as that user too.

use std::{fmt::Display, fs, io, path::Path, sync::LazyLock};

use super::proc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct User {
    pub id: u32,
    pub group: u32,
}

/// The user that the process opens files as, unless that is ours.
pub fn changed_user(pid: u32) -> Option<User> {
    static OURS: LazyLock<Option<User>> = LazyLock::new(|| user_of("self"));
    let ours = (*OURS)?;
    user_of(pid).filter(|theirs| theirs.id != ours.id)
}

fn user_of(process: impl Display) -> Option<User> {
    let status = proc::read(process, "status")?;
    let for_files = |key: &str| {
        let ids = status.lines().find_map(|line| line.strip_prefix(key))?;
        ids.split_whitespace().nth(3)?.parse().ok()
    };
    Some(User { id: for_files("Uid:")?, group: for_files("Gid:")? })
}

/// Whether the process has called `chroot`, so that our paths mean nothing to it.
pub fn has_changed_root(pid: u32) -> bool {
    static OURS: LazyLock<Option<String>> = LazyLock::new(|| root_of("self"));
    OURS.as_ref().zip(root_of(pid)).is_some_and(|(ours, theirs)| *ours != theirs)
}

/// The device and folder that are mounted at `/`, or an empty text if the root is no mount point.
fn root_of(process: impl Display) -> Option<String> {
    // Unlike the link `root`, the list of mounts can be read without the right to trace.
    let mounts = proc::read(process, "mountinfo")?;
    let root = mounts.lines().rfind(|mount| mount.split(' ').nth(4) == Some("/"));
    Some(root.unwrap_or_default().split(' ').skip(2).take(2).collect())
}

/// Makes an empty file for the user to fill, since the folder stays ours.
#[cfg(unix)]
pub fn create_for(user: User, path: &Path) -> io::Result<()> {
    std::os::unix::fs::fchown(fs::File::create_new(path)?, Some(user.id), None)
}

/// Fails if a folder on the way to the file is closed to other users.
#[cfg(unix)]
pub fn give_to(user: User, path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, lchown};
    for folder in path.ancestors().skip(1) {
        if folder.metadata()?.mode() & 0o001 == 0 {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
    }
    lchown(path, Some(user.id), None)
}

#[cfg(not(unix))]
pub fn create_for(_: User, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(unix))]
pub use create_for as give_to;
