//! Files become chunks of UTF-8, cut at record boundaries.

mod source;

pub use source::{Entry, Source};
