//! Columns as things to compare and hash, whatever their type.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int64Type, TimestampMicrosecondType};
use arrow_array::{
    Array, ArrayRef, BooleanArray, Date32Array, Float64Array, Int64Array, NullArray, StringViewArray,
    TimestampMicrosecondArray,
};
use arrow_buffer::{NullBuffer, ScalarBuffer};
use arrow_schema::DataType;

use crate::batch::{Coded, Interner, Type, Value, hash, same_bytes};

/// A column of any type but text and arrays, as integers that compare as its values do.
pub fn words(column: &ArrayRef) -> ScalarBuffer<i64> {
    match column.data_type() {
        DataType::Int64 => column.as_primitive::<Int64Type>().values().clone(),
        DataType::Timestamp(..) => column.as_primitive::<TimestampMicrosecondType>().values().clone(),
        DataType::Date32 => {
            column.as_primitive::<Date32Type>().values().iter().map(|&day| day.into()).collect()
        }
        DataType::Float64 => {
            column.as_primitive::<Float64Type>().values().iter().map(|&x| double_word(x)).collect()
        }
        DataType::Boolean => column.as_boolean().values().iter().map(i64::from).collect(),
        _ => vec![0; column.len()].into(),
    }
}

pub fn from_words(words: Vec<i64>, nulls: Option<NullBuffer>, ty: &Type) -> ArrayRef {
    match ty {
        Type::Bigint => Arc::new(Int64Array::new(words.into(), nulls)),
        Type::Timestamp => Arc::new(TimestampMicrosecondArray::new(words.into(), nulls)),
        Type::Date => Arc::new(Date32Array::new(words.iter().map(|&word| word as i32).collect(), nulls)),
        Type::Double => Arc::new(Float64Array::new(
            words.iter().map(|&word| f64::from_bits(flip(word) as u64)).collect(),
            nulls,
        )),
        Type::Boolean => Arc::new(BooleanArray::new(words.iter().map(|&word| word != 0).collect(), nulls)),
        _ => Arc::new(NullArray::new(words.len())),
    }
}

/// As in Spark, the two zeros are one value, and NaN is one value above all others.
fn double_word(value: f64) -> i64 {
    flip(if value.is_nan() { f64::NAN.abs() } else { value + 0.0 }.to_bits() as i64)
}

fn flip(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

/// The order of two values of one type, nulls first.
pub fn compare_values(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Boolean(a), Value::Boolean(b)) => a.cmp(b),
        (Value::Bigint(a), Value::Bigint(b)) | (Value::Timestamp(a), Value::Timestamp(b)) => a.cmp(b),
        (Value::Double(a), Value::Double(b)) => double_word(*a).cmp(&double_word(*b)),
        (Value::Date(a), Value::Date(b)) => a.cmp(b),
        (Value::String(a), Value::String(b)) => a.cmp(b),
        (Value::Array(a), Value::Array(b)) => {
            let differing = a.iter().zip(b).map(|(a, b)| compare_values(a, b)).find(|order| order.is_ne());
            differing.unwrap_or(a.len().cmp(&b.len()))
        }
        _ => (*a != Value::Null).cmp(&(*b != Value::Null)),
    }
}

/// Text that is equal for equal arrays, which are rare enough as keys to go the slow way.
pub fn array_text(column: &ArrayRef, row: usize) -> String {
    format!("{:?}", Value::at(column, row))
}

pub struct Key {
    pub cells: Cells,
    pub nulls: Option<NullBuffer>,
}

pub enum Cells {
    Words(ScalarBuffer<i64>),
    Text { values: StringViewArray, codes: Option<ScalarBuffer<u32>> },
    Arrays(ArrayRef),
}

impl Key {
    pub fn new(column: &ArrayRef) -> Self {
        let cells = match (column.data_type(), Coded::of(column)) {
            (_, Some(Coded { codes, dictionary })) => Cells::Text {
                values: dictionary.as_string_view().clone(),
                codes: Some(codes.values().clone()),
            },
            (DataType::Utf8View, _) => Cells::Text { values: column.as_string_view().clone(), codes: None },
            (DataType::List(_), _) => Cells::Arrays(column.clone()),
            _ => Cells::Words(words(column)),
        };
        Self { cells, nulls: column.logical_nulls().filter(|nulls| nulls.null_count() > 0) }
    }

    #[inline(always)]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row))
    }

    /// The order of a row here and a row of `other`, neither of which is null.
    #[inline(always)]
    pub fn compare(&self, row: usize, other: &Self, other_row: usize) -> Ordering {
        match (&self.cells, &other.cells) {
            (Cells::Words(a), Cells::Words(b)) => a[row].cmp(&b[other_row]),
            (Cells::Arrays(a), Cells::Arrays(b)) => {
                compare_values(&Value::at(a, row), &Value::at(b, other_row))
            }
            (a, b) => a.text(row).cmp(b.text(other_row)),
        }
    }

    /// Whether two rows hold the same, a null being the same as a null.
    #[inline(always)]
    pub fn same(&self, row: usize, other: &Self, other_row: usize) -> bool {
        match (self.is_null(row), other.is_null(other_row)) {
            (false, false) if let Cells::Text { .. } = self.cells => {
                same_bytes(self.cells.text(row), other.cells.text(other_row))
            }
            (false, false) => self.compare(row, other, other_row).is_eq(),
            (a, b) => a == b,
        }
    }

    /// Folds each row into its hash. Equal values give equal hashes, coded or not.
    pub fn hash_into(&self, hashes: &mut [u64]) {
        match &self.cells {
            Cells::Words(words) => fold(&self.nulls, hashes, |row| words[row] as u64),
            Cells::Text { values, codes: Some(codes) } if values.len() < codes.len() => {
                let known: Vec<_> = (0..values.len()).map(|code| Interner::hash_row(values, code)).collect();
                fold(&self.nulls, hashes, |row| known[codes[row] as usize].into());
            }
            Cells::Text { values, codes } => fold(&self.nulls, hashes, |row| {
                Interner::hash_row(values, codes.as_ref().map_or(row, |codes| codes[row] as usize)).into()
            }),
            Cells::Arrays(column) => {
                fold(&self.nulls, hashes, |row| hash::bytes(array_text(column, row).as_bytes()).into());
            }
        }
    }
}

impl Cells {
    #[inline(always)]
    pub fn text(&self, row: usize) -> &[u8] {
        let Self::Text { values, codes } = self else { return &[] };
        values.value(codes.as_ref().map_or(row, |codes| codes[row] as usize)).as_bytes()
    }
}

#[inline(always)]
pub fn fold(nulls: &Option<NullBuffer>, hashes: &mut [u64], word: impl Fn(usize) -> u64) {
    const NULL: u64 = 0x5555_AAAA_3333_CCCC;
    for (row, hash) in hashes.iter_mut().enumerate() {
        let is_null = nulls.as_ref().is_some_and(|nulls| nulls.is_null(row));
        *hash = hash::mix(*hash, if is_null { NULL } else { word(row) });
    }
}
