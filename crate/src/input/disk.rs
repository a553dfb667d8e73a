use std::fmt::Display;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::pass::{ReadWith, changed};
use super::{Entry, Source};
use crate::error::{Error, Result};
use crate::lock::lock;

/// Files on this machine.
#[derive(Default)]
pub struct Disk {
    entries: Vec<Entry>,
    paths: Vec<PathBuf>,
    modified: Vec<Option<SystemTime>>,
    /// The temporary files that stand for some entries. They have no names, so they cannot be left behind.
    spools: Vec<(usize, Arc<Mutex<File>>)>,
}

impl Disk {
    /// The given files, and those under the given folders in name order.
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let mut disk = Self::default();
        for path in paths {
            let failed = |error| unreadable(path.display(), error);
            let metadata = fs::metadata(path).map_err(failed)?;
            if metadata.is_dir() {
                disk.add_folder(path)?;
            } else if metadata.is_file() {
                disk.add(name_of(path), path.clone(), &metadata);
            } else {
                File::open(path)
                    .and_then(|mut pipe| disk.add_spool(name_of(path), &mut pipe))
                    .map_err(failed)?;
            }
        }
        Ok(disk)
    }

    /// A stream, such as standard input, kept in a temporary file because a query may read it twice.
    pub fn spool(name: &str, stream: &mut dyn Read) -> Result<Self> {
        let mut disk = Self::default();
        disk.add_spool(name.into(), stream).map_err(|error| unreadable(name, error))?;
        Ok(disk)
    }

    /// Where each entry is; an empty path for a stream.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    fn add(&mut self, name: String, path: PathBuf, metadata: &Metadata) {
        self.entries.push(Entry { name, size: metadata.len() });
        self.paths.push(path);
        self.modified.push(metadata.modified().ok());
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        for found in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            let found = found.map_err(|error| unreadable(folder.display(), error))?;
            if found.file_type().is_file() {
                let metadata =
                    fs::metadata(found.path()).map_err(|error| unreadable(found.path().display(), error))?;
                self.add(name_of(found.path()), found.path().into(), &metadata);
            }
        }
        Ok(())
    }

    fn add_spool(&mut self, name: String, stream: &mut dyn Read) -> io::Result<()> {
        let mut file = tempfile::tempfile()?;
        io::copy(stream, &mut file)?;
        self.add(name, PathBuf::new(), &file.metadata()?);
        self.spools.push((self.entries.len() - 1, Arc::new(Mutex::new(file))));
        Ok(())
    }
}

fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

fn unreadable(name: impl Display, error: impl Display) -> Error {
    Error::input(format!("Cannot read {name}: {error}"))
}

impl Source for Disk {
    fn entries(&self) -> &[Entry] {
        &self.entries
    }

    fn open(&self, entry: usize, offset: u64) -> io::Result<Box<dyn Read + Send>> {
        if let Some((_, spool)) = self.spools.iter().find(|(spooled, _)| *spooled == entry) {
            let (spool, mut offset) = (spool.clone(), offset);
            return Ok(Box::new(ReadWith(move |buffer: &mut [u8]| {
                let mut spool = lock(&spool);
                spool.seek(SeekFrom::Start(offset))?;
                spool.read(buffer).inspect(|&count| offset += count as u64)
            })));
        }
        let mut file = File::open(&self.paths[entry])?;
        if offset > 0 {
            file.seek(SeekFrom::Start(offset))?;
        }
        Ok(Box::new(Watched { file, modified: self.modified[entry] }))
    }
}

/// A file that fails at its end if it was written to after it was listed.
struct Watched {
    file: File,
    modified: Option<SystemTime>,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.file.read(buffer)? {
            0 if self.file.metadata()?.modified().ok() != self.modified => Err(changed()),
            count => Ok(count),
        }
    }
}
