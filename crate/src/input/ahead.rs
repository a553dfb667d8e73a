//! Lets threads read one plain file at once. Each claims a stretch under the document's lock, and reads and
//! surveys it outside; all that is left for the lock is to find the cut.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::chunk::{Block, count_lines, is_ascii};
use super::{Item, Pass, Stream};

/// A stretch starts this part of its length early, so that it holds the record that the one before cut in two.
const OVERLAP: u64 = 64;

pub(super) struct Ahead {
    item: Item,
    /// The end of the latest claim.
    claimed_to: u64,
    claims: VecDeque<Receiver<Stretch>>,
}

pub struct Claim {
    item: Item,
    offset: u64,
    length: usize,
    block: Block,
    sender: SyncSender<Stretch>,
}

pub(super) struct Stretch {
    pub offset: u64,
    pub block: Block,
    pub lines: u64,
    pub is_ascii: bool,
}

impl Ahead {
    pub fn new(item: Item) -> Self {
        Self { item, claimed_to: 0, claims: VecDeque::new() }
    }

    /// The next `size` bytes of a file whose chunks have reached `position`, unless they are its last.
    pub fn claim(&mut self, position: u64, size: usize, pass: &Pass) -> Option<Claim> {
        let from = if self.claims.is_empty() { position } else { self.claimed_to };
        let (offset, end) = (position.max(from.saturating_sub(size as u64 / OVERLAP)), from + size as u64);
        if end >= self.item.size {
            return None;
        }
        let (sender, receiver) = sync_channel(1);
        self.claimed_to = end;
        self.claims.push_back(receiver);
        let (item, length) = (self.item.clone(), (end - offset) as usize);
        Some(Claim { item, offset, length, block: Block::new(&pass.pool), sender })
    }

    /// The earliest stretch claimed, once it has been read. If that failed, the later ones are given up too.
    pub fn next(&mut self) -> Option<Stretch> {
        self.claims.pop_front()?.recv().inspect_err(|_| self.claims.clear()).ok()
    }

    /// Gives up the claims, for a stream from `position` on.
    pub fn rest(&mut self, position: u64, pass: &Arc<Pass>) -> io::Result<Stream> {
        self.claims.clear();
        Ok(pass.stored(self.item.open_at(position)?, self.item.size - position))
    }
}

impl Claim {
    /// A read that fails is left for the document's stream to meet again and report.
    pub fn read(self) {
        let Self { item, offset, length, mut block, sender } = self;
        block.grow_to(length);
        block.filled = length;
        let bytes = &mut block.bytes[..length];
        if item.open_at(offset).and_then(|mut stream| stream.read_exact(bytes)).is_ok() {
            let (lines, is_ascii) = (count_lines(bytes), is_ascii(bytes));
            drop(sender.send(Stretch { offset, block, lines, is_ascii }));
        }
    }
}
