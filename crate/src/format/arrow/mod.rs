//! Arrow's IPC files (Feather) and streams. A file is a stream between a magic word and a footer, so both
//! are cut between messages and never held whole.

mod convert;

use std::collections::HashMap;
use std::sync::Arc;

use arrow_buffer::Buffer;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{read_dictionary, read_record_batch};
use arrow_ipc::{Message, MessageHeader, RecordBatch, root_as_message};
use arrow_schema::{ArrowError, SchemaRef};

use super::{Columns, Format, Layout, Options, Parser, Rows, Slot};
use crate::error::{Error, Result};
use crate::input::{Cutter, Document, Head, limits};

const MAGIC: &[u8] = b"ARROW1\0\0";
/// What each message starts with, before the length of its metadata. A length of zero ends the stream.
const CONTINUATION: [u8; 4] = [0xff; 4];
const END: [u8; 8] = [0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0];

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
        Ok(Arc::new(Messages { has_footer: document.head().bytes.starts_with(MAGIC) }))
    }
}

enum Frame<'a> {
    /// With where its body starts and ends.
    Message(Message<'a>, usize, usize),
    /// The magic word and the padding after it.
    Filler(usize),
    End,
    Partial,
    Damaged,
}

fn frame(bytes: &[u8]) -> Frame<'_> {
    let Some(prefix) = bytes.first_chunk::<8>() else { return Frame::Partial };
    let length = match *prefix {
        END => return Frame::End,
        [0xff, 0xff, 0xff, 0xff, length @ ..] => u32::from_le_bytes(length) as usize,
        _ if prefix == MAGIC || *prefix == [0; 8] => return Frame::Filler(8),
        _ => return Frame::Damaged,
    };
    let Some(metadata) = bytes[8..].get(..length) else { return Frame::Partial };
    let Ok(message) = root_as_message(metadata) else { return Frame::Damaged };
    match usize::try_from(message.bodyLength()).ok().and_then(|body| body.checked_add(8 + length)) {
        Some(end) if end <= bytes.len() => Frame::Message(message, 8 + length, end),
        Some(_) => Frame::Partial,
        None => Frame::Damaged,
    }
}

#[derive(Clone, Copy)]
struct Messages {
    has_footer: bool,
}

impl Layout for Messages {
    fn cutter(&self) -> Box<dyn Cutter> {
        Box::new(Preamble::default())
    }

    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        Box::new(*self)
    }
}

/// The messages so far that later batches depend on: the schema and the dictionaries.
#[derive(Default)]
struct Preamble(Vec<u8>);

impl Cutter for Preamble {
    fn cut(&mut self, bytes: &[u8]) -> usize {
        let mut at = 0;
        loop {
            match frame(&bytes[at..]) {
                Frame::Message(message, _, end) => {
                    if message.header_type() != MessageHeader::RecordBatch {
                        self.0.extend_from_slice(&bytes[at..at + end]);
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
        self.0.clone()
    }
}

impl Parser for Messages {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        let chunk = rows.chunk;
        let mut decoder = Decoder::default();
        decoder.read(&Buffer::from_slice_ref(&chunk.place.context), rows)?;
        let rest = decoder.read(chunk.buffer(), rows)?;
        let is_whole = match rest.strip_prefix(&END) {
            Some(footer) if self.has_footer => footer.ends_with(b"ARROW1"),
            Some(rest) => rest.is_empty(),
            None => rest.is_empty() && !(self.has_footer && chunk.place.is_last),
        };
        if !is_whole {
            return Err(Error::input("it is cut short or damaged."));
        }
        for (slot, ty, parts) in decoder.columns {
            rows.set(slot, crate::batch::concat(&parts, &ty)?);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Decoder {
    schema: Option<SchemaRef>,
    dictionaries: HashMap<i64, arrow_array::ArrayRef>,
    /// The wanted fields, and for each its column's parts so far.
    projection: Vec<usize>,
    columns: Vec<(Slot, crate::batch::Type, Vec<arrow_array::ArrayRef>)>,
}

impl Decoder {
    /// Gives the bytes that follow the last whole message.
    fn read<'a>(&mut self, bytes: &'a Buffer, rows: &mut Rows) -> Result<&'a [u8]> {
        let mut at = 0;
        loop {
            match frame(&bytes[at..]) {
                Frame::Message(message, start, end) => {
                    self.message(message, &bytes.slice_with_length(at + start, end - start), rows)?;
                    at += end;
                }
                Frame::Filler(length) => at += length,
                _ => return Ok(&bytes[at..]),
            }
        }
    }

    fn message(&mut self, message: Message, body: &Buffer, rows: &mut Rows) -> Result<()> {
        let version = message.version();
        match (
            self.schema.clone(),
            message.header_as_schema(),
            message.header_as_dictionary_batch(),
            message.header_as_record_batch(),
        ) {
            (None, Some(schema), ..) => {
                let schema = try_fb_to_schema(schema).map_err(damaged)?;
                for (index, field) in schema.fields().iter().enumerate() {
                    let ty = convert::ty(field.data_type());
                    let Some(slot) = rows.typed(field.name(), ty.clone()) else { continue };
                    if self.columns.iter().any(|(taken, ..)| *taken == slot) {
                        return Err(Error::input(format!("it has two columns named {}.", field.name())));
                    }
                    self.projection.push(index);
                    self.columns.push((slot, ty, Vec::new()));
                }
                self.schema = Some(Arc::new(schema));
            }
            (Some(schema), _, Some(dictionary), _) => {
                dictionary.data().map(|batch| check_size(batch, body)).transpose()?;
                read_dictionary(body, dictionary, &schema, &mut self.dictionaries, &version)
                    .map_err(damaged)?;
            }
            (Some(schema), _, _, Some(batch)) => {
                check_size(batch, body)?;
                let batch = read_record_batch(
                    body,
                    batch,
                    schema,
                    &self.dictionaries,
                    Some(&self.projection),
                    &version,
                );
                let batch = batch.map_err(damaged)?;
                for (((_, _, parts), column), field) in
                    self.columns.iter_mut().zip(batch.columns()).zip(batch.schema().fields())
                {
                    let column = convert::column(column, rows.zone());
                    parts.push(
                        column.map_err(|why| Error::input(format!("its column {} {why}.", field.name())))?,
                    );
                }
                rows.add(batch.num_rows(), batch.num_rows());
            }
            _ => return Err(Error::input("it is damaged: its messages are out of order.")),
        }
        Ok(())
    }
}

/// Refuses a small message that claims to hold more than memory could.
fn check_size(batch: RecordBatch, body: &Buffer) -> Result<()> {
    let unpacked = |buffer: &arrow_ipc::Buffer| {
        let prefix = body.get(usize::try_from(buffer.offset()).ok()?..)?.first_chunk()?;
        u64::try_from(i64::from_le_bytes(*prefix)).ok().filter(|_| buffer.length() > 0)
    };
    let buffers = batch.buffers().into_iter().flatten().filter(|_| batch.compression().is_some());
    let bytes = buffers.filter_map(unpacked).fold(0, u64::saturating_add);
    let counts = batch.nodes().into_iter().flatten().map(|node| node.length()).chain([batch.length()]);
    let values = counts.map(|count| count as u64).max().unwrap_or(0);
    if bytes.max(values.saturating_mul(size_of::<u128>() as u64)) > limits::WHOLE_FILE as u64 {
        return Err(Error::input(format!(
            "one of its batches is over the limit of {} MB.",
            limits::WHOLE_FILE >> 20
        )));
    }
    Ok(())
}

fn damaged(error: ArrowError) -> Error {
    Error::input(format!("{error}."))
}
