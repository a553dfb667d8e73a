//! Arrow's IPC files (Feather) and streams. A file is a stream between a magic word and a footer, so both
//! are cut between messages and never held whole.

mod convert;
mod decoder;
mod frame;

use std::sync::Arc;

use arrow_buffer::Buffer;
use arrow_ipc::convert::try_fb_to_schema;

use super::{Columns, Format, Layout, Options, Parser, Rows};
use crate::error::{Error, Result};
use crate::input::{Cutter, Document, Head};
use decoder::Decoder;
use frame::{CONTINUATION, END, Frame, MAGIC, frame};

pub struct Arrow;

impl Format for Arrow {
    fn name(&self) -> &'static str {
        "arrow"
    }

    fn columns(&self) -> Columns {
        Columns::PerFile
    }

    fn is_binary(&self) -> bool {
        true
    }

    fn recognises(&self, head: &Head, _: &Options) -> bool {
        head.bytes.starts_with(MAGIC) || head.bytes.starts_with(&CONTINUATION)
    }

    fn layout(&self, document: &mut Document, _: &Options) -> Result<Arc<dyn Layout>> {
        let head = document.head().bytes;
        Ok(Arc::new(Messages { has_footer: head.starts_with(MAGIC), warning: unread_columns(head) }))
    }
}

fn unread_columns(mut head: &[u8]) -> Option<String> {
    while let Frame::Filler(length) = frame(head) {
        head = &head[length..];
    }
    let Frame::Message(message, ..) = frame(head) else {
        return Some("any columns of types such as struct and binary were not read".into());
    };
    let schema = try_fb_to_schema(message.header_as_schema()?).ok()?;
    let unread = schema.fields().iter().filter(|field| convert::ty(field.data_type()).is_none());
    let unread: Vec<_> = unread.map(|field| format!("{} ({})", field.name(), field.data_type())).collect();
    (!unread.is_empty())
        .then(|| format!("these columns were not read, for their types: {}", unread.join(", ")))
}

struct Messages {
    has_footer: bool,
    warning: Option<String>,
}

impl Layout for Messages {
    fn warning(&self) -> Option<String> {
        self.warning.clone()
    }

    fn cutter(&self) -> Box<dyn Cutter> {
        Box::new(Preamble::default())
    }

    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        Box::new(self)
    }
}

/// What later batches depend on.
#[derive(Default)]
struct Preamble {
    rows: u64,
    /// The schema and the dictionaries.
    messages: Vec<u8>,
}

impl Cutter for Preamble {
    fn cut(&mut self, bytes: &[u8]) -> usize {
        let mut at = 0;
        loop {
            match frame(&bytes[at..]) {
                Frame::Message(message, _, end) => {
                    match message.header_as_record_batch() {
                        Some(batch) => self.rows = self.rows.wrapping_add_signed(batch.length()),
                        None => self.messages.extend_from_slice(&bytes[at..at + end]),
                    }
                    at += end;
                }
                Frame::Filler(length) => at += length,
                // The footer stays with the end of the stream, in the last chunk.
                Frame::End | Frame::Partial => return at,
                Frame::Damaged => return bytes.len(),
            }
        }
    }

    fn context(&self) -> Vec<u8> {
        [&self.rows.to_le_bytes()[..], &self.messages].concat()
    }
}

impl Parser for Arc<Messages> {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        let chunk = rows.chunk;
        let mut decoder = Decoder::default();
        let (before, messages) = chunk.place.context.split_first_chunk().unwrap_or((&[0; 8], &[]));
        decoder.read(&Buffer::from_slice_ref(messages), rows)?;
        let rest = decoder.read(chunk.buffer(), rows)?;
        let is_whole = match rest.strip_prefix(&END) {
            Some(footer) if self.has_footer => footer.ends_with(b"ARROW1"),
            Some(rest) => rest.is_empty(),
            None => rest.is_empty() && !(self.has_footer && chunk.place.is_last),
        };
        if !is_whole {
            return Err(Error::input("it is cut short or damaged."));
        }
        let mut row = u64::from_le_bytes(*before);
        rows.renumber(&mut |_| {
            row = row.wrapping_add(1);
            row
        });
        decoder.finish(rows)
    }
}
