//! Reads a column of any type a cell at a time, without copying.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int64Type, TimestampMicrosecondType};
use arrow_array::{ArrayRef, BooleanArray};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;

use super::Text;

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
