//! Building blocks for code that runs on the audio thread.

mod recycler;
mod ring;

pub use recycler::Recycler;
pub use ring::Ring;
