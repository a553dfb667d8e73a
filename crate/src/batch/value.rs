use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int64Type, TimestampMicrosecondType};
use arrow_array::{
    Array, ArrayRef, BooleanArray, Date32Array, Float64Array, Int64Array, ListArray, NullArray,
    StringViewArray, TimestampMicrosecondArray,
};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{DataType, Field};

use super::{Text, Type};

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
        match column.data_type() {
            DataType::Null => Self::Null,
            _ if column.is_null(row) => Self::Null,
            DataType::Boolean => Self::Boolean(column.as_boolean().value(row)),
            DataType::Int64 => Self::Bigint(column.as_primitive::<Int64Type>().value(row)),
            DataType::Float64 => Self::Double(column.as_primitive::<Float64Type>().value(row)),
            DataType::Date32 => Self::Date(column.as_primitive::<Date32Type>().value(row)),
            DataType::Timestamp(..) => {
                Self::Timestamp(column.as_primitive::<TimestampMicrosecondType>().value(row))
            }
            DataType::List(_) => {
                let elements = column.as_list::<i32>().value(row);
                Self::Array((0..elements.len()).map(|index| Self::at(&elements, index)).collect())
            }
            _ => Text::of(column).get(row).map_or(Self::Null, |text| Self::String(text.into())),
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
