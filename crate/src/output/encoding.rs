//! Chooses a format's writer, and turns batches into pieces of a file on any thread.

use std::collections::HashSet;

use super::document::{self, Open};
use super::lines::{Lines, csv::Csv, hive::Hive, jsonl::Jsonl, tsv::Tsv};
use super::tree::failed;
use super::{Compression, Format, Options};
use crate::batch::{Batch, Field};
use crate::error::Result;

/// Fewer bytes than this compress badly on their own, so they wait for the next ones of their file.
pub const WORTH_A_MEMBER: usize = 32 << 10;

pub struct Encoding {
    pub fields: Vec<Field>,
    pub writer: Writer,
    pub compress: Option<Compression>,
    detach: bool,
}

pub enum Writer {
    Lines(Box<dyn Lines>),
    Document(Open),
}

pub enum Piece {
    Bytes(Vec<u8>),
    /// Compressed already.
    Member(Vec<u8>),
    Rows(Batch),
}

impl Encoding {
    pub fn new(options: &Options, fields: Vec<Field>) -> Result<Self> {
        let writer = match options.format {
            // A statement such as CREATE VIEW has no columns, and so no header.
            Format::Table | Format::Tsv | Format::Csv if fields.is_empty() => {
                Writer::Lines(Box::new(Jsonl::new(&[])))
            }
            Format::Tsv => Writer::Lines(Box::new(Tsv::new(&fields))),
            Format::Csv => Writer::Lines(Box::new(Csv::new(&fields, options.exact))),
            Format::Jsonl => Writer::Lines(Box::new(Jsonl::new(&fields))),
            Format::Hive => Writer::Lines(Box::new(Hive::new(&fields))),
            Format::Arrow => Writer::Document(document::arrow::open),
            #[cfg(feature = "xlsx")]
            Format::Xlsx => Writer::Document(document::xlsx::open),
            #[cfg(not(target_arch = "wasm32"))]
            Format::Table => Writer::Document(document::table::open),
            #[cfg(any(target_arch = "wasm32", not(feature = "xlsx")))]
            format => {
                return Err(crate::error::Error::usage(format!(
                    "This build does not write {}.",
                    format.name()
                )));
            }
        };
        Ok(Self { fields, writer, compress: options.compress, detach: options.format == Format::Arrow })
    }

    pub fn encode(&self, batch: Batch) -> Result<Piece> {
        let Writer::Lines(lines) = &self.writer else {
            return Ok(Piece::Rows(if self.detach { document::arrow::detach(&batch)? } else { batch }));
        };
        let mut bytes = Vec::new();
        lines.encode(&batch, &mut bytes)?;
        match self.compress {
            Some(compress) if bytes.len() >= WORTH_A_MEMBER => {
                Ok(Piece::Member(compress.member(&bytes).map_err(failed)?))
            }
            _ => Ok(Piece::Bytes(bytes)),
        }
    }
}

/// The fields under names that the format can hold. Where readers find a column by name, a second `id`
/// would hide the first, so it becomes `id_2`.
pub fn rename(fields: &[Field], format: Format) -> Vec<Field> {
    let mut fields = fields.to_vec();
    let key = match format {
        Format::Hive => str::to_lowercase,
        Format::Jsonl | Format::Arrow => str::to_owned,
        _ => return fields,
    };
    if format == Format::Hive {
        // The metastore refuses a comma, and its clients end a statement at any semicolon.
        fields.iter_mut().for_each(|field| field.name = field.name.replace([',', ';', '\n', '\r'], "_"));
    }
    let mut taken: HashSet<_> = fields.iter().map(|field| key(&field.name)).collect();
    let mut seen = HashSet::new();
    for field in &mut fields {
        if !seen.insert(key(&field.name)) {
            let mut numbered = (2..).map(|number| format!("{}_{number}", field.name));
            field.name = numbered.find(|name| taken.insert(key(name))).unwrap_or_default();
        }
    }
    fields
}
