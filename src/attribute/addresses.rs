//! Which object an address is in. Valgrind does not say where it knows the source line.

use std::ops::Range;

use super::verdict::Owner;

/// Valgrind maps shared libraries from here up, and executables below, except that recent
/// versions put a position-independent one first in line.
const LIBRARIES_START: u64 = 0x400_0000;
const EXECUTABLES_START: u64 = 0x10_0000;
/// A 32-bit x86 executable lies here, above the libraries.
const X86_START: u64 = 0x804_8000;
/// After the executable there is at least this much room, in which only the loader may lie.
const GAP_AFTER_EXECUTABLE: u64 = 0x70_0000;
/// How far from a library's known frames its others are looked for.
const REACH: u64 = 0x20_0000;

#[derive(Clone, Debug, Default)]
pub(super) struct Addresses {
    /// `None` where the addresses are not Valgrind's.
    executable: Option<Range<u64>>,
    /// Addresses outside the executable whose owner is known, in order.
    landmarks: Vec<(u64, Owner)>,
}

impl Addresses {
    /// `inside` is the highest address that is known to be the executable's, and `loader` the lowest
    /// of the dynamic loader's.
    pub fn new(mut all: Vec<u64>, inside: Option<u64>, loader: Option<u64>) -> Self {
        let executable = match inside {
            Some(mut last @ LIBRARIES_START..0x1000_0000) => {
                let start = if last >= X86_START { X86_START } else { 0 };
                let loader = loader.filter(|&loader| loader > last).unwrap_or(u64::MAX);
                all.sort_unstable();
                for address in all {
                    if (last..last + GAP_AFTER_EXECUTABLE).contains(&address) {
                        last = address;
                    }
                }
                Some(start..loader.min(last + GAP_AFTER_EXECUTABLE))
            }
            Some(0x1000_0000..) => None,
            _ => {
                let is_low = |address: &u64| (EXECUTABLES_START..LIBRARIES_START).contains(address);
                all.iter().any(is_low).then_some(0..LIBRARIES_START)
            }
        };
        Self { executable, landmarks: vec![] }
    }

    pub fn set_landmarks(&mut self, mut landmarks: Vec<(u64, Owner)>) {
        landmarks.sort_unstable();
        self.landmarks = landmarks;
    }

    pub fn is_in_executable(&self, address: Option<u64>) -> Option<bool> {
        Some(self.executable.as_ref()?.contains(&address?))
    }

    /// Whose the library at this address is, if the frames near it say.
    pub fn library_owner(&self, address: u64) -> Option<Owner> {
        let (below, above) =
            self.landmarks.split_at(self.landmarks.partition_point(|&(at, _)| at < address));
        let near = |landmark: Option<&(u64, Owner)>| {
            landmark
                .map(|&(at, owner)| (at.abs_diff(address), owner))
                .filter(|&(distance, _)| distance < REACH)
        };
        let (below, above) = (near(below.last()), near(above.first()));
        match (below, above, below.into_iter().chain(above).min()) {
            // Other libraries lie close to the C library, so only what is inside it counts.
            (Some((down, Owner::Runtime)), Some((up, Owner::Runtime)), _)
                if down + up < REACH / 16 =>
            {
                Some(Owner::Runtime)
            }
            (_, _, Some((_, Owner::Program))) => Some(Owner::Program),
            // The program's libraries are loaded before the C library, so what follows it is more of it.
            (Some((_, Owner::Runtime)), ..) => Some(Owner::Library),
            _ => None,
        }
    }
}
