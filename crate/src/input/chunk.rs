use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use arrow_buffer::Buffer;
use bytes::Bytes;

use crate::lock::lock;

/// Finds where a document may be divided. It runs under the document's lock, so it should do little.
pub trait Cutter: Send {
    /// The length of the whole records at the start of `text`, or zero to be shown more. `text` starts
    /// where the last cut was made and may end anywhere, even within a character.
    fn cut(&mut self, text: &[u8]) -> usize;

    /// What a parser must know to start after the last cut, such as the XML elements that are open.
    fn context(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Whether to skip cutting, and hand the document over as one chunk.
    fn wants_whole(&self) -> bool {
        false
    }
}

/// For formats with a record on each line.
pub struct Lines;

impl Cutter for Lines {
    fn cut(&mut self, text: &[u8]) -> usize {
        memchr::memrchr(b'\n', text).map_or(0, |at| at + 1)
    }
}

/// For formats that need a whole file at once.
pub struct Whole;

impl Cutter for Whole {
    fn cut(&mut self, _: &[u8]) -> usize {
        0
    }

    fn wants_whole(&self) -> bool {
        true
    }
}

/// Blocks that chunks have finished with. They keep their length, so that reuse does not zero them again.
#[derive(Default)]
pub(super) struct Pool(Mutex<Vec<Vec<u8>>>);

/// A pool holds about a block a thread. This bounds it when a query lets go of many at once.
const POOLED: usize = 64;

pub(super) struct Block {
    pub bytes: Vec<u8>,
    pub filled: usize,
    pool: Weak<Pool>,
}

impl Block {
    pub fn new(pool: &Arc<Pool>) -> Self {
        Self { bytes: lock(&pool.0).pop().unwrap_or_default(), filled: 0, pool: Arc::downgrade(pool) }
    }

    pub fn grow_to(&mut self, length: usize) {
        if self.bytes.len() < length {
            self.bytes.reserve_exact(length - self.bytes.len());
            self.bytes.resize(length, 0);
        }
    }
}

impl AsRef<[u8]> for Block {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.filled]
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Some(pool) = self.pool.upgrade() {
            let mut blocks = lock(&pool.0);
            if blocks.len() < POOLED {
                blocks.push(std::mem::take(&mut self.bytes));
            }
        }
    }
}

pub(super) fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// A fold without a branch is what compilers vectorise best.
pub(super) fn is_ascii(bytes: &[u8]) -> bool {
    bytes.chunks(4096).all(|part| part.iter().fold(0, |all, byte| all | byte).is_ascii())
}

/// A chunk as it leaves its document's lock, before its text is checked.
pub struct Unchecked {
    pub(super) block: Block,
    /// Where it starts in the block.
    pub(super) start: usize,
    pub(super) is_text: bool,
    /// Whether it is already known to be ASCII.
    pub(super) is_ascii: bool,
    pub(super) place: Place,
}

/// Where a chunk lies in its document.
#[derive(Default)]
pub struct Place {
    /// The number of its first line.
    pub line: u64,
    pub is_last: bool,
    /// See [`Cutter::context`].
    pub context: Vec<u8>,
}

/// Takes the place of a byte that does not decode. No format gives it a meaning, so a parser sees the same
/// records as the cutter did.
const STAND_IN: char = '\x7f';

impl Unchecked {
    pub fn check(mut self) -> Chunk {
        let (mut damage, mut at) = (Vec::new(), 0);
        let bytes = &mut self.block.bytes[self.start..self.block.filled];
        // The check that does not say where is quicker.
        let is_damaged = self.is_text && !self.is_ascii && simdutf8::basic::from_utf8(bytes).is_err();
        while is_damaged && let Err(error) = simdutf8::compat::from_utf8(&bytes[at..]) {
            at += error.valid_up_to();
            if damage.is_empty() || error.valid_up_to() > 0 {
                damage.push(at as u32);
            }
            bytes[at] = STAND_IN as u8;
            at += 1;
        }
        Chunk {
            buffer: Bytes::from_owner(self.block).slice(self.start..).into(),
            is_text: self.is_text,
            damage,
            place: self.place,
        }
    }
}

/// Whole records of one document.
#[derive(Default)]
pub struct Chunk {
    buffer: Buffer,
    is_text: bool,
    /// Where each run of bytes that did not decode starts.
    damage: Vec<u32>,
    pub place: Place,
}

impl Chunk {
    /// The bytes, for text columns to point into.
    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    /// The text; empty if the document is binary.
    pub fn text(&self) -> &str {
        // SAFETY: `Unchecked::check` has left text valid.
        if self.is_text { unsafe { str::from_utf8_unchecked(&self.buffer) } } else { "" }
    }

    /// These bytes for a user to read.
    pub fn show(&self, range: Range<usize>) -> String {
        let text = String::from_utf8_lossy(&self.buffer[range.clone()]);
        if self.is_damaged(&range) { text.replace(STAND_IN, "\u{fffd}") } else { text.into() }
    }

    /// Whether any of these bytes did not decode. Their record must be rejected.
    #[inline]
    pub fn is_damaged(&self, range: &Range<usize>) -> bool {
        !self.damage.is_empty() && {
            let first = self.damage.partition_point(|&at| (at as usize) < range.start);
            self.damage.get(first).is_some_and(|&at| (at as usize) < range.end)
        }
    }
}
