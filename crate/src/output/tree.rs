//! Where the files of an output go: one stream, a zip, or a folder.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use crate::error::Error;

pub type Stream = Box<dyn Write + Send>;

/// Files that grow in turns. Paths are relative, with `/` between folders.
pub trait Tree: Send {
    fn create(&mut self, _path: &str) -> io::Result<()> {
        Ok(())
    }

    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()>;

    /// Whether the files should be ended and sealed now, and later rows go to new ones.
    fn is_full(&self) -> bool {
        false
    }

    /// Says that the files so far are whole.
    fn seal(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()>;
}

pub fn failed(error: io::Error) -> Error {
    Error::output(format!("The result cannot be written: {error}."))
}

pub struct Single(pub Stream);

impl Tree for Single {
    fn append(&mut self, _path: &str, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}

/// A zip takes its files one after another, so they wait in memory until they are whole.
pub struct Zip {
    zip: ZipWriter<StreamWriter<BufWriter<Stream>>>,
    options: SimpleFileOptions,
    files: BTreeMap<String, Vec<u8>>,
    held: usize,
}

impl Zip {
    const MOST_HELD: usize = 128 << 20;

    pub fn new(stream: Stream, deflate: bool) -> Self {
        // Streaming unzippers cannot find the end of a stored entry, so even packed files are deflated.
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(if deflate { 3 } else { 1 }));
        let zip = ZipWriter::new_stream(BufWriter::with_capacity(256 << 10, stream));
        Self { zip, options, files: BTreeMap::new(), held: 0 }
    }
}

impl Tree for Zip {
    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.files.entry(path.into()).or_default().extend_from_slice(bytes);
        self.held += bytes.len();
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.held > Self::MOST_HELD
    }

    fn seal(&mut self) -> io::Result<()> {
        for (path, bytes) in std::mem::take(&mut self.files) {
            self.zip.start_file(path, self.options)?;
            self.zip.write_all(&bytes)?;
        }
        self.held = 0;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.seal()?;
        self.zip.finish()?.flush()
    }
}

/// Opens a file for each write, so any number of keys needs one handle.
#[cfg(not(target_arch = "wasm32"))]
pub struct Folder(pub std::path::PathBuf);

#[cfg(not(target_arch = "wasm32"))]
impl Tree for Folder {
    fn create(&mut self, path: &str) -> io::Result<()> {
        let file = self.0.join(path);
        let created = std::fs::create_dir_all(file.parent().unwrap_or(&self.0))
            .and_then(|()| std::fs::File::create_new(&file));
        created.map(drop).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => io::Error::other(format!(
                "{path} differs from another key only in ways that this disk ignores"
            )),
            _ => io::Error::other(format!("{path}: {error}")),
        })
    }

    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        std::fs::File::options().append(true).open(self.0.join(path))?.write_all(bytes)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}
