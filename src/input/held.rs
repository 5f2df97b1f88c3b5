//! Text that has to be kept in memory, because its input cannot be read again.

use crate::{Error, ErrorKind, Result, message::limits};

/// Adds to the text, within the limit. Left to itself a `Vec` would double far past the limit,
/// and abort where memory is capped.
pub(crate) fn hold(text: &mut Vec<u8>, more: &[u8]) -> Result<()> {
    let needed = text.len() + more.len();
    if needed > text.capacity() {
        limits::HELD_BYTES.check(needed)?;
        let room = (needed + needed / 4).min(limits::HELD_BYTES.most);
        text.try_reserve_exact(room - text.len()).map_err(|_| {
            let message = "there is not enough memory to keep this much of a piped, compressed or \
                           pasted profile; read it from a plain file";
            Error::new(ErrorKind::TooLarge, message)
        })?;
    }
    text.extend_from_slice(more);
    Ok(())
}
