//! Files become chunks of UTF-8, cut at record boundaries.
//!
//! A host's [`Source`] lists [`Item`]s, which threads open independently. An item unpacks into one or more
//! [`Document`]s, and a format's [`Cutter`] divides a document into [`Chunk`]s.

mod ahead;
mod chunk;
#[cfg(not(target_arch = "wasm32"))]
mod disk;
mod document;
mod encoding;
mod item;
pub mod limits;
mod memory;
mod pass;
mod signature;
mod source;
mod tar;
mod unpack;
mod zip;
mod zstd;

pub use chunk::{Chunk, Cutter, Lines, Unchecked, Whole};
#[cfg(not(target_arch = "wasm32"))]
pub use disk::Disk;
pub use document::{Document, Head};
pub use item::{Item, Share};
pub use memory::Memory;
pub use pass::{Pass, in_file};
pub use source::{Entry, Source};
pub use unpack::Documents;

type Stream = Box<dyn std::io::Read + Send>;
