//! Turns a chunk's messages into the wanted columns.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::Buffer;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{read_dictionary, read_record_batch};
use arrow_ipc::{CompressionType, Message, RecordBatch};
use arrow_schema::{ArrowError, SchemaRef};

use super::convert;
use super::frame::{Frame, frame};
use crate::batch::{self, Type};
use crate::error::{Error, Result};
use crate::format::{Rows, Slot};
use crate::input::limits;

#[derive(Default)]
pub struct Decoder {
    schema: Option<SchemaRef>,
    dictionaries: HashMap<i64, ArrayRef>,
    /// The wanted fields, and for each its column's parts so far.
    projection: Vec<usize>,
    columns: Vec<(Slot, Type, Vec<ArrayRef>)>,
}

impl Decoder {
    /// Gives the bytes that follow the last whole message.
    pub fn read<'a>(&mut self, bytes: &'a Buffer, rows: &mut Rows) -> Result<&'a [u8]> {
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

    pub fn finish(self, rows: &mut Rows) -> Result<()> {
        for (slot, ty, parts) in self.columns {
            rows.set(slot, batch::concat(&parts, &ty)?);
        }
        Ok(())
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
                    let Some(ty) = convert::ty(field.data_type()) else { continue };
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
                dictionary.data().map(|batch| check(batch, body)).transpose()?;
                read_dictionary(body, dictionary, &schema, &mut self.dictionaries, &version)
                    .map_err(damaged)?;
            }
            (Some(schema), _, _, Some(batch)) => {
                check(batch, body)?;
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
                rows.add_each(std::iter::repeat_n(0, batch.num_rows()));
            }
            _ => return Err(Error::input("it is damaged: its messages are out of order.")),
        }
        Ok(())
    }
}

/// Refuses what cannot be unpacked, and a small message that claims to hold more than memory could.
fn check(batch: RecordBatch, body: &Buffer) -> Result<()> {
    if batch.compression().is_some_and(|compression| compression.codec() != CompressionType::LZ4_FRAME) {
        return Err(Error::input(
            "its buffers are compressed with zstd. Write it with lz4, or uncompressed.",
        ));
    }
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
