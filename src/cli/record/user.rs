//! Keeping Valgrind's files within reach of a program that gives up root.
//!
//! Valgrind opens its pipes again for each checkpoint, and its results at the end, as whichever
//! user the program is by then. It also answers only a vgdb that it may signal. Otherwise it waits for ever.

use std::{fs, io, path::Path};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct User {
    pub id: u32,
    pub group: u32,
}

/// The user that the process opens files as, unless that is ours.
pub fn changed_user(pid: u32) -> Option<User> {
    let user = |process: &str| {
        let status = read_proc(process, "status")?;
        let for_files = |key: &str| {
            let ids = status.lines().find_map(|line| line.strip_prefix(key))?;
            ids.split_whitespace().nth(3)?.parse().ok()
        };
        Some(User { id: for_files("Uid:")?, group: for_files("Gid:")? })
    };
    user(&pid.to_string()).filter(|theirs| user("self").is_some_and(|ours| ours.id != theirs.id))
}

/// Whether the process has called `chroot`, so that our paths mean nothing to it.
pub fn has_changed_root(pid: u32) -> bool {
    // Unlike the link `root`, the list of mounts can be read without the right to trace.
    let root = |process: &str| {
        let mounts = read_proc(process, "mountinfo")?;
        let root = mounts.lines().rfind(|mount| mount.split(' ').nth(4) == Some("/"));
        Some(root.map(|mount| mount.split(' ').skip(2).take(2).collect::<String>()))
    };
    root(&pid.to_string()).is_some_and(|theirs| root("self").is_some_and(|ours| ours != theirs))
}

fn read_proc(process: &str, name: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{process}/{name}")).ok()?;
    Some(heapflame::record::decode(&bytes).into_owned())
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
