//! RFC 4180. NULL is an empty field and empty text is `""`, which the `csv` crate cannot tell apart.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Lines, holds, write_rows};
use crate::batch::{Batch, Cell, Field};
use crate::error::Result;

pub struct Csv {
    header: Vec<u8>,
    exact: bool,
    guarded: AtomicU64,
}

impl Csv {
    pub fn new(fields: &[Field], exact: bool) -> Self {
        let mut header = Vec::from(if exact { "" } else { "\u{feff}" });
        let mut guarded = 0;
        for field in fields {
            guarded += u64::from(write_text(&mut header, &field.name, exact));
            header.push(b',');
        }
        header.pop();
        header.push(b'\n');
        Self { header, exact, guarded: guarded.into() }
    }
}

impl Lines for Csv {
    fn header(&self) -> &[u8] {
        &self.header
    }

    fn encode(&self, batch: &Batch, out: &mut Vec<u8>) -> Result<()> {
        let (mut buffer, mut guarded) = (Vec::new(), 0);
        write_rows(batch, out, b',', |out, _, cell| {
            match cell {
                Cell::Text(text) => guarded += u64::from(write_text(out, text, self.exact)),
                Cell::Array(..) => _ = write_text(out, cell.spelled(Cell::write, &mut buffer), true),
                // Readers skip a blank line, and the row would be lost.
                Cell::Null if batch.columns.len() == 1 => out.extend_from_slice(b"\"\""),
                Cell::Double(_) if !self.exact => cell.show(out),
                _ => cell.write(out),
            }
            Ok(())
        })?;
        self.guarded.fetch_add(guarded, Relaxed);
        Ok(())
    }

    fn guarded(&self) -> u64 {
        self.guarded.load(Relaxed)
    }
}

/// Returns whether the text was guarded.
#[inline]
fn write_text(out: &mut Vec<u8>, text: &str, exact: bool) -> bool {
    let guard = !exact && is_formula(text);
    let special = |byte| (byte == b',') | (byte == b'"') | (byte == b'\n') | (byte == b'\r');
    let mut rest = text.as_bytes();
    if !guard && !rest.is_empty() && !holds(rest, special) {
        out.extend_from_slice(rest);
        return false;
    }
    out.extend_from_slice(if guard { b"\"'" } else { b"\"" });
    while let Some(quote) = memchr::memchr(b'"', rest) {
        out.extend_from_slice(&rest[..=quote]);
        out.push(b'"');
        rest = &rest[quote + 1..];
    }
    out.extend_from_slice(rest);
    out.push(b'"');
    guard
}

/// Spreadsheets may skip leading white space, and East Asian ones take the full-width signs too.
#[inline]
fn is_formula(text: &str) -> bool {
    if text.as_bytes().first().is_none_or(u8::is_ascii_alphanumeric) {
        return false;
    }
    let text = text.trim();
    let is_number = || text.ends_with(|last: char| last.is_ascii_digit()) && text.parse::<f64>().is_ok();
    let after_sign = text.strip_prefix(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    after_sign.is_some_and(|rest| !rest.is_empty() && !is_number())
}
