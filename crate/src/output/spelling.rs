//! Cells as text.

use std::io::Write;

use super::lines::jsonl;
use crate::batch::Cell;
use crate::function::print;

impl Cell<'_> {
    /// Appends the cell exactly, with no quoting: nothing for NULL, and JSON for an array.
    #[inline]
    pub fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Null => {}
            Self::Boolean(value) => out.extend_from_slice(if value { b"true" } else { b"false" }),
            Self::Bigint(value) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            Self::Double(value) => write_double(out, value),
            Self::Date(days) => out.extend_from_slice(print::date(days).as_bytes()),
            Self::Timestamp(micros) => out.extend_from_slice(print::timestamp(micros).as_bytes()),
            Self::Text(text) => out.extend_from_slice(text.as_bytes()),
            Self::Array(elements, rows) => jsonl::write_array(out, elements, rows),
        }
    }

    /// Like [`Self::write`], with a double rounded to the 15 digits that spreadsheets show.
    pub fn show(self, out: &mut Vec<u8>) {
        let Self::Double(value) = self else { return self.write(out) };
        let start = out.len();
        write_double(out, value);
        // Fifteen digits and a point need no rounding.
        if out.len() - start > 16 {
            out.truncate(start);
            let rounded =
                write!(out, "{value:.14e}").ok().and_then(|()| fast_float2::parse(&out[start..]).ok());
            out.truncate(start);
            write_double(out, rounded.filter(|rounded: &f64| rounded.is_finite()).unwrap_or(value));
        }
    }

    /// What `spell` writes for the cell, in a buffer that is reused.
    pub fn spelled(self, spell: fn(Self, &mut Vec<u8>), buffer: &mut Vec<u8>) -> &str {
        buffer.clear();
        spell(self, buffer);
        str::from_utf8(buffer).expect("cells are spelled in UTF-8")
    }
}

/// Unlike a cast, which follows Java, this writes ten million without an exponent.
fn write_double(out: &mut Vec<u8>, value: f64) {
    if value.is_finite() {
        out.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes());
    } else {
        out.extend_from_slice(print::double(value).as_bytes());
    }
}
