//! Reads columns a cell at a time, and spells cells as text.

use std::io::Write;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int64Type, TimestampMicrosecondType};
use arrow_array::{ArrayRef, BooleanArray};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;

use super::lines::jsonl;
use crate::batch::Text;
use crate::function::print;

pub struct Cells<'a> {
    nulls: Option<&'a NullBuffer>,
    values: Values<'a>,
}

enum Values<'a> {
    Null,
    Boolean(&'a BooleanArray),
    Bigint(&'a [i64]),
    Double(&'a [f64]),
    Date(&'a [i32]),
    Timestamp(&'a [i64]),
    Text(Text<'a>),
    Array(&'a [i32], Box<Cells<'a>>),
}

pub enum Cell<'a> {
    Null,
    Boolean(bool),
    Bigint(i64),
    Double(f64),
    Date(i32),
    Timestamp(i64),
    Text(&'a str),
    Array(&'a Cells<'a>, Range<usize>),
}

impl<'a> Cells<'a> {
    pub fn of(column: &'a ArrayRef) -> Self {
        let values = match column.data_type() {
            DataType::Null => Values::Null,
            DataType::Boolean => Values::Boolean(column.as_boolean()),
            DataType::Int64 => Values::Bigint(column.as_primitive::<Int64Type>().values()),
            DataType::Float64 => Values::Double(column.as_primitive::<Float64Type>().values()),
            DataType::Date32 => Values::Date(column.as_primitive::<Date32Type>().values()),
            DataType::Timestamp(..) => {
                Values::Timestamp(column.as_primitive::<TimestampMicrosecondType>().values())
            }
            DataType::List(_) => {
                let list = column.as_list::<i32>();
                Values::Array(list.value_offsets(), Box::new(Self::of(list.values())))
            }
            _ => Values::Text(Text::of(column)),
        };
        Self { nulls: column.nulls(), values }
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Cell<'_> {
        match &self.values {
            Values::Text(text) => text.get(row).map_or(Cell::Null, Cell::Text),
            Values::Null => Cell::Null,
            _ if self.nulls.is_some_and(|nulls| nulls.is_null(row)) => Cell::Null,
            Values::Boolean(values) => Cell::Boolean(values.value(row)),
            Values::Bigint(values) => Cell::Bigint(values[row]),
            Values::Double(values) => Cell::Double(values[row]),
            Values::Date(values) => Cell::Date(values[row]),
            Values::Timestamp(values) => Cell::Timestamp(values[row]),
            Values::Array(offsets, elements) => {
                Cell::Array(elements, offsets[row] as usize..offsets[row + 1] as usize)
            }
        }
    }
}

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
