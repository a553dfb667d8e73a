//! One file's content, free of containers: its head for formats to recognise, and then its chunks.

use std::io::{self, Cursor, ErrorKind, Read};
use std::mem;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::ahead::{Ahead, Claim, Stretch};
use super::chunk::{Block, Cutter, Place, Unchecked, count_lines, is_ascii};
use super::pass::{failure, read_whole, refusal};
use super::{Entry, Pass, Stream, encoding, limits, signature};
use crate::error::Result;
use crate::job::Job;

/// The bytes that formats decide on. It is fixed, so that no decision depends on the chunk size.
const HEAD: usize = 64 << 10;

/// A head grows up to this size until it holds a few lines, as for a table of thousands of columns.
const LONG_HEAD: usize = 1 << 20;
const HEAD_LINES: usize = 4;

/// The start of a document.
#[derive(Clone, Copy)]
pub struct Head<'a> {
    pub name: &'a str,
    /// UTF-8 without a BOM, unless the file is binary. It may be damaged, and may end anywhere.
    pub bytes: &'a [u8],
    /// Whether that is all of the document.
    pub is_whole: bool,
    /// What the file is, if it is not text.
    pub binary: Option<&'static str>,
}

pub struct Document {
    pub entry: Entry,
    pass: Arc<Pass>,
    stream: Stream,
    /// Present while the text is the bytes as stored.
    ahead: Option<Ahead>,
    /// Chunks have come from `ahead`, and left `stream` behind.
    is_stream_behind: bool,
    /// Where in the file the next chunk starts, for `ahead`.
    position: u64,
    has_ended: bool,
    /// Read, and not yet handed out.
    block: Block,
    head_length: usize,
    /// Unknown for as long as the text is ASCII.
    encoding: Option<&'static Encoding>,
    binary: Option<&'static str>,
    /// Lines end in a bare CR, which is read as LF.
    has_old_mac_lines: bool,
    line: u64,
    has_begun: bool,
}

impl Document {
    pub(super) fn new(entry: Entry, stream: Stream, ahead: Option<Ahead>, pass: &Arc<Pass>) -> Result<Self> {
        let mut document = Self {
            entry,
            pass: pass.clone(),
            stream,
            ahead,
            is_stream_behind: false,
            position: 0,
            has_ended: false,
            block: Block::new(&pass.pool),
            head_length: HEAD,
            encoding: None,
            binary: None,
            has_old_mac_lines: false,
            line: 1,
            has_begun: false,
        };
        document.read_head().map_err(|error| failure(&document.entry.name, error))?;
        Ok(document)
    }

    pub fn job(&self) -> Arc<Job> {
        self.pass.job.clone()
    }

    /// Meaningful until the first chunk is taken.
    pub fn head(&self) -> Head<'_> {
        let bytes = &self.block.bytes[..self.block.filled.min(self.head_length)];
        Head { name: &self.entry.name, bytes, is_whole: bytes.len() < self.head_length, binary: self.binary }
    }

    /// The name of the encoding as far as the text has been read; none for a binary file.
    pub fn encoding(&self) -> Option<&'static str> {
        self.binary.is_none().then(|| self.encoding.unwrap_or(UTF_8).name())
    }

    /// All of the content, for a format that then puts text in its place with [`Self::replace`].
    pub fn read_whole(&mut self) -> Result<&[u8]> {
        self.fill_whole().map_err(|error| failure(&self.entry.name, error))?;
        Ok(self.block.as_ref())
    }

    pub fn replace(&mut self, text: String) {
        self.block.filled = text.len();
        self.block.bytes = text.into_bytes();
        (self.encoding, self.binary, self.has_ended) = (Some(UTF_8), None, true);
    }

    /// Reading that the caller can do without the document's lock, before it asks for the next chunk.
    pub fn claim(&mut self, size: usize) -> Option<Claim> {
        let is_plain = self.has_begun && !self.has_ended && self.binary.is_none() && !self.has_old_mac_lines;
        self.ahead.as_mut().filter(|_| is_plain && size <= limits::RECORD / 2)?.claim(
            self.position,
            size,
            &self.pass,
        )
    }

    /// The next whole records: about `size` bytes of them, or one that is longer.
    pub fn next_chunk(&mut self, cutter: &mut dyn Cutter, size: usize) -> Result<Option<Unchecked>> {
        if self.has_ended && self.block.filled == 0 {
            return Ok(None);
        }
        let (line, context) = (self.line, cutter.context());
        let cut =
            self.cut_stretch(cutter).transpose().unwrap_or_else(|| Ok((self.cut_stream(cutter, size)?, 0)));
        let (block, start) = cut.map_err(|error| failure(&self.entry.name, error))?;
        self.position += (block.filled - start) as u64;
        let is_last = self.has_ended && self.block.filled == 0;
        self.has_begun = true;
        let place = Place { line, is_last, context };
        Ok(Some(Unchecked {
            block,
            start,
            is_text: self.binary.is_none(),
            is_ascii: self.encoding.is_none(),
            place,
        }))
    }

    /// A chunk out of a stretch that was read ahead, and where in its block it starts. If there is none, the
    /// stream is ready.
    fn cut_stretch(&mut self, cutter: &mut dyn Cutter) -> io::Result<Option<(Block, usize)>> {
        let Some(ahead) = &mut self.ahead else { return Ok(None) };
        let stretch = ahead.next();
        if stretch.is_none() && !self.is_stream_behind {
            return Ok(None);
        }
        let mut is_record_long = false;
        if let Some(Stretch { offset, mut block, lines, .. }) =
            stretch.filter(|stretch| stretch.is_ascii || self.encoding.is_some())
        {
            let start = self.position.checked_sub(offset).and_then(|start| usize::try_from(start).ok());
            let cut = start.and_then(|start| Some((start, cutter.cut(block.as_ref().get(start..)?))));
            if let Some((start, length @ 1..)) = cut {
                let end = start + length;
                self.line += lines - count_lines(&block.bytes[..start]) - count_lines(&block.as_ref()[end..]);
                // What the stream had read beyond the last cut has been counted once.
                self.pass.count((length as u64).wrapping_sub(mem::take(&mut self.block.filled) as u64));
                (block.filled, self.is_stream_behind) = (end, true);
                return Ok(Some((block, start)));
            }
            is_record_long = true;
        }
        self.stream = ahead.rest(self.position + self.block.filled as u64, &self.pass)?;
        self.is_stream_behind = false;
        self.ahead.take_if(|_| is_record_long);
        Ok(None)
    }

    fn cut_stream(&mut self, cutter: &mut dyn Cutter, size: usize) -> io::Result<Block> {
        let end = self.find_cut(cutter, size)?;
        let mut block = mem::replace(&mut self.block, Block::new(&self.pass.pool));
        let rest = &block.as_ref()[end..];
        self.block.grow_to(rest.len());
        self.block.bytes[..rest.len()].copy_from_slice(rest);
        (self.block.filled, block.filled) = (rest.len(), end);
        if !self.has_ended || self.block.filled > 0 {
            self.line += count_lines(block.as_ref());
        }
        Ok(block)
    }

    fn find_cut(&mut self, cutter: &mut dyn Cutter, size: usize) -> io::Result<usize> {
        if cutter.wants_whole() {
            self.fill_whole()?;
            return Ok(self.block.filled);
        }
        let mut size = size.clamp(1, limits::RECORD);
        loop {
            // One byte more tells the last chunk from the others.
            self.fill(size + 1)?;
            if self.block.filled <= size {
                return Ok(self.block.filled);
            }
            match cutter.cut(&self.block.bytes[..size]) {
                0 if size == limits::RECORD => {
                    let (line, limit) = (self.line, limits::RECORD >> 20);
                    return Err(refusal(format!(
                        "the record at line {line} is longer than the limit of {limit} MB."
                    )));
                }
                0 => size = limits::RECORD.min(size * 2),
                end => return Ok(end),
            }
        }
    }

    fn read_head(&mut self) -> io::Result<()> {
        self.read_to(HEAD)?;
        let (marked, mark) = Encoding::for_bom(self.block.as_ref()).unzip();
        let known = marked.or(self.pass.encoding);
        if known.is_none_or(Encoding::is_ascii_compatible) {
            self.binary = signature::binary_kind(self.block.as_ref());
        }
        if self.binary.is_some() {
            return Ok(());
        }
        if let Some(mark) = mark {
            self.block.bytes.copy_within(mark..self.block.filled, 0);
            self.block.filled -= mark;
            self.position = mark as u64;
        }
        match known {
            Some(encoding) => self.decode_from(0, encoding),
            None => self.watch_encoding(0)?,
        }
        self.fill(HEAD)?;
        loop {
            if !self.has_old_mac_lines {
                self.has_old_mac_lines = has_old_mac_lines(self.head().bytes);
                self.mend_line_ends(0);
            }
            if self.head_length >= LONG_HEAD
                || memchr::memchr_iter(b'\n', self.head().bytes).nth(HEAD_LINES).is_some()
            {
                return Ok(());
            }
            self.head_length *= 2;
            self.fill(self.head_length)?;
        }
    }

    /// Makes the block hold `length` bytes of text, or all that are left.
    fn fill(&mut self, length: usize) -> io::Result<()> {
        while self.block.filled < length && !self.has_ended {
            let from = self.block.filled;
            self.read_to(length)?;
            self.watch_encoding(from)?;
            self.mend_line_ends(from);
        }
        Ok(())
    }

    fn fill_whole(&mut self) -> io::Result<()> {
        if self.binary.is_none() {
            return Err(refusal("it is text, and this format is binary."));
        }
        self.block.bytes.truncate(self.block.filled);
        if !mem::replace(&mut self.has_ended, true) {
            read_whole(&mut self.stream, &mut self.block.bytes, &self.pass.job)?;
        }
        self.block.filled = self.block.bytes.len();
        Ok(())
    }

    fn read_to(&mut self, length: usize) -> io::Result<()> {
        while self.block.filled < length && !self.has_ended {
            if self.block.bytes.len() < length {
                self.pass.job.reserve(length).map_err(io::Error::other)?;
                self.block.grow_to(length);
            }
            match self.stream.read(&mut self.block.bytes[self.block.filled..length]) {
                Ok(0) => self.has_ended = true,
                Ok(count) => self.block.filled += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Settles the encoding if the bytes after `from` are the first that are not ASCII.
    fn watch_encoding(&mut self, from: usize) -> io::Result<()> {
        if self.encoding.is_some() || self.binary.is_some() {
            return Ok(());
        }
        let bytes = self.block.as_ref();
        if is_ascii(&bytes[from..]) {
            return Ok(());
        }
        let first = from + Encoding::ascii_valid_up_to(&bytes[from..]);
        let word = first
            - bytes[..first].iter().rev().take(32).take_while(|byte| byte.is_ascii_alphabetic()).count();
        for (length, is_last) in encoding::WINDOWS.into_iter().zip([false, true]) {
            self.read_to(word + length)?;
            let window = &self.block.bytes[word..self.block.filled.min(word + length)];
            if let Some(encoding) = encoding::guess(window, !is_last && window.len() == length) {
                self.decode_from(first, encoding);
                break;
            }
        }
        Ok(())
    }

    /// Puts the block's bytes after `from` back in front of the stream, and a decoder in front of both.
    fn decode_from(&mut self, from: usize, encoding: &'static Encoding) {
        self.encoding = Some(encoding);
        if encoding != UTF_8 {
            let unread = Cursor::new(self.block.as_ref()[from..].to_vec());
            let stream = mem::replace(&mut self.stream, Box::new(io::empty()));
            self.stream = encoding::decoded(Box::new(unread.chain(stream)), encoding);
            (self.block.filled, self.has_ended, self.ahead) = (from, false, None);
        }
    }

    fn mend_line_ends(&mut self, from: usize) {
        if self.has_old_mac_lines {
            for byte in &mut self.block.bytes[from..self.block.filled] {
                *byte = if *byte == b'\r' { b'\n' } else { *byte };
            }
        }
    }
}

/// Quoted fields may hold line breaks of any kind, so both the first break and most must be a bare CR.
fn has_old_mac_lines(head: &[u8]) -> bool {
    let is_bare = |&at: &usize| !matches!(head.get(at + 1), Some(b'\n' | b'\r'));
    let bare = |end: usize| memchr::memchr_iter(b'\r', &head[..end]).filter(is_bare).count();
    bare(memchr::memchr(b'\n', head).unwrap_or(head.len())) > 0
        && bare(head.len()) > memchr::memchr_iter(b'\n', head).count()
}
