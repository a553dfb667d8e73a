//! Files that JavaScript holds: blobs anywhere, and paths in Node.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Read};
use std::sync::{Arc, Mutex, Weak};

use serde::Deserialize;

use super::event::{Event, emit};
use super::feed::{Feed, Slice};
use super::host;
use crate::input::{Entry, Source};
use crate::lock::lock;

/// Files up to this size are joined into runs, because a stream is slow to start.
const SMALL_FILE: u64 = 8 << 20;
const RUN_BYTES: u64 = 64 << 20;
/// A run counts each file as at least this large, which keeps its list short.
const LEAST_FILE_BYTES: u64 = 128 << 10;
/// Small files are dealt in turn to this many runs, since a stream stands still while each is opened.
const ABREAST: usize = 3;
/// Enough for the files that a sample looks at.
const HEADS: usize = 16;

#[derive(Deserialize)]
pub struct Listing {
    id: u32,
    files: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    path: String,
    size: u64,
    disk: Option<OnDisk>,
}

#[derive(Deserialize)]
struct OnDisk {
    path: String,
    modified: f64,
}

pub struct HostFiles {
    id: u32,
    entries: Vec<Entry>,
    disk: Vec<Option<OnDisk>>,
    ahead: Mutex<Ahead>,
    /// By entry and length. Adding a table asks for each several times, and a stream is slow to start.
    heads: Mutex<HashMap<(usize, usize), Vec<u8>>>,
}

/// The blobs that a scan has announced and not yet opened.
#[derive(Default)]
struct Ahead {
    runs: VecDeque<Vec<usize>>,
    /// The feed and lane of each entry whose run has started.
    started: HashMap<usize, (Arc<Feed>, usize)>,
    /// The latest run to start.
    frontier: Option<Weak<Feed>>,
}

impl HostFiles {
    pub fn new(Listing { id, files }: Listing) -> Arc<Self> {
        let split = |file: Listed| (Entry { name: file.path, size: file.size }, file.disk);
        let (entries, disk) = files.into_iter().map(split).unzip();
        Arc::new(Self { id, entries, disk, ahead: Mutex::default(), heads: Mutex::default() })
    }

    /// Ends a command: stops reading ahead, and forgets what was read, since files may change.
    pub fn rest(&self) {
        lock(&self.heads).clear();
        *lock(&self.ahead) = Ahead::default();
    }

    fn whole(&self, entry: usize) -> Slice {
        Slice { entry, start: 0, end: self.entries[entry].size }
    }

    fn start_run(&self, ahead: &mut Ahead) {
        let Some(run) = ahead.runs.pop_front() else { return };
        let feed = Feed::open(self.id, run.iter().map(|&entry| self.whole(entry)).collect());
        ahead.frontier = Some(Arc::downgrade(&feed));
        ahead.started.extend(run.into_iter().enumerate().map(|(lane, entry)| (entry, (feed.clone(), lane))));
    }

    /// An announced entry's place in a feed. Reaching the latest run starts the one after it.
    fn announced(&self, entry: usize) -> Option<(Arc<Feed>, usize)> {
        let ahead = &mut *lock(&self.ahead);
        if !ahead.started.contains_key(&entry) {
            let run = ahead.runs.iter().position(|run| run.contains(&entry))?;
            let run = ahead.runs.remove(run)?;
            ahead.runs.push_front(run);
            self.start_run(ahead);
        }
        let (feed, lane) = ahead.started.remove(&entry)?;
        if ahead.frontier.as_ref().is_some_and(|latest| latest.as_ptr() == Arc::as_ptr(&feed)) {
            self.start_run(ahead);
        }
        Some((feed, lane))
    }

    fn reader(&self, slice: Slice) -> io::Result<Box<dyn Read + Send>> {
        if let Some(OnDisk { path, modified }) = &self.disk[slice.entry] {
            let size = self.entries[slice.entry].size as f64;
            let file = host::open_file(path, size, *modified).map_err(host::io_error)?;
            return Ok(Box::new(DiskReader { file, position: slice.start }.take(slice.end - slice.start)));
        }
        let feed = Feed::open(self.id, vec![slice]);
        Ok(Box::new(BlobReader { source: self.id, rest: slice, feed, lane: 0, retry: false }))
    }
}

impl Source for HostFiles {
    fn entries(&self) -> &[Entry] {
        &self.entries
    }

    fn open(&self, entry: usize, offset: u64) -> io::Result<Box<dyn Read + Send>> {
        let whole = self.whole(entry);
        match (offset == 0).then(|| self.announced(entry)).flatten() {
            Some((feed, lane)) => {
                Ok(Box::new(BlobReader { source: self.id, rest: whole, feed, lane, retry: true }))
            }
            None => self.reader(Slice { start: offset.min(whole.end), ..whole }),
        }
    }

    fn head(&self, entry: usize, length: usize) -> io::Result<Vec<u8>> {
        if let Some(head) = lock(&self.heads).get(&(entry, length)) {
            return Ok(head.clone());
        }
        let end = self.entries[entry].size.min(length as u64);
        let mut head = Vec::with_capacity(end as usize);
        self.reader(Slice { entry, start: 0, end })?.read_to_end(&mut head)?;
        let mut heads = lock(&self.heads);
        if heads.len() < HEADS {
            heads.insert((entry, length), head.clone());
        }
        Ok(head)
    }

    fn seeks_cheaply(&self, entry: usize) -> bool {
        self.disk[entry].is_some()
    }

    fn will_read(&self, entries: &[usize]) {
        let (mut runs, mut dealt, mut bytes) = (VecDeque::<Vec<usize>>::new(), 0, 0);
        for &entry in entries.iter().filter(|&&entry| self.disk[entry].is_none()) {
            let size = self.entries[entry].size;
            if size > SMALL_FILE || dealt < ABREAST {
                runs.push_back(vec![entry]);
            } else {
                let run = runs.len() - ABREAST + dealt % ABREAST;
                runs[run].push(entry);
            }
            (dealt, bytes) = (dealt + 1, bytes + size.max(LEAST_FILE_BYTES));
            if size > SMALL_FILE || bytes >= RUN_BYTES * ABREAST as u64 {
                (dealt, bytes) = (0, 0);
            }
        }
        *lock(&self.ahead) = Ahead { runs, ..Ahead::default() };
    }
}

impl Drop for HostFiles {
    fn drop(&mut self) {
        emit(Event::Forget { source: self.id });
    }
}

struct BlobReader {
    source: u32,
    rest: Slice,
    feed: Arc<Feed>,
    lane: usize,
    /// A joined stream fails if any of its files has changed. Reading alone shows whether it was this one.
    retry: bool,
}

impl Read for BlobReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        match self.feed.read(self.lane, into) {
            Err(_) if self.retry => {
                (self.feed, self.lane, self.retry) = (Feed::open(self.source, vec![self.rest]), 0, false);
                self.read(into)
            }
            Err(error) => Err(io::Error::other(format!(
                "it has changed, moved or become unreadable since it was chosen, so choose it again ({error})"
            ))),
            Ok(length) => {
                self.rest.start += length as u64;
                Ok(length)
            }
        }
    }
}

struct DiskReader {
    file: u32,
    position: u64,
}

impl Read for DiskReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = host::read_file(self.file, self.position as f64, into).map_err(host::io_error)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Drop for DiskReader {
    fn drop(&mut self) {
        host::close_file(self.file);
    }
}
