//! Hands a table's chunks to threads. Each thread takes a file of its own while there are any, so that files
//! are unpacked in parallel, and then helps with the files that are still open.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::files::Files;
use super::tally::Tally;
use crate::error::{Error, Result};
use crate::format::{Layout, Verdict};
use crate::input::{Cutter, Document, Documents, Item, Pass, Unchecked};
use crate::lock::lock;

pub struct Feed<'a> {
    files: &'a Files,
    pub pass: Arc<Pass>,
    pub tally: Mutex<Tally>,
    chunk_size: usize,
    /// The next position, if chunks go out in input order. Only one item is then open at a time.
    sequence: Option<AtomicU64>,
    queue: Mutex<Queue>,
}

struct Queue {
    unopened: std::vec::IntoIter<usize>,
    open: Vec<Place>,
}

/// An item that is being read.
pub type Place = Arc<Mutex<Cursor>>;

pub struct Cursor {
    /// The item's index, and then the count of its chunks so far, in 32 bits each.
    position: u64,
    documents: Option<Documents>,
    current: Option<(Document, Box<dyn Cutter>, Arc<File>)>,
}

pub struct File {
    pub name: String,
    pub layout: Arc<dyn Layout>,
}

pub struct Piece {
    pub position: u64,
    pub file: Arc<File>,
    pub chunk: Unchecked,
}

impl<'a> Feed<'a> {
    pub fn new(files: &'a Files, pass: Arc<Pass>, chunk_size: usize, in_order: bool) -> Self {
        let order =
            if in_order { (0..files.items.len()).collect() } else { Item::stored_order(&files.items) };
        let queue = Mutex::new(Queue { unopened: order.into_iter(), open: Vec::new() });
        Self {
            files,
            pass,
            tally: Mutex::default(),
            chunk_size,
            sequence: in_order.then(AtomicU64::default),
            queue,
        }
    }

    /// Whether every chunk has been handed out.
    pub fn is_spent(&self) -> bool {
        let queue = lock(&self.queue);
        queue.unopened.len() == 0 && queue.open.is_empty()
    }

    /// The next chunk for a thread whose last came from `place`.
    pub fn next(&self, place: &mut Option<Place>) -> Result<Option<Piece>> {
        while let Some(current) = place.take().or_else(|| self.find_work()) {
            let claim =
                lock(&current).current.as_mut().and_then(|(document, ..)| document.claim(self.chunk_size));
            if let Some(claim) = claim {
                claim.read();
            }
            let mut cursor = lock(&current);
            // After a failure a stream may yield anything, so the other threads must find it gone.
            let piece = self
                .advance(&mut cursor)
                .inspect_err(|_| (cursor.documents, cursor.current) = (None, None))?;
            drop(cursor);
            if piece.is_some() {
                *place = Some(current);
                return Ok(piece);
            }
            lock(&self.queue).open.retain(|open| !Arc::ptr_eq(open, &current));
        }
        Ok(None)
    }

    fn find_work(&self) -> Option<Place> {
        let mut queue = lock(&self.queue);
        if (self.sequence.is_none() || queue.open.is_empty())
            && let Some(index) = queue.unopened.next()
        {
            let documents = Some(Documents::new(&self.files.items[index], &self.pass));
            queue.open.push(Arc::new(Mutex::new(Cursor {
                position: (index as u64) << 32,
                documents,
                current: None,
            })));
        } else if !queue.open.is_empty() {
            queue.open.rotate_left(1);
        }
        queue.open.last().cloned()
    }

    fn advance(&self, cursor: &mut Cursor) -> Result<Option<Piece>> {
        loop {
            if let Some((document, cutter, file)) = &mut cursor.current {
                if let Some(chunk) = document.next_chunk(&mut **cutter, self.chunk_size)? {
                    cursor.position += 1;
                    let position =
                        self.sequence.as_ref().map_or(cursor.position, |next| next.fetch_add(1, Relaxed));
                    return Ok(Some(Piece { position, file: file.clone(), chunk }));
                }
                if let Some(encoding) = document.encoding() {
                    lock(&self.tally).decide(cursor.position, &file.name, "encoding", encoding.into());
                }
                cursor.current = None;
            }
            let Some(documents) = &mut cursor.documents else { return Ok(None) };
            let Some(mut document) = documents.next_document()? else {
                cursor.documents = None;
                return Ok(None);
            };
            cursor.position += 1;
            if let Some(layout) = self.lay_out(&mut document, cursor.position)? {
                let file = Arc::new(File { name: document.entry.name.clone(), layout });
                lock(&self.tally).add_file(cursor.position, &file.name, &*file.layout);
                cursor.current = Some((document, file.layout.cutter(), file));
            }
        }
    }

    /// How to read a document, unless it is to be skipped.
    fn lay_out(&self, document: &mut Document, position: u64) -> Result<Option<Arc<dyn Layout>>> {
        let Files { recogniser, format, .. } = self.files;
        let verdict = recogniser.recognise(&document.head());
        if let Verdict::Format(found, _) = verdict {
            lock(&self.tally).weigh(found.name(), document.entry.size);
        }
        let why = match verdict {
            Verdict::Blank => return Ok(None),
            Verdict::Format(found, layout) if found.name() == format.name() => {
                return layout.map_or_else(|| format.layout(document, &recogniser.options), Ok).map(Some);
            }
            Verdict::Format(found, _) => {
                format!("it is {}, and the table is {}", found.name(), format.name())
            }
            Verdict::Unreadable(why) => why,
        };
        let name = &document.entry.name;
        if self.pass.job.settings.strict {
            return Err(Error::input(format!("Cannot read {name}: {why}.")));
        }
        lock(&self.tally).skip(position, name, why);
        Ok(None)
    }
}
