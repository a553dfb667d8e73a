//! The formats with one line for a row. Any thread can encode any batch of them.

pub mod csv;
pub mod hive;
pub mod jsonl;
pub mod tsv;

use crate::batch::{Batch, Cell, Cells};
use crate::error::Result;

pub trait Lines: Send + Sync {
    /// What each file starts with.
    fn header(&self) -> &[u8] {
        &[]
    }

    fn encode(&self, batch: &Batch, out: &mut Vec<u8>) -> Result<()>;

    /// How many cells so far were given a `'`, so that a spreadsheet does not run them.
    fn guarded(&self) -> u64 {
        0
    }
}

/// Appends a line for each row. `write` takes a column's number and its cell.
#[inline(always)]
fn write_rows(
    batch: &Batch,
    out: &mut Vec<u8>,
    delimiter: u8,
    mut write: impl FnMut(&mut Vec<u8>, usize, Cell) -> Result<()>,
) -> Result<()> {
    const SAMPLE: usize = 32;
    let columns: Vec<_> = batch.columns.iter().map(Cells::of).collect();
    let start = out.len();
    for row in 0..batch.rows {
        if row == SAMPLE {
            // Only a hint: a few huge rows at the top must not claim gigabytes.
            out.reserve(((out.len() - start) / SAMPLE * 5 / 4).saturating_mul(batch.rows).min(8 << 20));
        }
        for (column, cells) in columns.iter().enumerate() {
            write(out, column, cells.get(row))?;
            out.push(if column + 1 == columns.len() { b'\n' } else { delimiter });
        }
    }
    Ok(())
}

/// Whether any byte is special. Whole blocks without an early exit, so that the compiler uses SIMD.
#[inline(always)]
fn holds(text: &[u8], special: impl Fn(u8) -> bool) -> bool {
    let in_block = |block: &[u8; 16]| block.iter().fold(false, |found, &byte| found | special(byte));
    if let Some(last) = text.last_chunk() {
        return text.as_chunks().0.iter().any(in_block) || in_block(last);
    }
    // A shorter text fills one block with pieces of itself, which may overlap.
    let block: [u8; 16] =
        match (text.first_chunk::<8>(), text.last_chunk(), text.first_chunk::<4>(), text.last_chunk()) {
            (Some(first), Some(last), ..) => bytemuck::cast([*first, *last]),
            (.., Some(first), Some(last)) => bytemuck::cast([*first, *last, *first, *last]),
            _ => return text.iter().any(|&byte| special(byte)),
        };
    in_block(&block)
}

/// Appends text with a backslash before each special byte; a line break becomes `\n` or `\r`, a tab `\t`.
#[inline(always)]
fn write_escaped(out: &mut Vec<u8>, text: &[u8], special: impl Fn(u8) -> bool) {
    if !holds(text, &special) {
        return out.extend_from_slice(text);
    }
    for &byte in text {
        match byte {
            _ if !special(byte) => out.push(byte),
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\r' => out.extend_from_slice(b"\\r"),
            b'\t' => out.extend_from_slice(b"\\t"),
            _ => out.extend_from_slice(&[b'\\', byte]),
        }
    }
}
