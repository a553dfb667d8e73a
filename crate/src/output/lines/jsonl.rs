use std::ops::Range;

use super::{Lines, holds, write_rows};
use crate::batch::{Batch, Cell, Cells, Field};
use crate::error::Result;

pub struct Jsonl {
    /// What comes before each column's value.
    keys: Vec<Vec<u8>>,
}

impl Jsonl {
    pub fn new(fields: &[Field]) -> Self {
        let key = |(column, field): (usize, &Field)| {
            let mut key = Vec::from(if column == 0 { "{" } else { "" });
            write_text(&mut key, &field.name);
            key.push(b':');
            key
        };
        Self { keys: fields.iter().enumerate().map(key).collect() }
    }
}

impl Lines for Jsonl {
    fn encode(&self, batch: &Batch, out: &mut Vec<u8>) -> Result<()> {
        write_rows(batch, out, b',', |out, column, cell| {
            out.extend_from_slice(&self.keys[column]);
            write_value(out, cell);
            if column + 1 == self.keys.len() {
                out.push(b'}');
            }
            Ok(())
        })
    }
}

pub fn write_array(out: &mut Vec<u8>, elements: &Cells, rows: Range<usize>) {
    out.push(b'[');
    for row in rows.clone() {
        if row > rows.start {
            out.push(b',');
        }
        write_value(out, elements.get(row));
    }
    out.push(b']');
}

#[inline(always)]
fn write_value(out: &mut Vec<u8>, cell: Cell) {
    match cell {
        Cell::Null => out.extend_from_slice(b"null"),
        Cell::Text(text) => write_text(out, text),
        Cell::Boolean(_) | Cell::Bigint(_) | Cell::Array(..) => cell.write(out),
        Cell::Double(value) if value.is_finite() => cell.write(out),
        // JSON has no NaN or infinity; Spark writes them as text too.
        Cell::Double(_) | Cell::Date(_) | Cell::Timestamp(_) => {
            out.push(b'"');
            cell.write(out);
            out.push(b'"');
        }
    }
}

#[inline]
fn write_text(out: &mut Vec<u8>, text: &str) {
    if holds(text.as_bytes(), |byte| (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
        return serde_json::to_writer(out, text).expect("a Vec takes any text");
    }
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}
