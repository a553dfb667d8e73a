use std::io::{self, Read};

use serde::Serialize;

/// A file as a host names it.
#[derive(Debug, Clone, Serialize)]
pub struct Entry {
    /// The path that users know it by, with `/` between folders.
    pub name: String,
    pub size: u64,
}

/// Files handed over by a host: a disk's, a browser's, or bytes in memory.
pub trait Source: Send + Sync {
    fn entries(&self) -> &[Entry];

    /// The bytes of one entry from `offset` on. Reads may block, and may come from any thread.
    fn open(&self, entry: usize, offset: u64) -> io::Result<Box<dyn Read + Send>>;

    /// Up to `length` bytes from the start of an entry.
    fn head(&self, entry: usize, length: usize) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.open(entry, 0)?.take(length as u64).read_to_end(&mut head)?;
        Ok(head)
    }

    /// Whether opening an entry at an offset is cheap enough to do for each chunk.
    fn seeks_cheaply(&self, _entry: usize) -> bool {
        true
    }

    /// Says that these entries are about to be opened in this order and read whole. A browser reads many
    /// small files several times faster as one stream.
    fn will_read(&self, _entries: &[usize]) {}
}
