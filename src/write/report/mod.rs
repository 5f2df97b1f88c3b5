//! Everything about one profile, in a document to hand to someone else.

mod about;
mod data;
mod download;
mod html;
mod markdown;
mod parts;
mod series;

pub use parts::Report;
