//! Everything about one profile, in a document to hand to someone else.

mod data;
mod html;
mod markdown;
mod parts;

pub use parts::Report;
