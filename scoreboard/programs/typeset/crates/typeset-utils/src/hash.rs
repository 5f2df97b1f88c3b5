use std::collections::hash_map::DefaultHasher;
use std::hash::{Hash, Hasher};

/// Produces a hash that is stable for the life of the process.
pub fn hash64<T: Hash + ?Sized>(value: &T) -> u64 {
    let mut state = DefaultHasher::new();
    value.hash(&mut state);
    state.finish()
}
