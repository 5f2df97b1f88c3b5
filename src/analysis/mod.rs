//! What the stacks say, as data: who holds the most, what changed, and what cannot be known.

mod gaps;
mod trees;
