//! One file of the output, while it is being written.

use super::document::{Document, Pipe};
use super::encoding::{Encoding, Piece, WORTH_A_MEMBER, Writer};
use super::tree::{Tree, failed};
use crate::error::Result;

pub struct Part {
    path: String,
    document: Option<(Box<dyn Document>, Pipe)>,
    /// Bytes that wait for more, so that writes and compressed members are not tiny.
    pending: Vec<u8>,
    started: bool,
}

impl Part {
    pub fn new(path: String, encoding: &Encoding) -> Result<Self> {
        let (document, pending) = match &encoding.writer {
            Writer::Lines(lines) => (None, lines.header().to_vec()),
            Writer::Document(open) => {
                let pipe = Pipe::default();
                (Some((open(&encoding.fields, pipe.clone())?, pipe)), Vec::new())
            }
        };
        Ok(Self { path, document, pending, started: false })
    }

    pub fn add(&mut self, piece: Piece, encoding: &Encoding, tree: &mut dyn Tree) -> Result<()> {
        match piece {
            Piece::Bytes(bytes) => self.push(bytes, encoding, tree),
            Piece::Member(member) => {
                if !self.pending.is_empty() {
                    self.flush(encoding, tree)?;
                }
                self.append(&member, tree)
            }
            Piece::Rows(batch) => {
                let (document, pipe) = self.document.as_mut().expect("only documents are given rows");
                document.add(&batch)?;
                let bytes = pipe.take();
                self.push(bytes, encoding, tree)
            }
        }
    }

    pub fn end(mut self, encoding: &Encoding, tree: &mut dyn Tree) -> Result<()> {
        if let Some((mut document, pipe)) = self.document.take() {
            document.end()?;
            self.push(pipe.take(), encoding, tree)?;
        }
        if self.started && self.pending.is_empty() { Ok(()) } else { self.flush(encoding, tree) }
    }

    fn push(&mut self, bytes: Vec<u8>, encoding: &Encoding, tree: &mut dyn Tree) -> Result<()> {
        if self.pending.is_empty() {
            self.pending = bytes;
        } else {
            self.pending.extend_from_slice(&bytes);
        }
        if self.pending.len() < WORTH_A_MEMBER { Ok(()) } else { self.flush(encoding, tree) }
    }

    fn flush(&mut self, encoding: &Encoding, tree: &mut dyn Tree) -> Result<()> {
        let bytes = std::mem::take(&mut self.pending);
        match encoding.compress {
            Some(compress) => self.append(&compress.member(&bytes).map_err(failed)?, tree),
            None => self.append(&bytes, tree),
        }
    }

    fn append(&mut self, bytes: &[u8], tree: &mut dyn Tree) -> Result<()> {
        if !std::mem::replace(&mut self.started, true) {
            tree.create(&self.path).map_err(failed)?;
        }
        tree.append(&self.path, bytes).map_err(failed)
    }
}
