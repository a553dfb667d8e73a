use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Date32Array, Float64Array, Int64Array, ListArray, NullArray, StringViewArray,
    TimestampMicrosecondArray,
};
use arrow_buffer::OffsetBuffer;
use arrow_schema::Field;

use super::{Cell, Cells, Type};

/// One cell, for constants and other places where speed does not matter.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Boolean(bool),
    Bigint(i64),
    Double(f64),
    Date(i32),
    Timestamp(i64),
    String(String),
    Array(Vec<Value>),
}

impl Value {
    pub fn at(column: &ArrayRef, row: usize) -> Self {
        Self::of(Cells::of(column).get(row))
    }

    fn of(cell: Cell) -> Self {
        match cell {
            Cell::Null => Self::Null,
            Cell::Boolean(value) => Self::Boolean(value),
            Cell::Bigint(value) => Self::Bigint(value),
            Cell::Double(value) => Self::Double(value),
            Cell::Date(days) => Self::Date(days),
            Cell::Timestamp(micros) => Self::Timestamp(micros),
            Cell::Text(text) => Self::String(text.into()),
            Cell::Array(elements, rows) => Self::Array(rows.map(|row| Self::of(elements.get(row))).collect()),
        }
    }

    /// A column of type `ty`; a value of any other type is null.
    pub fn column(values: &[Self], ty: &Type) -> ArrayRef {
        macro_rules! collect {
            ($array:ty, $variant:pat => $cell:expr) => {{
                let cells = values.iter().map(|value| if let $variant = value { Some($cell) } else { None });
                cells.collect::<$array>()
            }};
        }
        match ty {
            Type::Null => Arc::new(NullArray::new(values.len())),
            Type::Boolean => Arc::new(collect!(BooleanArray, Self::Boolean(cell) => *cell)),
            Type::Bigint => Arc::new(collect!(Int64Array, Self::Bigint(cell) => *cell)),
            Type::Double => Arc::new(collect!(Float64Array, Self::Double(cell) => *cell)),
            Type::Date => Arc::new(collect!(Date32Array, Self::Date(cell) => *cell)),
            Type::Timestamp => Arc::new(collect!(TimestampMicrosecondArray, Self::Timestamp(cell) => *cell)),
            Type::String => Arc::new(collect!(StringViewArray, Self::String(cell) => cell)),
            Type::Array(element) => {
                let lists = collect!(Vec<_>, Self::Array(cell) => cell);
                let elements: Vec<_> = lists.iter().flatten().copied().flatten().cloned().collect();
                Arc::new(ListArray::new(
                    Arc::new(Field::new_list_field(element.arrow(), true)),
                    OffsetBuffer::from_lengths(lists.iter().map(|list| list.map_or(0, Vec::len))),
                    Self::column(&elements, element),
                    Some(lists.iter().map(Option::is_some).collect()),
                ))
            }
        }
    }
}
