//! An export's bytes on their way to a `ReadableStream`, no faster than it is read.

use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Condvar, Mutex};

use wasm_bindgen::prelude::*;

use super::event::{Event, emit};
use super::host;
use crate::job::Job;
use crate::lock::{lock, wait_while};

const PIECE_BYTES: usize = 1 << 20;
const MOST_UNREAD_BYTES: usize = 8 << 20;

static UNREAD: Mutex<usize> = Mutex::new(0);
static ROOM: Condvar = Condvar::new();

pub struct Pipe(Arc<Job>);

impl Pipe {
    pub fn open(job: &Arc<Job>) -> BufWriter<Self> {
        *lock(&UNREAD) = 0;
        BufWriter::with_capacity(PIECE_BYTES / 4, Self(job.clone()))
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(PIECE_BYTES)];
        // A worker that is alone would wait for a message that it cannot receive.
        if !host::is_alone() {
            let is_full = |unread: &mut usize| *unread >= MOST_UNREAD_BYTES;
            *wait_while(&ROOM, lock(&UNREAD), is_full) += bytes.len();
        }
        self.0.check().map_err(io::Error::other)?;
        emit(Event::Piece { bytes: bytes.to_vec() });
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Says that the stream's reader has taken this many bytes.
#[wasm_bindgen]
pub fn acknowledge(bytes: usize) {
    let mut unread = lock(&UNREAD);
    *unread = unread.saturating_sub(bytes);
    ROOM.notify_all();
}
