use super::{Lines, write_escaped, write_rows};
use crate::batch::{Batch, Cell, Field};
use crate::error::Result;

pub struct Tsv {
    header: Vec<u8>,
}

impl Tsv {
    pub fn new(fields: &[Field]) -> Self {
        let mut header = Vec::new();
        for field in fields {
            write_text(&mut header, &field.name);
            header.push(b'\t');
        }
        header.pop();
        header.push(b'\n');
        Self { header }
    }
}

impl Lines for Tsv {
    fn header(&self) -> &[u8] {
        &self.header
    }

    fn encode(&self, batch: &Batch, out: &mut Vec<u8>) -> Result<()> {
        let mut buffer = Vec::new();
        write_rows(batch, out, b'\t', |out, _, cell| {
            match cell {
                Cell::Text(text) => write_text(out, text),
                Cell::Array(..) => write_text(out, cell.spelled(Cell::write, &mut buffer)),
                _ => cell.write(out),
            }
            Ok(())
        })
    }
}

#[inline]
fn write_text(out: &mut Vec<u8>, text: &str) {
    write_escaped(out, text.as_bytes(), |byte| {
        (byte == b'\t') | (byte == b'\n') | (byte == b'\r') | (byte == b'\\')
    });
}
