use std::io::{self, Cursor, Read};

use bytes::Bytes;

use super::{Entry, Source};

/// Files that are already in memory.
pub struct Memory {
    entries: Vec<Entry>,
    contents: Vec<Bytes>,
}

impl Memory {
    pub fn new(files: Vec<(String, Bytes)>) -> Self {
        let split = |(name, bytes): (_, Bytes)| (Entry { name, size: bytes.len() as u64 }, bytes);
        let (entries, contents) = files.into_iter().map(split).unzip();
        Self { entries, contents }
    }

    pub fn file(name: &str, content: impl Into<Bytes>) -> Self {
        Self::new(vec![(name.into(), content.into())])
    }
}

impl Source for Memory {
    fn entries(&self) -> &[Entry] {
        &self.entries
    }

    fn open(&self, entry: usize, offset: u64) -> io::Result<Box<dyn Read + Send>> {
        let mut content = Cursor::new(self.contents[entry].clone());
        content.set_position(offset);
        Ok(Box::new(content))
    }
}
